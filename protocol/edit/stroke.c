/* The step that paints. model/wash.h explains how open strokes are kept. */
#include "base/exact.h"
#include "edit/steps.h"
#include "model/terrain.h"

#include <string.h>

/* For the limit on work, whose unit is finding one texel's coverage. */
#define LAYINGS_PER_VISIT 8
#define VISITS_PER_SURFACE 64

/* One part of a stroke, on one surface. */
typedef struct painting {
    editing *editing;
    surface *surface;
    sward_channel channel;
    wash_stack *stack;
    wash *wash;
    uint64_t texels_laid;
    bool tiles_missing; /* the work goes on, so that all of them are wanted at once */
} painting;

/* Where the texels' centres are along one axis, in brush units. */
typedef struct texel_axis {
    int64_t origin, size, count;
} texel_axis;

static texel_axis texel_axis_of(const surface *surface, layer_shape shape, int axis)
{
    return (texel_axis){exact_round(surface->origin[2 * axis] * BRUSH_UNITS_PER_M),
                        exact_round(surface->size_m[axis] * BRUSH_UNITS_PER_M),
                        axis == 0 ? shape.width : shape.height};
}

static int64_t texel_centre(texel_axis axis, int32_t texel)
{
    return axis.origin + ((2 * (int64_t)texel + 1) * axis.size + axis.count) / (2 * axis.count);
}

static int32_t texel_at(texel_axis axis, int64_t position)
{
    const int64_t texel = (position - axis.origin) * axis.count / axis.size;
    return (int32_t)(position < axis.origin ? -1 : texel > axis.count ? axis.count : texel);
}

typedef struct texel_grid {
    texel_axis x, z;
    int64_t half_diagonal; /* no place is further than this from a texel's centre */
} texel_grid;

static texel_grid texel_grid_of(const surface *surface, sward_channel channel)
{
    const layer_shape shape = surface_map_shape(surface, channel);
    texel_grid grid = {texel_axis_of(surface, shape, 0), texel_axis_of(surface, shape, 1), 0};
    const double width = (double)grid.x.size / (double)grid.x.count;
    const double depth = (double)grid.z.size / (double)grid.z.count;
    grid.half_diagonal = exact_ceil(exact_sqrt(width * width + depth * depth) / 2) + 2;
    return grid;
}

static texel_rect texels_near(const texel_grid *grid, const sweep *sweep)
{
    const int64_t reach = sweep_reach(sweep);
    const stroke_point a = sweep->from;
    const stroke_point b = sweep->to;
    const texel_rect near = {
        texel_at(grid->x, min_i32(a.x, b.x) - reach),
        texel_at(grid->z, min_i32(a.z, b.z) - reach),
        texel_at(grid->x, max_i32(a.x, b.x) + reach) + 1,
        texel_at(grid->z, max_i32(a.z, b.z) + reach) + 1,
    };
    return rect_intersection(near, (texel_rect){0, 0, (int32_t)grid->x.count, (int32_t)grid->z.count});
}

static size_t sweep_count(const stroke_part *part)
{
    return part->point_count > 1 ? part->point_count - 1 : part->point_count;
}

static sweep sweep_at(const stroke_part *part, size_t index, const texel_grid *grid)
{
    return sweep_between(&part->brush, part->points[index], part->points[index + (part->point_count > 1)],
                         grid->half_diagonal);
}

/* Lays a wash over `texels` of one tile of samples. */
static void lay_wash(painting *painting, const wash *wash, int32_t tile_x, int32_t tile_z, texel_rect texels,
                     uint8_t *samples)
{
    texels = rect_intersection(texels, wash->texels);
    tile *covering = rect_is_empty(texels) ? NULL : layer_tile(&wash->coverage, tile_x, tile_z);
    if (!covering)
        return;
    const uint16_t *coverage = (const void *)tile_use(covering);
    if (!coverage) {
        painting->tiles_missing = true;
        return;
    }
    painting->texels_laid += rect_area(texels);
    const bool presets = painting->channel == SWARD_CHANNEL_PRESETS;
    for (int32_t z = texels.z0; z < texels.z1; z++) {
        const size_t first = rect_index(tile_texels(tile_x, tile_z), texels.x0, z);
        for (size_t i = first; i < first + rect_width(texels); i++)
            samples[i] = presets ? brush_choose(samples[i], wash->tool, wash->value, coverage[i])
                                 : brush_blend(samples[i], wash->value, coverage[i]);
    }
}

/* Makes `texels` of one tile of the channel again, from the base and every wash. */
static sward_status composite(painting *painting, int32_t tile_x, int32_t tile_z, texel_rect texels,
                              sward_error *error)
{
    layer *channel = &painting->surface->channels[painting->channel];
    uint8_t samples[TILE_SAMPLES], base[TILE_SAMPLES];
    const bool has_samples = layer_get_samples(channel, tile_x, tile_z, samples);
    if (!layer_get_samples(&painting->stack->base, tile_x, tile_z, base) || !has_samples) {
        painting->tiles_missing = true;
        return SWARD_OK;
    }
    for (int32_t z = texels.z0; z < texels.z1; z++) {
        const size_t first = rect_index(tile_texels(tile_x, tile_z), texels.x0, z);
        memcpy(samples + first, base + first, rect_width(texels));
    }
    for (size_t i = 0; i < painting->stack->count; i++)
        lay_wash(painting, &painting->stack->washes[i], tile_x, tile_z, texels, samples);
    return layer_set_samples(channel, painting->editing->draft->pool, tile_x, tile_z, samples, error);
}

/* Raises the coverage of `texels`, and returns those that rose. */
static texel_rect cover(const texel_grid *grid, const sweep *sweep, texel_rect tile, texel_rect texels,
                        uint16_t *coverage)
{
    int64_t centres_x[TILE_SIDE];
    for (int32_t x = texels.x0; x < texels.x1; x++)
        centres_x[x - tile.x0] = texel_centre(grid->x, x);

    texel_rect raised = {0};
    for (int32_t z = texels.z0; z < texels.z1; z++) {
        const int64_t centre_z = texel_centre(grid->z, z);
        for (int32_t x = texels.x0; x < texels.x1; x++) {
            const uint16_t covered = sweep_coverage(sweep, centres_x[x - tile.x0], centre_z);
            uint16_t *kept = &coverage[rect_index(tile, x, z)];
            if (covered > *kept) {
                *kept = covered;
                raised = rect_union(raised, (texel_rect){x, z, x + 1, z + 1});
            }
        }
    }
    return raised;
}

static sward_status sweep_tile(painting *painting, const texel_grid *grid, const sweep *sweep, int32_t tile_x,
                               int32_t tile_z, sward_error *error)
{
    const texel_rect tile = tile_texels(tile_x, tile_z);
    const texel_rect texels = rect_intersection(tile, texels_near(grid, sweep));
    const int64_t extent = (int64_t)(TILE_SIDE + 1) * grid->half_diagonal;
    if (!sweep_passes(sweep, texel_centre(grid->x, (texels.x0 + texels.x1) / 2),
                      texel_centre(grid->z, (texels.z0 + texels.z1) / 2),
                      sweep_reach(sweep) + (extent < INT32_MAX / 2 ? extent : INT32_MAX / 2)))
        return editing_spend(painting->editing, 1, error);
    TRY(editing_spend(painting->editing, TILE_SAMPLES, error));

    wash *wash = painting->wash;
    uint16_t coverage[TILE_SAMPLES];
    if (!layer_get_samples(&wash->coverage, tile_x, tile_z, coverage)) {
        painting->tiles_missing = true;
        return SWARD_OK;
    }
    const texel_rect raised = cover(grid, sweep, tile, texels, coverage);
    if (rect_is_empty(raised))
        return SWARD_OK;
    wash->texels = rect_union(wash->texels, raised);
    editing_touch(painting->editing, painting->surface, painting->channel, tiles_under(raised), false);
    TRY(layer_set_samples(&wash->coverage, painting->editing->draft->pool, tile_x, tile_z, coverage, error));
    painting->texels_laid = 0;
    TRY(composite(painting, tile_x, tile_z, raised, error));
    return editing_spend(painting->editing, painting->texels_laid / LAYINGS_PER_VISIT, error);
}

static sward_status sweep_all(painting *painting, const stroke_part *part, sward_error *error)
{
    const texel_grid grid = texel_grid_of(painting->surface, painting->channel);
    const tile_rect wanted = editing_tiles(painting->editing, painting->surface, painting->channel);
    for (size_t i = 0; i < sweep_count(part); i++) {
        const sweep sweep = sweep_at(part, i, &grid);
        const tile_rect tiles = rect_intersection(tiles_under(texels_near(&grid, &sweep)), wanted);
        for (int32_t z = tiles.z0; z < tiles.z1; z++)
            for (int32_t x = tiles.x0; x < tiles.x1; x++)
                TRY(sweep_tile(painting, &grid, &sweep, x, z, error));
    }
    return SWARD_OK;
}

typedef struct drying {
    painting *painting;
    sward_status status;
    sward_error *error;
} drying;

static bool dry_tile(void *context, const tile_change *covered)
{
    drying *drying = context;
    painting *painting = drying->painting;
    uint8_t samples[TILE_SAMPLES];
    if (!layer_get_samples(&painting->stack->base, covered->x, covered->z, samples)) {
        painting->tiles_missing = true;
        return true;
    }
    lay_wash(painting, &painting->stack->washes[0], covered->x, covered->z,
             tile_texels(covered->x, covered->z), samples);
    drying->status = layer_set_samples(&painting->stack->base, painting->editing->draft->pool, covered->x,
                                       covered->z, samples, drying->error);
    return drying->status == SWARD_OK;
}

static sward_status dry_washes(painting *painting, sward_error *error)
{
    wash_stack *stack = painting->stack;
    bool any_open = false;
    for (size_t i = 0; i < stack->count; i++)
        any_open = any_open || !stack->washes[i].ended;
    if (!any_open) {
        wash_stack_release(stack);
        painting->surface->washes[painting->channel] = NULL;
        return SWARD_OK;
    }
    while (stack->count > 0 && (stack->washes[0].ended || stack->count > WASHES_MAX)) {
        drying drying = {painting, SWARD_OK, error};
        layer_compare(NULL, &stack->washes[0].coverage, RECT_EVERYWHERE, dry_tile, &drying);
        TRY(drying.status);
        layer_free(&stack->washes[0].coverage);
        memmove(stack->washes, stack->washes + 1, --stack->count * sizeof(wash));
    }
    return SWARD_OK;
}

static const wash *find_wash(const wash_stack *stack, uint64_t stroke)
{
    for (size_t i = 0; stack && i < stack->count; i++)
        if (stack->washes[i].stroke == stroke && !stack->washes[i].ended)
            return &stack->washes[i];
    return NULL;
}

static sward_status open_wash(painting *painting, const stroke_part *part, sward_error *error)
{
    surface *surface = painting->surface;
    const sward_channel channel = painting->channel;
    const brush *brush = &part->brush;
    const bool presets = channel == SWARD_CHANNEL_PRESETS;
    if (presets && (brush->tool == SWARD_TOOL_PAINT || brush->tool == SWARD_TOOL_EMPTY_ONLY))
        TRY(editing_add_presets(painting->editing, surface, (span){&brush->value, 1}, error));

    painting->stack = wash_stack_own(&surface->washes[channel], &surface->channels[channel]);
    if (!painting->stack)
        return out_of_memory(error);
    const wash *open = find_wash(painting->stack, part->stroke);
    const uint8_t value =
        brush->tool == SWARD_TOOL_RESTORE && !presets ? surface_neutral(surface, channel) : brush->value;
    painting->wash = open ? &painting->stack->washes[open - painting->stack->washes]
                          : wash_stack_push(painting->stack, part->stroke, brush->tool, value);
    painting->wash->ended = part->ends;
    return SWARD_OK;
}

static bool part_touches(const surface *surface, const stroke_part *part)
{
    const texel_grid grid = texel_grid_of(surface, part->brush.channel);
    for (size_t i = 0; i < sweep_count(part); i++) {
        const sweep sweep = sweep_at(part, i, &grid);
        if (!rect_is_empty(texels_near(&grid, &sweep)))
            return true;
    }
    return false;
}

static sward_status paint_surface(editing *editing, const surface *shared, const stroke_part *part,
                                  sward_error *error)
{
    painting painting = {.editing = editing, .channel = part->brush.channel};
    if (rect_is_empty(editing_tiles(editing, shared, painting.channel)))
        return SWARD_OK;
    const wash_stack *stack = shared->washes[painting.channel];
    TRY(editing_spend(editing, VISITS_PER_SURFACE + 4 * part->point_count + (stack ? 4 * stack->count : 0),
                      error));
    const bool touches = part_touches(shared, part);

    /* A stroke takes its place in the order as it begins, also on the terrains that it has not reached. */
    const bool begun = find_wash(stack, part->stroke) != NULL;
    const bool paintable = layer_exists(&shared->channels[painting.channel]) && !shared->map_linked &&
                           painting.channel != SWARD_CHANNEL_PRESETS;
    if (!touches && !(begun ? part->ends : paintable && !part->ends))
        return SWARD_OK;

    entity *owned;
    TRY(editing_own(editing, ENTITY_SURFACE, shared->entity.id, &owned, error));
    painting.surface = (surface *)owned;
    if (touches)
        TRY(editing_open_map(editing, painting.surface, painting.channel, error));
    TRY(open_wash(&painting, part, error));
    TRY(sweep_all(&painting, part, error));
    TRY(dry_washes(&painting, error));
    return painting.tiles_missing ? tiles_not_ready(error) : SWARD_OK;
}

static sward_status take_stroke_head(reader *in, stroke_part *part, sward_error *error)
{
    part->surface = take_u32(in);
    part->stroke = take_u64(in);
    TRY(take_brush(in, &part->brush, error));
    const uint8_t ends = take_u8(in);
    part->ends = ends;
    part->rest = *in;
    return in->failed || ends > 1 ? step_malformed(error, "a stroke") : SWARD_OK;
}

bool edit_next_stroke(reader *edit, stroke_part *part)
{
    for (step next; edit_next_step(edit, &next);) {
        if (next.type == STEP_STROKE)
            return take_stroke_head(&next.body, part, NULL) == SWARD_OK;
        if (next.type == STEP_END_STROKE) {
            *part = (stroke_part){.stroke = take_u64(&next.body), .ends = true};
            return !next.body.failed;
        }
    }
    return false;
}

sward_status editing_end_stroke(editing *editing, uint64_t stroke, sward_error *error)
{
    stroke_part last = {.stroke = stroke, .ends = true};
    for (size_t i = 0; i < level_count(editing->draft, ENTITY_SURFACE); i++)
        for (last.brush.channel = 0; last.brush.channel < PAINTED_CHANNELS; last.brush.channel++)
            TRY(paint_surface(editing, level_surface_at(editing->draft, i), &last, error));
    return SWARD_OK;
}

sward_status step_end_stroke(editing *editing, reader *in, sward_error *error)
{
    return editing_end_stroke(editing, take_u64(in), error);
}

sward_status step_stroke(editing *editing, reader *in, sward_error *error)
{
    stroke_point points[STROKE_PART_MAX_POINTS];
    stroke_part part = {.points = points};
    TRY(take_stroke_head(in, &part, error));
    for (; in->left > 0; part.point_count++) {
        if (part.point_count == STROKE_PART_MAX_POINTS)
            return failure(error, SWARD_TOO_LARGE, "a part of a stroke may have at most %d points",
                           STROKE_PART_MAX_POINTS);
        TRY(take_stroke_point(in, &points[part.point_count], error));
    }

    if (part.surface != EVERY_SURFACE) {
        const surface *surface = level_surface(editing->draft, part.surface);
        if (!surface && !editing->focus)
            return failure(error, SWARD_NOT_FOUND, "the level has no surface with id %u", part.surface);
        return surface ? paint_surface(editing, surface, &part, error) : SWARD_OK;
    }
    for (size_t i = 0; i < level_count(editing->draft, ENTITY_SURFACE); i++)
        TRY(paint_surface(editing, level_surface_at(editing->draft, i), &part, error));
    return SWARD_OK;
}
