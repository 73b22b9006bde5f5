#include "peers/recall.h"

#include "commands/pending.h"

#include <stdlib.h>

#define POLL_MS 5

struct recall {
    struct swardd *swardd;
    live_level *live;
    hash128 client;
    uint64_t first_batch;
    void (*finished)(void *context, const sward_error *error); /* NULL once it is no longer wanted */
    void *context;

    alarm_call poll;

    store_task task;
    bool busy; /* the store will call back */
    buffer runs;
    size_t next_run;
};

void recall_free(recall *recall)
{
    if (!recall)
        return;
    recall->finished = NULL;
    alarm_cancel(&recall->poll);
    if (recall->busy)
        return;
    live_level_release(recall->live);
    buffer_free(&recall->runs);
    free(recall);
}

static sward_status run_reading(store_task *task, database *database, sward_error *error)
{
    recall *reading = CONTAINER_OF(task, recall, task);
    return database_read_batches(database, reading->live->id, reading->client, reading->first_batch,
                                 &reading->runs, error);
}

static void on_read(store_task *task, const sward_error *error)
{
    recall *read = CONTAINER_OF(task, recall, task);
    read->busy = false;
    if (read->finished)
        read->finished(read->context, error);
    else
        recall_free(read);
}

static void on_poll(alarm_call *alarm)
{
    recall *polling = CONTAINER_OF(alarm, recall, poll);
    polling->busy = !live_level_has_unsaved(polling->live, polling->client) &&
                    !(polling->swardd && commands_pending_for(polling->swardd, polling->client));
    if (polling->busy)
        store_read(polling->live->services->store, &polling->task);
    else
        alarm_set(alarm, POLL_MS);
}

recall *recall_start(struct swardd *swardd, live_level *live, hash128 client, uint64_t first_batch,
                     void (*finished)(void *context, const sward_error *error), void *context)
{
    recall *made = malloc(sizeof *made);
    if (!made)
        return NULL;
    *made = (recall){.swardd = swardd,
                     .live = live_level_retain(live),
                     .client = client,
                     .first_batch = first_batch,
                     .finished = finished,
                     .context = context,

                     .task = {.run = run_reading, .done = on_read}};
    alarm_init(&made->poll, live->services->clock, on_poll);
    alarm_set(&made->poll, 0);
    return made;
}

bool recall_was_applied(recall *recall, uint64_t batch)
{
    const batch_run *runs = (const void *)recall->runs.data;
    const size_t count = recall->runs.size / sizeof *runs;
    while (recall->next_run < count && runs[recall->next_run].last < batch)
        recall->next_run++;
    return recall->next_run < count && runs[recall->next_run].first <= batch;
}
