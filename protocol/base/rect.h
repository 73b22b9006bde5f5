/* Rectangles on a grid. They hold x0 <= x < x1 and z0 <= z < z1. */
#ifndef SWARD_BASE_RECT_H
#define SWARD_BASE_RECT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct rect {
    int32_t x0, z0, x1, z1;
} rect;

/* The same type, named for the grid that it counts in. */
typedef rect texel_rect;
typedef rect tile_rect;
typedef rect chunk_rect;

#define RECT_EVERYWHERE ((rect){0, 0, 1 << 24, 1 << 24})

static inline int32_t min_i32(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static inline int32_t max_i32(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static inline bool rect_is_empty(rect r)
{
    return r.x0 >= r.x1 || r.z0 >= r.z1;
}

static inline size_t rect_width(rect r)
{
    return (size_t)(r.x1 - r.x0);
}

static inline size_t rect_height(rect r)
{
    return (size_t)(r.z1 - r.z0);
}

static inline size_t rect_area(rect r)
{
    return rect_is_empty(r) ? 0 : rect_width(r) * rect_height(r);
}

static inline bool rect_holds(rect r, int32_t x, int32_t z)
{
    return x >= r.x0 && x < r.x1 && z >= r.z0 && z < r.z1;
}

/* Whether `inner` has cells, and all of them are in `outer`. */
static inline bool rect_encloses(rect outer, rect inner)
{
    return !rect_is_empty(inner) && inner.x0 >= outer.x0 && inner.z0 >= outer.z0 && inner.x1 <= outer.x1 &&
           inner.z1 <= outer.z1;
}

static inline rect rect_intersection(rect a, rect b)
{
    return (rect){max_i32(a.x0, b.x0), max_i32(a.z0, b.z0), min_i32(a.x1, b.x1), min_i32(a.z1, b.z1)};
}

static inline bool rect_overlaps(rect a, rect b)
{
    return !rect_is_empty(rect_intersection(a, b));
}

/* The least rectangle around both. */
static inline rect rect_union(rect a, rect b)
{
    if (rect_is_empty(a) || rect_is_empty(b))
        return rect_is_empty(a) ? b : a;
    return (rect){min_i32(a.x0, b.x0), min_i32(a.z0, b.z0), max_i32(a.x1, b.x1), max_i32(a.z1, b.z1)};
}

/* Where cell (x, z) is in a row-by-row array of the cells of `r`. */
static inline size_t rect_index(rect r, int32_t x, int32_t z)
{
    return (size_t)(z - r.z0) * rect_width(r) + (size_t)(x - r.x0);
}

#endif
