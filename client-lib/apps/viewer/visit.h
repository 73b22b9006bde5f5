/* A visit to a live level or a bake: its scene, and the renderer that follows it. */
#ifndef SWARD_VIEWER_VISIT_H
#define SWARD_VIEWER_VISIT_H

#include "apps/viewer/request.h"
#include "sward/runtime.h"
#include "sward/sward.h"

/* Zeroed is closed. */
typedef struct visit {
    sward_replica *replica; /* with a link; or else a runtime */
    sward_link *link;
    sward_runtime *runtime;
    const sward_scene *scene;
    sward_renderer *renderer;
    sward_stomps *stomps;
    sward_area area; /* whose blades were last asked for */
    double whole_radius_m;
    bool synced;
} visit;

/* Returns once the scene has the level's settings. Close the visit after a failure too. */
sward_status visit_open(visit *visit, const request *request, double offline_patience_s, sward_error *error);

/* These make the renderer and the stomps, in the current context. */
sward_status visit_start_drawing(visit *visit, sward_error *error);
sward_status visit_start_stomping(visit *visit, sward_error *error);

/* Gives the exit code that a failure should have: an invalid bake's state, or else 1. */
int visit_close(visit *visit);

/* Returns once the scene holds the ground around a place, and the blades within `radius_m` of it. */
sward_status visit_look(visit *visit, double x, double z, double radius_m, sward_error *error);

/* The same, for all that a frame can show. */
sward_status visit_look_through(visit *visit, const sward_frame *frame, sward_error *error);

/* For a camera that moves: asks for what is around it whenever it has gone a few steps, and does not wait. */
sward_status visit_follow(visit *visit, const sward_frame *frame, sward_error *error);

/* Takes in a few milliseconds' worth of what was asked for. */
sward_status visit_poll(visit *visit, int timeout_ms, sward_error *error);

#endif
