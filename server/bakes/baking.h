/* Baking: one moment of a level on its way into the vault, while artists go on painting.
 *
 * It starts from the level's latest bake. Comparing that bake's level with this one gives the chunks that may
 * differ, and their input keys tell which do. Only those are placed, so the cost follows what was painted,
 * also after a restart. Nothing names the new pieces until one commit records the whole bake. */
#ifndef SWARD_BAKES_BAKING_H
#define SWARD_BAKES_BAKING_H

#include "bake/payload.h"
#include "bakery/bakery.h"
#include "bakes/keeper.h"
#include "level/live_level.h"

typedef struct baking baking;

typedef struct bake_outcome {
    span manifest;
    uint64_t sequence, chunks_written, bytes_written;
} bake_outcome;

typedef struct bake_order {
    payload_format format;
    bool full;     /* places every chunk anew, and checks what the vault has of it */
    bool dry_run;  /* likewise, but leaves the vault alone */
    bool followed; /* nobody asked for it */
    bool force;    /* may move the tag */
    char tag[NAME_SIZE], author[NAME_SIZE];

    /* On the loop, once, and never from within baking_start. The baking is then gone. */
    void (*finished)(void *context, const bake_outcome *outcome, const sward_error *error);
    void *context;
} bake_order;

sward_status baking_start(keeper *keeper, bakery *bakery, live_level *live, const bake_order *order,
                          baking **started, sward_error *error);

/* Makes it finish early with `reason`, unless it is already being recorded. */
void baking_cancel(baking *baking, const sward_error *reason);

typedef struct bake_progress {
    uint64_t done, total; /* chunks */
    uint64_t bytes;       /* written */
} bake_progress;

bake_progress baking_progress(const baking *baking);

#endif
