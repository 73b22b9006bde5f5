/* Shapes: the GPU's copy of a mesh's triangles, which all meshes of one revision share. */
#ifndef SWARD_RENDER_SHAPES_H
#define SWARD_RENDER_SHAPES_H

#include "base/table.h"
#include "render/supple.h"
#include "render/view.h"

/* Triangles that lie near each other and have one image. They are culled together. */
typedef struct piece {
    box bounds; /* in the mesh's own axes */
    uint32_t first, count;
    uint8_t image;
} piece;

/* Zeroed is none. */
typedef struct skin {
    GLuint vertex_array, vertices, anchors, indices;
    buffer pieces; /* by image, in the order of their triangles */
} skin;

typedef struct shape {
    table_entry entry;
    bool is_used;
    skin rigid;
    skin supple; /* made when a beat first moves it, as is `finder` */
    triangle_finder finder;
} shape;

/* Finds the shape of a mesh that has arrived, or uploads it, and marks it as used. */
sward_status shapes_take(table *shapes, uploader *uploader, uint32_t id, const sward_mesh *mesh,
                         shape **taken, sward_error *error);

/* Does nothing if it has its supple skin already. `id` is any mesh that has the shape. */
sward_status shape_make_supple(shape *shape, uploader *uploader, uint32_t id, sward_error *error);

/* Lets go of those that have not been taken since the last sweep. */
void shapes_sweep(table *shapes);

#endif
