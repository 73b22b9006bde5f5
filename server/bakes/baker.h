/* A level's baker: it makes the level's bakes one at a time, and follows painting with bakes of its own. */
#ifndef SWARD_BAKES_BAKER_H
#define SWARD_BAKES_BAKER_H

#include "bakes/baking.h"

/* It follows once edits have paused for the first of these, or have gone on for the second. */
#define FOLLOW_IDLE_MS 500
#define FOLLOW_LATEST_MS 5000

/* Asked for and not yet finished, on one level. */
#define MOST_BAKE_REQUESTS 64

typedef struct baker baker;

/* The memory is the asker's, and must last until `order.finished`. Set `order`, and zero the rest. */
typedef struct bake_request {
    bake_order order;
    baking *baking; /* NULL while it waits for its turn */

    /* The baker's own. */
    list link;
    baker *baker;
    sward_error ending;
} bake_request;

/* It frees itself once the level has closed and its requests have finished. NULL if memory ran out. */
baker *baker_new(keeper *keeper, bakery *bakery, live_level *live);

/* The bake is of the moment at which its turn comes, so it holds every edit made before it was asked for. */
sward_status baker_submit(baker *baker, bake_request *request, sward_error *error);

/* Makes it finish early with `reason`, but not before this returns. */
void baker_cancel(bake_request *request, const sward_error *reason);

#endif
