/* The part of feed.h that knows what each subscriber holds and lacks. */
#include "bakery/slots.h"

#include <stdlib.h>

/* How many patches of each kind may be in the making or waiting for one subscriber. */
#define ALLOWANCE 16

/* With more chunks behind than this, it is not worth finding out how far. */
#define MOST_BEHIND 256

enum {
    LANE_HELD,
    LANE_NEW
};

typedef struct lane lane;

/* --- The states of an interest --- */

static void ask_for_more(subscriber *subscriber)
{
    for (lane *lane = subscriber->lanes; lane < subscriber->lanes + COUNT_OF(subscriber->lanes); lane++) {
        while (lane->asked < ALLOWANCE && !list_is_empty(&lane->lacking)) {
            interest *next = CONTAINER_OF(lane->lacking.next, interest, queue);
            next->asked_in = lane;
            lane->asked++;
            list_append(&next->slot->waiters, &next->queue);
            slot_schedule(next->slot);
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

bool interest_holds_present(const interest *interest)
{
    return hash_equal(interest->key, interest->slot->key) && interest->cut == interest->wanted_cut;
}

patch_wish interest_wish(const interest *interest)
{
    return (patch_wish){interest->key, interest->cut, interest->wanted_cut,
                        interest->subscriber->derives && !interest->needs_blades};
}

/* It now holds the version `interest->key`, which the level may have left behind. */
static void review(interest *interest)
{
    interest->sent_as_of = interest->as_of;
    if (interest_holds_present(interest)) {
        make_current(interest);
        list_remove(&interest->in_behind);
    } else {
        make_lacking(interest);
        list_append(&interest->subscriber->behind, &interest->in_behind);
    }
}

void interest_settle(interest *interest)
{
    review(interest);
    ask_for_more(interest->subscriber);
}

void interest_deliver(interest *interest, hash128 key, uint64_t as_of, cached *patch)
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
        interest_settle(interest);
    }
    if (was_behind || subscriber_has_patch(subscriber) || subscriber_is_current(subscriber))
        subscriber->wake(subscriber, NULL);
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
        slot_free_if_idle(gone->slot);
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

/* Found or made, and moved to the end of the subscriber's. NULL if memory ran out. */
static interest *take_interest(subscriber *subscriber, chunk_id id)
{
    slot *slot = slot_find(subscriber->feed, id);
    interest *wanted = find_interest(subscriber, slot);
    if (!wanted) {
        wanted = malloc(sizeof *wanted);
        slot = slot || !wanted ? slot : slot_add(subscriber->feed, id);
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
    interest *wrong = find_interest(subscriber, slot_find(subscriber->feed, id));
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
        interest_settle(next);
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
