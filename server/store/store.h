/* The database as the loop sees it: tasks that are done on other threads, so that it never waits for a disk.
 *
 * One thread writes. All writes that arrive during one commit go into the next, in order, so durability costs
 * one sync however many artists are painting. Another reads what has been committed, and a third does the
 * slow reads, so that no brush waits behind one. */
#ifndef SWARD_STORE_STORE_H
#define SWARD_STORE_STORE_H

#include "loop/alarm.h"
#include "loop/workers.h"
#include "store/database.h"

typedef struct store store;

typedef struct store_task {
    /* On the store's thread. A write may be run again after a rollback. */
    sward_status (*run)(struct store_task *task, database *database, sward_error *error);

    /* Then on the loop; `error` is NULL if the task was done, and a write is then durable. */
    void (*done)(struct store_task *task, const sward_error *error);

    /* A write that is not optional is tried again and again, ahead of all later ones, until it succeeds or
     * the store gives up. */
    bool optional;

    /* Nothing is held up for it, so while writes keep coming it may wait a few milliseconds for company. */
    bool patient;

    /* The store's own. */
    job job;
    store *store;
    sward_error error;
} store_task;

/* Creates the folder if need be, and locks it against a second daemon. */
sward_status store_open(uv_loop_t *loop, alarm_clock *clock, const char *folder, const schema *schema,
                        store **opened, sward_error *error);

/* Every task must be done. Accepts NULL. */
void store_close(store *store);

/* For blocking reads at start-up, before the first task. */
database *store_startup_database(store *store);

void store_write(store *store, store_task *task);
void store_read(store *store, store_task *task);

/* A read that may take long, and sees one moment throughout. Optional ones give way to the others. */
void store_study(store *store, store_task *task);

/* Why writes are failing; NULL if they are not. */
const sward_error *store_trouble(const store *store);

/* From now on a write that fails is not tried again, and neither is any after it. For shutting down. */
void store_stop_retrying(store *store);

#endif
