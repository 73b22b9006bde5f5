/* A terrain's heights, as a quadtree of patches that is deep only near the eye.
 *
 *     +-------+---+---+      Every patch has PATCH_CELLS cells along a side. A leaf of stride 1 has the very
 *     |       | 2 | 2 |      triangles that roots sit on, and each level above takes every second sample. So
 *     |   4   +---+-+-+      the GPU holds a few hundred small textures however large the terrain is.
 *     |       | 2 |1|1|
 *     +-------+---+-+-+      A patch is split within SPLIT_SIDES of its own sides from the eye. Toward twice
 *                     ^ eye  that distance its odd vertices slide onto their even neighbours, so it has
 *                            become its parent where it meets a coarser patch: no cracks and no popping. */
#ifndef SWARD_RENDER_PATCHES_H
#define SWARD_RENDER_PATCHES_H

#include "render/detail.h"
#include "render/stale.h"
#include "render/volumes.h"

#define SPLIT_SIDES 2.0F
#define PATCH_SIDE (PATCH_CELLS + 1 + 2 * PATCH_BORDER)

typedef struct patch {
    int32_t x, z, stride; /* in samples */
    bool is_split;
    struct patch *children[4]; /* NULL if off the terrain, or not needed lately */
    box bounds;                /* empty if it is all holes */
    GLuint texture;
    volume_list volumes;
    float heights[PATCH_SIDE * PATCH_SIDE];
} patch;

/* Set `surface` and zero the rest. */
typedef struct patch_tree {
    uint32_t surface;
    double origin[3];
    struct terrain_layout {
        double size_m[3], height_range_m[3], nodata[3];
        int32_t samples[2], sample_type, has_nodata;
    } layout; /* what every patch depends on */
    float cell_m[2];
    stale_texels stale;
    bool volumes_stale;
    patch *root;
} patch_tree;

/* Reads the surface's settings again, and starts afresh if its samples now mean something else. */
void patch_tree_review(patch_tree *tree, const sward_scene *scene);

/* Uploads stale heights, and splits and joins patches for an eye that has the origin at `offset`. */
sward_status patch_tree_update(patch_tree *tree, uploader *uploader, const vec3 offset, sward_error *error);

void patch_tree_free(patch_tree *tree);

static inline float patch_side_m(const patch_tree *tree, const patch *patch)
{
    return (float)(patch->stride * PATCH_CELLS) * fmaxf(tree->cell_m[0], tree->cell_m[1]);
}

/* How far the eye is above the whole terrain. Distances to patches are level ones, lengthened by this. */
static inline float patch_tree_clearance_m(const patch_tree *tree, const vec3 offset)
{
    const box *bounds = &tree->root->bounds;
    return bounds->low[1] > bounds->high[1] ? 0 : fmaxf(0, -offset[1] - bounds->high[1]);
}

#endif
