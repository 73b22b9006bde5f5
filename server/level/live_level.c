#include "level/internal.h"

#include <stdio.h>
#include <stdlib.h>

live_level *live_level_new(level_services *services, int64_t id, const char *name)
{
    live_level *live = malloc(sizeof *live);
    if (!live)
        return NULL;
    *live = (live_level){.references = 1, .services = services, .id = id};
    snprintf(live->name, sizeof live->name, "%s", name);
    list_init(&live->observers);
    list_init(&live->queued);
    list_init(&live->saving);
    list_init(&live->undos);
    paging_init(live);
    locks_init(live);
    services->open_count++;
    live->current = level_new(&live->pool);
    if (live->current) {
        live->checkpoint.level = level_retain(live->current);
        return live;
    }
    live_level_release(live);
    return NULL;
}

typedef struct creation {
    store_task task;
    live_level *live;
} creation;

static sward_status run_creation(store_task *task, database *database, sward_error *error)
{
    const live_level *live = CONTAINER_OF(task, creation, task)->live;
    return database_add_level(database, live->id, live->name, error);
}

static void on_created(store_task *task, const sward_error *error)
{
    (void)error;
    creation *done = CONTAINER_OF(task, creation, task);
    live_level_release(done->live);
    free(done);
}

live_level *live_level_create(level_services *services, int64_t id, const char *name)
{
    creation *write = malloc(sizeof *write);
    live_level *live = write ? live_level_new(services, id, name) : NULL;
    if (!live) {
        free(write);
        return NULL;
    }
    *write = (creation){{.run = run_creation, .done = on_created}, live_level_retain(live)};
    store_write(services->store, &write->task);
    return live;
}

live_level *live_level_retain(live_level *live)
{
    live->references++;
    return live;
}

void live_level_release(live_level *live)
{
    if (!live || --live->references > 0)
        return;
    alarm_cancel(&live->fetch_alarm);
    alarm_cancel(&live->trim_alarm);
    alarm_cancel(&live->locks.expiry);
    buffer_free(&live->locks.all);
    buffer_free(&live->strokes);
    level_release(live->checkpoint.level);
    level_release(live->current);
    tile_pool_free(&live->pool);
    live->services->open_count--;
    free(live);
}

void live_level_close(live_level *live, const sward_error *reason, bool keep)
{
    keep = keep && live->ending.status == SWARD_OK;
    live->ending = *reason;
    alarm_cancel(&live->locks.expiry);
    submissions_apply(live);
    list_for_each (link, &live->observers) {
        level_observer *observer = CONTAINER_OF(link, level_observer, link);
        if (observer->closed)
            observer->closed(observer, reason);
    }
    if (keep)
        checkpoint_now(live);
}

void live_level_observe(live_level *live, level_observer *observer)
{
    list_init(&observer->link);
    list_append(&live->observers, &observer->link);
}
