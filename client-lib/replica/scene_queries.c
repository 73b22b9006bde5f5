/* The public ways to read a scene. */
#include "replica/scene.h"

#include "base/exact.h"
#include "model/layout.h"
#include "sward/sector.h"

#include <math.h>
#include <string.h>

_Static_assert((int)SWARD_KIND_MESH == ENTITY_MESH && (int)SWARD_SAMPLE_F32 == SAMPLE_F32,
               "public numbers are the stored ones");

static bool is_kind(sward_kind kind)
{
    return (unsigned)kind < ENTITY_KIND_COUNT;
}

static const entity *find_entity(const sward_scene *scene, sward_kind kind, uint32_t id)
{
    return is_kind(kind) ? catalog_find(scene->level->catalogs[kind], id) : NULL;
}

uint32_t sward_scene_id(const sward_scene *scene, sward_kind kind, size_t index)
{
    const bool exists = is_kind(kind) && index < scene->level->catalogs[kind]->count;
    return exists ? scene->level->catalogs[kind]->entities[index]->id : 0;
}

sward_status sward_scene_find(const sward_scene *scene, sward_kind kind, const char *name, uint32_t *id,
                              sward_error *error)
{
    if (!is_kind(kind))
        return failure(error, SWARD_INVALID, "%d is not a sward_kind", (int)kind);
    const entity *found;
    TRY(level_find(scene->level, (entity_kind)kind, name, &found, error));
    *id = found->id;
    return SWARD_OK;
}

const char *sward_scene_name(const sward_scene *scene, sward_kind kind, uint32_t id)
{
    const entity *found = find_entity(scene, kind, id);
    return found ? found->name : NULL;
}

int sward_scene_setting(const sward_scene *scene, sward_kind kind, uint32_t id, const char *name,
                        double numbers[3])
{
    const entity *found = find_entity(scene, kind, id);
    const field *field = found ? field_find(entity_classes[found->kind]->fields, name) : NULL;
    if (!field || (kind == SWARD_KIND_SURFACE && !surface_has_field((const surface *)found, field)))
        return 0;
    const field_value value = field_get(field, found);
    if (is_none(value.numbers[0]))
        return 0;
    memcpy(numbers, value.numbers, field->count * sizeof *numbers);
    return (int)field->count;
}

static bool give_bounds(bounds box, double low[3], double high[3])
{
    memcpy(low, box.low, sizeof box.low);
    memcpy(high, box.high, sizeof box.high);
    return box.low[0] <= box.high[0];
}

bool sward_scene_bounds(const sward_scene *scene, uint32_t surface, double low[3], double high[3])
{
    const struct surface *found = level_surface(scene->level, surface);
    return found && give_bounds(surface_bounds(found), low, high);
}

bool sward_scene_chunk_bounds(const sward_scene *scene, uint32_t surface, uint32_t chunk, double low[3],
                              double high[3])
{
    const struct surface *found = level_surface(scene->level, surface);
    return found && chunk < surface_chunk_count(found) &&
           give_bounds(surface_chunk_bounds(found, chunk), low, high);
}

/* The channel, or an empty stand-in for one that painting would make. Borrowed. */
static layer channel_of(const surface *surface, sward_channel channel)
{
    if (!surface || (unsigned)channel >= SWARD_CHANNEL_COUNT)
        return (layer){0};
    if (channel < PAINTED_CHANNELS && !layer_exists(&surface->channels[channel]))
        return (layer){.shape = surface_map_shape(surface, channel)};
    return surface->channels[channel];
}

bool sward_scene_grid(const sward_scene *scene, uint32_t surface, sward_channel channel, sward_grid *grid)
{
    const struct surface *found = level_surface(scene->level, surface);
    const layer_shape shape = channel_of(found, channel).shape;
    const texel_rect used = shape.width > 0 ? surface_texels(found, channel) : (texel_rect){0};
    *grid = (sward_grid){used.x1, used.z1, (sward_sample_type)shape.type};
    return shape.width > 0 && layer_exists(&found->channels[channel]);
}

sward_status sward_scene_read_texels(const sward_scene *scene, uint32_t surface, sward_channel channel,
                                     sward_rect texels, void *samples, sward_error *error)
{
    const layer layer = channel_of(level_surface(scene->level, surface), channel);
    if (!layer_exists(&layer))
        return failure(error, SWARD_NOT_FOUND, "the scene has no surface %u with channel %d", surface,
                       (int)channel);
    if (!rect_encloses(layer_texels(&layer), rect_from_public(texels)))
        return failure(error, SWARD_INVALID, "%d,%d to %d,%d is not a rectangle within %d x %d samples",
                       texels.x0, texels.z0, texels.x1, texels.z1, layer.shape.width, layer.shape.height);
    return layer_read(&layer, rect_from_public(texels), samples) ? SWARD_OK : tiles_not_ready(error);
}

sward_status sward_scene_read_heights(const sward_scene *scene, uint32_t surface, sward_rect samples,
                                      float *metres, sward_error *error)
{
    TRY(sward_scene_read_texels(scene, surface, SWARD_CHANNEL_TERRAIN, samples, metres, error));
    const struct surface *terrain = level_surface(scene->level, surface);
    const sample_type type = terrain->channels[SWARD_CHANNEL_TERRAIN].shape.type;
    const height_scale scale = terrain_height_scale(terrain);

    /* Samples are no wider than floats, so going backward overwrites only those already converted. */
    for (size_t i = rect_area(rect_from_public(samples)); i-- > 0;) {
        const float height = terrain_height(scale, sample_value(type, (const uint8_t *)metres, i));
        metres[i] = height == TERRAIN_HOLE ? NAN : height;
    }
    return SWARD_OK;
}

static bool cast_down(const sward_scene *scene, const surface *sector, double x, double z, sward_hit *hit)
{
    *hit = (sward_hit){.size = sizeof *hit};
    return sector->sector->count > 0 &&
           sward_scene_cast(scene, sector->entity.id, (double[]){x, surface_bounds(sector).high[1] + 1, z},
                            (double[]){0, -1, 0}, INFINITY, hit);
}

bool sward_scene_ground(const sward_scene *scene, uint32_t surface, double x, double z, double *y)
{
    const struct surface *terrain = level_surface(scene->level, surface);
    sward_hit hit;
    if (!terrain || surface_is_sector(terrain)) {
        const bool found = terrain && cast_down(scene, terrain, x, z, &hit);
        if (found)
            *y = hit.position[1];
        return found;
    }
    const layer_shape shape = terrain->channels[SWARD_CHANNEL_TERRAIN].shape;
    double u = (x - terrain->origin[0]) / terrain->size_m[0] * (shape.width - 1);
    double v = (z - terrain->origin[2]) / terrain->size_m[1] * (shape.height - 1);
    if (!(u >= 0 && v >= 0 && u <= shape.width - 1 && v <= shape.height - 1))
        return false;
    const int32_t column = min_i32(exact_floor(u), shape.width - 2);
    const int32_t row = min_i32(exact_floor(v), shape.height - 2);
    float corners[4];
    if (sward_scene_read_heights(scene, surface, (sward_rect){column, row, column + 2, row + 2}, corners,
                                 NULL) != SWARD_OK)
        return false;

    /* The other diagonal is the main one, mirrored in X. */
    const unsigned mirror = terrain->diagonal;
    u = mirror ? 1 - (u - column) : u - column;
    v -= row;
    const double start = corners[mirror];
    const double corner = corners[(u >= v ? 1 : 2) ^ mirror];
    const double end = corners[3 ^ mirror];
    *y = terrain->origin[1] + start + (corner - start) * exact_max(u, v) + (end - corner) * exact_min(u, v);
    return !isnan(*y);
}

uint32_t sward_scene_preset_at(const sward_scene *scene, uint32_t surface, double x, double z)
{
    const struct surface *terrain = level_surface(scene->level, surface);
    sward_hit hit;
    if (!terrain || surface_is_sector(terrain))
        return terrain && cast_down(scene, terrain, x, z, &hit) ? hit.preset : 0;
    const double u = (x - terrain->origin[0]) / terrain->size_m[0];
    const double v = (z - terrain->origin[2]) / terrain->size_m[1];
    if (!(u >= 0 && v >= 0 && u <= 1 && v <= 1))
        return 0;
    const layer map = channel_of(terrain, SWARD_CHANNEL_PRESETS);
    const int32_t column = min_i32(exact_floor(u * map.shape.width), map.shape.width - 1);
    const int32_t row = min_i32(exact_floor(v * map.shape.height), map.shape.height - 1);
    uint8_t byte = 0;
    layer_read(&map, (texel_rect){column, row, column + 1, row + 1}, &byte);
    return byte;
}

sward_status sward_scene_read_blades(const sward_scene *scene, uint32_t surface, uint32_t chunk,
                                     uint32_t species, uint32_t first, uint32_t count,
                                     sward_gpu_blade *records, sward_error *error)
{
    if (count == 0)
        return SWARD_OK;
    const blade *blades;
    TRY(scene_find_blades(scene, (chunk_id){surface, chunk}, species, first, count, &blades, error));
    blades_to_gpu(blades, count, records);
    return SWARD_OK;
}

uint64_t sward_scene_blade_count(const sward_scene *scene)
{
    return scene->blade_count;
}

void sward_scene_content(const sward_scene *scene, uint32_t surface, char digits[33])
{
    hash128 content = {0};
    for (table_entry *entry = table_next(&scene->chunks, NULL); entry;
         entry = table_next(&scene->chunks, entry)) {
        const held_chunk *held = CONTAINER_OF(entry, held_chunk, entry);
        if (held->id.surface == surface)
            content = content_add(content, held->id.number, held->blades->hash);
    }
    memcpy(digits, hash_to_text(content).digits, sizeof(hash_text));
}
