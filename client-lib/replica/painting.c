/* How a replica turns strokes and rectangles into edits. */
#include "replica/replica.h"

#include "base/exact.h"
#include "model/sector.h"

#include <math.h>
#include <string.h>

/* Small edits let other artists' edits in between. */
#define POINTS_PER_EDIT 32
#define TILES_PER_EDIT 512
#define TEXEL_BYTES_PER_EDIT (1 << 20)

static sward_status check_points(const sward_point *points, size_t count, sward_error *error)
{
    stroke_point converted;
    for (size_t i = 0; i < count; i++)
        TRY(stroke_point_from_public(points[i], &converted, error));
    return SWARD_OK;
}

/* Sends at most POINTS_PER_EDIT checked points, joined to the one before. */
static sward_status send_part(sward_replica *replica, const sward_point *points, size_t count, bool ends,
                              sward_error *error)
{
    open_stroke *stroke = &replica->stroke;
    stroke_point joined[POINTS_PER_EDIT + 1] = {stroke->last};
    stroke_part part = stroke->part;
    part.points = joined;
    part.point_count = stroke->has_points && count > 0;
    part.ends = ends;
    for (size_t i = 0; i < count; i++)
        TRY(stroke_point_from_public(points[i], &joined[part.point_count++], error));

    buffer edit = {0};
    edit_put_stroke(&edit, &part);
    const sward_status status = replica_send_batch(replica, MESSAGE_EDIT, &edit, error);
    if (status == SWARD_OK && count > 0) {
        stroke->has_points = stroke->has_painted = true;
        stroke->last = joined[part.point_count - 1];
    }
    if (status == SWARD_OK && replica->predicts)
        prediction_add(&replica->prediction, &replica->scene, buffer_span(&edit), replica->outbox.last_batch);
    buffer_free(&edit);
    return status;
}

static double finest_texel_m(const surface *surface, sward_channel channel)
{
    if (!surface_is_sector(surface)) {
        const layer_shape shape = surface_map_shape(surface, channel);
        return exact_sqrt(surface->size_m[0] / shape.width * surface->size_m[1] / shape.height);
    }
    double texel_m = UNBOUNDED;
    sector_for_each (each, surface->sector)
        texel_m = exact_min(texel_m, mesh_header(each->mesh)->texel_m);
    return texel_m;
}

/* The side of the finest tile that the stroke may paint. Before the level has arrived, that is a guess. */
static double finest_tile_m(const sward_replica *replica)
{
    const level *level = replica->scene.level;
    const stroke_part *part = &replica->stroke.part;
    double texel_m = level_count(level, ENTITY_SURFACE) > 0 ? UNBOUNDED : 0.25;
    for (size_t i = 0; i < level_count(level, ENTITY_SURFACE); i++) {
        const surface *surface = level_surface_at(level, i);
        if (part->surface == EVERY_TERRAIN ? !surface_is_sector(surface)
                                           : part->surface == surface->entity.id)
            texel_m = exact_min(texel_m, finest_texel_m(surface, part->brush.channel));
    }
    return texel_m * TILE_SIDE;
}

/* How many of the points go in the next edit: at least one, and no more than the daemon paints quickly. */
static size_t points_that_fit(const sward_replica *replica, const sward_point *points, size_t count)
{
    const open_stroke *stroke = &replica->stroke;
    const double tile_m = finest_tile_m(replica);
    const double across = 2.0 * stroke->part.brush.radius / BRUSH_UNITS_PER_M / tile_m + 2;
    sward_point from = stroke->has_points ? (sward_point){.x = (double)stroke->last.x / BRUSH_UNITS_PER_M,
                                                          .y = (double)stroke->last.y / BRUSH_UNITS_PER_M,
                                                          .z = (double)stroke->last.z / BRUSH_UNITS_PER_M}
                                          : points[0];
    double tiles = 0;
    size_t fitting = 0;
    for (; fitting < count && fitting < POINTS_PER_EDIT; from = points[fitting++]) {
        const sward_point to = points[fitting];
        tiles +=
            across * (across + (fabs(to.x - from.x) + fabs(to.y - from.y) + fabs(to.z - from.z)) / tile_m);
        if (fitting > 0 && tiles > TILES_PER_EDIT)
            break;
    }
    return fitting;
}

/* A stroke of several edits is ended by one without points, which cannot be too large. */
static sward_status send_points(sward_replica *replica, const sward_point *points, size_t count, bool ends,
                                sward_error *error)
{
    TRY(check_points(points, count, error));
    TRY(replica_check_room(replica, error));
    for (size_t sent = 0, fitting; sent < count; sent += fitting) {
        fitting = points_that_fit(replica, points + sent, count - sent);
        if (ends && fitting == count)
            return send_part(replica, points, count, true, error);
        TRY(send_part(replica, points + sent, fitting, false, error));
    }
    return ends && count > 0 ? send_part(replica, NULL, 0, true, error) : SWARD_OK;
}

sward_status sward_replica_begin_stroke(sward_replica *replica, uint32_t surface, const sward_brush *brush,
                                        sward_error *error)
{
    if (replica->stroke.open)
        return failure(error, SWARD_CONFLICT, "a stroke is open; end it first");
    const hash128 unique = hash_pair(replica->identity, (hash128){replica->outbox.last_batch, 0});
    open_stroke stroke = {.open = true, .part = {.surface = surface, .stroke = unique.low}};
    TRY(brush_from_public(brush, &stroke.part.brush, error));
    replica->stroke = stroke;
    return SWARD_OK;
}

#define no_open_stroke(error) failure((error), SWARD_CONFLICT, "no stroke is open; begin one first")

sward_status sward_replica_add_points(sward_replica *replica, const sward_point *points, size_t count,
                                      sward_error *error)
{
    return replica->stroke.open ? send_points(replica, points, count, false, error) : no_open_stroke(error);
}

sward_status sward_replica_lift_stroke(sward_replica *replica, uint32_t surface, sward_error *error)
{
    open_stroke *stroke = &replica->stroke;
    if (!stroke->open)
        return no_open_stroke(error);
    stroke->has_changed_surface |= stroke->has_painted && surface != stroke->part.surface;
    stroke->has_points = false;
    stroke->part.surface = surface;
    return SWARD_OK;
}

sward_status sward_replica_end_stroke(sward_replica *replica, sward_error *error)
{
    if (!replica->stroke.open)
        return no_open_stroke(error);
    /* A last part for every surface ends the stroke on sectors too. */
    if (replica->stroke.has_changed_surface)
        replica->stroke.part.surface = EVERY_TERRAIN;
    if (replica->stroke.has_painted)
        TRY(send_part(replica, NULL, 0, true, error));
    replica->stroke.open = false;
    return SWARD_OK;
}

sward_status sward_replica_paint(sward_replica *replica, uint32_t surface, const sward_brush *brush,
                                 const sward_point *points, size_t count, sward_error *error)
{
    TRY(sward_replica_begin_stroke(replica, surface, brush, error));
    const sward_status status = send_points(replica, points, count, true, error);
    replica->stroke.open = false;
    return status;
}

sward_status sward_replica_write_texels(sward_replica *replica, uint32_t surface, sward_channel channel,
                                        sward_rect texels, const void *samples, sward_error *error)
{
    sward_grid grid;
    sward_scene_grid(&replica->scene, surface, channel, &grid);
    if (grid.width == 0)
        return failure(error, SWARD_NOT_FOUND, "the scene has no surface %u with channel %d", surface,
                       (int)channel);
    const texel_rect all = rect_from_public(texels);
    if (!rect_encloses((texel_rect){0, 0, grid.width, grid.height}, all))
        return failure(error, SWARD_INVALID, "%d,%d to %d,%d is not a rectangle within %d x %d samples",
                       all.x0, all.z0, all.x1, all.z1, grid.width, grid.height);
    TRY(replica_check_room(replica, error));

    const sample_type type = (sample_type)grid.type;
    const size_t row_size = rect_width(all) * sample_size(type);
    const int32_t rows_per_edit = (int32_t)(TEXEL_BYTES_PER_EDIT / row_size);
    for (texel_rect band = all; band.z0 < all.z1; band.z0 = band.z1) {
        band.z1 = min_i32(band.z0 + rows_per_edit, all.z1);
        buffer edit = {0};
        uint8_t *room = edit_put_texels(&edit, surface, channel, band, type);
        if (room)
            memcpy(room, (const uint8_t *)samples + (size_t)(band.z0 - all.z0) * row_size,
                   rect_height(band) * row_size);
        const sward_status status = replica_send_batch(replica, MESSAGE_EDIT, &edit, error);
        buffer_free(&edit);
        TRY(status);
    }
    return SWARD_OK;
}
