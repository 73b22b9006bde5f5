#include "apps/painter/core/handles.h"

#include "apps/painter/core/json.h"
#include "apps/painter/core/painter.h"

#include <math.h>

#define LEAST_SIZE_M 0.05

/* How far the handles that have no place on the shape stand off from it. */
#define STAND_OFF_PIXELS 36

const volume *volume_of(const sward_scene *scene, uint32_t id)
{
    return (const volume *)catalog_find(scene->level->catalogs[ENTITY_VOLUME], id);
}

vector volume_middle(const sward_scene *scene, const volume *volume)
{
    if (!volume_is_outline(volume))
        return vector_of(volume->at);
    const bounds box = volume_bounds(volume);
    return draped(scene,
                  (vector){(box.low[0] + box.high[0]) / 2, volume->at[1], (box.low[2] + box.high[2]) / 2});
}

vector outline_point(const sward_scene *scene, const volume *volume, const volume_frame *frame, size_t index)
{
    const ground_point point = volume_point(volume, frame, index);
    return draped(scene, along(vector_of(volume->at), (vector){point.x, 0, point.z}, 1));
}

/* The way that a handle slides; 0 for one that moves level. */
static vector handle_axis(const volume *volume, const volume_frame *frame, uint32_t handle)
{
    if (handle == HANDLE_LIFT)
        return UPWARD;
    if (handle < HANDLE_SIZE || handle >= HANDLE_POINT)
        return (vector){0};
    if (!volume_is_outline(volume))
        return vector_of(frame->axes[handle - HANDLE_SIZE]);
    const ground_point first = volume_point(volume, frame, 0), second = volume_point(volume, frame, 1);
    const double heading = atan2(second.z - first.z, second.x - first.x);
    return (vector){-sin(heading), 0, cos(heading)};
}

static bool has_handle(const camera *camera, const volume *volume, uint32_t handle)
{
    if (handle >= HANDLE_POINT)
        return handle - HANDLE_POINT < volume_point_count(volume);
    if (handle == HANDLE_MOVE || handle == HANDLE_TURN)
        return true;
    if (volume_is_outline(volume))
        return handle == HANDLE_SIZE && volume->shape == SHAPE_PATH;
    return camera->mode != CAMERA_MAP || (handle != HANDLE_LIFT && handle != HANDLE_SIZE + 1);
}

bool handle_place(const sward_scene *scene, const camera *camera, const volume *volume, uint32_t handle,
                  vector *place)
{
    if (!has_handle(camera, volume, handle))
        return false;
    const volume_frame frame = volume_frame_of(volume);
    if (handle >= HANDLE_POINT) {
        *place = outline_point(scene, volume, &frame, handle - HANDLE_POINT);
        return true;
    }
    const bool outline = volume_is_outline(volume);
    const double off_m = STAND_OFF_PIXELS * camera_pixel_m(camera);
    *place = volume_middle(scene, volume);
    if (handle == HANDLE_LIFT) {
        *place = along(*place, UPWARD, frame.half_m[1] + off_m);
    } else if (handle == HANDLE_TURN) {
        *place = along(*place, vector_of(frame.axes[0]), -frame.half_m[0] - off_m * (outline ? 2 : 1));
    } else if (handle >= HANDLE_SIZE) {
        const vector first = outline ? outline_point(scene, volume, &frame, 0) : *place;
        const vector second = outline ? outline_point(scene, volume, &frame, 1) : *place;
        *place = along(along(first, between(first, second), 0.25), handle_axis(volume, &frame, handle),
                       frame.half_m[handle - HANDLE_SIZE]);
    }
    return true;
}

/* Where the pointer is along the grip's axis, or level with its handle. */
static bool pointer_place(const grip *grip, ray ray, vector *place)
{
    if (dot(grip->axis, grip->axis) == 0)
        return ray_meets_level(ray, grip->place.y, place);
    const vector offset = between(grip->place, ray.from);
    const double slant = dot(grip->axis, ray.direction), spread = 1 - slant * slant;
    if (spread < 1e-3)
        return false;
    *place = along(grip->place, grip->axis,
                   (dot(offset, grip->axis) - slant * dot(offset, ray.direction)) / spread);
    return true;
}

bool painter_grip(painter *painter, uint32_t volume_id, uint32_t handle, double x, double y)
{
    const volume *volume = volume_of(painter->scene, volume_id);
    grip *grip = &painter->grip;
    if (!volume || !handle_place(painter->scene, &painter->camera, volume, handle, &grip->place))
        return false;
    grip->handle = handle;
    grip->volume = *volume;
    grip->volume.entity = (entity){0};
    grip->frame = volume_frame_of(volume);
    grip->middle = volume_middle(painter->scene, volume);
    grip->axis = handle_axis(volume, &grip->frame, handle);
    return pointer_place(grip, camera_ray(&painter->camera, x, y), &grip->from);
}

/* To the centimetre, unless it is as it was. */
static void put_setting(buffer *out, const char *name, vector to, const double was[3])
{
    double numbers[3];
    vector_store(to, numbers);
    for (int i = 0; i < 3; i++)
        numbers[i] = numbers[i] == was[i] ? was[i] : round(numbers[i] * 100) / 100;
    put_json_comma(out);
    put_format(out, "\"%s\":", name);
    put_json_numbers(out, numbers, 3);
}

/* It keeps its height over the ground. */
static void put_move(buffer *out, const grip *grip, const sward_scene *scene, vector shift)
{
    shift.y += draped(scene, along(grip->middle, (vector){shift.x, 0, shift.z}, 1)).y -
               draped(scene, grip->middle).y;
    put_setting(out, "at", along(vector_of(grip->volume.at), shift, 1), grip->volume.at);
}

/* About its middle, which an outline's position need not be. */
static void put_turn(buffer *out, const grip *grip, vector to)
{
    const vector before = between(grip->middle, grip->from), after = between(grip->middle, to);
    const double degrees = round((atan2(before.z, before.x) - atan2(after.z, after.x)) * 180 / M_PI);
    const double c = cos(degrees * M_PI / 180), s = sin(degrees * M_PI / 180);
    const vector arm = between(grip->middle, vector_of(grip->volume.at));
    vector rotate = vector_of(grip->volume.rotate_degrees);
    rotate.y = remainder(rotate.y + degrees, 360);
    put_setting(out, "rotate", rotate, grip->volume.rotate_degrees);
    put_setting(out, "at",
                along(grip->middle, (vector){c * arm.x + s * arm.z, arm.y, c * arm.z - s * arm.x}, 1),
                grip->volume.at);
}

static void put_size(buffer *out, const grip *grip, double outward_m)
{
    const volume *volume = &grip->volume;
    const uint32_t axis = grip->handle - HANDLE_SIZE;
    const double extent_m = fmax(LEAST_SIZE_M, 2 * (grip->frame.half_m[axis] + outward_m));
    if (volume_is_outline(volume)) {
        put_format(out, "\"width\":%.2f", extent_m);
        return;
    }
    double size_m[3];
    for (uint32_t i = 0; i < 3; i++) {
        const bool follows = i == axis || (volume->shape == SHAPE_CAPSULE && i != 1 && axis != 1);
        size_m[i] = follows ? extent_m / volume->scale[i] : volume->size_m[i];
    }
    put_setting(out, "size", vector_of(size_m), volume->size_m);
}

/* The point's index, and its X and Z before the volume's scale, rotation and position. */
static void put_point(buffer *out, const grip *grip, vector place)
{
    const vector offset = between(vector_of(grip->volume.at), place);
    put_format(out, "\"point\":[%u,%.2f,%.2f]", grip->handle - HANDLE_POINT,
               dot(offset, vector_of(grip->frame.axes[0])) / grip->volume.scale[0],
               dot(offset, vector_of(grip->frame.axes[2])) / grip->volume.scale[2]);
}

/* The settings that put the held handle under the pointer. */
const char *painter_drag(painter *painter, double x, double y)
{
    const grip *grip = &painter->grip;
    const ray ray = camera_ray(&painter->camera, x, y);
    vector to;
    if (!pointer_place(grip, ray, &to))
        return "null";
    const vector shift = between(grip->from, to);
    buffer *out = reply_begin(painter);
    put_u8(out, '{');
    if (grip->handle >= HANDLE_POINT) {
        const ground_hit hit = ray_meets_ground(ray, painter->scene);
        put_point(out, grip, hit.surface ? hit.at : to);
    } else if (grip->handle >= HANDLE_SIZE) {
        put_size(out, grip, dot(shift, grip->axis));
    } else if (grip->handle == HANDLE_TURN) {
        put_turn(out, grip, to);
    } else {
        put_move(out, grip, painter->scene, shift);
    }
    put_u8(out, '}');
    return reply_end(painter);
}
