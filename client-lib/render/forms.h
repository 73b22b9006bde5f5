/* The mesh of each form of plant, at each level of detail. */
#ifndef SWARD_RENDER_FORMS_H
#define SWARD_RENDER_FORMS_H

#include "base/bytes.h"
#include "sward/render.h"

/* Level 0 is the finest. */
#define DETAIL_LEVELS SWARD_DETAIL_LEVELS

/* A vertex hangs from the plant's spine, and follows it however that bends. Its axes are across the leaf,
 * along the spine and out of the leaf's upper face. */
typedef struct form_vertex {
    float offset[3]; /* in the plant's widths; in its heights for a species' own mesh */
    float along;     /* the spine, from 0 at the root to 1 at the tip */
    float normal[3];
    float bloom;      /* 0 for a leaf, 1 for the bloom's colour, 2 for a flower's heart */
    float uv[2];      /* in the texture; without one, u is -1 to 1 across a leaf */
    float coarser[4]; /* the offset and along that it slides to, as its level turns into the next */
} form_vertex;

/* Zeroed is empty. Check both buffers for failure. */
typedef struct form_mesh {
    buffer vertices; /* form_vertex */
    buffer indices;  /* uint16_t, three to a triangle */
    struct index_range {
        size_t first, count;
    } levels[DETAIL_LEVELS];
    float reach; /* the longest offset */
} form_mesh;

/* `own` is read for SWARD_FORM_MESH alone. */
void form_mesh_build(form_mesh *mesh, sward_form form, const sward_plant *own);
void form_mesh_free(form_mesh *mesh);

#endif
