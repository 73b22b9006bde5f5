/* Snapshots: named moments of a level, which are lists of its tiles. */
#include "commands/level_commands.h"
#include "commands/team_commands.h"
#include "edit/describe.h"
#include "loop/wall_clock.h"
#include "store/keeping.h"

#include <string.h>
#include <time.h>

#define TILES_AT_ONCE 256

typedef struct snapshotting {
    deferral deferral; /* which reads or holds the snapshot's edit */
    snapshot snapshot;
    int64_t level; /* that the snapshot is of */
    buffer tiles;  /* to store, each in a section; or the hashes of those yet to be copied */
    region region;
    level *past;
} snapshotting;

static void release(deferral *deferral)
{
    snapshotting *state = (snapshotting *)deferral;
    buffer_free(&state->tiles);
    level_release(state->past);
}

static sward_status begin(call *call, bool needs_name, snapshotting **state, sward_error *error)
{
    *state = call_defer(call, sizeof **state);
    if (!*state)
        return out_of_memory(error);
    (*state)->deferral.release = release;
    (*state)->level = call->live->id;
    return needs_name || call_argument(call, "name") ? call_name(call, "name", (*state)->snapshot.name, error)
                                                     : SWARD_OK;
}

static json_t *snapshot_to_json(const snapshot *snapshot)
{
    return json_pack("{ss sI sI ss}", "name", snapshot->name, "sequence", (json_int_t)snapshot->sequence,
                     "time", (json_int_t)(snapshot->time_ms / 1000), "artist", snapshot->author);
}

/* --- Making, listing and removing --- */

static sward_status run_adding(store_task *task, database *database, sward_error *error)
{
    const snapshotting *state = deferral_of(task);
    TRY(database_add_snapshot(database, state->level, &state->snapshot, buffer_span(&state->deferral.read),
                              error));
    return database_add_tiles(database, state->level, buffer_span(&state->tiles), error);
}

static sward_status take_snapshot(call *call, sward_error *error)
{
    snapshotting *state = call->state;
    snapshot *snapshot = &state->snapshot;
    buffer *edit = &state->deferral.read;
    snapshot->sequence = call->live->sequence;
    snapshot->time_ms = wall_clock_ms();
    memcpy(snapshot->author, call->provenance.author, NAME_SIZE);
    if (!*snapshot->name)
        strftime(snapshot->name, NAME_SIZE, "%Y-%m-%dT%H.%M.%SZ",
                 gmtime_r(&(time_t){snapshot->time_ms / 1000}, &(struct tm){0}));

    /* The moment is kept until its tiles are safe from compaction. */
    level *empty = level_new(&call->live->pool);
    state->past = level_retain(call->live->current);
    if (empty)
        describe_replacement(edit, empty, state->past);
    level_release(empty);
    live_level_put_unstored_tiles(call->live, buffer_span(edit), &state->tiles);
    if (!empty || edit->failed || state->tiles.failed ||
        json_object_update_new(call->reply, snapshot_to_json(snapshot)) != 0)
        return out_of_memory(error);
    return call_store(call, store_write, run_adding, call_answer);
}

sward_status snapshot_create(call *call, sward_error *error)
{
    snapshotting *state;
    TRY(begin(call, false, &state, error));
    return call_after_saving(call, take_snapshot, error);
}

static sward_status run_listing(store_task *task, database *database, sward_error *error)
{
    snapshotting *state = deferral_of(task);
    return database_list_snapshots(database, state->level, &state->deferral.read, error);
}

static sward_status reply_with_snapshots(call *call, sward_error *error)
{
    const buffer *read = &((const deferral *)call->state)->read;
    json_t *snapshots = json_array();
    TRY(call_reply(call, "snapshots", snapshots, error));
    for (size_t at = 0; at < read->size; at += sizeof(snapshot))
        if (json_array_append_new(snapshots, snapshot_to_json((const void *)(read->data + at))) != 0)
            return out_of_memory(error);
    return call_answer(call, error);
}

sward_status snapshot_list(call *call, sward_error *error)
{
    snapshotting *state;
    TRY(begin(call, false, &state, error));
    return call_store(call, store_read, run_listing, reply_with_snapshots);
}

static sward_status run_removal(store_task *task, database *database, sward_error *error)
{
    const snapshotting *state = deferral_of(task);
    return database_delete_snapshot(database, state->level, state->snapshot.name, error);
}

sward_status snapshot_remove(call *call, sward_error *error)
{
    snapshotting *state;
    TRY(begin(call, true, &state, error));
    TRY(call_reply(call, "removed", json_string(state->snapshot.name), error));
    return call_store(call, store_write, run_removal, call_answer);
}

/* --- Restoring --- */

static sward_status run_reading(store_task *task, database *database, sward_error *error)
{
    snapshotting *state = deferral_of(task);
    return database_read_snapshot(database, state->level, state->snapshot.name, &state->deferral.read, error);
}

static void on_misfit(void *call, const surface *surface, sward_channel channel)
{
    call_remark(call, "warnings",
                "the %s layer of \"%s\" is left as it is%s; only restoring the whole snapshot brings it back",
                channel_names[channel], surface->entity.name,
                surface_is_sector(surface) ? " on meshes that have been added, scaled or replaced since"
                                           : ", since its size or scale has changed");
}

static sward_status compose_restoration(call *call, const level *level, buffer *edit, sward_error *error)
{
    const snapshotting *state = call->state;
    if (!region_is_empty(state->region))
        return edit_put_restoration(edit, level, state->past, state->region, on_misfit, call, error);
    return edit_put_whole_restoration(edit, level, state->past, error);
}

static sward_status restore(call *call, sward_error *error)
{
    snapshotting *state = call->state;
    state->past = level_new(&call->live->pool);
    if (!state->past)
        return out_of_memory(error);
    TRY(edit_advance(&state->past, buffer_span(&state->deferral.read), EDIT_FROM_DAEMON, error));
    return call_edit(call, compose_restoration);
}

sward_status snapshot_restore(call *call, sward_error *error)
{
    snapshotting *state;
    TRY(begin(call, true, &state, error));
    TRY(call_region(call, &state->region, error));
    TRY(call_reply(call, "restored", json_string(state->snapshot.name), error));
    memcpy(call->provenance.subject, state->snapshot.name, NAME_SIZE);
    return call_store(call, store_read, run_reading, restore);
}

/* --- Copying to another level, which has tiles of its own --- */

static size_t left_after_turn(const snapshotting *state)
{
    const size_t turn = TILES_AT_ONCE * sizeof(hash128);
    return state->tiles.size > turn ? state->tiles.size - turn : 0;
}

static sward_status run_copying(store_task *task, database *database, sward_error *error)
{
    const snapshotting *state = deferral_of(task);
    const size_t first = left_after_turn(state);
    for (reader in = reader_of((span){state->tiles.data + first, state->tiles.size - first}); in.left > 0;)
        TRY(database_copy_tile(database, state->level, state->deferral.call->live->id, take_hash(&in),
                               error));
    return SWARD_OK;
}

static sward_status copy_more(call *call, sward_error *error)
{
    snapshotting *state = call->state;
    state->tiles.size = left_after_turn(state);
    return state->tiles.size > 0 ? call_store(call, store_write, run_copying, copy_more)
                                 : restore(call, error);
}

static void add_hash(void *hashes, hash128 hash)
{
    put_hash(hashes, hash);
}

static sward_status start_copying(call *call, sward_error *error)
{
    snapshotting *state = call->state;
    bool replace;
    edit_visit_tile_names(buffer_span(&state->deferral.read), add_hash, &state->tiles);
    if (state->tiles.failed)
        return out_of_memory(error);
    TRY(call_switch(call, "replace", &replace, error));
    TRY(call_name(call, "to", call->level_name, error));
    TRY(caller_require_level(&call->caller, call->level_name, error));
    TRY(call_reply(call, "name", json_string(call->level_name), error));
    live_level_release(call->live);
    call->live = NULL;
    TRY(call_enter_level(call, replace, error));
    return hashes_sort(&state->tiles) > 0 ? call_store(call, store_write, run_copying, copy_more)
                                          : restore(call, error);
}

sward_status snapshot_copy(call *call, sward_error *error)
{
    snapshotting *state;
    TRY(begin(call, true, &state, error));
    state->region = REGION_NOWHERE;
    memcpy(call->provenance.subject, state->snapshot.name, NAME_SIZE);
    return call_store(call, store_read, run_reading, start_copying);
}
