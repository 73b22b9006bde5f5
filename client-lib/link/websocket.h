/* A client's websocket, served by a thread of its own. Nothing else in the library knows libwebsockets. */
#ifndef SWARD_LINK_WEBSOCKET_H
#define SWARD_LINK_WEBSOCKET_H

#include "base/bytes.h"
#include "link/address.h"
#include "link/bell.h"
#include "link/mailbox.h"

#include <limits.h>

typedef struct websocket websocket;

typedef struct destination {
    address address;
    route_path path;
    char token[TOKEN_MAX_BYTES + 1]; /* each may be empty */
    char ca_file[PATH_MAX];
} destination;

/* Starts to connect after `delay_s`. The bell is readable from when there is news until websocket_receive has
 * found none. It and the destination outlive the socket. */
sward_status websocket_open(const destination *destination, const bell *bell, double delay_s,
                            websocket **opened, sward_error *error);

/* Accepts NULL. */
void websocket_close(websocket *socket);

/* False until it has connected, and while so much is waiting to go out that the caller should keep the rest.
 */
bool websocket_has_room(websocket *socket);
sward_status websocket_send(websocket *socket, span bytes, sward_error *error);

/* Sets `*received` to the next message, now the caller's, or to NULL. Fails once the connection has ended and
 * all that it brought has been taken. */
sward_status websocket_receive(websocket *socket, letter **received, sward_error *error);

#endif
