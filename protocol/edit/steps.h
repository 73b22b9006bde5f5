/* What the steps of an edit share. Private to edit/. */
#ifndef SWARD_EDIT_STEPS_H
#define SWARD_EDIT_STEPS_H

#include "edit/edit.h"

typedef struct editing {
    level *draft;
    edit_source source;
    uint64_t work;
    marks *touched;

    /* In a rehearsal, the only tiles worth working on. Its draft has no presets, and maps are made for it. */
    const marks *focus;
} editing;

/* Reads one step's body from `in`, and applies it to the draft. */
typedef sward_status step_function(editing *editing, reader *in, sward_error *error);

step_function step_create, step_set, step_attach, step_page, step_remove; /* entity_steps.c */
step_function step_texels, step_layer, step_map, step_tiles, step_washes; /* layer_steps.c */
step_function step_stroke, step_end_stroke;                               /* stroke.c */

/* Applies one step, if the source of the edit may use it. */
sward_status editing_apply_step(editing *editing, step *step, sward_error *error);

static inline bool editing_by_artist(const editing *editing)
{
    return editing->source == EDIT_FROM_ARTIST || editing->source == EDIT_FROM_REPLAY;
}

/* Makes an entity of the draft unshared. */
sward_status editing_own(editing *editing, entity_kind kind, uint32_t id, entity **owned, sward_error *error);

sward_status editing_end_stroke(editing *editing, uint64_t stroke, sward_error *error);

/* Records that `id` has been given out. */
sward_status editing_note_id(editing *editing, uint32_t id, sward_error *error);

/* Counts texels against EDIT_MAX_WORK. */
sward_status editing_spend(editing *editing, uint64_t texels, sward_error *error);

/* Marks tiles of a channel, as it is by now; or an entity's settings. */
void editing_touch(editing *editing, const surface *surface, sward_channel channel, tile_rect tiles,
                   bool breaks);
void editing_touch_settings(editing *editing, const entity *entity, bool breaks);

/* The tiles of a channel that matter: all of them, except in a rehearsal. */
tile_rect editing_tiles(const editing *editing, const surface *surface, sward_channel channel);

/* Readies a channel of an unshared surface for painting: makes the map if there is none, and refuses an
 * artist if it is linked. */
sward_status editing_open_map(editing *editing, surface *surface, sward_channel channel, sward_error *error);

/* Only makes the map if there is none, with its id or its palette. */
sward_status editing_make_map(editing *editing, surface *surface, sward_channel channel, layer_shape shape,
                              sward_error *error);

/* Gives an unshared surface the blank map that a painted channel of `shape` is part of, or takes it away. */
void surface_make_map(surface *surface, sward_channel channel, layer_shape shape);

/* Every preset that may grow on either. */
palette palette_of_both(const surface *a, const surface *b);

/* Notes that these bytes may now be in the surface's preset map. */
sward_status editing_add_presets(const editing *editing, surface *surface, span bytes, sward_error *error);

#define step_malformed(error, what) \
    failure((error), SWARD_MALFORMED, "%s is cut short or out of range", (what))

#endif
