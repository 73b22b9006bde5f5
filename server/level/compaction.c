/* Compaction: forgetting the journal, checkpoints and tiles from before the depth of undo. It waits for no
 * client, since one that comes back compares hashes.
 *
 * A tile goes if nothing after the horizon names it, the level did not have it in memory when the search
 * began, and nobody has added it again since. So none that is deleted can be named meanwhile. */
#include "level/internal.h"
#include "loop/log.h"
#include "loop/wall_clock.h"
#include "store/forgetting.h"

#include <stdlib.h>

/* History grows this much past its depth between compactions. */
#define DEPTH_PER_SLACK 8

#define TILES_AT_ONCE 128

typedef struct compaction {
    store_task task;
    live_level *live;
    size_t depth;
    uint64_t horizon; /* 0 if it stays where it is */
    bool more;
    int64_t began_ms;
    buffer kept;  /* hashes */
    buffer spare; /* stored_tiles, of which the last go first */
} compaction;

/* Whether it goes on. Whatever a failure leaves is deleted the next time. */
static bool survives(compaction *compaction, const sward_error *error, bool done)
{
    live_level *live = compaction->live;
    const bool open = live->ending.status == SWARD_OK;
    if (error && open)
        log_error("level \"%s\" cannot be compacted: %s", live->name, error->message);
    if (!error && open && !done)
        return true;
    live->compaction.running = false;
    buffer_free(&compaction->kept);
    buffer_free(&compaction->spare);
    free(compaction);
    live_level_release(live);
    return false;
}

static compaction *compaction_of(store_task *task)
{
    return CONTAINER_OF(task, compaction, task);
}

static size_t spare_after_turn(const compaction *compaction)
{
    const size_t turn = TILES_AT_ONCE * sizeof(stored_tile);
    return compaction->spare.size > turn ? compaction->spare.size - turn : 0;
}

static sward_status run_sweep(store_task *task, database *database, sward_error *error)
{
    const compaction *sweeping = compaction_of(task);
    for (size_t at = spare_after_turn(sweeping); at < sweeping->spare.size; at += sizeof(stored_tile))
        TRY(database_forget_tile(database, sweeping->live->id, (const void *)(sweeping->spare.data + at),
                                 error));
    return SWARD_OK;
}

static void on_swept(store_task *task, const sward_error *error)
{
    compaction *compaction = compaction_of(task);
    compaction->spare.size = spare_after_turn(compaction);
    if (survives(compaction, error, compaction->spare.size == 0))
        store_write(compaction->live->services->store, task);
}

static sward_status run_search(store_task *task, database *database, sward_error *error)
{
    compaction *searching = compaction_of(task);
    buffer *kept = &searching->kept;
    TRY(database_list_named_tiles(database, searching->live->id, searching->horizon, kept, error));
    TRY(database_list_tiles(database, searching->live->id, &searching->spare, error));
    if (kept->failed)
        return out_of_memory(error);
    hashes_sort(kept);

    stored_tile *tiles = (void *)searching->spare.data;
    size_t count = 0;
    for (size_t i = 0; i < searching->spare.size / sizeof *tiles; i++)
        if (tiles[i].spare_ms <= searching->began_ms && !hashes_have(kept, tiles[i].hash))
            tiles[count++] = tiles[i];
    searching->spare.size = count * sizeof *tiles;
    return SWARD_OK;
}

static void on_searched(store_task *task, const sward_error *error)
{
    compaction *compaction = compaction_of(task);
    if (!survives(compaction, error, compaction->spare.size == 0))
        return;
    *task = (store_task){.run = run_sweep, .done = on_swept, .optional = true};
    store_write(compaction->live->services->store, task);
}

static sward_status run_forgetting(store_task *task, database *database, sward_error *error)
{
    compaction *forgetting = compaction_of(task);
    return database_forget_past(database, forgetting->live->id, forgetting->horizon, &forgetting->more,
                                error);
}

static void search(compaction *compaction)
{
    const live_level *live = compaction->live;
    compaction->began_ms = wall_clock_ms();

    for (const table_entry *tile = table_next(&live->pool.tiles, NULL); tile;
         tile = table_next(&live->pool.tiles, tile))
        put_hash(&compaction->kept, tile->key);
    compaction->task = (store_task){.run = run_search, .done = on_searched, .optional = true};
    store_study(live->services->store, &compaction->task);
}

/* An undo that began before the horizon moved may hold older tiles by name alone. */
static void on_forgotten(store_task *task, const sward_error *error)
{
    compaction *compaction = compaction_of(task);
    if (!survives(compaction, error, !compaction->more && !list_is_empty(&compaction->live->undos)))
        return;
    if (compaction->more)
        store_write(compaction->live->services->store, task);
    else
        search(compaction);
}

static sward_status run_finding(store_task *task, database *database, sward_error *error)
{
    compaction *finding = compaction_of(task);
    uint64_t was, found;
    TRY(database_read_horizon(database, finding->live->id, &was, error));
    TRY(database_find_horizon(database, finding->live->id, finding->depth, &found, error));
    finding->horizon = found > was ? found : 0;
    return SWARD_OK;
}

static void on_found(store_task *task, const sward_error *error)
{
    compaction *compaction = compaction_of(task);
    live_level *live = compaction->live;
    const bool in_the_way = !list_is_empty(&live->undos);
    if (in_the_way)
        live->compaction.actions_until_due = 0;
    if (!survives(compaction, error, compaction->horizon == 0 || in_the_way))
        return;
    *task = (store_task){.run = run_forgetting, .done = on_forgotten, .optional = true};
    store_write(live->services->store, task);
}

void compact_if_due(live_level *live)
{
    if (live->compaction.actions_until_due > 0) {
        live->compaction.actions_until_due--;
        return;
    }
    compaction *made = live->compaction.running ? NULL : malloc(sizeof *made);
    if (!made)
        return;
    *made =
        (compaction){.task = {.run = run_finding, .done = on_found, .optional = true},
                     .live = live_level_retain(live),
                     .depth = live->services->history_depth ? live->services->history_depth : HISTORY_DEPTH};
    live->compaction.running = true;
    live->compaction.actions_until_due = made->depth / DEPTH_PER_SLACK;
    store_study(live->services->store, &made->task);
}
