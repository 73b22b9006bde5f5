/* The part of mirror.h that starts a mirror from what a client says that it holds. Whatever differs from the
 * level gets a stand-in, which equals nothing, so that the first update replaces it. */
#include "edit/edit.h"
#include "peers/mirror.h"

#define claim_malformed(error) failure((error), SWARD_MALFORMED, "a holding is repeated or out of place")

/* No layer has this shape. */
static const layer_shape strange_shape = {1, 1, SAMPLE_F32, 1};

static entity *add_entity(catalog **slot, entity_kind kind, uint32_t id, const char *name)
{
    entity *made = entity_new(kind, id, name);
    return made && catalog_add(slot, made) ? made : NULL;
}

static sward_status claim_entity(mirror *mirror, const level *current, holding *held, sward_error *error)
{
    const entity_class *class = entity_classes[held->kind];
    catalog **slot = &mirror->described->catalogs[held->kind];
    const bool is_world = held->kind == ENTITY_WORLD && held->id == WORLD_ID;
    if (!is_world && (catalog_find(*slot, held->id) || (*slot)->count >= class->most))
        return claim_malformed(error);
    entity *claimed =
        is_world ? catalog_own(slot, WORLD_ID) : add_entity(slot, held->kind, held->id, held->name);
    if (!claimed ||
        (held->kind == ENTITY_SURFACE && !add_entity(&mirror->surfaces, ENTITY_SURFACE, held->id, "")))
        return out_of_memory(error);

    const entity *present = catalog_find(current->catalogs[held->kind], held->id);
    for (unsigned i = 0; i < ENTITY_ATTACHMENTS; i++) {
        const bool same = present && hash_equal(entity_attachment_hash(present, i), held->attachments[i]);
        if (!hash_is_zero(held->attachments[i]))
            TRY(entity_attach(claimed, i, same ? entity_attachment(present, i) : span_of_text("?"), error));
    }
    return take_assignments(&held->rest, class->fields, claimed, error);
}

static sward_status claim_tiles(mirror *mirror, layer *claimed, const layer *present, reader *names,
                                sward_error *error)
{
    tile *stranger = tile_from_hash(&mirror->strangers, (hash128){1, 0}, 1);
    sward_status status = stranger ? SWARD_OK : out_of_memory(error);
    while (status == SWARD_OK && names->left > 0) {
        const tile_name name = take_tile_name(names);
        if (names->failed || !rect_holds(tiles_under(layer_texels(present)), name.x, name.z)) {
            status = claim_malformed(error);
            break;
        }
        tile *same = layer_tile(present, name.x, name.z);
        status = layer_set_tile(claimed, name.x, name.z,
                                hash_equal(tile_hash(same), name.hash) ? same : stranger, error);
    }
    tile_release(stranger);
    return status;
}

static sward_status claim_layer(mirror *mirror, const level *current, holding *held, sward_error *error)
{
    if (!level_surface(mirror->described, held->id))
        return claim_malformed(error);
    surface *described = (surface *)catalog_own(&mirror->described->catalogs[ENTITY_SURFACE], held->id);
    surface *sent = (surface *)catalog_own(&mirror->surfaces, held->id);
    const surface *present = level_surface(current, held->id);
    const bool fits = present && layer_shape_equal(present->channels[held->channel].shape, held->shape);
    layer_reset(&described->channels[held->channel], fits ? held->shape : strange_shape);
    layer_reset(&sent->channels[held->channel], fits ? held->shape : strange_shape);
    return fits ? claim_tiles(mirror, &sent->channels[held->channel], &present->channels[held->channel],
                              &held->rest, error)
                : SWARD_OK;
}

sward_status mirror_claim(mirror *mirror, const level *current, holding *held, sward_error *error)
{
    mirror->complete = false;
    if (held->type == HOLDING_PAGES)
        return shipments_claim(&mirror->shipments, held->key, error);
    return (held->type == HOLDING_ENTITY ? claim_entity : claim_layer)(mirror, current, held, error);
}
