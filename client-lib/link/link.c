#include "sward/link.h"

#include "link/websocket.h"

#include <poll.h>
#include <stdlib.h>
#include <time.h>

#define APPLY_BUDGET_S 0.004

struct sward_link {
    sward_replica *replica;
    websocket *socket;
    sward_error failure; /* SWARD_OK until the link is over */
};

sward_link_options sward_link_defaults(void)
{
    return (sward_link_options){.size = sizeof(sward_link_options), .server = SWARD_DEFAULT_SERVER};
}

sward_status sward_link_open(sward_replica *replica, const sward_link_options *options, sward_link **link,
                             sward_error *error)
{
    if (options->size < sizeof *options || !options->server || !options->level)
        return failure(error, SWARD_INVALID,
                       "the options lack a server or level, or did not come from sward_link_defaults");
    address address;
    route_path path;
    TRY(address_parse(options->server, &address, error));
    TRY(level_route(options->level, "/live", &path, error));
    TRY(token_check(options->token, error));

    sward_link *made = calloc(1, sizeof *made);
    if (!made)
        return out_of_memory(error);
    made->replica = replica;
    const sward_status status = websocket_open(&address, &path, options->token, &made->socket, error);
    if (status == SWARD_OK)
        *link = made;
    else
        free(made);
    return status;
}

static sward_status send_outgoing(sward_link *link, sward_error *error)
{
    while (!websocket_is_backed_up(link->socket)) {
        span bytes;
        bytes.data = sward_replica_take_outgoing(link->replica, &bytes.size);
        if (!bytes.data)
            break;
        TRY(websocket_send(link->socket, bytes, error));
    }
    return SWARD_OK;
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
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

sward_status sward_link_poll(sward_link *link, int timeout_ms, sward_error *error)
{
    if (link->failure.status == SWARD_OK)
        link->failure.status = exchange(link, timeout_ms, &link->failure);
    return error_pass_on(&link->failure, error);
}

int sward_link_descriptor(const sward_link *link)
{
    return websocket_descriptor(link->socket);
}

void sward_link_close(sward_link *link)
{
    if (link)
        websocket_close(link->socket);
    free(link);
}
