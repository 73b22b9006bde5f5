/* The record that a GPU draws a blade from. */
#ifndef SWARD_BLADE_H
#define SWARD_BLADE_H

#include <stdint.h>

#define SWARD_HEIGHT_STEPS_PER_M 4096
#define SWARD_WIDTH_STEPS_PER_M 32768
#define SWARD_LEAN_STEPS_PER_DEGREE 2

/* 24 bytes, little-endian, without padding.
 *
 * A direction `d` is the angle a = 2 pi d / 256 about the growth axis; on a terrain it points along
 * (cos a, 0, sin a). On a sector, turn that by the shortest rotation from up to the axis; or if the axis is
 * straight down, by half a turn about X.
 *
 * A unit vector is folded onto an octahedron. With (x, z) = bytes / 127 and y = 1 - |x| - |z|: where y < 0,
 * replace (x, z) by ((1 - |z|) sign x, (1 - |x|) sign z); then normalise. (0, 0) is straight up. */
typedef struct sward_gpu_blade {
    float root[3];          /* metres from the surface's origin */
    uint16_t height;        /* length from root to tip, in SWARD_HEIGHT_STEPS_PER_M */
    uint16_t width;         /* at the root, in SWARD_WIDTH_STEPS_PER_M */
    uint8_t facing;         /* the direction that the flat of the blade looks in */
    uint8_t lean_direction; /* the direction that the tip leans in */
    uint8_t lean;           /* from the growth axis to the tip, in SWARD_LEAN_STEPS_PER_DEGREE */
    uint8_t tint;           /* 0..255, nearly the same throughout a clump */
    int8_t axis[2];         /* the growth axis */
    int8_t normal[2];       /* of the ground under the root; a blade must be drawn on this side of it */
} sward_gpu_blade;

#endif
