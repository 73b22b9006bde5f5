#include "placement/inputs.h"

#include "base/exact.h"
#include "model/fingerprint.h"
#include "sward/blade.h"

#include <string.h>

/* Room for a chunk of 16 m with a sample or two to the metre, so that the block seldom has to grow. */
#define USUAL_BYTES 8192

typedef struct gathering {
    const level *level;
    const surface *surface;
    chunk_inputs header; /* goes to the front of the block at the end */
    buffer block;
    bool tiles_missing;
} gathering;

static inputs_list start_list(gathering *gathering)
{
    put_bytes(&gathering->block, "\0\0\0", -gathering->block.size % 4);
    return (inputs_list){(uint32_t)gathering->block.size, 0};
}

static window gather_window(gathering *gathering, sward_channel channel)
{
    const surface *surface = gathering->surface;
    const layer *layer = &surface->channels[channel];
    window window = {.samples = start_list(gathering)};
    window.samples.count = 1;
    if (!layer_exists(layer)) {
        put_u8(&gathering->block, surface_neutral(surface, channel));
        return window;
    }

    const texel_rect texels =
        terrain_samples_for(surface, channel, gathering->header.chunk_x, gathering->header.chunk_z);
    const size_t each = sample_size(layer->shape.type);
    const size_t size = rect_area(texels) * each;
    uint8_t *samples = buffer_extend(&gathering->block, size);
    if (!samples)
        return window;
    if (!layer_read(layer, texels, samples))
        gathering->tiles_missing = true;
    if (memcmp(samples, samples + each, size - each) == 0) {
        gathering->block.size -= size - each;
        return window;
    }
    window.axes[0] = terrain_sample_axis(surface, channel, 0);
    window.axes[1] = terrain_sample_axis(surface, channel, 1);
    window.texels = texels;
    window.samples.count = (uint32_t)rect_area(texels);
    return window;
}

static species_input species_input_of(const species *species)
{
    return (species_input){
        .id = species->entity.id,
        .traits =
            {
                [TRAIT_HEIGHT] = (float)(species->height_m * SWARD_HEIGHT_STEPS_PER_M),
                [TRAIT_HEIGHT_VARIATION] = (float)species->height_variation,
                [TRAIT_WIDTH] = (float)(species->width_m * SWARD_WIDTH_STEPS_PER_M),
                [TRAIT_WIDTH_VARIATION] = (float)species->width_variation,
                [TRAIT_LEAN] = (float)(species->lean_degrees * SWARD_LEAN_STEPS_PER_DEGREE),
                [TRAIT_LEAN_VARIATION] = (float)species->lean_variation,
            },
    };
}

static void gather_mix(gathering *gathering, const preset *preset, const species_set *growing)
{
    size_t count;
    const preset_share *shares = preset_shares(preset, &count);
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += shares[i].weight;

    double below = 0;
    mix_input mix = {.preset = (int32_t)preset->entity.id};
    for (size_t i = 0; i < count; i++) {
        while (growing->ids[mix.species] != shares[i].species)
            mix.species++;
        mix.least_lot = exact_round(below / total * 65536);
        below += shares[i].weight;
        put_bytes(&gathering->block, &mix, sizeof mix);
        gathering->header.mixes.count++;
    }
}

static sward_status gather_flora(gathering *gathering, sward_error *error)
{
    chunk_inputs *header = &gathering->header;
    palette present = {0};
    for (uint32_t i = 0; i < header->presets.samples.count; i++)
        palette_add(&present, gathering->block.data[header->presets.samples.offset + i]);

    const catalog *presets = gathering->level->catalogs[ENTITY_PRESET];
    species_set growing;
    if (!palette_species(&present, presets, &growing))
        return failure(error, SWARD_TOO_LARGE, "a chunk of %s has more than %d species",
                       gathering->surface->entity.name, SPECIES_PER_SURFACE);
    header->species = start_list(gathering);
    for (; header->species.count < growing.count; header->species.count++) {
        const species_input input =
            species_input_of(level_species(gathering->level, growing.ids[header->species.count]));
        put_bytes(&gathering->block, &input, sizeof input);
    }
    header->mixes = start_list(gathering);
    for (size_t i = 0; i < presets->count; i++)
        if (palette_has(&present, presets->entities[i]->id))
            gather_mix(gathering, (const preset *)presets->entities[i], &growing);
    return SWARD_OK;
}

/* The segments within reach of the chunk; and for a polygon, also those that a ray toward +X can cross. */
static inputs_list gather_segments(gathering *gathering, const volume *volume, const volume_frame *frame,
                                   const double centre[3])
{
    const chunk_inputs *header = &gathering->header;
    const bool polygon = volume->shape == SHAPE_POLYGON;
    const double reach_m =
        (polygon ? volume->blend_m : frame->half_m[0]) + header->chunk_m / 2 + header->pull_m + 0.25;
    const double x = (header->chunk_x + 0.5) * header->chunk_m;
    const double z = (header->chunk_z + 0.5) * header->chunk_m;
    const size_t count = volume_point_count(volume);

    inputs_list segments = start_list(gathering);
    for (size_t i = 0; i < (polygon ? count : count - 1); i++) {
        const ground_point from = volume_point(volume, frame, i);
        const ground_point to = volume_point(volume, frame, (i + 1) % count);
        const segment_input segment = {(float)(centre[0] + from.x), (float)(centre[2] + from.z),
                                       (float)(centre[0] + to.x), (float)(centre[2] + to.z)};
        if (exact_max(segment.z0, segment.z1) < z - reach_m ||
            exact_min(segment.z0, segment.z1) > z + reach_m ||
            exact_max(segment.x0, segment.x1) < x - reach_m ||
            (!polygon && exact_min(segment.x0, segment.x1) > x + reach_m))
            continue;
        put_bytes(&gathering->block, &segment, sizeof segment);
        segments.count++;
    }
    return segments;
}

/* False if the volume turns out not to matter here. */
static bool gather_volume(gathering *gathering, const volume *volume, volume_input *input)
{
    const volume_frame frame = volume_frame_of(volume);
    const double values[] = {volume->density, volume->height, volume->dryness};
    double centre[3];
    *input = (volume_input){.shape = volume->shape, .mode = volume->mode, .blend_m = (float)volume->blend_m};
    for (int i = 0; i < 3; i++) {
        centre[i] = volume->at[i] - gathering->surface->origin[i];
        input->centre[i] = (float)centre[i];
        input->half_m[i] = (float)frame.half_m[i];
        for (int j = 0; j < 3; j++)
            input->axes[i][j] = (float)frame.axes[i][j];
        if (!is_none(values[i])) {
            input->acts_on |= 1U << i;
            input->values[i] = (float)values[i];
        }
    }
    if (!volume_is_outline(volume))
        return true;
    input->segments = gather_segments(gathering, volume, &frame, centre);
    return input->segments.count > 0;
}

static void gather_volumes(gathering *gathering)
{
    const volume_index *index = gathering->level->volumes;
    const bounds terrain = terrain_bounds(gathering->surface);
    const bounds reach =
        terrain_chunk_bounds(gathering->surface, gathering->header.chunk_x, gathering->header.chunk_z);
    buffer places = {0};
    buffer inputs = {0};
    const size_t count = volume_index_find(index, &reach, &places);
    for (size_t i = 0; i < count; i++) {
        const indexed_volume *found = &index->ordered[((const uint32_t *)(void *)places.data)[i]];
        volume_input input;
        if (volume_places(found->volume) && bounds_overlap(&found->bounds, &terrain) &&
            gather_volume(gathering, found->volume, &input))
            put_bytes(&inputs, &input, sizeof input);
    }
    gathering->header.volumes = start_list(gathering);
    gathering->header.volumes.count = (uint32_t)(inputs.size / sizeof(volume_input));
    put_bytes(&gathering->block, inputs.data, inputs.size);
    gathering->block.failed |= places.failed || inputs.failed;
    buffer_free(&places);
    buffer_free(&inputs);
}

static float max_gradient_squared(double max_slope_degrees)
{
    if (is_none(max_slope_degrees) || max_slope_degrees == 90)
        return (float)UNBOUNDED;
    const double gradient = exact_sin_degrees(max_slope_degrees) / exact_cos_degrees(max_slope_degrees);
    return (float)(gradient * gradient);
}

static chunk_inputs header_for(const surface *surface, uint32_t chunk_number)
{
    const uint32_t across = (uint32_t)terrain_chunks(surface).x1;
    const uint32_t candidates = terrain_candidates(surface);
    return (chunk_inputs){
        .algorithm = PLACEMENT_ALGORITHM,
        .seed = (uint32_t)surface->seed,
        .candidates = candidates,
        .chunk_x = (int32_t)(chunk_number % across),
        .chunk_z = (int32_t)(chunk_number / across),
        .chunk_m = (float)surface->chunk_m,
        .size_m = {(float)surface->size_m[0], (float)surface->size_m[1]},
        .survival =
            candidates ? (float)(surface->density * surface->chunk_m * surface->chunk_m / candidates) : 0,
        .pull_m = terrain_pull_m(surface),
        .clump_m = (float)surface->clump_m,
        .clumping = (float)surface->clumping,
        .max_gradient_squared = max_gradient_squared(surface->max_slope),
        .min_altitude_m =
            is_none(surface->min_altitude_m) ? -TERRAIN_MAX_HEIGHT_M : (float)surface->min_altitude_m,
        .max_altitude_m =
            is_none(surface->max_altitude_m) ? TERRAIN_MAX_HEIGHT_M : (float)surface->max_altitude_m,
        .sample_type = surface->channels[SWARD_CHANNEL_TERRAIN].shape.type,
        .diagonal = surface->diagonal,
        .height_scale = terrain_height_scale(surface),
    };
}

static sward_status gather(gathering *gathering, sward_error *error)
{
    static const sward_channel influence_channels[INFLUENCE_COUNT] = {
        SWARD_CHANNEL_DENSITY, SWARD_CHANNEL_HEIGHT, SWARD_CHANNEL_DRYNESS, SWARD_CHANNEL_COVER};
    chunk_inputs *header = &gathering->header;
    buffer_extend(&gathering->block, USUAL_BYTES);
    gathering->block.size = gathering->block.failed ? 0 : sizeof *header;
    header->heights = gather_window(gathering, SWARD_CHANNEL_TERRAIN);
    header->presets = gather_window(gathering, SWARD_CHANNEL_PRESETS);
    for (int i = 0; i < INFLUENCE_COUNT; i++)
        header->influences[i] = gather_window(gathering, influence_channels[i]);
    if (gathering->block.failed)
        return out_of_memory(error);
    if (gathering->tiles_missing)
        return tiles_not_ready(error);

    TRY(gather_flora(gathering, error));
    gather_volumes(gathering);
    if (gathering->block.failed)
        return out_of_memory(error);
    header->size = (uint32_t)gathering->block.size;
    memcpy(gathering->block.data, header, sizeof *header);
    return SWARD_OK;
}

sward_status chunk_inputs_gather(const level *level, const surface *surface, uint32_t chunk_number,
                                 chunk_inputs **inputs, sward_error *error)
{
    gathering gathering = {.level = level, .surface = surface, .header = header_for(surface, chunk_number)};
    const sward_status status = gather(&gathering, error);
    if (status == SWARD_OK)
        *inputs = (void *)gathering.block.data;
    else
        buffer_free(&gathering.block);
    return status;
}
