/* Opening and migrating a database, and running queries on it. */
#include "base/table.h"
#include "store/query.h"
#include "wire/compression.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

extern const embedded_file query_files[];

typedef struct prepared {
    table_entry entry; /* by the hash of its name */
    sqlite3_stmt *statement;
} prepared;

struct database {
    const schema *schema;
    sqlite3 *connection;
    table queries;
    compressor compressor;
    buffer scratch;
};

static sward_status database_failure(database *database, sward_error *error)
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

static int latest_version(const schema *schema)
{
    int version = 0;
    while (schema->migrations[version].name)
        version++;
    return version;
}

static sward_status check_version(database *database, int *version, sward_error *error)
{
    const int known = latest_version(database->schema);
    int application = 0, schema_changes = 0;
    TRY(read_pragma(database, "PRAGMA application_id", &application, error));
    TRY(read_pragma(database, "PRAGMA schema_version", &schema_changes, error));
    TRY(read_pragma(database, "PRAGMA user_version", version, error));
    if (*version < 0 ||
        (application != database->schema->application_id && (application != 0 || schema_changes > 0)))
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
    TRY(execute(database, database->schema->pragmas, error));
    TRY(execute(database, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON",
                error));
    for (; database->schema->migrations[version].name; version++) {
        char finish[128];
        snprintf(finish, sizeof finish, "PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT",
                 database->schema->application_id, version + 1);
        TRY(execute(database, "BEGIN IMMEDIATE", error));
        TRY(execute(database, database->schema->migrations[version].text, error));
        TRY(execute(database, finish, error));
    }
    return SWARD_OK;
}

/* A reader cannot migrate, and its queries are written for the latest schema. */
static sward_status require_latest(database *database, sward_error *error)
{
    const int known = latest_version(database->schema);
    int version = 0;
    TRY(check_version(database, &version, error));
    if (version == 0)
        return failure(error, SWARD_CORRUPT, "it is empty");
    if (version < known)
        return failure(
            error, SWARD_UNSUPPORTED,
            "it is from an older version of sward (schema %d, and this one has %d); start swardd once "
            "on the folder, or on a copy of it, to migrate it",
            version, known);
    return SWARD_OK;
}

static sward_status connect_to(database *database, const char *path, bool writer, sward_error *error)
{
    const int mode = writer ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
    if (sqlite3_open_v2(path, &database->connection, mode | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK)
        return database_failure(database, error);
    sqlite3_busy_timeout(database->connection, 5000);
    return writer ? migrate(database, error) : require_latest(database, error);
}

sward_status database_open(const char *folder, const schema *schema, bool writer, database **opened,
                           sward_error *error)
{
    database *made = calloc(1, sizeof *made);
    if (!made)
        return out_of_memory(error);
    made->schema = schema;
    char path[PATH_MAX];
    /* SQLite would take a name that starts with "file:" for a URI. */
    snprintf(path, sizeof path, "%s%s/%s", folder[0] == '/' ? "" : "./", folder, schema->file);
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
    for (table_entry *entry = table_next(&database->queries, NULL), *next; entry; entry = next) {
        next = table_next(&database->queries, entry);
        prepared *query = CONTAINER_OF(entry, prepared, entry);
        sqlite3_finalize(query->statement);
        free(query);
    }
    table_free(&database->queries);
    sqlite3_close(database->connection);
    compressor_free(&database->compressor);
    buffer_free(&database->scratch);
    free(database);
}

static const char *query_text(const char *name)
{
    char heading[64];
    snprintf(heading, sizeof heading, "\n-- %s\n", name);
    const char *text = NULL;
    for (const embedded_file *file = query_files; file->name && !text; file++)
        text = strstr(file->text, heading);
    return text;
}

static sward_status prepare(database *database, const char *name, sqlite3_stmt **statement,
                            sward_error *error)
{
    const hash128 key = hash_bytes(name, strlen(name));
    table_entry *known = table_find(&database->queries, key);
    if (known) {
        *statement = CONTAINER_OF(known, prepared, entry)->statement;
        return SWARD_OK;
    }
    const char *text = query_text(name);
    if (!text)
        return failure(error, SWARD_NOT_FOUND, "there is no query named %s", name);
    if (sqlite3_prepare_v3(database->connection, text, -1, SQLITE_PREPARE_PERSISTENT, statement, NULL) !=
        SQLITE_OK)
        return database_failure(database, error);
    prepared *made = malloc(sizeof *made);
    if (!made) {
        sqlite3_finalize(*statement);
        return out_of_memory(error);
    }
    *made = (prepared){.entry.key = key, .statement = *statement};
    table_add(&database->queries, &made->entry);
    return SWARD_OK;
}

static int bind_all(sqlite3_stmt *statement, const parameter *parameters)
{
    int result = SQLITE_OK;
    for (int at = 1; parameters && parameters->type && result == SQLITE_OK; parameters++, at++) {
        if (parameters->type == SQLITE_INTEGER)
            result = sqlite3_bind_int64(statement, at, parameters->integer);
        else if (parameters->type == SQLITE_FLOAT)
            result = sqlite3_bind_double(statement, at, parameters->real);
        else if (parameters->type == SQLITE_NULL)
            result = sqlite3_bind_null(statement, at);
        else if (parameters->type == SQLITE_TEXT)
            result = sqlite3_bind_text(statement, at, parameters->bytes, -1, SQLITE_STATIC);
        else
            result = sqlite3_bind_blob64(statement, at, parameters->size ? parameters->bytes : "",
                                         parameters->size, SQLITE_STATIC);
    }
    return result;
}

sward_status query_rows(database *database, const char *name, const parameter *parameters,
                        row_function *on_row, void *context, sward_error *error)
{
    sqlite3_stmt *statement;
    TRY(prepare(database, name, &statement, error));
    sward_status status = SWARD_OK;
    int result = bind_all(statement, parameters);
    while (status == SWARD_OK && (result == SQLITE_OK || result == SQLITE_ROW)) {
        result = sqlite3_step(statement);
        if (result == SQLITE_ROW && on_row)
            status = on_row(context, statement, error);
        /* A column that could not be had for want of memory reads as empty. */
        if (status == SWARD_OK && sqlite3_errcode(database->connection) == SQLITE_NOMEM)
            status = out_of_memory(error);
    }
    if (status == SWARD_OK && result != SQLITE_DONE)
        status = database_failure(database, error);
    sqlite3_reset(statement);
    return status;
}

sward_status query_change(database *database, const char *name, const parameter *parameters,
                          sward_error *error)
{
    return query_rows(database, name, parameters, NULL, NULL, error);
}

static sward_status on_integer_row(void *value, sqlite3_stmt *row, sward_error *error)
{
    (void)error;
    *(int64_t *)value = sqlite3_column_int64(row, 0);
    return SWARD_OK;
}

sward_status query_integer(database *database, const char *name, const parameter *parameters, int64_t *value,
                           sward_error *error)
{
    return query_rows(database, name, parameters, on_integer_row, value, error);
}

span column_span(sqlite3_stmt *row, int column)
{
    const uint8_t *data = sqlite3_column_blob(row, column);
    return (span){data, data ? (size_t)sqlite3_column_bytes(row, column) : 0};
}

const char *column_text(sqlite3_stmt *row, int column)
{
    const char *text = (const char *)sqlite3_column_text(row, column);
    return text ? text : "";
}

region column_region(sqlite3_stmt *row, int first_column)
{
    if (sqlite3_column_type(row, first_column) == SQLITE_NULL)
        return REGION_NOWHERE;
    return (region){sqlite3_column_double(row, first_column), sqlite3_column_double(row, first_column + 1),
                    sqlite3_column_double(row, first_column + 2),
                    sqlite3_column_double(row, first_column + 3)};
}

hash128 column_hash(sqlite3_stmt *row, int column)
{
    reader in = reader_of(column_span(row, column));
    return in.left == sizeof(hash128) ? take_hash(&in) : (hash128){0};
}

compressor *database_compressor(database *database)
{
    return &database->compressor;
}

buffer *database_scratch(database *database)
{
    return &database->scratch;
}

static sward_status begin(database *database, const char *name, sward_error *error)
{
    /* Prepared only when it is needed, a rollback could fail for want of memory. */
    sqlite3_stmt *rollback;
    TRY(prepare(database, "rollback", &rollback, error));
    return query_change(database, name, NULL, error);
}

sward_status database_begin(database *database, sward_error *error)
{
    return begin(database, "begin", error);
}

sward_status database_begin_reading(database *database, sward_error *error)
{
    return begin(database, "begin-reading", error);
}

sward_status database_commit(database *database, sward_error *error)
{
    return query_change(database, "commit", NULL, error);
}

void database_rollback(database *database)
{
    /* It fails if SQLite has rolled back by itself, as it does when the disk is full. */
    query_change(database, "rollback", NULL, NULL);
}
