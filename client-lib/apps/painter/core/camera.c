#include "apps/painter/core/camera.h"

#include <math.h>
#include <string.h>

/* A map shows what lies within this of its eye's height. */
#define MAP_DEPTH_M 10000.0

/* Between the eye of one who walks and the wall behind them. */
#define WALL_GAP_M 0.25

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

static void keep_body_in_sight(camera *camera, const sward_scene *scene)
{
    const ray back = {camera->pivot, scaled(camera->forward, -1)};
    const ground_hit wall =
        ray_meets_mesh(back, scene, length(between(camera->pivot, camera->eye)) + WALL_GAP_M);
    if (wall.surface)
        camera->eye = along(wall.at, camera->forward, WALL_GAP_M);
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

    const double lowest = draped_on_terrain(scene, along(camera->eye, UPWARD, -0.8)).y + 0.8;
    if (!map && camera->eye.y < lowest) {
        camera->eye.y = lowest;
        pitch = atan2(camera->pivot.y - lowest, back_m);
    }
    camera->forward = (vector){level.x * cos(pitch), sin(pitch), level.z * cos(pitch)};
    camera->up = (vector){-level.x * sin(pitch), cos(pitch), -level.z * sin(pitch)};
    camera->right = (vector){-level.z * mirror, 0, level.x * mirror};
    if (camera->mode == CAMERA_WALK)
        keep_body_in_sight(camera, scene);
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

bool camera_sees(const camera *camera, vector point)
{
    if (camera_depth(camera, point) < CAMERA_NEAR_M)
        return false;
    double pixel[2];
    camera_project(camera, point, pixel);
    return pixel[0] > 0 && pixel[0] < camera->width && pixel[1] > 0 && pixel[1] < camera->height;
}

ray camera_ray_to(const camera *camera, vector point, double before_m)
{
    const vector way = camera->mode == CAMERA_MAP ? camera->forward : unit(between(camera->eye, point));
    return (ray){along(point, way, -before_m), way};
}

ray camera_ray(const camera *camera, double x, double y)
{
    const double pixel_m = camera_pixel_m(camera);
    const vector aside = along(along((vector){0}, camera->right, (x - camera->width / 2) * pixel_m),
                               camera->up, (camera->height / 2 - y) * pixel_m);
    if (camera->mode == CAMERA_MAP)
        return (ray){along(along(camera->eye, aside, 1), UPWARD, MAP_DEPTH_M), {0, -1, 0}};
    const vector toward = along(aside, camera->forward, camera->distance_m);
    return (ray){camera->eye, unit(toward)};
}
