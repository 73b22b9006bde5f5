/* A client's websocket, served by a thread of its own. Nothing else in the library knows libwebsockets. */
#ifndef SWARD_LINK_WEBSOCKET_H
#define SWARD_LINK_WEBSOCKET_H

#include "base/bytes.h"
#include "link/address.h"
#include "link/mailbox.h"

typedef struct websocket websocket;

/* Starts to connect. `token` may be NULL. */
sward_status websocket_open(const address *address, const route_path *path, const char *token,
                            websocket **opened, sward_error *error);
void websocket_close(websocket *socket);

/* Whether so much is waiting to go out that the caller should keep the rest for now. */
bool websocket_is_backed_up(websocket *socket);
sward_status websocket_send(websocket *socket, span bytes, sward_error *error);

/* Sets `*received` to the next message, now the caller's, or to NULL. Fails once the connection has ended and
 * all that it brought has been taken. */
sward_status websocket_receive(websocket *socket, letter **received, sward_error *error);

/* Readable from when there is news until websocket_receive has found none. */
int websocket_descriptor(const websocket *socket);

#endif
