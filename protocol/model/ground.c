#include "model/ground.h"

#include "base/exact.h"

#include <string.h>

ground_layout ground_layout_of(const surface *surface)
{
    const layer *cover = &surface->channels[SWARD_CHANNEL_COVER];
    if (!layer_exists(cover)) {
        const layer_shape shape = surface_map_shape(surface, SWARD_CHANNEL_DRYNESS);
        return (ground_layout){shape.width, shape.height, 1, {3}, 1 << 0, 1 << 1};
    }
    ground_layout layout = {cover->shape.width,
                            cover->shape.height,
                            1,
                            {1},
                            (unsigned)surface->living_layers,
                            (unsigned)surface->dead_layers};
    for (int i = 0; i < GROUND_LAYERS; i++) {
        if (layer_exists(&surface->channels[SWARD_CHANNEL_GROUND_0 + i])) {
            layout.file_count = (size_t)i / 4 + 1;
            layout.channels[i / 4] = i % 4 + 1;
        }
    }
    return layout;
}

/* Where the centre of one of `count` texels falls among `side` others. */
typedef struct filter_tap {
    int32_t before, after;
    double share;
} filter_tap;

static filter_tap tap_at(int32_t texel, int32_t count, int32_t side)
{
    const double position = exact_clamp((texel + 0.5) * side / count - 0.5, 0, side - 1);
    const int32_t before = exact_floor(position);
    return (filter_tap){before, min_i32(before + 1, side - 1), position - before};
}

static double filtered(const uint8_t *row, filter_tap tap)
{
    return row[tap.before] + (row[tap.after] - row[tap.before]) * tap.share;
}

static int sum_of(const uint8_t *weights, size_t stride, unsigned layers)
{
    int sum = 0;
    for (size_t i = 0; i < GROUND_LAYERS; i++)
        sum += layers >> i & 1 ? weights[i * stride] : 0;
    return sum;
}

/* Makes some layers of a texel add up to `total`, in the proportions that they have as far as bytes allow. */
static void share_out(uint8_t *weights, size_t stride, unsigned layers, int total)
{
    const int sum = sum_of(weights, stride, layers);
    int left = total;
    for (size_t i = 0; i < GROUND_LAYERS && sum > 0; i++) {
        if (layers >> i & 1) {
            weights[i * stride] = (uint8_t)min_i32(weights[i * stride] * total / sum, UINT8_MAX);
            left -= weights[i * stride];
        }
    }
    /* What rounding left over goes to the layers that have some, before any that have none. */
    for (int least = 1; least >= 0; least--) {
        for (size_t i = 0; i < GROUND_LAYERS; i++) {
            const int more = layers >> i & 1 && weights[i * stride] >= least
                                 ? min_i32(left, UINT8_MAX - weights[i * stride])
                                 : 0;
            weights[i * stride] = (uint8_t)(weights[i * stride] + more);
            left -= more;
        }
    }
}

static void divide_grass(const ground_layout *layout, uint8_t *weights, double dryness)
{
    const size_t stride = (size_t)layout->width;
    const int was_dead = sum_of(weights, stride, layout->dead);
    const int grass = sum_of(weights, stride, layout->living) + was_dead;

    /* A texel whose own dead share gives this dryness is left exactly as it came. */
    if (grass == 0 || exact_round(255.0 * was_dead / grass) == exact_round(dryness))
        return;
    const int dead =
        max_i32(min_i32(exact_round(grass * dryness / 255), UINT8_MAX * __builtin_popcount(layout->dead)),
                grass - UINT8_MAX * __builtin_popcount(layout->living));
    share_out(weights, stride, layout->dead, dead);
    share_out(weights, stride, layout->living, grass - dead);
}

bool ground_read_row(const surface *surface, int32_t z, uint8_t *weights)
{
    const ground_layout layout = ground_layout_of(surface);
    const size_t width = (size_t)layout.width;
    bool whole = true;
    memset(weights, 0, width * GROUND_LAYERS);
    if (!layer_exists(&surface->channels[SWARD_CHANNEL_COVER]))
        memset(weights, UINT8_MAX, width);
    for (size_t i = 0; i < GROUND_LAYERS; i++) {
        const layer *layer = &surface->channels[SWARD_CHANNEL_GROUND_0 + i];
        if (layer_exists(layer))
            whole &= layer_read(layer, (texel_rect){0, z, layout.width, z + 1}, weights + i * width);
    }

    const layer *map = &surface->channels[SWARD_CHANNEL_DRYNESS];
    const layer neutral = {.shape = {1, 1, SAMPLE_U8, 0}};
    const layer *dryness = layer_exists(map) ? map : &neutral;
    const filter_tap down = tap_at(z, layout.height, dryness->shape.height);
    uint8_t upper[LAYER_MAX_SIDE], lower[LAYER_MAX_SIDE];
    whole &= layer_read(dryness, (texel_rect){0, down.before, dryness->shape.width, down.before + 1}, upper);
    whole &= layer_read(dryness, (texel_rect){0, down.after, dryness->shape.width, down.after + 1}, lower);
    for (int32_t x = 0; x < layout.width && layout.dead != 0; x++) {
        const filter_tap across = tap_at(x, layout.width, dryness->shape.width);
        const double above = filtered(upper, across);
        divide_grass(&layout, weights + x, above + (filtered(lower, across) - above) * down.share);
    }
    return whole;
}
