/* One use of a client's socket: an HTTP exchange, or a websocket. Private to net/. */
#ifndef SWARD_NET_CONNECTION_H
#define SWARD_NET_CONNECTION_H

#include "bake/names.h"
#include "bakes/download.h"
#include "bakes/standing.h"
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
        ROUTE_BAKE,
        ROUTE_LIVE
    } action;
    char command[32];
    char level[NAME_SIZE]; /* empty if the path has none */
    char bake[NAME_SIZE];
    bake_name file;
} route;

/* What goes back over HTTP. */
typedef struct answer {
    unsigned status; /* 0 until there is an answer */
    const char *type;
    char headers[320]; /* beyond those that all have; each ends with CRLF */
    uint64_t left;     /* of the body */
    span ready;        /* the part of that which is in memory */
    char *text;        /* the body, unless it is a bake's file */
    bool headers_sent, headers_only, keeps_alive;
} answer;

/* A bake's file on its way out. */
typedef struct file_request {
    standing_query *query;
    download *download;
    int64_t level;
    bool reading;
    char range[64], if_range[48], if_none_match[256]; /* its headers */
    uint64_t next;                                    /* the offset to read from */
    unsigned status;                                  /* to answer with, once the first block is read */
} file_request;

/* libwebsockets allocates it, zeroed. */
typedef struct connection {
    struct lws *socket; /* NULL until it is in use, and once it has been released */
    listener *listener;
    route route;
    buffer incoming;
    bool paused;

    peer *peer;
    bool doomed;    /* the peer has failed */
    bool lingering; /* and has said so */

    uint64_t body_left;
    call *call;
    upload *upload;
    file_request file;
    answer answer;
} connection;

/* listener.c */
listener *listener_of(struct lws *socket);
void connection_begin(connection *connection, struct lws *socket);
void connection_pause(connection *connection, bool paused);

/* It is closed and released soon after this returns. */
void connection_drop(const connection *connection);

/* The client has to send or take something soon; or else, it is the one that waits. */
void connection_expect_client(const connection *connection, bool expected);

/* routes.c: finds the route of a request, and refuses one that a foreign page may have made. `*status` is the
 * HTTP status for a failure. */
sward_status route_request(struct lws *socket, const char *method, const char *path, route *route,
                           unsigned *status, sward_error *error);

/* answers.c. The first sends what `connection->answer` holds; the second takes over `text`. */
void answer_start(connection *connection, unsigned status);
void answer_text(connection *connection, unsigned status, const char *type, char *text);
void answer_json(connection *connection, unsigned status, const json_t *body);

/* A `status` of 0 is the usual one for the error. */
void answer_error(connection *connection, unsigned status, const sward_error *error);

/* For a socket that has no connection, and is closed next. */
void answer_at_once(struct lws *socket, unsigned status, const sward_error *error);

/* bake_files.c */
sward_status file_request_start(connection *connection, sward_error *error);
void file_request_read_on(connection *connection);
void file_request_release(connection *connection);

/* http.c and answers.c; each returns what the libwebsockets callback should. */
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
