/* Checkpoints: storing a level's tiles now and then, and loading a level from them and the journal.
 *
 * A checkpoint describes the change since the one before, so it costs what was painted and not what the level
 * holds. Once those add up to the size of a whole one, the next is whole, which bounds the work of loading.
 */
#include "edit/describe.h"
#include "level/internal.h"

#include <stdlib.h>

/* By count, since a busy level is never idle. */
#define EDITS_BETWEEN_CHECKPOINTS 256
#define UNSTORED_BYTES_BETWEEN_CHECKPOINTS (16 << 20)

typedef struct checkpoint {
    store_task task;
    live_level *live;
    level *level; /* keeps the tiles alive */
    uint64_t sequence;
    bool whole;
    buffer edit;
    buffer unstored; /* tile pointers */
} checkpoint;

static tile **unstored_tiles(const checkpoint *checkpoint, size_t *count)
{
    *count = checkpoint->unstored.size / sizeof(tile *);
    return (void *)checkpoint->unstored.data;
}

/* A tile cannot be evicted until it is marked as stored, so its bytes are safe to read here. */
static sward_status run_checkpoint(store_task *task, database *database, sward_error *error)
{
    const checkpoint *writing = CONTAINER_OF(task, checkpoint, task);
    size_t count;
    tile **tiles = unstored_tiles(writing, &count);
    for (size_t i = 0; i < count; i++)
        TRY(database_add_tile(database, writing->live->id, tile_hash(tiles[i]),
                              (span){tiles[i]->bytes, tiles[i]->size}, error));
    return database_add_checkpoint(database, writing->live->id, writing->sequence, writing->whole,
                                   buffer_span(&writing->edit), error);
}

static void note_checkpoint(live_level *live, uint64_t sequence, bool whole, size_t bytes)
{
    live->checkpoint.sequence = live->checkpoint.begun = sequence;
    live->checkpoint.whole_bytes = whole ? bytes : live->checkpoint.whole_bytes;
    live->checkpoint.bytes_since_whole = whole ? 0 : live->checkpoint.bytes_since_whole + bytes;
}

static void checkpoint_free(checkpoint *checkpoint)
{
    buffer_free(&checkpoint->edit);
    buffer_free(&checkpoint->unstored);
    level_release(checkpoint->level);
    live_level_release(checkpoint->live);
    free(checkpoint);
}

static void on_checkpoint_written(store_task *task, const sward_error *error)
{
    checkpoint *done = CONTAINER_OF(task, checkpoint, task);
    live_level *live = done->live;
    live->checkpoint.writing = false;
    if (!error) {
        size_t count;
        tile **tiles = unstored_tiles(done, &count);
        for (size_t i = 0; i < count; i++)
            tile_mark_stored(tiles[i]);
        note_checkpoint(live, done->sequence, done->whole, done->edit.size);
        live->checkpoint.left_unstored = live->pool.unstored_bytes;
        level_release(live->checkpoint.level);
        live->checkpoint.level = level_retain(done->level);
        paging_trim_soon(live);
    }
    checkpoint_free(done);
}

static void on_tile_named(void *context, tile *tile)
{
    if (!tile->stored)
        put_bytes(context, &tile, sizeof tile);
}

/* The journal has everything, so a checkpoint that cannot be made or written is simply made later. */
void checkpoint_now(live_level *live)
{
    const bool needless = live->checkpoint.writing || live->checkpoint.sequence == live->sequence;
    checkpoint *made = needless ? NULL : malloc(sizeof *made);
    if (!made)
        return;
    *made = (checkpoint){
        .task = {.run = run_checkpoint, .done = on_checkpoint_written, .optional = true},
        .live = live_level_retain(live),
        .level = level_retain(live->current),
        .sequence = live->sequence,
        .whole = live->checkpoint.bytes_since_whole >= live->checkpoint.whole_bytes,
    };
    level *base = made->whole ? level_new(&live->pool) : level_retain(live->checkpoint.level);
    if (base)
        describe_level(&made->edit, base, made->level, &(tile_listener){on_tile_named, &made->unstored});
    const bool described = base && !made->edit.failed && !made->unstored.failed;
    level_release(base);
    if (!described) {
        checkpoint_free(made);
        return;
    }
    live->checkpoint.writing = true;
    live->checkpoint.outdated = false;
    live->checkpoint.begun = live->sequence;
    store_write(live->services->store, &made->task);
}

void checkpoint_if_due(live_level *live)
{
    if (live->checkpoint.left_unstored > live->pool.unstored_bytes)
        live->checkpoint.left_unstored = live->pool.unstored_bytes;
    if (live->checkpoint.outdated ||
        live->sequence - live->checkpoint.sequence >= EDITS_BETWEEN_CHECKPOINTS ||
        live->pool.unstored_bytes >= live->checkpoint.left_unstored + UNSTORED_BYTES_BETWEEN_CHECKPOINTS)
        checkpoint_now(live);
}

static sward_status replay(live_level *live, const stored_edit *stored, sward_error *error)
{
    TRY(edit_advance(&live->current, stored->edit, stored->source, error));
    live->sequence = live->durable_sequence = stored->sequence;
    return SWARD_OK;
}

static sward_status replay_checkpoint(void *context, const stored_edit *stored, sward_error *error)
{
    live_level *live = context;
    TRY(replay(live, stored, error));
    note_checkpoint(live, stored->sequence, stored->whole, stored->edit.size);
    level_release(live->checkpoint.level);
    live->checkpoint.level = level_retain(live->current);
    return SWARD_OK;
}

static sward_status replay_journal_entry(void *context, const stored_edit *stored, sward_error *error)
{
    live_level *live = context;
    if (stored->sequence != live->sequence + 1)
        return failure(error, SWARD_CORRUPT, "the next edit is missing from the journal");
    return replay(live, stored, error);
}

static sward_status load(live_level *live, database *database, sward_error *error)
{
    TRY(database_read_checkpoints(database, live->id, LATEST, replay_checkpoint, live, error));
    TRY(database_read_edits(database, live->id, live->sequence, replay_journal_entry, live, error));
    TRY(strokes_load(live, database, error));
    return locks_load(live, database, error);
}

sward_status live_level_load(level_services *services, int64_t id, const char *name, live_level **loaded,
                             sward_error *error)
{
    live_level *live = live_level_new(services, id, name);
    if (!live)
        return out_of_memory(error);
    tile_source source = {.database = store_startup_database(services->store), .level = id};
    sward_error cause;
    tile_source_attach(&source, &live->pool);
    if (load(live, source.database, &cause) != SWARD_OK)
        error_set(&live->ending, SWARD_CORRUPT, "level \"%s\" cannot be loaded past edit %llu: %s", name,
                  (unsigned long long)live->sequence,
                  source.error.status != SWARD_OK ? source.error.message : cause.message);
    live->pool.read = NULL;
    *loaded = live;
    return SWARD_OK;
}
