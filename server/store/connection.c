/* Opening, migrating and closing a database. */
#include "store/connection.h"

#include "base/embedded.h"

#include <stdio.h>
#include <stdlib.h>

/* "SWRD", in the file's header. */
#define APPLICATION_ID 0x53575244

extern const embedded_file migration_files[], query_files[];

static const char *const query_names[QUERY_COUNT] = {
    [QUERY_BEGIN] = "begin",
    [QUERY_COMMIT] = "commit",
    [QUERY_ROLLBACK] = "rollback",
    [QUERY_LIST_LEVELS] = "list-levels",
    [QUERY_ADD_LEVEL] = "add-level",
    [QUERY_DELETE_LEVEL] = "delete-level",
    [QUERY_ADD_EDIT] = "add-edit",
    [QUERY_READ_EDITS] = "read-edits",
    [QUERY_ADD_CHECKPOINT] = "add-checkpoint",
    [QUERY_READ_CHECKPOINTS] = "read-checkpoints",
    [QUERY_ADD_TILE] = "add-tile",
    [QUERY_READ_TILE] = "read-tile",
};

sward_status database_failure(database *database, sward_error *error)
{
    const int code = sqlite3_errcode(database->connection);
    const sward_status status = code == SQLITE_NOMEM                              ? SWARD_NO_MEMORY
                                : code == SQLITE_CORRUPT || code == SQLITE_NOTADB ? SWARD_CORRUPT
                                                                                  : SWARD_IO;
    return failure(error, status, "the database failed: %s", sqlite3_errmsg(database->connection));
}

static sward_status execute(database *database, const char *sql, sward_error *error)
{
    return sqlite3_exec(database->connection, sql, NULL, NULL, NULL) == SQLITE_OK
               ? SWARD_OK
               : database_failure(database, error);
}

static sward_status read_pragma(database *database, const char *sql, int *value, sward_error *error)
{
    sqlite3_stmt *statement;
    sward_status status = SWARD_OK;
    if (sqlite3_prepare_v2(database->connection, sql, -1, &statement, NULL) == SQLITE_OK &&
        sqlite3_step(statement) == SQLITE_ROW)
        *value = sqlite3_column_int(statement, 0);
    else
        status = database_failure(database, error);
    sqlite3_finalize(statement);
    return status;
}

static sward_status check_version(database *database, int *version, sward_error *error)
{
    int application = 0, schema_changes = 0, known = 0;
    TRY(read_pragma(database, "PRAGMA application_id", &application, error));
    TRY(read_pragma(database, "PRAGMA schema_version", &schema_changes, error));
    TRY(read_pragma(database, "PRAGMA user_version", version, error));
    while (migration_files[known].name)
        known++;
    if (*version < 0 || (application != APPLICATION_ID && (application != 0 || schema_changes > 0)))
        return failure(error, SWARD_UNSUPPORTED, "it is an SQLite database of some other program");
    if (*version > known)
        return failure(
            error, SWARD_UNSUPPORTED,
            "it is from a newer version of sward (schema %d, and this one knows up to %d); upgrade swardd",
            *version, known);
    return SWARD_OK;
}

/* Each migration is one transaction, so a crash leaves the file at one version or the next. */
static sward_status migrate(database *database, sward_error *error)
{
    int version = 0;
    TRY(check_version(database, &version, error));
    TRY(execute(database, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON",
                error));
    for (; migration_files[version].name; version++) {
        char finish[128];
        snprintf(finish, sizeof finish, "PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT",
                 APPLICATION_ID, version + 1);
        TRY(execute(database, "BEGIN IMMEDIATE", error));
        TRY(execute(database, migration_files[version].text, error));
        TRY(execute(database, finish, error));
    }
    return SWARD_OK;
}

static sward_status connect_to(database *database, const char *path, bool writer, sward_error *error)
{
    const int mode = writer ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
    if (sqlite3_open_v2(path, &database->connection, mode | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK)
        return database_failure(database, error);
    sqlite3_busy_timeout(database->connection, 5000);
    if (writer)
        TRY(migrate(database, error));

    for (int query = 0; query < QUERY_COUNT; query++) {
        char heading[64];
        snprintf(heading, sizeof heading, "\n-- %s\n", query_names[query]);
        if (sqlite3_prepare_v3(database->connection, strstr(query_files[0].text, heading), -1,
                               SQLITE_PREPARE_PERSISTENT, &database->queries[query], NULL) != SQLITE_OK)
            return database_failure(database, error);
    }
    return SWARD_OK;
}

sward_status database_open(const char *path, bool writer, database **opened, sward_error *error)
{
    database *made = calloc(1, sizeof *made);
    if (!made)
        return out_of_memory(error);
    sward_error cause;
    if (connect_to(made, path, writer, &cause) != SWARD_OK) {
        database_close(made);
        return failure(error, cause.status, "%s: %s", path, cause.message);
    }
    *opened = made;
    return SWARD_OK;
}

void database_close(database *database)
{
    if (!database)
        return;
    for (int query = 0; query < QUERY_COUNT; query++)
        sqlite3_finalize(database->queries[query]);
    sqlite3_close(database->connection);
    compressor_free(&database->compressor);
    buffer_free(&database->scratch);
    free(database);
}
