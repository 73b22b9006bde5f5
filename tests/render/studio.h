/* A studio: a scene that is filled without a daemon, and a renderer that follows it. */
#ifndef SWARD_TESTS_STUDIO_H
#define SWARD_TESTS_STUDIO_H

#include "apps/viewer/canvas.h"
#include "edit/starter.h"
#include "pictures.h"
#include "placement/placer.h"
#include "replica/scene.h"
#include "sward/render.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* The id of the terrain that a studio starts with: flat, FIELD_M square, and all meadow. */
#define FIELD 1
#define FIELD_M 8

/* The species that grows there. */
#define MEADOW_GRASS 1

/* Fails the test with the message in `error`. */
#define MUST(call)                         \
    do {                                   \
        sward_error error;                 \
        if ((call) != SWARD_OK)            \
            fail_msg("%s", error.message); \
    } while (0)

typedef float raw_picture[PICTURE_HEIGHT][PICTURE_WIDTH][4];

typedef struct studio {
    canvas *canvas;
    sward_scene scene;
    sward_renderer *renderer;
    placer placer;
    buffer edit;       /* steps that wait for studio_apply */
    sward_frame frame; /* at first, the whole field from above one side */
    sward_pass pass;
    sward_stomps *stomps; /* NULL until studio_stomp_with */
    sward_render_counters counters;
    raw_picture raw;
} studio;

int studio_set_up(void **state);
int studio_tear_down(void **state);
#define studio_test(function) cmocka_unit_test_setup_teardown(function, studio_set_up, studio_tear_down)

/* These append steps to the studio's edit. */
#define studio_set(studio, kind, id, name, ...) \
    edit_put_set(&(studio)->edit, (kind), (id), (name), (field_value){{__VA_ARGS__}})
void studio_paint(studio *studio, sward_channel channel, float value, double x, double z, float radius_m);
void studio_fill(studio *studio, sward_channel channel, float value);
void studio_shape(studio *studio, int32_t columns, int32_t rows, float (*height_at)(int32_t, int32_t));

/* Applies the edit, and places every chunk again. */
void studio_apply(studio *studio);

void studio_look(studio *studio, const double eye[3], const double target[3]);

/* Applies the edit if there is one, draws the frame, and keeps the counters. */
picture studio_shoot(studio *studio);
picture studio_shoot_pass(studio *studio, sward_pass_type type);

/* The same with a new renderer, which has seen no events. */
picture studio_shoot_fresh(studio *studio);

/* The same pass with raw values, one sample a pixel, in a floating-point target. They last until the next
 * call. */
raw_picture *studio_shoot_raw(studio *studio, sward_pass_type type);

/* Applies the edit, and gives the studio's frames new stomps. */
void studio_stomp_with(studio *studio, sward_stomp_options options);
sward_stomp_counters studio_stomp(studio *studio, const sward_stomp_source *sources, size_t count,
                                  double elapsed_s);

/* A source of the defaults, standing on the field. */
sward_stomp_source source_at(double x, double z);

/* --- Comparisons --- */

typedef struct silhouette {
    bool covers[PICTURE_HEIGHT][PICTURE_WIDTH];
    int count;
} silhouette;

/* Draws a raw picture. */
silhouette studio_silhouette(studio *studio, sward_pass_type type);

/* Of the last raw picture, which must be of the motion pass. */
int studio_pixels_moved(const studio *studio, rect within);

/* That all five passes cover just what is expected, the shadow pass through the camera's matrix. */
void studio_assert_passes_agree(studio *studio, const silhouette *expected);

/* That the next frame has moved from `before`, and that its motion vectors lead back there. */
void studio_assert_motion_is_traced(studio *studio, const silhouette *before);

/* That the next frame differs from `*last`, which it replaces, and equals one loaded fresh. */
void studio_assert_change_is_followed(studio *studio, picture *last);

#endif
