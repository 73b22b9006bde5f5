/* The lights and bodies that `sward render` and `sward view` can add to a level. */
#ifndef SWARD_VIEWER_PROPS_H
#define SWARD_VIEWER_PROPS_H

#include "sward/render.h"

sward_light lantern_at(const double position[3]);
sward_light torch_from(const double position[3], const double target[3]);

#define BODY_RADIUS_M 0.25F
#define BODY_HEIGHT_M 1.75F

/* An upright capsule whose position is its feet. */
sward_stomp_source person(uint64_t id, const double feet[3], float radius_m, float height_m);

/* The Y of what a body at that place stands on: of stacked terrains and floors of sectors, the highest that
 * is not above it, or else the lowest. False if there is no ground at X and Z. */
bool ground_near(const sward_scene *scene, double x, double y, double z, double *ground);

/* The same of terrains alone, for a camera, which may go under a mesh. */
bool terrain_near(const sward_scene *scene, double x, double y, double z, double *ground);

#endif
