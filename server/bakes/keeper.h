/* The keeper: the vault as the loop sees it, through tasks that are done in order on a thread of its own. It
 * shares no file and no thread with the artists' database, so a bake never holds up a stroke's commit. */
#ifndef SWARD_BAKES_KEEPER_H
#define SWARD_BAKES_KEEPER_H

#include "bakes/vault.h"
#include "loop/alarm.h"
#include "loop/workers.h"

typedef struct keeper keeper;

typedef struct vault_task {
    /* On the keeper's thread. If it fails in a way that may have left a change half made, the vault's open
     * transaction is taken back. */
    sward_status (*run)(struct vault_task *task, vault *vault, sward_error *error);

    /* Then on the loop; `error` is NULL if it was done. */
    void (*done)(struct vault_task *task, const sward_error *error);

    /* The keeper's own. */
    job job;
    keeper *keeper;
    sward_error error;
} vault_task;

/* Downloads take turns, and while artists paint they are held to a rate. See download.c. */
typedef struct download_pace {
    uint64_t busy_bytes_per_ms;
    uint64_t busy_until_ms, resume_ms;
    uint64_t owed_bytes; /* read, but too few to rest a millisecond for */
    list waiting;
    size_t reading, open_count;
    alarm_call alarm;
} download_pace;

struct keeper {
    vault vault; /* for tasks only, once the loop runs */
    workers *thread;
    download_pace pace;
    vault_task collection;
    bool collecting, collect_again, closing;

    /* For metrics. */
    uint64_t served_bytes, bakes_made, bakes_failed;
    _Atomic uint64_t pack_bytes;
};

/* Blocks. Whatever the outcome, end with keeper_close, once every task is done. */
sward_status keeper_open(keeper *keeper, alarm_clock *clock, const char *data, uint64_t budget,
                         uint64_t busy_bytes_per_second, sward_error *error);

/* Harmless on a zeroed keeper. */
void keeper_close(keeper *keeper);

/* Starts no more collections. */
void keeper_wind_down(keeper *keeper);

/* Deletes the bakes of levels that are gone, whose ids may be used again. Blocks; before the first task. */
sward_status keeper_forget_levels(keeper *keeper, bool (*exists)(void *context, int64_t level), void *context,
                                  sward_error *error);

void keeper_submit(keeper *keeper, vault_task *task);

/* Has a collection done in the background. */
void keeper_collect(keeper *keeper);

#endif
