/* Where a daemon is, and the paths of its routes. */
#ifndef SWARD_LINK_ADDRESS_H
#define SWARD_LINK_ADDRESS_H

#include "base/text.h"

typedef struct address {
    char host[256];      /* to resolve */
    char authority[272]; /* HOST:PORT, as a URL has it */
    int port;
    bool secure;
} address;

/* Accepts http, https, ws and wss URLs without a path, and HOST[:PORT] alone. */
sward_status address_parse(const char *url, address *address, sward_error *error);

typedef struct route_path {
    char text[NAME_MAX_BYTES * 3 + 128];
} route_path;

/* "/v1/levels/LEVEL" and then `rest`, with the level's name escaped. */
sward_status level_route(const char *level, const char *rest, route_path *path, sward_error *error);

/* A token must be fit for a header. NULL is none. */
sward_status token_check(const char *token, sward_error *error);

#define TOKEN_MAX_BYTES 256

#endif
