/* A view: what the camera or a light sees.
 *
 * Positions on the GPU count from the eye, so that a level far from the world's origin draws as steadily as
 * one at it. */
#ifndef SWARD_RENDER_VIEW_H
#define SWARD_RENDER_VIEW_H

#include "sward/render.h"

#include <cglm/cglm.h>

typedef struct box {
    vec3 low, high;
} box;

#define EMPTY_BOX ((box){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}})

typedef struct view {
    mat4 to_clip;
    vec4 planes[6];
} view;

typedef struct camera {
    double eye[3];
    vec3 forward;
    float focal_pixels; /* how many pixels a metre covers at one metre from the eye */
    bool is_flat;       /* orthographic, so that it covers as many at any distance */
    mat4 to_clip;
} camera;

/* Refuses a frame that makes no picture. */
sward_status camera_of(const sward_frame *frame, bool mirrored, camera *camera, sward_error *error);

/* Copies a host's matrix, unless it is not finite. `name` is for the error. */
sward_status matrix_of(const float numbers[16], const char *name, mat4 matrix, sward_error *error);

void box_add(box *box, const struct box *other);
void box_include(box *box, const vec3 point);
void box_widen(box *box, float margin_m);

/* The box around one that has been turned and moved. */
box box_transformed(const box *box, const mat4 matrix);

view view_through(mat4 to_clip);

/* Whether any of a box may be seen once it is moved by `offset`. */
bool view_sees(const view *view, const box *box, const vec3 offset);

/* From the eye to the nearest point of a box that is moved by `offset`. */
float box_distance(const box *box, const vec3 offset);

#endif
