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

/* A triangle is a row of cells. Each of these is three numbers: at its first corner, and along its two edges.
 */
enum triangle_number {
    TRIANGLE_ROOT = 0,     /* X, then Y, then Z */
    TRIANGLE_TEXEL = 9,    /* its column, then its row */
    TRIANGLE_PLANE = 15,   /* two coordinates in the plane of the mesh's axes that it lies most along */
    TRIANGLE_PER_LOT = 21, /* the share of it that one lot is */
    TRIANGLE_STANCE = 22,  /* its axis and normal, packed as in a record */
    TRIANGLE_GROWS = 23,   /* all ones, or 0 if it is too steep */
    TRIANGLE_NUMBERS
};

#define TRIANGLE_CELLS (TRIANGLE_NUMBERS / 4)

/* A facet's triangles share out this many lots by their area. */
#define FACET_LOTS (1 << 24)

typedef struct triangle_table {
    const cell *cells;
    const uint32_t *first_lots; /* of each triangle; then FACET_LOTS, up to `span` */
    int32_t span;               /* a power of two; 0 on a terrain */
} triangle_table;

/* triangles.c: makes the table of a facet in `memory`. False if that ran out. */
bool triangle_table_make(const chunk_inputs *inputs, buffer *memory, triangle_table *table);

/* The windows of the inputs, as tables with an entry for each sample. */
typedef struct kernel_job {
    const chunk_inputs *inputs;
    const cell *heights, *control;
    const window *control_window;    /* of any channel that varies; they lie alike */
    const uint32_t *cover, *presets; /* quads */
    triangle_table triangles;

    blade *ends[SPECIES_PER_SURFACE]; /* where each species' next record goes */
} kernel_job;

typedef void kernel_function(kernel_job *job);

kernel_function kernel_1, kernel_4, kernel_8, kernel_16;

#endif
