#include "loop/workers.h"

#include <assert.h>
#include <stdlib.h>

typedef struct worker {
    workers *workers;
    uv_thread_t thread;
} worker;

struct workers {
    uv_async_t bell;
    size_t outstanding; /* the loop's own count of jobs not yet done */

    uv_mutex_t lock; /* for the four below */
    uv_cond_t has_work;
    list queues[URGENCY_COUNT], finished;
    bool stopping;

    size_t count;
    worker each[];
};

/* With the lock held. NULL when it is time to stop. */
static job *wait_for_job(workers *workers)
{
    while (!workers->stopping) {
        for (int urgency = 0; urgency < URGENCY_COUNT; urgency++)
            if (!list_is_empty(&workers->queues[urgency]))
                return CONTAINER_OF(list_pop(&workers->queues[urgency]), job, link);
        uv_cond_wait(&workers->has_work, &workers->lock);
    }
    return NULL;
}

/* With the lock held. Whether background work can go on for a while without the loop. Waking that takes a
 * core from a worker, so it is left to take such jobs back several at a time. */
static bool has_plenty(const workers *workers)
{
    size_t waiting = 0;
    list_for_each (link, &workers->queues[URGENCY_BACKGROUND])
        if (++waiting > 2 * workers->count)
            return true;
    return false;
}

static void work(void *argument)
{
    const worker *self = argument;
    workers *workers = self->workers;
    uv_mutex_lock(&workers->lock);
    for (job *next = wait_for_job(workers); next; next = wait_for_job(workers)) {
        uv_mutex_unlock(&workers->lock);
        next->run(next, (size_t)(self - workers->each));
        uv_mutex_lock(&workers->lock);
        list_append(&workers->finished, &next->link);
        if (next->urgency == URGENCY_BACKGROUND && has_plenty(workers))
            continue;
        uv_mutex_unlock(&workers->lock);
        uv_async_send(&workers->bell);
        uv_mutex_lock(&workers->lock);
    }
    uv_mutex_unlock(&workers->lock);
}

static void on_bell(uv_async_t *bell)
{
    workers *workers = CONTAINER_OF(bell, struct workers, bell);
    list finished;
    list_init(&finished);
    uv_mutex_lock(&workers->lock);
    list_append_all(&finished, &workers->finished);
    uv_mutex_unlock(&workers->lock);

    while (!list_is_empty(&finished)) {
        job *next = CONTAINER_OF(list_pop(&finished), job, link);
        next->done(next);
        if (--workers->outstanding == 0)
            uv_unref((uv_handle_t *)bell);
    }
}

sward_status workers_start(uv_loop_t *loop, size_t count, workers **started, sward_error *error)
{
    workers *made = calloc(1, sizeof *made + count * sizeof(worker));
    if (!made || uv_mutex_init(&made->lock) || uv_cond_init(&made->has_work) ||
        uv_async_init(loop, &made->bell, on_bell)) {
        free(made);
        return out_of_memory(error);
    }
    uv_unref((uv_handle_t *)&made->bell);
    list_init(&made->finished);
    for (int urgency = 0; urgency < URGENCY_COUNT; urgency++)
        list_init(&made->queues[urgency]);

    for (; made->count < count; made->count++) {
        worker *next = &made->each[made->count];
        next->workers = made;
        const int result = uv_thread_create(&next->thread, work, next);
        if (result != 0) {
            workers_stop(made);
            return failure(error, SWARD_IO, "cannot start a thread: %s", uv_strerror(result));
        }
    }
    *started = made;
    return SWARD_OK;
}

static void on_closed(uv_handle_t *bell)
{
    free(CONTAINER_OF(bell, workers, bell));
}

void workers_stop(workers *workers)
{
    if (!workers)
        return;
    assert(workers->outstanding == 0);
    uv_mutex_lock(&workers->lock);
    workers->stopping = true;
    uv_cond_broadcast(&workers->has_work);
    uv_mutex_unlock(&workers->lock);
    for (size_t i = 0; i < workers->count; i++)
        uv_thread_join(&workers->each[i].thread);
    uv_cond_destroy(&workers->has_work);
    uv_mutex_destroy(&workers->lock);
    uv_close((uv_handle_t *)&workers->bell, on_closed);
}

void workers_submit(workers *workers, job *job, urgency urgency)
{
    if (workers->outstanding++ == 0)
        uv_ref((uv_handle_t *)&workers->bell);
    list_init(&job->link);
    job->urgency = urgency;
    uv_mutex_lock(&workers->lock);
    list_append(&workers->queues[urgency], &job->link);
    uv_mutex_unlock(&workers->lock);
    uv_cond_signal(&workers->has_work);
}
