/* Who else is on a replica's level, and what they have locked. SWARD_EVENT_TEAM says when either changes, and
 * pointers last until the replica next receives anything. Locks are added and removed by request. */
#ifndef SWARD_TEAM_H
#define SWARD_TEAM_H

#include "sward/replica.h"

#ifdef __cplusplus
extern "C" {
#endif

/* With neither brush nor body: only a name. */
SWARD_API sward_presence sward_presence_defaults(void);

/* Shows the artist to the others, from now on. Call it as often as the brush moves: only the last is sent,
 * and they hear of it at most 20 times a second. */
SWARD_API sward_status sward_replica_show(sward_replica *replica, const sward_presence *presence,
                                          sward_error *error);

/* Members may be added at its end. */
typedef struct sward_colleague {
    uint32_t id; /* the same for as long as they stay connected */
    const char *name;
    const sward_presence *presence;
} sward_colleague;

/* Those who have shown themselves, in the order they came; NULL past the last. */
SWARD_API const sward_colleague *sward_replica_colleague(const sward_replica *replica, size_t index);

/* Members may be added at its end. */
typedef struct sward_lock {
    uint32_t id;
    const char *artist;    /* who alone may edit there */
    double x0, z0, x1, z1; /* in the world */
    int64_t until_ms;      /* since 1970, UTC, by the daemon's clock */
} sward_lock;

/* Oldest first; NULL past the last. */
SWARD_API const sward_lock *sward_replica_lock(const sward_replica *replica, size_t index);

#ifdef __cplusplus
}
#endif

#endif
