#include "render/maps.h"

#include "render/settings.h"
#include "sward/sector.h"

#include <string.h>

/* Maps are staged this many rows at a time. */
#define BAND_ROWS 64

#define GROUND_LAYERS (SWARD_CHANNEL_COUNT - SWARD_CHANNEL_GROUND_0)

/* What volumes clear is sampled this finely, on up to this many texels a side. */
#define CLEARING_TEXEL_M 0.25
#define MOST_CLEARING_TEXELS 4096

static const struct {
    sward_channel channel; /* whose grid it has */
    GLenum format;
    uint8_t neutral;
} kinds[] = {
    [UNIT_DENSITY] = {SWARD_CHANNEL_DENSITY, GL_R8, 255},  [UNIT_DRYNESS] = {SWARD_CHANNEL_DRYNESS, GL_R8, 0},
    [UNIT_WIND] = {SWARD_CHANNEL_WIND, GL_R8, 128},        [UNIT_PRESETS] = {SWARD_CHANNEL_PRESETS, GL_R8, 0},
    [UNIT_COVER] = {SWARD_CHANNEL_COVER, GL_R8, 255},      [UNIT_LAYERS] = {SWARD_CHANNEL_COVER, GL_RGBA8, 0},
    [UNIT_CLEARINGS] = {SWARD_CHANNEL_COUNT, GL_RG8, 255},
};

static int32_t strides_in(const map_texture *map, int32_t texels)
{
    return (texels + map->stride - 1) / map->stride;
}

static void replace_texture(map_texture *map, int32_t width, int32_t height)
{
    texture_replace(&map->texture, kinds[map->unit].format, width, height,
                    map->unit == UNIT_PRESETS ? GL_NEAREST : GL_LINEAR);
}

static void shrink_to_neutral(map_texture *map, uploader *uploader)
{
    map->painted = false;
    map->witness[0] = map->witness[1] = 0;
    replace_texture(map, 1, 1);
    upload_texels(uploader, kinds[map->unit].format, (texel_rect){0, 0, 1, 1}, (uint8_t[4]){map->neutral});
}

static uint32_t bare_layers(settings surface)
{
    const uint32_t grass =
        (uint32_t)setting_number(surface, "living-layers") | (uint32_t)setting_number(surface, "dead-layers");
    uint32_t layers = 0;
    sward_grid grid;
    for (unsigned i = 0; i < GROUND_LAYERS; i++)
        layers |= (uint32_t)sward_scene_grid(surface.scene, surface.id, SWARD_CHANNEL_GROUND_0 + i, &grid)
                  << i;
    return layers & ~grass;
}

static sward_grid clearing_grid(settings surface)
{
    double size_m[3];
    setting_numbers(surface, "size", size_m);
    return (sward_grid){.width = (int32_t)fmin(ceil(size_m[0] / CLEARING_TEXEL_M), MOST_CLEARING_TEXELS),
                        .height = (int32_t)fmin(ceil(size_m[1] / CLEARING_TEXEL_M), MOST_CLEARING_TEXELS)};
}

static uint8_t neutral_of(texture_unit unit, settings surface)
{
    if (unit == UNIT_PRESETS)
        return (uint8_t)setting_number(surface, "default-preset");
    return unit == UNIT_DENSITY && sward_scene_is_sector(surface.scene, surface.id) ? 0 : kinds[unit].neutral;
}

void map_texture_review(map_texture *map, uploader *uploader, bool level_has_clearings)
{
    const settings surface = {uploader->scene, SWARD_KIND_SURFACE, map->surface};
    const uint8_t neutral = neutral_of(map->unit, surface);
    const uint32_t layers = map->unit == UNIT_LAYERS ? bare_layers(surface) : 0;
    sward_grid grid;
    if (map->unit == UNIT_CLEARINGS && level_has_clearings)
        grid = clearing_grid(surface);
    else if (!sward_scene_grid(uploader->scene, map->surface, kinds[map->unit].channel, &grid))
        grid = (sward_grid){0};
    if (map->texture && grid.width == map->texels.x1 && grid.height == map->texels.z1 &&
        neutral == map->neutral && layers == map->layers)
        return;

    GLint largest = 2048;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    map->texels = (texel_rect){0, 0, grid.width, grid.height};
    map->neutral = neutral;
    map->layers = layers;
    map->stride = 1 + (max_i32(grid.width, grid.height) - 1) / largest;
    map->stale = (stale_texels){1, {map->texels}};
    shrink_to_neutral(map, uploader);
}

void map_texture_note(map_texture *map, const sward_event *event)
{
    if (map->unit == UNIT_LAYERS ? event->channel >= SWARD_CHANNEL_GROUND_0
                                 : event->channel == kinds[map->unit].channel)
        stale_add(&map->stale,
                  (texel_rect){event->texels.x0, event->texels.z0, event->texels.x1, event->texels.z1});
}

/* The first three layers have a byte each, and the rest share the fourth. `bytes` has room for five a texel.
 */
static sward_status read_layers(const map_texture *map, const sward_scene *scene, sward_rect texels,
                                size_t count, uint8_t *bytes, sward_error *error)
{
    uint8_t *weights = bytes + 4 * count;
    memset(bytes, 0, 4 * count);
    size_t byte = 0;
    for (unsigned layer = 0; layer < GROUND_LAYERS; layer++) {
        if (!(map->layers >> layer & 1))
            continue;
        TRY(sward_scene_read_texels(scene, map->surface, SWARD_CHANNEL_GROUND_0 + layer, texels, weights,
                                    error));
        for (size_t i = 0; i < count; i++)
            bytes[4 * i + byte] = (uint8_t)min_i32(bytes[4 * i + byte] + weights[i], UINT8_MAX);
        byte += byte < 3;
    }
    return SWARD_OK;
}

static sward_status read_texels(const map_texture *map, const sward_scene *scene, texel_rect read,
                                uint8_t *bytes, sward_error *error)
{
    const sward_rect texels = {read.x0, read.z0, read.x1, read.z1};
    if (map->unit == UNIT_LAYERS)
        return read_layers(map, scene, texels, rect_area(read), bytes, error);
    if (map->unit == UNIT_CLEARINGS)
        return sward_scene_read_clearings(scene, map->surface,
                                          (sward_grid){.width = map->texels.x1, .height = map->texels.z1},
                                          texels, bytes, error);
    return sward_scene_read_texels(scene, map->surface, kinds[map->unit].channel, texels, bytes, error);
}

/* Stages `band`, which counts in the texture's texels. */
static sward_status stage_band(const map_texture *map, uploader *uploader, texel_rect band, uint8_t **bytes,
                               sward_error *error)
{
    const int32_t stride = map->stride;
    const size_t size = texel_size(kinds[map->unit].format);
    const texel_rect read = {band.x0 * stride, band.z0 * stride, (band.x1 - 1) * stride + 1,
                             (band.z1 - 1) * stride + 1};
    uint8_t *staged = *bytes = uploader_stage(uploader, rect_area(read) * (size + 1));
    if (!staged)
        return out_of_memory(error);
    TRY(read_texels(map, uploader->scene, read, staged, error));
    for (int32_t z = band.z0; stride > 1 && z < band.z1; z++)
        for (int32_t x = band.x0; x < band.x1; x++)
            memmove(staged + size * rect_index(band, x, z),
                    staged + size * rect_index(read, x * stride, z * stride), size);
    return SWARD_OK;
}

static bool all_neutral(const map_texture *map, const uint8_t *bytes, size_t count)
{
    const size_t size = texel_size(kinds[map->unit].format);
    return memcmp(bytes, (uint8_t[4]){map->neutral}, size) == 0 &&
           memcmp(bytes, bytes + size, (count - 1) * size) == 0;
}

/* Gives the map a texture of its full size, all of which is then stale. */
static void begin_painting(map_texture *map)
{
    replace_texture(map, strides_in(map, map->texels.x1), strides_in(map, map->texels.z1));
    map->painted = true;
    map->stale = (stale_texels){1, {map->texels}};
}

static sward_status update_last_rect(map_texture *map, uploader *uploader, sward_error *error)
{
    const texel_rect stale = rect_intersection(map->stale.rects[map->stale.count - 1], map->texels);
    const texel_rect texels = {strides_in(map, stale.x0), strides_in(map, stale.z0),
                               strides_in(map, stale.x1), strides_in(map, stale.z1)};
    for (int32_t z = texels.z0; texels.x0 < texels.x1 && z < texels.z1; z += BAND_ROWS) {
        const texel_rect band = {texels.x0, z, texels.x1, min_i32(z + BAND_ROWS, texels.z1)};
        uint8_t *bytes;
        TRY(stage_band(map, uploader, band, &bytes, error));
        if (map->painted) {
            upload_texels(uploader, kinds[map->unit].format, band, bytes);
        } else if (!all_neutral(map, bytes, rect_area(band))) {
            begin_painting(map);
            return SWARD_OK;
        }
    }
    map->stale.count--;
    return SWARD_OK;
}

/* Of a map of single bytes. It is searched only when the paint at its witness has gone. */
static sward_status shrink_if_neutral(map_texture *map, uploader *uploader, sward_error *error)
{
    const int32_t width = strides_in(map, map->texels.x1), height = strides_in(map, map->texels.z1);
    int32_t *at = map->witness;
    uint8_t *bytes;
    TRY(stage_band(map, uploader, (texel_rect){at[0], at[1], at[0] + 1, at[1] + 1}, &bytes, error));
    if (*bytes != map->neutral)
        return SWARD_OK;
    for (int32_t row = 0; row < height; row++) {
        at[1] = (at[1] + 1) % height;
        TRY(stage_band(map, uploader, (texel_rect){0, at[1], width, at[1] + 1}, &bytes, error));
        if (all_neutral(map, bytes, (size_t)width))
            continue;
        for (at[0] = 0; bytes[at[0]] == map->neutral;)
            at[0]++;
        return SWARD_OK;
    }
    shrink_to_neutral(map, uploader);
    return SWARD_OK;
}

sward_status map_texture_update(map_texture *map, uploader *uploader, sward_error *error)
{
    const bool may_shrink = map->stale.count > 0 && (map->unit == UNIT_DRYNESS || map->unit == UNIT_WIND);
    while (map->stale.count > 0) {
        glBindTexture(GL_TEXTURE_2D, map->texture);
        TRY(update_last_rect(map, uploader, error));
    }
    return may_shrink && map->painted ? shrink_if_neutral(map, uploader, error) : SWARD_OK;
}

void map_texture_free(map_texture *map)
{
    glDeleteTextures(1, &map->texture);
}
