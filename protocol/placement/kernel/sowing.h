/* The stages that find where a terrain's candidates stand. */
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
 * every k, and the counts between are nearly as even, so any prefix thins the chunk without a pattern. */
LANES_INLINE void sow(const chunk_inputs *inputs, const seeds *seeds, uint32_t first, sites *sites)
{
    const words id = first + lane_numbers();
    words second = id;
    second ^= second >> 1 & 0x55555555U;
    second ^= second >> 2 & 0x33333333U;
    second ^= second >> 4 & 0x0f0f0f0fU;
    second ^= second >> 8 & 0x00ff00ffU;
    second ^= second >> 16;
    const words point =
        halves_reversed((scrambled(id, seeds->x) & 0xffff) | scrambled(second, seeds->z) << 16);

    const float step_m = inputs->chunk_m * 0x1p-16F;
    sites->id = id;
    sites->chance = stirred(id * LATTICE_X + seeds->chance);
    sites->x = (float)inputs->chunk_x * inputs->chunk_m + (to_floats((ints)(point & 0xffff)) + 0.5F) * step_m;
    sites->z = (float)inputs->chunk_z * inputs->chunk_m + (to_floats((ints)(point >> 16)) + 0.5F) * step_m;
    sites->alive = ((ints)id < (int32_t)inputs->candidates) & (sites->x < inputs->size_m[0]) &
                   (sites->z < inputs->size_m[1]);
}

/* A root that is pulled over the terrain's edge bounces back, which keeps the density right up to it. */
LANES_INLINE floats pulled(floats position, floats outward, const chunk_inputs *inputs, float size_m)
{
    const float share = 0.3F * inputs->clumping * inputs->clump_m;
    const floats moved = magnitude(position - clamped(outward * share, -inputs->pull_m, inputs->pull_m));
    return greater(lesser(moved, size_m + (size_m - moved)), all_floats(0));
}

/* Clumps are the Voronoi cells of one random centre in each square of a lattice that spans the surface. */
LANES_INLINE void join_clumps(const chunk_inputs *inputs, const seeds *seeds, sites *sites)
{
    const float per_m = 1 / inputs->clump_m;
    const floats u = sites->x * per_m;
    const floats v = sites->z * per_m;
    const ints column = to_ints(u);
    const ints row = to_ints(v);
    const floats from_middle_x = u - to_floats(column) - 0.5F;
    const floats from_middle_z = v - to_floats(row) - 0.5F;
    const words home = (words)column * LATTICE_X + (words)row * LATTICE_Z + seeds->clumps;

    /* The lowest bits of a squared distance make room for the number of its square, so that one minimum
     * finds both. */
    floats nearest = all_floats(100);
#pragma GCC unroll 9
    for (uint32_t square = 0; square < 9; square++) {
        const words bits = lattice_bits(home + (square % 3 - 1) * LATTICE_X + (square / 3 - 1) * LATTICE_Z);
        const floats dx = from_middle_x - (float)((int)(square % 3) - 1) - to_floats((ints)bits) * 0x1p-32F;
        const floats dz =
            from_middle_z - (float)((int)(square / 3) - 1) - to_floats((ints)(bits << 10)) * 0x1p-32F;
        const words squared = (words)(dx * dx + dz * dz + 1);
        nearest = lesser(nearest, (floats)((squared & ~15U) | square / 3 << 2 | square % 3));
    }
    const ints step_x = ((ints)nearest & 3) - 1;
    const ints step_z = ((ints)nearest >> 2 & 3) - 1;
    const words bits = lattice_bits(home + (words)step_x * LATTICE_X + (words)step_z * LATTICE_Z);
    sites->outward_x = from_middle_x - to_floats(step_x) - to_floats((ints)bits) * 0x1p-32F;
    sites->outward_z = from_middle_z - to_floats(step_z) - to_floats((ints)(bits << 10)) * 0x1p-32F;
    sites->clump = redrawn(bits, 0x94d049bbU);
    sites->x = pulled(sites->x, sites->outward_x, inputs, inputs->size_m[0]);
    sites->z = pulled(sites->z, sites->outward_z, inputs, inputs->size_m[1]);
}

/* Where roots fall in a window: the place of the sample before them, and how far toward the next. */
typedef struct footing {
    ints place;
    floats u, v;
} footing;

/* `spare` is 1 where the next sample must be in the window too. */
LANES_INLINE footing footing_in(const window *window, const sites *sites, int32_t spare)
{
    const texel_rect texels = window->texels;
    const floats u = clamped(sites->x * window->axes[0].per_m + window->axes[0].shift, (float)texels.x0,
                             (float)(texels.x1 - 1));
    const floats v = clamped(sites->z * window->axes[1].per_m + window->axes[1].shift, (float)texels.z0,
                             (float)(texels.z1 - 1));
    const ints column = to_ints(spare ? lesser(u, all_floats((float)(texels.x1 - 2))) : u);
    const ints row = to_ints(spare ? lesser(v, all_floats((float)(texels.z1 - 2))) : v);
    return (footing){(row - texels.z0) * (texels.x1 - texels.x0) + (column - texels.x0),
                     u - to_floats(column), v - to_floats(row)};
}

LANES_INLINE words packed_normal(floats gradient_x, floats gradient_z)
{
    const floats scale = -127.0F / (magnitude(gradient_x) + magnitude(gradient_z) + 1);
    const ints x = to_ints(gradient_x * scale + 256.5F);
    const ints z = to_ints(gradient_z * scale + 256.5F);
    return (words)((x & 255) | (z & 255) << 8);
}

/* Puts each root on the triangle under it, and drops those on holes or outside the limits. */
LANES_INLINE void seat(const kernel_job *job, sites *sites)
{
    const chunk_inputs *inputs = job->inputs;
    const window *window = &inputs->heights;
    if (window->samples.count == 1) {
        sites->y = all_floats(job->heights[0]);
        sites->normal = (words){0};
    } else {
        /* A triangle has the two samples of the diagonal, and a corner at which its legs meet. The other
         * diagonal is the main one, mirrored in X. */
        const footing at = footing_in(window, sites, 1);
        const int32_t down = window->texels.x1 - window->texels.x0;
        const int32_t across = inputs->diagonal ? -1 : 1;
        const floats u = inputs->diagonal ? 1 - at.u : at.u;
        const ints first = at.place + (int32_t)inputs->diagonal;
        const mask x_leads = u >= at.v;
        const floats start = (floats)gather(job->heights, first);
        const floats corner =
            (floats)gather(job->heights, first + pick_ints(x_leads, all_ints(across), all_ints(down)));
        const floats end = (floats)gather(job->heights, first + (across + down));
        const floats rise_u = pick(x_leads, corner - start, end - corner);
        const floats rise_v = pick(x_leads, end - corner, corner - start);
        const floats gradient_x = rise_u * (window->axes[0].per_m * (float)across);
        const floats gradient_z = rise_v * window->axes[1].per_m;

        sites->y = start + rise_u * u + rise_v * at.v;
        sites->normal = packed_normal(gradient_x, gradient_z);
        sites->alive &= (greater(greater(start, corner), end) < TERRAIN_HOLE) &
                        (gradient_x * gradient_x + gradient_z * gradient_z <= inputs->max_gradient_squared);
    }
    sites->alive &= (sites->y >= inputs->min_altitude_m) & (sites->y <= inputs->max_altitude_m);
}

LANES_INLINE floats byte_of(words quad, int index)
{
    return to_floats((ints)(quad >> 8 * index & 255));
}

LANES_INLINE void read_map(const kernel_job *job, influence which, sites *sites)
{
    const window *window = &job->inputs->influences[which];
    floats byte = all_floats((float)(job->influences[which][0] & 255));
    if (window->samples.count > 1) {
        const footing at = footing_in(window, sites, 0);
        const words quad = gather(job->influences[which], at.place);
        byte = between(between(byte_of(quad, 0), byte_of(quad, 1), at.u),
                       between(byte_of(quad, 2), byte_of(quad, 3), at.u), at.v);
    }
    /* Height has 128 steps up to 1, and 127 from there to 2. */
    sites->influences[which] = which == INFLUENCE_HEIGHT
                                   ? greater(byte * (1.0F / 128), (byte - 1) * (1.0F / 127))
                                   : byte * (1.0F / 255);
}

#endif
