/* One client's connection: an HTTP exchange, or a websocket. Private to net/. */
#ifndef SWARD_NET_CONNECTION_H
#define SWARD_NET_CONNECTION_H

#include "commands/commands.h"
#include "imports/upload.h"
#include "net/listener.h"

#include <libwebsockets.h>

/* The most that goes to the socket at once. Smaller pieces were measured at a seventh of the speed. */
#define TRANSFER_BYTES (256 << 10)

struct listener {
    swardd *swardd;
    struct lws_context *context;
    void *loops[1];
    char url[96];
    buffer outgoing;   /* for whichever connection is being written to */
    size_t busy_count; /* open websockets and exchanges */
    alarm_call closing;
    uint64_t close_by_ms;
};

/* What a request's path asks for. */
typedef struct route {
    enum {
        ROUTE_ABOUT,
        ROUTE_COMMAND,
        ROUTE_UPLOAD,
        ROUTE_LIVE
    } action;
    char level[NAME_SIZE]; /* empty if the path has none */
    char command[32];
} route;

/* libwebsockets allocates it, zeroed. */
typedef struct connection {
    struct lws *socket; /* NULL until it is in use, and once it has been released */
    listener *listener;
    buffer incoming;
    bool paused;

    peer *peer;
    bool doomed;    /* the peer has failed */
    bool lingering; /* and has said so */

    route route;
    uint64_t body_left;
    call *call;
    upload *upload;
    struct {
        unsigned status; /* 0 until there is an answer */
        char *body;
        size_t size, sent;
        bool headers_sent, headers_only;
    } answer;
} connection;

/* listener.c */
listener *listener_of(struct lws *socket);
void connection_begin(connection *connection, struct lws *socket);
void connection_pause(connection *connection, bool paused);

/* routes.c: finds the route of a request, and refuses one that a foreign page may have made. `*status` is the
 * HTTP status for a failure. */
sward_status route_request(struct lws *socket, const char *method, const char *path, route *route,
                           unsigned *status, sward_error *error);

/* http.c; each returns what the libwebsockets callback should. */
int http_on_request(connection *connection, struct lws *socket);
int http_on_body(connection *connection, span bytes);
int http_on_writable(connection *connection);
int http_on_upgrade(struct lws *socket, const char *protocol);
void http_release(connection *connection);

/* websocket.c; likewise. */
int websocket_on_open(connection *connection, struct lws *socket);
int websocket_on_fragment(connection *connection, span bytes);
int websocket_on_writable(connection *connection);
int websocket_on_timer(connection *connection);

#endif
