/* A command's live connection to its level. */
#ifndef SWARD_CLI_LIVE_H
#define SWARD_CLI_LIVE_H

#include "apps/cli/cli.h"
#include "replica/scene.h"
#include "sward/sward.h"

typedef struct live {
    sward_replica *replica;
    sward_link *link;
    const sward_scene *scene;
} live;

typedef sward_status live_function(invocation *call, live *live, void *user, sward_error *error);

/* Connects, waits for the level's settings, runs `body`, and disconnects. `on_event` may be NULL. */
sward_status with_live(invocation *call, sward_event_function *on_event, live_function *body, void *user,
                       sward_error *error);

sward_replica_state live_state(const live *live);

/* Subscribes, and waits until the scene holds all of the view. */
sward_status live_look(live *live, sward_view view, sward_error *error);

/* Heights and maps within a radius, and no blades. */
sward_view ground_view(double x, double z, double radius_m);

/* The surface that the command's target names. */
sward_status live_surface(const invocation *call, const live *live, const surface **found,
                          sward_error *error);

#endif
