/* A bake's way from the daemon to a GPU, through the real programs. */
#include "base/array.h"
#include "bench/rig.h"
#include "files/open_file.h"
#include "sward/runtime.h"

#include <stdlib.h>
#include <unistd.h>

#define ROUNDS 3
#define STROKES 5
#define BLOCK_BYTES (1 << 20)

typedef struct trial {
    bench *bench;
    rig rig;
    int32_t size_m;
    int strokes;
    scratch_file folder, payload;
    double blades, payload_bytes;
} trial;

typedef struct outcome {
    double seconds;
    char reply[1024];
} outcome;

static outcome finish(process process, double started_s, const char *what)
{
    outcome outcome = {0};
    if (!process_finish(process, "", outcome.reply, sizeof outcome.reply))
        bench_fail("%s failed: %s", what, outcome.reply);
    outcome.seconds = wall_seconds() - started_s;
    return outcome;
}

static outcome timed_command(const trial *trial, const char *const *words)
{
    const double started_s = wall_seconds();
    return finish(rig_begin_command(&trial->rig, words), started_s, words[0]);
}

/* The first number after `key` in a text. */
static double number_after(const char *text, const char *key)
{
    const char *found = strstr(text, key);
    if (!found)
        bench_fail("there is no %s in %s", key, text);
    return strtod(found + strlen(key), NULL);
}

/* All that the daemon has passed to write(), whatever it was for. */
static double bytes_written(const trial *trial)
{
    char path[64];
    buffer text = {0};
    snprintf(path, sizeof path, "/proc/%d/io", (int)trial->rig.daemon.id);
    if (file_read(path, 4096, &text, NULL) != SWARD_OK)
        bench_fail("cannot read %s", path);
    const double bytes = number_after((const char *)text.data, "wchar:");
    buffer_free(&text);
    return bytes;
}

/* 20 m long and 8 m wide, in a new place each time. */
static void paint_stroke(trial *trial)
{
    char from[32], to[32];
    const int x = 11 + trial->strokes * 37 % (trial->size_m - 40),
              z = 13 + trial->strokes * 53 % (trial->size_m - 40);
    trial->strokes++;
    snprintf(from, sizeof from, "%d,%d", x, z);
    snprintf(to, sizeof to, "%d,%d", x + 16, z + 12);
    rig_command(&trial->rig, WORDS("paint", "bench/ground", "--channel", "dryness", "--value", "1",
                                   "--radius", "4", from, to));
}

static void must_work(sward_status status, const sward_error *error)
{
    if (status != SWARD_OK)
        bench_fail("%s", error->message);
}

/* Of as many bytes as the payload has, from one block that stays in the processor's cache. */
static double time_plain_write(const trial *trial)
{
    const scratch_file path = scratch_named(trial->bench, "plain");
    uint8_t *block = malloc(BLOCK_BYTES);
    for (size_t i = 0; block && i < BLOCK_BYTES; i++)
        block[i] = (uint8_t)(i * 2654435761U >> 13);
    sward_error error;
    open_file file;
    const double started_s = wall_seconds();
    must_work(block ? file_open(path.path, FILE_TO_REPLACE, &file, &error) : out_of_memory(&error), &error);
    for (uint64_t done = 0; (double)done < trial->payload_bytes; done += BLOCK_BYTES)
        must_work(file_write_at(&file, done, (span){block, BLOCK_BYTES}, &error), &error);
    must_work(file_close(&file, path_sync(path.path, &error), &error), &error);
    const double seconds = wall_seconds() - started_s;
    free(block);
    remove(path.path);
    return seconds;
}

static void measure_baking(trial *trial)
{
    sync();
    double before = bytes_written(trial);
    const outcome full = timed_command(trial, WORDS("bake", "bench", "--full", "--json"));
    const double full_bytes = bytes_written(trial) - before;
    trial->blades = number_after(full.reply, "\"blades\":");
    trial->payload_bytes = trial->blades * 32;
    const double plain_s = time_plain_write(trial);
    report_figure("blades", trial->blades / 1e6, "million");
    report_figure("a full bake", full.seconds, "s");
    report_figure("writing and syncing a plain file of its size", plain_s, "s");
    report_target(trial->bench, "a full bake against that", full.seconds / plain_s, "x", AT_MOST, 3);

    double seconds[STROKES], bytes[STROKES];
    sync();
    for (int i = 0; i < STROKES; i++) {
        paint_stroke(trial);
        before = bytes_written(trial);
        seconds[i] = timed_command(trial, WORDS("bake", "bench")).seconds;
        bytes[i] = bytes_written(trial) - before;
    }
    report_figure("a bake after one stroke", percentile(seconds, STROKES, 0.5) * 1e3, "ms");
    report_target(trial->bench, "its time, of a full bake's",
                  percentile(seconds, STROKES, 0.5) / full.seconds * 100, "%", AT_MOST, 2);
    report_target(trial->bench, "its written bytes, of a full bake's",
                  percentile(bytes, STROKES, 0.5) / full_bytes * 100, "%", AT_MOST, 2);
}

static void measure_fetching(trial *trial)
{
    const outcome first = timed_command(trial, WORDS("fetch", "bench", trial->folder.path, "--json"));
    paint_stroke(trial);
    timed_command(trial, WORDS("bake", "bench"));
    const outcome second = timed_command(trial, WORDS("fetch", "bench", trial->folder.path, "--json"));
    const double first_bytes = number_after(first.reply, "\"bytes_downloaded\":");
    const double second_bytes = number_after(second.reply, "\"bytes_downloaded\":");
    report_figure("the first fetch", first_bytes / 1e6, "MB");
    report_target(trial->bench, "a fetch after one stroke, of those bytes", second_bytes / first_bytes * 100,
                  "%", AT_MOST, 2);
}

/* The last reading before it ends is taken, since the first may be of the fork that it started as. */
static double validation_megabytes(const trial *trial)
{
    const process process = rig_begin_command(&trial->rig, WORDS("validate", trial->folder.path));
    double peak = 0;
    for (double now; (now = peak_megabytes(process.id)) > 0; usleep(500))
        peak = now;
    finish(process, 0, "validate");
    return peak;
}

static void measure_validation(const trial *trial)
{
    const double megabytes = validation_megabytes(trial);
    double ours[ROUNDS], theirs[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        const double started_s = wall_seconds();
        theirs[i] = finish(process_start(WORDS("xxhsum", "-H2", trial->payload.path)), started_s,
                           "xxhsum, of Debian's package xxhash,")
                        .seconds;
        ours[i] = timed_command(trial, WORDS("validate", trial->folder.path)).seconds;
    }
    report_figure("a full validation, of the level too", percentile(ours, ROUNDS, 0.5), "s");
    report_figure("xxhsum -H2 of the payload", percentile(theirs, ROUNDS, 0.5), "s");
    report_target(trial->bench, "a full validation against that",
                  percentile(ours, ROUNDS, 0.5) / percentile(theirs, ROUNDS, 0.5), "x", AT_MOST, 1.5);
    report_target(trial->bench, "its peak memory", megabytes, "MB", AT_MOST, 32);
}

static double time_plain_read(const trial *trial)
{
    sward_error error;
    open_file file;
    const double started_s = wall_seconds();
    must_work(file_open(trial->payload.path, FILE_TO_READ, &file, &error), &error);
    void *memory = malloc(file.size);
    must_work(memory ? file_read_at(&file, 0, memory, file.size, &error) : out_of_memory(&error), &error);
    must_work(file_close(&file, SWARD_OK, &error), &error);
    const double seconds = wall_seconds() - started_s;
    free(memory);
    return seconds;
}

static sward_gpu_blade *take_room(void *next, sward_run *run)
{
    sward_gpu_blade **end = next;
    *end += run->count;
    return *end - run->count;
}

/* From opening the folder to the last record, with every run checked against its hash. */
static double time_loading(const trial *trial)
{
    sward_error error;
    sward_runtime *runtime;
    sward_runtime_options options = sward_runtime_defaults();
    sward_runtime_state state = {.size = sizeof state};
    options.folder = trial->folder.path;
    const double started_s = wall_seconds();
    must_work(sward_runtime_open(&options, &runtime, &error), &error);
    sward_runtime_get_state(runtime, &state);
    sward_gpu_blade *records = malloc(state.baked_blades * sizeof *records + 1), *end = records;
    must_work(records ? sward_runtime_stream(runtime, NULL, take_room, &end, &error) : out_of_memory(&error),
              &error);
    const double seconds = wall_seconds() - started_s;
    if ((double)(end - records) != trial->blades)
        bench_fail("%td blades were loaded, of %.0f", end - records, trial->blades);
    free(records);
    sward_runtime_close(runtime);
    return seconds;
}

static void measure_loading(const trial *trial)
{
    double ours[ROUNDS], plain[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        plain[i] = time_plain_read(trial);
        ours[i] = time_loading(trial);
    }
    report_figure("loading into GPU records", percentile(ours, ROUNDS, 0.5), "s");
    report_figure("reading the payload into new memory", percentile(plain, ROUNDS, 0.5), "s");
    report_target(trial->bench, "loading against that",
                  percentile(ours, ROUNDS, 0.5) / percentile(plain, ROUNDS, 0.5), "x", AT_MOST, 3);
}

static void measure_size(bench *bench, int32_t size_m)
{
    printf(" A painted terrain of %d m:\n", size_m);
    trial trial = {.bench = bench,
                   .size_m = size_m,
                   .folder = scratch_named(bench, "bake"),
                   .payload = scratch_named(bench, "bake/ground.swardbake")};
    rig_start(&trial.rig, bench, NULL);
    rig_add_painted_terrain(&trial.rig, size_m);
    rig_command(&trial.rig, WORDS("set", "bench/ground", "follow=off"));
    measure_baking(&trial);
    measure_fetching(&trial);
    rig_command(&trial.rig, WORDS("level", "delete", "bench"));
    rig_stop(&trial.rig);
    sync();
    measure_validation(&trial);
    measure_loading(&trial);
    folder_remove(trial.folder.path, NULL);
}

void bench_bakes(bench *bench)
{
    /* Over 16 million blades, and ten times that area. */
    static const int32_t sizes_m[] = {576, 1824};
    for (size_t i = 0; i < COUNT_OF(sizes_m); i++)
        measure_size(bench, bench->quick ? sizes_m[i] / 12 : sizes_m[i]);
}
