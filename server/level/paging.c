/* Bringing a level's tiles into memory when they are wanted, and evicting them when there are too many. */
#include "level/internal.h"
#include "loop/log.h"

#include <stdlib.h>

/* Long enough for whoever wanted a tile to have used it. */
#define TRIM_DELAY_MS 50
#define RETRY_MS 100

typedef struct fetched_tile {
    tile *tile;
    uint8_t *samples;
} fetched_tile;

typedef struct fetch {
    store_task task;
    live_level *live;
    size_t count;
    fetched_tile tiles[];
} fetch;

/* Goes on after a failure, so that one bad tile keeps no other out. */
static sward_status run_fetch(store_task *task, database *database, sward_error *error)
{
    fetch *fetching = CONTAINER_OF(task, fetch, task);
    sward_status status = SWARD_OK;
    for (fetched_tile *each = fetching->tiles; each < fetching->tiles + fetching->count; each++) {
        const sward_status read = database_read_tile(database, fetching->live->id, tile_hash(each->tile),
                                                     each->tile->size, &each->samples, error);
        status = read == SWARD_OK ? status : read;
    }
    return status;
}

static void on_fetched(store_task *task, const sward_error *error)
{
    fetch *done = CONTAINER_OF(task, fetch, task);
    live_level *live = done->live;
    for (size_t i = 0; i < done->count; i++)
        tile_fetched(done->tiles[i].tile, done->tiles[i].samples);
    free(done);
    live->fetch_count--;
    if (error && live->ending.status == SWARD_OK)
        log_error("level \"%s\": %s", live->name, error->message);

    submissions_apply(live);
    list_for_each (link, &live->observers) {
        level_observer *observer = CONTAINER_OF(link, level_observer, link);
        if (observer->tiles_arrived)
            observer->tiles_arrived(observer);
    }
    paging_trim_soon(live);
    live_level_release(live);
}

static void on_fetch_alarm(alarm_call *alarm)
{
    live_level *live = CONTAINER_OF(alarm, live_level, fetch_alarm);
    size_t count = 0;
    list_for_each (link, &live->pool.wanted)
        count++;
    fetch *made = calloc(1, sizeof *made + count * sizeof(fetched_tile));
    if (!made) {
        alarm_set(alarm, RETRY_MS);
        return;
    }
    /* Even with nothing left to fetch, those who wait must be woken. */
    *made = (fetch){{.run = run_fetch, .done = on_fetched}, live_level_retain(live), count};
    for (size_t i = 0; i < count; i++)
        made->tiles[i].tile = tile_pool_take_wanted(&live->pool);
    live->fetch_count++;
    store_read(live->services->store, &made->task);
}

sward_status live_level_fetch_tiles(live_level *live, sward_error *error)
{
    /* A fetch that is under way will wake everybody. Otherwise one must, even with nothing in the list: the
     * work that wanted a tile may have gone on to make the very same bytes. */
    if (!list_is_empty(&live->pool.wanted) || live->fetch_count == 0)
        alarm_set(&live->fetch_alarm, 0);
    const hash128 unreadable = live->pool.unreadable;
    live->pool.unreadable = (hash128){0};
    if (hash_is_zero(unreadable))
        return SWARD_OK;
    return failure(
        error, SWARD_CORRUPT,
        "tile %s of level \"%s\" is damaged or cannot be read; import its map again, or restore a backup",
        hash_to_text(unreadable).digits, live->name);
}

static void on_trim_alarm(alarm_call *alarm)
{
    live_level *live = CONTAINER_OF(alarm, live_level, trim_alarm);
    /* An edit that is waiting may need more tiles at once than the limit allows. */
    if (list_is_empty(&live->queued))
        tile_pool_trim(&live->pool, live->services->tile_bytes / live->services->open_count);
}

void paging_trim_soon(live_level *live)
{
    if (live->ending.status == SWARD_OK)
        alarm_set(&live->trim_alarm, TRIM_DELAY_MS);
}

void paging_init(live_level *live)
{
    tile_pool_init(&live->pool);
    alarm_init(&live->fetch_alarm, live->services->clock, on_fetch_alarm);
    alarm_init(&live->trim_alarm, live->services->clock, on_trim_alarm);
}
