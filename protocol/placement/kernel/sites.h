/* What the stages of the kernel pass along, and the random numbers that they draw. */
#ifndef SWARD_KERNEL_SITES_H
#define SWARD_KERNEL_SITES_H

#include "placement/kernel/kernel.h"
#include "placement/kernel/lanes.h"

/* Where roots fall in a window: the place of the sample before them, and how far toward the next. */
typedef struct footing {
    ints place;
    floats u, v;
} footing;

/* LANES candidates, on their way to being blades. A lane that is not alive still holds finite numbers. */
typedef struct sites {
    mask alive;
    words id;
    words chance;                /* its own random bits, the same whatever is painted */
    floats x, y, z;              /* the root, in local metres */
    words stance;                /* its growth axis and the ground's normal, packed as in a record */
    words clump;                 /* the random bits that its clump shares */
    floats outward_x, outward_z; /* from the clump's centre, in clumps */
    footing in_heights, in_control;
    floats influences[INFLUENCE_COUNT];
    ints species;               /* a place in the chunk's list */
    floats height, width, lean; /* in record steps */
    ints lean_direction, facing, tint;
} sites;

/* Every bit of the result depends on every bit of `bits`. */
LANES_INLINE words stirred(words bits)
{
    bits = (bits ^ bits >> 16) * 0x2c9277b5U;
    bits = (bits ^ bits >> 15) * 0xac564b05U;
    return bits ^ bits >> 16;
}

static inline uint32_t stirred_once(uint32_t bits)
{
    return stirred((words){0} + bits)[0];
}

/* More random bits from some that are already stirred. `salt` must be odd. */
LANES_INLINE words redrawn(words bits, uint32_t salt)
{
    bits = (bits ^ bits >> 15) * salt;
    return bits ^ bits >> 16;
}

/* Random bits, best at the top, for a point of a lattice whose coordinates have been spread by these. */
#define LATTICE_X 0x9e3779b1U
#define LATTICE_Z 0x85ebca77U

LANES_INLINE words lattice_bits(words spread)
{
    spread = (spread ^ spread >> 15) * 0x2c9277b5U;
    return (spread ^ spread >> 14) * 0xac564b05U;
}

/* The top bits as a number in -1..1. Shift them left to draw on others. */
LANES_INLINE floats signed_share(words bits)
{
    return to_floats((ints)bits) * 0x1p-31F;
}

#endif
