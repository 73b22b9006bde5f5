/* The inside of a peer. Private to peers/. */
#ifndef SWARD_PEERS_INTERNAL_H
#define SWARD_PEERS_INTERNAL_H

#include "peers/company.h"
#include "peers/mirror.h"
#include "peers/pacing.h"
#include "peers/peer.h"
#include "peers/recall.h"
#include "peers/requests.h"

#define MOST_OPEN_STROKES 16

struct peer {
    peer_commons *commons;
    void (*wake)(void *context);
    void *context;

    live_level *live; /* NULL if it never entered one */
    caller caller;
    level_observer observer;
    subscriber subscriber;
    editor editor;
    mirror mirror;
    requests requests;
    member member;
    pacing pacing;

    buffer inbox; /* whole messages that have not had their turn */
    size_t inbox_read;
    alarm_call next_turn, next_pulse;
    uint64_t paid_until_ns; /* see peer_charge */
    uint64_t open_strokes[MOST_OPEN_STROKES];
    size_t open_stroke_count;

    bool greeted;
    bool claiming; /* it is saying what it holds, and is told nothing until it has */
    size_t claimed_chunks;
    uint32_t attempt; /* how many connections it has made before */
    recall *recall;   /* from its first batch on */
    bool recalling;
    bool held; /* its next message is a batch that must wait, for that or for a command */

    sward_error failure; /* told once every edit that was accepted has been answered */
    bool finished;
    provenance provenance; /* of its last edit */
    size_t unsaved_edits, unsaved_bytes;
    buffer answers; /* messages that go out first, in order */

    view view;
    uint32_t view_number;
    uint64_t progress;  /* as last told */
    bool view_is_stale; /* the subscriber's chunks must be chosen again */
    bool waiting_for_tiles, owes_locks, owes_synced;
};

static inline uint64_t peer_now_ms(const peer *peer)
{
    return alarm_clock_now_ms(peer->live->services->clock);
}

/* peer.c */
void peer_answer(peer *peer, const message *message);

/* Counts the loop's time since `since_ns` against the client's share of it. */
void peer_charge(peer *peer, uint64_t since_ns);

/* Sets its turn, if it has messages waiting and may go on. */
void peer_ask_for_turn(peer *peer);

/* listening.c: takes a message, unless it sets `held`. */
sward_status peer_listen(peer *peer, const message *message, sward_error *error);

#endif
