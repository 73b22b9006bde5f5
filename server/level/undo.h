/* Undo and redo. Each artist's are done in the order asked, and the level ends as if the action had never, or
 * always, been part of its history.
 *
 *     await       choose the action,      rehearse the         hold the queue, rehearse      one edit, with
 *     the disk -> find a checkpoint  ->   journal after it ->  what came meanwhile      ->   the differences
 *
 * Only the last stretch keeps painters waiting, and it is a few edits long. */
#ifndef SWARD_LEVEL_UNDO_H
#define SWARD_LEVEL_UNDO_H

#include "level/live_level.h"
#include "store/history.h"

typedef struct undo_request {
    provenance provenance;
    bool redo;
    uint64_t action; /* one of the artist's own; 0 for their last */

    /* Called once, perhaps at once: with the action and the sequence of the edit, which is durable, or with
     * an error. */
    void (*finished)(void *context, const action *action, uint64_t sequence, const sward_error *error);
    void *context;
} undo_request;

void live_level_undo(live_level *live, const undo_request *request);

#endif
