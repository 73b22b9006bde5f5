/* Running the queries of store/'s .sql files, each by the name in the comment above it. Private to store/. */
#ifndef SWARD_STORE_QUERY_H
#define SWARD_STORE_QUERY_H

#include "edit/region.h"
#include "store/connection.h"

#include <sqlite3.h>

/* A value for one "?". A list of them ends with one of type 0. */
typedef struct parameter {
    int type;
    int64_t integer;
    double real;
    const void *bytes;
    size_t size;
} parameter;

/* clang-format off */
#define INTEGER(value) {.type = SQLITE_INTEGER, .integer = (int64_t)(value)}
#define REAL(value) {.type = SQLITE_FLOAT, .real = (value)} /* NaN is NULL */
#define INTEGER_IF(given, value) {.type = (given) ? SQLITE_INTEGER : SQLITE_NULL, .integer = (int64_t)(value)}
#define TEXT(text) {.type = SQLITE_TEXT, .bytes = (text)}
#define BLOB(data, length) {.type = SQLITE_BLOB, .bytes = (data), .size = (length)}
#define WITH(...) ((const parameter[]){__VA_ARGS__, {0}})
/* clang-format on */

typedef sward_status row_function(void *context, sqlite3_stmt *row, sward_error *error);

/* `parameters` may be NULL. `on_row` may run other queries, but not this one. */
sward_status query_rows(database *database, const char *name, const parameter *parameters,
                        row_function *on_row, void *context, sward_error *error);

/* For a query that gives no rows. */
sward_status query_change(database *database, const char *name, const parameter *parameters,
                          sward_error *error);

/* The first column of the last row; `*value` is left alone if there is none. */
sward_status query_integer(database *database, const char *name, const parameter *parameters, int64_t *value,
                           sward_error *error);

/* These last until the next row. */
span column_span(sqlite3_stmt *row, int column);
const char *column_text(sqlite3_stmt *row, int column);

/* From four columns in a row; nowhere if they are NULL. */
region column_region(sqlite3_stmt *row, int first_column);

/* Zero unless the column has 16 bytes. */
hash128 column_hash(sqlite3_stmt *row, int column);

/* The connection's own, for packing and unpacking blobs. */
struct compressor *database_compressor(database *database);
buffer *database_scratch(database *database);

#endif
