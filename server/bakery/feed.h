/* A level's feed: it keeps each subscriber's chunks current, with one placement and one patch for all who
 * need the same.
 *
 * No patches pile up for a slow subscriber. The feed knows which version of each chunk it holds, and asks the
 * bakery for the newest only as the subscriber takes what is ready:
 *
 *                  edit            room              bakery           taken
 *        current -------> lacking ------> waiting ----------> ready -------> current, or lacking again
 */
#ifndef SWARD_BAKERY_FEED_H
#define SWARD_BAKERY_FEED_H

#include "bakery/bakery.h"
#include "level/live_level.h"

typedef struct feed feed;

/* NULL if memory ran out. */
feed *feed_new(bakery *bakery, live_level *live);
feed *feed_retain(feed *feed);
void feed_release(feed *feed);

typedef struct subscriber {
    /* A patch is ready, or the subscriber has become current; or, with `error`, it cannot be served. This
     * must not call back into the feed. */
    void (*wake)(struct subscriber *subscriber, const sward_error *error);

    bool derives; /* it places chunks itself, and needs only their hashes */

    /* The feed's own. Chunks that the subscriber holds an older version of go ahead of those that are new to
     * it, and each kind has its own allowance, so that a stroke never waits behind a camera's move. */
    feed *feed;
    list interests;
    list behind;  /* those that it holds in a version which an edit has left behind */
    list claimed; /* what it says that it holds, until its chunks are set */
    struct lane {
        list lacking, ready;
        size_t asked; /* waiting or ready */
    } lanes[2];
} subscriber;

void subscriber_join(subscriber *subscriber, feed *feed);
void subscriber_leave(subscriber *subscriber);

/* One version of a chunk, or of a prefix of it. */
typedef struct held_version {
    chunk_id id;
    uint8_t cut;
    hash128 key, blades;
} held_version;

/* For a subscriber that comes back: it still holds this. Set its chunks afterwards. */
sward_status subscriber_claim(subscriber *subscriber, const held_version *held, sward_error *error);

/* A copy that is held with a cut from `least_cut` to `cut` stays so, or a camera that sways would flicker. */
typedef struct wanted_chunk {
    chunk_id id;
    uint8_t cut, least_cut;
} wanted_chunk;

/* Replaces the chunks of interest with `chunks`, most wanted first. Appends to `dropped` the chunk_id of each
 * that the subscriber was sent and should now drop. */
sward_status subscriber_set_chunks(subscriber *subscriber, const wanted_chunk *chunks, size_t count,
                                   buffer *dropped, sward_error *error);

/* The subscriber's copy of the chunk is wrong: it is sent a whole one. */
void subscriber_resend(subscriber *subscriber, chunk_id id);

/* A reference to the next patch to send, which counts as sent, and the version that it gives; NULL if none is
 * ready. */
cached *subscriber_take_patch(subscriber *subscriber, held_version *given);

bool subscriber_has_patch(const subscriber *subscriber);

/* The last edit that shows in all the chunks that it holds, whatever is still to come; 0 if it is far behind.
 */
uint64_t subscriber_progress(const subscriber *subscriber);

/* Whether it has taken the present version of every chunk of interest. */
bool subscriber_is_current(const subscriber *subscriber);

#endif
