/* How a level's latest bake stands against the level as it is now. */
#ifndef SWARD_BAKES_STANDING_H
#define SWARD_BAKES_STANDING_H

#include "bake/verdict.h"
#include "bakes/keeper.h"
#include "level/live_level.h"

typedef struct standing {
    hash128 id; /* zero if there is no bake */
    verdict verdict;

    /* Something has moved on, and none of it has to wait for "sward bake". */
    bool can_follow;
} standing;

typedef struct standing_query standing_query;

/* On the loop, once. The standing is against `live->current` at that moment. */
typedef void standing_listener(void *context, const standing *standing, const sward_error *error);

sward_status standing_ask(keeper *keeper, live_level *live, standing_listener *listener, void *context,
                          standing_query **query, sward_error *error);

/* The listener hears nothing. Accepts NULL. */
void standing_abandon(standing_query *query);

/* A game places a surface that needs no bake from the level beside the bake, which can fall behind too. So a
 * bake keeps the names and fingerprints of those surfaces, in this file. */
#define UNBAKED_FILE ".unbaked"

sward_status put_unbaked_surfaces(buffer *out, const level *level, sward_error *error);

#endif
