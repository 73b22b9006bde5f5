/* The inside of a database: its connection and its prepared queries. Private to store/. */
#ifndef SWARD_STORE_CONNECTION_H
#define SWARD_STORE_CONNECTION_H

#include "store/database.h"
#include "wire/compression.h"

#include <sqlite3.h>

/* Those of queries.sql. */
typedef enum query {
    QUERY_BEGIN,
    QUERY_COMMIT,
    QUERY_ROLLBACK,
    QUERY_LIST_LEVELS,
    QUERY_ADD_LEVEL,
    QUERY_DELETE_LEVEL,
    QUERY_ADD_EDIT,
    QUERY_READ_EDITS,
    QUERY_ADD_CHECKPOINT,
    QUERY_READ_CHECKPOINTS,
    QUERY_ADD_TILE,
    QUERY_READ_TILE,
    QUERY_COUNT
} query;

struct database {
    sqlite3 *connection;
    sqlite3_stmt *queries[QUERY_COUNT];
    compressor compressor;
    buffer scratch;
};

/* Says what SQLite last said. */
sward_status database_failure(database *database, sward_error *error);

#endif
