/* Deleting what lies before a level's horizon, and the tiles that nothing after it names. The checkpoint at
 * the horizon keeps those that it builds on. */
#ifndef SWARD_STORE_FORGETTING_H
#define SWARD_STORE_FORGETTING_H

#include "store/database.h"

/* The last checkpoint that has `depth` actions after it, and all that those undo or redo; 0 if there is none.
 */
sward_status database_find_horizon(database *database, int64_t level, size_t depth, uint64_t *horizon,
                                   sward_error *error);

/* Moves the horizon, and deletes a little of what lies before it. Call it again while `*more`. */
sward_status database_forget_past(database *database, int64_t level, uint64_t horizon, bool *more,
                                  sward_error *error);

/* Appends the hash of each tile that is named from the horizon on, or by a snapshot; some more than once. */
sward_status database_list_named_tiles(database *database, int64_t level, uint64_t horizon, buffer *hashes,
                                       sward_error *error);

typedef struct stored_tile {
    hash128 hash;
    int64_t spare_ms;
} stored_tile;

/* Appends a stored_tile for each. */
sward_status database_list_tiles(database *database, int64_t level, buffer *tiles, sward_error *error);

/* Unless it has been added again since it was listed. */
sward_status database_forget_tile(database *database, int64_t level, const stored_tile *tile,
                                  sward_error *error);

#endif
