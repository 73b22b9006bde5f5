/* A link: the websocket between a replica and a daemon.
 *
 * Once it has been online, it connects again by itself whenever the connection is lost, and the replica
 * carries on where it was. Painting goes on meanwhile.
 *
 * The socket is served by a thread of the link's own, so not even a name lookup holds up the host. The
 * replica is touched, and events are called, only inside sward_link_poll. */
#ifndef SWARD_LINK_H
#define SWARD_LINK_H

#include "sward/replica.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SWARD_DEFAULT_SERVER "http://127.0.0.1:7420"

typedef struct sward_link sward_link;

/* The strings are copied. */
typedef struct sward_link_options {
    uint32_t size;      /* of this struct */
    const char *server; /* http://HOST:PORT or https://; the library reads no environment variable */
    const char *level;
    const char *token; /* may be NULL */

    /* A daemon's certificate is always verified: against this PEM file, or the system's authorities if it is
     * NULL. */
    const char *ca_file;

    /* How long it may be offline before it gives up; INFINITY by default. */
    double patience_s;
} sward_link_options;

SWARD_API sward_link_options sward_link_defaults(void);

/* Starts to connect, and returns at once; sward_link_poll reports a failure to. Give a replica one link at a
 * time. */
SWARD_API sward_status sward_link_open(sward_replica *replica, const sward_link_options *options,
                                       sward_link **link, sward_error *error);

/* Sends the replica's edits and applies what has arrived. With nothing to apply it waits up to `timeout_ms`,
 * so pass 0 from a frame loop. It stops applying after about 4 ms and leaves the rest for the next call.
 * It fails if the first connection does, if its patience runs out, or if the daemon turns it away for good,
 * as when its token is revoked. The link is then over, and fails the same way again; a new one for the
 * replica takes up its unsaved edits. */
SWARD_API sward_status sward_link_poll(sward_link *link, int timeout_ms, sward_error *error);

typedef enum sward_link_state {
    SWARD_LINK_CONNECTING = 0,
    SWARD_LINK_ONLINE = 1,
    SWARD_LINK_RECONNECTING = 2,
    SWARD_LINK_OVER = 3
} sward_link_state;

/* As of the last poll. In the last two states, `cause` gets what last went wrong, unless it is NULL.
 * sward_replica_get_state says how much is unsaved. */
SWARD_API sward_link_state sward_link_get_state(const sward_link *link, sward_error *cause);

/* A file descriptor that is readable while sward_link_poll has something to apply, for a host that sleeps in
 * poll() or an event loop. It is the same for the link's life; do not read or close it. Poll the link after
 * painting or subscribing too. */
SWARD_API int sward_link_descriptor(const sward_link *link);

/* Edits that are still unsaved stay with the replica. Accepts NULL. */
SWARD_API void sward_link_close(sward_link *link);

#ifdef __cplusplus
}
#endif

#endif
