#include "apps/painter/core/pen.h"

#include "apps/painter/core/json.h"

#include <math.h>

#define STEPS_PER_HALF_TURN 32
#define TRAIL_STEP_M 1.5
#define TRAIL_MOST_STEPS 48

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

void pen_ring(pen *pen, vector centre, double radius_m)
{
    const vector first = {radius_m, 0, 0}, second = {0, 0, radius_m};
    vector last = draped(pen->scene, along(centre, first, 1));
    for (int i = 1; i <= 2 * STEPS_PER_HALF_TURN; i++) {
        const vector next = draped(pen->scene, arc_point(centre, first, second, i));
        pen_line(pen, last, next);
        last = next;
    }
}
