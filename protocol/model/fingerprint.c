#include "model/fingerprint.h"

#include "model/terrain.h"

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

/* Knowing which presets a map holds would mean reading it, so a map that is not neutral counts them all. */
static void put_flora(buffer *out, const level *level, const surface *surface, unsigned flag)
{
    const bool mapped = !hash_is_zero(channel_revision(surface, SWARD_CHANNEL_PRESETS));
    for (size_t i = 0; i < level_count(level, ENTITY_PRESET); i++) {
        const preset *preset = (const struct preset *)level->catalogs[ENTITY_PRESET]->entities[i];
        if (!mapped && preset->entity.id != surface->default_preset)
            continue;
        size_t count;
        const preset_share *shares = preset_shares(preset, &count);
        if (flag == FIELD_PLACES) {
            put_u32(out, preset->entity.id);
            put_hash(out, entity_attachment_hash(&preset->entity, PRESET_SHARES));
        }
        for (size_t j = 0; j < count; j++) {
            const entity *species = &level_species(level, shares[j].species)->entity;
            put_settings(out, species, flag);
            for (unsigned slot = 0; slot < ENTITY_ATTACHMENTS && flag == FIELD_RENDERS; slot++)
                put_hash(out, entity_attachment_hash(species, slot));
        }
    }
}

static void put_volumes(buffer *out, const level *level, const surface *surface, unsigned flag)
{
    const bounds reach = terrain_bounds(surface);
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
    buffer out = {0};
    put_settings(&out, &surface->entity, FIELD_SHAPES_TERRAIN);
    put_hash(&out, channel_revision(surface, SWARD_CHANNEL_TERRAIN));
    prints->terrain = digest(&out);

    put_settings(&out, &surface->entity, FIELD_PLACES);
    put_flora(&out, level, surface, FIELD_PLACES);
    prints->settings = digest(&out);

    put_u32(&out, algorithm);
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
    put_flora(&out, level, surface, FIELD_RENDERS);
    put_volumes(&out, level, surface, FIELD_RENDERS);
    prints->rendering = digest(&out);

    prints->placement = hash_pair(hash_pair(prints->terrain, prints->settings), prints->painting);
    const bool failed = out.failed;
    buffer_free(&out);
    return failed ? out_of_memory(error) : SWARD_OK;
}
