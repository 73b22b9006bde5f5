/* What is drawn over the picture: brushes, locks, bodies, volumes, meshes and their handles. */
#include "apps/painter/core/json.h"
#include "apps/painter/core/painter.h"
#include "apps/painter/core/pen.h"
#include "apps/viewer/props.h"

#include <math.h>
#include <stdio.h>

/* Beside the selected one, of those that are on the screen. */
#define MOST_VOLUMES 200

/* A colleague's brush that is this near a mesh is on it. */
#define ON_MESH_M 0.02

/* --- Volumes and meshes --- */

static void draw_box(pen *pen, vector centre, const vector half[3])
{
    for (int axis = 0; axis < 3; axis++) {
        for (int edge = 0; edge < 4; edge++) {
            const vector middle = along(along(centre, half[(axis + 1) % 3], edge & 1 ? 1 : -1),
                                        half[(axis + 2) % 3], edge & 2 ? 1 : -1);
            pen_line(pen, along(middle, half[axis], -1), along(middle, half[axis], 1));
        }
    }
}

/* Two domes that are `reach` from the centre. Without that, it is an ellipsoid. */
static void draw_rounded(pen *pen, vector centre, const vector half[3], vector reach)
{
    for (int side = -1; side <= 1; side += 2) {
        const vector end = along(centre, reach, side), dome = along((vector){0}, half[1], side);
        pen_arc(pen, end, half[0], half[2], 2);
        for (int axis = 0; axis < 3; axis += 2) {
            const vector flank = along(centre, half[axis], side);
            pen_arc(pen, end, half[axis], dome, 1);
            pen_line(pen, along(flank, reach, -1), along(flank, reach, 1));
        }
    }
}

static void draw_solid(pen *pen, uint32_t shape, vector centre, const volume_frame *frame)
{
    const double dome_m = frame->half_m[shape == SHAPE_CAPSULE ? 0 : 1];
    vector half[3];
    for (int i = 0; i < 3; i++)
        half[i] = along((vector){0}, vector_of(frame->axes[i]), i == 1 ? dome_m : frame->half_m[i]);
    if (shape == SHAPE_BOX)
        draw_box(pen, centre, half);
    else
        draw_rounded(pen, centre, half,
                     along((vector){0}, vector_of(frame->axes[1]), frame->half_m[1] - dome_m));
}

static double leg_heading(const volume *volume, const volume_frame *frame, size_t leg)
{
    const ground_point from = volume_point(volume, frame, leg), to = volume_point(volume, frame, leg + 1);
    return atan2(to.z - from.z, to.x - from.x);
}

/* Where the edges of a path's two legs meet, on the `side` of 1 or -1. A polygon has no width. */
static vector corner_of(const pen *pen, const volume *volume, const volume_frame *frame, size_t index,
                        int side)
{
    const size_t last_leg = volume_point_count(volume) - 2;
    const double in = leg_heading(volume, frame, index > 0 ? index - 1 : 0);
    const double half_turn =
        remainder(leg_heading(volume, frame, index < last_leg ? index : last_leg) - in, 2 * M_PI) / 2;
    return along(outline_point(pen->scene, volume, frame, index),
                 (vector){-sin(in + half_turn), 0, cos(in + half_turn)},
                 side * frame->half_m[0] / fmax(0.5, cos(half_turn)));
}

/* Along one edge, and for a path back along the other. */
static void draw_outline(pen *pen, const volume *volume, const volume_frame *frame)
{
    const size_t count = volume_point_count(volume),
                 corners = volume->shape == SHAPE_PATH ? 2 * count : count;
    vector last = corner_of(pen, volume, frame, 0, 1);
    for (size_t i = 1; i <= corners; i++) {
        const size_t at = i % corners;
        const vector next =
            corner_of(pen, volume, frame, at < count ? at : corners - 1 - at, at < count ? 1 : -1);
        pen_trail(pen, last, next);
        last = next;
    }
}

static void draw_wind(pen *pen, const volume *volume, const volume_frame *frame)
{
    const vector turned = along(along((vector){0}, vector_of(frame->axes[0]), volume->wind_direction[0]),
                                vector_of(frame->axes[2]), volume->wind_direction[1]);
    const double heading = atan2(turned.z, turned.x),
                 reach_m = 0.7 * fmin(frame->half_m[0], frame->half_m[2]);
    const vector way = {cos(heading) * reach_m, 0, sin(heading) * reach_m}, aside = {-way.z, 0, way.x};
    const vector centre = vector_of(volume->at), tip = along(centre, way, 1), neck = along(centre, way, 0.6);
    pen_open(pen, "wind", volume->entity.id);
    pen_line(pen, along(centre, way, -1), tip);
    pen_line(pen, along(neck, aside, 0.25), tip);
    pen_line(pen, tip, along(neck, aside, -0.25));
    pen_close(pen, NULL, centre);
}

static void draw_movable(pen *pen, const movable *movable, uint32_t id, const char *kind)
{
    const volume *volume = movable->volume;
    pen_open(pen, kind, id);
    if (volume && volume_is_outline(volume))
        draw_outline(pen, volume, &movable->frame);
    else
        draw_solid(pen, volume ? volume->shape : SHAPE_BOX, movable->middle, &movable->frame);
    pen_close(pen, movable->name, movable_hub(movable));
    if (volume && !is_none(volume->wind_direction[0]))
        draw_wind(pen, volume, &movable->frame);
}

static void draw_handles(pen *pen, const movable *movable)
{
    static const char *const names[] = {"move",   "lift",    "turn",    "size-x", "size-y",
                                        "size-z", "slide-x", "slide-z", "point"};
    const volume *volume = movable->volume;
    for (uint32_t handle = 0; handle < HANDLE_POINT + (volume ? volume_point_count(volume) : 0); handle++) {
        vector place;
        if (!handle_place(pen->scene, pen->camera, movable, handle, &place))
            continue;
        pen_open(pen, "handle", handle);
        if (handle < HANDLE_SIZE || !volume || !volume_is_outline(volume))
            pen_line(pen, movable_hub(movable), place);
        const bool scales = !volume && handle == HANDLE_SIZE;
        pen_close(pen, scales ? "scale" : names[handle < HANDLE_POINT ? handle : HANDLE_POINT], place);
    }
}

static bool is_in_sight(const camera *camera, const volume *volume)
{
    const bounds box = volume_bounds(volume);
    const vector middle = {(box.low[0] + box.high[0]) / 2, camera->pivot.y, (box.low[2] + box.high[2]) / 2};
    const double radius_m = hypot(box.high[0] - middle.x, box.high[2] - middle.z);
    return hypot(middle.x - camera->pivot.x, middle.z - camera->pivot.z) - radius_m <
           60 + 2 * camera->distance_m;
}

static void draw_volumes(pen *pen, uint32_t but)
{
    const catalog *all = pen->scene->level->catalogs[ENTITY_VOLUME];
    for (size_t i = 0, drawn = 0; i < all->count && drawn < MOST_VOLUMES; i++) {
        const uint32_t id = all->entities[i]->id;
        movable each;
        if (id != but && is_in_sight(pen->camera, (const volume *)all->entities[i]) &&
            movable_of(pen->scene, SWARD_KIND_VOLUME, id, &each)) {
            draw_movable(pen, &each, id, "volume");
            drawn++;
        }
    }
}

/* And the mesh that a click would select. */
static void draw_selection(pen *pen, sward_kind kind, uint32_t id, uint32_t pointed_mesh)
{
    movable found;
    if (kind == SWARD_KIND_MESH && pointed_mesh != id && movable_of(pen->scene, kind, pointed_mesh, &found))
        draw_movable(pen, &found, pointed_mesh, "pointed");
    if (movable_of(pen->scene, kind, id, &found)) {
        draw_movable(pen, &found, id, "selected");
        draw_handles(pen, &found);
    }
}

/* A mesh is charted again for each scale, so a drag shows only what it will become. */
static void draw_growth(pen *pen, const grip *grip)
{
    const movable grown = movable_grown(&grip->held, grip->growth);
    char label[32];
    snprintf(label, sizeof label, "%.0f %%", 100 * grip->growth);
    pen_open(pen, "growth", 0);
    draw_solid(pen, SHAPE_BOX, grown.middle, &grown.frame);
    pen_close(pen, label, movable_hub(&grown));
}

/* --- People --- */

static void draw_region(pen *pen, const char *kind, const sward_lock *lock)
{
    const double y = pen->camera->pivot.y;
    const vector corners[] = {
        {lock->x0, y, lock->z0}, {lock->x1, y, lock->z0}, {lock->x1, y, lock->z1}, {lock->x0, y, lock->z1}};
    /* One on the whole level has no edge. */
    if (!(fabs(lock->x1 - lock->x0) < 2 * WORLD_REACH_M))
        return;
    pen_open(pen, kind, lock->id);
    for (int i = 0; i < 4; i++)
        pen_trail(pen, corners[i], corners[(i + 1) % 4]);
    pen_close(pen, lock->artist, draped(pen->scene, along(corners[0], between(corners[0], corners[2]), 0.5)));
}

static void draw_body(pen *pen, uint32_t id, const char *name, vector feet, double radius_m, double height_m)
{
    const volume_frame upright = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {radius_m, height_m / 2, radius_m}};
    pen_open(pen, name ? "colleague" : "body", id);
    draw_solid(pen, SHAPE_CAPSULE, along(feet, UPWARD, height_m / 2), &upright);
    pen_close(pen, name, along(feet, UPWARD, height_m));
}

static void draw_colleague(pen *pen, const sward_colleague *colleague)
{
    const sward_presence *shown = colleague->presence;
    if (shown->body_radius_m > 0) {
        draw_body(pen, colleague->id, colleague->name, vector_of(shown->body_at), shown->body_radius_m,
                  shown->body_height_m);
    } else if (shown->brush_radius_m > 0) {
        const vector at = vector_of(shown->brush_at);
        ground_hit centre =
            ray_meets_mesh(camera_ray_to(pen->camera, at, ON_MESH_M), pen->scene, 2 * ON_MESH_M);
        centre.at = at;
        pen_open(pen, "colleague", colleague->id);
        pen_ring(pen, &centre, shown->brush_radius_m);
        pen_close(pen, colleague->name, at);
    }
}

static void draw_stomp_bounds(pen *pen, const walkers *walkers)
{
    double lines[SWARD_STOMP_OUTLINE_LINES][2][3];
    pen_open(pen, "bounds", 0);
    for (size_t i = 0; i < walkers->count; i++)
        if (sward_stomp_outline(&walkers->bodies[i], lines))
            for (int line = 0; line < SWARD_STOMP_OUTLINE_LINES; line++)
                pen_line(pen, vector_of(lines[line][0]), vector_of(lines[line][1]));
    pen_close(pen, NULL, (vector){0});
}

static void draw_brush(pen *pen, const hand *hand)
{
    const ground_hit *under = &hand->under;
    const mesh *mesh = mesh_of(pen->scene, under->mesh);
    const bool paintable = !mesh || mesh->paintable;
    if (mesh) {
        pen_open(pen, paintable ? "tangent" : "barred", 0);
        pen_tangent(pen, under, hand->brush.radius_m);
        pen_close(pen, NULL, under->at);
    }
    if (!paintable)
        return;
    pen_open(pen, "brush", 0);
    pen_ring(pen, under, hand->brush.radius_m);
    pen_close(pen, "", under->at);
    if (hand->brush.channel == SWARD_CHANNEL_PRESETS)
        return;
    pen_open(pen, "core", 0);
    pen_ring(pen, under, hand->brush.radius_m * hand->brush.hardness);
    pen_close(pen, NULL, under->at);
}

static pen begin_marks(painter *painter)
{
    const pen pen = {.out = reply_begin(painter), .camera = &painter->camera, .scene = painter->scene};
    put_u8(pen.out, '[');
    return pen;
}

const char *painter_marks(painter *painter, bool volumes, sward_kind kind, uint32_t selected)
{
    pen pen = begin_marks(painter);
    const sward_lock *lock;
    for (size_t i = 0; (lock = sward_replica_lock(painter->replica, i)); i++)
        draw_region(&pen, "lock", lock);
    const sward_colleague *colleague;
    for (size_t i = 0; (colleague = sward_replica_colleague(painter->replica, i)); i++)
        draw_colleague(&pen, colleague);
    if (volumes && painter->camera.mode != CAMERA_WALK)
        draw_volumes(&pen, kind == SWARD_KIND_VOLUME ? selected : 0);
    if (painter->camera.mode != CAMERA_WALK)
        draw_selection(&pen, kind, selected, painter->hand.under.mesh);
    if (painter->grip.growth > 0)
        draw_growth(&pen, &painter->grip);
    if (painter->camera.mode == CAMERA_WALK)
        draw_body(&pen, 0, NULL, along(painter->camera.pivot, UPWARD, -HEAD_HEIGHT_M), BODY_RADIUS_M,
                  BODY_HEIGHT_M);
    if (painter->walkers.show_bounds)
        draw_stomp_bounds(&pen, &painter->walkers);
    if (painter->hand.under.surface && painter->hand.brush.radius_m > 0)
        draw_brush(&pen, &painter->hand);
    put_u8(pen.out, ']');
    return reply_end(painter);
}

const char *painter_region_mark(painter *painter, double x0, double z0, double x1, double z1)
{
    pen pen = begin_marks(painter);
    draw_region(&pen, "region", &(sward_lock){.x0 = x0, .z0 = z0, .x1 = x1, .z1 = z1});
    put_u8(pen.out, ']');
    return reply_end(painter);
}
