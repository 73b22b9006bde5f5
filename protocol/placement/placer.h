/* From a chunk's inputs to its blades: a pure function, the same bits from every kernel. */
#ifndef SWARD_PLACEMENT_PLACER_H
#define SWARD_PLACEMENT_PLACER_H

#include "placement/chunk.h"
#include "placement/inputs.h"

/* The kernel's one source, compiled for one instruction set. */
typedef struct kernel kernel;

/* The kernels that this processor can run, slowest first; NULL past the last. */
const kernel *kernel_at(size_t index);
const char *kernel_name(const kernel *kernel);

/* The kernel of that name, or the fastest if `name` is NULL or empty. */
sward_status kernel_choose(const char *name, const kernel **chosen, sward_error *error);

/* One thread's working memory. Set `kernel` and zero the rest. */
typedef struct placer {
    const kernel *kernel;
    buffer tables, triangles, records;
} placer;

void placer_free(placer *placer);

/* Fills `placed` with runs that lie in the placer's memory until its next call. They are not yet hashed. */
sward_status placer_place(placer *placer, const chunk_inputs *inputs, chunk *placed, sward_error *error);

/* Gathers, places and hashes one chunk of a level, likewise. */
sward_status placer_place_chunk(placer *placer, const level *level, const surface *surface,
                                uint32_t chunk_number, chunk *placed, sward_error *error);

#endif
