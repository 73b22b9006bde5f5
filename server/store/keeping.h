/* What artists keep beside a level: snapshots and locks. */
#ifndef SWARD_STORE_KEEPING_H
#define SWARD_STORE_KEEPING_H

#include "store/database.h"
#include "wire/team.h"

#define MOST_SNAPSHOTS 1000

typedef struct snapshot {
    char name[NAME_SIZE], author[NAME_SIZE];
    uint64_t sequence;
    int64_t time_ms;
} snapshot;

/* `edit` builds the level from nothing. Its tiles must be added in the same transaction. */
sward_status database_add_snapshot(database *database, int64_t level, const snapshot *snapshot, span edit,
                                   sward_error *error);

/* Appends them, oldest first. */
sward_status database_list_snapshots(database *database, int64_t level, buffer *snapshots,
                                     sward_error *error);

/* Appends its edit. */
sward_status database_read_snapshot(database *database, int64_t level, const char *name, buffer *edit,
                                    sward_error *error);
sward_status database_delete_snapshot(database *database, int64_t level, const char *name,
                                      sward_error *error);

/* Replaces all of a level's. */
sward_status database_write_locks(database *database, int64_t level, const lock *locks, size_t count,
                                  sward_error *error);

/* Appends them, oldest first. */
sward_status database_read_locks(database *database, int64_t level, buffer *locks, sward_error *error);

#endif
