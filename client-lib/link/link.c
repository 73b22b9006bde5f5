#include "sward/link.h"

#include "base/sized.h"
#include "link/seconds.h"
#include "link/websocket.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define APPLY_BUDGET_S 0.004

/* The wait before connecting again doubles from the first to the second. */
#define LEAST_DELAY_S 0.05
#define MOST_DELAY_S 2.0

struct sward_link {
    sward_replica *replica;
    destination destination;
    double patience_s;
    bell bell;
    websocket *socket;

    sward_link_state state;
    sward_error cause, first_cause; /* of being offline */
    double online_since_s, offline_since_s, delay_s;
};

sward_link_options sward_link_defaults(void)
{
    return (sward_link_options){
        .size = sizeof(sward_link_options), .server = SWARD_DEFAULT_SERVER, .patience_s = INFINITY};
}

static sward_status find_destination(const sward_link_options *options, destination *found,
                                     sward_error *error)
{
    TRY(address_parse(options->server, &found->address, error));
    TRY(level_route(options->level, "/live", &found->path, error));
    TRY(token_check(options->token, error));
    if (options->ca_file && access(options->ca_file, R_OK) != 0)
        return failure(error, SWARD_IO, "cannot read %s: %s", options->ca_file, strerror(errno));
    snprintf(found->token, sizeof found->token, "%s", options->token ? options->token : "");
    snprintf(found->ca_file, sizeof found->ca_file, "%s", options->ca_file ? options->ca_file : "");
    return SWARD_OK;
}

static sward_status start(sward_link *link, const sward_link_options *options, sward_error *error)
{
    TRY(find_destination(options, &link->destination, error));
    TRY(sward_replica_disconnected(link->replica, &(sward_error){SWARD_NETWORK, "its link was closed"},
                                   error));
    TRY(bell_open(&link->bell, error));
    const sward_status status = websocket_open(&link->destination, &link->bell, 0, &link->socket, error);
    if (status != SWARD_OK)
        bell_close(&link->bell);
    return status;
}

sward_status sward_link_open(sward_replica *replica, const sward_link_options *options, sward_link **link,
                             sward_error *error)
{
    sward_link_options whole = sward_link_defaults();
    if (!take_sized(&whole, options) || !whole.server || !whole.level)
        return failure(error, SWARD_INVALID,
                       "the options lack a server or level, or did not come from sward_link_defaults");
    sward_link *made = calloc(1, sizeof *made);
    if (!made)
        return out_of_memory(error);
    made->replica = replica;
    made->patience_s = whole.patience_s;
    const sward_status status = start(made, &whole, error);
    if (status == SWARD_OK)
        *link = made;
    else
        free(made);
    return status;
}

static sward_status send_outgoing(sward_link *link, sward_error *error)
{
    while (websocket_has_room(link->socket)) {
        span bytes;
        bytes.data = sward_replica_take_outgoing(link->replica, &bytes.size);
        if (!bytes.data)
            break;
        TRY(websocket_send(link->socket, bytes, error));
    }
    return SWARD_OK;
}

static void note_welcome(sward_link *link)
{
    sward_replica_state replica = {.size = sizeof replica};
    sward_replica_get_state(link->replica, &replica);
    if (replica.online && link->state != SWARD_LINK_ONLINE) {
        link->state = SWARD_LINK_ONLINE;
        link->online_since_s = seconds_now();
    }
}

static sward_status apply_incoming(sward_link *link, sward_error *error)
{
    for (const double deadline = seconds_now() + APPLY_BUDGET_S; seconds_now() < deadline;) {
        letter *received;
        TRY(websocket_receive(link->socket, &received, error));
        if (!received)
            break;
        const sward_status status =
            sward_replica_receive(link->replica, received->bytes.data, received->bytes.size, error);
        letter_free(received);
        note_welcome(link);
        TRY(status);
    }
    return SWARD_OK;
}

static sward_status exchange(sward_link *link, int timeout_ms, sward_error *error)
{
    TRY(send_outgoing(link, error));
    if (timeout_ms != 0)
        poll(&(struct pollfd){.fd = sward_link_descriptor(link), .events = POLLIN}, 1, timeout_ms);
    TRY(apply_incoming(link, error));
    return send_outgoing(link, error);
}

static bool may_pass(sward_status status)
{
    return status == SWARD_NETWORK || status == SWARD_NOT_READY || status == SWARD_IO ||
           status == SWARD_NO_MEMORY;
}

/* A connection that ends as soon as it is made does not shorten the wait. */
static double next_delay_s(sward_link *link, double now_s)
{
    const bool lasted = link->state == SWARD_LINK_ONLINE && now_s - link->online_since_s > MOST_DELAY_S;
    link->delay_s = lasted || link->delay_s == 0       ? LEAST_DELAY_S
                    : link->delay_s * 2 < MOST_DELAY_S ? link->delay_s * 2
                                                       : MOST_DELAY_S;

    /* Clients that lost a daemon together do not all come back at once. */
    const double jitter = (double)((uint64_t)(now_s * 1e6) % 1000) / 1000;
    return link->delay_s * (0.5 + jitter / 2);
}

static void recover(sward_link *link)
{
    const double now_s = seconds_now();
    const double delay_s = next_delay_s(link, now_s);
    if (link->state == SWARD_LINK_ONLINE) {
        link->offline_since_s = now_s;
        link->first_cause = link->cause;
    }
    const bool hopeful = link->state != SWARD_LINK_CONNECTING && may_pass(link->cause.status) &&
                         now_s - link->offline_since_s < link->patience_s;
    if (!hopeful && link->state == SWARD_LINK_RECONNECTING && may_pass(link->cause.status))
        error_set(&link->cause, link->cause.status, "%s; and after %.0f s, %s", link->first_cause.message,
                  now_s - link->offline_since_s, link->cause.message);
    websocket_close(link->socket);
    link->socket = NULL;
    link->state = hopeful ? SWARD_LINK_RECONNECTING : SWARD_LINK_OVER;
    const sward_error cause = link->cause;
    if (sward_replica_disconnected(link->replica, &cause, &link->cause) != SWARD_OK ||
        (hopeful &&
         websocket_open(&link->destination, &link->bell, delay_s, &link->socket, &link->cause) != SWARD_OK))
        link->state = SWARD_LINK_OVER;
}

sward_status sward_link_poll(sward_link *link, int timeout_ms, sward_error *error)
{
    if (link->state != SWARD_LINK_OVER && exchange(link, timeout_ms, &link->cause) != SWARD_OK)
        recover(link);
    return link->state == SWARD_LINK_OVER ? error_pass_on(&link->cause, error) : SWARD_OK;
}

sward_link_state sward_link_get_state(const sward_link *link, sward_error *cause)
{
    if (link->state == SWARD_LINK_RECONNECTING || link->state == SWARD_LINK_OVER)
        error_pass_on(&link->cause, cause);
    return link->state;
}

int sward_link_descriptor(const sward_link *link)
{
    return bell_descriptor(&link->bell);
}

void sward_link_close(sward_link *link)
{
    if (!link)
        return;
    websocket_close(link->socket);
    bell_close(&link->bell);
    free(link);
}
