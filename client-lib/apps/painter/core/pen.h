/* Lines of the world, drawn as the SVG paths that the page lays over the picture. So a ring moves without any
 * grass being drawn again. */
#ifndef SWARD_PAINTER_PEN_H
#define SWARD_PAINTER_PEN_H

#include "apps/painter/core/camera.h"
#include "base/bytes.h"

typedef struct pen {
    buffer *out;
    const camera *camera;
    const sward_scene *scene;
    vector at; /* where the last line of this mark ended */
} pen;

/* A mark is one object of a JSON list. Draw its lines between these two. `label` may be NULL. */
void pen_open(pen *pen, const char *kind, uint32_t id);
void pen_close(pen *pen, const char *label, vector label_at);

void pen_line(pen *pen, vector from, vector to);

/* Follows the ground. */
void pen_trail(pen *pen, vector from, vector to);

/* Where a brush ends. On a terrain that is a disc seen from above, and on a mesh a sphere. */
void pen_ring(pen *pen, const ground_hit *centre, double radius_m);

/* A circle in the plane of the surface, with a pin that stands on it. */
void pen_tangent(pen *pen, const ground_hit *centre, double radius_m);

/* From centre + `first`, by way of centre + `second`, for so many half turns. */
void pen_arc(pen *pen, vector centre, vector first, vector second, int half_turns);

#endif
