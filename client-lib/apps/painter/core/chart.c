#include "apps/painter/core/chart.h"

#include "model/sector.h"
#include "sward/sector.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* For each byte away from neutral. */
#define OPACITY_PER_STEP 6

typedef uint8_t colour[4];

/* For bytes 0, 128 and 255. Height and wind are grey where they are neutral. */
static const uint8_t ramps[CONTROL_CHANNELS][3][3] = {
    [SWARD_CHANNEL_DENSITY] = {{22, 24, 28}, {48, 122, 92}, {158, 222, 112}},
    [SWARD_CHANNEL_HEIGHT] = {{34, 74, 168}, {128, 132, 136}, {255, 196, 84}},
    [SWARD_CHANNEL_DRYNESS] = {{30, 62, 50}, {160, 132, 56}, {255, 226, 150}},
    [SWARD_CHANNEL_WIND] = {{92, 44, 120}, {128, 132, 136}, {120, 232, 255}},
};

static void colour_of(sward_channel channel, int byte, colour made)
{
    for (int i = 0; i < 3; i++) {
        if (channel == SWARD_CHANNEL_PRESETS) {
            /* The golden angle keeps the hues of near ids far apart. */
            made[i] = byte == 0 ? 24 : (uint8_t)(150 + 60 * cos(byte * 2.39996 - i * 2 * M_PI / 3));
            continue;
        }
        const int low = ramps[channel][byte / 128][i], high = ramps[channel][byte / 128 + 1][i];
        made[i] = (uint8_t)(low + (high - low) * (byte % 128) / 127);
    }
}

static int32_t texel_at(double from, double to, int index, int side, int32_t count)
{
    return (int32_t)fmax(0, fmin((from + (to - from) * (index + 0.5) / side) * count, count - 1));
}

void chart_palette_of(const surface *surface, sward_channel channel, bool neutral_is_clear,
                      chart_palette palette)
{
    const uint8_t neutral = surface_neutral(surface, channel);
    for (int byte = 0; byte < 256; byte++) {
        const int opacity = abs(byte - neutral) * (channel == SWARD_CHANNEL_PRESETS ? 255 : OPACITY_PER_STEP);
        colour_of(channel, byte, palette[byte]);
        palette[byte][3] = neutral_is_clear && opacity < 255 ? (uint8_t)opacity : 255;
    }
}

bool chart_paint(const sward_scene *scene, const surface *terrain, sward_channel channel,
                 const double part[4], int side, bool neutral_is_clear, buffer *rgba)
{
    chart_palette palette;
    chart_palette_of(terrain, channel, neutral_is_clear, palette);
    sward_grid grid;
    if (!sward_scene_grid(scene, terrain->entity.id, channel, &grid))
        grid.width = grid.height = 1;
    buffer_clear(rgba);
    uint8_t *out = buffer_extend(rgba, (size_t)side * (size_t)side * sizeof(colour));
    uint8_t *row = out ? malloc((size_t)grid.width) : NULL;
    if (!row)
        return false;

    memset(row, surface_neutral(terrain, channel), (size_t)grid.width);
    const int32_t first = texel_at(part[0], part[2], 0, side, grid.width);
    const int32_t last = texel_at(part[0], part[2], side - 1, side, grid.width);
    for (int j = 0; j < side; j++) {
        const int32_t z = texel_at(part[1], part[3], j, side, grid.height);
        sward_scene_read_texels(scene, terrain->entity.id, channel, (sward_rect){first, z, last + 1, z + 1},
                                row + first, NULL);
        for (int i = 0; i < side; i++, out += sizeof(colour))
            memcpy(out, palette[row[texel_at(part[0], part[2], i, side, grid.width)]], sizeof(colour));
    }
    free(row);
    return true;
}

static void colour_by_position(const float metres[3], const bounds *box, colour made)
{
    for (int i = 0; i < 3; i++)
        made[i] =
            (uint8_t)(255 *
                      fmax(0, fmin((metres[i] - box->low[i]) / fmax(box->high[i] - box->low[i], 1e-3), 1)));
    made[3] = 255;
}

static int32_t texel_along(int32_t from, int32_t to, int index, int side)
{
    return from + (int32_t)((to - from) * (index + 0.5) / side);
}

static bool chart_positions(const sward_scene *scene, const surface *sector, texel_rect part, int side,
                            buffer *rgba)
{
    const int32_t width = sector->sector->used.x1;
    buffer_clear(rgba);
    uint8_t *out = buffer_extend(rgba, (size_t)side * (size_t)side * sizeof(colour));
    float(*row)[3] = out ? malloc((size_t)width * sizeof *row) : NULL;
    if (!row)
        return false;

    for (int j = 0; j < side; j++) {
        const int32_t z = texel_along(part.z0, part.z1, j, side);
        const bool is_read =
            sward_scene_read_positions(scene, sector->entity.id, (sward_rect){0, z, width, z + 1}, row[0],
                                       NULL) == SWARD_OK;
        for (int i = 0; i < side; i++, out += sizeof(colour)) {
            const int32_t x = texel_along(part.x0, part.x1, i, side);
            memset(out, 0, sizeof(colour));
            if (is_read && x >= 0 && x < width && !isnan(row[x][0]))
                colour_by_position(row[x], &sector->sector->bounds, out);
        }
    }
    free(row);
    return true;
}

bool chart_atlas(const sward_scene *scene, const surface *sector, int channel, texel_rect part, int side,
                 buffer *rgba)
{
    if (channel == CHART_POSITIONS)
        return chart_positions(scene, sector, part, side, rgba);
    const double width = sector->sector->used.x1, height = sector->sector->used.z1;
    const double shares[4] = {part.x0 / width, part.z0 / height, part.x1 / width, part.z1 / height};
    return chart_paint(scene, sector, (sward_channel)channel, shares, side, false, rgba);
}
