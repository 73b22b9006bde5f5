/* The stage that applies volumes. */
#ifndef SWARD_KERNEL_VOLUMES_H
#define SWARD_KERNEL_VOLUMES_H

#include "placement/kernel/sites.h"

/* Each `*_depth` is the distance inward from the boundary, and negative outside. */

LANES_INLINE floats length_of(floats x, floats y, floats z)
{
    return root_of(x * x + y * y + z * z);
}

LANES_INLINE floats box_depth(const float half_m[3], const floats own[3])
{
    return lesser(lesser(half_m[0] - magnitude(own[0]), half_m[1] - magnitude(own[1])),
                  half_m[2] - magnitude(own[2]));
}

/* The boundary is exact. So is the depth in a sphere; in one that is stretched, it is a close estimate. */
LANES_INLINE floats sphere_depth(const float half_m[3], const floats own[3])
{
    const floats x = own[0] / half_m[0];
    const floats y = own[1] / half_m[1];
    const floats z = own[2] / half_m[2];
    const floats radii = greater(length_of(x, y, z), all_floats(1e-6F));
    const floats least_m =
        lesser(all_floats(half_m[0]), lesser(all_floats(half_m[1]), all_floats(half_m[2])));
    const floats steepness = length_of(x / half_m[0], y / half_m[1], z / half_m[2]);
    return (1 - radii) * pick(steepness > 1e-18F, radii / greater(steepness, all_floats(1e-18F)), least_m);
}

LANES_INLINE floats capsule_depth(const float half_m[3], const floats own[3])
{
    const floats past_shaft = greater(magnitude(own[1]) - (half_m[1] - half_m[0]), all_floats(0));
    return half_m[0] - length_of(own[0], past_shaft, own[2]);
}

LANES_INLINE floats outline_depth(const chunk_inputs *inputs, const volume_input *volume, const sites *sites)
{
    const segment_input *segments = inputs_items(inputs, volume->segments);
    floats nearest = all_floats(1e30F);
    mask inside = {0};
    for (uint32_t i = 0; i < volume->segments.count; i++) {
        const segment_input *segment = &segments[i];
        const float run_x = segment->x1 - segment->x0;
        const float run_z = segment->z1 - segment->z0;
        const float squared = run_x * run_x + run_z * run_z;
        const floats x = sites->x - segment->x0;
        const floats z = sites->z - segment->z0;
        const floats along = clamped((x * run_x + z * run_z) * (squared > 1e-12F ? 1 / squared : 0), 0, 1);
        const floats away_x = x - along * run_x;
        const floats away_z = z - along * run_z;
        nearest = lesser(nearest, away_x * away_x + away_z * away_z);

        const mask level_with = (sites->z < segment->z0) ^ (sites->z < segment->z1);
        inside ^= level_with & ((x * run_z < z * run_x) ^ (run_z < 0 ? -1 : 0));
    }
    const floats distance = root_of(nearest);
    const floats depth =
        volume->shape == SHAPE_PATH ? volume->half_m[0] - distance : pick(inside, distance, -1 - distance);
    return lesser(depth, volume->half_m[1] - magnitude(sites->y - volume->centre[1]));
}

LANES_INLINE floats volume_weight(const chunk_inputs *inputs, const volume_input *volume, const sites *sites)
{
    floats depth;
    if (volume->shape >= SHAPE_PATH) {
        depth = outline_depth(inputs, volume, sites);
    } else {
        const floats x = sites->x - volume->centre[0];
        const floats y = sites->y - volume->centre[1];
        const floats z = sites->z - volume->centre[2];
        floats own[3];
        for (int i = 0; i < 3; i++)
            own[i] = x * volume->axes[i][0] + y * volume->axes[i][1] + z * volume->axes[i][2];
        depth = volume->shape == SHAPE_BOX      ? box_depth(volume->half_m, own)
                : volume->shape == SHAPE_SPHERE ? sphere_depth(volume->half_m, own)
                                                : capsule_depth(volume->half_m, own);
    }
    return volume->blend_m > 1e-6F ? clamped(depth / volume->blend_m, 0, 1)
                                   : pick(depth >= 0, all_floats(1), all_floats(0));
}

LANES_INLINE void apply_volume(const chunk_inputs *inputs, const volume_input *volume, sites *sites)
{
    const floats weight = volume_weight(inputs, volume, sites);
    for (influence which = 0; which < INFLUENCE_COVER; which++) {
        if (!(volume->acts_on >> which & 1))
            continue;
        const floats current = sites->influences[which];
        const float authored = volume->values[which];
        const float from_neutral = which == INFLUENCE_DRYNESS ? authored : authored - 1;
        const floats next = volume->mode == MODE_MULTIPLY ? current * (1 + from_neutral * weight)
                            : volume->mode == MODE_ADD    ? current + from_neutral * weight
                                                          : current * (1 - weight) + authored * weight;
        /* However many volumes multiply, the value stays finite and clear of denormals. */
        sites->influences[which] =
            pick(magnitude(next) > 1e-12F, clamped(next, -1e12F, 1e12F), all_floats(0));
    }
}

#endif
