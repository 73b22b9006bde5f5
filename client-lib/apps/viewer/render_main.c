/* sward-render: the program behind `sward render`, apart so that `sward` needs no graphics library. */
#include "apps/viewer/canvas.h"
#include "apps/viewer/framing.h"
#include "apps/viewer/outcome.h"
#include "apps/viewer/props.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define MOST_SAMPLES 8
#define OFFLINE_PATIENCE_S 10

#define STRIDE_M 0.25
#define RUNNING_M_PER_S 6

/* The motion pass shows what moved in this long before --time. */
#define MOTION_S (1.0 / 30)

static void report(const canvas *canvas, const visit *visit, const request *request)
{
    const sward_frame *frame = &request->frame;
    sward_render_counters counters = {.size = sizeof counters};
    sward_renderer_get_counters(visit->renderer, &counters);
    if (request->wants_json)
        print_outcome(
            json_pack("{s:o?,s:s}", "file", json_string(request->path), "device", canvas_device(canvas)),
            frame, request->pass, &counters);
    else
        printf("%s: %d x %d, %" PRIu64 " blades, from --eye %.2f,%.2f,%.2f --target %.2f,%.2f,%.2f\n",
               request->path, frame->width, frame->height, counters.blades_drawn, frame->eye[0],
               frame->eye[1], frame->eye[2], frame->target[0], frame->target[1], frame->target[2]);
}

/* A camera placed by numbers alone easily ends up inside a hill. One that has any ground under it is not. */
static void warn_if_underground(const sward_scene *scene, const double eye[3])
{
    double y;
    if (terrain_near(scene, eye[0], eye[1], eye[2], &y) && eye[1] < y)
        fprintf(stderr, "sward: warning: the eye is under the ground, which is at Y = %.2f there\n", y);
}

static sward_status run_along(visit *visit, const request *request, sward_error *error)
{
    const double *trail = request->trail, x_m = trail[2] - trail[0], z_m = trail[3] - trail[1];
    const int strides = 1 + (int)(hypot(x_m, z_m) / STRIDE_M);
    sward_stomp_source runner = person(0, (double[3]){0}, BODY_RADIUS_M, BODY_HEIGHT_M);
    double *feet = runner.position;
    bool met_ground = false;
    TRY(visit_start_stomping(visit, error));
    for (int i = 0; i <= strides; i++) {
        feet[0] = trail[0] + x_m * i / strides;
        feet[2] = trail[1] + z_m * i / strides;
        runner.active = terrain_near(visit->scene, feet[0], request->frame.eye[1], feet[2], &feet[1]);
        met_ground |= runner.active;
        TRY(sward_stomps_update(visit->stomps, &runner, 1, STRIDE_M / RUNNING_M_PER_S, error));
    }
    if (!met_ground)
        fputs("sward: warning: --trail crosses no ground; its ends are X,Z in world metres\n", stderr);
    return SWARD_OK;
}

static sward_status draw(sward_renderer *renderer, const request *request, sward_error *error)
{
    sward_light lights[2];
    sward_frame frame = request->frame;
    frame.lights = lights;
    request_keep_beat(request, &frame);
    if (request->has_lantern)
        lights[frame.light_count++] = lantern_at(request->lantern);
    if (request->has_torch)
        lights[frame.light_count++] =
            torch_from((double[]){frame.eye[0], frame.eye[1] - 0.3, frame.eye[2]}, frame.target);
    if (request->pass == SWARD_PASS_MOTION) {
        sward_frame before = frame;
        before.time_s -= MOTION_S;
        request_keep_beat(request, &before);
        TRY(sward_renderer_begin(renderer, &before, error));
    }
    TRY(sward_renderer_begin(renderer, &frame, error));
    const sward_pass pass = sward_pass_defaults(request->pass);
    return sward_renderer_draw(renderer, &pass, error);
}

static sward_status take_picture(visit *visit, canvas **canvas, request *request, sward_error *error)
{
    sward_frame *frame = &request->frame;
    TRY(visit_open(visit, request, OFFLINE_PATIENCE_S, error));
    TRY(canvas_open(frame->width, frame->height, MOST_SAMPLES, canvas, error));
    if (!request->has_camera)
        TRY(frame_level(visit, frame, error));
    TRY(visit_look_through(visit, frame, error));
    warn_if_underground(visit->scene, frame->eye);

    TRY(visit_start_drawing(visit, error));
    if (request->has_trail)
        TRY(run_along(visit, request, error));
    frame->stomps = visit->stomps;
    TRY(draw(visit->renderer, request, error));
    TRY(canvas_write_png(*canvas, request->path, error));
    report(*canvas, visit, request);
    return SWARD_OK;
}

int main(int argc, char **argv)
{
    request request;
    sward_error error;
    sward_status status = request_parse(PURPOSE_RENDER, argc - 1, argv + 1, &request, &error);
    if (request.wants_help) {
        request_print_help(PURPOSE_RENDER);
        return EXIT_SUCCESS;
    }
    if (status != SWARD_OK)
        return complain(&request, &error, EXIT_USAGE);

    visit visit = {0};
    canvas *canvas = NULL;
    status = take_picture(&visit, &canvas, &request, &error);
    const int failing_code = visit_close(&visit);
    canvas_close(canvas);
    return status == SWARD_OK ? EXIT_SUCCESS : complain(&request, &error, failing_code);
}
