/* The placement kernel. The build compiles it once for each value of LANES.
 *
 * Candidates go through the stages a batch at a time. Each stage is a short loop whose turns do not depend on
 * each other, which a processor overlaps far better than one long chain.
 *
 * The result must not depend on the width, the compiler or the processor: use only exactly rounded
 * operations, clamp before converting to integers, and let no lane's value depend on another's. */
#include "placement/kernel/facets.h"
#include "placement/kernel/seating.h"
#include "placement/kernel/shaping.h"
#include "placement/kernel/sowing.h"
#include "placement/kernel/volumes.h"

#include <string.h>

#define BATCH 8
#define JOINED(a, b) a##b
#define KERNEL_NAME(lanes) JOINED(kernel_, lanes)

/* LANES records, in halves of 16 bytes. */
typedef struct packed {
    words rows[8];
} packed;

LANES_INLINE void pack_halves(const sites *sites, packed *records)
{
    pack(sites, records->rows);
    transpose(records->rows);
    transpose(records->rows + 4);
}

LANES_INLINE void copy_record(blade *to, const packed *records, unsigned lane)
{
    const size_t half = sizeof *to / 2;
    const uint8_t *from = (const uint8_t *)records + lane % GROUP * sizeof(words) + lane / GROUP * half;
    memcpy(to, from, half);
    memcpy((uint8_t *)to + half, from + 4 * sizeof(words), half);
}

/* Writes every lane's record, and keeps it by moving on: survival is too random to branch on. */
LANES_INLINE void emit(kernel_job *job, const sites *sites, const packed *records)
{
    const uint32_t alive = mask_bits(sites->alive);
    if (job->inputs->species.count == 1) {
        blade *end = job->ends[0];
#pragma GCC unroll 16
        for (unsigned lane = 0; lane < LANES; lane++) {
            copy_record(end, records, lane);
            end += alive >> lane & 1;
        }
        job->ends[0] = end;
        return;
    }
#pragma GCC unroll 16
    for (unsigned lane = 0; lane < LANES; lane++) {
        blade **end = &job->ends[sites->species[lane]];
        blade *at = *end;
        copy_record(at, records, lane);
        *end = at + (alive >> lane & 1);
    }
}

/* Runs the rest of the statement for each `sites` of the batch. */
#define EACH(sites) for (struct sites * (sites) = batch; (sites) < batch + BATCH; (sites)++)

LANES_INLINE words ids_from(uint32_t first, const sites *batch, const sites *sites)
{
    return first + (uint32_t)(sites - batch) * LANES + lane_numbers();
}

LANES_INLINE void apply_volumes(const chunk_inputs *inputs, sites *batch)
{
    const volume_input *volumes = inputs_items(inputs, inputs->volumes);
    for (uint32_t i = 0; i < inputs->volumes.count; i++)
        EACH (sites)
            apply_volume(inputs, &volumes[i], sites);
}

LANES_INLINE void emit_all(kernel_job *job, sites *batch)
{
    packed records[BATCH];
    EACH (sites)
        pack_halves(sites, &records[sites - batch]);
    EACH (sites)
        emit(job, sites, &records[sites - batch]);
}

static void place_on_terrain(kernel_job *job)
{
    const chunk_inputs *inputs = job->inputs;
    const seeds seeds = seeds_for(inputs);
    sites batch[BATCH];
    for (uint32_t first = 0; first < inputs->candidates; first += BATCH * LANES) {
        EACH (sites)
            sow(inputs, &seeds, ids_from(first, batch, sites), sites);
        EACH (sites) {
            join_clumps(inputs, &seeds, sites);
            pull_together(inputs, sites);
        }
        EACH (sites)
            find_footings(job, sites);
        EACH (sites)
            read_maps(job, sites);
        EACH (sites)
            seat(job, sites);
        apply_volumes(inputs, batch);
        EACH (sites)
            choose(inputs, presets_under(job, sites), sites);
        EACH (sites)
            grow(inputs, sites);
        EACH (sites)
            wither(seeds.lean_field, sites);
        emit_all(job, batch);
    }
}

/* Clumps do not pull roots here, which would take them off their triangles. */
static void place_on_facet(kernel_job *job)
{
    const chunk_inputs *inputs = job->inputs;
    const seeds seeds = seeds_for(inputs);
    sites batch[BATCH];
    perch perches[BATCH];
    for (uint32_t first = 0; first < inputs->candidates; first += BATCH * LANES) {
        EACH (sites)
            perch_on(inputs, &job->triangles, &seeds, ids_from(first, batch, sites), sites,
                     &perches[sites - batch]);
        EACH (sites) {
            const perch *perch = &perches[sites - batch];
            find_footings(job, seen_at(sites, perch->texel[0], perch->texel[1]));
            read_maps(job, sites);
            seen_at(sites, perch->root[0], perch->root[2]);
        }
        apply_volumes(inputs, batch);
        EACH (sites) {
            const perch *perch = &perches[sites - batch];
            choose(inputs, presets_under(job, seen_at(sites, perch->texel[0], perch->texel[1])), sites);
            scale_by_mask(sites);
            join_clumps(inputs, &seeds, seen_at(sites, perch->plane[0], perch->plane[1]));
        }
        EACH (sites) {
            const perch *perch = &perches[sites - batch];
            grow(inputs, sites);
            wither(seeds.lean_field, sites);
            seen_at(sites, perch->root[0], perch->root[2]);
        }
        emit_all(job, batch);
    }
}

void KERNEL_NAME(LANES)(kernel_job *job)
{
    (job->triangles.span > 0 ? place_on_facet : place_on_terrain)(job);
}
