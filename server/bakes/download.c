#include "bakes/download.h"

#include "bake/names.h"
#include "bakes/recipe.h"
#include "loop/log.h"

#include <stdlib.h>

#define BLOCK_BYTES (256 << 10)

/* One is read while another is sent. More would only put more writes between an artist's two dabs. */
#define READS_AT_ONCE 2

/* Longer than an artist's pause between two strokes. */
#define BUSY_MS 10000

struct download {
    vault_task task;
    list link; /* while it waits for its turn */
    keeper *keeper;
    download_listener *listener; /* NULL once closed */
    void *context;
    bool with_keeper;

    char bake_name[NAME_SIZE];
    bake_name file;
    stored_bake bake;
    buffer recipe, pieces;

    uint64_t from, to;
    span block;
    sward_error damage;
};

static void download_free(download *download)
{
    list_remove(&download->link);
    download_pace *pace = &download->keeper->pace;
    if (--pace->open_count == 0)
        alarm_cancel(&pace->alarm);
    buffer_free(&download->recipe);
    buffer_free(&download->pieces);
    free(download);
}

static void report(vault_task *task, const sward_error *error)
{
    download *done = CONTAINER_OF(task, download, task);
    done->with_keeper = false;
    if (done->listener)
        done->listener(done->context, error);
    else
        download_free(done);
}

static sward_status run_open(vault_task *task, vault *vault, sward_error *error)
{
    download *opening = CONTAINER_OF(task, download, task);
    TRY(vault_find(vault, opening->bake.level, opening->bake_name, &opening->bake, error));
    if (opening->file.text[0] != '.')
        TRY(bake_index_find_file(vault->index, &opening->bake, opening->file.text, &opening->recipe, error));
    if (opening->recipe.size == 0)
        return failure(error, SWARD_NOT_FOUND, "bake %s has no file \"%s\"; its manifest lists those it has",
                       hash_to_text(opening->bake.id).digits, opening->file.text);
    vault_lease(vault, &opening->bake);
    return SWARD_OK;
}

sward_status download_open(keeper *keeper, int64_t level, const char *bake, const char *file,
                           download_listener *listener, void *context, download **opened, sward_error *error)
{
    download *made = malloc(sizeof *made);
    if (!made)
        return out_of_memory(error);
    *made = (download){.task = {.run = run_open, .done = report},
                       .keeper = keeper,
                       .listener = listener,
                       .context = context,
                       .with_keeper = true,
                       .file = bake_name_of(file, ""),
                       .bake.level = level};
    snprintf(made->bake_name, sizeof made->bake_name, "%s", bake);
    list_init(&made->link);
    keeper->pace.open_count++;
    keeper_submit(keeper, &made->task);
    *opened = made;
    return SWARD_OK;
}

download_facts download_describe(const download *download)
{
    return (download_facts){recipe_file_size(buffer_span(&download->recipe)),
                            hash_bytes(download->recipe.data, download->recipe.size)};
}

/* Damage is no failure of the task, which would spoil the bakes that are being written. */
static sward_status run_read(vault_task *task, vault *vault, sward_error *error)
{
    download *reading = CONTAINER_OF(task, download, task);
    const uint64_t wanted = reading->to - reading->from;
    vault_lease(vault, &reading->bake);
    const sward_status status = recipe_read(vault, buffer_span(&reading->recipe), reading->from,
                                            reading->from + (wanted < BLOCK_BYTES ? wanted : BLOCK_BYTES),
                                            &reading->pieces, &reading->block, error);
    if (reading->block.size > wanted)
        reading->block.size = (size_t)wanted;
    if (status != SWARD_CORRUPT)
        return status;
    const sward_error cause = *error;
    TRY(vault_condemn(vault, &reading->bake, error));
    error_set(&reading->damage, SWARD_CORRUPT,
              "%s of bake %s is damaged on the daemon's disk; \"sward bake --full\" mends it if the level is "
              "unchanged (%s)",
              reading->file.text, hash_to_text(reading->bake.id).digits, cause.message);
    return vault_commit(vault, error);
}

static void start_reads(download_pace *pace)
{
    const uint64_t now = alarm_clock_now_ms(pace->alarm.clock);
    const size_t most = now < pace->busy_until_ms ? 1 : READS_AT_ONCE;
    while (pace->reading < most && !list_is_empty(&pace->waiting)) {
        if (now < pace->resume_ms) {
            alarm_set(&pace->alarm, pace->resume_ms - now);
            return;
        }
        download *next = CONTAINER_OF(list_pop(&pace->waiting), download, link);
        next->with_keeper = true;
        pace->reading++;
        keeper_submit(next->keeper, &next->task);
    }
}

static void on_read(vault_task *task, const sward_error *error)
{
    download *done = CONTAINER_OF(task, download, task);
    download_pace *pace = &done->keeper->pace;
    const uint64_t now = alarm_clock_now_ms(pace->alarm.clock);
    if (now < pace->busy_until_ms) {
        pace->owed_bytes += done->pieces.size;
        pace->resume_ms = now + pace->owed_bytes / pace->busy_bytes_per_ms;
        pace->owed_bytes %= pace->busy_bytes_per_ms;
    }
    pace->reading--;
    start_reads(pace);

    const sward_error result = error ? *error : done->damage;
    if (result.status != SWARD_OK)
        log_error("%s", result.message);
    else
        done->keeper->served_bytes += done->block.size;
    report(task, result.status == SWARD_OK ? NULL : &result);
}

void download_read(download *download, uint64_t from, uint64_t to)
{
    download->task = (vault_task){.run = run_read, .done = on_read};
    download->from = from;
    download->to = to;
    list_append(&download->keeper->pace.waiting, &download->link);
    start_reads(&download->keeper->pace);
}

span download_block(const download *download)
{
    return download->block;
}

void download_close(download *download)
{
    if (download && download->with_keeper)
        download->listener = NULL;
    else if (download)
        download_free(download);
}

static void on_resume(alarm_call *alarm)
{
    start_reads(CONTAINER_OF(alarm, download_pace, alarm));
}

void download_pace_init(download_pace *pace, alarm_clock *clock, uint64_t busy_bytes_per_second)
{
    *pace = (download_pace){.busy_bytes_per_ms = busy_bytes_per_second / 1000 + 1};
    list_init(&pace->waiting);
    alarm_init(&pace->alarm, clock, on_resume);
}

void download_pace_yield(download_pace *pace)
{
    pace->busy_until_ms = alarm_clock_now_ms(pace->alarm.clock) + BUSY_MS;
}
