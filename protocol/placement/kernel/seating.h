/* The stages that read a terrain's heights and maps at each root. */
#ifndef SWARD_KERNEL_SEATING_H
#define SWARD_KERNEL_SEATING_H

#include "placement/kernel/rows.h"
#include "placement/kernel/sites.h"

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

LANES_INLINE words stance_on(floats gradient_x, floats gradient_z)
{
    const floats scale = -127.0F / (magnitude(gradient_x) + magnitude(gradient_z) + 1);
    const ints x = to_ints(gradient_x * scale + 256.5F);
    const ints z = to_ints(gradient_z * scale + 256.5F);
    return ((words)x & 255) << 16 | (words)z << 24;
}

LANES_INLINE void find_footings(const kernel_job *job, sites *sites)
{
    if (job->control_window->samples.count > 1)
        sites->in_control = footing_in(job->control_window, sites, 0);
    if (job->inputs->heights.samples.count > 1)
        sites->in_heights = footing_in(&job->inputs->heights, sites, 1);
}

/* Puts each root on the triangle under it, and drops those on holes or outside the limits. */
LANES_INLINE void seat(const kernel_job *job, sites *sites)
{
    const chunk_inputs *inputs = job->inputs;
    const window *window = &inputs->heights;
    if (window->samples.count == 1) {
        sites->y = all_floats(job->heights[0].metres[0]);
        sites->stance = (words){0};
    } else {
        /* A triangle has the two ends of the diagonal, and a corner at which its legs meet. The other
         * diagonal is the main one, mirrored in X. */
        words corners[4];
        gather_cells(job->heights, &sites->in_heights.place, corners);
        const floats u = inputs->diagonal ? 1 - sites->in_heights.u : sites->in_heights.u;
        const floats v = sites->in_heights.v;
        const mask x_leads = u >= v;
        const floats start = (floats)corners[0];
        const floats corner = pick(x_leads, (floats)corners[1], (floats)corners[2]);
        const floats end = (floats)corners[3];
        const floats rise_u = pick(x_leads, corner - start, end - corner);
        const floats rise_v = pick(x_leads, end - corner, corner - start);
        const floats gradient_x =
            rise_u * (inputs->diagonal ? -window->axes[0].per_m : window->axes[0].per_m);
        const floats gradient_z = rise_v * window->axes[1].per_m;

        sites->y = start + rise_u * u + rise_v * v;
        sites->stance = stance_on(gradient_x, gradient_z);
        sites->alive &= (greater(greater(start, corner), end) < TERRAIN_HOLE) &
                        (gradient_x * gradient_x + gradient_z * gradient_z <= inputs->max_gradient_squared);
    }
    sites->alive &= (sites->y >= inputs->min_altitude_m) & (sites->y <= inputs->max_altitude_m);
}

LANES_INLINE floats byte_of(words quad, int index)
{
    return to_floats((ints)(quad >> 8 * index & 255));
}

LANES_INLINE floats filtered(words quad, const footing *at)
{
    return between(between(byte_of(quad, 0), byte_of(quad, 1), at->u),
                   between(byte_of(quad, 2), byte_of(quad, 3), at->u), at->v);
}

LANES_INLINE void read_maps(const kernel_job *job, sites *sites)
{
    const window *windows = job->inputs->influences;
    words quads[4] = {0};
    floats bytes[INFLUENCE_COUNT];
    if (job->control_window->samples.count > 1)
        gather_cells(job->control, &sites->in_control.place, quads);
#pragma GCC unroll 3
    for (influence which = 0; which < INFLUENCE_COVER; which++)
        bytes[which] = windows[which].samples.count > 1
                           ? filtered(quads[which], &sites->in_control)
                           : all_floats((float)(job->control[0].words[which] & 255));

    bytes[INFLUENCE_COVER] = all_floats((float)(job->cover[0] & 255));
    if (windows[INFLUENCE_COVER].samples.count > 1) {
        const footing at = footing_in(&windows[INFLUENCE_COVER], sites, 0);
        bytes[INFLUENCE_COVER] = filtered(gather(job->cover, at.place), &at);
    }

    /* Height has 128 steps up to 1, and 127 from there to 2. */
#pragma GCC unroll 4
    for (influence which = 0; which < INFLUENCE_COUNT; which++)
        sites->influences[which] = which == INFLUENCE_HEIGHT ? greater(bytes[which] * (1.0F / 128),
                                                                       (bytes[which] - 1) * (1.0F / 127))
                                                             : bytes[which] * (1.0F / 255);
}

LANES_INLINE ints presets_under(const kernel_job *job, const sites *sites)
{
    const window *window = &job->inputs->presets;
    if (window->samples.count == 1)
        return all_ints((int32_t)(job->presets[0] & 255));
    return (ints)(gather(job->presets, footing_in(window, sites, 0).place) & 255);
}

#endif
