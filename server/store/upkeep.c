#include "store/upkeep.h"

#include "store/query.h"

sward_status database_copy(database *database, const char *path, sward_error *error)
{
    return query_change(database, "copy-database", WITH(TEXT(path)), error);
}

sward_status database_seal(database *database, sward_error *error)
{
    return query_change(database, "seal-database", NULL, error);
}

static sward_status on_fault_row(void *context, sqlite3_stmt *row, sward_error *error)
{
    (void)context;
    return failure(error, SWARD_CORRUPT, "%s", column_text(row, 0));
}

sward_status database_check(database *database, sward_error *error)
{
    TRY(query_rows(database, "check-pages", NULL, on_fault_row, NULL, error));
    return query_rows(database, "check-references", NULL, on_fault_row, NULL, error);
}
