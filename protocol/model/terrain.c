#include "model/terrain.h"

#include "base/exact.h"

/* More than float rounding can move a root on the largest terrain, as a share of its size. */
#define ROUNDING_SLACK 0x1p-21

static int32_t chunks_along(const surface *terrain, int axis)
{
    return exact_ceil(terrain->size_m[axis] / terrain->chunk_m);
}

chunk_rect terrain_chunks(const surface *terrain)
{
    return (chunk_rect){0, 0, chunks_along(terrain, 0), chunks_along(terrain, 1)};
}

uint32_t terrain_candidates(const surface *terrain)
{
    return (uint32_t)exact_ceil(terrain->density * terrain->chunk_m * terrain->chunk_m);
}

float terrain_pull_m(const surface *terrain)
{
    const double cell_m = 1 / exact_sqrt(exact_max(terrain->density, 16));
    return (float)(cell_m * terrain->clumping);
}

/* How far outside its chunk a root can lie. */
static double margin_m(const surface *terrain, int axis)
{
    return terrain_pull_m(terrain) + (terrain->size_m[axis] + terrain->chunk_m) * ROUNDING_SLACK;
}

sample_axis terrain_sample_axis(const surface *terrain, sward_channel channel, int axis)
{
    const layer_shape shape = terrain->channels[channel].shape;
    const int32_t side = axis == 0 ? shape.width : shape.height;
    /* Heights sit on the corners of cells, and texels at their centres. A preset is read unfiltered. */
    const int32_t cells = channel == SWARD_CHANNEL_TERRAIN ? side - 1 : side;
    const bool filtered = channel != SWARD_CHANNEL_TERRAIN && channel != SWARD_CHANNEL_PRESETS;
    return (sample_axis){(float)(cells / terrain->size_m[axis]), filtered ? -0.5F : 0, side - 1};
}

/* Samples or chunks along one axis: first <= i < end. */
typedef struct interval {
    int32_t first, end;
} interval;

static interval samples_between(sample_axis axis, double low_m, double high_m)
{
    const int32_t first = exact_floor((float)low_m * axis.per_m + axis.shift);
    const int32_t last = exact_floor((float)high_m * axis.per_m + axis.shift);
    /* A position on the far edge is read from the last cell, which starts one sample earlier. */
    return (interval){max_i32(0, min_i32(first, axis.last - 1)),
                      min_i32(max_i32(last, 0) + 1, axis.last) + 1};
}

static interval samples_for_chunk(const surface *terrain, sward_channel channel, int axis, int32_t chunk)
{
    const double margin = margin_m(terrain, axis);
    return samples_between(terrain_sample_axis(terrain, channel, axis), chunk * terrain->chunk_m - margin,
                           (chunk + 1) * terrain->chunk_m + margin);
}

static rect rect_from(interval x, interval z)
{
    return (rect){x.first, z.first, x.end, z.end};
}

texel_rect terrain_samples_for(const surface *terrain, sward_channel channel, int32_t chunk_x,
                               int32_t chunk_z)
{
    return rect_from(samples_for_chunk(terrain, channel, 0, chunk_x),
                     samples_for_chunk(terrain, channel, 1, chunk_z));
}

/* The first chunk whose samples end after `sample`, or start after it. Both rise with the chunk. */
static int32_t first_chunk_past(const surface *terrain, sward_channel channel, int axis, int32_t sample,
                                bool by_start)
{
    int32_t low = 0;
    for (int32_t high = chunks_along(terrain, axis); low < high;) {
        const int32_t middle = (low + high) / 2;
        const interval samples = samples_for_chunk(terrain, channel, axis, middle);
        if ((by_start ? samples.first : samples.end) > sample)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

chunk_rect terrain_chunks_under(const surface *terrain, sward_channel channel, texel_rect texels)
{
    if (rect_is_empty(texels))
        return (chunk_rect){0};
    return (chunk_rect){
        first_chunk_past(terrain, channel, 0, texels.x0, false),
        first_chunk_past(terrain, channel, 1, texels.z0, false),
        first_chunk_past(terrain, channel, 0, texels.x1 - 1, true),
        first_chunk_past(terrain, channel, 1, texels.z1 - 1, true),
    };
}

/* One axis of a box of the world, in local metres. */
static void local_extent(const surface *terrain, const bounds *box, int axis, double *low_m, double *high_m)
{
    *low_m = box->low[2 * axis] - terrain->origin[2 * axis];
    *high_m = box->high[2 * axis] - terrain->origin[2 * axis];
}

chunk_rect terrain_chunks_in(const surface *terrain, bounds box)
{
    interval chunks[2];
    for (int axis = 0; axis < 2; axis++) {
        double low_m, high_m;
        local_extent(terrain, &box, axis, &low_m, &high_m);
        chunks[axis] = (interval){exact_floor((low_m - margin_m(terrain, axis)) / terrain->chunk_m),
                                  exact_floor((high_m + margin_m(terrain, axis)) / terrain->chunk_m) + 1};
    }
    return rect_intersection(rect_from(chunks[0], chunks[1]), terrain_chunks(terrain));
}

texel_rect terrain_samples_in(const surface *terrain, sward_channel channel, bounds box)
{
    interval samples[2];
    for (int axis = 0; axis < 2; axis++) {
        double low_m, high_m;
        local_extent(terrain, &box, axis, &low_m, &high_m);
        if (high_m < 0 || low_m > terrain->size_m[axis])
            return (texel_rect){0};
        samples[axis] = samples_between(terrain_sample_axis(terrain, channel, axis), exact_max(low_m, 0),
                                        exact_min(high_m, terrain->size_m[axis]));
    }
    return rect_from(samples[0], samples[1]);
}

bounds terrain_chunk_bounds(const surface *terrain, int32_t chunk_x, int32_t chunk_z)
{
    const double radius_m = terrain->chunk_m / 2 + exact_max(margin_m(terrain, 0), margin_m(terrain, 1));
    return bounds_around(terrain->origin[0] + (chunk_x + 0.5) * terrain->chunk_m,
                         terrain->origin[2] + (chunk_z + 0.5) * terrain->chunk_m, radius_m);
}

static const struct {
    double low, high;
} sample_spans[] = {
    [SAMPLE_U8] = {0, UINT8_MAX},
    [SAMPLE_U16] = {0, UINT16_MAX},
    [SAMPLE_I16] = {INT16_MIN, INT16_MAX},
    [SAMPLE_F32] = {0, 1},
};

double terrain_exact_height(const surface *terrain, double sample)
{
    const double *range_m = terrain->height_range_m;
    if (is_none(range_m[0]))
        return sample;
    const sample_type type = terrain->channels[SWARD_CHANNEL_TERRAIN].shape.type;
    return range_m[0] + (range_m[1] - range_m[0]) * (sample - sample_spans[type].low) /
                            (sample_spans[type].high - sample_spans[type].low);
}

height_scale terrain_height_scale(const surface *terrain)
{
    const double offset = terrain_exact_height(terrain, 0);
    return (height_scale){(float)offset, (float)(terrain_exact_height(terrain, 1) - offset),
                          is_none(terrain->nodata) ? (float)UNBOUNDED : (float)terrain->nodata};
}

bounds terrain_bounds(const surface *terrain)
{
    const double *origin = terrain->origin;
    bounds box = {{origin[0], -UNBOUNDED, origin[2]},
                  {origin[0] + terrain->size_m[0], UNBOUNDED, origin[2] + terrain->size_m[1]}};
    const layer *heights = &terrain->channels[SWARD_CHANNEL_TERRAIN];
    const bool flat = hash_is_zero(layer_hash(heights));
    if (flat || heights->shape.type != SAMPLE_F32) {
        const height_scale scale = terrain_height_scale(terrain);
        const double slack_m = 0.05;
        box.low[1] = origin[1] + scale.offset - slack_m;
        box.high[1] = origin[1] + scale.offset + slack_m;
        if (!flat) {
            box.low[1] += scale.per_step * sample_spans[heights->shape.type].low;
            box.high[1] += scale.per_step * sample_spans[heights->shape.type].high;
        }
    }
    return box;
}
