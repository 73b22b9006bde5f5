/* The part of rehearsal.h that replays. */
#include "edit/rehearsal.h"

#include "edit/steps.h"

sward_status rehearsal_init(rehearsal *rehearsal, const marks *focus, sward_error *error)
{
    tile_pool_init(&rehearsal->pool);
    rehearsal->focus = focus;
    rehearsal->samples = level_new(&rehearsal->pool);
    rehearsal->settings = level_new(&rehearsal->pool);
    return rehearsal->samples && rehearsal->settings ? SWARD_OK : out_of_memory(error);
}

void rehearsal_free(rehearsal *rehearsal)
{
    level_release(rehearsal->samples);
    level_release(rehearsal->settings);
    tile_pool_free(&rehearsal->pool);
}

static bool is_entity_step(step_type type)
{
    return type == STEP_CREATE || type == STEP_SET || type == STEP_ATTACH || type == STEP_REMOVE;
}

/* What a step is about. A stroke finds its surfaces as it is applied, so it has no target. */
static mark target_of(step step)
{
    mark target = {.kind = ENTITY_SURFACE, .channel = MARK_SETTINGS};
    if (is_entity_step(step.type))
        target.kind = take_u8(&step.body);
    target.id = take_u32(&step.body);
    if (!is_entity_step(step.type))
        target.channel = take_u8(&step.body);
    return target;
}

static bool has_sector(const level *level)
{
    for (size_t i = 0; i < level_count(level, ENTITY_SURFACE); i++)
        if (surface_is_sector(level_surface_at(level, i)))
            return true;
    return false;
}

/* Meshes come, move and go as they really did, whatever counts. */
static bool bears_on_meshes(const level *samples, step_type type, uint32_t id)
{
    return level_mesh(samples, id) ? type != STEP_CREATE : type == STEP_CREATE && has_sector(samples);
}

static bool bears_on_samples(const rehearsal *rehearsal, const step *step, bool counts)
{
    if (step->type == STEP_STROKE || step->type == STEP_END_STROKE)
        return counts;
    const mark target = target_of(*step);
    if (target.kind == ENTITY_MESH)
        return bears_on_meshes(rehearsal->samples, step->type, target.id);
    if (target.kind != ENTITY_SURFACE || !marks_reach_samples(rehearsal->focus, target.id))
        return false;
    if (step->type == STEP_CREATE)
        return counts;
    if (!level_surface(rehearsal->samples, target.id))
        return false;
    if (step->type == STEP_MAP)
        return false; /* its mark has made it */
    if (is_entity_step(step->type))
        return counts || step->type == STEP_SET;
    /* The channels of a map are made together, so all of them keep their shapes. */
    return counts && (step->type == STEP_LAYER ||
                      marks_find(rehearsal->focus, ENTITY_SURFACE, target.id, target.channel));
}

static bool bears_on_settings(const rehearsal *rehearsal, const step *step, bool counts)
{
    const mark target = target_of(*step);
    return counts && is_entity_step(step->type) &&
           marks_find(rehearsal->focus, target.kind, target.id, MARK_SETTINGS);
}

/* The edit that first made a map may be left out, so the next one makes it, at the size that it really had.
 */
static sward_status make_maps(editing *editing, const marks *touched, sward_error *error)
{
    marks_for_each (each, touched) {
        const surface *shared =
            each->channel < PAINTED_CHANNELS ? level_surface(editing->draft, each->id) : NULL;
        if (!shared || each->breaks || layer_exists(&shared->channels[each->channel]))
            continue;
        entity *owned;
        TRY(editing_own(editing, ENTITY_SURFACE, each->id, &owned, error));
        TRY(editing_make_map(editing, (surface *)owned, each->channel, each->shape, error));
    }
    return SWARD_OK;
}

/* A stroke that does not count may have been open at the checkpoint, somewhere else. */
static sward_status end_strokes(editing *editing, span edit, sward_error *error)
{
    stroke_part part;
    for (reader in = reader_of(edit); edit_next_stroke(&in, &part);)
        if (part.ends)
            TRY(editing_end_stroke(editing, part.stroke, error));
    return SWARD_OK;
}

sward_status rehearse(rehearsal *rehearsal, span edit, const marks *touched, bool counts, sward_error *error)
{
    editing samples = {.draft = rehearsal->samples, .source = EDIT_FROM_DAEMON, .focus = rehearsal->focus};
    editing settings = {.draft = rehearsal->settings, .source = EDIT_FROM_DAEMON, .focus = rehearsal->focus};
    TRY(counts ? make_maps(&samples, touched, error) : end_strokes(&samples, edit, error));
    reader in = reader_of(edit);
    for (step next; edit_next_step(&in, &next);) {
        step again = next;
        if (bears_on_samples(rehearsal, &next, counts))
            TRY(editing_apply_step(&samples, &next, error));
        if (bears_on_settings(rehearsal, &again, counts))
            TRY(editing_apply_step(&settings, &again, error));
    }
    return in.failed ? step_malformed(error, "a step of an edit") : SWARD_OK;
}
