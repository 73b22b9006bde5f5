#include "document/entity_json.h"
#include "document/level_document.h"
#include "document/names.h"

#include <stdlib.h>

/* A document becomes a level the way anything does: through edits, which check it. */
typedef struct reading {
    level *level;
    blob_reader *read;
    void *context;
    sample_care care;
    sward_error *error;
    blob_name file; /* the JSON that is being read, for errors */
    uint32_t last_id;
    buffer bytes, edit;
    buffer tiles; /* references that keep the tiles which `edit` names */
    buffer lists; /* of pages, each kept with the hash of its content */
    json_t *kept; /* all JSON that has been parsed, to be freed at the end */
} reading;

/* -1 if it is not a whole number of 32 bits. */
static int64_t whole_at(const json_t *object, const char *key)
{
    uint64_t number;
    return json_count_at(object, key, &number) && number <= UINT32_MAX ? (int64_t)number : -1;
}

static sward_status apply(reading *reading)
{
    if (reading->edit.failed)
        return out_of_memory(reading->error);
    TRY(edit_advance(&reading->level, buffer_span(&reading->edit), EDIT_FROM_DAEMON, reading->error));
    buffer_clear(&reading->edit);
    return SWARD_OK;
}

static sward_status read_json(reading *reading, const char *name, json_t **value)
{
    *reading->file.text = '\0';
    TRY(reading->read(reading->context, name, &reading->bytes, reading->error));
    TRY(json_parse(buffer_span(&reading->bytes), name, value, reading->error));
    snprintf(reading->file.text, sizeof reading->file.text, "%s", name);
    return json_array_append_new(reading->kept, *value) == 0 ? SWARD_OK : out_of_memory(reading->error);
}

static sward_status read_checked(reading *reading, const char *name, const json_t *expected)
{
    hash128 hash;
    TRY(reading->read(reading->context, name, &reading->bytes, reading->error));
    if (!json_is_string(expected) || !hash_from_text(json_string_value(expected), &hash) ||
        !hash_equal(hash, hash_bytes(reading->bytes.data, reading->bytes.size)))
        return failure(reading->error, SWARD_CORRUPT,
                       "%s does not match its hash here; take both from the same export", name);
    return SWARD_OK;
}

static sward_status take_identity(reading *reading, entity_kind kind, const json_t *described, uint32_t *id,
                                  const char **name)
{
    const int64_t number = whole_at(described, "id");
    const json_t *named = json_object_get(described, "name");
    *name = named ? json_string_value(named) : "";
    if (number < 1 || !*name)
        return failure(reading->error, SWARD_INVALID,
                       "each %s needs a whole \"id\" above 0, and text for a \"name\"",
                       entity_classes[kind]->noun);
    *id = (uint32_t)number;
    if (*id == reading->last_id)
        return failure(reading->error, SWARD_CONFLICT,
                       "%s \"%s\" has id %u, as the one before it does; after a merge, give one of them an "
                       "id that is free",
                       entity_classes[kind]->noun, *name, *id);
    reading->last_id = *id;
    return **name ? name_check(*name, entity_classes[kind]->noun, reading->error) : SWARD_OK;
}

static sward_status put_species_parts(reading *reading, uint32_t id, const char *name, json_t *described)
{
    for (unsigned slot = 0; slot < SPECIES_ATTACHMENTS; slot++) {
        if (!json_object_get(described, species_part(slot)))
            continue;
        TRY(read_checked(reading, species_blob(id, name, slot).text,
                         json_object_get(described, species_part(slot))));
        edit_put_attach(&reading->edit, ENTITY_SPECIES, id, slot, buffer_span(&reading->bytes));
        json_object_del(described, species_part(slot));
    }
    return SWARD_OK;
}

typedef struct kept_list {
    hash128 content;
    attachment *list;
} kept_list;

static sward_status read_pages(reading *reading, const json_t *described, unsigned slot, attachment **list)
{
    hash128 content;
    if (!json_hash_at(described, mesh_part(slot), &content))
        return failure(reading->error, SWARD_INVALID, "each mesh needs the hash of its \"%s\"",
                       mesh_part(slot));
    const kept_list *kept = (const void *)reading->lists.data;
    for (size_t i = 0; i < reading->lists.size / sizeof *kept; i++) {
        *list = kept[i].list;
        if (hash_equal(kept[i].content, content))
            return SWARD_OK;
    }
    const blob_name name = mesh_blob(hash_to_text(content).digits, slot);
    TRY(read_checked(reading, name.text, json_object_get(described, mesh_part(slot))));
    if (reading->bytes.size == 0)
        return failure(reading->error, SWARD_INVALID, "%s is empty", name.text);
    TRY(pages_cut(reading->level->pool, buffer_span(&reading->bytes), list, reading->error));
    put_bytes(&reading->lists, &(kept_list){content, *list}, sizeof(kept_list));
    if (!reading->lists.failed)
        return SWARD_OK;
    attachment_release(*list);
    return out_of_memory(reading->error);
}

static sward_status put_mesh_parts(reading *reading, uint32_t id, json_t *described)
{
    for (unsigned slot = MESH_GEOMETRY; slot <= MESH_ENRICHED; slot++) {
        attachment *list;
        if (slot != MESH_GEOMETRY && !json_object_get(described, mesh_part(slot)))
            continue;
        TRY(read_pages(reading, described, slot, &list));
        json_object_del(described, mesh_part(slot));
        edit_put_attach(&reading->edit, ENTITY_MESH, id, slot, attachment_span(list));
        if (slot != MESH_GEOMETRY)
            continue;
        buffer_clear(&reading->bytes);
        TRY(geometry_read_index(list, &reading->bytes, reading->error));
        edit_put_attach(&reading->edit, ENTITY_MESH, id, MESH_INDEX, buffer_span(&reading->bytes));
    }
    return SWARD_OK;
}

static sward_status put_shape(reading *reading, uint32_t id, const char *channel_name, json_t *described)
{
    unsigned channel, type;
    const int64_t width = whole_at(described, "width");
    const int64_t height = whole_at(described, "height");
    const int64_t fill = whole_at(described, "fill");
    const char *type_name = json_string_value(json_object_get(described, "type"));
    TRY(choice_find(channel_names, channel_name, "a layer", &channel, reading->error));
    TRY(json_check_keys(described, (const char *const[]){"width", "height", "type", "fill", "tiles", NULL},
                        channel_name, reading->error));
    TRY(choice_find(sample_type_names, type_name ? type_name : "", "a layer's type", &type, reading->error));
    if (width < 1 || height < 1 || width > LAYER_MAX_SIDE || height > LAYER_MAX_SIDE || fill < 0 ||
        fill > UINT8_MAX || !json_is_object(json_object_get(described, "tiles")))
        return failure(reading->error, SWARD_INVALID,
                       "layer %s needs sides of 1 to %d, a byte to fill with, and an object of tiles",
                       channel_name, LAYER_MAX_SIDE);
    edit_put_layer(&reading->edit, id, channel,
                   (layer_shape){(int32_t)width, (int32_t)height, (sample_type)type, (uint8_t)fill});
    return SWARD_OK;
}

/* The name of the tile whose blob was just read, once it is padded to a whole one; and the tile itself, if
 * samples are kept. */
static sward_status take_tile(reading *reading, const layer *layer, texel_rect texels, hash128 *hash,
                              sward_error *error)
{
    uint8_t padded[TILE_MAX_BYTES];
    const size_t size = layer_tile_size(layer);
    const uint8_t *samples = reading->bytes.data;
    if (reading->bytes.size < size) {
        const size_t row = reading->bytes.size / rect_height(texels);
        memset(padded, layer->shape.fill, size);
        for (size_t z = 0; z < rect_height(texels); z++)
            memcpy(padded + z * (size / TILE_SIDE), samples + z * row, row);
        samples = padded;
        *hash = hash_bytes(padded, size);
    }
    if (reading->care != SAMPLES_KEPT)
        return SWARD_OK;
    tile *kept = tile_from_bytes(reading->level->pool, samples, size);
    put_bytes(&reading->tiles, &kept, sizeof kept);
    if (reading->tiles.failed)
        tile_release(kept);
    return kept && !reading->tiles.failed ? SWARD_OK : out_of_memory(error);
}

static void release_tiles(reading *reading)
{
    for (size_t i = 0; i < reading->tiles.size / sizeof(tile *); i++)
        tile_release(((tile **)(void *)reading->tiles.data)[i]);
    buffer_clear(&reading->tiles);
}

/* `absent` is the hash of a tile of nothing but the fill value. */
static sward_status put_tile(reading *reading, const surface *surface, sward_channel channel,
                             const char *place, const json_t *listed, hash128 absent)
{
    const layer *layer = &surface->channels[channel];
    const bool well_named = strlen(place) == 7 && strspn(place, "0123456789") == 3 && place[3] == '_' &&
                            strspn(place + 4, "0123456789") == 3;
    const int32_t z = well_named ? (int32_t)strtol(place, NULL, 10) : 0;
    const int32_t x = well_named ? (int32_t)strtol(place + 4, NULL, 10) : 0;
    const texel_rect texels = rect_intersection(tile_texels(x, z), layer_texels(layer));
    if (!well_named || rect_is_empty(texels))
        return failure(reading->error, SWARD_INVALID, "layer %s has no place for a tile \"%.32s\"",
                       channel_names[channel], place);

    hash128 hash = {0};
    if (!json_hash_at(listed, place, &hash) || reading->care != SAMPLES_NAMED ||
        rect_area(texels) < TILE_SAMPLES) {
        const blob_name name = tile_blob(surface, channel, x, z);
        TRY(read_checked(reading, name.text, json_object_get(listed, place)));
        if (reading->bytes.size != rect_area(texels) * sample_size(layer->shape.type))
            return failure(reading->error, SWARD_INVALID, "%s is not %zu x %zu samples of %s", name.text,
                           rect_width(texels), rect_height(texels), sample_type_names[layer->shape.type]);
        TRY(take_tile(reading, layer, texels, &hash, reading->error));
    }
    if (!hash_equal(hash, absent))
        put_tile_name(&reading->edit, x, z, hash);
    return SWARD_OK;
}

static sward_status put_tiles(reading *reading, const surface *surface, sward_channel channel, json_t *listed)
{
    const layer *layer = &surface->channels[channel];
    uint8_t fill[TILE_MAX_BYTES];
    const hash128 absent = hash_bytes(memset(fill, layer->shape.fill, sizeof fill), layer_tile_size(layer));
    const size_t step = edit_open_tiles(&reading->edit, surface->entity.id, channel);
    const char *place;
    json_t *hash;
    json_object_foreach (listed, place, hash)
        TRY(put_tile(reading, surface, channel, place, listed, absent));
    section_close(&reading->edit, step);
    return SWARD_OK;
}

static sward_status read_samples(reading *reading, uint32_t id, json_t *layers)
{
    const char *channel_name;
    json_t *described;
    json_object_foreach (layers, channel_name, described) {
        unsigned channel;
        TRY(choice_find(channel_names, channel_name, "a layer", &channel, reading->error));
        TRY(put_tiles(reading, level_surface(reading->level, id), channel,
                      json_object_get(described, "tiles")));
        json_object_clear(described);
    }
    TRY(apply(reading));
    release_tiles(reading);

    const layer *presets = &level_surface(reading->level, id)->channels[SWARD_CHANNEL_PRESETS];
    palette present = {0};
    if (reading->care == SAMPLES_KEPT && layer_exists(presets) && palette_add_map(&present, presets))
        edit_put_attach(&reading->edit, ENTITY_SURFACE, id, SURFACE_PALETTE,
                        (span){present.bits, sizeof present});
    return apply(reading);
}

static sward_status read_surface(reading *reading, uint32_t id, const char *name)
{
    const blob_name listed_in = reading->file;
    json_t *described;
    TRY(read_json(reading, surface_blob(id, name).text, &described));
    json_t *layers = json_object_get(described, "layers");
    if (!json_is_object(layers) || json_array_append(reading->kept, layers) != 0)
        return failure(reading->error, SWARD_INVALID, "it needs an object of \"layers\"");
    json_object_del(described, "layers");

    const char *channel_name;
    json_t *layer;
    json_object_foreach (layers, channel_name, layer)
        TRY(put_shape(reading, id, channel_name, layer));
    TRY(edit_put_json(&reading->edit, reading->level, ENTITY_SURFACE, id, described, JSON_FOR_STORAGE,
                      reading->error));
    TRY(apply(reading));
    TRY(read_samples(reading, id, layers));
    reading->file = listed_in;
    return SWARD_OK;
}

static sward_status read_kind(reading *reading, entity_kind kind, const json_t *index)
{
    const json_t *listed = json_object_get(index, entity_classes[kind]->plural);
    if (!json_is_array(listed))
        return failure(reading->error, SWARD_INVALID, "it needs a list of \"%s\"",
                       entity_classes[kind]->plural);
    reading->last_id = 0;
    for (size_t i = 0; i < json_array_size(listed); i++) {
        json_t *described = json_array_get(listed, i);
        uint32_t id;
        const char *name;
        TRY(take_identity(reading, kind, described, &id, &name));
        edit_put_create(&reading->edit, kind, id, name);
        if (kind == ENTITY_SPECIES)
            TRY(put_species_parts(reading, id, name, described));
        if (kind == ENTITY_MESH)
            TRY(put_mesh_parts(reading, id, described));
        if (kind == ENTITY_SURFACE)
            TRY(read_surface(reading, id, name));
        else
            TRY(edit_put_json(&reading->edit, reading->level, kind, id, described, JSON_FOR_STORAGE,
                              reading->error));
    }
    return apply(reading);
}

static sward_status read_all(reading *reading)
{
    json_t *index, *volumes;
    TRY(read_json(reading, DOCUMENT_INDEX, &index));
    const int64_t format = whole_at(index, "format");
    if (format > DOCUMENT_FORMAT)
        return failure(reading->error, SWARD_UNSUPPORTED,
                       "it has format %lld, from a newer version; upgrade sward", (long long)format);
    if (format < 1)
        return failure(reading->error, SWARD_INVALID,
                       "it has no \"format\", so it is not from \"sward level export\"");
    TRY(json_check_keys(
        index, (const char *const[]){"format", "level", "species", "presets", "surfaces", "meshes", NULL},
        "it", reading->error));
    TRY(edit_put_json(&reading->edit, reading->level, ENTITY_WORLD, WORLD_ID, json_object_get(index, "level"),
                      JSON_FOR_STORAGE, reading->error));
    for (entity_kind kind = ENTITY_SPECIES; kind <= ENTITY_SURFACE; kind++)
        TRY(read_kind(reading, kind, index));
    if (json_object_get(index, "meshes"))
        TRY(read_kind(reading, ENTITY_MESH, index));

    TRY(read_json(reading, VOLUMES_BLOB, &volumes));
    TRY(json_check_keys(volumes, (const char *const[]){"volumes", NULL}, "it", reading->error));
    return read_kind(reading, ENTITY_VOLUME, volumes);
}

sward_status level_from_document(tile_pool *pool, blob_reader *read, void *context, sample_care care,
                                 level **loaded, sward_error *error)
{
    sward_error cause;
    reading reading = {.level = level_new(pool),
                       .read = read,
                       .context = context,
                       .care = care,
                       .error = &cause,
                       .kept = json_array()};
    const sward_status status = reading.level ? read_all(&reading) : out_of_memory(&cause);
    release_tiles(&reading);
    for (size_t i = 0; i < reading.lists.size / sizeof(kept_list); i++)
        attachment_release(((kept_list *)(void *)reading.lists.data)[i].list);
    buffer_free(&reading.lists);
    buffer_free(&reading.tiles);
    buffer_free(&reading.bytes);
    buffer_free(&reading.edit);
    json_decref(reading.kept);
    if (status == SWARD_OK) {
        *loaded = reading.level;
        return SWARD_OK;
    }
    level_release(reading.level);
    return failure(error, status, "%s%s%s", reading.file.text, *reading.file.text ? ": " : "", cause.message);
}
