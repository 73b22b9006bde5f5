#include "render/maps.h"

#include <string.h>

/* Maps are staged this many rows at a time. */
#define BAND_ROWS 64

static int32_t strides_in(const map_texture *map, int32_t texels)
{
    return (texels + map->stride - 1) / map->stride;
}

static GLint filter_of(const map_texture *map)
{
    return map->channel == SWARD_CHANNEL_PRESETS ? GL_NEAREST : GL_LINEAR;
}

void map_texture_review(map_texture *map, uploader *uploader, uint8_t neutral)
{
    sward_grid grid;
    if (!sward_scene_grid(uploader->scene, map->surface, map->channel, &grid))
        grid = (sward_grid){0};
    if (map->texture && grid.width == map->texels.x1 && grid.height == map->texels.z1 &&
        neutral == map->neutral)
        return;

    GLint largest = 2048;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    map->texels = (texel_rect){0, 0, grid.width, grid.height};
    map->neutral = neutral;
    map->stride = 1 + (max_i32(grid.width, grid.height) - 1) / largest;
    map->painted = false;
    map->stale = (stale_texels){1, {map->texels}};
    texture_replace(&map->texture, GL_R8, 1, 1, filter_of(map));
    upload_texels(uploader, GL_R8, (texel_rect){0, 0, 1, 1}, &neutral);
}

/* Stages `band`, which counts in the texture's texels. */
static sward_status stage_band(const map_texture *map, uploader *uploader, texel_rect band, uint8_t **bytes,
                               sward_error *error)
{
    const int32_t stride = map->stride;
    const texel_rect read = {band.x0 * stride, band.z0 * stride, (band.x1 - 1) * stride + 1,
                             (band.z1 - 1) * stride + 1};
    uint8_t *staged = *bytes = uploader_stage(uploader, rect_area(read));
    if (!staged)
        return out_of_memory(error);
    TRY(sward_scene_read_texels(uploader->scene, map->surface, map->channel,
                                (sward_rect){read.x0, read.z0, read.x1, read.z1}, staged, error));
    for (int32_t z = band.z0; stride > 1 && z < band.z1; z++)
        for (int32_t x = band.x0; x < band.x1; x++)
            staged[rect_index(band, x, z)] = staged[rect_index(read, x * stride, z * stride)];
    return SWARD_OK;
}

static bool all_are(const uint8_t *bytes, size_t count, uint8_t value)
{
    return bytes[0] == value && memcmp(bytes, bytes + 1, count - 1) == 0;
}

/* Gives the map a texture of its full size, all of which is then stale. */
static void begin_painting(map_texture *map)
{
    texture_replace(&map->texture, GL_R8, strides_in(map, map->texels.x1), strides_in(map, map->texels.z1),
                    filter_of(map));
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
            upload_texels(uploader, GL_R8, band, bytes);
        } else if (!all_are(bytes, rect_area(band), map->neutral)) {
            begin_painting(map);
            return SWARD_OK;
        }
    }
    map->stale.count--;
    return SWARD_OK;
}

sward_status map_texture_update(map_texture *map, uploader *uploader, sward_error *error)
{
    while (map->stale.count > 0) {
        glBindTexture(GL_TEXTURE_2D, map->texture);
        TRY(update_last_rect(map, uploader, error));
    }
    return SWARD_OK;
}

void map_texture_free(map_texture *map)
{
    glDeleteTextures(1, &map->texture);
}
