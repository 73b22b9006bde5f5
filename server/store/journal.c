#include "store/journal.h"

#include "store/query.h"

static sward_status add_to_action(database *database, int64_t level, const journal_entry *entry,
                                  int64_t *action, sward_error *error)
{
    const region place = region_is_empty(entry->region)
                             ? (region){FIELD_NONE, FIELD_NONE, FIELD_NONE, FIELD_NONE}
                             : entry->region;
    const provenance *by = &entry->provenance;
    int64_t begun = 0;
    if (entry->in_stroke)
        TRY(query_integer(database, "find-stroke", WITH(INTEGER(level), INTEGER(entry->stroke)), &begun,
                          error));
    else if (by->continues)
        TRY(query_integer(database, "find-drag",
                          WITH(INTEGER(level), TEXT(by->author), TEXT(by->action), TEXT(by->subject)), &begun,
                          error));
    *action = begun ? begun : (int64_t)entry->sequence;
    parameter values[] = {INTEGER(level),
                          INTEGER(*action),
                          INTEGER(entry->sequence),
                          INTEGER_IF(entry->in_stroke && !entry->ends_stroke, entry->stroke),
                          INTEGER(entry->undoable),
                          TEXT(by->subject),
                          REAL(place.x0),
                          REAL(place.z0),
                          REAL(place.x1),
                          REAL(place.z1),
                          INTEGER(entry->time_ms),
                          TEXT(by->author),
                          TEXT(by->action),
                          INTEGER_IF(entry->target, entry->target),
                          {0}};
    if (!begun)
        return query_change(database, "add-action", values, error);
    values[10] = (parameter){0}; /* the rest are those of its first edit */
    return query_change(database, "continue-action", values, error);
}

static sward_status add_batch(database *database, int64_t level, const journal_entry *entry,
                              sward_error *error)
{
    const provenance *by = &entry->provenance;
    const parameter *batch = WITH(INTEGER(level), BLOB(&by->client, sizeof by->client), INTEGER(by->batch),
                                  INTEGER(entry->time_ms));
    int64_t extended = 0;
    TRY(query_integer(database, "extend-batches", batch, &extended, error));
    return extended ? SWARD_OK : query_change(database, "add-batches", batch, error);
}

sward_status database_add_edit(database *database, int64_t level, const journal_entry *entry,
                               sward_error *error)
{
    const provenance *by = &entry->provenance;
    int64_t action;
    TRY(database_add_tiles(database, level, buffer_span(&entry->tiles), error));
    TRY(add_to_action(database, level, entry, &action, error));
    if (entry->target)
        TRY(query_change(
            database, "toggle-action",
            WITH(INTEGER(level), INTEGER(entry->target), INTEGER_IF(entry->undoes, entry->sequence)), error));
    if (by->batch > 0)
        TRY(add_batch(database, level, entry, error));
    return query_change(
        database, "add-edit",
        WITH(INTEGER(level), INTEGER(entry->sequence), INTEGER(action), BLOB(&by->client, sizeof by->client),
             INTEGER(by->batch), INTEGER(by->source == EDIT_FROM_ARTIST),
             BLOB(entry->edit.data, entry->edit.size), BLOB(entry->touched.data, entry->touched.size)),
        error);
}

sward_status database_add_tiles(database *database, int64_t level, span tiles, sward_error *error)
{
    for (reader in = reader_of(tiles); in.left > 0;) {
        const span samples = take_section(&in);
        TRY(database_add_tile(database, level, hash_bytes(samples.data, samples.size), samples, error));
    }
    return SWARD_OK;
}

static sward_status on_numbers_row(void *context, sqlite3_stmt *row, sward_error *error)
{
    buffer *numbers = context;
    for (int i = 0; i < sqlite3_column_count(row); i++)
        put_u64(numbers, (uint64_t)sqlite3_column_int64(row, i));
    return numbers->failed ? out_of_memory(error) : SWARD_OK;
}

sward_status database_list_strokes(database *database, int64_t level, buffer *strokes, sward_error *error)
{
    return query_rows(database, "list-strokes", WITH(INTEGER(level)), on_numbers_row, strokes, error);
}

sward_status database_read_batches(database *database, int64_t level, hash128 client, uint64_t first,
                                   buffer *runs, sward_error *error)
{
    return query_rows(database, "read-batches",
                      WITH(INTEGER(level), BLOB(&client, sizeof client), INTEGER(first)), on_numbers_row,
                      runs, error);
}
