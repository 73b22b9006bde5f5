/* The stages that find where a sector's candidates stand. */
#ifndef SWARD_KERNEL_FACETS_H
#define SWARD_KERNEL_FACETS_H

#include "placement/kernel/rows.h"
#include "placement/kernel/sowing.h"

/* The share of its height that a blade has at the very edge of the mask. */
#define FRINGE_HEIGHT 0.3F

/* Where a candidate is on its triangle. The stages that terrains have too read `x` and `z` of its site, which
 * are set to each of these in turn. */
typedef struct perch {
    floats root[3], texel[2], plane[2];
} perch;

LANES_INLINE ints triangle_with(const triangle_table *table, ints lot)
{
    ints found = {0};
    for (int32_t step = table->span / 2; step > 0; step /= 2)
        found += step & ((ints)gather(table->first_lots, found + step) <= lot);
    return found;
}

LANES_INLINE floats across_triangle(const words *numbers, floats first, floats second)
{
    return (floats)numbers[0] + (floats)numbers[1] * first + (floats)numbers[2] * second;
}

/* One coordinate of a candidate's point is a lot, which picks a triangle by its area, and how far out from
 * the first corner it is; the other is its way across. So density does not depend on how a mesh is
 * triangulated. */
LANES_INLINE void perch_on(const chunk_inputs *inputs, const triangle_table *table, const seeds *seeds,
                           words id, sites *sites, perch *perch)
{
    const words point = sobol_point(seeds, id);
    enrol(inputs, seeds, id, sites);
    const ints lot = (ints)((point & 0xffff) << 8 | redrawn(sites->chance, 0x2545f491U) >> 24);
    const ints triangle = triangle_with(table, lot);
    words numbers[TRIANGLE_NUMBERS];
#pragma GCC unroll 6
    for (int i = 0; i < TRIANGLE_CELLS; i++) {
        const ints places = triangle * TRIANGLE_CELLS + i;
        gather_cells(table->cells, &places, numbers + 4 * i);
    }

    const floats lots_in = to_floats(lot - (ints)gather(table->first_lots, triangle)) + 0.5F;
    const floats out = root_of(lesser(lots_in * (floats)numbers[TRIANGLE_PER_LOT], all_floats(1)));
    const floats second = out * ((to_floats((ints)(point >> 16)) + 0.5F) * 0x1p-16F);
    const floats first = out - second;
    for (int i = 0; i < 3; i++)
        perch->root[i] = across_triangle(numbers + TRIANGLE_ROOT + 3 * i, first, second);
    for (int i = 0; i < 2; i++) {
        perch->texel[i] = across_triangle(numbers + TRIANGLE_TEXEL + 3 * i, first, second);
        perch->plane[i] = magnitude(across_triangle(numbers + TRIANGLE_PLANE + 3 * i, first, second));
    }
    sites->y = perch->root[1];
    sites->stance = numbers[TRIANGLE_STANCE];
    sites->alive &= (ints)numbers[TRIANGLE_GROWS] & (sites->y >= inputs->min_altitude_m) &
                    (sites->y <= inputs->max_altitude_m);
}

LANES_INLINE sites *seen_at(sites *sites, floats x, floats z)
{
    sites->x = x;
    sites->z = z;
    return sites;
}

LANES_INLINE void scale_by_mask(sites *sites)
{
    sites->influences[INFLUENCE_HEIGHT] *= between(all_floats(FRINGE_HEIGHT), all_floats(1),
                                                   clamped(sites->influences[INFLUENCE_DENSITY], 0, 1));
}

#endif
