#include "bakes/keeper.h"

#include "bakes/collection.h"
#include "bakes/download.h"
#include "loop/log.h"

static void run_task(job *job, size_t worker)
{
    (void)worker;
    vault_task *task = CONTAINER_OF(job, vault_task, job);
    vault *vault = &task->keeper->vault;
    const sward_status status = task->run(task, vault, &task->error);
    task->error.status = status;
    if (status == SWARD_IO || status == SWARD_NO_MEMORY || status == SWARD_CORRUPT)
        vault_abort(vault, &task->error);
    task->keeper->pack_bytes = vault->packs.bytes;
}

static void on_task_done(job *job)
{
    vault_task *task = CONTAINER_OF(job, vault_task, job);
    const sward_error result = task->error;
    task->done(task, result.status == SWARD_OK ? NULL : &result);
}

void keeper_submit(keeper *keeper, vault_task *task)
{
    task->keeper = keeper;
    task->job = (job){.run = run_task, .done = on_task_done};
    workers_submit(keeper->thread, &task->job, URGENCY_LOOKING);
}

static sward_status run_collection(vault_task *task, vault *vault, sward_error *error)
{
    (void)task;
    return collection_run(vault, error);
}

static void on_collected(vault_task *task, const sward_error *error)
{
    keeper *keeper = task->keeper;
    if (error)
        log_error("cannot collect old bakes: %s", error->message);
    keeper->collecting = false;
    if (keeper->collect_again)
        keeper_collect(keeper);
}

void keeper_collect(keeper *keeper)
{
    keeper->collect_again = keeper->collecting;
    if (keeper->collecting || keeper->closing)
        return;
    keeper->collecting = true;
    keeper_submit(keeper, &keeper->collection);
}

sward_status keeper_open(keeper *keeper, alarm_clock *clock, const char *data, uint64_t budget,
                         uint64_t busy_bytes_per_second, sward_error *error)
{
    *keeper = (struct keeper){.collection = {.run = run_collection, .done = on_collected}};
    download_pace_init(&keeper->pace, clock, busy_bytes_per_second);
    sward_error cause;
    if (vault_open(&keeper->vault, data, true, budget, &cause) != SWARD_OK)
        return failure(error, cause.status,
                       "%s; if it is damaged, restore a backup, or move %s/" VAULT_FOLDER
                       " away and bake again",
                       cause.message, data);
    return workers_start(clock->timer.loop, 1, &keeper->thread, error);
}

void keeper_wind_down(keeper *keeper)
{
    keeper->closing = true;
}

void keeper_close(keeper *keeper)
{
    workers_stop(keeper->thread);
    if (keeper->collection.run)
        vault_close(&keeper->vault);
}

sward_status keeper_forget_levels(keeper *keeper, bool (*exists)(void *context, int64_t level), void *context,
                                  sward_error *error)
{
    vault *vault = &keeper->vault;
    buffer listed = {0};
    sward_status status = bake_index_list(vault->index, EVERY_LEVEL, &listed, error);
    const stored_bake *bakes = (void *)listed.data;
    for (size_t i = 0; i < listed.size / sizeof *bakes && status == SWARD_OK; i++)
        if (bakes[i].latest && !exists(context, bakes[i].level))
            status = collection_drop_level(vault, bakes[i].level, error);
    buffer_free(&listed);
    return status == SWARD_OK ? vault_commit(vault, error) : status;
}
