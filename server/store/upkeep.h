/* Copying and checking any of the daemon's databases, which may be in use. */
#ifndef SWARD_STORE_UPKEEP_H
#define SWARD_STORE_UPKEEP_H

#include "store/connection.h"

/* Writes one moment of the database as a new file, sealed but not synced. */
sward_status database_copy(database *database, const char *path, sward_error *error);

/* Leaves a writer's database as one file, which can be read where nothing can be written. */
sward_status database_seal(database *database, sward_error *error);

/* SQLite's own checks. */
sward_status database_check(database *database, sward_error *error);

#endif
