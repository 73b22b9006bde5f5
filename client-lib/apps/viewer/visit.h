/* A visit to a level: a replica and its link, used one whole view at a time. */
#ifndef SWARD_VIEWER_VISIT_H
#define SWARD_VIEWER_VISIT_H

#include "apps/viewer/request.h"
#include "sward/sward.h"

/* Zeroed is closed. */
typedef struct visit {
    sward_replica *replica;
    sward_link *link;
    const sward_scene *scene;
    bool synced;
} visit;

/* Returns once the scene has the level's settings. Close the visit after a failure too. */
sward_status visit_open(visit *visit, const request *request, sward_error *error);
void visit_close(visit *visit);

/* Returns once the scene holds the ground around a place, and the blades within `radius_m` of it. */
sward_status visit_look(visit *visit, double x, double z, double radius_m, sward_error *error);

/* The same, for all that a frame can show. */
sward_status visit_look_through(visit *visit, const sward_frame *frame, sward_error *error);

#endif
