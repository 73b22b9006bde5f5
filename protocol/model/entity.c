#include "model/entity.h"

#include "model/mesh.h"
#include "model/species.h"
#include "model/surface.h"
#include "model/volume.h"
#include "model/world.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const entity_class *const entity_classes[ENTITY_KIND_COUNT] = {
    [ENTITY_WORLD] = &world_class,     [ENTITY_SPECIES] = &species_class, [ENTITY_PRESET] = &preset_class,
    [ENTITY_SURFACE] = &surface_class, [ENTITY_VOLUME] = &volume_class,   [ENTITY_MESH] = &mesh_class,
};

entity *entity_new(entity_kind kind, uint32_t id, const char *name)
{
    entity *made = calloc(1, entity_classes[kind]->size);
    if (!made)
        return NULL;
    *made = (entity){.references = 1, .kind = kind, .id = id};
    snprintf(made->name, sizeof made->name, "%s", name);
    fields_set_initial(entity_classes[kind]->fields, made);
    return made;
}

static entity *entity_copy(const entity *original)
{
    const entity_class *class = entity_classes[original->kind];
    entity *copy = malloc(class->size);
    if (!copy)
        return NULL;
    memcpy(copy, original, class->size);
    copy->references = 1;
    for (unsigned slot = 0; slot < ENTITY_ATTACHMENTS; slot++)
        if (copy->attachments[slot])
            copy->attachments[slot]->references++;
    if (class->retain_members)
        class->retain_members(copy);
    return copy;
}

void entity_release(entity *entity)
{
    if (!entity || --entity->references > 0)
        return;
    for (unsigned slot = 0; slot < ENTITY_ATTACHMENTS; slot++)
        attachment_release(entity->attachments[slot]);
    if (entity_classes[entity->kind]->release_members)
        entity_classes[entity->kind]->release_members(entity);
    free(entity);
}

sward_status entity_attach(entity *entity, unsigned slot, span bytes, sward_error *error)
{
    if (slot >= ENTITY_ATTACHMENTS || bytes.size > ATTACHMENT_MAX_BYTES)
        return failure(error, SWARD_MALFORMED, "attachment %u of %zu bytes is out of range", slot,
                       bytes.size);
    attachment *made = bytes.size > 0 ? attachment_new(bytes) : NULL;
    if (!made && bytes.size > 0)
        return out_of_memory(error);
    entity_adopt(entity, slot, made);
    return SWARD_OK;
}

void entity_adopt(entity *entity, unsigned slot, attachment *attachment)
{
    attachment_release(entity->attachments[slot]);
    entity->attachments[slot] = attachment;
}

span entity_attachment(const entity *entity, unsigned slot)
{
    return attachment_span(entity->attachments[slot]);
}

hash128 entity_attachment_hash(const entity *entity, unsigned slot)
{
    return entity->attachments[slot] ? entity->attachments[slot]->hash : (hash128){0};
}

catalog *catalog_new(void)
{
    catalog *made = calloc(1, sizeof *made);
    if (made)
        made->references = 1;
    return made;
}

void catalog_release(catalog *catalog)
{
    if (!catalog || --catalog->references > 0)
        return;
    for (size_t i = 0; i < catalog->count; i++)
        entity_release(catalog->entities[i]);
    free(catalog);
}

/* Where `id` is, or would go. */
static size_t place_of(const catalog *catalog, uint32_t id)
{
    size_t low = 0;
    for (size_t high = catalog->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (catalog->entities[middle]->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const entity *catalog_find(const catalog *catalog, uint32_t id)
{
    const size_t at = place_of(catalog, id);
    return at < catalog->count && catalog->entities[at]->id == id ? catalog->entities[at] : NULL;
}

const entity *catalog_find_name(const catalog *catalog, const char *name)
{
    for (size_t i = 0; i < catalog->count && *name; i++)
        if (strcmp(catalog->entities[i]->name, name) == 0)
            return catalog->entities[i];
    return NULL;
}

/* Makes `*slot` unshared, with room for `more` entities. */
static catalog *unshare(catalog **slot, size_t more)
{
    catalog *old = *slot;
    const bool shared = old->references > 1;
    if (!shared && more == 0)
        return old;
    catalog *own = realloc(shared ? NULL : old, sizeof *own + (old->count + more) * sizeof(entity *));
    if (!own)
        return NULL;
    if (shared) {
        old->references--;
        *own = (catalog){.references = 1, .count = old->count};
        for (size_t i = 0; i < old->count; i++) {
            own->entities[i] = old->entities[i];
            own->entities[i]->references++;
        }
    }
    *slot = own;
    return own;
}

bool catalog_add(catalog **slot, entity *entity)
{
    catalog *own = unshare(slot, 1);
    if (!own) {
        entity_release(entity);
        return false;
    }
    const size_t at = place_of(own, entity->id);
    memmove(&own->entities[at + 1], &own->entities[at], (own->count++ - at) * sizeof own->entities[0]);
    own->entities[at] = entity;
    return true;
}

bool catalog_remove(catalog **slot, uint32_t id)
{
    catalog *own = unshare(slot, 0);
    if (!own)
        return false;
    const size_t at = place_of(own, id);
    entity_release(own->entities[at]);
    memmove(&own->entities[at], &own->entities[at + 1], (--own->count - at) * sizeof own->entities[0]);
    return true;
}

entity *catalog_own(catalog **slot, uint32_t id)
{
    catalog *own = unshare(slot, 0);
    if (!own)
        return NULL;
    const size_t at = place_of(own, id);
    if (at == own->count)
        return NULL;
    entity **found = &own->entities[at];
    if ((*found)->references > 1) {
        entity *copy = entity_copy(*found);
        if (!copy)
            return NULL;
        (*found)->references--;
        *found = copy;
    }
    return *found;
}

bool catalog_walk_next(catalog_walk *walk)
{
    while (walk->before != walk->after) {
        const bool has_before = walk->before && walk->before_at < walk->before->count;
        const entity *was = has_before ? walk->before->entities[walk->before_at] : NULL;
        const entity *is = walk->after_at < walk->after->count ? walk->after->entities[walk->after_at] : NULL;
        if (!was && !is)
            break;
        walk->was = was && (!is || was->id <= is->id) ? was : NULL;
        walk->is = is && (!was || is->id <= was->id) ? is : NULL;
        walk->before_at += walk->was != NULL;
        walk->after_at += walk->is != NULL;
        if (walk->was != walk->is)
            return true;
    }
    return false;
}
