/* Finding the nearest of many points. They are halved across their longest side, again and again, and each
 * half has a box, so a search skips every half that is farther than the best so far. */
#ifndef SWARD_IMPORTER_MESHES_NEAREST_H
#define SWARD_IMPORTER_MESHES_NEAREST_H

#include "base/error.h"
#include "importer/atlas/space.h"

#include <stddef.h>

typedef struct point {
    float at[3];
    uint32_t name;
} point;

typedef struct point_tree {
    point *points;
    size_t count;
    extent *boxes; /* the halves of box n are 2 n and 2 n + 1, and the whole is 1 */
} point_tree;

/* Borrows the points, which must be finite, and reorders them. */
sward_status point_tree_init(point_tree *tree, point *points, size_t count, sward_error *error);
void point_tree_free(point_tree *tree);

/* NULL if none is within `reach`. A `hint` that is near, such as the last answer, saves time; it may be NULL.
 */
const point *point_tree_nearest(const point_tree *tree, const float at[3], float reach, const point *hint);

#endif
