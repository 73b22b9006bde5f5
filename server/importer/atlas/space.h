/* Places and directions, in space and on a chart. */
#ifndef SWARD_IMPORTER_ATLAS_SPACE_H
#define SWARD_IMPORTER_ATLAS_SPACE_H

#include "base/exact.h"

#include <math.h>

typedef struct xyz {
    double x, y, z;
} xyz;

typedef struct xy {
    double x, y;
} xy;

static inline xyz xyz_of(const float parts[3])
{
    return (xyz){parts[0], parts[1], parts[2]};
}

static inline void xyz_store(xyz a, float parts[3])
{
    parts[0] = (float)a.x;
    parts[1] = (float)a.y;
    parts[2] = (float)a.z;
}

static inline xyz xyz_minus(xyz a, xyz b)
{
    return (xyz){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline xyz xyz_times(xyz a, double factor)
{
    return (xyz){a.x * factor, a.y * factor, a.z * factor};
}

/* from + along * amount */
static inline xyz xyz_step(xyz from, xyz along, double amount)
{
    return (xyz){from.x + along.x * amount, from.y + along.y * amount, from.z + along.z * amount};
}

static inline double xyz_dot(xyz a, xyz b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline xyz xyz_cross(xyz a, xyz b)
{
    return (xyz){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double xyz_length(xyz a)
{
    return exact_sqrt(xyz_dot(a, a));
}

static inline double xyz_distance_squared(xyz a, xyz b)
{
    return xyz_dot(xyz_minus(a, b), xyz_minus(a, b));
}

/* `otherwise` if `a` is zero or not finite. */
static inline xyz xyz_unit_or(xyz a, xyz otherwise)
{
    const double length = xyz_length(a);
    return length > 0 && isfinite(length) ? xyz_times(a, 1 / length) : otherwise;
}

/* A triangle's normal, as long as its area. */
static inline xyz xyz_facing(xyz a, xyz b, xyz c)
{
    return xyz_times(xyz_cross(xyz_minus(b, a), xyz_minus(c, a)), 0.5);
}

static inline xy xy_minus(xy a, xy b)
{
    return (xy){a.x - b.x, a.y - b.y};
}

static inline double xy_dot(xy a, xy b)
{
    return a.x * b.x + a.y * b.y;
}

static inline double xy_cross(xy a, xy b)
{
    return a.x * b.y - a.y * b.x;
}

/* Negative if the corners go clockwise. */
static inline double xy_area(const xy corners[3])
{
    return xy_cross(xy_minus(corners[1], corners[0]), xy_minus(corners[2], corners[0])) / 2;
}

typedef struct extent {
    float low[3], high[3];
} extent;

#define EXTENT_EMPTY ((struct extent){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline void extent_add(extent *extent, const float place[3])
{
    for (int axis = 0; axis < 3; axis++) {
        extent->low[axis] = place[axis] < extent->low[axis] ? place[axis] : extent->low[axis];
        extent->high[axis] = place[axis] > extent->high[axis] ? place[axis] : extent->high[axis];
    }
}

static inline double extent_side(const extent *extent, int axis)
{
    return (double)extent->high[axis] - extent->low[axis];
}

static inline int extent_longest_axis(const extent *extent)
{
    const int axis = extent_side(extent, 1) > extent_side(extent, 0) ? 1 : 0;
    return extent_side(extent, 2) > extent_side(extent, axis) ? 2 : axis;
}

#endif
