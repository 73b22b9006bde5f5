/* What the files of level/ ask of each other. */
#ifndef SWARD_LEVEL_INTERNAL_H
#define SWARD_LEVEL_INTERNAL_H

#include "level/live_level.h"

/* An edit that undoes or redoes an action. */
typedef struct toggle {
    uint64_t target;
    bool undoes;
    marks marks; /* the target's, settled */
} toggle;

/* live_level.c */
live_level *live_level_new(level_services *services, int64_t id, const char *name);

/* submissions.c: applies queued edits until one has to wait. */
void submissions_apply(live_level *live);

/* entry.c: fills in what the journal and history say of an edit that gave `after`. `toggle` may be NULL. */
sward_status entry_describe(journal_entry *entry, const live_level *live, const level *after,
                            const marks *touched, const toggle *toggle, sward_error *error);

/* strokes.c */
sward_status strokes_load(live_level *live, database *database, sward_error *error);
void strokes_note(live_level *live, const journal_entry *entry);
void strokes_end(live_level *live, uint64_t stroke);

/* locks.c */
void locks_init(live_level *live);
sward_status locks_load(live_level *live, database *database, sward_error *error);
sward_status locks_check(const live_level *live, const journal_entry *entry, const level *after,
                         sward_error *error);

/* paging.c */
void paging_init(live_level *live);
void paging_trim_soon(live_level *live);

/* checkpoint.c */
void checkpoint_if_due(live_level *live);
void checkpoint_now(live_level *live);

/* compaction.c: call it after each action. */
void compact_if_due(live_level *live);

#endif
