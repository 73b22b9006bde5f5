/* Where and how the daemon listens. */
#ifndef SWARD_NET_ADDRESS_H
#define SWARD_NET_ADDRESS_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct listen_address {
    char host[64]; /* numeric */
    int port;
    bool ipv6;
} listen_address;

/* Reads HOST:PORT. */
sward_status listen_address_parse(const char *text, listen_address *address, sward_error *error);

/* Whether it stands for every interface. */
bool listen_address_is_any(const listen_address *address);

/* Why it cannot be listened on. libwebsockets does not say, so this tries the same for the reason. */
const char *listen_address_fault(const listen_address *address);

/* With `for_others`, the machine's name takes the place of an address that stands for every interface. */
void listen_address_url(const listen_address *address, bool secure, bool for_others, char *url, size_t size);

/* `host` has no brackets and no port. */
bool host_is_loopback(const char *host);

#endif
