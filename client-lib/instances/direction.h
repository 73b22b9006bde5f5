/* Directions in space, and those that a blade's record holds. They follow render/shaders/deform.glsl. */
#ifndef SWARD_INSTANCES_DIRECTION_H
#define SWARD_INSTANCES_DIRECTION_H

#include <math.h>
#include <stdint.h>

#define RADIANS_PER_DEGREE 0.017453292F

typedef struct direction {
    float x, y, z;
} direction;

static inline float direction_dot(direction a, direction b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline direction direction_cross(direction a, direction b)
{
    return (direction){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline direction direction_sum(direction a, float times_a, direction b, float times_b)
{
    return (direction){a.x * times_a + b.x * times_b, a.y * times_a + b.y * times_b,
                       a.z * times_a + b.z * times_b};
}

/* Straight up for one of no length. */
static inline direction direction_unit(direction a)
{
    const float length = sqrtf(direction_dot(a, a));
    return length > 1e-12F ? (direction){a.x / length, a.y / length, a.z / length} : (direction){0, 1, 0};
}

static inline direction direction_unfolded(const int8_t bytes[2])
{
    const float x = (float)bytes[0] / 127, z = (float)bytes[1] / 127;
    const float y = 1 - fabsf(x) - fabsf(z), under = y < 0 ? -y : 0;
    return direction_unit((direction){x - copysignf(under, x), y, z - copysignf(under, z)});
}

/* An angle about straight up, carried by the shortest turn to be one about `axis`; or for an axis straight
 * down, by half a turn about X. */
static inline direction direction_around(direction axis, float radians)
{
    const direction level = {cosf(radians), 0, sinf(radians)}, between = {axis.x, axis.y + 1, axis.z};
    if (between.y < 1e-6F)
        return (direction){level.x, 0, -level.z};
    return direction_sum(level, 1, between, -direction_dot(level, axis) / between.y);
}

#endif
