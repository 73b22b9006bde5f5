/* The part of edit.h that applies steps. */
#include "edit/steps.h"

#include <string.h>

#define ARTISTS (1U << EDIT_FROM_ARTIST | 1U << EDIT_FROM_REPLAY)
#define UPLOADS (1U << EDIT_FROM_UPLOAD)

static const struct {
    step_function *apply;
    unsigned open_to; /* a bit for each source but the daemon, which may use any */
} steps[STEP_TYPE_END] = {
    [STEP_STROKE] = {step_stroke, ARTISTS},
    [STEP_TEXELS] = {step_texels, ARTISTS},
    [STEP_CREATE] = {step_create, UPLOADS},
    [STEP_SET] = {step_set, UPLOADS},
    [STEP_ATTACH] = {step_attach, UPLOADS},
    [STEP_REMOVE] = {step_remove, 0},
    [STEP_LAYER] = {step_layer, UPLOADS},
    [STEP_TILES] = {step_tiles, UPLOADS},
    [STEP_WASHES] = {step_washes, 0},
    [STEP_END_STROKE] = {step_end_stroke, 0},
    [STEP_MAP] = {step_map, 0},
    [STEP_PAGE] = {step_page, 0},
};

bool edit_next_step(reader *edit, step *step)
{
    if (edit->left == 0)
        return false;
    step->type = take_u8(edit);
    step->body = reader_of(take_section(edit));
    return !edit->failed;
}

sward_status editing_apply_step(editing *editing, step *step, sward_error *error)
{
    const step_type type = step->type;
    if (type >= STEP_TYPE_END || !steps[type].apply)
        return failure(error, SWARD_UNSUPPORTED, "an edit has a step of type %u, which this version lacks",
                       type);
    if (editing->source != EDIT_FROM_DAEMON && !(steps[type].open_to >> editing->source & 1))
        return failure(error, SWARD_FORBIDDEN, "%s, but not a step of type %u",
                       editing_by_artist(editing) ? "a client may send strokes and texels"
                                                  : "a description may build a level",
                       type);
    TRY(editing_spend(editing, TILE_SAMPLES, error));
    TRY(steps[type].apply(editing, &step->body, error));
    return reader_finished(&step->body) ? SWARD_OK : step_malformed(error, "a step of an edit");
}

static sward_status apply_steps(editing *editing, span edit, sward_error *error)
{
    reader in = reader_of(edit);
    for (step next; edit_next_step(&in, &next);)
        TRY(editing_apply_step(editing, &next, error));
    return in.failed ? step_malformed(error, "a step of an edit") : SWARD_OK;
}

/* What a preset map holds, and what its open strokes could still make it hold. False if tiles are evicted. */
static bool exact_palette(const surface *surface, palette *exact)
{
    const wash_stack *stack = surface->washes[SWARD_CHANNEL_PRESETS];
    for (size_t i = 0; stack && i < stack->count; i++)
        if (stack->washes[i].tool == SWARD_TOOL_PAINT || stack->washes[i].tool == SWARD_TOOL_EMPTY_ONLY)
            palette_add(exact, stack->washes[i].value);
    return palette_add_map(exact, stack ? &stack->base : &surface->channels[SWARD_CHANNEL_PRESETS]);
}

/* A palette only grows while artists paint, so it can name presets that have since been erased. Before that
 * gets an edit refused, the map is read to see what it really holds. */
static sward_status tighten_palettes(editing *editing, sward_error *error)
{
    for (size_t i = 0; i < level_count(editing->draft, ENTITY_SURFACE); i++) {
        const surface *surface = level_surface_at(editing->draft, i);
        if (!layer_exists(&surface->channels[SWARD_CHANNEL_PRESETS]) ||
            surface_check_presets(surface, editing->draft, NULL) == SWARD_OK)
            continue;
        palette exact = {0};
        if (!exact_palette(surface, &exact))
            return tiles_not_ready(error);
        entity *owned;
        TRY(editing_own(editing, ENTITY_SURFACE, surface->entity.id, &owned, error));
        TRY(entity_attach(owned, SURFACE_PALETTE, (span){exact.bits, sizeof exact}, error));
    }
    return SWARD_OK;
}

static sward_status seal(editing *editing, const level *before, sward_error *error)
{
    const sward_status status = level_seal(editing->draft, before, error);
    if (status != SWARD_CONFLICT && status != SWARD_TOO_LARGE)
        return status;
    TRY(tighten_palettes(editing, error));
    return level_seal(editing->draft, before, error);
}

sward_status edit_apply(const level *before, span edit, edit_source source, level **after, marks *touched,
                        sward_error *error)
{
    editing editing = {.draft = level_draft(before), .source = source, .touched = touched};
    if (!editing.draft)
        return out_of_memory(error);
    sward_status status = apply_steps(&editing, edit, error);
    if (status == SWARD_OK)
        status = seal(&editing, before, error);
    if (status == SWARD_OK && touched && touched->items.failed)
        status = out_of_memory(error);
    if (status == SWARD_OK)
        *after = editing.draft;
    else
        level_release(editing.draft);
    return status;
}

sward_status edit_advance(level **current, span edit, edit_source source, sward_error *error)
{
    level *next;
    TRY(edit_apply(*current, edit, source, &next, NULL, error));
    level_release(*current);
    *current = next;
    return SWARD_OK;
}

sward_status editing_own(editing *editing, entity_kind kind, uint32_t id, entity **owned, sward_error *error)
{
    if (!catalog_find(editing->draft->catalogs[kind], id))
        return failure(error, SWARD_NOT_FOUND, "the level has no %s with id %u", entity_classes[kind]->noun,
                       id);
    *owned = catalog_own(&editing->draft->catalogs[kind], id);
    return *owned ? SWARD_OK : out_of_memory(error);
}

sward_status editing_note_id(editing *editing, uint32_t id, sward_error *error)
{
    if (id <= level_world(editing->draft)->last_id)
        return SWARD_OK;
    entity *owned;
    TRY(editing_own(editing, ENTITY_WORLD, WORLD_ID, &owned, error));
    ((world *)owned)->last_id = id;
    return SWARD_OK;
}

sward_status editing_spend(editing *editing, uint64_t texels, sward_error *error)
{
    editing->work += texels;
    if (editing->source != EDIT_FROM_ARTIST || editing->work <= EDIT_MAX_WORK)
        return SWARD_OK;
    return failure(
        error, SWARD_TOO_LARGE,
        "the edit would visit more than %llu texels; use a smaller brush, or points that are closer together",
        (unsigned long long)EDIT_MAX_WORK);
}

void editing_touch(editing *editing, const surface *surface, sward_channel channel, tile_rect tiles,
                   bool breaks)
{
    if (editing->touched)
        marks_add(editing->touched, &(mark){ENTITY_SURFACE, (uint8_t)channel, surface->entity.id, breaks,
                                            tiles, surface->channels[channel].shape});
}

void editing_touch_settings(editing *editing, const entity *entity, bool breaks)
{
    if (editing->touched)
        marks_add(editing->touched, &(mark){.kind = (uint8_t)entity->kind,
                                            .channel = MARK_SETTINGS,
                                            .id = entity->id,
                                            .breaks = breaks});
}

tile_rect editing_tiles(const editing *editing, const surface *surface, sward_channel channel)
{
    if (!editing->focus)
        return EVERY_TILE;
    const mark *wanted = marks_find(editing->focus, ENTITY_SURFACE, surface->entity.id, channel);
    return wanted && layer_exists(&surface->channels[channel]) ? wanted->tiles : (tile_rect){0};
}

palette palette_of_both(const surface *a, const surface *b)
{
    palette both = surface_palette(a);
    const palette other = surface_palette(b);
    for (size_t i = 0; i < sizeof both.bits; i++)
        both.bits[i] |= other.bits[i];
    return both;
}

sward_status editing_add_presets(const editing *editing, surface *surface, span bytes, sward_error *error)
{
    const palette before = surface_palette(surface);
    palette after = before;
    for (size_t i = 0; i < bytes.size; i++)
        palette_add(&after, bytes.data[i]);
    if (memcmp(&before, &after, sizeof after) == 0)
        return SWARD_OK;
    for (uint32_t byte = 1; byte <= UINT8_MAX && !editing->focus; byte++)
        if (palette_has(&after, byte) && !palette_has(&before, byte) && !level_preset(editing->draft, byte))
            return failure(error, SWARD_NOT_FOUND, "the level has no preset with byte %u", byte);
    return entity_attach(&surface->entity, SURFACE_PALETTE, (span){after.bits, sizeof after}, error);
}

void surface_make_map(surface *surface, sward_channel channel, layer_shape shape)
{
    layer_reset(&surface->channels[channel], shape);
    for (sward_channel each = 0; channel < CONTROL_CHANNELS && each < CONTROL_CHANNELS; each++) {
        shape.fill = shape.width > 0 ? surface_neutral(surface, each) : 0;
        layer_reset(&surface->channels[each], shape);
    }
}

sward_status editing_open_map(editing *editing, surface *surface, sward_channel channel, sward_error *error)
{
    if (channel < CONTROL_CHANNELS && surface->map_linked && editing_by_artist(editing))
        return failure(
            error, SWARD_FORBIDDEN,
            "the control map of \"%s\" is linked to a file; make an editable copy with \"sward map copy\"",
            surface->entity.name);
    return editing_make_map(editing, surface, channel, surface_map_shape(surface, channel), error);
}

sward_status editing_make_map(editing *editing, surface *surface, sward_channel channel, layer_shape shape,
                              sward_error *error)
{
    if (layer_exists(&surface->channels[channel]))
        return SWARD_OK;
    surface_make_map(surface, channel, shape);
    editing_touch(editing, surface, channel, (tile_rect){0}, false);
    if (channel == SWARD_CHANNEL_PRESETS) {
        TRY(entity_attach(&surface->entity, SURFACE_PALETTE, (span){0}, error));
        return editing_add_presets(editing, surface, (span){&shape.fill, 1}, error);
    }
    const int64_t last_id = level_world(editing->draft)->last_id;
    surface->map_id = last_id + (last_id < UINT32_MAX);
    return editing_note_id(editing, (uint32_t)surface->map_id, error);
}
