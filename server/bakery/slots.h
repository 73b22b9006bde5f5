/* The inside of a feed. Private to bakery/. */
#ifndef SWARD_BAKERY_SLOTS_H
#define SWARD_BAKERY_SLOTS_H

#include "bakery/feed.h"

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
    struct lane *asked_in; /* while waiting or ready */
    cached *patch;         /* while ready */
    hash128 key;           /* of the version that it holds, or will once the patch is taken; zero for none */
    uint8_t cut;           /* likewise */
    uint8_t wanted_cut, sent_cut;
    hash128 blades;             /* the hash of what it has been sent */
    uint64_t as_of, sent_as_of; /* the last edit that `key` shows, and that what it has been sent does */
    bool told;                  /* of any version; one that derives may have blades even if that had none */
    bool needs_blades;          /* even if it derives */
} interest;

/* feed.c; the first two give NULL if there is none, or memory ran out. */
slot *slot_find(const feed *feed, chunk_id id);
slot *slot_add(feed *feed, chunk_id id);
void slot_free_if_idle(slot *slot);

/* Has its waiters served, if it has any. */
void slot_schedule(slot *slot);

/* subscriber.c */
bool interest_holds_present(const interest *interest);
patch_wish interest_wish(const interest *interest);

/* It has taken what it holds, and is now current or asks again. */
void interest_settle(interest *interest);

/* A NULL `patch` means that the interest holds that version already. */
void interest_deliver(interest *interest, hash128 key, uint64_t as_of, cached *patch);

#endif
