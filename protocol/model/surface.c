#include "model/surface.h"

#include "base/exact.h"
#include "model/level.h"
#include "model/sector.h"

#include <string.h>

#define AT(member) offsetof(surface, member)
#define SURFACE_MAX_SIDE_M 131072

const char *const channel_names[SWARD_CHANNEL_COUNT + 1] = {
    "density",   "height",    "dryness",   "wind",      "presets",   "terrain",   "cover",     "ground-r",
    "ground-g",  "ground-b",  "ground-a",  "ground-2r", "ground-2g", "ground-2b", "ground-2a", "ground-3r",
    "ground-3g", "ground-3b", "ground-3a", "ground-4r", "ground-4g", "ground-4b", "ground-4a", NULL,
};

const char *const map_names[] = {"control", "presets", "ground", NULL};

const char *const surface_kind_names[] = {"terrain", "sector", NULL};

static const char *const diagonal_names[] = {"main", "other", NULL};

/* clang-format off */
static const field fields[] = {
    {"origin", AT(origin), FIELD_NUMBER, 3, FIELD_RENDERS, -WORLD_REACH_M, WORLD_REACH_M, {{0}},
     "where local (0, 0, 0) is in the world", NULL},
    {"size", AT(size_m), FIELD_NUMBER, 2, FIELD_SHAPES_TERRAIN | FIELD_OF_TERRAINS, 0.5, SURFACE_MAX_SIDE_M, {{64, 64}},
     "metres along X and Z", NULL},
    {"height-range", AT(height_range_m), FIELD_NUMBER, 2, FIELD_SHAPES_TERRAIN | FIELD_OPTIONAL | FIELD_OF_TERRAINS, -1e5, 1e5,
     {{FIELD_NONE}}, "metres at the ends of the samples' span; none if the samples are metres", NULL},
    {"nodata", AT(nodata), FIELD_NUMBER, 1, FIELD_SHAPES_TERRAIN | FIELD_OPTIONAL | FIELD_OF_TERRAINS, -3e38, 3e38, {{FIELD_NONE}},
     "the height sample that means a hole", NULL},
    {"diagonal", AT(diagonal), FIELD_CHOICE, 1, FIELD_SHAPES_TERRAIN | FIELD_OF_TERRAINS, 0, 1, {{0}},
     "main splits a cell from sample (i, j) to (i+1, j+1)", diagonal_names},
    {"chunk-size", AT(chunk_m), FIELD_NUMBER, 1, FIELD_PLACES | FIELD_OF_TERRAINS, 1, 256, {{16}},
     "metres along the side of a chunk", NULL},
    {"density", AT(density), FIELD_NUMBER, 1, FIELD_PLACES, 0, 16384, {{64}},
     "blades per square metre where the map is full", NULL},
    {"seed", AT(seed), FIELD_INTEGER, 1, FIELD_PLACES, 0, UINT32_MAX, {{0}},
     "another seed sows afresh; a new surface's comes from its name", NULL},
    {"max-slope", AT(max_slope), FIELD_NUMBER, 1, FIELD_PLACES | FIELD_OPTIONAL, 0, 90, {{FIELD_NONE}},
     "degrees; nothing grows on steeper ground", NULL},
    {"min-altitude", AT(min_altitude_m), FIELD_NUMBER, 1, FIELD_PLACES | FIELD_OPTIONAL, -1e5, 1e5,
     {{FIELD_NONE}}, "metres above the surface's origin; nothing grows lower", NULL},
    {"max-altitude", AT(max_altitude_m), FIELD_NUMBER, 1, FIELD_PLACES | FIELD_OPTIONAL, -1e5, 1e5,
     {{FIELD_NONE}}, "metres above the surface's origin; nothing grows higher", NULL},
    {"clump-size", AT(clump_m), FIELD_NUMBER, 1, FIELD_PLACES, 0.1, 32, {{0.8}},
     "metres across a clump", NULL},
    {"clumping", AT(clumping), FIELD_NUMBER, 1, FIELD_PLACES, 0, 1, {{0.65}},
     "how much the blades of a clump gather and resemble each other", NULL},
    {"default-preset", AT(default_preset), FIELD_INTEGER, 1, FIELD_PLACES | FIELD_NAMES_PRESET, 1, UINT8_MAX,
     {{1}}, "what grows while there is no preset map", NULL},
    {"wind-speed", AT(wind_speed), FIELD_NUMBER, 1, FIELD_RENDERS, 0, 40, {{3}},
     "metres a second", NULL},
    {"wind-direction", AT(wind_direction), FIELD_NUMBER, 2, FIELD_RENDERS, -1e3, 1e3, {{1, 0.3}},
     "X,Z that the wind blows toward", NULL},
    {"draw-distance", AT(draw_distance_m), FIELD_NUMBER, 1, FIELD_RENDERS, 1, 4000, {{200}},
     "metres beyond which no blade is drawn", NULL},
    {"detail-distance", AT(detail_distance_m), FIELD_NUMBER, 1, FIELD_RENDERS, 1, 4000, {{24}},
     "metres within which every blade is drawn", NULL},
    {"living-colour", AT(living_colour), FIELD_NUMBER, 3, FIELD_RENDERS, 0, 1, {{0.25, 0.33, 0.13}},
     "sRGB, of the ground under living grass", NULL},
    {"dead-colour", AT(dead_colour), FIELD_NUMBER, 3, FIELD_RENDERS, 0, 1, {{0.68, 0.57, 0.33}},
     "sRGB, of the thatch under dry grass", NULL},
    {"bare-colour", AT(bare_colour), FIELD_NUMBER, 3, FIELD_RENDERS | FIELD_OF_TERRAINS, 0, 1, {{0.54, 0.46, 0.35}},
     "sRGB, of the ground where maps or limits let nothing grow", NULL},
    {"map-size", AT(map_size), FIELD_INTEGER, 2, FIELD_OF_TERRAINS, 0, LAYER_MAX_SIDE, {{0}},
     "texels of a map that a first stroke makes; 0,0 chooses", NULL},
    {"map-id", AT(map_id), FIELD_INTEGER, 1, FIELD_INTERNAL, 0, UINT32_MAX, {{0}},
     "the control map's id", NULL},
    {"map-linked", AT(map_linked), FIELD_SWITCH, 1, FIELD_INTERNAL, 0, 1, {{0}},
     "the control map mirrors an outside file", NULL},
    {"living-layers", AT(living_layers), FIELD_INTEGER, 1, FIELD_INTERNAL | FIELD_RENDERS, 0, UINT16_MAX, {{0}},
     "a bit for each ground layer that is living grass", NULL},
    {"dead-layers", AT(dead_layers), FIELD_INTEGER, 1, FIELD_INTERNAL | FIELD_RENDERS, 0, UINT16_MAX, {{0}},
     "a bit for each ground layer that is dead grass", NULL},
    {"needs-bake", AT(needs_bake), FIELD_SWITCH, 1, 0, 0, 1, {{1}},
     "off leaves the surface's blades out of bakes", NULL},
    {"follow", AT(follow), FIELD_SWITCH, 1, 0, 0, 1, {{1}},
     "keep a current bake current while it is painted", NULL},
    {"bare-colour-2", AT(other_bare_colours[0]), FIELD_NUMBER, 3, FIELD_RENDERS | FIELD_OF_TERRAINS, 0, 1, {{0.47, 0.46, 0.44}},
     "sRGB, of the second imported ground layer that is not grass", NULL},
    {"bare-colour-3", AT(other_bare_colours[1]), FIELD_NUMBER, 3, FIELD_RENDERS | FIELD_OF_TERRAINS, 0, 1, {{0.76, 0.69, 0.53}},
     "sRGB, of the third", NULL},
    {"bare-colour-4", AT(other_bare_colours[2]), FIELD_NUMBER, 3, FIELD_RENDERS | FIELD_OF_TERRAINS, 0, 1, {{0.33, 0.27, 0.21}},
     "sRGB, of the fourth and any after it", NULL},
    {"kind", AT(kind), FIELD_CHOICE, 1, FIELD_INTERNAL | FIELD_SHAPES_TERRAIN, 0, 1, {{0}},
     "a heightfield, or meshes", surface_kind_names},
    {"upright", AT(upright), FIELD_NUMBER, 1, FIELD_PLACES | FIELD_OF_SECTORS, 0, 1, {{0.6}},
     "0 grows straight out of a mesh, and 1 bends all the way up", NULL},
    {"texel-size", AT(texel_m), FIELD_NUMBER, 1, FIELD_OF_SECTORS | FIELD_OPTIONAL, 0.01, 4, {{FIELD_NONE}},
     "metres across a texel of meshes as they are added or replaced; none is 0.0625, or more on a vast mesh", NULL},
    {0},
};
/* clang-format on */

uint8_t surface_neutral(const surface *surface, sward_channel channel)
{
    switch (channel) {
    case SWARD_CHANNEL_DENSITY:
        return surface_is_sector(surface) ? 0 : 255;
    case SWARD_CHANNEL_COVER:
        return 255;
    case SWARD_CHANNEL_HEIGHT:
    case SWARD_CHANNEL_WIND:
        return 128;
    case SWARD_CHANNEL_PRESETS:
        return (uint8_t)surface->default_preset;
    default:
        return 0;
    }
}

static int32_t new_map_side(const surface *surface, int axis)
{
    if (surface_is_sector(surface))
        return ATLAS_SIDE;
    if (surface->map_size[axis] > 0)
        return (int32_t)surface->map_size[axis];
    const double finest = surface->size_m[axis] / surface->chunk_m * CHUNK_MAX_SAMPLES;
    const double side = exact_max(exact_min(512, exact_floor(finest)), surface->size_m[axis]);
    return min_i32(exact_ceil(side), LAYER_MAX_SIDE - 1);
}

layer_shape surface_map_shape(const surface *surface, sward_channel channel)
{
    if (layer_exists(&surface->channels[channel]))
        return surface->channels[channel].shape;
    return (layer_shape){new_map_side(surface, 0), new_map_side(surface, 1), SAMPLE_U8,
                         surface_neutral(surface, channel)};
}

uint32_t surface_seed_for(const char *name)
{
    return (uint32_t)hash_bytes(name, strlen(name)).low;
}

palette surface_palette(const surface *surface)
{
    palette palette = {0};
    const layer *map = &surface->channels[SWARD_CHANNEL_PRESETS];
    const span stored = entity_attachment(&surface->entity, SURFACE_PALETTE);
    if (!layer_exists(map))
        palette_add(&palette, (uint8_t)surface->default_preset);
    else if (stored.size == sizeof palette)
        memcpy(&palette, stored.data, sizeof palette);
    return palette;
}

bool palette_add_map(palette *palette, const layer *map)
{
    const tile_rect tiles = tiles_under(layer_texels(map));
    bool whole = true;
    for (int32_t z = tiles.z0; z < tiles.z1; z++) {
        for (int32_t x = tiles.x0; x < tiles.x1; x++) {
            uint8_t bytes[TILE_SAMPLES] = {map->shape.fill};
            const texel_rect texels = rect_intersection(tile_texels(x, z), layer_texels(map));
            const bool stored = layer_tile(map, x, z) != NULL;
            if (stored && !layer_read(map, texels, bytes))
                whole = false;
            for (size_t i = 0; i < (stored ? rect_area(texels) : 1); i++)
                palette_add(palette, bytes[i]);
        }
    }
    return whole;
}

static sward_status check_resolution(const surface *surface, const char *what, layer_shape shape,
                                     sward_error *error)
{
    const double along_x = shape.width * exact_min(1, surface->chunk_m / surface->size_m[0]);
    const double along_z = shape.height * exact_min(1, surface->chunk_m / surface->size_m[1]);
    if (exact_max(along_x, along_z) <= CHUNK_MAX_SAMPLES + 1)
        return SWARD_OK;
    return failure(error, SWARD_TOO_LARGE,
                   "%s: %s of %d x %d would put more than %d samples across a chunk; lower chunk-size",
                   surface->entity.name, what, shape.width, shape.height, CHUNK_MAX_SAMPLES);
}

static bool channel_fits(const surface *surface, sward_channel channel)
{
    const layer_shape shape = surface->channels[channel].shape;
    const bool on_atlas =
        channel < PAINTED_CHANNELS && shape.width == ATLAS_SIDE && shape.height == ATLAS_SIDE;
    if (surface_is_sector(surface) && shape.width > 0 && !on_atlas)
        return false;
    if (channel == SWARD_CHANNEL_TERRAIN && !surface_is_sector(surface))
        return shape.width >= 2 && shape.height >= 2 && shape.fill == 0;

    /* The channels of one map have one size. */
    const layer_shape first = surface->channels[channel < CONTROL_CHANNELS ? 0 : SWARD_CHANNEL_COVER].shape;
    const bool same_size = shape.width == first.width && shape.height == first.height;
    if (shape.width == 0)
        return same_size || channel >= CONTROL_CHANNELS;
    return channel == SWARD_CHANNEL_PRESETS || (same_size && shape.fill == surface_neutral(surface, channel));
}

static sward_status check_channels(const surface *surface, sward_error *error)
{
    for (sward_channel channel = 0; channel < SWARD_CHANNEL_COUNT; channel++) {
        const layer_shape shape = surface->channels[channel].shape;
        if (!channel_fits(surface, channel))
            return failure(error, SWARD_INVALID, "%s: the %s layer cannot be %d x %d of %s",
                           surface->entity.name, channel_names[channel], shape.width, shape.height,
                           sample_type_names[shape.type]);
    }
    return SWARD_OK;
}

sward_status surface_check_presets(const surface *surface, const level *level, sward_error *error)
{
    const char *name = surface->entity.name;
    if (!level_preset(level, (uint32_t)surface->default_preset))
        return failure(error, SWARD_CONFLICT, "%s needs preset %d as its default-preset; set another first",
                       name, (int)surface->default_preset);
    const palette palette = surface_palette(surface);
    for (uint32_t byte = 1; byte <= UINT8_MAX; byte++)
        if (palette_has(&palette, byte) && !level_preset(level, byte))
            return failure(error, SWARD_CONFLICT,
                           "byte %u is in the preset map of \"%s\", so it needs its preset; add that, or "
                           "first erase it with --tool erase-selected",
                           byte, name);
    species_set growing;
    if (!palette_species(&palette, level->catalogs[ENTITY_PRESET], &growing))
        return failure(error, SWARD_TOO_LARGE,
                       "%s would grow more than %d species, which is the limit for a surface", name,
                       SPECIES_PER_SURFACE);
    return SWARD_OK;
}

static sward_status check_terrain(const surface *surface, sward_error *error)
{
    const entity *entity = &surface->entity;
    if (surface->density * surface->chunk_m * surface->chunk_m > CHUNK_MAX_CANDIDATES)
        return failure(
            error, SWARD_TOO_LARGE,
            "%s: density %g would put more than %d blades in a chunk of %g m; lower density or chunk-size",
            entity->name, surface->density, CHUNK_MAX_CANDIDATES, surface->chunk_m);
    if (exact_max(surface->size_m[0], surface->size_m[1]) / surface->chunk_m > 8192)
        return failure(error, SWARD_TOO_LARGE, "%s would be more than 8192 chunks across; raise chunk-size",
                       entity->name);
    if (surface->height_range_m[0] > surface->height_range_m[1])
        return failure(error, SWARD_INVALID, "%s: height-range is LOW,HIGH, and %g is above %g", entity->name,
                       surface->height_range_m[0], surface->height_range_m[1]);
    for (sward_channel channel = 0; channel < SWARD_CHANNEL_COUNT; channel++)
        TRY(check_resolution(surface, channel == SWARD_CHANNEL_TERRAIN ? "heights" : "a map",
                             surface->channels[channel].shape, error));
    return check_resolution(surface, "a map", surface_map_shape(surface, SWARD_CHANNEL_DENSITY), error);
}

static sward_status check_surface(const entity *entity, const level *level, sward_error *error)
{
    const surface *surface = (const struct surface *)entity;
    for (const field *field = fields; field->name; field++)
        if (!surface_has_field(surface, field) && !field_is_initial(field, surface))
            return failure(error, SWARD_INVALID, "%s is a %s, and only a %s has %s", entity->name,
                           surface_kind_names[surface->kind], surface_kind_names[!surface->kind],
                           field->name);
    if (surface->min_altitude_m > surface->max_altitude_m)
        return failure(error, SWARD_INVALID, "%s: min-altitude %g is above max-altitude %g", entity->name,
                       surface->min_altitude_m, surface->max_altitude_m);
    TRY(check_channels(surface, error));
    TRY(surface_is_sector(surface) ? sector_check(surface, error) : check_terrain(surface, error));
    return surface_check_presets(surface, level, error);
}

static void retain_members(entity *entity)
{
    surface *surface = (struct surface *)entity;
    for (int i = 0; i < SWARD_CHANNEL_COUNT; i++)
        surface->channels[i] = layer_copy(&surface->channels[i]);
    for (int i = 0; i < PAINTED_CHANNELS; i++)
        if (surface->washes[i])
            surface->washes[i]->references++;
    if (surface->sector)
        surface->sector->references++;
}

static void release_members(entity *entity)
{
    surface *surface = (struct surface *)entity;
    for (int i = 0; i < SWARD_CHANNEL_COUNT; i++)
        layer_free(&surface->channels[i]);
    for (int i = 0; i < PAINTED_CHANNELS; i++)
        wash_stack_release(surface->washes[i]);
    sector_release(surface->sector);
}

const entity_class surface_class = {
    .noun = "surface",
    .plural = "surfaces",
    .size = sizeof(surface),
    .fields = fields,
    .most = 1024,
    .most_id = UINT32_MAX,
    .check = check_surface,
    .retain_members = retain_members,
    .release_members = release_members,
};
