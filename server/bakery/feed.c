/* The part of feed.h that follows the level, and has chunks placed. */
#include "bakery/slots.h"
#include "edit/changes.h"

#include <stdlib.h>

/* A chunk under a moving brush is placed at most this often. Edits in between are merged. */
#define CADENCE_MS 8

/* When a whole team keeps the workers busy, a chunk instead takes a pen's points two at a time: it is placed
 * as soon as an edit comes after it has rested, and no edit waits longer than one point does for the next. */
#define BUSY_REST_MS 25
#define BUSY_WAIT_MS 19
#define BUSY_WINDOW_MS 100
#define BUSY_DIRTYINGS_PER_WORKER 40

typedef struct slot_order {
    patch_order order;
    slot *slot;
    uint64_t as_of;
} slot_order;

slot *slot_find(const feed *feed, chunk_id id)
{
    table_entry *entry = table_find(&feed->slots, chunk_id_key(id));
    return entry ? CONTAINER_OF(entry, slot, entry) : NULL;
}

slot *slot_add(feed *feed, chunk_id id)
{
    slot *made = malloc(sizeof *made);
    if (!made)
        return NULL;
    *made = (slot){.entry.key = chunk_id_key(id), .feed = feed, .id = id};
    list_init(&made->link);
    list_init(&made->interests);
    list_init(&made->waiters);
    table_add(&feed->slots, &made->entry);
    return made;
}

void slot_free_if_idle(slot *slot)
{
    if (slot->order || !list_is_empty(&slot->interests))
        return;
    list_remove(&slot->link);
    table_remove(&slot->feed->slots, &slot->entry);
    free(slot);
}

void slot_schedule(slot *slot)
{
    if (slot->order || list_is_empty(&slot->waiters))
        return;
    if (!list_is_linked(&slot->link))
        list_append(&slot->feed->due, &slot->link);
    alarm_set(&slot->feed->alarm, 0);
}

/* --- Serving slots --- */

static void fail_waiters(slot *slot, const sward_error *error)
{
    list_for_each (link, &slot->waiters) {
        subscriber *subscriber = CONTAINER_OF(link, interest, queue)->subscriber;
        subscriber->wake(subscriber, error);
    }
}

static void fail_waiters_for_memory(slot *slot)
{
    sward_error error;
    error_set(&error, SWARD_NO_MEMORY, "the daemon ran out of memory for blades");
    fail_waiters(slot, &error);
}

static void on_delivered(patch_order *order, cached *patch)
{
    slot *slot = CONTAINER_OF(order, slot_order, order)->slot;
    feed *feed = slot->feed;
    list served;
    list_init(&served);
    list_for_each (link, &slot->waiters)
        if (patch &&
            hash_equal(patch_wish_key(interest_wish(CONTAINER_OF(link, interest, queue)), order->to_key),
                       patch->entry.key))
            list_append(&served, link);
    while (!list_is_empty(&served))
        interest_deliver(CONTAINER_OF(list_pop(&served), interest, queue), order->to_key,
                         CONTAINER_OF(order, slot_order, order)->as_of, patch);

    free(CONTAINER_OF(order, slot_order, order));
    slot->order = NULL;
    if (patch)
        slot_schedule(slot);
    else
        fail_waiters_for_memory(slot);
    slot_free_if_idle(slot);
    feed_release(feed);
}

/* Takes over the reference to `inputs`. */
static void place_order(slot *slot, patch_wish wish, cached *inputs)
{
    feed *feed = slot->feed;
    slot_order *made = malloc(sizeof *made);
    if (!made) {
        cached_release(inputs);
        fail_waiters_for_memory(slot);
        return;
    }
    *made = (slot_order){.order.delivered = on_delivered, .slot = slot, .as_of = feed->live->sequence};
    slot->order = &made->order;
    if (!hash_is_zero(wish.from_key)) {
        slot->ordered_ms = alarm_clock_now_ms(feed->alarm.clock);
        slot->next_order_ms = slot->ordered_ms + (feed->busy ? BUSY_REST_MS + BUSY_WAIT_MS : CADENCE_MS);
    }
    bakery_order_patch(feed_retain(feed)->bakery, slot->order, wish, inputs);
}

/* Gives the waiters what needs no work, and orders a patch for the first of the rest. */
static void serve(slot *slot)
{
    feed *feed = slot->feed;
    const surface *surface = level_surface(feed->live->current, slot->id.surface);
    if (!surface || slot->id.number >= surface_chunk_count(surface) || list_is_empty(&slot->waiters))
        return;
    cached *inputs;
    sward_error error;
    const sward_status status =
        bakery_gather(feed->bakery, feed->live->current, surface, slot->id.number, &inputs, &error);
    if (status == SWARD_NOT_READY && live_level_fetch_tiles(feed->live, &error) == SWARD_OK) {
        list_append(&feed->stalled, &slot->link);
        return;
    }
    if (status != SWARD_OK) {
        fail_waiters(slot, &error);
        return;
    }

    slot->key = inputs->entry.key;
    list_for_each (link, &slot->waiters) {
        interest *waiter = CONTAINER_OF(link, interest, queue);
        cached *patch = interest_holds_present(waiter)
                            ? NULL
                            : bakery_find_patch(feed->bakery, interest_wish(waiter), slot->key);
        if (patch || interest_holds_present(waiter))
            interest_deliver(waiter, slot->key, feed->live->sequence, patch);
        cached_release(patch);
    }
    if (list_is_empty(&slot->waiters))
        cached_release(inputs);
    else
        place_order(slot, interest_wish(CONTAINER_OF(slot->waiters.next, interest, queue)), inputs);
}

static void on_alarm(alarm_call *alarm)
{
    feed *feed = CONTAINER_OF(alarm, struct feed, alarm);
    const uint64_t now_ms = alarm_clock_now_ms(alarm->clock);
    list due;
    list_init(&due);
    list_append_all(&due, &feed->due);
    while (!list_is_empty(&due)) {
        slot *next = CONTAINER_OF(list_pop(&due), slot, link);
        if (next->next_order_ms > now_ms) {
            list_append(&feed->due, &next->link);
            alarm_set(alarm, next->next_order_ms - now_ms);
        } else if (!next->order) {
            serve(next);
        }
    }
}

/* --- Following the level --- */

static void pace(slot *slot)
{
    feed *feed = slot->feed;
    const uint64_t now_ms = alarm_clock_now_ms(feed->alarm.clock);
    if (now_ms >= feed->window_ms + BUSY_WINDOW_MS) {
        feed->busy = feed->dirtyings * BUSY_WINDOW_MS >
                     BUSY_DIRTYINGS_PER_WORKER * feed->bakery->worker_count * (now_ms - feed->window_ms);
        feed->window_ms = now_ms;
        feed->dirtyings = 0;
    }
    feed->dirtyings++;
    const uint64_t latest_ms = now_ms + (now_ms < slot->ordered_ms + BUSY_REST_MS ? BUSY_WAIT_MS : 0);
    slot->next_order_ms = latest_ms < slot->next_order_ms ? latest_ms : slot->next_order_ms;
}

static void dirty_slot(slot *slot)
{
    if (slot->dirtied_by == slot->feed->live->sequence)
        return;
    slot->dirtied_by = slot->feed->live->sequence;
    pace(slot);

    /* Its surface may have gone and come back while it had waiters. */
    slot_schedule(slot);

    /* While the key is unknown, no interest is current. */
    if (hash_is_zero(slot->key))
        return;
    slot->key = (hash128){0};
    list_for_each (link, &slot->interests) {
        interest *each = CONTAINER_OF(link, interest, in_slot);
        if (list_is_linked(&each->queue))
            continue;
        each->as_of = slot->feed->live->sequence - 1;
        interest_settle(each);
    }
}

static void dirty_chunks(void *context, const surface *surface, chunk_rect chunks)
{
    feed *feed = context;
    const chunk_rect all = surface_chunks(surface);
    if (rect_area(chunks) <= feed->slots.count) {
        for (int32_t z = chunks.z0; z < chunks.z1; z++) {
            for (int32_t x = chunks.x0; x < chunks.x1; x++) {
                slot *found =
                    slot_find(feed, (chunk_id){surface->entity.id, (uint32_t)rect_index(all, x, z)});
                if (found)
                    dirty_slot(found);
            }
        }
        return;
    }
    for (table_entry *entry = table_next(&feed->slots, NULL); entry;
         entry = table_next(&feed->slots, entry)) {
        slot *each = CONTAINER_OF(entry, slot, entry);
        const int32_t number = (int32_t)each->id.number;
        if (each->id.surface == surface->entity.id && rect_holds(chunks, number % all.x1, number / all.x1))
            dirty_slot(each);
    }
}

static void on_changed(level_observer *observer, const level *before, const level *after)
{
    feed *feed = CONTAINER_OF(observer, struct feed, observer);
    if (feed->slots.count > 0)
        changed_chunks(before, after, dirty_chunks, feed);
}

static void on_tiles_arrived(level_observer *observer)
{
    feed *feed = CONTAINER_OF(observer, struct feed, observer);
    while (!list_is_empty(&feed->stalled))
        slot_schedule(CONTAINER_OF(list_pop(&feed->stalled), slot, link));
}

feed *feed_new(bakery *bakery, live_level *live)
{
    feed *made = malloc(sizeof *made);
    if (!made)
        return NULL;
    *made = (feed){.references = 1,
                   .bakery = bakery,
                   .live = live_level_retain(live),
                   .observer = {.changed = on_changed, .tiles_arrived = on_tiles_arrived}};
    list_init(&made->due);
    list_init(&made->stalled);
    alarm_init(&made->alarm, live->services->clock, on_alarm);
    live_level_observe(live, &made->observer);
    return made;
}

feed *feed_retain(feed *feed)
{
    feed->references++;
    return feed;
}

void feed_release(feed *feed)
{
    if (!feed || --feed->references > 0)
        return;
    alarm_cancel(&feed->alarm);
    list_remove(&feed->observer.link);
    table_free(&feed->slots);
    live_level_release(feed->live);
    free(feed);
}
