/* The placement kernel. The build compiles it once for each value of LANES.
 *
 * Candidates go through the stages a batch at a time. Each stage is a short loop whose turns do not depend on
 * each other, which a processor overlaps far better than one long chain.
 *
 * The result must not depend on the width, the compiler or the processor: use only exactly rounded
 * operations, clamp before converting to integers, and let no lane's value depend on another's. */
#include "placement/kernel/shaping.h"
#include "placement/kernel/sowing.h"
#include "placement/kernel/volumes.h"

#include <string.h>

#define BATCH 8
#define JOINED(a, b) a##b
#define KERNEL_NAME(lanes) JOINED(kernel_, lanes)

LANES_INLINE ints presets_under(const kernel_job *job, const sites *sites)
{
    const window *window = &job->inputs->presets;
    if (window->samples.count == 1)
        return all_ints((int32_t)(job->presets[0] & 255));
    return (ints)(gather(job->presets, footing_in(window, sites, 0).place) & 255);
}

#if LANES == 1
#define GROUP 1
#else
#define GROUP 4

/* Shuffles within each group of four lanes, which is one instruction everywhere. */
#define IN_GROUP(at, a, b, c, d) (at) + (a), (at) + (b), (at) + (c), (at) + (d)
#if LANES == 4
#define IN_EACH_GROUP(...) IN_GROUP(0, __VA_ARGS__)
#elif LANES == 8
#define IN_EACH_GROUP(...) IN_GROUP(0, __VA_ARGS__), IN_GROUP(4, __VA_ARGS__)
#else
#define IN_EACH_GROUP(...) \
    IN_GROUP(0, __VA_ARGS__), IN_GROUP(4, __VA_ARGS__), IN_GROUP(8, __VA_ARGS__), IN_GROUP(12, __VA_ARGS__)
#endif
#define SHUFFLED(a, b, ...) __builtin_shufflevector(a, b, IN_EACH_GROUP(__VA_ARGS__))

/* Afterward, each group of rows[i] holds the four words of the group's lane i. */
LANES_INLINE void transpose(words rows[4])
{
    const words a = SHUFFLED(rows[0], rows[1], 0, LANES, 1, LANES + 1);
    const words b = SHUFFLED(rows[0], rows[1], 2, LANES + 2, 3, LANES + 3);
    const words c = SHUFFLED(rows[2], rows[3], 0, LANES, 1, LANES + 1);
    const words d = SHUFFLED(rows[2], rows[3], 2, LANES + 2, 3, LANES + 3);
    rows[0] = SHUFFLED(a, c, 0, 1, LANES, LANES + 1);
    rows[1] = SHUFFLED(a, c, 2, 3, LANES + 2, LANES + 3);
    rows[2] = SHUFFLED(b, d, 0, 1, LANES, LANES + 1);
    rows[3] = SHUFFLED(b, d, 2, 3, LANES + 2, LANES + 3);
}
#endif

/* LANES records, in halves of 16 bytes. */
typedef struct packed {
    words rows[8];
} packed;

LANES_INLINE void pack_halves(const sites *sites, packed *records)
{
    pack(sites, records->rows);
#if LANES > 1
    transpose(records->rows);
    transpose(records->rows + 4);
#endif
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

void KERNEL_NAME(LANES)(kernel_job *job)
{
    const chunk_inputs *inputs = job->inputs;
    const volume_input *volumes = inputs_items(inputs, inputs->volumes);
    const seeds seeds = seeds_for(inputs);
    sites batch[BATCH];
    packed records[BATCH];

    for (uint32_t first = 0; first < inputs->candidates; first += BATCH * LANES) {
        EACH (sites)
            sow(inputs, &seeds, first + (uint32_t)(sites - batch) * LANES, sites);
        EACH (sites)
            join_clumps(inputs, &seeds, sites);
#pragma GCC unroll 4
        for (influence which = 0; which < INFLUENCE_COUNT; which++)
            EACH (sites)
                read_map(job, which, sites);
        EACH (sites)
            seat(job, sites);
        for (uint32_t i = 0; i < inputs->volumes.count; i++)
            EACH (sites)
                apply_volume(inputs, &volumes[i], sites);
        EACH (sites)
            choose(inputs, presets_under(job, sites), sites);
        EACH (sites)
            grow(inputs, sites);
        EACH (sites)
            wither(seeds.lean_field, sites);
        EACH (sites)
            pack_halves(sites, &records[sites - batch]);
        EACH (sites)
            emit(job, sites, &records[sites - batch]);
    }
}
