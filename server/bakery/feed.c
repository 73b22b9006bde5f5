#include "bakery/feed.h"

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

/* How many patches of each kind may be in the making or waiting for one subscriber. */
#define ALLOWANCE 16

/* With more chunks behind than this, it is not worth finding out how far. */
#define MOST_BEHIND 256

enum {
    LANE_HELD,
    LANE_NEW
};

typedef struct lane lane;

struct feed {
    size_t references;
    bakery *bakery;
    live_level *live;
    level_observer observer;
    table slots;
    list due;     /* slots that have waiters and no order */
    list stalled; /* the same, for want of tiles */
    alarm_call alarm;

    /* How often chunks are dirtied. */
    uint64_t window_ms;
    size_t dirtyings;
    bool busy;
};

/* A chunk that somebody is interested in. */
typedef struct slot {
    table_entry entry;
    list link;
    feed *feed;
    chunk_id id;
    list interests;
    list waiters;       /* oldest first */
    hash128 key;        /* of its inputs now; zero if an edit may have changed them */
    patch_order *order; /* at most one at a time */
    uint64_t ordered_ms, next_order_ms;
    uint64_t dirtied_by; /* the sequence of the last edit that did */
} slot;

/* One subscriber's copy of one chunk. */
typedef struct interest {
    list in_subscriber, in_slot, in_behind;
    list queue; /* in its lane's lacking or ready, or its slot's waiters; in none while current */
    subscriber *subscriber;
    slot *slot;
    lane *asked_in; /* while waiting or ready */
    cached *patch;  /* while ready */
    hash128 key;    /* of the version that it holds, or will once the patch is taken; zero for none */
    uint8_t cut;    /* likewise */
    uint8_t wanted_cut, sent_cut;
    hash128 blades;             /* the hash of what it has been sent */
    uint64_t as_of, sent_as_of; /* the last edit that `key` shows, and that what it has been sent does */
    bool told;                  /* of any version; one that derives may have blades even if that had none */
    bool needs_blades;          /* even if it derives */
} interest;

typedef struct slot_order {
    patch_order order;
    slot *slot;
    uint64_t as_of;
} slot_order;

static slot *find_slot(const feed *feed, chunk_id id)
{
    table_entry *entry = table_find(&feed->slots, chunk_id_key(id));
    return entry ? CONTAINER_OF(entry, slot, entry) : NULL;
}

static void free_slot_if_idle(slot *slot)
{
    if (slot->order || !list_is_empty(&slot->interests))
        return;
    list_remove(&slot->link);
    table_remove(&slot->feed->slots, &slot->entry);
    free(slot);
}

static void schedule(slot *slot)
{
    if (slot->order || list_is_empty(&slot->waiters))
        return;
    if (!list_is_linked(&slot->link))
        list_append(&slot->feed->due, &slot->link);
    alarm_set(&slot->feed->alarm, 0);
}

/* --- The states of an interest --- */

static void ask_for_more(subscriber *subscriber)
{
    for (lane *lane = subscriber->lanes; lane < subscriber->lanes + COUNT_OF(subscriber->lanes); lane++) {
        while (lane->asked < ALLOWANCE && !list_is_empty(&lane->lacking)) {
            interest *next = CONTAINER_OF(lane->lacking.next, interest, queue);
            next->asked_in = lane;
            lane->asked++;
            list_append(&next->slot->waiters, &next->queue);
            schedule(next->slot);
        }
    }
}

static void make_current(interest *interest)
{
    if (interest->asked_in)
        interest->asked_in->asked--;
    interest->asked_in = NULL;
    cached_release(interest->patch);
    interest->patch = NULL;
    list_remove(&interest->queue);
}

static void make_lacking(interest *interest)
{
    make_current(interest);
    list_append(&interest->subscriber
                     ->lanes[hash_is_zero(interest->key) || interest->cut != interest->wanted_cut ? LANE_NEW
                                                                                                  : LANE_HELD]
                     .lacking,
                &interest->queue);
}

static bool holds_present(const interest *interest)
{
    return hash_equal(interest->key, interest->slot->key) && interest->cut == interest->wanted_cut;
}

static patch_wish wish_of(const interest *interest)
{
    return (patch_wish){interest->key, interest->cut, interest->wanted_cut,
                        interest->subscriber->derives && !interest->needs_blades};
}

/* It now holds the version `interest->key`, which the level may have left behind. */
static void review(interest *interest)
{
    interest->sent_as_of = interest->as_of;
    if (holds_present(interest)) {
        make_current(interest);
        list_remove(&interest->in_behind);
    } else {
        make_lacking(interest);
        list_append(&interest->subscriber->behind, &interest->in_behind);
    }
}

static void settle(interest *interest)
{
    review(interest);
    ask_for_more(interest->subscriber);
}

/* A NULL `patch` means that the interest holds that version already. */
static void deliver(interest *interest, hash128 key, uint64_t as_of, cached *patch)
{
    subscriber *subscriber = interest->subscriber;
    const span bytes = patch ? (span){patch->data, patch->size} : (span){0};
    const bool was_behind = list_is_linked(&interest->in_behind);
    const bool recut = interest->wanted_cut != interest->sent_cut && !hash_is_zero(interest->blades);
    interest->key = key;
    interest->as_of = as_of;
    interest->cut = interest->wanted_cut;
    if (patch && (recut || !hash_equal(patch_result_hash(bytes), interest->blades))) {
        interest->patch = cached_retain(patch);
        list_append(&interest->asked_in->ready, &interest->queue);
    } else {
        settle(interest);
    }
    if (was_behind || subscriber_has_patch(subscriber) || subscriber_is_current(subscriber))
        subscriber->wake(subscriber, NULL);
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
        if (patch && hash_equal(patch_wish_key(wish_of(CONTAINER_OF(link, interest, queue)), order->to_key),
                                patch->entry.key))
            list_append(&served, link);
    while (!list_is_empty(&served))
        deliver(CONTAINER_OF(list_pop(&served), interest, queue), order->to_key,
                CONTAINER_OF(order, slot_order, order)->as_of, patch);

    free(CONTAINER_OF(order, slot_order, order));
    slot->order = NULL;
    if (patch)
        schedule(slot);
    else
        fail_waiters_for_memory(slot);
    free_slot_if_idle(slot);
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
    if (!surface || slot->id.number >= rect_area(terrain_chunks(surface)) || list_is_empty(&slot->waiters))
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
        cached *patch =
            holds_present(waiter) ? NULL : bakery_find_patch(feed->bakery, wish_of(waiter), slot->key);
        if (patch || holds_present(waiter))
            deliver(waiter, slot->key, feed->live->sequence, patch);
        cached_release(patch);
    }
    if (list_is_empty(&slot->waiters))
        cached_release(inputs);
    else
        place_order(slot, wish_of(CONTAINER_OF(slot->waiters.next, interest, queue)), inputs);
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
    schedule(slot);

    /* While the key is unknown, no interest is current. */
    if (hash_is_zero(slot->key))
        return;
    slot->key = (hash128){0};
    list_for_each (link, &slot->interests) {
        interest *each = CONTAINER_OF(link, interest, in_slot);
        if (list_is_linked(&each->queue))
            continue;
        each->as_of = slot->feed->live->sequence - 1;
        settle(each);
    }
}

static void dirty_chunks(void *context, const surface *surface, chunk_rect chunks)
{
    feed *feed = context;
    const chunk_rect all = terrain_chunks(surface);
    if (rect_area(chunks) <= feed->slots.count) {
        for (int32_t z = chunks.z0; z < chunks.z1; z++) {
            for (int32_t x = chunks.x0; x < chunks.x1; x++) {
                slot *found =
                    find_slot(feed, (chunk_id){surface->entity.id, (uint32_t)rect_index(all, x, z)});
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
        schedule(CONTAINER_OF(list_pop(&feed->stalled), slot, link));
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

/* --- Subscribers --- */

void subscriber_join(subscriber *subscriber, feed *feed)
{
    subscriber->feed = feed_retain(feed);
    list_init(&subscriber->interests);
    list_init(&subscriber->behind);
    list_init(&subscriber->claimed);
    for (size_t i = 0; i < COUNT_OF(subscriber->lanes); i++) {
        list_init(&subscriber->lanes[i].lacking);
        list_init(&subscriber->lanes[i].ready);
        subscriber->lanes[i].asked = 0;
    }
}

static void free_interests(list *interests, buffer *dropped)
{
    while (!list_is_empty(interests)) {
        interest *gone = CONTAINER_OF(list_pop(interests), interest, in_subscriber);
        if (dropped && gone->told)
            put_bytes(dropped, &gone->slot->id, sizeof(chunk_id));
        make_current(gone);
        list_remove(&gone->in_behind);
        list_remove(&gone->in_slot);
        free_slot_if_idle(gone->slot);
        free(gone);
    }
}

void subscriber_leave(subscriber *subscriber)
{
    free_interests(&subscriber->interests, NULL);
    feed_release(subscriber->feed);
    subscriber->feed = NULL;
}

static interest *find_interest(const subscriber *subscriber, const slot *slot)
{
    if (slot)
        list_for_each (link, &slot->interests)
            if (CONTAINER_OF(link, interest, in_slot)->subscriber == subscriber)
                return CONTAINER_OF(link, interest, in_slot);
    return NULL;
}

static slot *add_slot(feed *feed, chunk_id id)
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

/* Found or made, and moved to the end of the subscriber's. NULL if memory ran out. */
static interest *take_interest(subscriber *subscriber, chunk_id id)
{
    slot *slot = find_slot(subscriber->feed, id);
    interest *wanted = find_interest(subscriber, slot);
    if (!wanted) {
        wanted = malloc(sizeof *wanted);
        slot = slot || !wanted ? slot : add_slot(subscriber->feed, id);
        if (!wanted || !slot) {
            free(wanted);
            return NULL;
        }
        *wanted = (interest){.subscriber = subscriber, .slot = slot};
        list_init(&wanted->in_subscriber);
        list_init(&wanted->in_slot);
        list_init(&wanted->in_behind);
        list_init(&wanted->queue);
        list_append(&slot->interests, &wanted->in_slot);
    }
    list_append(&subscriber->interests, &wanted->in_subscriber);
    return wanted;
}

sward_status subscriber_claim(subscriber *subscriber, const held_version *held, sward_error *error)
{
    interest *claimed = take_interest(subscriber, held->id);
    if (!claimed)
        return out_of_memory(error);
    claimed->key = held->key;
    claimed->cut = claimed->wanted_cut = claimed->sent_cut = held->cut;
    claimed->blades = held->blades;
    claimed->told = true;
    list_append(&subscriber->claimed, &claimed->queue);
    list_append(&subscriber->behind, &claimed->in_behind);
    return SWARD_OK;
}

static bool add_interest(subscriber *subscriber, const wanted_chunk *chunk)
{
    interest *wanted = take_interest(subscriber, chunk->id);
    if (!wanted)
        return false;
    const uint8_t kept = hash_is_zero(wanted->key) ? chunk->cut : wanted->wanted_cut;
    wanted->wanted_cut = (uint8_t)max_i32(chunk->least_cut, min_i32(kept, chunk->cut));

    /* One that was current may want another cut now. Those not yet asked for take their place in the new
     * order. */
    if (!wanted->asked_in && !list_is_linked(&wanted->queue) && !hash_is_zero(wanted->key)) {
        wanted->as_of = subscriber->feed->live->sequence;
        review(wanted);
    } else if (!wanted->asked_in) {
        make_lacking(wanted);
    }
    return true;
}

sward_status subscriber_set_chunks(subscriber *subscriber, const wanted_chunk *chunks, size_t count,
                                   buffer *dropped, sward_error *error)
{
    list unwanted;
    list_init(&unwanted);
    list_append_all(&unwanted, &subscriber->interests);
    bool whole = true;
    for (size_t i = 0; i < count && whole; i++)
        whole = add_interest(subscriber, &chunks[i]);
    free_interests(&unwanted, dropped);
    ask_for_more(subscriber);
    return whole && !dropped->failed ? SWARD_OK : out_of_memory(error);
}

void subscriber_resend(subscriber *subscriber, chunk_id id)
{
    interest *wrong = find_interest(subscriber, find_slot(subscriber->feed, id));
    if (!wrong)
        return;
    wrong->key = (hash128){0};
    wrong->needs_blades = true;
    wrong->sent_as_of = 0;
    list_append(&subscriber->behind, &wrong->in_behind);
    wrong->blades = (hash128){1, 0}; /* not the hash of any chunk, even an empty one */
    make_lacking(wrong);
    ask_for_more(subscriber);
}

cached *subscriber_take_patch(subscriber *subscriber, held_version *given)
{
    for (size_t i = 0; i < COUNT_OF(subscriber->lanes); i++) {
        if (list_is_empty(&subscriber->lanes[i].ready))
            continue;
        interest *next = CONTAINER_OF(subscriber->lanes[i].ready.next, interest, queue);
        cached *patch = cached_retain(next->patch);
        next->blades = patch_result_hash((span){patch->data, patch->size});
        next->sent_cut = next->cut;
        next->needs_blades = false;
        next->told = true;
        *given = (held_version){next->slot->id, next->cut, next->key, next->blades};
        settle(next);
        return patch;
    }
    return NULL;
}

bool subscriber_has_patch(const subscriber *subscriber)
{
    return !list_is_empty(&subscriber->lanes[LANE_HELD].ready) ||
           !list_is_empty(&subscriber->lanes[LANE_NEW].ready);
}

uint64_t subscriber_progress(const subscriber *subscriber)
{
    uint64_t least = subscriber->feed->live->sequence;
    size_t count = 0;
    list_for_each (link, &subscriber->behind) {
        if (++count > MOST_BEHIND)
            return 0;
        const uint64_t as_of = CONTAINER_OF(link, interest, in_behind)->sent_as_of;
        least = as_of < least ? as_of : least;
    }
    return least;
}

bool subscriber_is_current(const subscriber *subscriber)
{
    return subscriber->lanes[LANE_HELD].asked + subscriber->lanes[LANE_NEW].asked == 0;
}
