/* The stages that turn sites into blades, whatever surface they stand on. */
#ifndef SWARD_KERNEL_SHAPING_H
#define SWARD_KERNEL_SHAPING_H

#include "placement/kernel/sites.h"

#define TURN 65536.0F
#define LEAN_FIELD_M 3.0F

/* Decides which candidates live, and as which species. Each compares a fixed lot of its own with the
 * density, so painting it up only adds blades and painting it down only removes some. */
LANES_INLINE void choose(const chunk_inputs *inputs, ints preset, sites *sites)
{
    floats *influences = sites->influences;
    influences[INFLUENCE_HEIGHT] = clamped(influences[INFLUENCE_HEIGHT], 0, 2);
    influences[INFLUENCE_DRYNESS] = clamped(influences[INFLUENCE_DRYNESS], 0, 1);
    const floats share =
        clamped(influences[INFLUENCE_DENSITY], 0, 1) * influences[INFLUENCE_COVER] * inputs->survival;

    const mix_input *mixes = inputs_items(inputs, inputs->mixes);
    const ints lot = (ints)(sites->chance & 0xffff);
    ints species = all_ints(-1);
    for (uint32_t i = 0; i < inputs->mixes.count; i++)
        species = pick_ints((preset == mixes[i].preset) & (lot >= mixes[i].least_lot),
                            all_ints(mixes[i].species), species);

    sites->alive &= (to_floats((ints)(sites->chance >> 16)) + 0.5F < share * 65536) &
                    (influences[INFLUENCE_HEIGHT] > 0) & (species >= 0);
    sites->species = species & sites->alive;
}

/* A stand-in for atan2 in TURNs, within 4 degrees of it. */
LANES_INLINE ints direction_of(floats x, floats z)
{
    const floats quarters = z / (magnitude(x) + magnitude(z) + 1e-6F);
    return to_ints(pick(x < 0, 2 - quarters, quarters) * (TURN / 4));
}

/* The shape of a blade that is not dry. Within a clump, blades are alike and splay from its centre. */
LANES_INLINE void grow(const chunk_inputs *inputs, sites *sites)
{
    const species_input *species = inputs_items(inputs, inputs->species);
    floats traits[TRAIT_COUNT];
#pragma GCC unroll 6
    for (int trait = 0; trait < TRAIT_COUNT; trait++)
        traits[trait] = all_floats(species[0].traits[trait]);
    for (uint32_t i = 1; i < inputs->species.count; i++)
#pragma GCC unroll 6
        for (int trait = 0; trait < TRAIT_COUNT; trait++)
            traits[trait] =
                pick(sites->species == (int32_t)i, all_floats(species[i].traits[trait]), traits[trait]);

    const words size = redrawn(sites->chance, 0x7feb352dU);
    const words pose = redrawn(sites->chance, 0x846ca68bU);
    const words clump = sites->clump;
    const float together = inputs->clumping;
    const float alone = 1 - 0.7F * together;

    const floats taller = signed_share(size) * alone + signed_share(clump) * (1 - alone);
    sites->height = traits[TRAIT_HEIGHT] * (1 + traits[TRAIT_HEIGHT_VARIATION] * taller) *
                    sites->influences[INFLUENCE_HEIGHT];
    sites->width = traits[TRAIT_WIDTH] * (1 + traits[TRAIT_WIDTH_VARIATION] * signed_share(size << 8));

    const floats at_rim =
        lesser(magnitude(sites->outward_x) + magnitude(sites->outward_z), all_floats(1)) * 2 - 1;
    const floats leaning = signed_share(size << 16) * alone + at_rim * (1 - alone);
    sites->lean = traits[TRAIT_LEAN] * (1 + traits[TRAIT_LEAN_VARIATION] * leaning);
    sites->lean_direction = direction_of(
        signed_share(pose) * alone + (signed_share(clump << 8) + sites->outward_x) * together,
        signed_share(pose << 8) * alone + (signed_share(clump << 16) + sites->outward_z) * together);
    sites->facing = sites->lean_direction + ((ints)(pose << 16) >> 19);
    sites->tint = to_ints(128 + 127 * (signed_share(size << 24) * (1 - together) * alone +
                                       signed_share(clump << 24) * together));
}

LANES_INLINE floats eased(floats share)
{
    return share * share * (3 - 2 * share);
}

/* The way that dry grass lies, in TURNs: smooth noise that goes a little more than once around. */
LANES_INLINE floats lean_field(uint32_t seed, const sites *sites)
{
    const floats u = sites->x * (1 / LEAN_FIELD_M);
    const floats v = sites->z * (1 / LEAN_FIELD_M);
    const ints column = to_ints(u);
    const ints row = to_ints(v);
    const words home = (words)column * LATTICE_X + (words)row * LATTICE_Z + seed;
    const floats across = eased(u - to_floats(column));
    const floats near =
        between(signed_share(lattice_bits(home)), signed_share(lattice_bits(home + LATTICE_X)), across);
    const floats far = between(signed_share(lattice_bits(home + LATTICE_Z)),
                               signed_share(lattice_bits(home + (LATTICE_X + LATTICE_Z))), across);
    return between(near, far, eased(v - to_floats(row))) * (0.55F * TURN) + (float)(seed & 0xffff);
}

/* Shortens, narrows and lays down a blade by its dryness. At 0 it changes no bit. The ranges are a little
 * narrower than the documented ones, which must still hold after rounding to record steps. */
LANES_INLINE void wither(uint32_t field_seed, sites *sites)
{
    const floats dryness = sites->influences[INFLUENCE_DRYNESS];
    if (!mask_bits(dryness > 0))
        return;
    const words own = redrawn(sites->chance, 0x9fb21c65U);
    const floats dry_lean = (51.5F + 6.2F * signed_share(own << 16)) * SWARD_LEAN_STEPS_PER_DEGREE;
    const ints dry_direction =
        to_ints(lean_field(field_seed, sites) + signed_share(own << 24) * (TURN * 5.8F / 360));
    const ints shortest_turn = (ints)((words)(dry_direction - sites->lean_direction) << 16) >> 16;

    sites->height *= 1 - dryness * (0.57F + 0.085F * signed_share(own));
    sites->width *= 1 - dryness * (0.11F + 0.08F * signed_share(own << 8));
    sites->lean = between(sites->lean, dry_lean, dryness);
    sites->lean_direction += to_ints(to_floats(shortest_turn) * dryness);
}

LANES_INLINE words steps_of(floats value)
{
    return (words)to_ints(clamped(value + 0.5F, 1, UINT16_MAX));
}

/* To a third of a degree. Finer bits would be noise that every patch and bake had to carry. */
LANES_INLINE words direction_steps(ints direction)
{
    return (words)(direction + 32) & 0xffc0;
}

/* The eight words of each lane's record. */
LANES_INLINE void pack(const sites *sites, words record[8])
{
    const ints dryness = to_ints(sites->influences[INFLUENCE_DRYNESS] * 255 + 0.5F);
    record[0] = sites->id;
    record[1] = (words)sites->x;
    record[2] = (words)sites->y;
    record[3] = (words)sites->z;
    record[4] = steps_of(sites->height) | steps_of(sites->width) << 16;
    record[5] = direction_steps(sites->facing) | direction_steps(sites->lean_direction) << 16;
    record[6] = (words)(to_ints(sites->lean + 0.5F) | dryness << 8 | sites->tint << 16);
    record[7] = sites->stance;
}

#endif
