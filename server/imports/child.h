/* Runs swardd-import. Whatever an outside file does to it, the daemon gets a report or one clear error. */
#ifndef SWARD_IMPORTS_CHILD_H
#define SWARD_IMPORTS_CHILD_H

#include "document/json.h"
#include "loop/alarm.h"

#include <limits.h>

typedef struct importers {
    alarm_clock *clock;
    char program[PATH_MAX];
    uint64_t memory_bytes;
    unsigned seconds;
    list waiting, running;
    size_t running_count;
} importers;

/* The program is the swardd-import beside the daemon's own. */
sward_status importers_init(importers *importers, alarm_clock *clock, uint64_t memory_bytes, unsigned seconds,
                            sward_error *error);

/* Ends every import, waiting or running, with `reason`. */
void importers_cancel(importers *importers, const sward_error *reason);

/* `report` is borrowed, and NULL if there is an error. */
typedef void child_finished(void *context, json_t *report, const sward_error *error);

/* Adds the caps to `request` and runs it when its turn comes. On success, `finished` is called later. */
sward_status child_start(importers *importers, json_t *request, child_finished *finished, void *context,
                         sward_error *error);

#endif
