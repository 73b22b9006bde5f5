/* How a level's latest bake stands against the level as it is now. */
#ifndef SWARD_BAKES_STANDING_H
#define SWARD_BAKES_STANDING_H

#include "bake/verdict.h"
#include "bakes/keeper.h"
#include "level/live_level.h"

typedef struct standing {
    hash128 id; /* zero if there is no bake */
    verdict verdict;

    /* Painting, volumes or looks have moved on, and nothing else that needs a bake, on surfaces that follow.
     */
    bool can_follow;
} standing;

typedef struct standing_query standing_query;

/* On the loop, once. The standing is against `live->current` at that moment. */
typedef void standing_listener(void *context, const standing *standing, const sward_error *error);

sward_status standing_ask(keeper *keeper, live_level *live, standing_listener *listener, void *context,
                          standing_query **query, sward_error *error);

/* The listener hears nothing. Accepts NULL. */
void standing_abandon(standing_query *query);

#endif
