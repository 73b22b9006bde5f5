#include "model/fingerprint.h"

#include "model/layout.h"

hash128 channel_revision(const surface *surface, sward_channel channel)
{
    const layer *layer = &surface->channels[channel];
    const hash128 samples = layer_hash(layer);
    const bool neutral = hash_is_zero(samples) && layer->shape.fill == surface_neutral(surface, channel);
    if (!layer_exists(layer) || (neutral && channel != SWARD_CHANNEL_TERRAIN))
        return (hash128){0};
    const hash128 shape = {(uint64_t)layer->shape.width << 32 | (uint32_t)layer->shape.height,
                           (uint64_t)layer->shape.type << 8 | layer->shape.fill};
    return hash_pair(shape, samples);
}

static void put_settings(buffer *out, const entity *entity, unsigned flag)
{
    const size_t section = section_open(out);
    put_assignments(out, entity_classes[entity->kind]->fields, flag, NULL, entity);
    section_close(out, section);
}

static void put_preset(buffer *out, const level *level, const preset *preset, unsigned flag)
{
    size_t count;
    const preset_share *shares = preset_shares(preset, &count);
    if (flag == FIELD_PLACES) {
        put_u32(out, preset->entity.id);
        put_hash(out, entity_attachment_hash(&preset->entity, PRESET_SHARES));
    }
    for (size_t i = 0; i < count; i++) {
        const entity *species = &level_species(level, shares[i].species)->entity;
        put_settings(out, species, flag);
        for (unsigned slot = 0; slot < SPECIES_ATTACHMENTS && flag == FIELD_RENDERS; slot++)
            put_hash(out, entity_attachment_hash(species, slot));
    }
}

/* Knowing which presets a map holds would mean reading it, so a map that is not neutral counts them all. */
static void put_mapped_presets(buffer *out, const level *level, const surface *surface, unsigned flag)
{
    if (hash_is_zero(channel_revision(surface, SWARD_CHANNEL_PRESETS)))
        return;
    for (size_t i = 0; i < level_count(level, ENTITY_PRESET); i++)
        put_preset(out, level, (const preset *)level->catalogs[ENTITY_PRESET]->entities[i], flag);
}

static void put_volumes(buffer *out, const level *level, const surface *surface, unsigned flag)
{
    const bounds reach = surface_bounds(surface);
    for (size_t place = 0; place < level->volumes->count; place++) {
        const indexed_volume *indexed = &level->volumes->ordered[place];
        const volume *volume = indexed->volume;
        const bool acts = flag == FIELD_PLACES ? volume_places(volume) : volume_renders(volume);
        if (!acts || !bounds_overlap(&indexed->bounds, &reach))
            continue;
        for (int axis = 0; axis < 3; axis++)
            put_f64(out, volume->at[axis] - surface->origin[axis]);
        put_settings(out, &volume->entity, flag);
        put_hash(out, entity_attachment_hash(&volume->entity, VOLUME_POINTS));
    }
}

static void put_meshes(buffer *out, const surface *surface, unsigned flag)
{
    for (size_t i = 0; surface_is_sector(surface) && i < surface->sector->count; i++) {
        const entity *mesh = &surface->sector->meshes[i].mesh->entity;
        put_settings(out, mesh, flag);
        for (unsigned slot = 0; slot < ENTITY_ATTACHMENTS; slot++)
            if (flag == (slot <= MESH_GEOMETRY ? FIELD_SHAPES_TERRAIN : FIELD_RENDERS))
                put_hash(out, entity_attachment_hash(mesh, slot));
    }
}

/* Hashes what was put, and starts again. A failure stays. */
static hash128 digest(buffer *out)
{
    const hash128 hash = hash_bytes(out->data, out->size);
    out->size = 0;
    return hash;
}

sward_status surface_fingerprints(const level *level, const surface *surface, uint32_t algorithm,
                                  fingerprints *prints, sward_error *error)
{
    const preset *usual = level_preset(level, (uint32_t)surface->default_preset);
    buffer out = {0};
    put_settings(&out, &surface->entity, FIELD_SHAPES_TERRAIN);
    put_hash(&out, channel_revision(surface, SWARD_CHANNEL_TERRAIN));
    put_meshes(&out, surface, FIELD_SHAPES_TERRAIN);
    prints->terrain = digest(&out);

    put_settings(&out, &surface->entity, FIELD_PLACES);
    put_preset(&out, level, usual, FIELD_PLACES);
    put_meshes(&out, surface, FIELD_PLACES);
    prints->settings = digest(&out);

    put_mapped_presets(&out, level, surface, FIELD_PLACES);
    prints->flora = out.size > 0 ? digest(&out) : (hash128){0};

    put_u32(&out, algorithm);
    put_hash(&out, prints->flora);
    for (sward_channel channel = 0; channel < SWARD_CHANNEL_COUNT; channel++)
        if (channel_places(channel) && channel != SWARD_CHANNEL_TERRAIN)
            put_hash(&out, channel_revision(surface, channel));
    put_volumes(&out, level, surface, FIELD_PLACES);
    prints->painting = digest(&out);

    put_settings(&out, &level_world(level)->entity, FIELD_RENDERS);
    put_settings(&out, &surface->entity, FIELD_RENDERS);
    for (sward_channel channel = 0; channel < SWARD_CHANNEL_COUNT; channel++)
        if (!channel_places(channel) || channel == SWARD_CHANNEL_DRYNESS)
            put_hash(&out, channel_revision(surface, channel));
    put_preset(&out, level, usual, FIELD_RENDERS);
    put_mapped_presets(&out, level, surface, FIELD_RENDERS);
    put_volumes(&out, level, surface, FIELD_RENDERS);
    put_meshes(&out, surface, FIELD_RENDERS);
    prints->rendering = digest(&out);

    prints->placement = hash_pair(hash_pair(prints->terrain, prints->settings), prints->painting);
    const bool failed = out.failed;
    buffer_free(&out);
    return failed ? out_of_memory(error) : SWARD_OK;
}
