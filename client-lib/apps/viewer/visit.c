#include "apps/viewer/visit.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

/* Ground further away than this is lost in all but the thinnest haze. */
#define GROUND_RADIUS_M 16000

/* Blades this near the eye can cast shadows into the picture. */
#define SHADOW_RADIUS_M 24

#define PATIENCE_S 120

/* A moving view is renewed when the eye has gone this far, and reaches this much further than it must. */
#define ROAMING_M 8

#define CHUNKS_PER_POLL 8

static void on_event(void *user, const sward_scene *scene, const sward_event *event)
{
    (void)scene;
    visit *visit = user;
    visit->synced |= event->type == SWARD_EVENT_SYNCED;
    if (visit->renderer)
        sward_renderer_note(visit->renderer, event);
}

static sward_status subscribe(visit *visit, double x, double z, double radius_m, double whole_radius_m,
                              sward_error *error)
{
    visit->synced = false;
    visit->area = sward_area_around(x, z, radius_m);
    visit->area.most_chunks = CHUNKS_PER_POLL;
    if (visit->runtime)
        return SWARD_OK;
    sward_view view = sward_view_around(x, z, radius_m);
    view.ground_radius_m = GROUND_RADIUS_M;
    view.whole_radius_m = whole_radius_m;
    return sward_replica_subscribe(visit->replica, &view, error);
}

sward_status visit_poll(visit *visit, int timeout_ms, sward_error *error)
{
    if (visit->link)
        return sward_link_poll(visit->link, timeout_ms, error);
    TRY(sward_runtime_load(visit->runtime, &visit->area, error));
    sward_runtime_state state = {.size = sizeof state};
    sward_runtime_get_state(visit->runtime, &state);
    visit->synced = state.chunks_left == 0;
    return SWARD_OK;
}

static sward_status await_view(visit *visit, sward_error *error)
{
    sward_replica_state state = {.size = sizeof state};
    visit->area.most_chunks = 0;
    for (time_t heard_at = time(NULL); !visit->synced;) {
        const uint64_t received = state.bytes_received;
        TRY(visit_poll(visit, 1000, error));
        if (visit->replica)
            sward_replica_get_state(visit->replica, &state);
        if (visit->synced || state.bytes_received != received)
            heard_at = time(NULL);
        else if (time(NULL) - heard_at > PATIENCE_S)
            return failure(error, SWARD_NETWORK, "the daemon has sent nothing for %d seconds", PATIENCE_S);
    }
    return SWARD_OK;
}

static sward_status open_level(visit *visit, const request *request, double offline_patience_s,
                               sward_error *error)
{
    sward_replica_options listening = sward_replica_defaults();
    listening.artist = request->artist;
    listening.on_event = on_event;
    listening.user = visit;
    TRY(sward_replica_create(&listening, &visit->replica, error));
    visit->scene = sward_replica_scene(visit->replica);

    sward_link_options where = sward_link_defaults();
    where.server = request->server;
    where.level = request->subject;
    where.token = request->token;
    where.ca_file = request->ca_file;
    where.patience_s = offline_patience_s;
    TRY(sward_link_open(visit->replica, &where, &visit->link, error));
    sward_view nothing = sward_view_around(0, 0, -1);
    nothing.ground_radius_m = -1;
    TRY(sward_replica_subscribe(visit->replica, &nothing, error));
    return await_view(visit, error);
}

static sward_status open_folder(visit *visit, const request *request, sward_error *error)
{
    sward_runtime_options options = sward_runtime_defaults();
    options.folder = request->subject;
    options.on_event = on_event;
    options.user = visit;
    TRY(sward_runtime_open(&options, &visit->runtime, error));
    visit->scene = sward_runtime_scene(visit->runtime);
    return visit_look(visit, 0, 0, -1, error);
}

sward_status visit_open(visit *visit, const request *request, double offline_patience_s, sward_error *error)
{
    return request->is_folder ? open_folder(visit, request, error)
                              : open_level(visit, request, offline_patience_s, error);
}

sward_status visit_start_drawing(visit *visit, sward_error *error)
{
    sward_renderer_options options = sward_renderer_defaults();
    options.restores_state = false;
    return sward_renderer_create(visit->scene, &options, &visit->renderer, error);
}

sward_status visit_start_stomping(visit *visit, sward_error *error)
{
    sward_stomp_options options = sward_stomp_defaults();
    options.restores_state = false;
    return sward_stomps_create(visit->scene, &options, &visit->stomps, error);
}

int visit_close(visit *visit)
{
    sward_runtime_state state = {.size = sizeof state};
    if (visit->runtime)
        sward_runtime_get_state(visit->runtime, &state);
    sward_stomps_destroy(visit->stomps);
    sward_renderer_destroy(visit->renderer);
    sward_runtime_close(visit->runtime);
    sward_link_close(visit->link);
    sward_replica_destroy(visit->replica);
    return state.bake != SWARD_BAKE_VALID ? (int)state.bake : EXIT_FAILURE;
}

sward_status visit_look(visit *visit, double x, double z, double radius_m, sward_error *error)
{
    TRY(subscribe(visit, x, z, radius_m, INFINITY, error));
    return await_view(visit, error);
}

static double longest_draw_distance_m(const sward_scene *scene)
{
    double longest_m = 0, numbers[3];
    uint32_t surface;
    for (size_t i = 0; (surface = sward_scene_id(scene, SWARD_KIND_SURFACE, i)); i++)
        if (sward_scene_setting(scene, SWARD_KIND_SURFACE, surface, "draw-distance", numbers))
            longest_m = fmax(longest_m, numbers[0]);
    return longest_m;
}

/* Seen from above, a frame shows a wedge. The least circle around that has under half the blades of the one
 * around the eye. */
static sward_status look_at_wedge(visit *visit, const sward_frame *frame, sward_error *error)
{
    const double x = frame->target[0] - frame->eye[0], z = frame->target[2] - frame->eye[2];
    const double pitch = fabs(atan2(frame->target[1] - frame->eye[1], hypot(x, z)));
    const double half_height = tan(frame->fov_degrees * M_PI / 360);
    const double half_wedge =
        atan2(half_height * frame->width / frame->height, cos(pitch) - half_height * sin(pitch));

    const double reach_m = longest_draw_distance_m(visit->scene);
    if (half_wedge >= M_PI / 2)
        return visit_look(visit, frame->eye[0], frame->eye[2], reach_m, error);
    const double ahead_m = reach_m * fmin(cos(half_wedge), 0.5 / cos(half_wedge));
    const double radius_m = fmax(ahead_m + SHADOW_RADIUS_M, reach_m * sin(half_wedge));
    return visit_look(visit, frame->eye[0] + ahead_m * x / hypot(x, z),
                      frame->eye[2] + ahead_m * z / hypot(x, z), radius_m, error);
}

sward_status visit_follow(visit *visit, const sward_frame *frame, sward_error *error)
{
    const double radius_m = longest_draw_distance_m(visit->scene) + ROAMING_M;
    const double whole_radius_m = sward_render_whole_radius(visit->scene, frame->detail) + ROAMING_M;
    if (radius_m == visit->area.radius_m && whole_radius_m == visit->whole_radius_m &&
        hypot(frame->eye[0] - visit->area.x, frame->eye[2] - visit->area.z) < ROAMING_M)
        return SWARD_OK;
    visit->whole_radius_m = whole_radius_m;
    return subscribe(visit, frame->eye[0], frame->eye[2], radius_m, whole_radius_m, error);
}

/* A daemon thins chunks by their distance from the eye, which saves more than the wedge does. */
sward_status visit_look_through(visit *visit, const sward_frame *frame, sward_error *error)
{
    if (visit->runtime)
        return look_at_wedge(visit, frame, error);
    TRY(subscribe(visit, frame->eye[0], frame->eye[2], longest_draw_distance_m(visit->scene),
                  sward_render_whole_radius(visit->scene, frame->detail), error));
    return await_view(visit, error);
}
