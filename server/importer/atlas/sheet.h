/* A sheet: one facet while it is being charted.
 *
 * unwrap.c proposes charts: triangles, laid flat. chart.c draws each proposal, and keeps only the triangles
 * that agree with those before them on where each texel is. So a proposal may be wrong in any way, and what
 * is turned away is simply proposed again. body.c writes the result. */
#ifndef SWARD_IMPORTER_ATLAS_SHEET_H
#define SWARD_IMPORTER_ATLAS_SHEET_H

#include "importer/atlas/arrange.h"
#include "importer/atlas/atlas.h"
#include "importer/atlas/space.h"

/* The most that a step on a chart may be longer on the mesh. Just under the root of 2, it keeps every point
 * of a smooth surface within a texel of a texel's centre. */
#define MAX_STRETCH 1.4

#define NO_CHART UINT16_MAX

typedef struct face {
    const soup_vertex *corners[3];
    xyz at[3], normal;
    double area_m2;
    xy flat[3]; /* in any unit while proposed; then in texels from its chart's corner */
    uint16_t chart;
} face;

/* One texel of a chart. */
typedef struct cell {
    float at[3];
    float nearest[3]; /* the point of a triangle that is nearest on the chart */
    float gap;        /* to it, in texels; CELL_UNUSED if filtering never reads here */
    float area;       /* in texels */
} cell;

#define CELL_UNUSED INFINITY
#define CELL_WELL_INSIDE (-1.0F) /* a gap: the centre is in a triangle, and on none of its edges */

typedef enum lightmap_fault {
    LIGHTMAP_MISSING,
    LIGHTMAP_STRETCHED,
    LIGHTMAP_OVERLAPPING,
    LIGHTMAP_SHATTERED,
    LIGHTMAP_FAULT_COUNT
} lightmap_fault;

typedef struct sheet {
    const soup *soup;
    double texel_m;
    bool crowded; /* charts are too many, so join triangles that are merely near, and use no lightmap */

    size_t face_count, chart_count;
    face faces[FACET_MAX_TRIANGLES];
    berth charts[FACET_MAX_TRIANGLES];
    size_t first_cells[FACET_MAX_TRIANGLES];
    buffer cells;   /* chart by chart, row by row */
    buffer touches; /* scratch for chart.c */

    /* Areas, summed over every facet so far. */
    double lightmap_m2, faults_m2[LIGHTMAP_FAULT_COUNT];
} sheet;

/* Faces by their numbers. */
typedef struct proposal {
    size_t count;
    uint16_t faces[FACET_MAX_TRIANGLES];
} proposal;

/* How a step on a chart moves on the mesh. */
typedef struct slope {
    xyz along_x, along_y;
} slope;

slope face_slope(const face *face);

/* The most that a step of length 1 moves. */
double slope_stretch(slope slope);

/* Scales the faces, which lie flat and anticlockwise, so that their area is that of the mesh in texels. */
void proposal_scale(sheet *sheet, const proposal *proposal);

/* Turns and moves scaled faces into a small rectangle, and returns its size. It holds all the texels that
 * they read, unless no facet could; and always those of the first face. */
berth proposal_lay(sheet *sheet, const proposal *proposal);

/* Makes a chart of the first of some scaled faces, and of as many others as agree with it. */
sward_status chart_add(sheet *sheet, const proposal *proposal, sward_error *error);

/* Gives every face a chart. SWARD_TOO_LARGE, with no message, once they are far more than a facet holds. */
sward_status unwrap(sheet *sheet, sward_error *error);

/* Appends the body of a sheet whose charts are arranged within `whole`, and describes it but for its place
 * in the plot. */
sward_status body_put(buffer *out, const sheet *sheet, berth whole, facet *facet, sward_error *error);

#endif
