/* The daemon's one port, for HTTP and websockets. Nothing outside net/ knows libwebsockets. */
#ifndef SWARD_NET_LISTENER_H
#define SWARD_NET_LISTENER_H

#include "swardd.h"

typedef struct listen_address {
    char host[64]; /* numeric */
    int port;
    bool ipv6;
} listen_address;

/* Reads HOST:PORT. The daemon has no login, so any address but loopback is refused. */
sward_status listen_address_parse(const char *text, listen_address *address, sward_error *error);

typedef struct listener listener;

/* Sets `*opened` even if it then fails; end it like any other. */
sward_status listener_open(swardd *swardd, const listen_address *address, listener **opened,
                           sward_error *error);

const char *listener_url(const listener *listener);

/* Gives connections a moment to hear their last answers, then drops them. Run the loop to its end, and then
 * call listener_free. Both accept NULL. */
void listener_close(listener *listener);
void listener_free(listener *listener);

#endif
