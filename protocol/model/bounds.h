#ifndef SWARD_MODEL_BOUNDS_H
#define SWARD_MODEL_BOUNDS_H

#include <stdbool.h>

#define UNBOUNDED __builtin_inf()

/* A box along the axes, in world metres. */
typedef struct bounds {
    double low[3], high[3];
} bounds;

static inline bool bounds_overlap(const bounds *a, const bounds *b)
{
    for (int axis = 0; axis < 3; axis++)
        if (a->low[axis] > b->high[axis] || b->low[axis] > a->high[axis])
            return false;
    return true;
}

/* The square around a point of the ground, at any height. */
static inline bounds bounds_around(double x, double z, double radius_m)
{
    return (bounds){{x - radius_m, -UNBOUNDED, z - radius_m}, {x + radius_m, UNBOUNDED, z + radius_m}};
}

#endif
