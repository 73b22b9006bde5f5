#include "bake/estimate.h"

#include "bake/level_file.h"

#include <stdlib.h>

#define SAMPLED_CHUNKS 256
#define SAMPLED_CANDIDATES 256

/* Any leading part of a chunk's candidates covers it evenly, so a few stand for all. */
static sward_status sample_chunk(placer *placer, const level *level, const surface *surface, uint32_t number,
                                 double *blades, sward_error *error)
{
    chunk_inputs *inputs;
    TRY(chunk_inputs_gather(level, surface, number, &inputs, error));
    const uint32_t all = inputs->candidates;
    inputs->candidates = all < SAMPLED_CANDIDATES ? all : SAMPLED_CANDIDATES;
    chunk placed;
    const sward_status status = placer_place(placer, inputs, &placed, error);
    if (status == SWARD_OK && all > 0)
        *blades += (double)chunk_blade_count(&placed) * all / inputs->candidates;
    free(inputs);
    return status;
}

/* Takes one chunk from each of `samples` equal stretches, at a place in it that follows the golden ratio, so
 * that the samples do not line up with the rows. */
static sward_status sample_surface(placer *placer, const level *level, const surface *surface,
                                   uint64_t samples, uint64_t *blades, sward_error *error)
{
    const uint64_t chunks = surface_chunk_count(surface);
    sward_status status = SWARD_OK;
    double total = 0;
    for (uint64_t i = 0; i < samples && (status == SWARD_OK || status == SWARD_NOT_READY); i++) {
        const uint64_t first = i * chunks / samples, length = (i + 1) * chunks / samples - first;
        const uint64_t within = (uint32_t)(i * 0x9e3779b9U) * length >> 32;
        double sampled = 0;
        const sward_status placed =
            sample_chunk(placer, level, surface, (uint32_t)(first + within), &sampled, error);
        status = placed == SWARD_OK ? status : placed;
        total += sampled * (double)length;
    }
    *blades += (uint64_t)total;
    return status;
}

static uint64_t chunks_to_bake(const surface *surface)
{
    return surface->needs_bake ? surface_chunk_count(surface) : 0;
}

sward_status bake_estimate_of(const level *level, const kernel *kernel, payload_format format,
                              bake_estimate *estimate, sward_error *error)
{
    *estimate = (bake_estimate){0};
    const size_t count = level_count(level, ENTITY_SURFACE);
    for (size_t i = 0; i < count; i++)
        estimate->chunks += chunks_to_bake(level_surface_at(level, i));

    placer placer = {.kernel = kernel};
    sward_status status = SWARD_OK;
    for (size_t i = 0; i < count && (status == SWARD_OK || status == SWARD_NOT_READY); i++) {
        const surface *surface = level_surface_at(level, i);
        const uint64_t chunks = chunks_to_bake(surface);
        if (chunks == 0)
            continue;
        const uint64_t share = chunks * SAMPLED_CHUNKS / estimate->chunks + 1;
        const sward_status sampled = sample_surface(&placer, level, surface, share < chunks ? share : chunks,
                                                    &estimate->blades, error);
        status = sampled == SWARD_OK ? status : sampled;
        estimate->bytes += sizeof(payload_header) + sizeof(species_header) + chunks * sizeof(run_entry);
    }
    placer_free(&placer);
    estimate->bytes += estimate->blades * payload_record_size(format);
    TRY(status);

    level_file file;
    status = level_file_build(level, &file, error);
    estimate->level_bytes = file.header.size;
    level_file_free(&file);
    return status;
}
