/* The part of region.h that compares. */
#include "edit/region.h"

#include "base/exact.h"
#include "edit/changes.h"
#include "edit/describe.h"
#include "model/world_map.h"

#include <string.h>

static region region_union(region a, region b)
{
    return (region){exact_min(a.x0, b.x0), exact_min(a.z0, b.z0), exact_max(a.x1, b.x1),
                    exact_max(a.z1, b.z1)};
}

static region region_under(bounds box)
{
    return (region){box.low[0], box.low[2], box.high[0], box.high[2]};
}

/* Sample i of an axis is at `first_m + i * step_m` in the world. */
typedef struct spacing {
    double first_m, step_m;
} spacing;

static spacing spacing_of(const surface *surface, sward_channel channel, layer_shape shape, size_t axis)
{
    const bool on_corners = channel == SWARD_CHANNEL_TERRAIN;
    const double step_m = surface->size_m[axis] / ((axis == 0 ? shape.width : shape.height) - on_corners);
    return (spacing){surface->origin[2 * axis] + (on_corners ? 0 : step_m / 2), step_m};
}

texel_rect region_samples(region region, const surface *surface, sward_channel channel, layer_shape shape)
{
    if (shape.width == 0)
        return (texel_rect){0};
    const spacing x = spacing_of(surface, channel, shape, 0);
    const spacing z = spacing_of(surface, channel, shape, 1);
    const texel_rect within = {
        exact_ceil((region.x0 - x.first_m) / x.step_m),
        exact_ceil((region.z0 - z.first_m) / z.step_m),
        exact_floor((region.x1 - x.first_m) / x.step_m) + 1,
        exact_floor((region.z1 - z.first_m) / z.step_m) + 1,
    };
    return rect_intersection(within, (texel_rect){0, 0, shape.width, shape.height});
}

static bool lies_alike(const surface *was, const surface *is)
{
    return memcmp(was->origin, is->origin, sizeof is->origin) == 0 &&
           !fields_differ(surface_class.fields, FIELD_SHAPES_TERRAIN, was, is);
}

/* --- Where --- */

static void add_chunk(void *context, const surface *sector, chunk_rect chunks)
{
    *(region *)context =
        region_union(*(region *)context, region_under(surface_chunk_bounds(sector, (uint32_t)chunks.x0)));
}

static void add_texels(void *context, const surface *surface, sward_channel channel, texel_rect texels)
{
    if (surface_is_sector(surface)) {
        surface_chunks_under(surface, channel, texels, add_chunk, context);
        return;
    }
    const spacing x = spacing_of(surface, channel, surface->channels[channel].shape, 0);
    const spacing z = spacing_of(surface, channel, surface->channels[channel].shape, 1);
    const region added = {x.first_m + (texels.x0 - 0.5) * x.step_m, z.first_m + (texels.z0 - 0.5) * z.step_m,
                          x.first_m + (texels.x1 - 0.5) * x.step_m, z.first_m + (texels.z1 - 0.5) * z.step_m};
    const region all = region_under(terrain_bounds(surface));
    *(region *)context =
        region_union(*(region *)context, (region){exact_max(added.x0, all.x0), exact_max(added.z0, all.z0),
                                                  exact_min(added.x1, all.x1), exact_min(added.z1, all.z1)});
}

static bool lost_a_layer(const surface *was, const surface *is)
{
    for (sward_channel channel = 0; channel < SWARD_CHANNEL_COUNT; channel++)
        if (layer_exists(&was->channels[channel]) && !layer_exists(&is->channels[channel]))
            return true;
    return false;
}

static region region_of(const entity *entity)
{
    if (!entity)
        return REGION_NOWHERE;
    return region_under(entity->kind == ENTITY_VOLUME ? volume_bounds((const volume *)entity)
                                                      : surface_bounds((const surface *)entity));
}

/* `entity` is a mesh of `level`, or NULL. */
static region region_of_mesh(const level *level, const entity *entity)
{
    if (!entity)
        return REGION_NOWHERE;
    const surface *sector = level_surface(level, (uint32_t)((const mesh *)entity)->sector);
    return region_under(bounds_moved(sector_find_mesh(sector->sector, entity->id)->bounds, sector->origin));
}

region changed_region(const level *before, const level *after)
{
    region changed = REGION_NOWHERE;
    bool any_lost = false;
    changed_texels(before, after, add_texels, &changed);
    for (entity_kind kind = ENTITY_SURFACE; kind <= ENTITY_VOLUME; kind++) {
        for (catalog_walk walk = level_walk(before, after, kind); catalog_walk_next(&walk);) {
            const surface *was = kind == ENTITY_SURFACE && walk.is
                                     ? surface_predecessor(before, (const surface *)walk.is)
                                     : NULL;
            any_lost |= was && lost_a_layer(was, (const surface *)walk.is);
            if (!was || !lies_alike(was, (const surface *)walk.is))
                changed = region_union(changed, region_union(region_of(walk.was), region_of(walk.is)));
        }
    }
    for (catalog_walk walk = level_walk(before, after, ENTITY_MESH); catalog_walk_next(&walk);)
        changed = region_union(
            changed, region_union(region_of_mesh(before, walk.was), region_of_mesh(after, walk.is)));
    if (any_lost)
        changed_texels(after, before, add_texels, &changed);
    return changed;
}

/* --- Whether --- */

typedef struct comparing {
    region region;
    const surface *surface;
    const layer *before, *after;
    texel_rect texels; /* of a terrain's layers, within the region */
    bool differs, tiles_missing;
} comparing;

static bool compare_tile(void *context, const tile_change *change)
{
    comparing *comparing = context;
    const texel_rect texels = rect_intersection(comparing->texels, tile_texels(change->x, change->z));
    uint8_t before[TILE_MAX_BYTES], after[TILE_MAX_BYTES];
    const bool has_before = layer_read(comparing->before, texels, before);
    if (layer_read(comparing->after, texels, after) && has_before)
        comparing->differs =
            memcmp(before, after, rect_area(texels) * sample_size(comparing->after->shape.type)) != 0;
    else
        comparing->tiles_missing = true;
    return !comparing->differs;
}

/* A layer that is not there reads as a neutral one of the other's size. */
static layer as_if_made(const surface *surface, sward_channel channel, layer_shape other)
{
    other.fill = surface_neutral(surface, channel);
    return layer_exists(&surface->channels[channel]) ? surface->channels[channel] : (layer){.shape = other};
}

static sward_status compare_block(void *context, const map_block *block, sward_error *error)
{
    (void)error;
    comparing *comparing = context;
    uint8_t before[BLOCK_TEXELS], after[BLOCK_TEXELS];
    const bool has_before = layer_read(comparing->before, block->texels, before);
    const bool readable = layer_read(comparing->after, block->texels, after) && has_before;
    comparing->tiles_missing |= !readable;
    for (size_t i = 0; readable && i < BLOCK_TEXELS && !comparing->differs; i++) {
        double at[3];
        comparing->differs =
            before[i] != after[i] && block_position(block, i, at) && region_holds(comparing->region, at);
    }
    return SWARD_OK;
}

static bool compare_atlas_tile(void *context, const tile_change *change)
{
    comparing *comparing = context;
    const block_search search = {.box = region_bounds(comparing->region),
                                 .texels = tile_texels(change->x, change->z),
                                 .visit = compare_block,
                                 .context = comparing};
    comparing->tiles_missing |= world_map_search(comparing->surface, &search, NULL) != SWARD_OK;
    return !comparing->differs;
}

static void compare_surfaces(comparing *comparing, const surface *was, const surface *is)
{
    for (sward_channel channel = 0; channel < SWARD_CHANNEL_COUNT && !comparing->differs; channel++) {
        const layer before = as_if_made(was, channel, is->channels[channel].shape);
        const layer after = as_if_made(is, channel, was->channels[channel].shape);
        if (!layer_exists(&after))
            continue;
        const bool sector = surface_is_sector(is);
        *comparing = (struct comparing){comparing->region,
                                        is,
                                        &before,
                                        &after,
                                        sector ? layer_texels(&after)
                                               : region_samples(comparing->region, is, channel, after.shape),
                                        !layer_shape_equal(before.shape, after.shape),
                                        comparing->tiles_missing};
        if (!comparing->differs)
            layer_compare(&before, &after, tiles_under(comparing->texels),
                          sector ? compare_atlas_tile : compare_tile, comparing);
    }
}

/* A road is taken piece by piece, since its bounds can span a level that it barely touches. */
static bool volume_reaches(const entity *entity, region region)
{
    const volume *volume = (const struct volume *)entity;
    if (!region_overlaps(region_of(entity), region))
        return false;
    if (volume->shape != SHAPE_PATH)
        return true;
    const volume_frame frame = volume_frame_of(volume);
    const double half_m = frame.half_m[0];
    for (size_t i = 1; i < volume_point_count(volume); i++) {
        const ground_point a = volume_point(volume, &frame, i - 1);
        const ground_point b = volume_point(volume, &frame, i);
        const struct region piece = {
            volume->at[0] + exact_min(a.x, b.x) - half_m, volume->at[2] + exact_min(a.z, b.z) - half_m,
            volume->at[0] + exact_max(a.x, b.x) + half_m, volume->at[2] + exact_max(a.z, b.z) + half_m};
        if (region_overlaps(piece, region))
            return true;
    }
    return false;
}

static double distance_squared(region region, double x, double z)
{
    const double dx = x - exact_clamp(x, region.x0, region.x1);
    const double dz = z - exact_clamp(z, region.z0, region.z1);
    return dx * dx + dz * dz;
}

/* The distance to a rectangle is convex along a line, so it has one least value to close in on. */
static bool passes_within(region region, stroke_point from, stroke_point to, double radius_m)
{
    double low = 0, high = 1, least = UNBOUNDED;
    for (int round = 0; round < 48 && least >= radius_m * radius_m; round++) {
        const double at[2] = {low + (high - low) / 3, high - (high - low) / 3};
        double away[2];
        for (int i = 0; i < 2; i++)
            away[i] = distance_squared(region, (from.x + at[i] * ((double)to.x - from.x)) / BRUSH_UNITS_PER_M,
                                       (from.z + at[i] * ((double)to.z - from.z)) / BRUSH_UNITS_PER_M);
        low = away[0] < away[1] ? low : at[0];
        high = away[0] < away[1] ? at[1] : high;
        least = exact_min(away[0], away[1]);
    }
    return least < radius_m * radius_m;
}

bool region_is_brushed(region region, span edit)
{
    stroke_part part;
    for (reader in = reader_of(edit); edit_next_stroke(&in, &part);) {
        const double radius_m = (double)part.brush.radius / BRUSH_UNITS_PER_M;
        stroke_point from = {0}, to;
        for (size_t i = 0; part.rest.left > 0 && take_stroke_point(&part.rest, &to, NULL) == SWARD_OK;
             i++, from = to) {
            from = i > 0 ? from : to;
            const struct region swept = {(double)min_i32(from.x, to.x) / BRUSH_UNITS_PER_M - radius_m,
                                         (double)min_i32(from.z, to.z) / BRUSH_UNITS_PER_M - radius_m,
                                         (double)max_i32(from.x, to.x) / BRUSH_UNITS_PER_M + radius_m,
                                         (double)max_i32(from.z, to.z) / BRUSH_UNITS_PER_M + radius_m};
            if (region_overlaps(swept, region) && passes_within(region, from, to, radius_m))
                return true;
        }
    }
    return false;
}

sward_status region_differs(region region, const level *before, const level *after, bool *differs,
                            sward_error *error)
{
    comparing comparing = {.region = region};
    for (catalog_walk walk = level_walk(before, after, ENTITY_MESH);
         !comparing.differs && catalog_walk_next(&walk);)
        comparing.differs = region_overlaps(region_of_mesh(before, walk.was), region) ||
                            region_overlaps(region_of_mesh(after, walk.is), region);
    for (catalog_walk walk = level_walk(before, after, ENTITY_VOLUME);
         !comparing.differs && catalog_walk_next(&walk);)
        comparing.differs = volume_reaches(walk.was, region) || volume_reaches(walk.is, region);
    for (catalog_walk walk = level_walk(before, after, ENTITY_SURFACE);
         !comparing.differs && catalog_walk_next(&walk);) {
        const surface *is = (const surface *)walk.is;
        const surface *was = is ? surface_predecessor(before, is) : NULL;
        if (!region_overlaps(region_of(walk.was), region) && !region_overlaps(region_of(walk.is), region))
            continue;
        if (was && lies_alike(was, is))
            compare_surfaces(&comparing, was, is);
        else
            comparing.differs = true;
    }
    *differs = comparing.differs;
    return comparing.tiles_missing && !comparing.differs ? tiles_not_ready(error) : SWARD_OK;
}
