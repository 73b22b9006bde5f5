/* The steps that make, change and remove entities. */
#include "edit/steps.h"
#include "model/mesh.h"

static sward_status take_entity_name(reader *in, entity_kind *kind, uint32_t *id, sward_error *error)
{
    const uint8_t number = take_u8(in);
    *id = take_u32(in);
    if (in->failed || number >= ENTITY_KIND_COUNT)
        return step_malformed(error, "the kind of an entity");
    *kind = (entity_kind)number;
    return SWARD_OK;
}

static sward_status take_owned_entity(editing *editing, reader *in, entity **owned, sward_error *error)
{
    entity_kind kind;
    uint32_t id;
    TRY(take_entity_name(in, &kind, &id, error));
    TRY(editing_own(editing, kind, id, owned, error));
    editing_touch_settings(editing, *owned, false);
    return SWARD_OK;
}

static sward_status check_room(const catalog *catalog, const entity_class *class, uint32_t id,
                               const char *name, sward_error *error)
{
    if (catalog->count >= class->most)
        return failure(error, SWARD_TOO_LARGE, "a level can have at most %zu %s", class->most, class->plural);
    if (id == 0 || id > class->most_id)
        return failure(error, SWARD_INVALID, "the id of a %s must be from 1 to %u, not %u", class->noun,
                       class->most_id, id);
    if (catalog_find(catalog, id))
        return failure(error, SWARD_CONFLICT, "the level already has a %s with id %u", class->noun, id);
    return *name || !class->name_optional ? name_check(name, class->noun, error) : SWARD_OK;
}

sward_status step_create(editing *editing, reader *in, sward_error *error)
{
    entity_kind kind;
    uint32_t id;
    char name[NAME_SIZE];
    TRY(take_entity_name(in, &kind, &id, error));
    take_text(in, name, sizeof name);
    if (in->failed)
        return step_malformed(error, "the name of an entity");

    catalog **slot = &editing->draft->catalogs[kind];
    TRY(check_room(*slot, entity_classes[kind], id, name, error));
    entity *made = entity_new(kind, id, name);
    if (!made || !catalog_add(slot, made))
        return out_of_memory(error);
    editing_touch_settings(editing, made, true);
    return kind == ENTITY_PRESET ? SWARD_OK : editing_note_id(editing, id, error);
}

sward_status step_set(editing *editing, reader *in, sward_error *error)
{
    entity *owned;
    TRY(take_owned_entity(editing, in, &owned, error));
    TRY(take_assignments(in, entity_classes[owned->kind]->fields, owned, error));
    if (owned->kind != ENTITY_SURFACE)
        return SWARD_OK;
    return editing_note_id(editing, (uint32_t)((surface *)owned)->map_id, error);
}

sward_status step_attach(editing *editing, reader *in, sward_error *error)
{
    entity *owned;
    TRY(take_owned_entity(editing, in, &owned, error));
    const uint8_t slot = take_u8(in);
    const span bytes = take_rest(in);
    if (bytes.size == 0 || !attachment_is_paged(owned->kind, slot))
        return entity_attach(owned, slot, bytes, error);
    attachment *list;
    TRY(pages_find(editing->draft->pool, bytes, &list, error));
    if (owned->kind == ENTITY_MESH && slot == MESH_GEOMETRY &&
        !hash_equal(list->hash, entity_attachment_hash(owned, slot)))
        editing_touch_settings(editing, owned, true);
    entity_adopt(owned, slot, list);
    return SWARD_OK;
}

sward_status step_page(editing *editing, reader *in, sward_error *error)
{
    const span page = take_rest(in);
    if (page.size != PAGE_BYTES)
        return step_malformed(error, "a page");
    tile *filled = tile_from_bytes(editing->draft->pool, page.data, page.size);
    tile_release(filled);
    return filled ? SWARD_OK : out_of_memory(error);
}

sward_status step_remove(editing *editing, reader *in, sward_error *error)
{
    entity *owned;
    TRY(take_owned_entity(editing, in, &owned, error));
    if (owned->kind == ENTITY_WORLD)
        return step_malformed(error, "the kind of an entity");
    editing_touch_settings(editing, owned, true);
    for (sward_channel channel = 0; owned->kind == ENTITY_SURFACE && channel < SWARD_CHANNEL_COUNT; channel++)
        if (layer_exists(&((surface *)owned)->channels[channel]))
            editing_touch(editing, (surface *)owned, channel, EVERY_TILE, true);
    return catalog_remove(&editing->draft->catalogs[owned->kind], owned->id) ? SWARD_OK
                                                                             : out_of_memory(error);
}
