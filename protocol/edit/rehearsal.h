/* A rehearsal finds what a level would be, had history been otherwise. It is how an edit is undone.
 *
 * It replays a checkpoint and the journal after it through the very steps that applied them, leaving out what
 * is undone, and working only where the edit in question left its marks:
 *
 *     checkpoint   ana   bob   ANA   cy   bob's undo   ana
 *         +         +     -     -     +       -         +      --> the marked tiles and settings
 *
 * Samples and settings are rehearsed apart. Samples follow the terrain or the meshes as they really lay when
 * each stroke was made, so that undoing a move takes the painting along, as the move itself did.
 *
 * It has a pool of its own, so it can run on any thread. */
#ifndef SWARD_EDIT_REHEARSAL_H
#define SWARD_EDIT_REHEARSAL_H

#include "edit/edit.h"

typedef struct rehearsal {
    tile_pool pool; /* give it a `read` function */
    const marks *focus;
    level *samples;  /* the marked surfaces, right in the marked tiles */
    level *settings; /* the marked entities */
} rehearsal;

/* `focus` is settled, and outlives the rehearsal. Call rehearsal_free whatever the outcome. */
sward_status rehearsal_init(rehearsal *rehearsal, const marks *focus, sward_error *error);
void rehearsal_free(rehearsal *rehearsal);

/* Replays one edit, with the marks that it left; a checkpoint has none. One that does not count, being undone
 * or an undo itself, can still move a terrain. */
sward_status rehearse(rehearsal *rehearsal, span edit, const marks *touched, bool counts, sward_error *error);

/* Makes `*amended`: `current`, but as rehearsed wherever the focus is. It is only fit to be described. The
 * rehearsal must have had every edit that `current` has. */
sward_status rehearsal_amend(const rehearsal *rehearsal, const level *current, level **amended,
                             sward_error *error);

#endif
