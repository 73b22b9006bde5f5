/* A game's own painting of sectors.
 *
 * The runtime keeps the baked level beside the one that its scene shows, and needs no other record: a chunk
 * comes from the bake exactly while its texels are the same in both, and a saved mask is their difference. */
#include "runtime/runtime.h"

#include "edit/changes.h"
#include "edit/edit.h"
#include "runtime/saved_mask.h"

#include <string.h>

/* Each stroke is one whole edit, so none meets another that is open. */
#define ONLY_STROKE 1

typedef struct facet_comparison {
    const surface *was, *is;
    sward_channel channel;
    texel_rect texels;
} facet_comparison;

/* Facets share tiles, so a tile that differs is not enough. */
static bool part_is_alike(void *context, const tile_change *change)
{
    const facet_comparison *of = context;
    const texel_rect part = rect_intersection(of->texels, tile_texels(change->x, change->z));
    uint8_t was[TILE_SAMPLES], is[TILE_SAMPLES];
    read_control(of->was, of->channel, part, was);
    read_control(of->is, of->channel, part, is);
    return memcmp(was, is, rect_area(part)) == 0;
}

bool chunk_is_repainted(const surface *was, const surface *is, uint32_t number)
{
    if (was == is)
        return false;
    const placed_mesh *placed = sector_mesh_of(is->sector, number);
    const facet *facet = &mesh_facets(placed->mesh)[number - placed->first_chunk];
    facet_comparison of = {was, is, 0, facet_texels(placed->mesh, facet)};
    for (; of.channel < CONTROL_CHANNELS; of.channel++) {
        const layer *before = &was->channels[of.channel], *after = &is->channels[of.channel];
        if (channel_places(of.channel) && layer_exists(after) &&
            !layer_compare(layer_exists(before) ? before : NULL, after, tiles_under(of.texels), part_is_alike,
                           &of))
            return true;
    }
    return false;
}

/* The loaded chunks that a change reaches, once each. */
typedef struct staleness {
    sward_runtime *runtime;
    list chunks;
} staleness;

static void note_chunks(void *context, const surface *surface, chunk_rect chunks)
{
    staleness *stale = context;
    for (int32_t number = chunks.x0; number < chunks.x1; number++) {
        loaded_chunk *loaded =
            runtime_find_loaded(stale->runtime, (chunk_id){surface->entity.id, (uint32_t)number});
        if (loaded)
            list_append(&stale->chunks, &loaded->stale);
    }
}

/* Takes over `after`, which has every map that the scene has. */
static sward_status show(sward_runtime *runtime, level *after, sward_error *error)
{
    level *before = level_retain(runtime->scene.level);
    staleness stale = {.runtime = runtime};
    list_init(&stale.chunks);
    changed_chunks(before, after, note_chunks, &stale);
    scene_show(&runtime->scene, after);

    sward_status status = SWARD_OK;
    while (!list_is_empty(&stale.chunks)) {
        loaded_chunk *loaded = CONTAINER_OF(list_pop(&stale.chunks), loaded_chunk, stale);
        const uint32_t id = loaded->supply->surface->entity.id;
        if (chunk_is_repainted(level_surface(before, id), level_surface(after, id), loaded->number))
            runtime_redo(runtime, loaded, &status, error);
    }
    level_release(before);
    return status;
}

static sward_status put_stroke(buffer *edit, stroke_part part, const sward_point *points, size_t count,
                               sward_error *error)
{
    stroke_point converted[STROKE_PART_MAX_POINTS];
    part.points = converted;
    for (size_t first = 0; !part.ends; first += part.point_count - 1) {
        part.ends = count - first <= STROKE_PART_MAX_POINTS;
        part.point_count = part.ends ? count - first : STROKE_PART_MAX_POINTS;
        for (size_t i = 0; i < part.point_count; i++)
            TRY(stroke_point_from_public(points[first + i], &converted[i], error));
        edit_put_stroke(edit, &part);
    }
    return edit->failed ? out_of_memory(error) : SWARD_OK;
}

static sward_status put_strokes(buffer *edit, const level *level, uint32_t sector, const sward_brush *brush,
                                const sward_point *points, size_t count, sward_error *error)
{
    stroke_part part = {.stroke = ONLY_STROKE};
    TRY(brush_from_public(brush, &part.brush, error));
    if (brush->channel >= CONTROL_CHANNELS)
        return failure(error, SWARD_INVALID,
                       "a game paints density, height, dryness or wind; for a preset, lay a footprint");
    for (size_t i = 0; i < level_count(level, ENTITY_SURFACE); i++) {
        const surface *each = level_surface_at(level, i);
        if (!surface_is_sector(each) || (sector != 0 && sector != each->entity.id))
            continue;
        part.surface = each->entity.id;
        TRY(put_stroke(edit, part, points, count, error));
    }
    if (sector != 0 && part.surface == 0)
        return failure(error, SWARD_NOT_FOUND,
                       "the bake has no sector with id %u; on a terrain, lay a footprint", sector);
    return SWARD_OK;
}

sward_status sward_runtime_paint(sward_runtime *runtime, uint32_t sector, const sward_brush *brush,
                                 const sward_point *points, size_t count, sward_error *error)
{
    TRY(runtime_check_ready(runtime, error));
    buffer edit = {0};
    level *after = NULL;
    sward_status status = put_strokes(&edit, runtime->scene.level, sector, brush, points, count, error);
    if (status == SWARD_OK)
        status = edit_apply(runtime->scene.level, buffer_span(&edit), EDIT_FROM_DAEMON, &after, NULL, error);
    buffer_free(&edit);
    return status == SWARD_OK ? show(runtime, after, error) : status;
}

sward_status sward_runtime_save_mask(sward_runtime *runtime, const void **bytes, size_t *size,
                                     sward_error *error)
{
    TRY(runtime_check_ready(runtime, error));
    TRY(saved_mask_write(runtime->baked, runtime->scene.level, &runtime->saved, error));
    *bytes = runtime->saved.data;
    *size = runtime->saved.size;
    return SWARD_OK;
}

/* The baked level, with a neutral map wherever painting has made one. A listener then hears of the texels
 * that change, and not of a map that went. */
static sward_status wipe(const sward_runtime *runtime, level **wiped, sward_error *error)
{
    buffer edit = {0};
    for (size_t i = 0; i < level_count(runtime->scene.level, ENTITY_SURFACE); i++) {
        const surface *each = level_surface_at(runtime->scene.level, i);
        const layer *mask = &each->channels[SWARD_CHANNEL_DENSITY];
        if (surface_is_sector(each) && layer_exists(mask))
            edit_put_map(&edit, each->entity.id, SWARD_CHANNEL_DENSITY, mask->shape);
    }
    const sward_status status =
        edit.failed ? out_of_memory(error)
                    : edit_apply(runtime->baked, buffer_span(&edit), EDIT_FROM_DAEMON, wiped, NULL, error);
    buffer_free(&edit);
    return status;
}

sward_status sward_runtime_restore_mask(sward_runtime *runtime, const void *bytes, size_t size,
                                        uint32_t *skipped, sward_error *error)
{
    TRY(runtime_check_ready(runtime, error));
    level *restored = NULL;
    uint32_t unmatched = 0;
    TRY(wipe(runtime, &restored, error));
    const sward_status status = saved_mask_lay(&restored, (span){bytes, size}, &unmatched, error);
    if (status != SWARD_OK) {
        level_release(restored);
        return status;
    }
    if (skipped)
        *skipped = unmatched;
    return show(runtime, restored, error);
}
