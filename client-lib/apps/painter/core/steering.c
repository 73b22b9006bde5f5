/* Moving the camera. */
#include "apps/painter/core/json.h"
#include "apps/painter/core/painter.h"
#include "apps/viewer/props.h"
#include "model/layout.h"

#include <math.h>

#define RADIANS_PER_PIXEL 0.005
#define STEEPEST 1.55
#define ZOOM_PER_NOTCH 1.18
#define NEAREST_M 0.5
#define FURTHEST_M 20000
#define HEADINGS 12
#define WALKING_M_PER_S 2.2
#define HIGHEST_STEP_M 0.6
#define BREADTHS_AWAY 1.3
#define SECTOR_PITCH (-0.55)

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

/* What the camera makes of a surface. A terrain's middle is at the height of its origin. */
typedef struct sight {
    vector middle;
    double breadth_m; /* 0 for a sector without meshes */
    bool is_sector;
} sight;

static sight sight_of(const surface *surface)
{
    if (!surface_is_sector(surface)) {
        const vector size_m = {surface->size_m[0], 0, surface->size_m[1]};
        return (sight){along(vector_of(surface->origin), size_m, 0.5), fmax(size_m.x, size_m.z), false};
    }
    if (surface->sector->count == 0)
        return (sight){vector_of(surface->origin), 0, true};
    const bounds box = surface_bounds(surface);
    const vector diagonal = between(vector_of(box.low), vector_of(box.high));
    return (sight){along(vector_of(box.low), diagonal, 0.5), length(diagonal), true};
}

/* Of breadth 0 if there is nothing to see. */
static sight largest_sight(const level *level)
{
    sight largest = {0};
    for (size_t i = 0; i < level_count(level, ENTITY_SURFACE); i++) {
        const sight each = sight_of(level_surface_at(level, i));
        largest = each.breadth_m > largest.breadth_m ? each : largest;
    }
    return largest;
}

static void start_over(painter *painter, sight sight)
{
    camera *camera = &painter->camera;
    const double whole_m = BREADTHS_AWAY * sight.breadth_m;
    const double near_m = sight.is_sector ? fmin(60, whole_m) : fmin(22, whole_m / 2);
    camera->pivot = sight.middle;
    camera->distance_m = camera->mode == CAMERA_MAP ? whole_m : near_m;
    camera->other_distance_m = camera->mode == CAMERA_MAP ? near_m : whole_m;
    camera->pitch = sight.is_sector ? SECTOR_PITCH : camera->pitch;
    painter->framed = true;
}

static double eye_clearance_m(camera *camera, const sward_scene *scene)
{
    camera_aim(camera, scene);
    double y;
    return terrain_under(scene, along(camera->eye, UPWARD, HEAD_HEIGHT_M), &y) ? camera->eye.y - y : INFINITY;
}

/* Looks across the sunlight, which shows blades best, unless a hill would then be close under the eye. Meshes
 * without a terrain are seen with one side in the sun. */
static void come_down(camera *camera, const sward_scene *scene)
{
    const double from_sun_degrees = largest_sight(scene->level).is_sector ? 265 : 55;
    const double wished = (level_world(scene->level)->sun_azimuth + from_sun_degrees) * M_PI / 180;
    double best_heading = wished, best_m = 0;
    camera->pivot = draped_on_terrain(scene, camera->pivot);
    for (int i = 0; i < HEADINGS && best_m < 0.3 * camera->distance_m; i++) {
        camera->heading = wished + 2 * M_PI * i / HEADINGS;
        const double clearance_m = eye_clearance_m(camera, scene);
        best_heading = clearance_m > best_m ? camera->heading : best_heading;
        best_m = fmax(best_m, clearance_m);
    }
    camera->heading = best_heading;
}

/* The camera starts over the largest surface, and comes down on a terrain as its heights arrive. */
void steering_settle(painter *painter)
{
    const sight largest = painter->framed ? (sight){0} : largest_sight(painter->scene->level);
    if (largest.breadth_m > 0)
        start_over(painter, largest);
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
        start_over(painter, sight_of(terrain));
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

/* Puts the body on the floor that is nearest under `place`. */
static bool step_to(painter *painter, vector place)
{
    if (!floor_under(painter->scene, place, &place.y))
        return false;
    painter->camera.pivot = along(place, UPWARD, HEAD_HEIGHT_M);
    return true;
}

/* It climbs what is under its knees, and slides along a wall. */
static void walk(painter *painter, vector stride)
{
    const vector knees = along(painter->camera.pivot, UPWARD, HIGHEST_STEP_M - HEAD_HEIGHT_M);
    for (int turns = 0; turns < 2 && length(stride) > 1e-6; turns++) {
        const ground_hit wall =
            ray_meets_mesh((ray){knees, unit(stride)}, painter->scene, length(stride) + BODY_RADIUS_M);
        if (!wall.surface) {
            step_to(painter, along(knees, stride, 1));
            return;
        }
        const vector away = unit((vector){wall.normal.x, 0, wall.normal.z});
        stride = along(stride, away, -dot(stride, away));
    }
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
        walk(painter, between(camera->pivot, place));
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

void painter_look_at(painter *painter, double x, double y, double z, double distance_m)
{
    look_at(painter, (vector){x, y, z}, distance_m > 0 ? distance_m : painter->camera.distance_m);
}

/* Frames a volume, a mesh or a surface; or else the ground under the pointer, or else the largest surface. */
void painter_frame(painter *painter, sward_kind kind, uint32_t id)
{
    const level *level = painter->scene->level;
    const surface *named = kind == SWARD_KIND_SURFACE ? level_surface(level, id) : NULL;
    const sight sight = named ? sight_of(named) : largest_sight(level);
    const hand *hand = &painter->hand;
    movable found;
    if (!movable_of(painter->scene, kind, id, &found)) {
        if (!named && hand->under.surface)
            look_at(painter, hand->under.at, fmax(hand->under.mesh ? 3 : 10, 5 * hand->brush.radius_m));
        else if (sight.breadth_m > 0)
            look_at(painter, sight.is_sector ? sight.middle : draped_on_terrain(painter->scene, sight.middle),
                    BREADTHS_AWAY * sight.breadth_m);
    } else if (found.volume) {
        const bounds box = volume_bounds(found.volume);
        look_at(painter, found.middle, 2 + 1.5 * hypot(box.high[0] - box.low[0], box.high[2] - box.low[2]));
    } else {
        look_at(painter, found.middle, 0.5 + 3 * length(vector_of(found.frame.half_m)));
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
