#include "apps/painter/core/ground.h"

#include "apps/viewer/props.h"

#define PICK_REACH_M 40000.0
#define TOUCHING_M 1e-3

bool ray_meets_level(ray ray, double y, vector *point)
{
    const double distance_m = (y - ray.from.y) / ray.direction.y;
    if (fabs(ray.direction.y) < 0.03 || distance_m < 0)
        return false;
    *point = along(ray.from, ray.direction, distance_m);
    return true;
}

ground_hit ray_meets_mesh(ray ray, const sward_scene *scene, double reach_m)
{
    double from[3], direction[3];
    vector_store(ray.from, from);
    vector_store(ray.direction, direction);
    sward_hit hit = {.size = sizeof hit};
    if (!sward_scene_cast(scene, 0, from, direction, reach_m, &hit))
        return (ground_hit){0};
    const vector normal = vector_of(hit.normal);
    const bool from_behind = dot(normal, ray.direction) > 0;
    return (ground_hit){.surface = hit.sector,
                        .mesh = hit.mesh,
                        .preset = hit.preset,
                        .at = vector_of(hit.position),
                        .normal = scaled(normal, from_behind ? -1 : 1),
                        .from_behind = from_behind,
                        .texel = {hit.texel[0], hit.texel[1]}};
}

/* Narrows `span_m` to where the ray is over the terrain's footprint. */
static void clip_to_footprint(ray ray, const sward_scene *scene, uint32_t surface, double span_m[2])
{
    double origin[3], size_m[3];
    sward_scene_setting(scene, SWARD_KIND_SURFACE, surface, "origin", origin);
    sward_scene_setting(scene, SWARD_KIND_SURFACE, surface, "size", size_m);
    const double offset[2] = {origin[0] - ray.from.x, origin[2] - ray.from.z};
    const double pace[2] = {ray.direction.x, ray.direction.z};
    for (int axis = 0; axis < 2; axis++) {
        const double one = offset[axis] / pace[axis], other = (offset[axis] + size_m[axis]) / pace[axis];
        span_m[0] = fmax(span_m[0], fmin(one, other) + 1e-6);
        span_m[1] = fmin(span_m[1], fmax(one, other) - 1e-6);
    }
}

/* NaN where there is no ground. */
static double clearance_m(ray ray, const sward_scene *scene, uint32_t surface, double distance_m)
{
    const vector point = along(ray.from, ray.direction, distance_m);
    double ground;
    return sward_scene_ground(scene, surface, point.x, point.z, &ground) ? point.y - ground : NAN;
}

/* Steps along the ray until it has gone under, and then halves that step. Infinite if it never does. */
static double distance_to_terrain_m(ray ray, const sward_scene *scene, uint32_t surface, double reach_m)
{
    double span_m[2] = {0, reach_m};
    clip_to_footprint(ray, scene, surface, span_m);
    for (double near = span_m[0], over = clearance_m(ray, scene, surface, near); near < span_m[1];) {
        double far = fmin(near + fmax(0.05 + near / 200, over / 4), span_m[1]);
        const double next = clearance_m(ray, scene, surface, far);
        if (over > 0 && next <= 0) {
            for (int i = 0; i < 24; i++) {
                const double middle = (near + far) / 2;
                *(clearance_m(ray, scene, surface, middle) > 0 ? &near : &far) = middle;
            }
            return far;
        }
        near = far;
        over = next;
    }
    return INFINITY;
}

ground_hit ray_meets_ground(ray ray, const sward_scene *scene)
{
    ground_hit hit = ray_meets_mesh(ray, scene, PICK_REACH_M);
    double nearest_m = hit.surface ? length(between(ray.from, hit.at)) : PICK_REACH_M;
    uint32_t surface;
    for (size_t i = 0; (surface = sward_scene_id(scene, SWARD_KIND_SURFACE, i)); i++) {
        if (sward_scene_is_sector(scene, surface))
            continue;
        /* A floor that lies right on a terrain is what the artist means. */
        const double distance_m = distance_to_terrain_m(ray, scene, surface, nearest_m);
        if (distance_m < nearest_m - TOUCHING_M) {
            const vector at = along(ray.from, ray.direction, distance_m);
            nearest_m = distance_m;
            hit =
                (ground_hit){surface, .preset = sward_scene_preset_at(scene, surface, at.x, at.z), .at = at};
        }
    }
    return hit;
}

bool terrain_under(const sward_scene *scene, vector point, double *y)
{
    return terrain_near(scene, point.x, point.y, point.z, y);
}

bool floor_under(const sward_scene *scene, vector point, double *y)
{
    return ground_near(scene, point.x, point.y, point.z, y);
}

vector draped(const sward_scene *scene, vector point)
{
    double y;
    point.y = floor_under(scene, along(point, UPWARD, HEAD_HEIGHT_M), &y) ? y : point.y;
    return point;
}

vector draped_on_terrain(const sward_scene *scene, vector point)
{
    double y;
    point.y = terrain_under(scene, along(point, UPWARD, HEAD_HEIGHT_M), &y) ? y : point.y;
    return point;
}
