/* The queries. */
#include "document/tile_pack.h"
#include "store/connection.h"

#include <stdlib.h>
#include <string.h>

/* A value for one "?". A list of them ends with one of type 0. */
typedef struct parameter {
    int type;
    int64_t integer;
    const void *bytes;
    size_t size;
} parameter;

#define INTEGER(value)                                      \
    {                                                       \
        .type = SQLITE_INTEGER, .integer = (int64_t)(value) \
    }
#define TEXT(text)                           \
    {                                        \
        .type = SQLITE_TEXT, .bytes = (text) \
    }
#define BLOB(data, length)                                     \
    {                                                          \
        .type = SQLITE_BLOB, .bytes = (data), .size = (length) \
    }
#define WITH(...) ((const parameter[]){__VA_ARGS__, {0}})

typedef sward_status row_function(void *context, sqlite3_stmt *row, sward_error *error);

static int bind_all(sqlite3_stmt *statement, const parameter *parameters)
{
    int result = SQLITE_OK;
    for (int at = 1; parameters && parameters->type && result == SQLITE_OK; parameters++, at++) {
        if (parameters->type == SQLITE_INTEGER)
            result = sqlite3_bind_int64(statement, at, parameters->integer);
        else if (parameters->type == SQLITE_TEXT)
            result = sqlite3_bind_text(statement, at, parameters->bytes, -1, SQLITE_STATIC);
        else
            result = sqlite3_bind_blob64(statement, at, parameters->size ? parameters->bytes : "",
                                         parameters->size, SQLITE_STATIC);
    }
    return result;
}

static sward_status select_rows(database *database, query query, const parameter *parameters,
                                row_function *on_row, void *context, sward_error *error)
{
    sqlite3_stmt *statement = database->queries[query];
    sward_status status = SWARD_OK;
    int result = bind_all(statement, parameters);
    while (status == SWARD_OK && (result == SQLITE_OK || result == SQLITE_ROW)) {
        result = sqlite3_step(statement);
        if (result == SQLITE_ROW && on_row)
            status = on_row(context, statement, error);
    }
    if (status == SWARD_OK && result != SQLITE_DONE)
        status = database_failure(database, error);
    sqlite3_reset(statement);
    return status;
}

static sward_status change(database *database, query query, const parameter *parameters, sward_error *error)
{
    return select_rows(database, query, parameters, NULL, NULL, error);
}

static span column_span(sqlite3_stmt *row, int column)
{
    const uint8_t *data = sqlite3_column_blob(row, column);
    return (span){data, data ? (size_t)sqlite3_column_bytes(row, column) : 0};
}

sward_status database_begin(database *database, sward_error *error)
{
    return change(database, QUERY_BEGIN, NULL, error);
}

sward_status database_commit(database *database, sward_error *error)
{
    return change(database, QUERY_COMMIT, NULL, error);
}

void database_rollback(database *database)
{
    /* It fails if SQLite has rolled back by itself, as it does when the disk is full. */
    change(database, QUERY_ROLLBACK, NULL, NULL);
}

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
    return select_rows(database, QUERY_LIST_LEVELS, NULL, on_level_row, &(level_reading){visit, context},
                       error);
}

sward_status database_add_level(database *database, int64_t id, const char *name, sward_error *error)
{
    return change(database, QUERY_ADD_LEVEL, WITH(INTEGER(id), TEXT(name)), error);
}

sward_status database_delete_level(database *database, int64_t id, sward_error *error)
{
    return change(database, QUERY_DELETE_LEVEL, WITH(INTEGER(id)), error);
}

sward_status database_add_edit(database *database, int64_t level, const journal_entry *entry,
                               sward_error *error)
{
    const provenance *by = &entry->provenance;
    return change(database, QUERY_ADD_EDIT,
                  WITH(INTEGER(level), INTEGER(entry->sequence), INTEGER(entry->time_ms), TEXT(by->author),
                       BLOB(&by->client, sizeof by->client), INTEGER(by->batch),
                       INTEGER(by->source == EDIT_FROM_ARTIST), BLOB(entry->edit.data, entry->edit.size),
                       BLOB(entry->touched.data, entry->touched.size)),
                  error);
}

sward_status database_add_checkpoint(database *database, int64_t level, uint64_t sequence, bool whole,
                                     span edit, sward_error *error)
{
    return change(database, QUERY_ADD_CHECKPOINT,
                  WITH(INTEGER(level), INTEGER(sequence), INTEGER(whole), BLOB(edit.data, edit.size)), error);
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

sward_status database_read_checkpoints(database *database, int64_t level, edit_visitor *visit, void *context,
                                       sward_error *error)
{
    return select_rows(database, QUERY_READ_CHECKPOINTS, WITH(INTEGER(level)), on_edit_row,
                       &(edit_reading){visit, context, true}, error);
}

sward_status database_read_edits(database *database, int64_t level, uint64_t after_sequence,
                                 edit_visitor *visit, void *context, sward_error *error)
{
    return select_rows(database, QUERY_READ_EDITS, WITH(INTEGER(level), INTEGER(after_sequence)), on_edit_row,
                       &(edit_reading){visit, context, false}, error);
}

static sward_status add_frame(database *database, int64_t level, hash128 hash, span frame, sward_error *error)
{
    return change(database, QUERY_ADD_TILE,
                  WITH(INTEGER(level), BLOB(&hash, sizeof hash), BLOB(frame.data, frame.size)), error);
}

sward_status database_add_tile(database *database, int64_t level, hash128 hash, span samples,
                               sward_error *error)
{
    buffer *frame = &database->scratch;
    buffer_clear(frame);
    put_compressed(frame, &database->compressor, samples);
    return frame->failed ? out_of_memory(error) : add_frame(database, level, hash, buffer_span(frame), error);
}

sward_status database_add_packed_tile(database *database, int64_t level, hash128 hash, span frame,
                                      size_t *size, sward_error *error)
{
    TRY(tile_unpack(&database->compressor, frame, hash, &database->scratch, error));
    *size = database->scratch.size;
    return add_frame(database, level, hash, frame, error);
}

typedef struct tile_reading {
    database *database;
    hash128 hash;
} tile_reading;

static sward_status on_tile_row(void *context, sqlite3_stmt *row, sward_error *error)
{
    const tile_reading *reading = context;
    database *database = reading->database;
    const sward_status status =
        tile_unpack(&database->compressor, column_span(row, 0), reading->hash, &database->scratch, error);
    if (status == SWARD_OK || status == SWARD_NO_MEMORY)
        return status;
    return failure(error, SWARD_CORRUPT, "tile %s is damaged in the database",
                   hash_to_text(reading->hash).digits);
}

sward_status database_read_tile(database *database, int64_t level, hash128 hash, size_t size,
                                uint8_t **samples, sward_error *error)
{
    buffer_clear(&database->scratch);
    TRY(select_rows(database, QUERY_READ_TILE, WITH(INTEGER(level), BLOB(&hash, sizeof hash)), on_tile_row,
                    &(tile_reading){database, hash}, error));
    if (database->scratch.size != size || size == 0)
        return failure(error, SWARD_CORRUPT, "tile %s is missing from the database",
                       hash_to_text(hash).digits);
    *samples = malloc(size);
    if (!*samples)
        return out_of_memory(error);
    memcpy(*samples, database->scratch.data, size);
    return SWARD_OK;
}
