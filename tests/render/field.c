#include "render/field.h"

#include "bench/bench.h"
#include "model/terrain.h"

#include <epoxy/gl.h>
#include <math.h>
#include <string.h>

#define SAMPLES_PER_PIXEL 4
#define EYE_HEIGHT_M 1.7
#define CHUNK_M 16

static void forward_event(void *user, const sward_scene *scene, const sward_event *event)
{
    (void)scene;
    sward_renderer_note(((field_rig *)user)->renderer, event);
}

static void place_chunks(field_rig *rig, chunk_rect chunks)
{
    const level *level = rig->scene.level;
    const surface *ground = level_surface(level, GROUND);
    for (int32_t z = chunks.z0; z < chunks.z1; z++) {
        for (int32_t x = chunks.x0; x < chunks.x1; x++) {
            sward_error error;
            chunk placed;
            const uint32_t number = (uint32_t)rect_index(terrain_chunks(ground), x, z);
            must(placer_place_chunk(&rig->source.placer, level, ground, number, &placed, &error), &error);
            must(scene_set_chunk(&rig->scene, (chunk_id){GROUND, number}, chunk_copy(&placed), 1, &error),
                 &error);
        }
    }
}

/* From the highest ground near the middle of one edge, the whole depth of the field is in sight. */
static void stand_on_a_hill(field_rig *rig, int32_t side_m)
{
    double *eye = rig->frame.eye, y;
    eye[1] = -INFINITY;
    for (int32_t z = side_m / 4; z <= side_m * 3 / 4; z++)
        for (int32_t x = side_m / 32; x <= side_m / 8; x++)
            if (sward_scene_ground(&rig->scene, GROUND, x, z, &y) && y + EYE_HEIGHT_M > eye[1])
                memcpy(eye, (double[]){x, y + EYE_HEIGHT_M, z}, sizeof rig->frame.eye);
    memcpy(rig->frame.target, (double[]){eye[0] + 100, eye[1] - 22, eye[2]}, sizeof rig->frame.target);
}

sward_status field_start(field_rig *rig, bool is_small, sward_error *error)
{
    const int32_t side_m = is_small ? 64 : 512;
    sward_frame *frame = &rig->frame;
    *frame = sward_frame_defaults();
    frame->width = is_small ? 192 : 1920;
    frame->height = is_small ? 108 : 1080;
    TRY(canvas_open(frame->width, frame->height, SAMPLES_PER_PIXEL, &rig->canvas, error));

    scene_start(&rig->source, side_m, side_m);
    scene_raise_hills(&rig->source, side_m + 1, side_m + 1);
    scene_set(&rig->source, ENTITY_SURFACE, GROUND, "density", VALUE(is_small ? 4 : 64));
    scene_set(&rig->source, ENTITY_SURFACE, GROUND, "draw-distance", VALUE(2 * side_m));
    must(scene_init(&rig->scene, forward_event, rig, error), error);
    level_release(rig->scene.level);
    rig->scene.level = level_retain(rig->source.level);
    sward_renderer_options options = sward_renderer_defaults();
    options.shadow_map_size /= is_small ? 8 : 1;
    must(sward_renderer_create(&rig->scene, &options, &rig->renderer, error), error);
    place_chunks(rig, terrain_chunks(scene_ground(&rig->source)));

    stand_on_a_hill(rig, side_m);
    return SWARD_OK;
}

void field_end(field_rig *rig)
{
    sward_renderer_destroy(rig->renderer);
    scene_free(&rig->scene);
    scene_end(&rig->source);
    canvas_close(rig->canvas);
}

double field_time_pass(field_rig *rig, sward_pass_type type)
{
    sward_error error;
    const sward_pass pass = sward_pass_defaults(type);
    const double start = wall_seconds();
    must(sward_renderer_draw(rig->renderer, &pass, &error), &error);
    glFinish();
    return wall_seconds() - start;
}

double field_time_frame(field_rig *rig)
{
    sward_error error;
    const double start = wall_seconds();
    must(sward_renderer_begin(rig->renderer, &rig->frame, &error), &error);
    field_time_pass(rig, SWARD_PASS_FORWARD);
    return wall_seconds() - start;
}

const uint8_t *field_pixels(field_rig *rig)
{
    sward_error error;
    const uint8_t *pixels;
    must(canvas_read(rig->canvas, &pixels, &error), &error);
    return pixels;
}

void field_dab(field_rig *rig, double ahead_m, float density)
{
    sward_error error;
    buffer edit = {0};
    const double place[] = {CHUNK_M * round((rig->frame.eye[0] + ahead_m) / CHUNK_M),
                            CHUNK_M * round(rig->frame.eye[2] / CHUNK_M)};
    put_stroke(&edit, GROUND, 0, brush_for(SWARD_CHANNEL_DENSITY, density, 4), place, 1, true);
    must(scene_edit(&rig->scene, buffer_span(&edit), &error), &error);
    buffer_free(&edit);
    place_chunks(rig, terrain_chunks_in(scene_ground(&rig->source), bounds_around(place[0], place[1], 6)));
}
