/* A stroke's way over the ground, as the pointer moves over the screen.
 *
 * Two places of the pointer can be a pixel apart and their ground far apart, as at the top of a wall. So the
 * way between them is followed, and the pen is lifted wherever the ground breaks off or is another surface.
 */
#ifndef SWARD_PAINTER_TRAIL_H
#define SWARD_PAINTER_TRAIL_H

#include "apps/painter/core/camera.h"
#include "sward/replica.h"

#define TRAIL_MOST_WAITING 32

typedef struct footstep {
    double pixel[2];
    float pressure;
    bool lands;       /* on something that the stroke paints */
    uint32_t surface; /* as a stroke names it */
    vector at;
} footstep;

typedef struct trail {
    sward_replica *replica;
    const camera *camera;
    double radius_m;
    uint32_t only_surface; /* or 0 */

    bool has_begun;
    footstep last;
    bool last_is_kept; /* it has been given to the stroke, or is waiting */
    vector kept_at;
    double terrain_y; /* NaN unless a terrain was the last ground that it met */
    sward_point waiting[TRAIL_MOST_WAITING];
    size_t waiting_count;
} trail;

/* The replica's stroke must be open. */
trail trail_begin(sward_replica *replica, const camera *camera, double radius_m, uint32_t only_surface);
sward_status trail_extend(trail *trail, double x, double y, float pressure, sward_error *error);

#endif
