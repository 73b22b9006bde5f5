/* The geometry of a terrain: how its chunks, its samples and the world lie against each other. */
#ifndef SWARD_MODEL_TERRAIN_H
#define SWARD_MODEL_TERRAIN_H

#include "model/bounds.h"
#include "model/surface.h"

/* All of its chunks. */
chunk_rect terrain_chunks(const surface *terrain);

/* How many blades a chunk has at full density, rounded up. */
uint32_t terrain_candidates(const surface *terrain);

/* How far a clump may pull a root, on each axis: at most one candidate's cell. */
float terrain_pull_m(const surface *terrain);

/* Takes local metres to sample coordinates along one axis: metres * per_m + shift, clamped to 0..last. The
 * kernel repeats this very arithmetic, so it reads no sample that terrain_samples_for left out. */
typedef struct sample_axis {
    float per_m, shift;
    int32_t last;
} sample_axis;

/* `axis` is 0 for X and 1 for Z. The channel must exist. */
sample_axis terrain_sample_axis(const surface *terrain, sward_channel channel, int axis);

/* The samples that placing a chunk can read. Wider than the chunk itself: a root can be pulled across one
 * candidate's cell, and filtering reaches one texel further. */
texel_rect terrain_samples_for(const surface *terrain, sward_channel channel, int32_t chunk_x,
                               int32_t chunk_z);

/* The reverse: the chunks whose blades can change when `texels` do. Empty if `texels` is. */
chunk_rect terrain_chunks_under(const surface *terrain, sward_channel channel, texel_rect texels);

/* The chunks that can have a root within a box of the world, seen from above. */
chunk_rect terrain_chunks_in(const surface *terrain, bounds box);

/* The samples that are needed to filter a channel anywhere in such a box. */
texel_rect terrain_samples_in(const surface *terrain, sward_channel channel, bounds box);

/* Where in the world a chunk's roots can be, at any height. */
bounds terrain_chunk_bounds(const surface *terrain, int32_t chunk_x, int32_t chunk_z);

/* The footprint in the world, and the heights that its samples could stand for. */
bounds terrain_bounds(const surface *terrain);

/* Takes a height sample to local metres. */
typedef struct height_scale {
    float offset, per_step;
    float nodata; /* infinite if there is none */
} height_scale;

height_scale terrain_height_scale(const surface *terrain);

/* The same without rounding to floats, for reports. */
double terrain_exact_height(const surface *terrain, double sample);

/* What terrain_height gives for a hole, and the most that it gives otherwise. */
#define TERRAIN_HOLE 1e9F
#define TERRAIN_MAX_HEIGHT_M 1e6F

static inline float terrain_height(height_scale scale, float sample)
{
    const float metres = scale.offset + sample * scale.per_step;
    if (sample == scale.nodata || !(metres >= -TERRAIN_MAX_HEIGHT_M && metres <= TERRAIN_MAX_HEIGHT_M))
        return TERRAIN_HOLE;
    /* Hosts differ in how they treat denormals, so none may come of a height. */
    return metres > -1e-9F && metres < 1e-9F ? 0 : metres;
}

#endif
