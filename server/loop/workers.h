/* Threads that do jobs for the loop. All of the daemon's locking is here.
 *
 * A job's `run` gets only what the loop will not touch until `done`. */
#ifndef SWARD_LOOP_WORKERS_H
#define SWARD_LOOP_WORKERS_H

#include "base/error.h"
#include "base/list.h"

#include <uv.h>

typedef enum urgency {
    URGENCY_PAINTING, /* somebody is watching their brush */
    URGENCY_LOOKING,
    URGENCY_BACKGROUND,
    URGENCY_COUNT
} urgency;

typedef struct job {
    list link;
    urgency urgency;
    void (*run)(struct job *job, size_t worker); /* on the thread with that number */
    void (*done)(struct job *job);               /* then on the loop */
} job;

typedef struct workers workers;

/* The loop keeps running while they have jobs. */
sward_status workers_start(uv_loop_t *loop, size_t count, workers **started, sward_error *error);

/* Every job must be done. They are freed when the loop next runs. Accepts NULL. */
void workers_stop(workers *workers);

void workers_submit(workers *workers, job *job, urgency urgency);

#endif
