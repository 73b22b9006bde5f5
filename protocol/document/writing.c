#include "document/entity_json.h"
#include "document/level_document.h"
#include "document/names.h"

typedef struct writing {
    const level *level;
    blob_writer *write;
    void *context;
    json_t *contents; /* the hash of the content of each list of pages that has been written, by the list's */
    sward_error *error;
} writing;

/* Takes over `value`, which is NULL if memory ran out. */
static sward_status write_json(const writing *writing, const char *name, json_t *value)
{
    buffer text = {0};
    sward_status status = json_to_file(value, &text, writing->error);
    if (status == SWARD_OK)
        status = writing->write(writing->context, name, buffer_span(&text), writing->error);
    buffer_free(&text);
    return status;
}

static sward_status add(const writing *writing, json_t *object, const char *key, json_t *value)
{
    return json_object_set_new(object, key, value) == 0 ? SWARD_OK : out_of_memory(writing->error);
}

static sward_status write_tile(const writing *writing, const surface *surface, sward_channel channel,
                               int32_t x, int32_t z, json_t *hashes)
{
    const layer *layer = &surface->channels[channel];
    const texel_rect texels = rect_intersection(tile_texels(x, z), layer_texels(layer));
    uint8_t samples[TILE_MAX_BYTES];
    if (!layer_read(layer, texels, samples))
        return tiles_not_ready(writing->error);
    const span bytes = {samples, rect_area(texels) * sample_size(layer->shape.type)};
    TRY(writing->write(writing->context, tile_blob(surface, channel, x, z).text, bytes, writing->error));
    char place[32];
    snprintf(place, sizeof place, "%03d_%03d", z, x);
    return add(writing, hashes, place, json_from_hash(hash_bytes(bytes.data, bytes.size)));
}

static sward_status write_layers(const writing *writing, const surface *surface, json_t *described)
{
    TRY(add(writing, described, "layers", json_object()));
    for (sward_channel channel = 0; channel < SWARD_CHANNEL_COUNT; channel++) {
        const layer *layer = &surface->channels[channel];
        if (!layer_exists(layer))
            continue;
        json_t *entry =
            json_pack("{si si ss si s{}}", "width", layer->shape.width, "height", layer->shape.height, "type",
                      sample_type_names[layer->shape.type], "fill", layer->shape.fill, "tiles");
        TRY(add(writing, json_object_get(described, "layers"), channel_names[channel], entry));
        const tile_rect tiles = tiles_under(layer_texels(layer));
        for (int32_t z = 0; z < tiles.z1; z++)
            for (int32_t x = 0; x < tiles.x1; x++)
                if (layer_tile(layer, x, z))
                    TRY(write_tile(writing, surface, channel, x, z, json_object_get(entry, "tiles")));
    }
    return SWARD_OK;
}

/* The index keeps only the surface's id and name; the rest goes to a blob of its own. */
static sward_status write_surface(const writing *writing, const surface *surface, json_t *described)
{
    const entity *entity = &surface->entity;
    TRY(write_layers(writing, surface, described));
    TRY(write_json(writing, surface_blob(entity->id, entity->name).text, json_incref(described)));
    json_object_clear(described);
    TRY(add(writing, described, "id", json_integer(entity->id)));
    return add(writing, described, "name", json_string(entity->name));
}

static sward_status write_species_parts(const writing *writing, const entity *species, json_t *described)
{
    for (unsigned slot = 0; slot < SPECIES_ATTACHMENTS; slot++) {
        const span bytes = entity_attachment(species, slot);
        if (bytes.size == 0)
            continue;
        TRY(writing->write(writing->context, species_blob(species->id, species->name, slot).text, bytes,
                           writing->error));
        TRY(add(writing, described, species_part(slot),
                json_from_hash(entity_attachment_hash(species, slot))));
    }
    return SWARD_OK;
}

static sward_status write_content(const writing *writing, const attachment *list, unsigned slot,
                                  buffer *content)
{
    if (!buffer_extend(content, list->content_size))
        return out_of_memory(writing->error);
    if (!pages_read(list, 0, content->size, content->data))
        return tiles_not_ready(writing->error);
    const hash_text hash = hash_to_text(hash_bytes(content->data, content->size));
    TRY(writing->write(writing->context, mesh_blob(hash.digits, slot).text, buffer_span(content),
                       writing->error));
    return add(writing, writing->contents, hash_to_text(list->hash).digits, json_string(hash.digits));
}

static sward_status write_mesh_parts(const writing *writing, const entity *mesh, json_t *described)
{
    for (unsigned slot = MESH_GEOMETRY; slot <= MESH_ENRICHED; slot++) {
        const attachment *list = mesh->attachments[slot];
        if (!list)
            continue;
        const hash_text key = hash_to_text(list->hash);
        buffer content = {0};
        const sward_status status = json_object_get(writing->contents, key.digits)
                                        ? SWARD_OK
                                        : write_content(writing, list, slot, &content);
        buffer_free(&content);
        TRY(status);
        TRY(add(writing, described, mesh_part(slot),
                json_incref(json_object_get(writing->contents, key.digits))));
    }
    return SWARD_OK;
}

static sward_status write_kind(const writing *writing, entity_kind kind, json_t *index)
{
    json_t *listed = json_array();
    TRY(add(writing, index, entity_classes[kind]->plural, listed));
    for (size_t i = 0; i < level_count(writing->level, kind); i++) {
        const entity *entity = writing->level->catalogs[kind]->entities[i];
        json_t *described = entity_to_json(writing->level, entity, JSON_FOR_STORAGE);
        if (json_array_append_new(listed, described) != 0)
            return out_of_memory(writing->error);
        if (kind == ENTITY_SURFACE)
            TRY(write_surface(writing, (const surface *)entity, described));
        if (kind == ENTITY_SPECIES)
            TRY(write_species_parts(writing, entity, described));
        if (kind == ENTITY_MESH)
            TRY(write_mesh_parts(writing, entity, described));
    }
    return SWARD_OK;
}

static sward_status write_all(const writing *writing, json_t *index)
{
    TRY(write_kind(writing, ENTITY_VOLUME, index));
    TRY(write_json(writing, VOLUMES_BLOB, json_incref(index)));
    json_object_clear(index);

    TRY(add(writing, index, "format", json_integer(DOCUMENT_FORMAT)));
    TRY(add(writing, index, "level",
            entity_to_json(writing->level, &level_world(writing->level)->entity, JSON_FOR_STORAGE)));
    for (entity_kind kind = ENTITY_SPECIES; kind <= ENTITY_SURFACE; kind++)
        TRY(write_kind(writing, kind, index));
    TRY(write_kind(writing, ENTITY_MESH, index));
    return write_json(writing, DOCUMENT_INDEX, json_incref(index));
}

sward_status level_to_document(const level *level, blob_writer *write, void *context, sward_error *error)
{
    json_t *index = json_object();
    json_t *contents = json_object();
    const sward_status status = write_all(&(writing){level, write, context, contents, error}, index);
    json_decref(contents);
    json_decref(index);
    return status;
}
