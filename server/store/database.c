#include "store/database.h"

#include "document/tile_pack.h"
#include "loop/wall_clock.h"
#include "store/query.h"

#include <stdlib.h>
#include <string.h>

#define tile_missing(error, hash) \
    failure((error), SWARD_CORRUPT, "tile %s is missing from the database", hash_to_text(hash).digits)

extern const embedded_file migration_files[];

/* The id is "SWRD". */
const schema level_schema = {"sward.db", "lock", 0x53575244, "", migration_files};

typedef struct level_reading {
    level_visitor *visit;
    void *context;
} level_reading;

static sward_status on_level_row(void *context, sqlite3_stmt *row, sward_error *error)
{
    const level_reading *reading = context;
    const char *name = (const char *)sqlite3_column_text(row, 1);
    return name ? reading->visit(reading->context, sqlite3_column_int64(row, 0), name, error)
                : out_of_memory(error);
}

sward_status database_list_levels(database *database, level_visitor *visit, void *context, sward_error *error)
{
    return query_rows(database, "list-levels", NULL, on_level_row, &(level_reading){visit, context}, error);
}

sward_status database_add_level(database *database, int64_t id, const char *name, sward_error *error)
{
    return query_change(database, "add-level", WITH(INTEGER(id), TEXT(name)), error);
}

sward_status database_delete_level(database *database, int64_t id, sward_error *error)
{
    return query_change(database, "delete-level", WITH(INTEGER(id)), error);
}

sward_status database_read_horizon(database *database, int64_t level, uint64_t *horizon, sward_error *error)
{
    *horizon = 0;
    return query_integer(database, "read-horizon", WITH(INTEGER(level)), (int64_t *)horizon, error);
}

sward_status database_add_checkpoint(database *database, int64_t level, uint64_t sequence, bool whole,
                                     span edit, sward_error *error)
{
    return query_change(database, "add-checkpoint",
                        WITH(INTEGER(level), INTEGER(sequence), INTEGER(whole), BLOB(edit.data, edit.size)),
                        error);
}

typedef struct edit_reading {
    edit_visitor *visit;
    void *context;
    bool checkpoints;
} edit_reading;

static sward_status on_edit_row(void *context, sqlite3_stmt *row, sward_error *error)
{
    const edit_reading *reading = context;
    const bool marked = sqlite3_column_int(row, 1) != 0;
    const stored_edit edit = {
        .sequence = (uint64_t)sqlite3_column_int64(row, 0),
        .edit = column_span(row, 2),
        .source = marked && !reading->checkpoints ? EDIT_FROM_REPLAY : EDIT_FROM_DAEMON,
        .whole = marked && reading->checkpoints,
    };
    return reading->visit(reading->context, &edit, error);
}

sward_status database_read_checkpoints(database *database, int64_t level, uint64_t sequence,
                                       edit_visitor *visit, void *context, sward_error *error)
{
    return query_rows(database, "read-checkpoints", WITH(INTEGER(level), INTEGER(sequence)), on_edit_row,
                      &(edit_reading){visit, context, true}, error);
}

sward_status database_read_checkpoint(database *database, int64_t level, uint64_t sequence,
                                      edit_visitor *visit, void *context, sward_error *error)
{
    return query_rows(database, "read-checkpoint", WITH(INTEGER(level), INTEGER(sequence)), on_edit_row,
                      &(edit_reading){visit, context, true}, error);
}

sward_status database_find_checkpoint(database *database, int64_t level, uint64_t sequence, bool whole,
                                      uint64_t *found, sward_error *error)
{
    *found = 0;
    return query_integer(database, "find-checkpoint", WITH(INTEGER(level), INTEGER(sequence), INTEGER(whole)),
                         (int64_t *)found, error);
}

sward_status database_read_edits(database *database, int64_t level, uint64_t after_sequence,
                                 edit_visitor *visit, void *context, sward_error *error)
{
    return query_rows(database, "read-edits", WITH(INTEGER(level), INTEGER(after_sequence)), on_edit_row,
                      &(edit_reading){visit, context, false}, error);
}

/* Longer than any import takes from its first tile to its edit. */
#define IMPORT_MS (INT64_C(24) * 60 * 60 * 1000)

static sward_status add_frame(database *database, int64_t level, hash128 hash, span frame, int64_t spare_ms,
                              sward_error *error)
{
    return query_change(
        database, "add-tile",
        WITH(INTEGER(level), BLOB(&hash, sizeof hash), INTEGER(spare_ms), BLOB(frame.data, frame.size)),
        error);
}

sward_status database_copy_tile(database *database, int64_t from_level, int64_t level, hash128 hash,
                                sward_error *error)
{
    int64_t copied = 0;
    TRY(query_integer(database, "copy-tile",
                      WITH(INTEGER(from_level), INTEGER(level), BLOB(&hash, sizeof hash),
                           INTEGER(wall_clock_ms() + IMPORT_MS)),
                      &copied, error));
    return copied ? SWARD_OK : tile_missing(error, hash);
}

sward_status database_add_tile(database *database, int64_t level, hash128 hash, span samples,
                               sward_error *error)
{
    buffer *frame = database_scratch(database);
    buffer_clear(frame);
    put_compressed(frame, database_compressor(database), samples);
    return frame->failed ? out_of_memory(error)
                         : add_frame(database, level, hash, buffer_span(frame), wall_clock_ms(), error);
}

sward_status database_add_packed_tile(database *database, int64_t level, hash128 hash, span frame,
                                      size_t *size, sward_error *error)
{
    TRY(tile_unpack(database_compressor(database), frame, hash, database_scratch(database), error));
    *size = database_scratch(database)->size;
    return add_frame(database, level, hash, frame, wall_clock_ms() + IMPORT_MS, error);
}

typedef struct tile_reading {
    database *database;
    hash128 hash;
} tile_reading;

static sward_status on_tile_row(void *context, sqlite3_stmt *row, sward_error *error)
{
    const tile_reading *reading = context;
    database *database = reading->database;
    const sward_status status = tile_unpack(database_compressor(database), column_span(row, 0), reading->hash,
                                            database_scratch(database), error);
    if (status == SWARD_OK || status == SWARD_NO_MEMORY)
        return status;
    return failure(error, SWARD_CORRUPT, "tile %s is damaged in the database",
                   hash_to_text(reading->hash).digits);
}

/* This leaves the samples in the scratch buffer. */
sward_status database_check_tile(database *database, int64_t level, hash128 hash, sward_error *error)
{
    buffer_clear(database_scratch(database));
    TRY(query_rows(database, "read-tile", WITH(INTEGER(level), BLOB(&hash, sizeof hash)), on_tile_row,
                   &(tile_reading){database, hash}, error));
    return database_scratch(database)->size > 0 ? SWARD_OK : tile_missing(error, hash);
}

sward_status database_read_tile(database *database, int64_t level, hash128 hash, size_t size,
                                uint8_t **samples, sward_error *error)
{
    TRY(database_check_tile(database, level, hash, error));
    if (database_scratch(database)->size != size || size == 0)
        return tile_missing(error, hash);
    *samples = malloc(size);
    if (!*samples)
        return out_of_memory(error);
    memcpy(*samples, database_scratch(database)->data, size);
    return SWARD_OK;
}

static uint8_t *read_for_pool(void *context, hash128 hash, size_t size)
{
    tile_source *source = context;
    uint8_t *samples = NULL;
    database_read_tile(source->database, source->level, hash, size, &samples,
                       source->error.status == SWARD_OK ? &source->error : NULL);
    return samples;
}

void tile_source_attach(tile_source *source, tile_pool *pool)
{
    pool->read = read_for_pool;
    pool->context = source;
}
