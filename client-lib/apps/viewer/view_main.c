/* sward-view: the program behind `sward view`, apart so that `sward` needs no graphics library. */
#include "apps/viewer/company.h"
#include "apps/viewer/framing.h"
#include "apps/viewer/outcome.h"
#include "apps/viewer/panel.h"
#include "apps/viewer/props.h"
#include "apps/viewer/rig.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* With nothing to draw, the daemon is still heard this often. */
#define IDLE_WAIT_S 0.02

/* After a stall, the camera moves no further than it would in this long. */
#define LONGEST_STEP_S 0.25

/* Grass has recovered from all but a body that stands in it after this long. */
#define RECOVERY_S 16

/* Zeroed is nothing yet. */
typedef struct viewer {
    const request *request;
    window *window;
    visit visit;
    overlay overlay;
    rig rig, first_rig;
    switches switches;
    sward_frame frame;
    company company;
    double stepped_at_s, drawn_at_s, stirred_at_s;
    uint64_t frames;
    readings readings;
} viewer;

static sward_status start(viewer *viewer, sward_error *error)
{
    const request *request = viewer->request;
    visit *visit = &viewer->visit;
    viewer->frame = request->frame;
    TRY(visit_open(visit, request, INFINITY, error));
    TRY(window_open(request->frame.width, request->frame.height, &viewer->window, error));
    TRY(request->has_camera ? visit_look(visit, request->frame.eye[0], request->frame.eye[2], -1, error)
                            : frame_level(visit, &viewer->frame, error));
    TRY(visit_start_drawing(visit, error));

    if (visit_start_stomping(visit, error) != SWARD_OK)
        fprintf(stderr, "sward: warning: %s\n", error->message);
    overlay_init(&viewer->overlay);

    viewer->rig = rig_of(&viewer->frame);
    if (request->walks && !rig_set_walking(&viewer->rig, visit->scene, true))
        return failure(error, SWARD_INVALID,
                       "there is no ground to walk on at %.2f,%.2f; pass another --target",
                       viewer->rig.pivot[0], viewer->rig.pivot[2]);
    viewer->first_rig = viewer->rig;
    viewer->switches = (switches){
        .pass = request->pass, .is_still = request->is_still, .stomps = request->stomps, .shows_panel = true};
    viewer->stepped_at_s = viewer->drawn_at_s = window_seconds();
    return SWARD_OK;
}

static void press_key(viewer *viewer, char key)
{
    switches_press(&viewer->switches, key);
    if (key == '\t')
        rig_set_walking(&viewer->rig, viewer->visit.scene, !viewer->rig.walks);
    if (key == 'F')
        viewer->rig = viewer->first_rig;
    if (viewer->visit.stomps && strchr("CFT", key))
        sward_stomps_clear(viewer->visit.stomps);
}

static sward_status step(viewer *viewer, input *input, double now_s, sward_error *error)
{
    const double elapsed_s = now_s - viewer->stepped_at_s;
    sward_frame *frame = &viewer->frame;
    viewer->stepped_at_s = now_s;
    frame->time_s += viewer->switches.is_still ? 0 : elapsed_s;
    request_keep_beat(viewer->request, frame);
    for (const char *key = input->keys; *key; key++)
        press_key(viewer, *key);
    rig_steer(&viewer->rig, viewer->visit.scene, input, fmin(elapsed_s, LONGEST_STEP_S));
    rig_aim(&viewer->rig, viewer->visit.scene, frame);

    double feet[3];
    bool bodies_moved;
    rig_feet(&viewer->rig, feet);
    TRY(company_update(&viewer->company, &viewer->visit, feet, viewer->rig.walks, viewer->switches.stomps,
                       &bodies_moved, error));
    input->is_stirred |= bodies_moved;
    viewer->stirred_at_s = input->is_stirred ? now_s : viewer->stirred_at_s;
    TRY(visit_follow(&viewer->visit, frame, error));

    /* However slow frames are, what is on its way gets half as much time as they do. */
    do
        TRY(visit_poll(&viewer->visit, viewer->visit.synced ? 0 : 1, error));
    while (!viewer->visit.synced && window_seconds() - now_s < viewer->readings.frame_s / 2);
    return SWARD_OK;
}

static sward_status draw_grass(viewer *viewer, double elapsed_s, sward_error *error)
{
    readings *readings = &viewer->readings;
    sward_frame frame = viewer->frame;
    if (viewer->visit.stomps) {
        TRY(sward_stomps_update(viewer->visit.stomps, viewer->company.bodies, viewer->company.count,
                                elapsed_s, error));
        readings->stomped.size = sizeof readings->stomped;
        sward_stomps_get_counters(viewer->visit.stomps, &readings->stomped);
        frame.stomps = viewer->visit.stomps;
    }
    const double *head = viewer->rig.pivot, heading = viewer->rig.heading;
    const sward_light lamps[] = {
        lantern_at(head),
        torch_from(head, (double[]){head[0] + cos(heading), head[1] - 0.2, head[2] + sin(heading)})};
    frame.lights = lamps;
    frame.light_count = viewer->switches.has_lamps ? 2 : 0;

    const sward_pass pass = sward_pass_defaults(viewer->switches.pass);
    TRY(sward_renderer_begin(viewer->visit.renderer, &frame, error));
    TRY(sward_renderer_draw(viewer->visit.renderer, &pass, error));
    readings->drawn.size = sizeof readings->drawn;
    sward_renderer_get_counters(viewer->visit.renderer, &readings->drawn);
    return SWARD_OK;
}

static void draw_overlay(viewer *viewer)
{
    static const uint8_t own_colour[3] = {235, 104, 62}, colleagues_colour[3] = {86, 156, 240};
    const company *company = &viewer->company;
    overlay *overlay = &viewer->overlay;
    overlay_begin(overlay, viewer->visit.renderer, &viewer->frame);
    for (size_t i = !company->walks; i < company->count && viewer->switches.pass != SWARD_PASS_SHADOW; i++) {
        if (i > 0 || viewer->rig.distance_m > 4 * BODY_RADIUS_M)
            overlay_body(overlay, &company->bodies[i], i > 0 ? colleagues_colour : own_colour);
        if (viewer->switches.shows_outlines)
            overlay_outline(overlay, &company->bodies[i]);
    }
    if (viewer->switches.shows_panel)
        panel_draw(overlay, &viewer->switches, viewer->rig.walks, &viewer->readings);
}

static sward_status draw(viewer *viewer, const input *input, double now_s, sward_error *error)
{
    viewer->frame.width = input->width;
    viewer->frame.height = input->height;
    TRY(draw_grass(viewer, now_s - viewer->drawn_at_s, error));
    draw_overlay(viewer);
    window_show(viewer->window);
    viewer->drawn_at_s = now_s;
    viewer->frames++;
    const double took_s = window_seconds() - now_s;
    viewer->readings.frame_s += (took_s - viewer->readings.frame_s) * fmin(1, 0.1 + 4 * took_s);
    return SWARD_OK;
}

static bool wants_drawing(const viewer *viewer, const input *input, double now_s)
{
    const bool is_recovering =
        viewer->readings.stomped.tiles_awake > 0 && now_s - viewer->stirred_at_s < RECOVERY_S;
    return input->width > 0 && input->height > 0 &&
           (input->is_stirred || !viewer->switches.is_still || is_recovering ||
            sward_renderer_is_behind(viewer->visit.renderer));
}

static void name_window(viewer *viewer, bool is_idle)
{
    const visit *visit = &viewer->visit;
    const char *state = is_idle ? "idle" : "drawing";
    if (!visit->synced)
        state = "loading";
    if (visit->link && sward_link_get_state(visit->link, NULL) != SWARD_LINK_ONLINE)
        state = "reconnecting";
    char title[256];
    const int length = snprintf(title, sizeof title, "%.160s - sward view (%s, %s)", viewer->request->subject,
                                viewer->rig.walks ? "walking" : "orbiting", state);
    if (viewer->company.count > 1)
        snprintf(title + length, sizeof title - (size_t)length, " with %zu on foot",
                 viewer->company.count - 1);
    window_set_title(viewer->window, title);
}

static sward_status run(viewer *viewer, sward_error *error)
{
    TRY(start(viewer, error));
    for (bool is_idle = false;;) {
        input input = window_listen(viewer->window, is_idle ? IDLE_WAIT_S : 0);
        if (input.closes)
            return SWARD_OK;
        const double now_s = window_seconds();
        TRY(step(viewer, &input, now_s, error));
        is_idle = !wants_drawing(viewer, &input, now_s);
        if (!is_idle)
            TRY(draw(viewer, &input, now_s, error));
        name_window(viewer, is_idle);
    }
}

static void report(const viewer *viewer)
{
    const sward_frame *frame = &viewer->frame;
    const sward_stomp_counters *stomped = &viewer->readings.stomped;
    if (viewer->request->wants_json)
        print_outcome(json_pack("{s:I,s:b,s:i,s:i}", "frames", (json_int_t)viewer->frames, "walking",
                                viewer->rig.walks, "stomps_accepted", stomped->accepted, "tiles_awake",
                                stomped->tiles_awake),
                      frame, viewer->switches.pass, &viewer->readings.drawn);
    else
        printf("the camera ended at --eye %.2f,%.2f,%.2f --target %.2f,%.2f,%.2f\n", frame->eye[0],
               frame->eye[1], frame->eye[2], frame->target[0], frame->target[1], frame->target[2]);
}

int main(int argc, char **argv)
{
    request request;
    sward_error error;
    sward_status status = request_parse(PURPOSE_VIEW, argc - 1, argv + 1, &request, &error);
    if (request.wants_help) {
        request_print_help(PURPOSE_VIEW);
        return EXIT_SUCCESS;
    }
    if (status != SWARD_OK)
        return complain(&request, &error, EXIT_USAGE);

    viewer viewer = {.request = &request};
    status = run(&viewer, &error);
    if (status == SWARD_OK)
        report(&viewer);
    overlay_free(&viewer.overlay);
    const int failing_code = visit_close(&viewer.visit);
    window_close(viewer.window);
    return status == SWARD_OK ? EXIT_SUCCESS : complain(&request, &error, failing_code);
}
