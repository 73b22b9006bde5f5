#include "edit/describe.h"

#include <string.h>

/* An entity's name never changes, so one of another name under the same id is another entity. */
static bool continues(const entity *was, const entity *is)
{
    return was && is && strcmp(was->name, is->name) == 0;
}

const surface *surface_predecessor(const level *before, const surface *surface)
{
    const struct surface *was = level_surface(before, surface->entity.id);
    return was && continues(&was->entity, &surface->entity) ? was : NULL;
}

static void describe_settings(buffer *edit, const entity *was, const entity *is)
{
    const size_t size_before = edit->size;
    const size_t step = edit_open_set(edit, is->kind, is->id);
    const size_t size_opened = edit->size;
    put_assignments(edit, entity_classes[is->kind]->fields, 0, was, is);
    section_close(edit, step);
    if (edit->size == size_opened)
        edit->size = size_before;
}

void describe_entity(buffer *edit, const entity *was, const entity *is)
{
    if (was && !continues(was, is)) {
        edit_put_remove(edit, was->kind, was->id);
        was = NULL;
    }
    if (!is)
        return;
    if (!was)
        edit_put_create(edit, is->kind, is->id, is->name);
    describe_settings(edit, was, is);
    for (unsigned slot = 0; slot < ENTITY_ATTACHMENTS; slot++)
        if (!hash_equal(was ? entity_attachment_hash(was, slot) : (hash128){0},
                        entity_attachment_hash(is, slot)))
            edit_put_attach(edit, is->kind, is->id, slot, entity_attachment(is, slot));

    for (sward_channel channel = 0; is->kind == ENTITY_SURFACE && channel < SWARD_CHANNEL_COUNT; channel++) {
        const layer_shape shape = ((const surface *)is)->channels[channel].shape;
        if (!layer_shape_equal(was ? ((const surface *)was)->channels[channel].shape : (layer_shape){0},
                               shape))
            edit_put_layer(edit, is->id, channel, shape);
    }
}

void describe_structure(buffer *edit, const level *before, const level *after)
{
    for (entity_kind kind = 0; kind < ENTITY_KIND_COUNT; kind++) {
        /* Removals go first, since they make room. */
        for (catalog_walk walk = level_walk(before, after, kind); catalog_walk_next(&walk);)
            if (walk.was && !continues(walk.was, walk.is))
                describe_entity(edit, walk.was, NULL);
        for (catalog_walk walk = level_walk(before, after, kind); catalog_walk_next(&walk);)
            if (walk.is)
                describe_entity(edit, continues(walk.was, walk.is) ? walk.was : NULL, walk.is);
    }
}

typedef struct naming {
    buffer *edit;
    const tile_listener *listener;
} naming;

static bool name_tile(void *context, const tile_change *change)
{
    const naming *naming = context;
    put_tile_name(naming->edit, change->x, change->z, tile_hash(change->after));
    if (change->after && naming->listener)
        naming->listener->named(naming->listener->context, change->after);
    return true;
}

/* `before` is NULL, or has the shape of `after`. */
static void describe_tiles(naming *naming, uint32_t id, sward_channel channel, const layer *before,
                           const layer *after)
{
    if (hash_equal(before ? layer_hash(before) : (hash128){0}, layer_hash(after)))
        return;
    const size_t step = edit_open_tiles(naming->edit, id, channel);
    layer_compare(before, after, RECT_EVERYWHERE, name_tile, naming);
    section_close(naming->edit, step);
}

void describe_layer(buffer *edit, uint32_t id, sward_channel channel, const layer *layer)
{
    edit_put_layer(edit, id, channel, layer->shape);
    describe_tiles(&(naming){edit, NULL}, id, channel, NULL, layer);
}

/* A species' mesh is too large to repeat. */
static void repeat_settings(buffer *edit, const entity *entity)
{
    const size_t step = edit_open_set(edit, entity->kind, entity->id);
    for (const field *field = entity_classes[entity->kind]->fields; field->name; field++)
        put_assignment(edit, field, field_get(field, entity));
    section_close(edit, step);
    const bool has_one = entity->kind == ENTITY_PRESET || entity->kind == ENTITY_VOLUME;
    for (unsigned slot = 0; slot < (entity->kind == ENTITY_MESH ? ENTITY_ATTACHMENTS : has_one); slot++)
        edit_put_attach(edit, entity->kind, entity->id, slot, entity_attachment(entity, slot));
}

void describe_replacement(buffer *edit, const level *before, const level *after)
{
    describe_structure(edit, before, after);
    for (entity_kind kind = 0; kind < ENTITY_KIND_COUNT; kind++)
        for (catalog_walk walk = level_walk(NULL, after, kind); catalog_walk_next(&walk);)
            if (continues(catalog_find(before->catalogs[kind], walk.is->id), walk.is))
                repeat_settings(edit, walk.is);
    for (size_t i = 0; i < level_count(after, ENTITY_SURFACE); i++) {
        const surface *is = level_surface_at(after, i);
        for (sward_channel channel = 0; channel < SWARD_CHANNEL_COUNT; channel++)
            if (layer_exists(&is->channels[channel]))
                describe_layer(edit, is->entity.id, channel, &is->channels[channel]);
    }

    /* An id is never given out twice. */
    if (level_world(before)->last_id > level_world(after)->last_id)
        edit_put_set(edit, ENTITY_WORLD, WORLD_ID, "last-id",
                     (field_value){{(double)level_world(before)->last_id}});
}

static void put_tile_section(naming *naming, const layer *before, const layer *after)
{
    const size_t section = section_open(naming->edit);
    layer_compare(before, after, RECT_EVERYWHERE, name_tile, naming);
    section_close(naming->edit, section);
}

static void describe_washes(naming *naming, const surface *surface, sward_channel channel)
{
    buffer *edit = naming->edit;
    const wash_stack *stack = surface->washes[channel];
    const size_t step = edit_open_washes(edit, surface->entity.id, channel);
    put_tile_section(naming, &surface->channels[channel], stack ? &stack->base : &surface->channels[channel]);
    for (size_t i = 0; stack && i < stack->count; i++) {
        const wash *wash = &stack->washes[i];
        put_u64(edit, wash->stroke);
        put_u8(edit, wash->tool);
        put_u8(edit, wash->value);
        put_u8(edit, wash->ended);
        put_small_rect(edit, wash->texels);
        put_tile_section(naming, NULL, &wash->coverage);
    }
    section_close(edit, step);
}

/* Those that describe_structure names. */
static void tell_pages(const level *before, const level *after, const tile_listener *listener)
{
    for (catalog_walk walk = level_walk(before, after, ENTITY_MESH); catalog_walk_next(&walk);) {
        for (unsigned slot = 0; walk.is && slot < ENTITY_ATTACHMENTS; slot++) {
            const attachment *list = walk.is->attachments[slot];
            if (!list || (continues(walk.was, walk.is) &&
                          hash_equal(list->hash, entity_attachment_hash(walk.was, slot))))
                continue;
            for (size_t i = 0; i < list->page_count; i++)
                listener->named(listener->context, list->pages[i]);
        }
    }
}

void describe_level(buffer *edit, const level *before, const level *after, const tile_listener *listener)
{
    naming naming = {edit, listener};
    describe_structure(edit, before, after);
    if (listener)
        tell_pages(before, after, listener);
    for (catalog_walk walk = level_walk(before, after, ENTITY_SURFACE); catalog_walk_next(&walk);) {
        const surface *is = (const surface *)walk.is;
        const surface *was = is ? surface_predecessor(before, is) : NULL;
        for (sward_channel channel = 0; is && channel < SWARD_CHANNEL_COUNT; channel++) {
            const layer *layer = &is->channels[channel];
            const bool kept = was && layer_shape_equal(was->channels[channel].shape, layer->shape);
            describe_tiles(&naming, is->entity.id, channel, kept ? &was->channels[channel] : NULL, layer);
            if (channel < PAINTED_CHANNELS && is->washes[channel] != (was ? was->washes[channel] : NULL))
                describe_washes(&naming, is, channel);
        }
    }
}
