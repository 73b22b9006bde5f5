/* What replies say about entities. */
#include "commands/call.h"
#include "model/fingerprint.h"

static json_t *hash_to_json(hash128 hash)
{
    return json_string(hash_to_text(hash).digits);
}

/* Null if the layer does not exist. */
static json_t *layer_overview(const surface *surface, sward_channel channel)
{
    const layer_shape shape = surface->channels[channel].shape;
    if (shape.width == 0)
        return json_null();
    return json_pack("{si si ss so}", "width", shape.width, "height", shape.height, "type",
                     sample_type_names[shape.type], "revision",
                     hash_to_json(channel_revision(surface, channel)));
}

static json_t *control_map_overview(const surface *surface)
{
    const layer_shape shape = surface->channels[SWARD_CHANNEL_DENSITY].shape;
    if (shape.width == 0)
        return json_null();
    json_t *revisions = json_object();
    for (sward_channel channel = 0; channel < CONTROL_CHANNELS; channel++)
        json_object_set_new(revisions, channel_names[channel],
                            hash_to_json(channel_revision(surface, channel)));
    return json_pack("{sI si si sb so}", "id", (json_int_t)surface->map_id, "width", shape.width, "height",
                     shape.height, "linked", surface->map_linked, "revisions", revisions);
}

static json_t *surface_extras(const level *level, const surface *surface)
{
    fingerprints prints;
    if (surface_fingerprints(level, surface, PLACEMENT_ALGORITHM, &prints, NULL) != SWARD_OK)
        return NULL;
    return json_pack("{ss sI so so so so s{so so}}", "kind", "terrain", "chunks",
                     (json_int_t)surface_chunk_count(surface), "heights",
                     layer_overview(surface, SWARD_CHANNEL_TERRAIN), "map", control_map_overview(surface),
                     "ground", layer_overview(surface, SWARD_CHANNEL_COVER), "presets",
                     layer_overview(surface, SWARD_CHANNEL_PRESETS), "fingerprints", "placement",
                     hash_to_json(prints.placement), "rendering", hash_to_json(prints.rendering));
}

static json_t *species_extras(const entity *species)
{
    reader mesh = reader_of(entity_attachment(species, SPECIES_MESH));
    take_u32(&mesh);
    return json_pack("{sI sb}", "mesh-triangles", (json_int_t)take_u32(&mesh), "textured",
                     entity_attachment(species, SPECIES_TEXTURE).size > 0);
}

json_t *entity_overview(const level *level, const entity *entity)
{
    json_t *overview = entity_to_json(level, entity, JSON_FOR_USERS);
    json_t *extras = entity->kind == ENTITY_SURFACE   ? surface_extras(level, (const surface *)entity)
                     : entity->kind == ENTITY_SPECIES ? species_extras(entity)
                                                      : json_object();
    if (json_object_update_new(overview, extras) == 0)
        return overview;
    json_decref(overview);
    return NULL;
}

json_t *entity_overviews(const level *level, entity_kind kind)
{
    json_t *overviews = json_array();
    for (size_t i = 0; i < level_count(level, kind); i++) {
        if (json_array_append_new(overviews, entity_overview(level, level->catalogs[kind]->entities[i])) !=
            0) {
            json_decref(overviews);
            return NULL;
        }
    }
    return overviews;
}
