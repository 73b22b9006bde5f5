#include "replica/prediction.h"

#include "edit/changes.h"
#include "edit/describe.h"

typedef struct sketch {
    level *before, *after;
    uint64_t stroke;
    bool open, refused;
    uint64_t first_batch, last_batch;
    bool applied;      /* its last batch is, */
    uint64_t sequence; /* as this edit or an earlier one */
} sketch;

static sketch *sketches_of(const prediction *prediction, size_t *count)
{
    *count = prediction->sketches.size / sizeof(sketch);
    return (void *)prediction->sketches.data;
}

static void sketch_free(sketch *sketch)
{
    level_release(sketch->before);
    level_release(sketch->after);
}

void prediction_free(prediction *prediction)
{
    size_t count;
    for (sketch *each = sketches_of(prediction, &count); count-- > 0; each++)
        sketch_free(each);
    buffer_free(&prediction->sketches);
    level_release(prediction->confirmed);
}

/* --- Laying what differs between two levels over a third --- */

typedef struct tracing {
    const level *before, *beneath;
    buffer edit;
} tracing;

static void read_or_neutral(const surface *surface, sward_channel channel, layer_shape shape,
                            texel_rect texels, uint8_t *samples)
{
    const layer *own = &surface->channels[channel];
    layer_read(layer_exists(own) ? own : &(layer){.shape = shape}, texels, samples);
}

static void trace_texels(void *context, const surface *after, sward_channel channel, texel_rect texels)
{
    tracing *tracing = context;
    const layer_shape shape = after->channels[channel].shape;
    const surface *before = surface_predecessor(tracing->before, after);
    const surface *beneath = surface_predecessor(tracing->beneath, after);
    if (!before || !beneath || channel >= PAINTED_CHANNELS || rect_area(texels) > TILE_SAMPLES ||
        !layer_shape_equal(surface_map_shape(beneath, channel), shape))
        return;
    uint8_t was[TILE_SAMPLES], is[TILE_SAMPLES];
    uint8_t *shown = edit_put_texels(&tracing->edit, after->entity.id, channel, texels, SAMPLE_U8);
    if (!shown)
        return;
    read_or_neutral(before, channel, shape, texels, was);
    read_or_neutral(after, channel, shape, texels, is);
    read_or_neutral(beneath, channel, shape, texels, shown);
    for (size_t i = 0; i < rect_area(texels); i++)
        shown[i] = is[i] != was[i] ? is[i] : shown[i];
}

/* On a failure, `*beneath` stays as it is. */
static void trace(level **beneath, const level *before, const level *after)
{
    tracing tracing = {before, *beneath, {0}};
    changed_texels(before, after, trace_texels, &tracing);
    if (tracing.edit.size > 0 && !tracing.edit.failed)
        edit_advance(beneath, buffer_span(&tracing.edit), EDIT_FROM_REPLAY, NULL);
    buffer_free(&tracing.edit);
}

static void show_all(prediction *prediction, sward_scene *scene)
{
    size_t count;
    const sketch *sketches = sketches_of(prediction, &count);
    level *shown = level_retain(prediction->confirmed);
    for (size_t i = 0; i < count; i++)
        if (!sketches[i].refused)
            trace(&shown, sketches[i].before, sketches[i].after);
    if (count == 0) {
        level_release(prediction->confirmed);
        prediction->confirmed = NULL;
    }
    scene_show(scene, shown);
}

/* --- News --- */

static sketch *sketch_for(prediction *prediction, const sward_scene *scene, uint64_t stroke, uint64_t batch)
{
    size_t count;
    sketch *sketches = sketches_of(prediction, &count);
    if (count > 0 && sketches[count - 1].open && sketches[count - 1].stroke == stroke)
        return &sketches[count - 1];
    sketch *added = (void *)buffer_extend(&prediction->sketches, sizeof *added);
    prediction->sketches.failed = false;
    if (!added)
        return NULL;
    *added = (sketch){level_retain(scene->level), level_retain(scene->level), stroke, .first_batch = batch};
    if (!prediction->confirmed)
        prediction->confirmed = level_retain(scene->level);
    return added;
}

void prediction_add(prediction *prediction, sward_scene *scene, span edit, uint64_t batch)
{
    reader in = reader_of(edit);
    stroke_part part;
    sketch *sketch = edit_next_stroke(&in, &part) ? sketch_for(prediction, scene, part.stroke, batch) : NULL;
    if (!sketch)
        return;
    sketch->open = !part.ends;
    sketch->last_batch = batch;
    sketch->applied = false;
    level *earlier = level_retain(sketch->after);
    level *shown = level_retain(scene->level);
    if (!sketch->refused && edit_advance(&sketch->after, edit, EDIT_FROM_ARTIST, NULL) == SWARD_OK)
        trace(&shown, earlier, sketch->after);
    level_release(earlier);
    scene_show(scene, shown);
}

sward_status prediction_confirm(prediction *prediction, sward_scene *scene, span edit, sward_error *error)
{
    if (!prediction->confirmed)
        return scene_edit(scene, edit, error);
    TRY(edit_advance(&prediction->confirmed, edit, EDIT_FROM_DAEMON, error));
    show_all(prediction, scene);
    return SWARD_OK;
}

void prediction_note(prediction *prediction, sward_scene *scene, const sward_event *event)
{
    const bool progressed = event->type == SWARD_EVENT_SYNCED || event->type == SWARD_EVENT_PROGRESS;
    size_t count, kept = 0;
    sketch *sketches = sketches_of(prediction, &count);
    bool changed = false;
    for (sketch *each = sketches; count-- > 0; each++) {
        const bool refused = event->type == SWARD_EVENT_REFUSED && event->batch >= each->first_batch &&
                             event->batch <= each->last_batch;
        const bool done = progressed && !each->open && each->applied && each->sequence <= event->sequence;
        each->refused |= refused;
        changed |= refused || done;
        if (!progressed && event->batch == each->last_batch) {
            each->applied = true;
            each->sequence = event->sequence;
        }
        if (done)
            sketch_free(each);
        else
            sketches[kept++] = *each;
    }
    prediction->sketches.size = kept * sizeof(sketch);
    if (changed)
        show_all(prediction, scene);
}
