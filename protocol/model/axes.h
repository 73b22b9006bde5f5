/* How a volume or a mesh is turned: its own X, Y and Z, each as a direction in the world. */
#ifndef SWARD_MODEL_AXES_H
#define SWARD_MODEL_AXES_H

#include "base/exact.h"

#include <string.h>

/* About Z, then X, then Y. */
static inline void axes_turned_by(const double degrees[3], double axes[3][3])
{
    double s[3], c[3];
    for (int i = 0; i < 3; i++) {
        s[i] = exact_sin_degrees(degrees[i]);
        c[i] = exact_cos_degrees(degrees[i]);
    }
    const double turned[3][3] = {
        {c[1] * c[2] + s[1] * s[0] * s[2], c[0] * s[2], c[1] * s[0] * s[2] - s[1] * c[2]},
        {s[1] * s[0] * c[2] - c[1] * s[2], c[0] * c[2], s[1] * s[2] + c[1] * s[0] * c[2]},
        {s[1] * c[0], -s[0], c[1] * c[0]},
    };
    memcpy(axes, turned, sizeof turned);
}

/* Along one of the world's axes, a vector that is given along these. */
static inline double axes_to_world(const double axes[3][3], const double own[3], int axis)
{
    return own[0] * axes[0][axis] + own[1] * axes[1][axis] + own[2] * axes[2][axis];
}

static inline double dot3(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline void cross3(const double a[3], const double b[3], double product[3])
{
    for (int i = 0; i < 3; i++)
        product[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

#endif
