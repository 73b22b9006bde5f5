/* A peer: the daemon's side of one replica. Bytes in, bytes out; it knows no sockets. */
#ifndef SWARD_PEERS_PEER_H
#define SWARD_PEERS_PEER_H

#include "access/caller.h"
#include "bakery/feed.h"

/* What the peers of one daemon share. Zero all but the first two. */
typedef struct peer_commons {
    struct swardd *swardd; /* which runs their commands */
    hash128 epoch; /* random at each start, since edits that were not durable give their numbers back */
    table companies;
    compressor compressor;
    buffer edit, compressed;
} peer_commons;

void peer_commons_free(peer_commons *commons);

typedef struct peer peer;

/* `wake` is called when the peer has something to send, or can take input again. It must not call back into
 * the peer. NULL if memory ran out. */
peer *peer_new(peer_commons *commons, void (*wake)(void *context), void *context);

/* Accepts NULL. */
void peer_free(peer *peer);

/* Call one of these two before anything else. */
void peer_enter(peer *peer, live_level *live, feed *feed, const caller *caller);

/* The peer takes no more input. It answers the edits that it accepted, sends the error, and is finished. */
void peer_fail(peer *peer, const sward_error *error);
bool peer_has_failed(const peer *peer);

/* One whole websocket message. What cannot be handled within a moment waits its turn. */
void peer_receive(peer *peer, span bytes);

/* Appends what the client should hear next, stopping once that is past `budget` bytes. */
void peer_send(peer *peer, size_t budget, buffer *out);

bool peer_has_output(const peer *peer);

/* Whether the client is sending faster than its edits are applied and saved, or its answers read. Stop
 * reading from it. */
bool peer_is_congested(const peer *peer);

/* Whether it has failed and said so. Close the connection. */
bool peer_is_finished(const peer *peer);

#endif
