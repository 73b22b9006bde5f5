#include "apps/painter/core/trail.h"

#include "base/error.h"

/* The ground is looked at this often, and more often where it is steep or breaks off. */
#define LONGEST_STEP_PIXELS 8
#define SHORTEST_STEP_PIXELS 1

/* How much further than on the screen a step of each length may go in the world, on one piece of ground. */
#define LONG_STEP_STRETCH 2
#define SHORT_STEP_STRETCH 16

/* In radii: a hop that leaves no gap whatever it crosses, and how close points are worth keeping. */
#define HARMLESS_HOP 0.5
#define LEAST_SPACING 0.2

trail trail_begin(sward_replica *replica, const camera *camera, double radius_m, uint32_t only_surface)
{
    return (trail){replica, camera, radius_m, only_surface, .terrain_y = NAN};
}

static footstep footstep_at(const trail *trail, double x, double y, float pressure)
{
    const sward_scene *scene = sward_replica_scene(trail->replica);
    const ray ray = camera_ray(trail->camera, x, y);
    const ground_hit hit = ray_meets_ground(ray, scene);
    const uint32_t only = trail->only_surface;
    footstep step = {{x, y}, pressure, hit.surface != 0, hit.mesh ? hit.surface : only, hit.at};

    /* A stroke that runs off a terrain goes on level, so that it can paint an edge. */
    double unused;
    if (!hit.surface && isfinite(trail->terrain_y))
        step.lands =
            ray_meets_level(ray, trail->terrain_y, &step.at) && !terrain_under(scene, step.at, &unused);
    if (only)
        step.lands &= sward_scene_is_sector(scene, only) ? hit.surface == only : !hit.mesh;
    return step;
}

static sward_status send_waiting(trail *trail, sward_error *error)
{
    const size_t count = trail->waiting_count;
    trail->waiting_count = 0;
    return sward_replica_add_points(trail->replica, trail->waiting, count, error);
}

static sward_status keep_last(trail *trail, sward_error *error)
{
    const footstep *last = &trail->last;
    if (!last->lands || trail->last_is_kept)
        return SWARD_OK;
    trail->waiting[trail->waiting_count++] =
        (sward_point){last->at.x, last->at.y, last->at.z, last->pressure};
    trail->last_is_kept = true;
    trail->kept_at = last->at;
    return trail->waiting_count == TRAIL_MOST_WAITING ? send_waiting(trail, error) : SWARD_OK;
}

static sward_status step_to(trail *trail, const footstep *next, bool lifts, sward_error *error)
{
    if (lifts) {
        TRY(keep_last(trail, error));
        TRY(send_waiting(trail, error));
    }
    if (lifts && next->lands)
        TRY(sward_replica_lift_stroke(trail->replica, next->surface, error));
    trail->last = *next;
    trail->last_is_kept = false;
    if (next->lands)
        trail->terrain_y =
            sward_scene_is_sector(sward_replica_scene(trail->replica), next->surface) ? NAN : next->at.y;
    const bool is_far = length(between(trail->kept_at, next->at)) > LEAST_SPACING * trail->radius_m;
    return lifts || is_far ? keep_last(trail, error) : SWARD_OK;
}

static bool runs_on(const trail *trail, const footstep *next, double pixels)
{
    const footstep *last = &trail->last;
    const camera *camera = trail->camera;
    if (!last->lands || !next->lands)
        return last->lands == next->lands;
    const double depth_m = fmin(camera_depth(camera, last->at), camera_depth(camera, next->at));
    const double pixel_m = camera_pixel_m(camera) * depth_m / camera->distance_m;
    const double span_m =
        pixel_m * (pixels > SHORTEST_STEP_PIXELS ? LONG_STEP_STRETCH * pixels : SHORT_STEP_STRETCH);
    return last->surface == next->surface &&
           length(between(last->at, next->at)) <= fmax(span_m, HARMLESS_HOP * trail->radius_m);
}

/* Halves the way until each step runs on over one piece of ground, or is too short to halve. */
static sward_status follow(trail *trail, const footstep *next, sward_error *error)
{
    const footstep *last = &trail->last;
    const double pixels = hypot(next->pixel[0] - last->pixel[0], next->pixel[1] - last->pixel[1]);
    const bool joins = pixels <= LONGEST_STEP_PIXELS && runs_on(trail, next, pixels);
    if (joins || !(pixels > SHORTEST_STEP_PIXELS))
        return step_to(trail, next, !joins, error);
    const footstep middle =
        footstep_at(trail, (last->pixel[0] + next->pixel[0]) / 2, (last->pixel[1] + next->pixel[1]) / 2,
                    (last->pressure + next->pressure) / 2);
    TRY(follow(trail, &middle, error));
    return follow(trail, next, error);
}

sward_status trail_extend(trail *trail, double x, double y, float pressure, sward_error *error)
{
    const footstep next = footstep_at(trail, x, y, pressure);
    TRY(trail->has_begun ? follow(trail, &next, error) : step_to(trail, &next, true, error));
    trail->has_begun = true;
    TRY(keep_last(trail, error));
    return send_waiting(trail, error);
}
