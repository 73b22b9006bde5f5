#include "store/store.h"

#include "files/files.h"
#include "loop/log.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>

#include <unistd.h>

/* The wait before a failed write is tried again doubles from the first to the second. */
#define LEAST_RETRY_MS 2
#define MOST_RETRY_MS 1024

/* A sync for every few points of a whole team would take a fifth of a core. */
#define GATHERING_MS 12

struct store {
    int lock;
    database *writing, *reading, *studying;
    workers *writer, *reader, *student;

    list waiting, committing; /* writes */
    job commit;
    bool busy, retries;
    bool abandoned;           /* a write was given up on, so no later one may follow it into the file */
    sward_error commit_error; /* the writer thread's, while busy */
    store_task *culprit;      /* the write that failed, if one did */
    sward_error trouble;
    alarm_call retry, gathering;
    uint64_t retry_ms;
};

static store_task *task_at(list *link)
{
    return CONTAINER_OF(link, store_task, job.link);
}

static sward_status commit_all(store *store, sward_error *error)
{
    if (store->abandoned)
        return failure(error, SWARD_IO, "an earlier write failed");
    TRY(database_begin(store->writing, error));
    list_for_each (link, &store->committing) {
        store->culprit = task_at(link);
        TRY(store->culprit->run(store->culprit, store->writing, error));
    }
    store->culprit = NULL;
    return database_commit(store->writing, error);
}

static void run_commit(job *job, size_t worker)
{
    (void)worker;
    store *store = CONTAINER_OF(job, struct store, commit);
    store->culprit = NULL;
    store->commit_error.status = commit_all(store, &store->commit_error);
    if (store->commit_error.status != SWARD_OK)
        database_rollback(store->writing);
}

static void finish(list *tasks, const sward_error *error)
{
    while (!list_is_empty(tasks)) {
        store_task *task = task_at(list_pop(tasks));
        task->done(task, error);
    }
}

static void start_commit(store *store)
{
    if (store->busy || list_is_linked(&store->retry.link) || list_is_empty(&store->waiting))
        return;
    alarm_cancel(&store->gathering);
    list_append_all(&store->committing, &store->waiting);
    store->busy = true;
    workers_submit(store->writer, &store->commit, URGENCY_PAINTING);
}

static void on_retry(alarm_call *alarm)
{
    start_commit(CONTAINER_OF(alarm, store, retry));
}

static void on_gathered(alarm_call *alarm)
{
    start_commit(CONTAINER_OF(alarm, store, gathering));
}

static bool all_are_patient(const store *store)
{
    list_for_each (link, &store->waiting)
        if (!task_at(link)->patient)
            return false;
    return true;
}

/* Takes the optional writes that may be to blame out of a failed commit. */
static void drop_optional(store *store, list *dropped)
{
    const bool one_to_blame = store->culprit && store->culprit->optional;
    list_for_each (link, &store->committing)
        if (one_to_blame ? task_at(link) == store->culprit : task_at(link)->optional)
            list_append(dropped, link);
}

static void on_commit_failed(store *store, const sward_error *error)
{
    list dropped;
    list_init(&dropped);
    drop_optional(store, &dropped);
    const bool blameless = !list_is_empty(&dropped);
    if (!blameless && store->trouble.status == SWARD_OK) {
        log_error("cannot save, so edits are refused until that is mended: %s", error->message);
        store->retry_ms = LEAST_RETRY_MS;
    } else if (store->retry_ms < MOST_RETRY_MS) {
        store->retry_ms *= 2;
    }
    if (!blameless)
        store->trouble = *error;

    list_append_all(&store->committing, &store->waiting);
    list_append_all(blameless || store->retries ? &store->waiting : &dropped, &store->committing);
    if (!blameless && store->retries)
        alarm_set(&store->retry, store->retry_ms);
    store->abandoned |= !blameless && !store->retries;
    finish(&dropped, error);
}

static void on_committed(job *job)
{
    store *store = CONTAINER_OF(job, struct store, commit);
    const sward_error result = store->commit_error;
    const bool crowded =
        !list_is_empty(&store->waiting) || store->committing.next != store->committing.previous;
    if (result.status != SWARD_OK) {
        on_commit_failed(store, &result);
    } else {
        if (store->trouble.status != SWARD_OK)
            log_info("saving works again");
        store->trouble.status = SWARD_OK;
        finish(&store->committing, NULL);
    }
    store->busy = false;
    if (crowded && result.status == SWARD_OK && all_are_patient(store))
        alarm_set(&store->gathering, GATHERING_MS);
    else
        start_commit(store);
}

void store_write(store *store, store_task *task)
{
    list_init(&task->job.link);
    list_append(&store->waiting, &task->job.link);
    if (!task->patient || !list_is_linked(&store->gathering.link))
        start_commit(store);
}

static void run_read(job *job, size_t worker)
{
    (void)worker;
    store_task *task = CONTAINER_OF(job, store_task, job);
    task->error.status = task->run(task, task->store->reading, &task->error);
}

static void on_read(job *job)
{
    store_task *task = CONTAINER_OF(job, store_task, job);
    const sward_error result = task->error;
    task->done(task, result.status == SWARD_OK ? NULL : &result);
}

void store_read(store *store, store_task *task)
{
    task->store = store;
    task->job = (job){.run = run_read, .done = on_read};
    workers_submit(store->reader, &task->job, task->optional ? URGENCY_BACKGROUND : URGENCY_PAINTING);
}

static void run_study(job *job, size_t worker)
{
    (void)worker;
    store_task *task = CONTAINER_OF(job, store_task, job);
    database *database = task->store->studying;
    task->error.status = database_begin_reading(database, &task->error);
    if (task->error.status == SWARD_OK)
        task->error.status = task->run(task, database, &task->error);
    database_rollback(database);
}

void store_study(store *store, store_task *task)
{
    task->store = store;
    task->job = (job){.run = run_study, .done = on_read};
    workers_submit(store->student, &task->job, task->optional ? URGENCY_LOOKING : URGENCY_PAINTING);
}

const sward_error *store_trouble(const store *store)
{
    return store->trouble.status == SWARD_OK ? NULL : &store->trouble;
}

void store_stop_retrying(store *store)
{
    store->retries = false;
    alarm_cancel(&store->retry);
    start_commit(store);
}

database *store_startup_database(store *store)
{
    return store->reading;
}

/* The system drops the lock with the process, however that ends. */
static sward_status lock_folder(store *store, const char *folder, const char *name, sward_error *error)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    store->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (store->lock >= 0 && flock(store->lock, LOCK_EX | LOCK_NB) == 0)
        return SWARD_OK;
    if (errno == EWOULDBLOCK)
        return failure(error, SWARD_CONFLICT,
                       "%s is in use by another swardd; stop that, or pass another --data", folder);
    return failure(error, SWARD_IO, "cannot lock %s: %s", path, strerror(errno));
}

static sward_status start(store *store, uv_loop_t *loop, const char *folder, const schema *schema,
                          sward_error *error)
{
    char path[PATH_MAX];
    if (!*folder || strlen(folder) > sizeof path - 64)
        return failure(error, SWARD_INVALID, "the name of the data folder is empty or too long");
    snprintf(path, sizeof path, "%s/%s", folder, schema->file);
    TRY(folders_make(path, error));
    if (schema->lock_file)
        TRY(lock_folder(store, folder, schema->lock_file, error));
    TRY(database_open(folder, schema, true, &store->writing, error));
    TRY(database_open(folder, schema, false, &store->reading, error));
    TRY(database_open(folder, schema, false, &store->studying, error));
    TRY(workers_start(loop, 1, &store->student, error));
    TRY(workers_start(loop, 1, &store->writer, error));
    return workers_start(loop, 1, &store->reader, error);
}

sward_status store_open(uv_loop_t *loop, alarm_clock *clock, const char *folder, const schema *schema,
                        store **opened, sward_error *error)
{
    store *made = malloc(sizeof *made);
    if (!made)
        return out_of_memory(error);
    *made = (store){.lock = -1, .commit = {.run = run_commit, .done = on_committed}, .retries = true};
    list_init(&made->waiting);
    list_init(&made->committing);
    alarm_init(&made->retry, clock, on_retry);
    alarm_init(&made->gathering, clock, on_gathered);
    const sward_status status = start(made, loop, folder, schema, error);
    if (status == SWARD_OK)
        *opened = made;
    else
        store_close(made);
    return status;
}

void store_close(store *store)
{
    if (!store)
        return;
    workers_stop(store->student);
    workers_stop(store->reader);
    workers_stop(store->writer);
    database_close(store->studying);
    database_close(store->reading);
    database_close(store->writing);
    if (store->lock >= 0)
        close(store->lock);
    free(store);
}
