/* The daemon's one port, for HTTP and websockets. Nothing outside net/ knows libwebsockets. */
#ifndef SWARD_NET_LISTENER_H
#define SWARD_NET_LISTENER_H

#include "net/address.h"
#include "swardd.h"

typedef struct listener_settings {
    listen_address address;
    const char *certificate, *key;            /* for TLS, or both NULL */
    const char *painter;                      /* the folder of its files; empty for the usual one */
    unsigned most_sockets, most_sockets_each; /* the second, from one address */
    unsigned requests_per_second;             /* from one client */
    unsigned patience_seconds;                /* with a client that is silent */
} listener_settings;

typedef struct listener listener;

/* Sets `*opened` even if it then fails; end it like any other. */
sward_status listener_open(swardd *swardd, const listener_settings *settings, listener **opened,
                           sward_error *error);

/* With the port that it got. */
const listen_address *listener_address(const listener *listener);

/* Reads the files of a listener with TLS again, for new connections. A failure changes nothing. */
sward_status listener_renew_certificate(listener *listener, sward_error *error);

/* Gives connections a moment to hear their last answers, then drops them. Run the loop to its end, and then
 * call listener_free. Both accept NULL. */
void listener_close(listener *listener);
void listener_free(listener *listener);

#endif
