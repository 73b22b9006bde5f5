/* Moving the camera. */
#include "apps/painter/core/json.h"
#include "apps/painter/core/painter.h"
#include "apps/viewer/props.h"
#include "model/terrain.h"

#include <math.h>

#define RADIANS_PER_PIXEL 0.005
#define STEEPEST 1.55
#define ZOOM_PER_NOTCH 1.18
#define NEAREST_M 0.5
#define FURTHEST_M 20000
#define HEADINGS 12
#define WALKING_M_PER_S 2.2

static double clamped(double number, double low, double high)
{
    return fmax(low, fmin(number, high));
}

static void moved(painter *painter)
{
    camera *camera = &painter->camera;
    camera->distance_m = clamped(camera->distance_m, NEAREST_M, FURTHEST_M);
    camera_aim(camera, painter->scene);
    painter->stirred = true;
    hand_update(painter);
}

static const surface *largest_terrain(const painter *painter)
{
    const surface *largest = NULL;
    for (size_t i = 0; i < level_count(painter->scene->level, ENTITY_SURFACE); i++) {
        const surface *each = level_surface_at(painter->scene->level, i);
        if (!largest || each->size_m[0] * each->size_m[1] > largest->size_m[0] * largest->size_m[1])
            largest = each;
    }
    return largest;
}

static vector middle_of(const surface *terrain)
{
    return along(vector_of(terrain->origin), (vector){terrain->size_m[0], 0, terrain->size_m[1]}, 0.5);
}

static double distance_to_show_m(const surface *terrain)
{
    return 1.3 * fmax(terrain->size_m[0], terrain->size_m[1]);
}

static void start_over(camera *camera, const surface *terrain)
{
    const double whole_m = distance_to_show_m(terrain), near_m = fmin(22, whole_m / 2);
    camera->pivot = middle_of(terrain);
    camera->distance_m = camera->mode == CAMERA_MAP ? whole_m : near_m;
    camera->other_distance_m = camera->mode == CAMERA_MAP ? near_m : whole_m;
}

static double eye_clearance_m(camera *camera, const sward_scene *scene)
{
    camera_aim(camera, scene);
    return camera->eye.y - draped(scene, camera->eye).y;
}

/* Looks across the sunlight, which shows blades best, unless a hill would then be close under the eye. */
static void come_down(camera *camera, const sward_scene *scene)
{
    const double across_the_sun = (level_world(scene->level)->sun_azimuth + 55) * M_PI / 180;
    double best_heading = across_the_sun, best_m = 0;
    camera->pivot = draped(scene, camera->pivot);
    for (int i = 0; i < HEADINGS && best_m < 0.3 * camera->distance_m; i++) {
        camera->heading = across_the_sun + 2 * M_PI * i / HEADINGS;
        const double clearance_m = eye_clearance_m(camera, scene);
        best_heading = clearance_m > best_m ? camera->heading : best_heading;
        best_m = fmax(best_m, clearance_m);
    }
    camera->heading = best_heading;
}

/* The camera starts over the largest terrain, and comes down on it as its heights arrive. */
void steering_settle(painter *painter)
{
    const surface *terrain = painter->framed ? NULL : largest_terrain(painter);
    if (terrain)
        start_over(&painter->camera, terrain);
    painter->framed |= terrain != NULL;
    const bool seats = painter->framed && !painter->seated;
    if (seats)
        come_down(&painter->camera, painter->scene);
    if (seats || painter_has_heard(painter, SWARD_EVENT_SETTINGS))
        camera_aim(&painter->camera, painter->scene);
    if (painter->view.size == 0)
        return;
    painter->seated |= painter_has_heard(painter, SWARD_EVENT_SYNCED);
    painter->arrived |= painter->seated || painter_has_heard(painter, SWARD_EVENT_PROGRESS);
}

/* After new heights, which may lie far over or under the camera. With a terrain, it first goes over that. */
void painter_come_down(painter *painter, uint32_t surface_id)
{
    const surface *terrain = level_surface(painter->scene->level, surface_id);
    if (painter->camera.mode == CAMERA_WALK)
        return;
    if (terrain)
        start_over(&painter->camera, terrain);
    painter->seated = false;
    steering_settle(painter);
    moved(painter);
}

void painter_resize(painter *painter, double width, double height)
{
    painter->camera.width = fmax(1, width);
    painter->camera.height = fmax(1, height);
    moved(painter);
}

static bool step_to(painter *painter, vector place)
{
    if (!ground_near(painter->scene, place.x, place.y, place.z, &place.y))
        return false;
    painter->camera.pivot = along(place, UPWARD, HEAD_HEIGHT_M);
    return true;
}

bool painter_set_mode(painter *painter, camera_mode mode)
{
    camera *camera = &painter->camera;
    if (mode == camera->mode)
        return true;
    if (mode == CAMERA_WALK && !step_to(painter, camera->pivot))
        return false;
    if (mode == CAMERA_MAP || camera->mode == CAMERA_MAP) {
        const double other_m = camera->other_distance_m;
        camera->other_distance_m = camera->distance_m;
        camera->distance_m = other_m;
    }
    if (mode != CAMERA_WALK)
        camera->pivot = draped(painter->scene, camera->pivot);
    if (mode == CAMERA_WALK || camera->mode == CAMERA_WALK) {
        camera->distance_m = mode == CAMERA_WALK ? 6 : mode == CAMERA_FREE ? 16 : camera->distance_m;
        camera->pitch = mode == CAMERA_WALK ? -0.3 : camera_defaults().pitch;
    }
    painter->seated |= mode == CAMERA_WALK;
    camera->mode = mode;
    moved(painter);
    return true;
}

static void turn(painter *painter, bool about_eye, double x, double y)
{
    camera *camera = &painter->camera;
    camera->heading += (camera->mirrored ? -x : x) * RADIANS_PER_PIXEL;
    camera->pitch = clamped(camera->pitch - y * RADIANS_PER_PIXEL, -STEEPEST, STEEPEST);
    const vector forward = {cos(camera->heading) * cos(camera->pitch), sin(camera->pitch),
                            sin(camera->heading) * cos(camera->pitch)};
    if (about_eye)
        camera->pivot = along(camera->eye, forward, camera->distance_m);
}

static void pan(camera *camera, double x, double y)
{
    const double pixel_m = camera_pixel_m(camera);
    camera->pivot = along(along(camera->pivot, camera->right, -x * pixel_m), camera->up, y * pixel_m);
}

/* On a map, what is under the pointer stays there. */
static void zoom(camera *camera, const hand *hand, double notches)
{
    const bool anchored = camera->mode == CAMERA_MAP && hand->hovers;
    const double x = anchored ? hand->pointer[0] - camera->width / 2 : 0;
    const double y = anchored ? hand->pointer[1] - camera->height / 2 : 0;
    pan(camera, -x, -y);
    camera->distance_m = clamped(camera->distance_m * pow(ZOOM_PER_NOTCH, notches), NEAREST_M, FURTHEST_M);
    pan(camera, x, y);
}

void painter_steer(painter *painter, camera_gesture gesture, double x, double y)
{
    camera *camera = &painter->camera;
    painter->seated = painter->framed;
    if (gesture == GESTURE_ZOOM)
        zoom(camera, &painter->hand, y);
    else if (camera->mode == CAMERA_MAP || (gesture == GESTURE_PAN && camera->mode == CAMERA_FREE))
        pan(camera, x, y);
    else
        turn(painter, gesture == GESTURE_LOOK && camera->mode == CAMERA_FREE, x, y);
    moved(painter);
}

void painter_travel(painter *painter, double ahead, double right, double up, double seconds)
{
    camera *camera = &painter->camera;
    const vector onward[] = {[CAMERA_FREE] = camera->forward,
                             [CAMERA_MAP] = camera->up,
                             [CAMERA_WALK] = {cos(camera->heading), 0, sin(camera->heading)}};
    const bool walks = camera->mode == CAMERA_WALK;
    const double pace = walks ? WALKING_M_PER_S : fmax(WALKING_M_PER_S, 0.7 * camera->distance_m);
    const double stride_m = pace * seconds / fmax(1, hypot(ahead, right));
    const vector place =
        along(along(camera->pivot, onward[camera->mode], ahead * stride_m), camera->right, right * stride_m);
    painter->seated = painter->framed;
    if (walks)
        step_to(painter, place);
    else
        camera->pivot = along(place, UPWARD, camera->mode == CAMERA_FREE ? up * stride_m : 0);
    moved(painter);
}

static void look_at(painter *painter, vector place, double distance_m)
{
    painter->seated = painter->framed;
    if (painter->camera.mode == CAMERA_WALK) {
        step_to(painter, along(place, UPWARD, HEAD_HEIGHT_M));
    } else {
        painter->camera.pivot = place;
        painter->camera.distance_m = distance_m;
    }
    moved(painter);
}

void painter_look_at(painter *painter, double x, double z, double distance_m)
{
    look_at(painter, draped(painter->scene, (vector){x, painter->camera.pivot.y, z}),
            distance_m > 0 ? distance_m : painter->camera.distance_m);
}

/* Frames the volume, or else the ground under the pointer, or else the largest terrain. */
void painter_frame(painter *painter, uint32_t volume_id)
{
    const volume *volume = volume_of(painter->scene, volume_id);
    const surface *terrain = largest_terrain(painter);
    if (volume) {
        const bounds box = volume_bounds(volume);
        look_at(painter, volume_middle(painter->scene, volume),
                2 + 1.5 * hypot(box.high[0] - box.low[0], box.high[2] - box.low[2]));
    } else if (painter->hand.under.surface) {
        look_at(painter, painter->hand.under.at, fmax(10, 5 * painter->hand.brush.radius_m));
    } else if (terrain) {
        look_at(painter, draped(painter->scene, middle_of(terrain)), distance_to_show_m(terrain));
    }
}

const char *painter_camera(painter *painter)
{
    const camera *camera = &painter->camera;
    const vector eye = camera->eye, pivot = camera->pivot;
    put_format(reply_begin(painter),
               "{\"eye\":[%.3f,%.3f,%.3f],\"pivot\":[%.3f,%.3f,%.3f],\"ground\":%.3f,\"distance\":%.3f}",
               eye.x, eye.y, eye.z, pivot.x, pivot.y, pivot.z, draped(painter->scene, pivot).y,
               camera->distance_m);
    return reply_end(painter);
}
