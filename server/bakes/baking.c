#include "bakes/baking.h"

#include "bake/estimate.h"
#include "bakes/batch.h"
#include "bakes/collection.h"

#include <stdlib.h>

/* With fewer chunks to place, finding out their size would take as long as writing them. */
#define CHUNKS_WORTH_ESTIMATING 64

/* How often to look whether the level's edits can still become durable. */
#define SAVING_CHECK_MS 250

/* A step that gives SWARD_OK has arranged for the baking to go on. With SWARD_NOT_READY it is tried again
 * when tiles have arrived. */
typedef sward_status baking_step(baking *baking, sward_error *error);

struct baking {
    keeper *keeper;
    bakery *bakery;
    live_level *live;
    level *level;
    batch batch;
    survey survey;

    baking_step *step; /* the next; NULL once it is being recorded, or is ending */
    enum {
        BAKING_WAITS,
        BAKING_WITH_KEEPER,
        BAKING_SURVEYS
    } whereabouts;
    vault_task task;
    level_observer observer;
    alarm_call alarm;
    sward_error error;

    uint64_t dirty_count, room;
    uint32_t next_piece; /* of the level file */
    buffer tiles;        /* of each: its hash, and a section with its bytes */
    uint64_t chunks_written, bytes_written;
    bool wants_collection;
};

static baking *baking_of(vault_task *task)
{
    return CONTAINER_OF(task, baking, task);
}

/* --- Ending --- */

static sward_status run_end(vault_task *task, vault *vault, sward_error *error)
{
    (void)error;
    baking *baking = baking_of(task);
    const draft *draft = &baking->batch.draft;
    /* `appended` alone would miss what it wrote before the last collection. */
    const bool wasted =
        baking->error.status != SWARD_OK && draft->vault && (draft->written > 0 || vault->appended > 0);
    vault->littered |= wasted;
    baking->wants_collection = wasted || collection_is_due(vault);
    draft_end(&baking->batch.draft);
    return SWARD_OK;
}

static void baking_free(baking *baking)
{
    if (baking->survey.live)
        survey_free(&baking->survey);
    batch_free(&baking->batch);
    buffer_free(&baking->tiles);
    level_release(baking->level);
    live_level_release(baking->live);
    free(baking);
}

static void on_ended(vault_task *task, const sward_error *error)
{
    baking *baking = baking_of(task);
    const batch *batch = &baking->batch;
    const bake_outcome outcome = {buffer_span(&batch->manifest), batch->bake.sequence, baking->chunks_written,
                                  batch->draft.written};
    error = baking->error.status == SWARD_OK ? NULL : &baking->error;
    if (!batch->order.dry_run)
        ++*(error ? &baking->keeper->bakes_failed : &baking->keeper->bakes_made);
    if (baking->wants_collection)
        keeper_collect(baking->keeper);
    batch->order.finished(batch->order.context, error ? NULL : &outcome, error);
    baking_free(baking);
}

static void end(baking *baking)
{
    list_remove(&baking->observer.link);
    alarm_cancel(&baking->alarm);
    baking->step = NULL;
    baking->whereabouts = BAKING_WITH_KEEPER;
    baking->task = (vault_task){.run = run_end, .done = on_ended};
    keeper_submit(baking->keeper, &baking->task);
}

/* --- Going from step to step --- */

static void go_on(baking *baking, const sward_error *error)
{
    sward_error own;
    baking->whereabouts = BAKING_WAITS;
    if (!error && baking->error.status == SWARD_OK && baking->step) {
        sward_status status = baking->step(baking, &own);
        if (status == SWARD_NOT_READY)
            status = live_level_fetch_tiles(baking->live, &own);
        if (status == SWARD_OK)
            return;
        error = &own;
    }
    if (error && baking->error.status == SWARD_OK)
        baking->error = *error;
    end(baking);
}

static void on_task_done(vault_task *task, const sward_error *error)
{
    go_on(baking_of(task), error);
}

static sward_status ask_keeper(baking *baking, sward_status (*run)(vault_task *, vault *, sward_error *),
                               baking_step *next)
{
    baking->step = next;
    baking->whereabouts = BAKING_WITH_KEEPER;
    baking->task = (vault_task){.run = run, .done = on_task_done};
    keeper_submit(baking->keeper, &baking->task);
    return SWARD_OK;
}

static void on_alarm(alarm_call *alarm)
{
    baking *baking = CONTAINER_OF(alarm, struct baking, alarm);
    if (baking->whereabouts == BAKING_WAITS)
        go_on(baking, NULL);
}

static void wake(level_observer *observer)
{
    baking *baking = CONTAINER_OF(observer, struct baking, observer);
    if (baking->whereabouts == BAKING_WAITS)
        alarm_set(&baking->alarm, 0);
}

void baking_cancel(baking *baking, const sward_error *reason)
{
    if (!baking->step || baking->error.status != SWARD_OK)
        return;
    baking->error = *reason;
    if (baking->whereabouts == BAKING_SURVEYS)
        survey_cancel(&baking->survey, reason);
    wake(&baking->observer);
}

static void on_closed(level_observer *observer, const sward_error *reason)
{
    baking_cancel(CONTAINER_OF(observer, baking, observer), reason);
}

/* --- The steps, last first --- */

static sward_status run_record(vault_task *task, vault *vault, sward_error *error)
{
    return batch_record(&baking_of(task)->batch, vault, error);
}

static sward_status record_when_durable(baking *baking, sward_error *error)
{
    const sward_error *trouble = store_trouble(baking->live->services->store);
    if (baking->batch.order.dry_run || baking->live->durable_sequence >= baking->batch.bake.sequence)
        return ask_keeper(baking, run_record, NULL);
    if (trouble)
        return failure(error, SWARD_IO, "a bake is of saved edits only, and the daemon cannot save: %s",
                       trouble->message);
    alarm_set(&baking->alarm, SAVING_CHECK_MS);
    return SWARD_OK;
}

static bool plan_wants(survey *survey, size_t surface_index, uint32_t number, const chunk_inputs *inputs)
{
    return batch_wants(&CONTAINER_OF(survey, baking, survey)->batch, surface_index, number, inputs);
}

static void plan_keep(const survey *survey, harvest *harvest, uint32_t number, const chunk_inputs *inputs,
                      const chunk *placed)
{
    batch_keep(&CONTAINER_OF(survey, baking, survey)->batch, harvest, number, inputs, placed);
}

typedef struct delivery {
    vault_task task;
    baking *baking;
    harvest *harvest;
    uint64_t chunks_written, bytes_written;
} delivery;

static sward_status run_delivery(vault_task *task, vault *vault, sward_error *error)
{
    (void)vault;
    delivery *storing = CONTAINER_OF(task, delivery, task);
    batch *batch = &storing->baking->batch;
    TRY(batch_store(batch, storing->harvest, &storing->chunks_written, error));
    storing->bytes_written = batch->draft.written;
    return SWARD_OK;
}

static void on_delivered(vault_task *task, const sward_error *error)
{
    delivery *done = CONTAINER_OF(task, delivery, task);
    done->baking->chunks_written += done->chunks_written;
    done->baking->bytes_written = done->bytes_written;
    survey_release(done->harvest, error);
    free(done);
}

static void plan_deliver(survey *survey, harvest *harvest)
{
    baking *baking = CONTAINER_OF(survey, struct baking, survey);
    buffer *fresh = &baking->batch.surfaces[harvest->surface_index].fresh;
    put_bytes(fresh, harvest->notes.data, harvest->notes.size);
    if (harvest->records.size == 0) {
        survey_release(harvest, NULL);
        return;
    }
    delivery *made = malloc(sizeof *made);
    if (!made) {
        survey_release(harvest, &(sward_error){SWARD_NO_MEMORY, "out of memory"});
        return;
    }
    *made =
        (delivery){.task = {.run = run_delivery, .done = on_delivered}, .baking = baking, .harvest = harvest};
    keeper_submit(baking->keeper, &made->task);
}

static void on_surveyed(survey *survey, const sward_error *error)
{
    go_on(CONTAINER_OF(survey, baking, survey), error);
}

static sward_status place_chunks(baking *baking, sward_error *error)
{
    static const survey_plan plan = {plan_wants, plan_keep, plan_deliver};
    baking->survey = (survey){.finished = on_surveyed, .plan = &plan, .level = baking->level};
    /* Records wait in memory for the disk. When they are few, each chunk is written as the next is placed. */
    const bool few = !baking->batch.afresh && baking->dirty_count < CHUNKS_WORTH_ESTIMATING;
    if (!baking->batch.order.dry_run)
        baking->survey.stride = (survey_stride){few ? 1 : 1 << 16, 4};
    TRY(survey_start(&baking->survey, baking->bakery, baking->live, error));
    baking->step = record_when_durable;
    baking->whereabouts = BAKING_SURVEYS;
    return SWARD_OK;
}

static sward_status run_tiles(vault_task *task, vault *vault, sward_error *error)
{
    (void)vault;
    baking *baking = baking_of(task);
    for (reader in = reader_of(buffer_span(&baking->tiles)); in.left > 0;) {
        const hash128 hash = take_hash(&in);
        TRY(draft_put(&baking->batch.draft, hash, take_section(&in), error));
    }
    return SWARD_OK;
}

static sward_status store_tiles(baking *baking, sward_error *error)
{
    buffer_clear(&baking->tiles);
    TRY(batch_copy_tiles(&baking->batch, baking->level, &baking->next_piece, &baking->tiles, error));
    return baking->tiles.size > 0 ? ask_keeper(baking, run_tiles, store_tiles) : place_chunks(baking, error);
}

static sward_status run_make_room(vault_task *task, vault *vault, sward_error *error)
{
    return collection_make_room(vault, baking_of(task)->room, error);
}

/* It asks for a little less than the estimate: a bake that just fits must not be refused, and one that just
 * does not is refused as it is written. */
static sward_status make_room(baking *baking, sward_error *error)
{
    bake_estimate estimate;
    if (baking->dirty_count < CHUNKS_WORTH_ESTIMATING) {
        baking->step = store_tiles;
        return store_tiles(baking, error);
    }
    TRY(bake_estimate_of(baking->level, baking->bakery->benches->placer.kernel, baking->batch.order.format,
                         &estimate, error));
    baking->room =
        (uint64_t)(0.95 * (double)estimate.bytes * (double)baking->dirty_count / (double)estimate.chunks);
    return ask_keeper(baking, run_make_room, store_tiles);
}

static sward_status find_changes(baking *baking, sward_error *error)
{
    baking->dirty_count = batch_mark_changes(&baking->batch, baking->level);
    baking->step = baking->batch.order.dry_run ? place_chunks : make_room;
    return baking->step(baking, error);
}

static sward_status run_open(vault_task *task, vault *vault, sward_error *error)
{
    batch *batch = &baking_of(task)->batch;
    return batch->order.dry_run ? SWARD_OK : batch_open(batch, vault, error);
}

sward_status baking_start(keeper *keeper, bakery *bakery, live_level *live, const bake_order *order,
                          baking **started, sward_error *error)
{
    TRY(error_pass_on(&live->ending, error));
    baking *made = malloc(sizeof *made);
    if (!made)
        return out_of_memory(error);
    *made = (baking){.keeper = keeper,
                     .bakery = bakery,
                     .live = live_level_retain(live),
                     .level = level_retain(live->current),
                     .observer = {.saved = wake, .tiles_arrived = wake, .closed = on_closed},
                     .next_piece = 1};
    const sward_status status = batch_init(&made->batch, order, live, error);
    if (status != SWARD_OK) {
        baking_free(made);
        return status;
    }
    alarm_init(&made->alarm, live->services->clock, on_alarm);
    live_level_observe(live, &made->observer);
    *started = made;
    return ask_keeper(made, run_open, find_changes);
}

bake_progress baking_progress(const baking *baking)
{
    return (bake_progress){baking->survey.chunks_done, baking->survey.chunk_count, baking->bytes_written};
}
