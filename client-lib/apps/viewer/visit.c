#include "apps/viewer/visit.h"

#include <math.h>
#include <time.h>

/* Ground further away than this is lost in all but the thinnest haze. */
#define GROUND_RADIUS_M 16000

/* Blades this near the eye can cast shadows into the picture. */
#define SHADOW_RADIUS_M 24

#define PATIENCE_S 120

static void on_event(void *user, const sward_scene *scene, const sward_event *event)
{
    (void)scene;
    ((visit *)user)->synced |= event->type == SWARD_EVENT_SYNCED;
}

static sward_status await_view(visit *visit, const sward_view *view, sward_error *error)
{
    visit->synced = false;
    TRY(sward_replica_subscribe(visit->replica, view, error));
    sward_replica_state state = {.size = sizeof state};
    for (time_t heard_at = time(NULL); !visit->synced;) {
        const uint64_t received = state.bytes_received;
        TRY(sward_link_poll(visit->link, 1000, error));
        sward_replica_get_state(visit->replica, &state);
        if (state.bytes_received != received)
            heard_at = time(NULL);
        else if (time(NULL) - heard_at > PATIENCE_S)
            return failure(error, SWARD_NETWORK, "the daemon has sent nothing for %d seconds", PATIENCE_S);
    }
    return SWARD_OK;
}

sward_status visit_open(visit *visit, const request *request, sward_error *error)
{
    sward_replica_options listening = sward_replica_defaults();
    listening.artist = request->artist;
    listening.on_event = on_event;
    listening.user = visit;
    TRY(sward_replica_create(&listening, &visit->replica, error));
    visit->scene = sward_replica_scene(visit->replica);

    sward_link_options where = sward_link_defaults();
    where.server = request->server;
    where.level = request->level;
    where.token = request->token;
    TRY(sward_link_open(visit->replica, &where, &visit->link, error));
    sward_view nothing = sward_view_around(0, 0, -1);
    nothing.ground_radius_m = -1;
    return await_view(visit, &nothing, error);
}

void visit_close(visit *visit)
{
    sward_link_close(visit->link);
    sward_replica_destroy(visit->replica);
}

sward_status visit_look(visit *visit, double x, double z, double radius_m, sward_error *error)
{
    sward_view view = sward_view_around(x, z, radius_m);
    view.ground_radius_m = GROUND_RADIUS_M;
    return await_view(visit, &view, error);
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
sward_status visit_look_through(visit *visit, const sward_frame *frame, sward_error *error)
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
