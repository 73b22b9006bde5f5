/* The part of region.h that restores. */
#include "edit/describe.h"
#include "edit/region.h"
#include "edit/steps.h"
#include "model/world_map.h"

#include <string.h>

/* Whole tiles go by name, and only those along the region's edge are read. Every sample is written, alike or
 * not, so that the region stays as restored when an earlier stroke in it is undone. */
static bool put_samples(buffer *edit, uint32_t id, sward_channel channel, const layer *past,
                        texel_rect texels)
{
    const tile_rect tiles = tiles_under(texels);
    buffer names = {0};
    bool whole = true;
    for (int32_t z = tiles.z0; z < tiles.z1; z++) {
        for (int32_t x = tiles.x0; x < tiles.x1; x++) {
            const texel_rect tile = rect_intersection(tile_texels(x, z), layer_texels(past));
            const texel_rect part = rect_intersection(tile, texels);
            if (rect_encloses(texels, tile)) {
                put_tile_name(&names, x, z, tile_hash(layer_tile(past, x, z)));
                continue;
            }
            uint8_t *samples = edit_put_texels(edit, id, channel, part, past->shape.type);
            whole &= !samples || layer_read(past, part, samples);
        }
    }
    if (names.size > 0) {
        const size_t step = edit_open_tiles(edit, id, channel);
        put_bytes(edit, names.data, names.size);
        section_close(edit, step);
    }
    edit->failed |= names.failed;
    buffer_free(&names);
    return whole;
}

static void put_map(buffer *edit, const surface *is, const surface *was, sward_channel channel)
{
    const uint32_t id = is->entity.id;
    if (!layer_exists(&is->channels[channel]))
        edit_put_map(edit, id, channel, was->channels[channel].shape);
    if (channel != SWARD_CHANNEL_PRESETS)
        return;
    const palette both = palette_of_both(is, was);
    edit_put_attach(edit, ENTITY_SURFACE, id, SURFACE_PALETTE, (span){both.bits, sizeof both});
}

static bool fits(const surface *is, const surface *was, sward_channel channel)
{
    const layer *now = &is->channels[channel];
    const layer *then = &was->channels[channel];
    if (is->kind != was->kind || memcmp(is->size_m, was->size_m, sizeof is->size_m) != 0 ||
        (channel == SWARD_CHANNEL_TERRAIN &&
         fields_differ(surface_class.fields, FIELD_SHAPES_TERRAIN, is, was)))
        return false;
    if (layer_exists(now) && layer_exists(then))
        return layer_shape_equal(now->shape, then->shape);
    const layer *only = layer_exists(now) ? now : then;
    return channel < PAINTED_CHANNELS && only->shape.fill == surface_neutral(only == now ? was : is, channel);
}

/* One channel of a sector. */
typedef struct restoring {
    buffer *edit;
    region region;
    const surface *is, *was;
    sward_channel channel;
    const layer *past;
    bool mesh_fits; /* the one in hand */
    bool map_put, misfit, tiles_missing;
} restoring;

/* A mesh that has moved since is restored where it is now, but one that has been charted again cannot be. */
static bool had_these_texels(const surface *was, const mesh *is)
{
    const placed_mesh *then = sector_find_mesh(was->sector, is->entity.id);
    return then && then->plot.x0 == is->plot[0] && then->plot.z0 == is->plot[1] &&
           hash_equal(entity_attachment_hash(&then->mesh->entity, MESH_GEOMETRY),
                      entity_attachment_hash(&is->entity, MESH_GEOMETRY));
}

static void put_part(restoring *restoring, texel_rect texels)
{
    restoring->misfit |= !restoring->mesh_fits;
    if (!restoring->mesh_fits)
        return;
    if (!restoring->map_put)
        put_map(restoring->edit, restoring->is, restoring->was, restoring->channel);
    restoring->map_put = true;
    restoring->tiles_missing |=
        !put_samples(restoring->edit, restoring->is->entity.id, restoring->channel, restoring->past, texels);
}

/* A mesh, facet or block that is all within the region is put whole, and needs no closer look. */
static bool put_unless_on_edge(void *context, const bounds *box, texel_rect texels)
{
    restoring *restoring = context;
    if (!region_holds(restoring->region, box->low) || !region_holds(restoring->region, box->high))
        return true;
    put_part(restoring, texels);
    return false;
}

/* Run by run, since a texel beyond the edge that was written as it is would keep a stroke that is undone. */
static sward_status put_block(void *context, const map_block *block, sward_error *error)
{
    (void)error;
    restoring *restoring = context;
    const texel_rect all = block->texels;
    for (int32_t z = all.z0; z < all.z1; z++) {
        for (int32_t x = all.x0, first = x; x <= all.x1; x++) {
            double at[3];
            if (x < all.x1 && block_position(block, rect_index(all, x, z), at) &&
                region_holds(restoring->region, at))
                continue;
            if (first < x)
                put_part(restoring, (texel_rect){first, z, x, z + 1});
            first = x + 1;
        }
    }
    return SWARD_OK;
}

static void put_meshes(restoring *restoring)
{
    block_search search = {region_bounds(restoring->region), .wants = put_unless_on_edge, .visit = put_block,
                           .context = restoring};
    const bool map_fits = fits(restoring->is, restoring->was, restoring->channel);
    sector_for_each (each, restoring->is->sector) {
        restoring->mesh_fits = map_fits && had_these_texels(restoring->was, each->mesh);
        search.texels = each->plot;
        if (world_map_search_mesh(restoring->is, each, &search, NULL) != SWARD_OK)
            restoring->tiles_missing = true;
    }
}

static bool put_surface(buffer *edit, const surface *is, const surface *was, region region,
                        misfit_function *on_misfit, void *context)
{
    bool whole = true;
    for (sward_channel channel = 0; channel < SWARD_CHANNEL_COUNT; channel++) {
        const layer past = layer_exists(&was->channels[channel])
                               ? was->channels[channel]
                               : (layer){.shape = is->channels[channel].shape};
        if (surface_is_sector(is) && layer_exists(&past)) {
            restoring restoring = {edit, region, is, was, channel, .past = &past};
            put_meshes(&restoring);
            if (restoring.misfit)
                on_misfit(context, is, channel);
            whole &= !restoring.tiles_missing;
            continue;
        }
        const texel_rect texels = region_samples(region, is, channel, past.shape);
        if (rect_is_empty(texels))
            continue;
        if (!fits(is, was, channel)) {
            on_misfit(context, is, channel);
            continue;
        }
        put_map(edit, is, was, channel);
        whole &= put_samples(edit, is->entity.id, channel, &past, texels);
    }
    return whole;
}

static bool is_centred_in(const entity *entity, region region)
{
    if (!entity)
        return false;
    const bounds box = volume_bounds((const volume *)entity);
    const double x = (box.low[0] + box.high[0]) / 2;
    const double z = (box.low[2] + box.high[2]) / 2;
    return x >= region.x0 && x <= region.x1 && z >= region.z0 && z <= region.z1;
}

static void put_volumes(buffer *edit, const level *current, const level *past, region region)
{
    for (catalog_walk walk = level_walk(current, past, ENTITY_VOLUME); catalog_walk_next(&walk);)
        if (is_centred_in(walk.was, region) || is_centred_in(walk.is, region))
            describe_entity(edit, walk.was, walk.is);
}

sward_status edit_put_restoration(buffer *edit, const level *current, const level *past, region region,
                                  misfit_function *on_misfit, void *context, sward_error *error)
{
    const size_t size_before = edit->size;
    bool whole = true;
    for (size_t i = 0; i < level_count(current, ENTITY_SURFACE); i++) {
        const surface *is = level_surface_at(current, i);
        const surface *was = surface_predecessor(past, is);
        if (was && was->kind == is->kind)
            whole &= put_surface(edit, is, was, region, on_misfit, context);
    }
    put_volumes(edit, current, past, region);
    if (edit->size == size_before && whole && !edit->failed)
        return failure(
            error, SWARD_INVALID,
            "the region holds nothing that can be restored; is it on a surface that the snapshot has too?");
    return whole ? SWARD_OK : tiles_not_ready(error);
}

sward_status edit_put_whole_restoration(buffer *edit, const level *current, level *past, sward_error *error)
{
    buffer kept = {0};
    for (size_t i = 0; i < level_count(past, ENTITY_SURFACE); i++) {
        const surface *was = level_surface_at(past, i);
        const surface *is = surface_predecessor(current, was);
        for (sward_channel channel = 0; is && channel < PAINTED_CHANNELS; channel++)
            if (layer_exists(&is->channels[channel]) && !layer_exists(&was->channels[channel]) &&
                fits(is, was, channel))
                edit_put_map(&kept, was->entity.id, channel, is->channels[channel].shape);
        if (is && was->map_id == 0 && is->map_id != 0 && fits(is, was, SWARD_CHANNEL_DENSITY))
            edit_put_set(&kept, ENTITY_SURFACE, was->entity.id, "map-id",
                         (field_value){{(double)is->map_id}});
    }
    level *target = level_retain(past);
    const sward_status status = kept.failed
                                    ? out_of_memory(error)
                                    : edit_advance(&target, buffer_span(&kept), EDIT_FROM_DAEMON, error);
    if (status == SWARD_OK)
        describe_replacement(edit, current, target);
    level_release(target);
    buffer_free(&kept);
    return status;
}
