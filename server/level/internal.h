/* What the files of level/ ask of each other. */
#ifndef SWARD_LEVEL_INTERNAL_H
#define SWARD_LEVEL_INTERNAL_H

#include "level/live_level.h"

/* live_level.c */
live_level *live_level_new(level_services *services, int64_t id, const char *name);

/* submissions.c: applies queued edits until one has to wait for tiles. */
void submissions_apply(live_level *live);

/* paging.c */
void paging_init(live_level *live);
void paging_trim_soon(live_level *live);

/* checkpoint.c */
void checkpoint_if_due(live_level *live);
void checkpoint_now(live_level *live);

#endif
