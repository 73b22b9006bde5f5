/* What replies say about entities. */
#include "commands/call.h"
#include "model/fingerprint.h"
#include "model/layout.h"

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
    const texel_rect used = surface_texels(surface, channel);
    return json_pack("{si si ss so}", "width", used.x1, "height", used.z1, "type",
                     sample_type_names[shape.type], "revision",
                     hash_to_json(channel_revision(surface, channel)));
}

static json_t *control_map_overview(const surface *surface)
{
    if (!layer_exists(&surface->channels[SWARD_CHANNEL_DENSITY]))
        return json_null();
    const texel_rect used = surface_texels(surface, SWARD_CHANNEL_DENSITY);
    json_t *revisions = json_object();
    for (sward_channel channel = 0; channel < CONTROL_CHANNELS; channel++)
        json_object_set_new(revisions, channel_names[channel],
                            hash_to_json(channel_revision(surface, channel)));
    return json_pack("{sI si si sb so}", "id", (json_int_t)surface->map_id, "width", used.x1, "height",
                     used.z1, "linked", surface->map_linked, "revisions", revisions);
}

static json_t *point_to_json(const double at[3])
{
    return json_pack("[ooo]", json_from_number(at[0]), json_from_number(at[1]), json_from_number(at[2]));
}

static json_t *sector_extras(const surface *surface)
{
    const sector *sector = surface->sector;
    const bounds box = surface_bounds(surface);
    double area_m2 = 0;
    sector_for_each (each, sector)
        area_m2 += each->area_m2;
    return json_pack("{sI so s[ii] so? so?}", "mesh-count", (json_int_t)sector->count, "area",
                     json_from_number(area_m2), "atlas", sector->used.x1, sector->used.z1, "low",
                     sector->count ? point_to_json(box.low) : NULL, "high",
                     sector->count ? point_to_json(box.high) : NULL);
}

static json_t *mesh_extras(const level *level, const mesh *mesh)
{
    const surface *sector = level_surface(level, (uint32_t)mesh->sector);
    const placed_mesh *placed = sector_find_mesh(sector->sector, mesh->entity.id);
    const bounds box = bounds_moved(placed->bounds, sector->origin);
    json_int_t triangles = 0;
    for (uint32_t i = 0; i < placed->chunk_count; i++)
        triangles += mesh_facets(mesh)[i].triangle_count;
    const texel_rect plot = placed->plot;
    return json_pack("{ss sI so so so so s[iiii] sb sb}", "sector", sector->entity.name, "triangles",
                     triangles, "area", json_from_number(placed->area_m2), "low", point_to_json(box.low),
                     "high", point_to_json(box.high), "texel", json_from_number(mesh_header(mesh)->texel_m),
                     "plot", plot.x0, plot.z0, plot.x1, plot.z1, "barren-texture",
                     mesh->entity.attachments[MESH_BARREN] != NULL, "enriched-texture",
                     mesh->entity.attachments[MESH_ENRICHED] != NULL);
}

static json_t *surface_extras(const level *level, const surface *surface)
{
    fingerprints prints;
    if (surface_fingerprints(level, surface, PLACEMENT_ALGORITHM, &prints, NULL) != SWARD_OK)
        return NULL;
    return json_pack("{ss sI so so so so s{so so}}", "kind", surface_kind_names[surface->kind], "chunks",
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
                     : entity->kind == ENTITY_MESH    ? mesh_extras(level, (const mesh *)entity)
                                                      : json_object();
    int faults = json_object_update_new(overview, extras);
    if (entity->kind == ENTITY_SURFACE && surface_is_sector((const surface *)entity))
        faults |= json_object_update_new(overview, sector_extras((const surface *)entity));
    if (!faults)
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
