#include "importer/meshes/nearest.h"

#include <stdlib.h>

#define LEAF_POINTS 16

/* Puts the point that belongs at `middle` there, with none greater before it and none less after. */
static void select_middle(point *points, size_t count, ptrdiff_t middle, int axis)
{
    for (ptrdiff_t first = 0, last = (ptrdiff_t)count - 1; first < last;) {
        const float pivot = points[middle].at[axis];
        ptrdiff_t left = first, right = last;
        while (left <= right) {
            while (points[left].at[axis] < pivot)
                left++;
            while (points[right].at[axis] > pivot)
                right--;
            if (left <= right) {
                const point kept = points[left];
                points[left++] = points[right];
                points[right--] = kept;
            }
        }
        first = right < middle ? left : first;
        last = middle < left ? right : last;
    }
}

static void halve(extent *boxes, size_t box, point *points, size_t count)
{
    extent around = EXTENT_EMPTY;
    for (size_t i = 0; i < count; i++)
        extent_add(&around, points[i].at);
    boxes[box] = around;
    if (count <= LEAF_POINTS)
        return;
    select_middle(points, count, (ptrdiff_t)(count / 2), extent_longest_axis(&around));
    halve(boxes, 2 * box, points, count / 2);
    halve(boxes, 2 * box + 1, points + count / 2, count - count / 2);
}

sward_status point_tree_init(point_tree *tree, point *points, size_t count, sward_error *error)
{
    size_t leaves = 1;
    while (leaves * LEAF_POINTS < count)
        leaves *= 2;
    *tree = (point_tree){points, count, malloc(2 * leaves * sizeof(extent))};
    if (!tree->boxes)
        return out_of_memory(error);
    halve(tree->boxes, 1, points, count);
    return SWARD_OK;
}

void point_tree_free(point_tree *tree)
{
    free(tree->boxes);
    tree->boxes = NULL;
}

typedef struct search {
    const extent *boxes;
    const float *at;
    const point *best;
    float best_squared;
} search;

static void consider(search *search, const point *point)
{
    float squared = 0;
    for (int axis = 0; axis < 3; axis++)
        squared += (point->at[axis] - search->at[axis]) * (point->at[axis] - search->at[axis]);
    if (squared < search->best_squared) {
        search->best = point;
        search->best_squared = squared;
    }
}

static float squared_gap(const extent *box, const float at[3])
{
    float squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        const float above = at[axis] > box->low[axis] ? at[axis] : box->low[axis];
        const float within = above < box->high[axis] ? above : box->high[axis];
        squared += (within - at[axis]) * (within - at[axis]);
    }
    return squared;
}

static void look_in(search *search, size_t box, const point *points, size_t count)
{
    if (count <= LEAF_POINTS) {
        for (size_t i = 0; i < count; i++)
            consider(search, &points[i]);
        return;
    }
    const float gaps[2] = {squared_gap(&search->boxes[2 * box], search->at),
                           squared_gap(&search->boxes[2 * box + 1], search->at)};
    const size_t nearer = gaps[1] < gaps[0];
    for (size_t i = 0; i < 2; i++) {
        const size_t half = i ^ nearer;
        if (gaps[half] < search->best_squared)
            look_in(search, 2 * box + half, points + half * (count / 2),
                    half ? count - count / 2 : count / 2);
    }
}

const point *point_tree_nearest(const point_tree *tree, const float at[3], float reach, const point *hint)
{
    search search = {tree->boxes, at, NULL, reach * reach};
    if (hint)
        consider(&search, hint);
    look_in(&search, 1, tree->points, tree->count);
    return search.best;
}
