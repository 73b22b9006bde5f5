/* The part of rehearsal.h that carries what was rehearsed over to a level. */
#include "edit/rehearsal.h"
#include "edit/steps.h"
#include "model/sector.h"

#include <string.h>

/* --- Settings --- */

static sward_status copy_settings(entity *to, const entity *from, sward_error *error)
{
    for (const field *field = entity_classes[to->kind]->fields; field->name; field++) {
        /* Strokes give out these ids, and a rehearsal of settings has no strokes. */
        const bool given_out = strcmp(field->name, "last-id") == 0 || strcmp(field->name, "map-id") == 0;
        const field_value value = field_get(field, from);
        if (!given_out || value.numbers[0] > field_get(field, to).numbers[0])
            TRY(field_set(field, to, value, error));
    }
    /* A surface's palette goes with its samples. */
    for (unsigned slot = 0; slot < ENTITY_ATTACHMENTS && to->kind != ENTITY_SURFACE; slot++)
        TRY(entity_attach(to, slot, entity_attachment(from, slot), error));
    return SWARD_OK;
}

static sward_status amend_entity(level *draft, const level *rehearsed, const mark *mark, sward_error *error)
{
    catalog **slot = &draft->catalogs[mark->kind];
    const entity *wanted = catalog_find(rehearsed->catalogs[mark->kind], mark->id);
    const entity *there = catalog_find(*slot, mark->id);
    const bool continues = wanted && there && strcmp(wanted->name, there->name) == 0;
    if (there && !continues && !catalog_remove(slot, mark->id))
        return out_of_memory(error);
    if (!wanted)
        return SWARD_OK;
    entity *made = continues ? NULL : entity_new(mark->kind, mark->id, wanted->name);
    entity *owned = continues || (made && catalog_add(slot, made)) ? catalog_own(slot, mark->id) : NULL;
    return owned ? copy_settings(owned, wanted, error) : out_of_memory(error);
}

/* --- Samples --- */

typedef struct copying {
    tile_pool *pool;
    tile_rect tiles;
    layer *to;
    bool failed;
} copying;

static bool copy_tile(void *context, const tile_change *change)
{
    copying *copying = context;
    const tile *from = change->after;
    tile *copy = !from         ? NULL
                 : from->bytes ? tile_from_bytes(copying->pool, from->bytes, from->size)
                               : tile_from_hash(copying->pool, tile_hash(from), from->size);
    copying->failed |=
        (from && !copy) || layer_set_tile(copying->to, change->x, change->z, copy, NULL) != SWARD_OK;
    tile_release(copy);
    return !copying->failed;
}

/* From one pool to the other. A NULL `from` is blank. */
static void copy_tiles(copying *copying, layer *to, const layer *from)
{
    layer before = layer_copy(to);
    copying->to = to;
    layer_compare(&before, from ? from : &(layer){.shape = to->shape}, copying->tiles, copy_tile, copying);
    layer_free(&before);
}

/* Pairs each rehearsed wash with the same one in `stack`. They differ only if an edit that cut the open
 * strokes short, such as an import, is undone or redone. */
static bool match_washes(const wash_stack *stack, const wash_stack *rehearsed, const wash **twins)
{
    size_t next = 0;
    for (size_t i = 0; i < stack->count; i++) {
        const wash *offered = next < rehearsed->count ? &rehearsed->washes[next] : NULL;
        twins[i] = offered && offered->stroke == stack->washes[i].stroke ? offered : NULL;
        next += twins[i] != NULL;
    }
    return next == rehearsed->count;
}

/* Strokes that are open go on over the amended tiles as if these had always been so. */
static sward_status amend_washes(copying *copying, surface *to, const surface *from, sward_channel channel,
                                 sward_error *error)
{
    wash_stack *stack = wash_stack_own(&to->washes[channel], &to->channels[channel]);
    if (!stack)
        return out_of_memory(error);
    const wash *twins[WASHES_MAX + 1];
    const wash_stack *rehearsed = from ? from->washes[channel] : NULL;
    const bool alike = rehearsed && match_washes(stack, rehearsed, twins);
    copy_tiles(copying, &stack->base, alike ? &rehearsed->base : from ? &from->channels[channel] : NULL);
    for (size_t i = 0; i < stack->count; i++) {
        const wash *twin = alike ? twins[i] : NULL;
        copy_tiles(copying, &stack->washes[i].coverage, twin ? &twin->coverage : NULL);
        if (twin)
            stack->washes[i].texels = rect_union(stack->washes[i].texels, twin->texels);
    }
    return SWARD_OK;
}

static sward_status widen_palette(surface *to, const surface *from, sward_error *error)
{
    const palette both = palette_of_both(to, from);
    return entity_attach(&to->entity, SURFACE_PALETTE, (span){both.bits, sizeof both}, error);
}

/* `from` is NULL if the rehearsal ended without this layer. */
static sward_status amend_channel(tile_pool *pool, surface *to, const surface *from, const mark *mark,
                                  sward_error *error)
{
    const sward_channel channel = mark->channel;
    layer *layer = &to->channels[channel];
    const layer_shape shape = from ? from->channels[channel].shape : (layer_shape){0};
    if (mark->breaks) {
        layer_reset(layer, shape);
        if (channel < PAINTED_CHANNELS) {
            wash_stack_release(to->washes[channel]);
            to->washes[channel] = NULL;
        }
    } else if (from && !layer_exists(layer) && channel < PAINTED_CHANNELS) {
        surface_make_map(to, channel, shape);
    }
    if (from && !mark->breaks &&
        !(layer_shape_equal(shape, layer->shape) && layer_shape_equal(shape, mark->shape)))
        return failure(error, SWARD_CONFLICT, "the %s map of \"%s\" has another size by now",
                       channel_names[channel], to->entity.name);

    copying copying = {.pool = pool, .tiles = mark->tiles};
    copy_tiles(&copying, layer, from ? &from->channels[channel] : NULL);
    if (channel < PAINTED_CHANNELS && to->washes[channel])
        TRY(amend_washes(&copying, to, from, channel, error));
    if (from && channel == SWARD_CHANNEL_PRESETS)
        TRY(widen_palette(to, from, error));
    return copying.failed ? out_of_memory(error) : SWARD_OK;
}

static bool map_is_blank(const surface *surface, sward_channel channel)
{
    const bool control = channel < CONTROL_CHANNELS;
    for (sward_channel each = control ? 0 : channel; each < (control ? CONTROL_CHANNELS : channel + 1);
         each++)
        if (!hash_is_zero(layer_hash(&surface->channels[each])) || surface->washes[each])
            return false;
    return true;
}

static sward_status amend_samples(level *draft, const level *rehearsed, const mark *mark, sward_error *error)
{
    if (!level_surface(draft, mark->id))
        return failure(error, SWARD_CONFLICT, "its surface is gone, and must be brought back first");
    surface *to = (surface *)catalog_own(&draft->catalogs[ENTITY_SURFACE], mark->id);
    world *ids = (world *)catalog_own(&draft->catalogs[ENTITY_WORLD], WORLD_ID);
    if (!to || !ids)
        return out_of_memory(error);
    const surface *from = level_surface(rehearsed, mark->id);
    from = from && layer_exists(&from->channels[mark->channel]) ? from : NULL;
    TRY(amend_channel(draft->pool, to, from, mark, error));

    /* With its last stroke goes a map that nothing else would have made. */
    if (!from && !mark->breaks && mark->channel < PAINTED_CHANNELS && map_is_blank(to, mark->channel))
        surface_make_map(to, mark->channel, (layer_shape){0});
    if (!layer_exists(&to->channels[SWARD_CHANNEL_DENSITY]))
        to->map_id = 0;
    else if (to->map_id == 0 && ids->last_id < UINT32_MAX)
        to->map_id = ++ids->last_id;
    return SWARD_OK;
}

/* Whether the amendment itself takes a surface away. */
static bool is_gone(const rehearsal *rehearsal, const level *draft, uint32_t surface)
{
    const mark *settings = marks_find(rehearsal->focus, ENTITY_SURFACE, surface, MARK_SETTINGS);
    return settings && settings->breaks && !level_surface(draft, surface);
}

/* --- Plots --- */

/* A mesh that is charted again takes its painting to another plot, where the marks of earlier strokes are
 * not. */
static sward_status check_plots_painted(const marks *focus, const level *current, sward_error *error)
{
    bool on_a_sector = false;
    marks_for_each (each, focus) {
        const surface *surface = each->kind == ENTITY_SURFACE ? level_surface(current, each->id) : NULL;
        if (!surface || !surface_is_sector(surface) || each->channel == MARK_SETTINGS)
            return SWARD_OK;
        on_a_sector |= !rect_is_empty(each->tiles);
        sector_for_each (mesh, surface->sector)
            if (rect_overlaps(tiles_under(mesh->plot), each->tiles))
                return SWARD_OK;
    }
    return on_a_sector ? failure(error, SWARD_CONFLICT,
                                 "its mesh has since been removed, replaced or scaled; undo that first")
                       : SWARD_OK;
}

/* Whether a surface of both levels has paint in a tile. */
static bool stays_painted(const surface *was, const surface *is, int32_t x, int32_t z)
{
    for (sward_channel channel = 0; channel < PAINTED_CHANNELS; channel++)
        if (layer_exists(&was->channels[channel]) && layer_tile(&was->channels[channel], x, z) &&
            layer_exists(&is->channels[channel]) && layer_tile(&is->channels[channel], x, z))
            return true;
    return false;
}

static bool strands_paint(const mesh *was, const level *current, const level *draft)
{
    const surface *before = level_surface(current, (uint32_t)was->sector);
    const surface *after = level_surface(draft, (uint32_t)was->sector);
    const tile_rect plot = tiles_under(mesh_plot(was));
    for (int32_t z = plot.z0; after && z < plot.z1; z++)
        for (int32_t x = plot.x0; x < plot.x1; x++)
            if (stays_painted(before, after, x, z))
                return true;
    return false;
}

/* Whether any mesh of the draft, itself or another, is on part of a mesh's plot. */
static bool plot_stays_in_use(const mesh *was, const level *draft)
{
    for (catalog_walk walk = level_walk(NULL, draft, ENTITY_MESH); catalog_walk_next(&walk);) {
        const mesh *is = (const mesh *)walk.is;
        if (is->sector == was->sector && walk.is->attachments[MESH_INDEX] &&
            rect_overlaps(mesh_plot(is), mesh_plot(was)))
            return true;
    }
    return false;
}

/* Strokes mark a sector and not its meshes. So that a later one builds on a mesh shows only now, as paint
 * that would be left in a plot which the mesh gives up. */
static sward_status check_plots_left(const marks *focus, const level *current, const level *draft,
                                     sward_error *error)
{
    marks_for_each (each, focus) {
        const mesh *was = each->kind == ENTITY_MESH && each->breaks ? level_mesh(current, each->id) : NULL;
        if (was && strands_paint(was, current, draft) && !plot_stays_in_use(was, draft))
            return failure(error, SWARD_CONFLICT,
                           "mesh \"%s\" has been painted since, and that must be undone first",
                           was->entity.name);
    }
    return SWARD_OK;
}

/* --- All of it --- */

static sward_status amend(const rehearsal *rehearsal, const level *current, level *draft, sward_error *error)
{
    TRY(check_plots_painted(rehearsal->focus, current, error));
    marks_for_each (each, rehearsal->focus)
        if (each->channel == MARK_SETTINGS)
            TRY(amend_entity(draft, rehearsal->settings, each, error));
    marks_for_each (each, rehearsal->focus)
        if (each->channel != MARK_SETTINGS && !is_gone(rehearsal, draft, each->id))
            TRY(amend_samples(draft, rehearsal->samples, each, error));
    return check_plots_left(rehearsal->focus, current, draft, error);
}

sward_status rehearsal_amend(const rehearsal *rehearsal, const level *current, level **amended,
                             sward_error *error)
{
    level *draft = level_draft(current);
    const sward_status status = draft ? amend(rehearsal, current, draft, error) : out_of_memory(error);
    if (status == SWARD_OK)
        *amended = draft;
    else
        level_release(draft);
    return status;
}
