#include "edit/changes.h"

#include "edit/describe.h"

#include <string.h>

typedef struct texel_walk {
    texels_visitor *visit;
    void *context;
    const surface *surface;
    sward_channel channel;
} texel_walk;

static bool visit_tile(void *context, const tile_change *change)
{
    const texel_walk *walk = context;
    const texel_rect texels = tile_change_texels(&walk->surface->channels[walk->channel], change);
    if (!rect_is_empty(texels))
        walk->visit(walk->context, walk->surface, walk->channel, texels);
    return true;
}

static void visit_channel(texel_walk *walk, const surface *was)
{
    const layer *after = &walk->surface->channels[walk->channel];
    const layer *before = was ? &was->channels[walk->channel] : NULL;
    const bool newly_neutral =
        before && !layer_exists(before) && after->shape.fill == surface_neutral(was, walk->channel);
    if (before && layer_shape_equal(before->shape, after->shape))
        layer_compare(before, after, RECT_EVERYWHERE, visit_tile, walk);
    else if (newly_neutral)
        layer_compare(NULL, after, RECT_EVERYWHERE, visit_tile, walk);
    else if (layer_exists(after))
        walk->visit(walk->context, walk->surface, walk->channel,
                    surface_texels(walk->surface, walk->channel));
}

void changed_texels(const level *before, const level *after, texels_visitor *visit, void *context)
{
    for (catalog_walk surfaces = level_walk(before, after, ENTITY_SURFACE); catalog_walk_next(&surfaces);) {
        texel_walk walk = {visit, context, (const surface *)surfaces.is, 0};
        const surface *was = walk.surface ? surface_predecessor(before, walk.surface) : NULL;
        for (; walk.surface && walk.channel < SWARD_CHANNEL_COUNT; walk.channel++)
            visit_channel(&walk, was);
    }
}

typedef struct chunk_walk {
    chunks_visitor *visit;
    void *context;
} chunk_walk;

static void visit_chunks_under(void *context, const surface *surface, sward_channel channel,
                               texel_rect texels)
{
    const chunk_walk *walk = context;
    if (channel_places(channel))
        surface_chunks_under(surface, channel, texels, walk->visit, walk->context);
}

static void visit_chunks_in(const chunk_walk *walk, const level *level, const entity *changed)
{
    const volume *volume = (const struct volume *)changed;
    if (!volume || !volume_places(volume))
        return;
    const bounds box = volume_bounds(volume);
    for (size_t i = 0; i < level_count(level, ENTITY_SURFACE); i++) {
        const surface *surface = level_surface_at(level, i);
        const bounds reach = surface_bounds(surface);
        if (bounds_overlap(&box, &reach))
            surface_chunks_in(surface, box, walk->visit, walk->context);
    }
}

static bool flora_changed(const level *before, const level *after)
{
    for (catalog_walk walk = level_walk(before, after, ENTITY_SPECIES); catalog_walk_next(&walk);)
        if (walk.was && walk.is && fields_differ(species_class.fields, FIELD_PLACES, walk.was, walk.is))
            return true;
    for (catalog_walk walk = level_walk(before, after, ENTITY_PRESET); catalog_walk_next(&walk);)
        if (walk.was && walk.is &&
            !hash_equal(entity_attachment_hash(walk.was, PRESET_SHARES),
                        entity_attachment_hash(walk.is, PRESET_SHARES)))
            return true;
    return false;
}

static bool moved(const surface *was, const surface *is)
{
    return memcmp(was->origin, is->origin, sizeof is->origin) != 0;
}

static bool sown_afresh(const surface *was, const surface *is)
{
    if (fields_differ(surface_class.fields, FIELD_SHAPES_TERRAIN | FIELD_PLACES, was, is))
        return true;
    for (sward_channel channel = 0; channel < SWARD_CHANNEL_COUNT; channel++)
        if (channel_places(channel) && layer_exists(&was->channels[channel]) &&
            !layer_exists(&is->channels[channel]))
            return true;
    return false;
}

static void visit_meshes(const surface *was, const surface *is, chunks_visitor *visit, void *context)
{
    sector_for_each (each, is->sector) {
        const placed_mesh *before = sector_find_mesh(was->sector, each->mesh->entity.id);
        if (!before || !meshes_lie_alike(before, each))
            visit(context, is,
                  (chunk_rect){(int32_t)each->first_chunk, 0,
                               (int32_t)(each->first_chunk + each->chunk_count), 1});
    }
}

void changed_chunks(const level *before, const level *after, chunks_visitor *visit, void *context)
{
    const bool everything = flora_changed(before, after);
    const bool has_volumes = level_count(before, ENTITY_VOLUME) + level_count(after, ENTITY_VOLUME) > 0;
    for (catalog_walk walk = level_walk(everything ? NULL : before, after, ENTITY_SURFACE);
         catalog_walk_next(&walk);) {
        const surface *is = (const surface *)walk.is;
        const surface *was = is && !everything ? surface_predecessor(before, is) : NULL;
        if (is && (!was || sown_afresh(was, is) || (has_volumes && moved(was, is))))
            visit(context, is, surface_chunks(is));
        else if (is && surface_is_sector(is) && was->sector != is->sector)
            visit_meshes(was, is, visit, context);
    }

    chunk_walk walk = {visit, context};
    changed_texels(before, after, visit_chunks_under, &walk);
    for (catalog_walk volumes = level_walk(before, after, ENTITY_VOLUME); catalog_walk_next(&volumes);) {
        visit_chunks_in(&walk, after, volumes.was);
        visit_chunks_in(&walk, after, volumes.is);
    }
}

bool layout_changed(const level *before, const level *after)
{
    for (catalog_walk walk = level_walk(before, after, ENTITY_SURFACE); catalog_walk_next(&walk);) {
        const surface *is = (const surface *)walk.is;
        const surface *was = is ? surface_predecessor(before, is) : NULL;
        if (!was || moved(was, is) || was->chunk_m != is->chunk_m || was->size_m[0] != is->size_m[0] ||
            was->size_m[1] != is->size_m[1] || !sectors_lie_alike(was->sector, is->sector))
            return true;
    }
    return false;
}
