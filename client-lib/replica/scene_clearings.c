/* Where volumes leave the ground bare. The answer comes from the very stage that removes their blades. */
#include "replica/scene.h"
#include "sward/looks.h"

#include "base/exact.h"
#include "base/sized.h"

#define LANES 1
#include "placement/kernel/volumes.h"

#include <stdlib.h>
#include <string.h>

static bool clears(const volume *volume)
{
    return !is_none(volume->density) || !is_none(volume->height);
}

bool sward_scene_clearing(const sward_scene *scene, uint32_t volume, sward_clearing *clearing)
{
    const struct volume *found = (const void *)catalog_find(scene->level->catalogs[ENTITY_VOLUME], volume);
    if (!found || !clears(found))
        return false;
    const hash128 settings = hash_bytes(&found->shape, sizeof *found - offsetof(struct volume, shape));
    const bounds box = volume_bounds(found);
    sward_clearing whole = {
        .volume = volume,
        .revision = hash_pair(settings, entity_attachment_hash(&found->entity, VOLUME_POINTS)).low};
    memcpy(whole.low, box.low, sizeof box.low);
    memcpy(whole.high, box.high, sizeof box.high);
    copy_sized(clearing, clearing->size, &whole, sizeof whole);
    return true;
}

typedef struct reading {
    const sward_scene *scene;
    const surface *terrain;
    double texel_m[2];
    texel_rect texels;
    uint8_t *bytes;
    buffer places;
} reading;

static uint8_t density_after(const chunk_inputs *inputs, sites site, float density)
{
    const volume_input *volumes = inputs_items(inputs, inputs->volumes);
    site.influences[INFLUENCE_DENSITY] = all_floats(density);
    site.influences[INFLUENCE_HEIGHT] = all_floats(1);
    for (uint32_t i = 0; i < inputs->volumes.count; i++)
        apply_volume(inputs, &volumes[i], &site);
    const floats grown = clamped(site.influences[INFLUENCE_DENSITY], 0, 1) *
                         clamped(site.influences[INFLUENCE_HEIGHT] * 16, 0, 1);
    return (uint8_t)exact_round(UINT8_MAX * grown[0]);
}

/* Looking up the ground is the dear part, and roads that reach every height can do without it. */
static bool needs_heights(const chunk_inputs *inputs)
{
    const volume_input *volumes = inputs_items(inputs, inputs->volumes);
    for (uint32_t i = 0; i < inputs->volumes.count; i++)
        if (volumes[i].half_m[1] < UNBOUNDED)
            return true;
    return false;
}

static void read_texels(const reading *reading, const chunk_inputs *inputs, texel_rect texels)
{
    const double *origin = reading->terrain->origin;
    const bool is_solid = needs_heights(inputs);
    for (int32_t row = texels.z0; row < texels.z1; row++) {
        for (int32_t column = texels.x0; column < texels.x1; column++) {
            const double x = (column + 0.5) * reading->texel_m[0], z = (row + 0.5) * reading->texel_m[1];
            double y = origin[1];
            if (is_solid && !sward_scene_ground(reading->scene, reading->terrain->entity.id, origin[0] + x,
                                                origin[2] + z, &y))
                continue;
            const sites site = {.x = {(float)x}, .y = {(float)(y - origin[1])}, .z = {(float)z}};
            uint8_t *texel = reading->bytes + 2 * rect_index(reading->texels, column, row);
            texel[0] = density_after(inputs, site, 1);
            texel[1] = density_after(inputs, site, 0);
        }
    }
}

/* The first texel whose centre is in a chunk, or past it. */
static int32_t first_texel(const reading *reading, int axis, int32_t chunk)
{
    return exact_ceil(chunk * reading->terrain->chunk_m / reading->texel_m[axis] - 0.5);
}

static sward_status read_chunk(reading *reading, int32_t x, int32_t z, sward_error *error)
{
    const level *level = reading->scene->level;
    const texel_rect texels = rect_intersection(
        reading->texels, (texel_rect){first_texel(reading, 0, x), first_texel(reading, 1, z),
                                      first_texel(reading, 0, x + 1), first_texel(reading, 1, z + 1)});
    const bounds reach = terrain_chunk_bounds(reading->terrain, x, z);
    if (rect_is_empty(texels) || volume_index_find(level->volumes, &reach, &reading->places) == 0)
        return reading->places.failed ? out_of_memory(error) : SWARD_OK;

    chunk_inputs *inputs;
    const uint32_t number = (uint32_t)rect_index(terrain_chunks(reading->terrain), x, z);
    TRY(chunk_inputs_gather(level, reading->terrain, number, &inputs, error));
    if (inputs->volumes.count > 0)
        read_texels(reading, inputs, texels);
    free(inputs);
    return SWARD_OK;
}

sward_status sward_scene_read_clearings(const sward_scene *scene, uint32_t surface, sward_grid grid,
                                        sward_rect texels, uint8_t *bytes, sward_error *error)
{
    const struct surface *terrain = level_surface(scene->level, surface);
    if (!terrain || surface_is_sector(terrain))
        return failure(error, SWARD_NOT_FOUND, "the scene has no terrain %u", surface);
    if (!rect_encloses((rect){0, 0, grid.width, grid.height}, rect_from_public(texels)))
        return failure(error, SWARD_INVALID, "%d,%d to %d,%d is not a rectangle within %d x %d texels",
                       texels.x0, texels.z0, texels.x1, texels.z1, grid.width, grid.height);
    const double x_m = terrain->size_m[0] / grid.width, z_m = terrain->size_m[1] / grid.height;
    reading reading = {scene, terrain, {x_m, z_m}, rect_from_public(texels), bytes, {0}};
    for (size_t i = 0; i < 2 * rect_area(reading.texels); i++)
        bytes[i] = i % 2 ? 0 : UINT8_MAX;

    const double *origin = terrain->origin;
    const chunk_rect chunks = terrain_chunks_in(
        terrain, (bounds){{origin[0] + texels.x0 * x_m, -UNBOUNDED, origin[2] + texels.z0 * z_m},
                          {origin[0] + texels.x1 * x_m, UNBOUNDED, origin[2] + texels.z1 * z_m}});
    sward_status status = SWARD_OK;
    for (int32_t z = chunks.z0; z < chunks.z1; z++)
        for (int32_t x = chunks.x0; x < chunks.x1 && status == SWARD_OK; x++)
            status = read_chunk(&reading, x, z, error);
    buffer_free(&reading.places);
    return status;
}
