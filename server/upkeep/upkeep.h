/* What swardd does other than serve. Each works on the data folder, whether or not a daemon is running there,
 * and prints what it did. */
#ifndef SWARD_UPKEEP_UPKEEP_H
#define SWARD_UPKEEP_UPKEEP_H

#include "options.h"

/* tokens.c */
chore upkeep_token_create, upkeep_token_list, upkeep_token_revoke;

/* backup.c */
chore upkeep_backup, upkeep_restore;

/* check.c */
chore upkeep_check;

/* Refuses a folder that holds no daemon's data, rather than take it for an empty one. */
sward_status data_require(const char *folder, sward_error *error);

/* A daemon deletes the bakes of levels that are gone, so it must not take a lost database for a new one. */
sward_status data_refuse_orphaned_bakes(const char *folder, sward_error *error);

bool data_has(const char *folder, const char *name);

/* Whether a daemon is running on it. */
bool data_is_served(const char *folder);

#endif
