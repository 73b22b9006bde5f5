#include "placement/inputs.h"

#include "base/exact.h"
#include "model/fingerprint.h"
#include "sward/blade.h"

#include <string.h>

/* Room for a chunk of 16 m with a sample or two to the metre, so that the block seldom has to grow. */
#define USUAL_BYTES 8192

/* Keeps a wall within a max-slope of 90 degrees, however its corners were rounded. */
#define SLOPE_SLACK 1e-4

typedef struct gathering {
    const level *level;
    const surface *surface;
    bounds reach;              /* of its roots, in the world */
    const placed_mesh *placed; /* NULL on a terrain */
    const facet *facet;
    chunk_inputs header; /* goes to the front of the block at the end */
    buffer block;
    bool tiles_missing;
} gathering;

static inputs_list start_list(gathering *gathering)
{
    put_bytes(&gathering->block, "\0\0\0", -gathering->block.size % 4);
    return (inputs_list){(uint32_t)gathering->block.size, 0};
}

/* Sets where a window lies, and returns its samples in the layer. A facet's window counts from its own
 * corner, so that its key does not depend on its mesh's plot. */
static texel_rect frame_window(const gathering *gathering, sward_channel channel, window *window)
{
    const surface *surface = gathering->surface;
    const facet *facet = gathering->facet;
    if (facet) {
        const float shift = channel == SWARD_CHANNEL_PRESETS ? 0 : -0.5F;
        window->axes[0] = (sample_axis){1, shift, facet->width - 1};
        window->axes[1] = (sample_axis){1, shift, facet->height - 1};
        window->texels = (texel_rect){0, 0, facet->width, facet->height};
        return facet_texels(gathering->placed->mesh, facet);
    }
    window->axes[0] = terrain_sample_axis(surface, channel, 0);
    window->axes[1] = terrain_sample_axis(surface, channel, 1);
    window->texels =
        terrain_samples_for(surface, channel, gathering->header.chunk_x, gathering->header.chunk_z);
    return window->texels;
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

    struct window framed = window;
    const texel_rect texels = frame_window(gathering, channel, &framed);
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
    framed.samples.count = (uint32_t)rect_area(texels);
    return framed;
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
    const bool polygon = volume->shape == SHAPE_POLYGON;
    const double margin_m = (polygon ? volume->blend_m : frame->half_m[0]) + 0.25;
    const double *origin = gathering->surface->origin;
    const bounds near = bounds_moved(gathering->reach, (double[]){-origin[0], 0, -origin[2]});
    const size_t count = volume_point_count(volume);

    inputs_list segments = start_list(gathering);
    for (size_t i = 0; i < (polygon ? count : count - 1); i++) {
        const ground_point from = volume_point(volume, frame, i);
        const ground_point to = volume_point(volume, frame, (i + 1) % count);
        const segment_input segment = {(float)(centre[0] + from.x), (float)(centre[2] + from.z),
                                       (float)(centre[0] + to.x), (float)(centre[2] + to.z)};
        if (exact_max(segment.z0, segment.z1) < near.low[2] - margin_m ||
            exact_min(segment.z0, segment.z1) > near.high[2] + margin_m ||
            exact_max(segment.x0, segment.x1) < near.low[0] - margin_m ||
            (!polygon && exact_min(segment.x0, segment.x1) > near.high[0] + margin_m))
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
    const bounds whole = surface_bounds(gathering->surface);
    buffer places = {0};
    buffer inputs = {0};
    const size_t count = volume_index_find(index, &gathering->reach, &places);
    for (size_t i = 0; i < count; i++) {
        const indexed_volume *found = &index->ordered[((const uint32_t *)(void *)places.data)[i]];
        volume_input input;
        if (volume_places(found->volume) && bounds_overlap(&found->bounds, &whole) &&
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

/* What is alike on both kinds of surface, for a chunk that has room for `blades`. */
static chunk_inputs header_for(const surface *surface, double blades)
{
    const uint32_t candidates = (uint32_t)exact_ceil(blades);
    return (chunk_inputs){
        .algorithm = PLACEMENT_ALGORITHM,
        .seed = (uint32_t)surface->seed,
        .candidates = candidates,
        .survival = candidates ? (float)(blades / candidates) : 0,
        .clump_m = (float)surface->clump_m,
        .clumping = (float)surface->clumping,
        .min_altitude_m =
            is_none(surface->min_altitude_m) ? -TERRAIN_MAX_HEIGHT_M : (float)surface->min_altitude_m,
        .max_altitude_m =
            is_none(surface->max_altitude_m) ? TERRAIN_MAX_HEIGHT_M : (float)surface->max_altitude_m,
    };
}

static void begin_on_terrain(gathering *gathering, uint32_t chunk_number)
{
    const surface *terrain = gathering->surface;
    const uint32_t across = (uint32_t)terrain_chunks(terrain).x1;
    chunk_inputs *header = &gathering->header;
    *header = header_for(terrain, terrain->density * terrain->chunk_m * terrain->chunk_m);
    header->chunk_x = (int32_t)(chunk_number % across);
    header->chunk_z = (int32_t)(chunk_number / across);
    header->chunk_m = (float)terrain->chunk_m;
    header->size_m[0] = (float)terrain->size_m[0];
    header->size_m[1] = (float)terrain->size_m[1];
    header->pull_m = terrain_pull_m(terrain);
    header->max_gradient_squared = max_gradient_squared(terrain->max_slope);
    header->sample_type = terrain->channels[SWARD_CHANNEL_TERRAIN].shape.type;
    header->diagonal = terrain->diagonal;
    header->height_scale = terrain_height_scale(terrain);
}

/* Candidates are seeded by the mesh and the facet, so nothing that happens to other meshes moves them. */
static void begin_on_sector(gathering *gathering, uint32_t chunk_number)
{
    const placed_mesh *placed = gathering->placed = sector_mesh_of(gathering->surface->sector, chunk_number);
    gathering->facet = &mesh_facets(placed->mesh)[chunk_number - placed->first_chunk];
    gathering->header =
        header_for(gathering->surface, gathering->surface->density * gathering->facet->area_m2);
    gathering->header.seed += (uint32_t)placed->mesh->seed * 0x9e3779b1U;
    gathering->header.chunk_z = (int32_t)(chunk_number - placed->first_chunk);
}

static facet_input facet_input_of(const surface *sector, const placed_mesh *placed)
{
    facet_input input = {.upright = (float)sector->upright,
                         .least_up = is_none(sector->max_slope)
                                         ? -2
                                         : (float)(exact_cos_degrees(sector->max_slope) - SLOPE_SLACK)};
    for (int i = 0; i < 3; i++) {
        input.at[i] = (float)placed->mesh->at[i];
        input.corner[i] = (float)placed->own.low[i];
        for (int j = 0; j < 3; j++)
            input.axes[i][j] = (float)placed->axes[i][j];
    }
    return input;
}

/* Most of a sector is barren, and its triangles need not even be read. */
static void gather_facet(gathering *gathering)
{
    chunk_inputs *header = &gathering->header;
    const inputs_list mask = header->influences[INFLUENCE_DENSITY].samples;
    const bool barren =
        mask.count == 1 && gathering->block.data[mask.offset] == 0 && header->volumes.count == 0;
    if (barren || !gathering->placed->mesh->paintable) {
        header->species.count = 0;
        return;
    }
    const facet *facet = gathering->facet;
    facet_input input = facet_input_of(gathering->surface, gathering->placed);
    const uint32_t body = start_list(gathering).offset;
    input.vertices = (inputs_list){body, facet->vertex_count};
    input.triangles =
        (inputs_list){body + (uint32_t)(facet_triangles_at(facet) - facet->offset), facet->triangle_count};
    void *room = buffer_extend(&gathering->block, facet_bounds_at(facet) - facet->offset);
    gathering->tiles_missing = room && !mesh_read_facet(gathering->placed->mesh, facet, room);
    header->facet = (inputs_list){start_list(gathering).offset, 1};
    put_bytes(&gathering->block, &input, sizeof input);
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
    if (gathering->facet)
        gather_facet(gathering);
    if (gathering->block.failed)
        return out_of_memory(error);
    if (gathering->tiles_missing)
        return tiles_not_ready(error);
    header->size = (uint32_t)gathering->block.size;
    memcpy(gathering->block.data, header, sizeof *header);
    return SWARD_OK;
}

sward_status chunk_inputs_gather(const level *level, const surface *surface, uint32_t chunk_number,
                                 chunk_inputs **inputs, sward_error *error)
{
    gathering gathering = {
        .level = level, .surface = surface, .reach = surface_chunk_bounds(surface, chunk_number)};
    (surface_is_sector(surface) ? begin_on_sector : begin_on_terrain)(&gathering, chunk_number);
    const sward_status status = gather(&gathering, error);
    if (status == SWARD_OK)
        *inputs = (void *)gathering.block.data;
    else
        buffer_free(&gathering.block);
    return status;
}
