#include "store/forgetting.h"

#include "loop/wall_clock.h"
#include "store/query.h"

/* Few enough that a stroke in the same commit is not kept waiting. */
#define EDITS_AT_ONCE 512
#define CHECKPOINTS_AT_ONCE 8

/* How long a replica may stay away with edits that it has not heard are durable. */
#define BATCHES_KEPT_MS (INT64_C(90) * 24 * 60 * 60 * 1000)

sward_status database_find_horizon(database *database, int64_t level, size_t depth, uint64_t *horizon,
                                   sward_error *error)
{
    int64_t too_old = 0;
    TRY(query_integer(database, "find-old-action", WITH(INTEGER(level), INTEGER(depth)), &too_old, error));
    TRY(query_integer(database, "find-old-target", WITH(INTEGER(level), INTEGER(too_old)), &too_old, error));
    return database_find_checkpoint(database, level, (uint64_t)too_old, false, horizon, error);
}

sward_status database_forget_past(database *database, int64_t level, uint64_t horizon, bool *more,
                                  sward_error *error)
{
    int64_t deleted = 0;
    uint64_t base;
    TRY(database_find_checkpoint(database, level, horizon, true, &base, error));
    TRY(query_change(database, "move-horizon", WITH(INTEGER(level), INTEGER(horizon)), error));
    TRY(query_integer(database, "forget-edits",
                      WITH(INTEGER(level), INTEGER(horizon), INTEGER(EDITS_AT_ONCE)), &deleted, error));
    TRY(query_integer(database, "forget-checkpoints",
                      WITH(INTEGER(level), INTEGER(base), INTEGER(CHECKPOINTS_AT_ONCE)), &deleted, error));
    *more = deleted != 0;
    return *more ? SWARD_OK
                 : query_change(database, "forget-batches",
                                WITH(INTEGER(level), INTEGER(wall_clock_ms() - BATCHES_KEPT_MS)), error);
}

static void add_hash(void *hashes, hash128 hash)
{
    put_hash(hashes, hash);
}

static sward_status on_description_row(void *context, sqlite3_stmt *row, sward_error *error)
{
    buffer *hashes = context;
    edit_visit_tile_names(column_span(row, 0), add_hash, hashes);
    return hashes->failed ? out_of_memory(error) : SWARD_OK;
}

sward_status database_list_named_tiles(database *database, int64_t level, uint64_t horizon, buffer *hashes,
                                       sward_error *error)
{
    uint64_t base;
    TRY(database_find_checkpoint(database, level, horizon, true, &base, error));
    return query_rows(database, "read-descriptions", WITH(INTEGER(level), INTEGER(horizon), INTEGER(base)),
                      on_description_row, hashes, error);
}

static sward_status on_tile_row(void *context, sqlite3_stmt *row, sward_error *error)
{
    buffer *tiles = context;
    put_bytes(tiles, &(stored_tile){column_hash(row, 0), sqlite3_column_int64(row, 1)}, sizeof(stored_tile));
    return tiles->failed ? out_of_memory(error) : SWARD_OK;
}

sward_status database_list_tiles(database *database, int64_t level, buffer *tiles, sward_error *error)
{
    return query_rows(database, "list-tiles", WITH(INTEGER(level)), on_tile_row, tiles, error);
}

sward_status database_forget_tile(database *database, int64_t level, const stored_tile *tile,
                                  sward_error *error)
{
    return query_change(database, "forget-tile",
                        WITH(INTEGER(level), BLOB(&tile->hash, sizeof tile->hash), INTEGER(tile->spare_ms)),
                        error);
}
