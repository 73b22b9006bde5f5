/* Finding the ground, which is any terrain or mesh, along a ray or under a place. */
#ifndef SWARD_PAINTER_GROUND_H
#define SWARD_PAINTER_GROUND_H

#include "apps/painter/core/vector.h"
#include "sward/sector.h"

#define HEAD_HEIGHT_M 1.6

typedef struct ray {
    vector from, direction; /* of length 1 */
} ray;

typedef struct ground_hit {
    uint32_t surface; /* 0 for none */
    uint32_t mesh;    /* 0 on a terrain, as are the last three */
    uint32_t preset;
    vector at;
    vector normal;    /* on the side that the ray came from */
    bool from_behind; /* grass grows on the other side */
    double texel[2];
} ground_hit;

/* False if the ray points away from that height, or all but level with it. */
bool ray_meets_level(ray ray, double y, vector *point);

ground_hit ray_meets_mesh(ray ray, const sward_scene *scene, double reach_m);
ground_hit ray_meets_ground(ray ray, const sward_scene *scene);

/* The Y of the highest ground under a point, or else of the lowest over it. False if there is neither. */
bool terrain_under(const sward_scene *scene, vector point, double *y);
bool floor_under(const sward_scene *scene, vector point, double *y);

/* The point, moved up or down onto the ground, or onto a terrain, if there is any. */
vector draped(const sward_scene *scene, vector point);
vector draped_on_terrain(const sward_scene *scene, vector point);

#endif
