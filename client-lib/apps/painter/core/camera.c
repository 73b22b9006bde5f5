#include "apps/painter/core/camera.h"

#include "apps/viewer/props.h"

#include <math.h>
#include <string.h>

/* A map shows what lies within this of its eye's height. */
#define MAP_DEPTH_M 10000.0

#define PICK_REACH_M 30000.0

static double half_height_at_1_m(void)
{
    return tan(CAMERA_FOV_DEGREES * M_PI / 360);
}

camera camera_defaults(void)
{
    return (camera){.pitch = -0.33,
                    .distance_m = 20,
                    .other_distance_m = 100,
                    .width = 1,
                    .height = 1,
                    .forward = {0, 0, -1},
                    .right = {1, 0, 0},
                    .up = {0, 1, 0}};
}

vector draped(const sward_scene *scene, vector point)
{
    double ground;
    if (ground_near(scene, point.x, point.y + HEAD_HEIGHT_M, point.z, &ground))
        point.y = ground;
    return point;
}

void camera_aim(camera *camera, const sward_scene *scene)
{
    double left_handed[3] = {0};
    sward_scene_setting(scene, SWARD_KIND_LEVEL, 1, "left-handed", left_handed);
    camera->mirrored = left_handed[0] != 0;
    const double mirror = camera->mirrored ? -1 : 1;
    const bool map = camera->mode == CAMERA_MAP;
    const double heading = map ? -mirror * M_PI / 2 : camera->heading;
    double pitch = map ? -M_PI / 2 : camera->pitch;
    const vector level = {cos(heading), 0, sin(heading)};
    const double back_m = camera->distance_m * cos(pitch);
    camera->eye = along(along(camera->pivot, level, -back_m), UPWARD, -camera->distance_m * sin(pitch));

    const double lowest = draped(scene, along(camera->eye, UPWARD, -0.8)).y + 0.8;
    if (!map && camera->eye.y < lowest) {
        camera->eye.y = lowest;
        pitch = atan2(camera->pivot.y - lowest, back_m);
    }
    camera->forward = (vector){level.x * cos(pitch), sin(pitch), level.z * cos(pitch)};
    camera->up = (vector){-level.x * sin(pitch), cos(pitch), -level.z * sin(pitch)};
    camera->right = (vector){-level.z * mirror, 0, level.x * mirror};
}

double camera_pixel_m(const camera *camera)
{
    return 2 * camera->distance_m * half_height_at_1_m() / camera->height;
}

sward_frame camera_frame(const camera *camera, float to_clip[16])
{
    sward_frame frame = sward_frame_defaults();
    frame.fov_degrees = CAMERA_FOV_DEGREES;
    vector_store(camera->eye, frame.eye);
    vector_store(along(camera->eye, camera->forward, 1), frame.target);
    if (camera->mode != CAMERA_MAP)
        return frame;

    const double pixel_m = camera_pixel_m(camera);
    memset(to_clip, 0, 16 * sizeof *to_clip);
    to_clip[0] = (float)(camera->right.x * 2 / (camera->width * pixel_m));
    to_clip[9] = (float)(camera->up.z * 2 / (camera->height * pixel_m));
    to_clip[6] = (float)(-1 / (MAP_DEPTH_M + camera->distance_m));
    to_clip[15] = 1;
    frame.to_clip = to_clip;
    return frame;
}

double camera_depth(const camera *camera, vector point)
{
    return camera->mode == CAMERA_MAP ? camera->distance_m
                                      : dot(between(camera->eye, point), camera->forward);
}

void camera_project(const camera *camera, vector point, double pixel[2])
{
    const vector offset = between(camera->eye, point);
    const double pixels_per_m = camera->height / (2 * half_height_at_1_m() * camera_depth(camera, point));
    pixel[0] = camera->width / 2 + dot(offset, camera->right) * pixels_per_m;
    pixel[1] = camera->height / 2 - dot(offset, camera->up) * pixels_per_m;
}

ray camera_ray(const camera *camera, double x, double y)
{
    const double pixel_m = camera_pixel_m(camera);
    const vector aside = along(along((vector){0}, camera->right, (x - camera->width / 2) * pixel_m),
                               camera->up, (camera->height / 2 - y) * pixel_m);
    if (camera->mode == CAMERA_MAP)
        return (ray){along(along(camera->eye, aside, 1), UPWARD, MAP_DEPTH_M), {0, -1, 0}};
    const vector toward = along(aside, camera->forward, camera->distance_m);
    return (ray){camera->eye, along((vector){0}, toward, 1 / sqrt(dot(toward, toward)))};
}

bool ray_meets_level(ray ray, double y, vector *point)
{
    const double distance_m = (y - ray.from.y) / ray.direction.y;
    if (fabs(ray.direction.y) < 0.03 || distance_m < 0)
        return false;
    *point = along(ray.from, ray.direction, distance_m);
    return true;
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
    ground_hit hit = {0};
    double nearest_m = PICK_REACH_M + MAP_DEPTH_M;
    uint32_t surface;
    for (size_t i = 0; (surface = sward_scene_id(scene, SWARD_KIND_SURFACE, i)); i++) {
        const double distance_m = distance_to_terrain_m(ray, scene, surface, nearest_m);
        if (distance_m < nearest_m) {
            nearest_m = distance_m;
            hit = (ground_hit){surface, along(ray.from, ray.direction, distance_m)};
        }
    }
    return hit;
}
