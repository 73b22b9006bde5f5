/* One connection to an SQLite file, for one thread at a time. Every call on one may block on the disk. */
#ifndef SWARD_STORE_CONNECTION_H
#define SWARD_STORE_CONNECTION_H

#include "base/embedded.h"
#include "base/error.h"
#include "base/hash.h"

typedef struct database database;

/* One kind of file in the data folder. */
typedef struct schema {
    const char *file;
    const char *lock_file; /* that keeps a second daemon out; may be NULL */
    int application_id;
    const char *pragmas; /* for a writer, ahead of those that all have */
    const embedded_file *migrations;
} schema;

/* A writer creates the file if need be and migrates it. It refuses one from a newer version, untouched, and a
 * reader one from any other version: SWARD_UNSUPPORTED. */
sward_status database_open(const char *folder, const schema *schema, bool writer, database **opened,
                           sward_error *error);

/* Accepts NULL. */
void database_close(database *database);

/* Once a commit has returned, the transaction survives a power cut. */
sward_status database_begin(database *database, sward_error *error);
sward_status database_commit(database *database, sward_error *error);
void database_rollback(database *database);

/* Until a rollback, all reads see one moment. */
sward_status database_begin_reading(database *database, sward_error *error);

#endif
