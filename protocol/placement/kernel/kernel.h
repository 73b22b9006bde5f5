/* What the placer hands to the kernel, which is compiled once for each number of lanes. */
#ifndef SWARD_KERNEL_KERNEL_H
#define SWARD_KERNEL_KERNEL_H

#include "placement/chunk.h"
#include "placement/inputs.h"

/* The kernel writes each candidate's record before it knows whether to keep it. */
#define KERNEL_SPARE_RECORDS 2

typedef struct kernel_job {
    const chunk_inputs *inputs;
    const float *heights; /* the heights' window, in metres */

    /* The other windows. A word holds a texel and its neighbours in +X, in +Z and in both, so that filtering
     * takes one load. */
    const uint32_t *influences[INFLUENCE_COUNT], *presets;

    blade *ends[SPECIES_PER_SURFACE]; /* where each species' next record goes */
} kernel_job;

typedef void kernel_function(kernel_job *job);

kernel_function kernel_1, kernel_4, kernel_8, kernel_16;

#endif
