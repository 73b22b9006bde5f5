#include "store/keeping.h"

#include "store/query.h"

#include <stdio.h>

sward_status database_add_snapshot(database *database, int64_t level, const snapshot *snapshot, span edit,
                                   sward_error *error)
{
    int64_t count = 0, added = 0;
    TRY(query_integer(database, "count-snapshots", WITH(INTEGER(level)), &count, error));
    if (count >= MOST_SNAPSHOTS)
        return failure(error, SWARD_TOO_LARGE, "a level can have at most %d snapshots; remove one first",
                       MOST_SNAPSHOTS);
    TRY(query_integer(database, "add-snapshot",
                      WITH(INTEGER(level), TEXT(snapshot->name), INTEGER(snapshot->sequence),
                           INTEGER(snapshot->time_ms), TEXT(snapshot->author), BLOB(edit.data, edit.size)),
                      &added, error));
    return added ? SWARD_OK
                 : failure(error, SWARD_CONFLICT,
                           "the level already has a snapshot \"%s\"; choose another name", snapshot->name);
}

static sward_status on_snapshot_row(void *context, sqlite3_stmt *row, sward_error *error)
{
    buffer *snapshots = context;
    snapshot read = {.sequence = (uint64_t)sqlite3_column_int64(row, 1),
                     .time_ms = sqlite3_column_int64(row, 2)};
    snprintf(read.name, sizeof read.name, "%s", column_text(row, 0));
    snprintf(read.author, sizeof read.author, "%s", column_text(row, 3));
    put_bytes(snapshots, &read, sizeof read);
    return snapshots->failed ? out_of_memory(error) : SWARD_OK;
}

sward_status database_list_snapshots(database *database, int64_t level, buffer *snapshots, sward_error *error)
{
    return query_rows(database, "list-snapshots", WITH(INTEGER(level)), on_snapshot_row, snapshots, error);
}

static sward_status no_such_snapshot(database *database, int64_t level, const char *name, sward_error *error)
{
    buffer known = {0};
    suggestion nearest = {.word = name};
    database_list_snapshots(database, level, &known, NULL);
    for (size_t at = 0; at < known.size; at += sizeof(snapshot))
        suggestion_offer(&nearest, ((const snapshot *)(void *)(known.data + at))->name);
    error_set(error, SWARD_NOT_FOUND, "the level has no snapshot \"%s\"%s", name,
              suggestion_phrase(&nearest));
    buffer_free(&known);
    return SWARD_NOT_FOUND;
}

static sward_status on_description_row(void *context, sqlite3_stmt *row, sward_error *error)
{
    buffer *edit = context;
    const span bytes = column_span(row, 0);
    put_bytes(edit, bytes.data, bytes.size);
    return edit->failed ? out_of_memory(error) : SWARD_OK;
}

sward_status database_read_snapshot(database *database, int64_t level, const char *name, buffer *edit,
                                    sward_error *error)
{
    const size_t size_before = edit->size;
    TRY(query_rows(database, "read-snapshot", WITH(INTEGER(level), TEXT(name)), on_description_row, edit,
                   error));
    return edit->size > size_before ? SWARD_OK : no_such_snapshot(database, level, name, error);
}

sward_status database_delete_snapshot(database *database, int64_t level, const char *name, sward_error *error)
{
    int64_t deleted = 0;
    TRY(query_integer(database, "delete-snapshot", WITH(INTEGER(level), TEXT(name)), &deleted, error));
    return deleted ? SWARD_OK : no_such_snapshot(database, level, name, error);
}

sward_status database_write_locks(database *database, int64_t level, const lock *locks, size_t count,
                                  sward_error *error)
{
    TRY(query_change(database, "clear-locks", WITH(INTEGER(level)), error));
    for (size_t i = 0; i < count; i++) {
        const region *place = &locks[i].region;
        TRY(query_change(database, "add-lock",
                         WITH(INTEGER(level), INTEGER(locks[i].id), TEXT(locks[i].author), REAL(place->x0),
                              REAL(place->z0), REAL(place->x1), REAL(place->z1), INTEGER(locks[i].until_ms)),
                         error));
    }
    return SWARD_OK;
}

static sward_status on_lock_row(void *context, sqlite3_stmt *row, sward_error *error)
{
    buffer *locks = context;
    lock read = {.id = (uint32_t)sqlite3_column_int64(row, 0),
                 .region = column_region(row, 2),
                 .until_ms = sqlite3_column_int64(row, 6)};
    snprintf(read.author, sizeof read.author, "%s", column_text(row, 1));
    put_bytes(locks, &read, sizeof read);
    return locks->failed ? out_of_memory(error) : SWARD_OK;
}

sward_status database_read_locks(database *database, int64_t level, buffer *locks, sward_error *error)
{
    return query_rows(database, "list-locks", WITH(INTEGER(level)), on_lock_row, locks, error);
}
