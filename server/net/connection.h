/* One use of a client's socket: an HTTP exchange, or a websocket. Private to net/. */
#ifndef SWARD_NET_CONNECTION_H
#define SWARD_NET_CONNECTION_H

#include "bake/names.h"
#include "bakes/download.h"
#include "bakes/standing.h"
#include "commands/commands.h"
#include "imports/upload.h"
#include "net/certificate.h"
#include "net/clients.h"
#include "net/listener.h"
#include "net/page.h"

#include <libwebsockets.h>

/* The most that goes to the socket at once. Smaller pieces were measured at a seventh of the speed. */
#define TRANSFER_BYTES (256 << 10)

#define HTTP_STATUS_TOO_MANY_REQUESTS 429

struct listener {
    swardd *swardd;
    listener_settings settings;
    struct lws_context *context;
    void *loops[1];
    lws_retry_bo_t pings;
    buffer outgoing;  /* for whichever connection is being written to */
    list connections; /* open websockets and exchanges */
    alarm_call closing;
    uint64_t close_by_ms;

    certificate certificate;
    page page;
    clients clients;
    size_t socket_count, command_bytes;
    uint64_t quiet_until_ms; /* about sockets that it refuses */

    /* For metrics. */
    time_t started;
    uint64_t refused_sockets, answer_counts[600];
};

/* What a client has shown, and who that makes it. */
typedef struct pass {
    bool has_token;
    token_hash token;
    caller caller;
} pass;

/* What a request's path asks for. */
typedef struct route {
    enum {
        ROUTE_ABOUT, /* these two need no token */
        ROUTE_PAGE,
        ROUTE_METRICS,
        ROUTE_COMMAND,
        ROUTE_UPLOAD,
        ROUTE_BAKE,
        ROUTE_LIVE
    } action;
    role least_role;     /* a command has its own */
    const char *purpose; /* completes "... may not" */
    char command[32];
    char level[NAME_SIZE]; /* empty if the path has none */
    char bake[NAME_SIZE];
    bake_name file;
} route;

/* What goes back over HTTP. */
typedef struct answer {
    unsigned status; /* 0 until there is an answer */
    const char *type;
    char headers[512]; /* beyond those that all have; each ends with CRLF */
    uint64_t left;     /* of the body */
    span ready;        /* the part of that which is in memory */
    char *text;        /* the body, unless it is a file */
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
    list link;
    route route;
    pass pass;
    buffer incoming;
    bool paused;

    peer *peer;
    bool doomed;    /* the peer has failed */
    bool lingering; /* and has said so */

    uint64_t body_left;
    uint64_t body_due_ms; /* by when more of it must have come */
    size_t command_bytes; /* its share of the listener's */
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

/* routes.c. Here and below, `*status` is the HTTP status for a failure. */
sward_status route_find(const char *method, const char *path, route *route, unsigned *status,
                        sward_error *error);

/* admission.c. The first returns what the libwebsockets callback should. */
int admission_filter_socket(listener *listener, int descriptor);
void admission_count_socket(listener *listener, struct lws *socket);
void admission_forget_socket(struct lws *socket);

/* Finds a request's route, and who is asking, and refuses it if they may not. */
sward_status admission_check_request(struct lws *socket, const char *method, const char *path, route *route,
                                     pass *pass, unsigned *status, sward_error *error);

/* Whether the pass in a request is good, and whether it still is. */
sward_status admission_read_pass(struct lws *socket, pass *pass, sward_error *error);
sward_status admission_check_pass(const listener *listener, pass *pass, sward_error *error);

/* metrics.c. From malloc; NULL if memory ran out. */
char *metrics_text(const listener *listener, const caller *caller);

/* answers.c. The first sends what `connection->answer` holds; the second takes over `text`. */
void answer_start(connection *connection, unsigned status);
void answer_text(connection *connection, unsigned status, const char *type, char *text);
void answer_json(connection *connection, unsigned status, const json_t *body);

/* A `status` of 0 is the usual one for the error. */
void answer_error(connection *connection, unsigned status, const sward_error *error);

/* For a socket that is closed next, and has no connection; or that libwebsockets has not even taken on. */
void answer_at_once(struct lws *socket, unsigned status, const sward_error *error);
void answer_on_descriptor(int descriptor, const sward_error *error);

/* page.c */
sward_status page_answer(connection *connection, sward_error *error);

/* bake_files.c */
sward_status file_request_start(connection *connection, sward_error *error);
void file_request_read_on(connection *connection);
void file_request_release(connection *connection);

/* http.c and answers.c; each returns what the libwebsockets callback should. */
int http_on_request(connection *connection, struct lws *socket);
int http_on_body(connection *connection, span bytes);
int http_on_writable(connection *connection);
int http_on_upgrade(struct lws *socket, char *protocol);
void http_dismiss(connection *connection, const sward_error *reason);
void http_release(connection *connection);

/* websocket.c; likewise. */
int websocket_on_open(connection *connection, struct lws *socket);
int websocket_on_fragment(connection *connection, span bytes);
int websocket_on_writable(connection *connection);
int websocket_on_timer(connection *connection);

#endif
