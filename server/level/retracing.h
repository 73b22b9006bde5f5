/* Retracing a level's stored history, to rehearse it with one action undone or redone. This reads the
 * database, and so runs off the loop, on one thread at a time. Private to level/. */
#ifndef SWARD_LEVEL_RETRACING_H
#define SWARD_LEVEL_RETRACING_H

#include "edit/rehearsal.h"
#include "level/internal.h"
#include "store/history.h"

/* Zero it, then set `source.level`. */
typedef struct retracing {
    tile_source source;
    toggle toggle;
    rehearsal rehearsal;
    bool begun;
    uint64_t known;   /* the last edit when it began; `toggle.marks` allow for every undo up to that */
    uint64_t reached; /* the last edit that has been rehearsed */
    bool overtaken;   /* it failed because of a later undo in the same place, so begin again */
    marks touched;
} retracing;

/* Rehearses the checkpoint to start from. Edit `known` must be durable. */
sward_status retracing_begin(retracing *retracing, database *database, const action *action, uint64_t known,
                             sward_error *error);

/* Rehearses the journal up to edit `last`, which must be durable. */
sward_status retracing_advance(retracing *retracing, database *database, uint64_t last, sward_error *error);

/* Leaves it fit to begin again. */
void retracing_free(retracing *retracing);

#endif
