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

#define BOUNDS_EVERYWHERE ((bounds){{-UNBOUNDED, -UNBOUNDED, -UNBOUNDED}, {UNBOUNDED, UNBOUNDED, UNBOUNDED}})
#define BOUNDS_NOWHERE ((bounds){{UNBOUNDED, UNBOUNDED, UNBOUNDED}, {-UNBOUNDED, -UNBOUNDED, -UNBOUNDED}})

static inline void bounds_include(bounds *box, const bounds *other)
{
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] = other->low[axis] < box->low[axis] ? other->low[axis] : box->low[axis];
        box->high[axis] = other->high[axis] > box->high[axis] ? other->high[axis] : box->high[axis];
    }
}

static inline bounds bounds_moved(bounds box, const double by[3])
{
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] += by[axis];
        box.high[axis] += by[axis];
    }
    return box;
}

/* The square around a point of the ground, at any height. */
static inline bounds bounds_around(double x, double z, double radius_m)
{
    return (bounds){{x - radius_m, -UNBOUNDED, z - radius_m}, {x + radius_m, UNBOUNDED, z + radius_m}};
}

#endif
