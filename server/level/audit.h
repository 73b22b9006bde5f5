/* Proving that a stored level is whole. */
#ifndef SWARD_LEVEL_AUDIT_H
#define SWARD_LEVEL_AUDIT_H

#include "store/database.h"

typedef struct audit_totals {
    uint64_t edits, checkpoints, tiles;
} audit_totals;

/* Replays the journal from the horizon, and holds every checkpoint against what that gives. Then reads every
 * tile that a checkpoint, a snapshot or an edit names, against its hash. It blocks, and sees one moment, so a
 * daemon may be running. The error says what is wrong, but not in which level. */
sward_status audit_level(database *database, int64_t level, audit_totals *totals, sward_error *error);

#endif
