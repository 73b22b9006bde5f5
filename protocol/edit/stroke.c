/* The step that paints. model/wash.h explains how open strokes are kept. */
#include "edit/painting.h"
#include "model/sector.h"

#include <string.h>

/* For the limit on work, whose unit is finding one texel's coverage. */
#define LAYINGS_PER_VISIT 8
#define VISITS_PER_SURFACE 64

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

bool painting_read_coverage(painting *painting, int32_t tile_x, int32_t tile_z, uint16_t *coverage)
{
    const bool read = layer_get_samples(&painting->wash->coverage, tile_x, tile_z, coverage);
    painting->tiles_missing |= !read;
    return read;
}

sward_status painting_write_coverage(painting *painting, texel_rect raised, const uint16_t *coverage,
                                     sward_error *error)
{
    if (rect_is_empty(raised))
        return SWARD_OK;
    const tile_rect tile = tiles_under(raised);
    wash *wash = painting->wash;
    wash->texels = rect_union(wash->texels, raised);
    editing_touch(painting->editing, painting->surface, painting->channel, tile, false);
    TRY(layer_set_samples(&wash->coverage, painting->editing->draft->pool, tile.x0, tile.z0, coverage,
                          error));
    painting->texels_laid = 0;
    TRY(composite(painting, tile.x0, tile.z0, raised, error));
    return editing_spend(painting->editing, painting->texels_laid / LAYINGS_PER_VISIT, error);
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

static sward_status paint_surface(editing *editing, const surface *shared, const stroke_part *part,
                                  sward_error *error)
{
    painting painting = {.editing = editing, .channel = part->brush.channel};
    if (rect_is_empty(editing_tiles(editing, shared, painting.channel)))
        return SWARD_OK;
    const wash_stack *stack = shared->washes[painting.channel];
    TRY(editing_spend(editing, VISITS_PER_SURFACE + 4 * part->point_count + (stack ? 4 * stack->count : 0),
                      error));
    const bool touches = (surface_is_sector(shared) ? sector_is_touched : terrain_is_touched)(shared, part);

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
    TRY((surface_is_sector(painting.surface) ? sector_sweep : terrain_sweep)(&painting, part, error));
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

    if (part.surface != EVERY_TERRAIN) {
        TRY(level_place_meshes(editing->draft, error));
        const surface *surface = level_surface(editing->draft, part.surface);
        if (!surface && !editing->focus)
            return failure(error, SWARD_NOT_FOUND, "the level has no surface with id %u", part.surface);
        return surface ? paint_surface(editing, surface, &part, error) : SWARD_OK;
    }
    /* Points are for terrains alone, but a stroke that has been on a sector ends there too. */
    for (size_t i = 0; i < level_count(editing->draft, ENTITY_SURFACE); i++)
        if (!surface_is_sector(level_surface_at(editing->draft, i)) || (part.ends && part.point_count == 0))
            TRY(paint_surface(editing, level_surface_at(editing->draft, i), &part, error));
    return SWARD_OK;
}
