/* The field that sward-bench draws: hills 512 m square at 64 blades a square metre, all held whole and all
 * within the draw distance, seen from eye height on a hill near one edge. A failure after the start aborts.
 */
#ifndef SWARD_TESTS_FIELD_H
#define SWARD_TESTS_FIELD_H

#include "apps/viewer/canvas.h"
#include "replica/scene.h"
#include "scenes/scenes.h"
#include "sward/render.h"

/* Must stay where it was started. */
typedef struct field_rig {
    scene source;
    sward_scene scene;
    canvas *canvas;
    sward_renderer *renderer;
    sward_frame frame;
} field_rig;

/* Fails, and needs no end, if the machine cannot draw. */
sward_status field_start(field_rig *rig, bool is_small, sward_error *error);
void field_end(field_rig *rig);

/* These give seconds: for a whole frame, and for one more pass of the last. */
double field_time_frame(field_rig *rig);
double field_time_pass(field_rig *rig, sward_pass_type type);

/* RGBA, until the next call. */
const uint8_t *field_pixels(field_rig *rig);

/* Paints density on the corner of four chunks about `ahead_m` from the camera, and patches them. */
void field_dab(field_rig *rig, double ahead_m, float density);

#endif
