#include "apps/painter/core/handles.h"

#include "apps/painter/core/json.h"
#include "apps/painter/core/painter.h"
#include "model/sector.h"

#include <string.h>

#define LEAST_SIZE_M 0.05
#define LEAST_GROWTH 0.1

/* How far the handles that have no place on the shape stand off from it. */
#define STAND_OFF_PIXELS 36

/* And how far from its hub those of a mesh are. */
#define ARM_PIXELS 84

const mesh *mesh_of(const sward_scene *scene, uint32_t id)
{
    return (const mesh *)catalog_find(scene->level->catalogs[ENTITY_MESH], id);
}

static movable movable_volume(const sward_scene *scene, const volume *volume)
{
    movable made = {volume, volume->entity.name, .position = vector_of(volume->at),
                    .frame = volume_frame_of(volume)};
    memcpy(made.at, volume->at, sizeof made.at);
    memcpy(made.rotate_degrees, volume->rotate_degrees, sizeof made.rotate_degrees);
    const bounds box = volume_bounds(volume);
    made.middle = volume_is_outline(volume)
                      ? draped(scene, (vector){(box.low[0] + box.high[0]) / 2, volume->at[1],
                                               (box.low[2] + box.high[2]) / 2})
                      : made.position;
    return made;
}

static movable movable_mesh(const sward_scene *scene, const mesh *mesh)
{
    const surface *sector = level_surface(scene->level, (uint32_t)mesh->sector);
    const placed_mesh *placed = sector_find_mesh(sector->sector, mesh->entity.id);
    movable made = {NULL, mesh->entity.name,
                    .position = along(vector_of(sector->origin), vector_of(mesh->at), 1)};
    memcpy(made.at, mesh->at, sizeof made.at);
    memcpy(made.rotate_degrees, mesh->rotate_degrees, sizeof made.rotate_degrees);
    memcpy(made.scale, mesh->scale, sizeof made.scale);
    memcpy(made.frame.axes, placed->axes, sizeof made.frame.axes);
    made.middle = made.position;
    for (int i = 0; i < 3; i++) {
        made.frame.half_m[i] = (placed->own.high[i] - placed->own.low[i]) / 2;
        made.middle =
            along(made.middle, vector_of(placed->axes[i]), placed->own.low[i] + made.frame.half_m[i]);
    }
    return made;
}

bool movable_of(const sward_scene *scene, sward_kind kind, uint32_t id, movable *movable)
{
    const entity *found = catalog_find(scene->level->catalogs[kind], id);
    if (!found || (kind != SWARD_KIND_VOLUME && kind != SWARD_KIND_MESH))
        return false;
    *movable = kind == SWARD_KIND_MESH ? movable_mesh(scene, (const mesh *)found)
                                       : movable_volume(scene, (const volume *)found);
    return true;
}

vector movable_hub(const movable *movable)
{
    vector hub = movable->middle;
    for (int i = 0; !movable->volume && i < 3; i++)
        hub.y -= fabs(movable->frame.axes[i][1]) * movable->frame.half_m[i];
    return hub;
}

movable movable_grown(const movable *mesh, double times)
{
    const vector hub = movable_hub(mesh);
    movable grown = *mesh;
    grown.middle = along(hub, between(hub, mesh->middle), times);
    grown.position = along(hub, between(hub, mesh->position), times);
    for (int i = 0; i < 3; i++)
        grown.frame.half_m[i] *= times;
    return grown;
}

vector outline_point(const sward_scene *scene, const volume *volume, const volume_frame *frame, size_t index)
{
    const ground_point point = volume_point(volume, frame, index);
    return draped(scene, along(vector_of(volume->at), (vector){point.x, 0, point.z}, 1));
}

/* The way that a handle slides; 0 for one that moves level. */
static vector handle_axis(const movable *movable, uint32_t handle)
{
    const volume *volume = movable->volume;
    if (handle == HANDLE_LIFT)
        return UPWARD;
    if (handle < HANDLE_SIZE || handle >= HANDLE_POINT)
        return (vector){0};
    if (!volume)
        return unit((vector){handle != HANDLE_SLIDE + 1, 0, handle != HANDLE_SLIDE});
    if (!volume_is_outline(volume))
        return vector_of(movable->frame.axes[handle - HANDLE_SIZE]);
    const ground_point first = volume_point(volume, &movable->frame, 0),
                       second = volume_point(volume, &movable->frame, 1);
    const double heading = atan2(second.z - first.z, second.x - first.x);
    return (vector){-sin(heading), 0, cos(heading)};
}

static bool has_handle(const camera *camera, const volume *volume, uint32_t handle)
{
    if (handle >= HANDLE_POINT)
        return volume && handle - HANDLE_POINT < volume_point_count(volume);
    if (handle >= HANDLE_SLIDE)
        return !volume;
    if (handle == HANDLE_MOVE || handle == HANDLE_TURN)
        return true;
    if (volume && volume_is_outline(volume))
        return handle == HANDLE_SIZE && volume->shape == SHAPE_PATH;
    const bool is_upright = handle == HANDLE_LIFT || handle == HANDLE_SIZE + 1;
    return (volume || handle <= HANDLE_SIZE) && !(is_upright && camera->mode == CAMERA_MAP);
}

/* A mesh may be far larger than the view, so its handles keep one size on the screen. */
static vector mesh_handle_place(const camera *camera, const movable *mesh, uint32_t handle)
{
    const vector hub = movable_hub(mesh);
    const double arm_m = ARM_PIXELS * camera_pixel_m(camera) * camera_depth(camera, hub) / camera->distance_m;
    const double heading = (225 - mesh->rotate_degrees[1]) * M_PI / 180;
    return along(hub,
                 handle == HANDLE_TURN ? (vector){cos(heading), 0, sin(heading)} : handle_axis(mesh, handle),
                 arm_m);
}

static vector volume_handle_place(const sward_scene *scene, const camera *camera, const movable *movable,
                                  uint32_t handle)
{
    const volume_frame *frame = &movable->frame;
    const bool outline = volume_is_outline(movable->volume);
    const double off_m = STAND_OFF_PIXELS * camera_pixel_m(camera);
    if (handle >= HANDLE_POINT)
        return outline_point(scene, movable->volume, frame, handle - HANDLE_POINT);
    if (handle == HANDLE_MOVE)
        return movable->middle;
    if (handle == HANDLE_LIFT)
        return along(movable->middle, UPWARD, frame->half_m[1] + off_m);
    if (handle == HANDLE_TURN)
        return along(movable->middle, vector_of(frame->axes[0]),
                     -frame->half_m[0] - off_m * (outline ? 2 : 1));
    const vector first = outline ? outline_point(scene, movable->volume, frame, 0) : movable->middle;
    const vector second = outline ? outline_point(scene, movable->volume, frame, 1) : movable->middle;
    return along(along(first, between(first, second), 0.25), handle_axis(movable, handle),
                 frame->half_m[handle - HANDLE_SIZE]);
}

bool handle_place(const sward_scene *scene, const camera *camera, const movable *movable, uint32_t handle,
                  vector *place)
{
    if (!has_handle(camera, movable->volume, handle))
        return false;
    *place = movable->volume ? volume_handle_place(scene, camera, movable, handle)
                             : mesh_handle_place(camera, movable, handle);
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

bool painter_grip(painter *painter, sward_kind kind, uint32_t id, uint32_t handle, double x, double y)
{
    grip *grip = &painter->grip;
    if (!movable_of(painter->scene, kind, id, &grip->held) ||
        !handle_place(painter->scene, &painter->camera, &grip->held, handle, &grip->place))
        return false;
    grip->handle = handle;
    grip->growth = 0;
    grip->axis = handle_axis(&grip->held, handle);
    grip->held.name = NULL;
    if (grip->held.volume) {
        grip->volume = *grip->held.volume;
        grip->volume.entity = (entity){0};
        grip->held.volume = &grip->volume;
    }
    return pointer_place(grip, camera_ray(&painter->camera, x, y), &grip->from);
}

void painter_let_go(painter *painter)
{
    painter->grip.growth = 0;
}

/* To the centimetre, unless it is as it was. */
static void put_setting(buffer *out, const char *name, vector to, const double was[3])
{
    double numbers[3];
    vector_store(to, numbers);
    for (int i = 0; i < 3; i++)
        numbers[i] = fabs(numbers[i] - was[i]) < 1e-6 ? was[i] : round(numbers[i] * 100) / 100;
    put_json_comma(out);
    put_format(out, "\"%s\":", name);
    put_json_numbers(out, numbers, 3);
}

/* Moved freely, it keeps its height over the terrain, as far as there is any. */
static void put_move(buffer *out, const grip *grip, const sward_scene *scene, vector shift)
{
    const vector hub = along(movable_hub(&grip->held), UPWARD, HEAD_HEIGHT_M);
    double before, after;
    if (grip->handle == HANDLE_MOVE && terrain_under(scene, hub, &before) &&
        terrain_under(scene, along(hub, shift, 1), &after))
        shift.y += after - before;
    put_setting(out, "at", along(vector_of(grip->held.at), shift, 1), grip->held.at);
}

/* About its middle, which its position need not be. */
static void put_turn(buffer *out, const grip *grip, vector to)
{
    const movable *held = &grip->held;
    const vector before = between(held->middle, grip->from), after = between(held->middle, to);
    const double degrees = round((atan2(before.z, before.x) - atan2(after.z, after.x)) * 180 / M_PI);
    const double c = cos(degrees * M_PI / 180), s = sin(degrees * M_PI / 180);
    const vector arm = between(held->middle, held->position);
    const vector turned = {c * arm.x + s * arm.z, arm.y, c * arm.z - s * arm.x};
    vector rotate = vector_of(held->rotate_degrees);
    rotate.y = remainder(rotate.y + degrees, 360);
    put_setting(out, "rotate", rotate, held->rotate_degrees);
    put_setting(out, "at", along(vector_of(held->at), between(arm, turned), 1), held->at);
}

static void put_size(buffer *out, const grip *grip, double outward_m)
{
    const volume *volume = &grip->volume;
    const uint32_t axis = grip->handle - HANDLE_SIZE;
    const double extent_m = fmax(LEAST_SIZE_M, 2 * (grip->held.frame.half_m[axis] + outward_m));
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

static void put_scale(buffer *out, grip *grip, double outward_m)
{
    const movable *held = &grip->held;
    const double arm_m = length(between(movable_hub(held), grip->place));
    grip->growth = fmax(LEAST_GROWTH, round(100 * (1 + outward_m / arm_m)) / 100);
    const vector shift = between(held->position, movable_grown(held, grip->growth).position);
    double scale[3];
    vector_store(scaled(vector_of(held->scale), grip->growth), scale);
    put_format(out, "\"scale\":[%.4g,%.4g,%.4g]", scale[0], scale[1], scale[2]);
    put_setting(out, "at", along(vector_of(held->at), shift, 1), held->at);
}

/* The point's index, and its X and Z before the volume's scale, rotation and position. */
static void put_point(buffer *out, const grip *grip, vector place)
{
    const vector offset = between(vector_of(grip->volume.at), place);
    put_format(out, "\"point\":[%u,%.2f,%.2f]", grip->handle - HANDLE_POINT,
               dot(offset, vector_of(grip->held.frame.axes[0])) / grip->volume.scale[0],
               dot(offset, vector_of(grip->held.frame.axes[2])) / grip->volume.scale[2]);
}

/* The settings that put the held handle under the pointer. */
const char *painter_drag(painter *painter, double x, double y)
{
    grip *grip = &painter->grip;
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
    } else if (grip->handle >= HANDLE_SIZE && grip->handle < HANDLE_SLIDE) {
        if (grip->held.volume)
            put_size(out, grip, dot(shift, grip->axis));
        else
            put_scale(out, grip, dot(shift, grip->axis));
    } else if (grip->handle == HANDLE_TURN) {
        put_turn(out, grip, to);
    } else {
        put_move(out, grip, painter->scene, shift);
    }
    put_u8(out, '}');
    return reply_end(painter);
}
