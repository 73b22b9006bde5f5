/* sward-render: the program behind `sward render`, apart so that `sward` needs no graphics library. */
#include "apps/viewer/canvas.h"
#include "apps/viewer/framing.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>

/* Zeroed is nothing yet. */
typedef struct shoot {
    canvas *canvas;
    visit visit;
    sward_renderer *renderer;
} shoot;

static void print_json(json_t *object)
{
    json_dumpf(object, stdout, JSON_REAL_PRECISION(10));
    putchar('\n');
    json_decref(object);
}

static int complain(const request *request, const sward_error *error, int exit_code)
{
    fprintf(stderr, "sward: %s\n", error->message);
    if (request->wants_json)
        print_json(json_pack("{s:{s:s,s:s}}", "error", "code", sward_status_name(error->status), "message",
                             error->message));
    return exit_code;
}

static json_t *json_point(const double point[3])
{
    return json_pack("[fff]", point[0], point[1], point[2]);
}

static void report(const shoot *shoot, const request *request)
{
    const sward_frame *frame = &request->frame;
    sward_render_counters counters = {.size = sizeof counters};
    sward_renderer_get_counters(shoot->renderer, &counters);
    if (!request->wants_json) {
        printf("%s: %d x %d, %" PRIu64 " blades, from --eye %.2f,%.2f,%.2f --target %.2f,%.2f,%.2f\n",
               request->path, frame->width, frame->height, counters.blades_drawn, frame->eye[0],
               frame->eye[1], frame->eye[2], frame->target[0], frame->target[1], frame->target[2]);
        return;
    }
    json_t *result = json_pack("{s:o?,s:s,s:i,s:i,s:o,s:o,s:s}", "file", json_string(request->path), "pass",
                               pass_names[frame->pass], "width", frame->width, "height", frame->height, "eye",
                               json_point(frame->eye), "target", json_point(frame->target), "device",
                               canvas_device(shoot->canvas));
    json_object_set_new(result, "chunks_considered", json_integer((json_int_t)counters.chunks_considered));
    json_object_set_new(result, "chunks_drawn", json_integer((json_int_t)counters.chunks_drawn));
    json_object_set_new(result, "blades_considered", json_integer((json_int_t)counters.blades_considered));
    json_object_set_new(result, "blades_drawn", json_integer((json_int_t)counters.blades_drawn));
    json_object_set_new(result, "triangles_drawn", json_integer((json_int_t)counters.triangles_drawn));
    print_json(result);
}

/* A camera placed by numbers alone easily ends up inside a hill. One that has any ground under it is not. */
static void warn_if_underground(const sward_scene *scene, const double eye[3])
{
    double lowest = INFINITY, y;
    uint32_t surface;
    for (size_t i = 0; (surface = sward_scene_id(scene, SWARD_KIND_SURFACE, i)); i++)
        if (sward_scene_ground(scene, surface, eye[0], eye[2], &y))
            lowest = fmin(lowest, y);
    if (isfinite(lowest) && eye[1] < lowest)
        fprintf(stderr, "sward: warning: the eye is under the ground, which is at Y = %.2f there\n", lowest);
}

static sward_status take_picture(shoot *shoot, request *request, sward_error *error)
{
    sward_frame *frame = &request->frame;
    TRY(visit_open(&shoot->visit, request, error));
    TRY(canvas_open(frame->width, frame->height, &shoot->canvas, error));
    if (!request->has_camera)
        TRY(frame_level(&shoot->visit, frame, error));
    TRY(visit_look_through(&shoot->visit, frame, error));
    warn_if_underground(shoot->visit.scene, frame->eye);

    const sward_renderer_options options = sward_renderer_defaults();
    TRY(sward_renderer_create(shoot->visit.scene, &options, &shoot->renderer, error));
    TRY(sward_renderer_draw(shoot->renderer, frame, error));
    TRY(canvas_write_png(shoot->canvas, request->path, error));
    report(shoot, request);
    return SWARD_OK;
}

int main(int argc, char **argv)
{
    request request;
    sward_error error;
    sward_status status = request_parse(argc - 1, argv + 1, &request, &error);
    if (request.wants_help) {
        request_print_help();
        return EXIT_SUCCESS;
    }
    if (status != SWARD_OK)
        return complain(&request, &error, EXIT_USAGE);

    shoot shoot = {0};
    status = take_picture(&shoot, &request, &error);
    sward_renderer_destroy(shoot.renderer);
    canvas_close(shoot.canvas);
    visit_close(&shoot.visit);
    return status == SWARD_OK ? EXIT_SUCCESS : complain(&request, &error, EXIT_FAILURE);
}
