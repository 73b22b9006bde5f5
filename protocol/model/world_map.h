/* A sector's world-space map: where each texel of its atlas is. It is read a block at a time, and only the
 * blocks near a place are, so a brush costs what it covers however many meshes there are. */
#ifndef SWARD_MODEL_WORLD_MAP_H
#define SWARD_MODEL_WORLD_MAP_H

#include "model/sector.h"

typedef struct map_block {
    const placed_mesh *placed;
    texel_rect texels;
    spot spots[BLOCK_TEXELS];
    double corner[3], steps[3][3]; /* take a spot to the world */
} map_block;

/* Where in the world a texel of a block is. False if it is on no mesh. */
static inline bool block_position(const map_block *block, size_t index, double at[3])
{
    const spot *spot = &block->spots[index];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        at[axis] = block->corner[axis] + spot->at[0] * block->steps[0][axis] +
                   spot->at[1] * block->steps[1][axis] + spot->at[2] * block->steps[2][axis];
    return spot->area != SPOT_UNUSED;
}

typedef sward_status block_visitor(void *context, const map_block *block, sward_error *error);

typedef struct block_search {
    bounds box;        /* in the world */
    texel_rect texels; /* of the atlas */
    bool paintable_only;

    /* Unless NULL, says whether a mesh, facet or block that meets both of those is worth a closer look. */
    bool (*wants)(void *context, const bounds *box, texel_rect texels);
    block_visitor *visit;
    void *context;
} block_search;

/* Visits blocks in a fixed order, in which those of one facet and tile follow each other. SWARD_NOT_READY
 * means that pages are wanted; the blocks that were in memory have been visited. */
sward_status world_map_search(const surface *surface, const block_search *search, sward_error *error);

/* The same, on one of its meshes. */
sward_status world_map_search_mesh(const surface *surface, const placed_mesh *placed,
                                   const block_search *search, sward_error *error);

#endif
