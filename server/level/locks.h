/* Locks: regions that only one artist may change for a time. Every edit is held to them. */
#ifndef SWARD_LEVEL_LOCKS_H
#define SWARD_LEVEL_LOCKS_H

#include "level/live_level.h"
#include "wire/team.h"

#define LOCK_MAX_MINUTES (7 * 24 * 60)

/* Oldest first. They last until the loop next runs. */
const lock *live_level_locks(const live_level *live, size_t *count);

/* These two take effect at once, and are durable by the time that a live_level_await after them is. Locking
 * the same region again only moves the lock's end. */
sward_status live_level_lock(live_level *live, const char *author, region region, double minutes, lock *added,
                             sward_error *error);
sward_status live_level_unlock(live_level *live, uint32_t id, sward_error *error);

#endif
