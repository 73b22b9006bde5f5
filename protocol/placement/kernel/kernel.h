/* What the placer hands to the kernel, which is compiled once for each number of lanes. */
#ifndef SWARD_KERNEL_KERNEL_H
#define SWARD_KERNEL_KERNEL_H

#include "placement/chunk.h"
#include "placement/inputs.h"

/* The kernel writes each candidate's record before it knows whether to keep it. */
#define KERNEL_SPARE_RECORDS 2

/* All that a root needs of the samples around it, so that it takes one load. A quad is a word that holds a
 * texel and its neighbours in +X, in +Z and in both. */
typedef union cell {
    float metres[4];   /* heights: the start of the diagonal, the corners along X and along Z, and its end */
    uint32_t words[4]; /* the control map: a quad for each influence but cover */
} cell;

/* The windows of the inputs, as tables with an entry for each sample. */
typedef struct kernel_job {
    const chunk_inputs *inputs;
    const cell *heights, *control;
    const window *control_window;    /* of any channel that varies; they lie alike */
    const uint32_t *cover, *presets; /* quads */

    blade *ends[SPECIES_PER_SURFACE]; /* where each species' next record goes */
} kernel_job;

typedef void kernel_function(kernel_job *job);

kernel_function kernel_1, kernel_4, kernel_8, kernel_16;

#endif
