#include "level/locks.h"

#include "level/internal.h"
#include "loop/wall_clock.h"
#include "store/keeping.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MINUTE_MS 60000

static lock *all_locks(const live_level *live, size_t *count)
{
    *count = live->locks.all.size / sizeof(lock);
    return (void *)live->locks.all.data;
}

const lock *live_level_locks(const live_level *live, size_t *count)
{
    return all_locks(live, count);
}

/* Drops those that have run out, and tells the observers. */
static void settle(live_level *live)
{
    size_t count, kept = 0;
    lock *locks = all_locks(live, &count);
    const int64_t now_ms = wall_clock_ms();
    alarm_cancel(&live->locks.expiry);
    for (size_t i = 0; i < count; i++) {
        if (locks[i].until_ms <= now_ms)
            continue;
        alarm_set(&live->locks.expiry, (uint64_t)(locks[i].until_ms - now_ms));
        locks[kept++] = locks[i];
    }
    live->locks.all.size = kept * sizeof(lock);
    list_for_each (link, &live->observers) {
        level_observer *observer = CONTAINER_OF(link, level_observer, link);
        if (observer->locks_changed)
            observer->locks_changed(observer);
    }
}

static void on_expiry(alarm_call *alarm)
{
    settle(CONTAINER_OF(alarm, live_level, locks.expiry));
}

void locks_init(live_level *live)
{
    alarm_init(&live->locks.expiry, live->services->clock, on_expiry);
}

sward_status locks_load(live_level *live, database *database, sward_error *error)
{
    size_t count;
    TRY(database_read_locks(database, live->id, &live->locks.all, error));
    const lock *locks = all_locks(live, &count);
    live->locks.last_id = count ? locks[count - 1].id : 0;
    settle(live);
    return SWARD_OK;
}

static sward_status locked_out(const lock *lock, sward_error *error)
{
    const int64_t minutes = (lock->until_ms - wall_clock_ms() + MINUTE_MS - 1) / MINUTE_MS;
    const region *at = &lock->region;
    char place[128] = "the whole level";
    if (at->x1 <= WORLD_REACH_M)
        snprintf(place, sizeof place, "%.10g,%.10g to %.10g,%.10g", at->x0, at->z0, at->x1, at->z1);
    return failure(
        error, SWARD_LOCKED,
        "%s has locked %s for another %lld minute%s (lock %u); ask them, or an admin, to remove it",
        lock->author, place, (long long)minutes, minutes == 1 ? "" : "s", lock->id);
}

sward_status locks_check(const live_level *live, const journal_entry *entry, const level *after,
                         sward_error *error)
{
    size_t count;
    const lock *locks = all_locks(live, &count);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(locks[i].author, entry->provenance.author) == 0)
            continue;
        bool differs = entry->undoable && region_is_brushed(locks[i].region, buffer_span(&entry->edit));
        if (!differs && region_overlaps(locks[i].region, entry->region))
            TRY(region_differs(locks[i].region, live->current, after, &differs, error));
        if (differs)
            return locked_out(&locks[i], error);
    }
    return SWARD_OK;
}

/* --- Changing them --- */

typedef struct lock_writing {
    store_task task;
    int64_t level;
    size_t count;
    lock locks[MOST_LOCKS];
} lock_writing;

static sward_status run_writing(store_task *task, database *database, sward_error *error)
{
    const lock_writing *writing = CONTAINER_OF(task, lock_writing, task);
    return database_write_locks(database, writing->level, writing->locks, writing->count, error);
}

static void on_written(store_task *task, const sward_error *error)
{
    (void)error;
    free(CONTAINER_OF(task, lock_writing, task));
}

/* Puts a lock at `index`, which may be just past the last. One that has run out is thereby removed. */
static sward_status put_lock_at(live_level *live, size_t index, const lock *put, sward_error *error)
{
    size_t count;
    all_locks(live, &count);
    TRY(error_pass_on(&live->ending, error));
    lock_writing *writing = malloc(sizeof *writing);
    if (!writing || (index == count && !buffer_extend(&live->locks.all, sizeof *put))) {
        live->locks.all.failed = false;
        free(writing);
        return out_of_memory(error);
    }
    all_locks(live, &count)[index] = *put;
    settle(live);
    *writing = (lock_writing){.task = {.run = run_writing, .done = on_written}, .level = live->id};
    const lock *locks = all_locks(live, &writing->count);
    memcpy(writing->locks, locks, writing->count * sizeof *locks);
    store_write(live->services->store, &writing->task);
    return SWARD_OK;
}

sward_status live_level_lock(live_level *live, const char *author, region region, double minutes, lock *added,
                             sward_error *error)
{
    if (!(minutes > 0 && minutes <= LOCK_MAX_MINUTES))
        return failure(error, SWARD_INVALID,
                       "a lock lasts for more than 0 and at most %d minutes, which is a week",
                       LOCK_MAX_MINUTES);
    size_t count;
    const lock *locks = all_locks(live, &count);
    size_t index = count;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(locks[i].author, author) != 0 && region_overlaps(locks[i].region, region))
            return locked_out(&locks[i], error);
        if (memcmp(&locks[i].region, &region, sizeof region) == 0)
            index = i;
    }
    if (index == MOST_LOCKS)
        return failure(error, SWARD_TOO_LARGE, "a level can have at most %d locks", MOST_LOCKS);
    *added = (lock){.id = index < count ? locks[index].id : ++live->locks.last_id,
                    .region = region,
                    .until_ms = wall_clock_ms() + (int64_t)(minutes * MINUTE_MS)};
    snprintf(added->author, sizeof added->author, "%s", author);
    return put_lock_at(live, index, added, error);
}

sward_status live_level_unlock(live_level *live, uint32_t id, sward_error *error)
{
    size_t count;
    const lock *locks = all_locks(live, &count);
    for (size_t i = 0; i < count; i++)
        if (locks[i].id == id)
            return put_lock_at(live, i, &(lock){0}, error);
    return failure(error, SWARD_NOT_FOUND, "the level has no lock %u; it may have run out", id);
}
