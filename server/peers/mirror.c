#include "peers/mirror.h"

#include "edit/changes.h"
#include "edit/describe.h"

#include <string.h>

sward_status mirror_init(mirror *mirror, tile_pool *pool, sward_error *error)
{
    *mirror = (struct mirror){.described = level_new(pool), .surfaces = catalog_new(), .complete = true};
    tile_pool_init(&mirror->strangers);
    return mirror->described && mirror->surfaces ? SWARD_OK : out_of_memory(error);
}

void mirror_free(mirror *mirror)
{
    level_release(mirror->described);
    catalog_release(mirror->surfaces);
    shipments_free(&mirror->shipments);
    tile_pool_free(&mirror->strangers);
    memset(mirror, 0, sizeof *mirror);
}

void mirror_look(mirror *mirror, const view *view)
{
    mirror->area = bounds_around(view->x, view->z, view->ground_radius_m);
    mirror->derived = bounds_around(view->x, view->z, view->blades_radius_m);
    mirror->wants_samples = view->ground_radius_m >= 0;
    mirror->derives = view->derives && view->blades_radius_m >= 0;
    mirror->complete = false;
}

static bool wants_box(const mirror *mirror, bounds box)
{
    return (mirror->wants_samples && bounds_overlap(&box, &mirror->area)) ||
           (mirror->derives && bounds_overlap(&box, &mirror->derived));
}

/* An atlas has no near and far part, so a sector's maps are sent whole. */
static tile_rect wanted_tiles(const mirror *mirror, const surface *surface, sward_channel channel)
{
    if (surface_is_sector(surface))
        return wants_box(mirror, surface_bounds(surface)) ? EVERY_TILE : (tile_rect){0};
    texel_rect texels =
        mirror->wants_samples ? terrain_samples_in(surface, channel, mirror->area) : (texel_rect){0};
    const chunk_rect chunks = mirror->derives && channel_places(channel)
                                  ? terrain_chunks_in(surface, mirror->derived)
                                  : (chunk_rect){0};
    if (!rect_is_empty(chunks))
        texels = rect_union(texels,
                            rect_union(terrain_samples_for(surface, channel, chunks.x0, chunks.z0),
                                       terrain_samples_for(surface, channel, chunks.x1 - 1, chunks.z1 - 1)));
    return tiles_under(texels);
}

bool mirror_pass_over(mirror *mirror, const level *before, level *after, const marks *touched)
{
    if (!mirror_is_current(mirror, before))
        return false;
    marks_for_each (each, touched) {
        const surface *was = each->channel == MARK_SETTINGS ? NULL : level_surface(before, each->id);
        const surface *is = was ? level_surface(after, each->id) : NULL;
        if (!is ||
            !layer_shape_equal(was->channels[each->channel].shape, is->channels[each->channel].shape) ||
            entity_attachment(&was->entity, SURFACE_PALETTE).data !=
                entity_attachment(&is->entity, SURFACE_PALETTE).data ||
            (layer_exists(&is->channels[each->channel]) &&
             rect_overlaps(each->tiles, wanted_tiles(mirror, is, each->channel))))
            return false;
    }
    level_release(mirror->described);
    mirror->described = level_retain(after);
    return true;
}

/* Does to the mirror's surfaces what describe_structure does to the client's. */
static bool follow_structure(mirror *mirror, const level *current)
{
    for (catalog_walk walk = level_walk(mirror->described, current, ENTITY_SURFACE);
         catalog_walk_next(&walk);) {
        const surface *is = (const surface *)walk.is;
        const bool continued = is && surface_predecessor(mirror->described, is);
        if (walk.was && !continued && !catalog_remove(&mirror->surfaces, walk.was->id))
            return false;
        if (!is)
            continue;
        entity *added = continued ? NULL : entity_new(ENTITY_SURFACE, is->entity.id, "");
        if (!continued && (!added || !catalog_add(&mirror->surfaces, added)))
            return false;
        surface *sent = (surface *)catalog_own(&mirror->surfaces, is->entity.id);
        for (sward_channel channel = 0; channel < SWARD_CHANNEL_COUNT; channel++)
            if (!layer_shape_equal(sent->channels[channel].shape, is->channels[channel].shape))
                layer_reset(&sent->channels[channel], is->channels[channel].shape);
    }
    return true;
}

typedef struct sending {
    buffer *edit;
    size_t budget; /* evicted tiles count too, so that no more are fetched than can be sent */
    bool tiles_missing, failed;

    uint32_t surface;
    sward_channel channel;
    const layer *current;
    layer *sent;
} sending;

static bool send_tile(void *context, const tile_change *change)
{
    sending *sending = context;
    size_t cost = layer_tile_size(sending->current);
    if (change->after && !tile_use(change->after)) {
        sending->tiles_missing = true;
    } else {
        const texel_rect texels = tile_change_texels(sending->current, change);
        const sample_type type = sending->current->shape.type;
        uint8_t *samples = rect_is_empty(texels) ? NULL
                                                 : edit_put_texels(sending->edit, sending->surface,
                                                                   sending->channel, texels, type);
        if (samples)
            layer_read(sending->current, texels, samples);
        sending->failed |=
            layer_set_tile(sending->sent, change->x, change->z, change->after, NULL) != SWARD_OK;
        cost = rect_area(texels) * sample_size(type);
    }
    sending->budget -= cost < sending->budget ? cost : sending->budget;
    return sending->budget > 0;
}

static void send_surface(mirror *mirror, const surface *current, sending *sending)
{
    surface *sent = (surface *)catalog_own(&mirror->surfaces, current->entity.id);
    for (sward_channel channel = 0; channel < SWARD_CHANNEL_COUNT && sending->budget > 0; channel++) {
        sending->surface = current->entity.id;
        sending->channel = channel;
        sending->current = &current->channels[channel];
        sending->sent = &sent->channels[channel];
        if (hash_equal(layer_hash(sending->sent), layer_hash(sending->current)))
            continue;
        layer before = layer_copy(sending->sent);
        layer_compare(&before, sending->current, wanted_tiles(mirror, current, channel), send_tile, sending);
        layer_free(&before);
    }
}

static void send_meshes(mirror *mirror, const surface *current, sending *sending)
{
    sector_for_each (each, current->sector) {
        if (sending->budget == 0 || !wants_box(mirror, bounds_moved(each->bounds, current->origin)))
            continue;
        const sward_status status =
            shipments_send(&mirror->shipments, each->mesh, &sending->budget, sending->edit, NULL);
        sending->tiles_missing |= status == SWARD_NOT_READY;
        sending->failed |= status == SWARD_NO_MEMORY;
    }
}

sward_status mirror_update(mirror *mirror, level *current, size_t budget, buffer *edit, sward_error *error)
{
    describe_structure(edit, mirror->described, current);
    const bool meshes_changed = mirror->described->catalogs[ENTITY_MESH] != current->catalogs[ENTITY_MESH];
    if (meshes_changed)
        shipments_follow(&mirror->shipments, current);
    const bool may_lack_meshes =
        meshes_changed || !mirror->complete || layout_changed(mirror->described, current);
    if (!follow_structure(mirror, current))
        return out_of_memory(error);

    sending sending = {.edit = edit, .budget = budget};
    catalog_walk walk = level_walk(mirror->complete ? mirror->described : NULL, current, ENTITY_SURFACE);
    while ((mirror->wants_samples || mirror->derives) && sending.budget > 0 && catalog_walk_next(&walk)) {
        const surface *is = (const surface *)walk.is;
        if (is)
            send_surface(mirror, is, &sending);
        if (is && surface_is_sector(is) && may_lack_meshes)
            send_meshes(mirror, is, &sending);
    }

    level_retain(current);
    level_release(mirror->described);
    mirror->described = current;
    mirror->complete = sending.budget > 0 && !sending.tiles_missing;
    if (sending.failed || edit->failed)
        return out_of_memory(error);
    return sending.tiles_missing ? tiles_not_ready(error) : SWARD_OK;
}
