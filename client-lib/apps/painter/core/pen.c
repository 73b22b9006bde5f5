#include "apps/painter/core/pen.h"

#include "apps/painter/core/json.h"

#include <math.h>

#define STEPS_PER_HALF_TURN 32
#define TRAIL_STEP_M 1.5
#define TRAIL_MOST_STEPS 48

/* Odd, so that one of them crosses a flat surface squarely. */
#define MERIDIAN_CHORDS 7

/* Between two points of a ring on meshes, in radii. */
#define LONGEST_LINK 0.55

void pen_open(pen *pen, const char *kind, uint32_t id)
{
    put_json_comma(pen->out);
    put_format(pen->out, "{\"kind\":\"%s\",\"id\":%u,\"path\":\"", kind, id);
    pen->at.x = NAN;
}

void pen_close(pen *pen, const char *label, vector label_at)
{
    put_u8(pen->out, '"');
    if (label && camera_depth(pen->camera, label_at) > CAMERA_NEAR_M) {
        double pixel[2];
        camera_project(pen->camera, label_at, pixel);
        put_format(pen->out, ",\"at\":[%.1f,%.1f],\"label\":", pixel[0], pixel[1]);
        put_json_string(pen->out, label);
    }
    put_u8(pen->out, '}');
}

static void put_place(pen *pen, char command, vector place)
{
    double pixel[2];
    camera_project(pen->camera, place, pixel);
    put_format(pen->out, "%c%.1f %.1f", command, pixel[0], pixel[1]);
    pen->at = place;
}

void pen_line(pen *pen, vector from, vector to)
{
    const double from_m = camera_depth(pen->camera, from) - CAMERA_NEAR_M;
    const double to_m = camera_depth(pen->camera, to) - CAMERA_NEAR_M;
    if (from_m <= 0 && to_m <= 0)
        return;
    if (from_m < 0 || to_m < 0)
        *(from_m < 0 ? &from : &to) = along(from, between(from, to), from_m / (from_m - to_m));
    if (from.x != pen->at.x || from.y != pen->at.y || from.z != pen->at.z)
        put_place(pen, 'M', from);
    put_place(pen, 'L', to);
}

void pen_trail(pen *pen, vector from, vector to)
{
    const vector way = between(from, to);
    const int steps = (int)fmin(1 + hypot(way.x, way.z) / TRAIL_STEP_M, TRAIL_MOST_STEPS);
    vector last = draped(pen->scene, from);
    for (int i = 1; i <= steps; i++) {
        const vector next = draped(pen->scene, along(from, way, (double)i / steps));
        pen_line(pen, last, next);
        last = next;
    }
}

static vector arc_point(vector centre, vector first, vector second, int step)
{
    const double angle = M_PI * step / STEPS_PER_HALF_TURN;
    return along(along(centre, first, cos(angle)), second, sin(angle));
}

void pen_arc(pen *pen, vector centre, vector first, vector second, int half_turns)
{
    for (int i = 0; i < half_turns * STEPS_PER_HALF_TURN; i++)
        pen_line(pen, arc_point(centre, first, second, i), arc_point(centre, first, second, i + 1));
}

static void ring_on_terrain(pen *pen, vector centre, double radius_m)
{
    const vector first = {radius_m, 0, 0}, second = {0, 0, radius_m};
    vector last = draped_on_terrain(pen->scene, along(centre, first, 1));
    for (int i = 1; i <= 2 * STEPS_PER_HALF_TURN; i++) {
        const vector next = draped_on_terrain(pen->scene, arc_point(centre, first, second, i));
        pen_line(pen, last, next);
        last = next;
    }
}

static vector any_tangent(vector normal)
{
    return unit(cross(normal, fabs(normal.y) < 0.9 ? UPWARD : (vector){1, 0, 0}));
}

/* Goes down the sphere from the pole over its centre, on the side of `outward`, to the first mesh. NaN if
 * there is none. */
static vector meridian_meets_mesh(const sward_scene *scene, const ground_hit *centre, vector outward)
{
    const double radius_m = length(outward);
    vector from = along(centre->at, centre->normal, radius_m);
    for (int i = 1; i <= MERIDIAN_CHORDS; i++) {
        const double angle = M_PI * i / MERIDIAN_CHORDS;
        const vector to =
            along(along(centre->at, centre->normal, radius_m * cos(angle)), outward, sin(angle));
        const ground_hit hit =
            ray_meets_mesh((ray){from, unit(between(from, to))}, scene, length(between(from, to)));
        if (hit.surface == centre->surface)
            return along(centre->at, unit(between(centre->at, hit.at)), radius_m);
        from = to;
    }
    return (vector){NAN, NAN, NAN};
}

/* It has gaps where the sphere reaches past the meshes, or from one to another. */
static void ring_on_meshes(pen *pen, const ground_hit *centre, double radius_m)
{
    const vector first = scaled(any_tangent(centre->normal), radius_m), second = cross(centre->normal, first);
    vector last = {NAN, NAN, NAN};
    for (int i = 0; i <= 2 * STEPS_PER_HALF_TURN; i++) {
        const vector next = meridian_meets_mesh(pen->scene, centre, arc_point((vector){0}, first, second, i));
        if (length(between(last, next)) < LONGEST_LINK * radius_m)
            pen_line(pen, last, next);
        last = next;
    }
}

void pen_ring(pen *pen, const ground_hit *centre, double radius_m)
{
    if (!centre->mesh)
        ring_on_terrain(pen, centre->at, radius_m);
    else if (radius_m > 0)
        ring_on_meshes(pen, centre, radius_m);
}

void pen_tangent(pen *pen, const ground_hit *centre, double radius_m)
{
    const vector first = scaled(any_tangent(centre->normal), radius_m);
    pen_arc(pen, centre->at, first, cross(centre->normal, first), 2);
    pen_line(pen, centre->at, along(centre->at, centre->normal, radius_m / 2));
}
