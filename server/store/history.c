#include "store/history.h"

#include "store/query.h"

#include <stdio.h>

/* Those of the table, after its level. */
enum action_column {
    COLUMN_SEQUENCE = 1,
    COLUMN_LAST,
    COLUMN_TIME,
    COLUMN_AUTHOR,
    COLUMN_WHAT,
    COLUMN_SUBJECT,
    COLUMN_REGION,
    COLUMN_STROKE = COLUMN_REGION + 4,
    COLUMN_UNDOABLE,
    COLUMN_UNDONE_AT,
    COLUMN_TARGET
};

static sward_status on_action_row(void *context, sqlite3_stmt *row, sward_error *error)
{
    (void)error;
    action *read = context;
    *read = (action){
        .sequence = (uint64_t)sqlite3_column_int64(row, COLUMN_SEQUENCE),
        .last = (uint64_t)sqlite3_column_int64(row, COLUMN_LAST),
        .time_ms = sqlite3_column_int64(row, COLUMN_TIME),
        .region = column_region(row, COLUMN_REGION),
        .open = sqlite3_column_type(row, COLUMN_STROKE) != SQLITE_NULL,
        .undoable = sqlite3_column_int(row, COLUMN_UNDOABLE) != 0,
        .undone = sqlite3_column_type(row, COLUMN_UNDONE_AT) != SQLITE_NULL,
        .stroke = (uint64_t)sqlite3_column_int64(row, COLUMN_STROKE),
        .target = (uint64_t)sqlite3_column_int64(row, COLUMN_TARGET),
    };
    snprintf(read->author, sizeof read->author, "%s", column_text(row, COLUMN_AUTHOR));
    snprintf(read->what, sizeof read->what, "%s", column_text(row, COLUMN_WHAT));
    snprintf(read->subject, sizeof read->subject, "%s", column_text(row, COLUMN_SUBJECT));
    return SWARD_OK;
}

sward_status database_read_action(database *database, int64_t level, uint64_t sequence, action *found,
                                  sward_error *error)
{
    *found = (action){0};
    return query_rows(database, "read-action", WITH(INTEGER(level), INTEGER(sequence)), on_action_row, found,
                      error);
}

sward_status database_find_toggle(database *database, int64_t level, const char *author, bool redo,
                                  uint64_t sequence, action *found, sward_error *error)
{
    *found = (action){0};
    return query_rows(database, redo ? "find-redo" : "find-undo",
                      WITH(INTEGER(level), TEXT(author), INTEGER(sequence)), on_action_row, found, error);
}

static sward_status on_listed_row(void *actions, sqlite3_stmt *row, sward_error *error)
{
    void *room = buffer_extend(actions, sizeof(action));
    return room ? on_action_row(room, row, error) : out_of_memory(error);
}

sward_status database_list_actions(database *database, int64_t level, const action_filter *filter,
                                   buffer *actions, sward_error *error)
{
    const region *within = &filter->region;
    return query_rows(database, "list-actions",
                      WITH(INTEGER(level), INTEGER(filter->before), TEXT(filter->author),
                           REAL(region_is_empty(*within) ? FIELD_NONE : within->x0), REAL(within->z0),
                           REAL(within->x1), REAL(within->z1), INTEGER(filter->limit)),
                      on_listed_row, actions, error);
}

typedef struct past_reading {
    past_edit_visitor *visit;
    void *context;
} past_reading;

static sward_status on_past_row(void *context, sqlite3_stmt *row, sward_error *error)
{
    const past_reading *reading = context;
    const past_edit edit = {
        .sequence = (uint64_t)sqlite3_column_int64(row, 0),
        .action = (uint64_t)sqlite3_column_int64(row, 1),
        .undone = sqlite3_column_int(row, 2) != 0,
        .target = (uint64_t)sqlite3_column_int64(row, 3),
        .author = column_text(row, 4),
        .edit = column_span(row, 5),
        .touched = column_span(row, 6),
    };
    return reading->visit(reading->context, &edit, error);
}

sward_status database_read_past(database *database, int64_t level, past_edits which, uint64_t from,
                                uint64_t last, past_edit_visitor *visit, void *context, sward_error *error)
{
    static const char *const queries[] = {
        [PAST_EDITS] = "read-history", [PAST_TOGGLES] = "read-toggles", [PAST_PARTS] = "read-action-edits"};
    return query_rows(database, queries[which], WITH(INTEGER(level), INTEGER(from), INTEGER(last)),
                      on_past_row, &(past_reading){visit, context}, error);
}
