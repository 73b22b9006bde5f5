/* A link: the websocket between a replica and a daemon.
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
    const char *server; /* http://HOST:PORT; the library reads no environment variable */
    const char *level;
    const char *token; /* may be NULL */
} sward_link_options;

SWARD_API sward_link_options sward_link_defaults(void);

/* Starts to connect, and returns at once; sward_link_poll reports a failure to. Give a replica one link. */
SWARD_API sward_status sward_link_open(sward_replica *replica, const sward_link_options *options,
                                       sward_link **link, sward_error *error);

/* Sends the replica's edits and applies what has arrived. With nothing to apply it waits up to `timeout_ms`,
 * so pass 0 from a frame loop. It stops applying after about 4 ms and leaves the rest for the next call.
 * Once it has failed, the link is over, and it fails the same way again. */
SWARD_API sward_status sward_link_poll(sward_link *link, int timeout_ms, sward_error *error);

/* A file descriptor that is readable while sward_link_poll has something to apply, for a host that sleeps in
 * poll() or an event loop. Do not read or close it. Poll the link after painting or subscribing too. */
SWARD_API int sward_link_descriptor(const sward_link *link);

/* Edits that are still unsaved may be lost: see sward_replica_state. Accepts NULL. */
SWARD_API void sward_link_close(sward_link *link);

#ifdef __cplusplus
}
#endif

#endif
