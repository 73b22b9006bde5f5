/* What each client is using: sockets by address, and requests by address or by token. Private to net/. */
#ifndef SWARD_NET_CLIENTS_H
#define SWARD_NET_CLIENTS_H

#include "base/table.h"

/* A client that has been quiet may make this many seconds' worth of requests at once. */
#define BURST_SECONDS 10

typedef struct client {
    table_entry entry;
    size_t socket_count;
    double owed;         /* requests, which time pays off */
    uint64_t counted_ms; /* when that was so */
} client;

/* Set `requests_per_second`, and zero the rest. */
typedef struct clients {
    unsigned requests_per_second;
    table all;
    size_t sweep_at;
} clients;

/* `name` is an address or a token's hash. The client lasts while it has sockets, and otherwise until the next
 * call. NULL if memory ran out. */
client *clients_find(clients *clients, span name, uint64_t now_ms);

/* Counts a request, unless it is one too many. */
bool clients_allow_request(const clients *clients, client *client, uint64_t now_ms);
void clients_free(clients *clients);

#endif
