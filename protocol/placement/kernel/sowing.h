/* The stages that spread candidates evenly, and gather them in clumps. */
#ifndef SWARD_KERNEL_SOWING_H
#define SWARD_KERNEL_SOWING_H

#include "placement/kernel/sites.h"

typedef struct seeds {
    uint32_t x, z, chance; /* differ from chunk to chunk */
    uint32_t clumps, lean_field;
} seeds;

static inline seeds seeds_for(const chunk_inputs *inputs)
{
    const uint32_t surface = stirred_once(stirred_once(inputs->seed + 0x6a09e667U) + inputs->candidates);
    const uint32_t chunk =
        stirred_once(stirred_once(surface + (uint32_t)inputs->chunk_x) + (uint32_t)inputs->chunk_z);
    const uint32_t field = stirred_once(inputs->seed + 0x3c6ef372U);
    return (seeds){stirred_once(chunk + 1), stirred_once(chunk + 2), stirred_once(chunk + 3), field,
                   stirred_once(field + 1)};
}

/* Flips each bit by a hash of the bits below it. Read backward, that is Owen's scrambling. */
LANES_INLINE words scrambled(words bits, uint32_t seed)
{
    bits ^= bits * 0x4b8f2d36U;
    bits = (bits + seed) * (seed >> 15 | 1);
    bits ^= bits * 0x1d6e93b2U;
    return bits ^ bits * 0x7a35c4deU;
}

/* Reverses the bits of each half. */
LANES_INLINE words halves_reversed(words bits)
{
    bits = (bits >> 1 & 0x55555555U) | (bits << 1 & 0xaaaaaaaaU);
    bits = (bits >> 2 & 0x33333333U) | (bits << 2 & 0xccccccccU);
    bits = (bits >> 4 & 0x0f0f0f0fU) | (bits << 4 & 0xf0f0f0f0U);
    return (bits >> 8 & 0x00ff00ffU) | (bits << 8 & 0xff00ff00U);
}

/* Candidate i stands at point i of a scrambled Sobol sequence. Its first 4^k points are a jittered grid for
 * every k, and the counts between are nearly as even, so any prefix thins the chunk without a pattern.
 * Each half of the word is one coordinate. */
LANES_INLINE words sobol_point(const seeds *seeds, words id)
{
    words second = id;
    second ^= second >> 1 & 0x55555555U;
    second ^= second >> 2 & 0x33333333U;
    second ^= second >> 4 & 0x0f0f0f0fU;
    second ^= second >> 8 & 0x00ff00ffU;
    second ^= second >> 16;
    return halves_reversed((scrambled(id, seeds->x) & 0xffff) | scrambled(second, seeds->z) << 16);
}

LANES_INLINE void enrol(const chunk_inputs *inputs, const seeds *seeds, words id, sites *sites)
{
    sites->id = id;
    sites->chance = stirred(id * LATTICE_X + seeds->chance);
    sites->alive = (ints)id < (int32_t)inputs->candidates;
}

LANES_INLINE void sow(const chunk_inputs *inputs, const seeds *seeds, words id, sites *sites)
{
    const words point = sobol_point(seeds, id);
    const float step_m = inputs->chunk_m * 0x1p-16F;
    enrol(inputs, seeds, id, sites);
    sites->x = (float)inputs->chunk_x * inputs->chunk_m + (to_floats((ints)(point & 0xffff)) + 0.5F) * step_m;
    sites->z = (float)inputs->chunk_z * inputs->chunk_m + (to_floats((ints)(point >> 16)) + 0.5F) * step_m;
    sites->alive &= (sites->x < inputs->size_m[0]) & (sites->z < inputs->size_m[1]);
}

/* A root that is pulled over the terrain's edge bounces back, which keeps the density right up to it. */
LANES_INLINE floats pulled(floats position, floats outward, const chunk_inputs *inputs, float size_m)
{
    const float share = 0.3F * inputs->clumping * inputs->clump_m;
    const floats moved = magnitude(position - clamped(outward * share, -inputs->pull_m, inputs->pull_m));
    return greater(lesser(moved, size_m + (size_m - moved)), all_floats(0));
}

/* Within the lattice of clumps, a position is a pair of numbers with this many steps to a square. */
#define SQUARE_STEPS 4096

/* Where in its square a clump's centre is. */
LANES_INLINE pairs clump_centre(words spread)
{
    return (pairs)((spread ^ spread >> 15) * 0x2c9277b5U >> 4 & 0x0fff0fffU);
}

/* Clumps are the Voronoi cells of one random centre in each square of a lattice that spans the surface. */
LANES_INLINE void join_clumps(const chunk_inputs *inputs, const seeds *seeds, sites *sites)
{
    const float per_m = 1 / inputs->clump_m;
    const floats u = sites->x * per_m;
    const floats v = sites->z * per_m;
    const ints column = to_ints(u);
    const ints row = to_ints(v);

    /* From here on, everything counts from the first of the nine squares around the root. */
    const words first = (words)(column - 1) * LATTICE_X + (words)(row - 1) * LATTICE_Z + seeds->clumps;
    const words root = (words)(to_ints((u - to_floats(column) + 1) * SQUARE_STEPS) |
                               to_ints((v - to_floats(row) + 1) * SQUARE_STEPS) << 16);

    /* The lowest bits of a squared distance make room for the number of its square, so that one minimum
     * finds both. */
    ints nearest = all_ints(INT32_MAX);
#pragma GCC unroll 9
    for (uint32_t square = 0; square < 9; square++) {
        const uint32_t across = square % 3, down = square / 3;
        const pairs centre = clump_centre(first + across * LATTICE_X + down * LATTICE_Z);
        const pairs away = (pairs)root - (pairs)((words)centre + (across | down << 16) * SQUARE_STEPS);
        nearest = lesser_ints(nearest, (squared_lengths(away) & ~15) | (int32_t)(down << 2 | across));
    }
    const words across = (words)nearest & 3;
    const words down = (words)nearest >> 2 & 3;
    const words spread = first + across * LATTICE_X + down * LATTICE_Z;
    const words away =
        (words)((pairs)root - (pairs)((words)clump_centre(spread) + (across | down << 16) * SQUARE_STEPS));
    sites->outward_x = to_floats((ints)(away << 16) >> 16) * (1.0F / SQUARE_STEPS);
    sites->outward_z = to_floats((ints)away >> 16) * (1.0F / SQUARE_STEPS);
    sites->clump = stirred(spread);
}

LANES_INLINE void pull_together(const chunk_inputs *inputs, sites *sites)
{
    sites->x = pulled(sites->x, sites->outward_x, inputs, inputs->size_m[0]);
    sites->z = pulled(sites->z, sites->outward_z, inputs, inputs->size_m[1]);
}

#endif
