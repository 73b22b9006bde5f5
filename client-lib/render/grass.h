/* Drawing the grass: how much of each run, in how much detail, and in which order. */
#ifndef SWARD_RENDER_GRASS_H
#define SWARD_RENDER_GRASS_H

#include "render/batches.h"
#include "render/plants.h"

/* What one frame draws. It depends on the camera alone, so a blade has one shape in all the frame's passes.
 * Zeroed is empty. */
typedef struct grass_plan {
    buffer steps;
    uint64_t chunks_considered, blades_considered;
} grass_plan;

typedef struct planning {
    uploader *uploader;
    const batches *batches;
    const lands *lands;
    const meshes *meshes;
    const plants *plants;
    const camera *camera;
    const sward_stomps *stomps; /* may be NULL */
    float detail;
} planning;

sward_status grass_plan_make(grass_plan *plan, const planning *planning, sward_error *error);
void grass_plan_free(grass_plan *plan);

/* Draws the part of the plan that the view sees. */
sward_status grass_draw(const grass_plan *plan, drawing *drawing, sward_error *error);

#endif
