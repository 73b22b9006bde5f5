/* Drawing the ground: one grid of triangles, laid over each patch in view. */
#ifndef SWARD_RENDER_GROUND_H
#define SWARD_RENDER_GROUND_H

#include "render/land.h"

typedef struct ground_grid {
    GLuint vertex_array, indices;
} ground_grid;

void ground_grid_init(ground_grid *grid);
void ground_grid_free(ground_grid *grid);

sward_status ground_draw(const ground_grid *grid, const lands *lands, drawing *drawing, sward_error *error);

#endif
