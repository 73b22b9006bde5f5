/* sward paint */
#include "apps/cli/live.h"
#include "apps/cli/points_file.h"
#include "base/exact.h"
#include "base/number.h"
#include "edit/brush.h"
#include "model/layout.h"
#include "sward/sector.h"

#include <math.h>

typedef struct stroke {
    sward_brush brush;
    bool picks, lacks_heights;
    buffer points; /* sward_points */
    sward_error refusal;
    uint64_t sequence;
} stroke;

static sward_status add_point(stroke *stroke, const char *text, sward_error *error)
{
    double numbers[3];
    const size_t count = numbers_count(text) == 3 ? 3 : 2;
    TRY(numbers_parse(text, "a point, X,Z or X,Y,Z,", count, numbers, error));
    const sward_point point = {numbers[0], count == 3 ? numbers[1] : 0, numbers[count - 1], 1};
    stroke->lacks_heights |= count == 2;
    stroke_point unused;
    TRY(stroke_point_from_public(point, &unused, error));
    put_bytes(&stroke->points, &point, sizeof point);
    return stroke->points.failed ? out_of_memory(error) : SWARD_OK;
}

static sward_status read_points(invocation *call, stroke *stroke, sward_error *error)
{
    const char *path = flag_value(call, "points");
    if ((path != NULL) == (call->arguments.word_count > 0))
        return misuse(call, error, "give the stroke's points either as X,Z X,Z ... or in --points FILE");
    for (size_t i = 0; i < call->arguments.word_count; i++)
        TRY(as_misuse(call, add_point(stroke, call->arguments.words[i], error)));
    if (path)
        TRY(points_file_read(path, &stroke->points, error));
    for (size_t i = 0; i < stroke->points.size / sizeof(sward_point); i++) {
        sward_point *point = (sward_point *)stroke->points.data + i;
        stroke->lacks_heights |= isnan(point->y);
        point->y = isnan(point->y) ? 0 : point->y;
    }
    return SWARD_OK;
}

static sward_status read_number(const invocation *call, const char *name, float *value, sward_error *error)
{
    double number = *value;
    TRY(arguments_numbers(&call->arguments, name, 1, &number, error));
    *value = (float)exact_clamp(number, -1e30, 1e30);
    return SWARD_OK;
}

static sward_status read_channel_tool(const invocation *call, sward_brush *brush, sward_error *error)
{
    static const char *const channels[] = {"density", "height", "dryness", "wind", NULL};
    unsigned channel;
    TRY(choice_find(channels, flag_value(call, "channel"), "--channel", &channel, error));
    if ((flag_value(call, "value") != NULL) == (flag_value(call, "restore") != NULL))
        return failure(error, SWARD_INVALID, "give either --value V or --restore");
    brush->channel = channel;
    brush->tool = flag_value(call, "restore") ? SWARD_TOOL_RESTORE : SWARD_TOOL_PAINT;
    return read_number(call, "value", &brush->value, error);
}

static sward_status read_preset_tool(const invocation *call, stroke *stroke, sward_error *error)
{
    static const char *const tools[] = {"paint", "erase", "empty-only", "erase-selected", "pick", NULL};
    static const char *const soft_flags[] = {"value", "restore", "strength", "hardness"};
    unsigned tool = SWARD_TOOL_PAINT;
    if (flag_value(call, "tool"))
        TRY(choice_find(tools, flag_value(call, "tool"), "--tool", &tool, error));
    for (size_t i = 0; i < COUNT_OF(soft_flags); i++)
        if (flag_value(call, soft_flags[i]))
            return failure(error, SWARD_INVALID,
                           "--%s goes with --channel; a preset is painted whole or not at all",
                           soft_flags[i]);
    stroke->picks = tool > SWARD_TOOL_ERASE_SELECTED;
    stroke->brush.channel = SWARD_CHANNEL_PRESETS;
    stroke->brush.tool = stroke->picks ? SWARD_TOOL_PAINT : tool;
    if (!flag_value(call, "preset") && !stroke->picks && tool != SWARD_TOOL_RESTORE)
        return failure(error, SWARD_INVALID, "--tool %s needs --preset NAME", tools[tool]);
    return SWARD_OK;
}

static sward_status read_brush(const invocation *call, stroke *stroke, sward_error *error)
{
    sward_brush *brush = &stroke->brush;
    const bool presets = flag_value(call, "preset") || flag_value(call, "tool");
    if ((flag_value(call, "channel") != NULL) == presets)
        return failure(error, SWARD_INVALID,
                       "give either --channel density|height|dryness|wind or --preset NAME");
    TRY(presets ? read_preset_tool(call, stroke, error) : read_channel_tool(call, brush, error));
    if (!flag_value(call, "radius") && !stroke->picks)
        return failure(error, SWARD_INVALID, "a stroke needs --radius METRES");
    TRY(read_number(call, "radius", &brush->radius_m, error));
    TRY(read_number(call, "strength", &brush->strength, error));
    TRY(read_number(call, "hardness", &brush->hardness, error));
    return brush_from_public(brush, &(struct brush){0}, error);
}

static const sward_point *points_of(const stroke *stroke, size_t *count)
{
    *count = stroke->points.size / sizeof(sward_point);
    return (const void *)stroke->points.data;
}

static bounds swept_between(sward_point a, sward_point b, double radius_m, double radius_y_m)
{
    return (bounds){
        {exact_min(a.x, b.x) - radius_m, exact_min(a.y, b.y) - radius_y_m, exact_min(a.z, b.z) - radius_m},
        {exact_max(a.x, b.x) + radius_m, exact_max(a.y, b.y) + radius_y_m, exact_max(a.z, b.z) + radius_m}};
}

static void note_paintable(void *found, const surface *sector, chunk_rect chunks)
{
    for (int32_t chunk = chunks.x0; chunk < chunks.x1; chunk++)
        *(bool *)found |= sector_mesh_of(sector->sector, (uint32_t)chunk)->mesh->paintable;
}

static bool has_paintable_in(const surface *sector, bounds box)
{
    bool found = false;
    surface_chunks_in(sector, box, note_paintable, &found);
    return found;
}

/* Roughly: a stroke that passes close by counts too. */
static bool stroke_nears(const stroke *stroke, const surface *surface)
{
    size_t count;
    const sward_point *points = points_of(stroke, &count);
    const bool on_sector = surface_is_sector(surface);
    const bounds whole = surface_bounds(surface);
    const double radius_m = stroke->picks && !on_sector ? 0 : stroke->brush.radius_m;
    for (size_t i = 0; i < count; i++) {
        const bounds swept =
            swept_between(points[i], points[i ? i - 1 : 0], radius_m, on_sector ? radius_m : UNBOUNDED);
        if (bounds_overlap(&swept, &whole) && (!on_sector || has_paintable_in(surface, swept)))
            return true;
    }
    return false;
}

static sward_status check_on_surface(const stroke *stroke, const surface *surface, sward_error *error)
{
    const char *name = surface->entity.name;
    const bounds box = surface_bounds(surface);
    if (surface_is_sector(surface) && stroke->lacks_heights)
        return failure(error, SWARD_INVALID,
                       "%s is a sector, whose brush is a sphere; give each point as X,Y,Z", name);
    if (stroke_nears(stroke, surface))
        return SWARD_OK;
    if (surface_is_sector(surface))
        return failure(
            error, SWARD_INVALID,
            "the stroke misses every paintable mesh of %s; \"sward mesh list\" says where they lie", name);
    return failure(error, SWARD_INVALID,
                   "the stroke misses %s, which lies from %g,%g to %g,%g in world metres", name, box.low[0],
                   box.low[2], box.high[0], box.high[2]);
}

/* The surface that the target names, or else the first terrain that the stroke is on. */
static sward_status find_painted(const invocation *call, const live *live, const stroke *stroke,
                                 const surface **found, sward_error *error)
{
    const level *level = live->scene->level;
    if (*call->surface) {
        TRY(live_surface(call, live, found, error));
        return check_on_surface(stroke, *found, error);
    }
    for (size_t i = 0; i < level_count(level, ENTITY_SURFACE); i++) {
        *found = level_surface_at(level, i);
        if (!surface_is_sector(*found) && stroke_nears(stroke, *found))
            return SWARD_OK;
    }
    return failure(error, SWARD_INVALID,
                   "the stroke is on no terrain; \"sward level show %s\" says where they lie%s", call->level,
                   level_count(level, ENTITY_MESH) > 0 ? ". A sector is painted by its name, as LEVEL/SECTOR"
                                                       : "");
}

/* Of the nearest triangle along any axis, within the brush's radius. */
static uint32_t preset_near(const sward_scene *scene, uint32_t sector, sward_point point, double radius_m)
{
    sward_hit nearest = {.distance_m = UNBOUNDED};
    for (int way = 0; way < 6; way++) {
        double direction[3] = {0};
        direction[way / 2] = way % 2 ? 1 : -1;
        sward_hit hit = {.size = sizeof hit};
        if (sward_scene_cast(scene, sector, (double[]){point.x, point.y, point.z}, direction, radius_m,
                             &hit) &&
            hit.distance_m < nearest.distance_m)
            nearest = hit;
    }
    return nearest.preset;
}

/* An empty texel keeps the selection, which is --preset. */
static sward_status pick(invocation *call, live *live, uint32_t surface, const stroke *stroke,
                         sward_error *error)
{
    const sward_point point = *(const sward_point *)stroke->points.data;
    const bool on_sector = sward_scene_is_sector(live->scene, surface);
    TRY(live_look(live, ground_view(point.x, point.z, on_sector ? stroke->brush.radius_m : 0), error));
    const uint32_t preset = on_sector ? preset_near(live->scene, surface, point, stroke->brush.radius_m)
                                      : sward_scene_preset_at(live->scene, surface, point.x, point.z);
    const char *under = sward_scene_name(live->scene, SWARD_KIND_PRESET, preset);
    call->reply =
        json_pack("{ss? sb}", "preset", under ? under : flag_value(call, "preset"), "empty", !under);
    return SWARD_OK;
}

static void on_event(void *user, const sward_scene *scene, const sward_event *event)
{
    (void)scene;
    stroke *stroke = user;
    if (event->type == SWARD_EVENT_DURABLE)
        stroke->sequence = event->sequence > stroke->sequence ? event->sequence : stroke->sequence;
    if (event->type == SWARD_EVENT_REFUSED && stroke->refusal.status == SWARD_OK)
        stroke->refusal = *event->error;
}

static sward_status paint(invocation *call, live *live, void *user, sward_error *error)
{
    stroke *stroke = user;
    size_t count;
    const sward_point *points = points_of(stroke, &count);
    const surface *surface;
    uint32_t preset = 0;
    TRY(find_painted(call, live, stroke, &surface, error));
    if (flag_value(call, "preset")) {
        TRY(sward_scene_find(live->scene, SWARD_KIND_PRESET, flag_value(call, "preset"), &preset, error));
        stroke->brush.value = (float)preset;
    }
    if (stroke->picks)
        return pick(call, live, surface->entity.id, stroke, error);

    TRY(sward_replica_paint(live->replica, *call->surface ? surface->entity.id : SWARD_EVERY_TERRAIN,
                            &stroke->brush, points, count, error));
    while (live_state(live).unsaved_edits > 0) {
        sward_error cause;
        if (sward_link_poll(live->link, 1000, &cause) != SWARD_OK && live_state(live).unsaved_edits > 0)
            return failure(error, cause.status, "%s; the stroke may or may not have been saved",
                           cause.message);
    }
    if (stroke->refusal.status != SWARD_OK)
        return failure(error, stroke->refusal.status, "%s%s", stroke->refusal.message,
                       stroke->sequence ? " (the rest of the stroke was painted)" : "");
    call->reply = json_pack("{sI sI}", "points", (json_int_t)count, "sequence", (json_int_t)stroke->sequence);
    return SWARD_OK;
}

sward_status run_paint(invocation *call, sward_error *error)
{
    stroke stroke = {.brush = sward_brush_defaults()};
    sward_status status = as_misuse(call, read_brush(call, &stroke, error));
    if (status == SWARD_OK)
        status = read_points(call, &stroke, error);
    if (status == SWARD_OK)
        status = with_live(call, on_event, paint, &stroke, error);
    buffer_free(&stroke.points);
    return status;
}
