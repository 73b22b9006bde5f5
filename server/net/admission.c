/* Who is let in: sockets within their limits, and requests by their tokens. */
#include "loop/log.h"
#include "net/connection.h"

#include <arpa/inet.h>

#define BEARER "Bearer "

/* A page cannot set a websocket's headers, so it offers its token as a second subprotocol. */
#define BEARER_PROTOCOL "bearer."

#define COMPLAINT_PAUSE_MS 10000

static uint64_t now_ms(const listener *listener)
{
    return alarm_clock_now_ms(&listener->swardd->clock);
}

/* --- Sockets --- */

static client *client_at(listener *listener, int descriptor, char address[INET6_ADDRSTRLEN])
{
    struct sockaddr_storage peer;
    socklen_t size = sizeof peer;
    *address = '\0';
    if (getpeername(descriptor, (struct sockaddr *)&peer, &size) == 0)
        uv_ip_name((struct sockaddr *)&peer, address, INET6_ADDRSTRLEN);
    return clients_find(&listener->clients, (span){(const uint8_t *)address, strlen(address)},
                        now_ms(listener));
}

int admission_filter_socket(listener *listener, int descriptor)
{
    char address[INET6_ADDRSTRLEN];
    const client *client = client_at(listener, descriptor, address);
    const bool full = listener->socket_count >= listener->settings.most_sockets;
    if (client && !full && client->socket_count < listener->settings.most_sockets_each)
        return 0;

    sward_error error;
    error_set(&error, SWARD_NOT_READY,
              "%s has %u connections, which is all that swardd's %s allows; close some",
              full ? "the daemon" : address,
              full ? listener->settings.most_sockets : listener->settings.most_sockets_each,
              full ? "--connections" : "--address-connections");
    listener->refused_sockets++;
    if (now_ms(listener) >= listener->quiet_until_ms) {
        listener->quiet_until_ms = now_ms(listener) + COMPLAINT_PAUSE_MS;
        log_error("%s", error.message);
    }
    if (!listener->settings.certificate)
        answer_on_descriptor(descriptor, &error);
    return 1;
}

void admission_count_socket(listener *listener, struct lws *socket)
{
    char address[INET6_ADDRSTRLEN];
    client *client = client_at(listener, lws_get_socket_fd(socket), address);
    lws_set_opaque_user_data(socket, client);
    if (client) {
        client->socket_count++;
        listener->socket_count++;
    }
}

void admission_forget_socket(struct lws *socket)
{
    client *client = lws_get_opaque_user_data(socket);
    lws_set_opaque_user_data(socket, NULL);
    if (client) {
        client->socket_count--;
        listener_of(socket)->socket_count--;
    }
}

/* --- Requests --- */

static bool names_loopback(const char *authority)
{
    char host[64];
    const bool bracketed = authority[0] == '[';
    snprintf(host, sizeof host, "%.*s", (int)strcspn(authority + bracketed, bracketed ? "]" : ":"),
             authority + bracketed);
    return host_is_loopback(host);
}

/* With no login, any page that an artist visits could send requests here. Its Origin gives it away, or its
 * Host does if it made its own name resolve to loopback. */
static sward_status check_local(struct lws *socket, sward_error *error)
{
    const char *scheme = listener_of(socket)->settings.certificate ? "https://" : "http://";
    char host[256], origin[256];
    if (lws_hdr_copy(socket, host, sizeof host, WSI_TOKEN_HOST) <= 0 || !names_loopback(host))
        return failure(
            error, SWARD_FORBIDDEN,
            "this daemon has no tokens, so it answers only to a Host of localhost or a loopback address");
    if (lws_hdr_total_length(socket, WSI_TOKEN_ORIGIN) > 0 &&
        (lws_hdr_copy(socket, origin, sizeof origin, WSI_TOKEN_ORIGIN) <= 0 ||
         strncmp(origin, scheme, strlen(scheme)) != 0 || !text_equal_any_case(origin + strlen(scheme), host)))
        return failure(error, SWARD_FORBIDDEN, "this daemon does not answer pages from another Origin");
    return SWARD_OK;
}

static void read_token(struct lws *socket, pass *pass)
{
    char header[512] = "";
    char *token = NULL;
    if (lws_hdr_copy(socket, header, sizeof header, WSI_TOKEN_HTTP_AUTHORIZATION) > 0 &&
        strncasecmp(header, BEARER, strlen(BEARER)) == 0) {
        token = header + strlen(BEARER);
    } else if (lws_hdr_copy(socket, header, sizeof header, WSI_TOKEN_PROTOCOL) > 0) {
        token = strstr(header, BEARER_PROTOCOL);
        token = token ? token + strlen(BEARER_PROTOCOL) : NULL;
    }
    pass->has_token = token != NULL;
    if (!token)
        return;
    token += strspn(token, " ");
    token[strcspn(token, ", ")] = '\0';
    pass->token = token_hash_of(token);
}

sward_status admission_check_pass(const listener *listener, pass *pass, sward_error *error)
{
    return gate_admit(&listener->swardd->gate, pass->has_token ? &pass->token : NULL, &pass->caller, error);
}

sward_status admission_read_pass(struct lws *socket, pass *pass, sward_error *error)
{
    *pass = (struct pass){0};
    read_token(socket, pass);
    return admission_check_pass(listener_of(socket), pass, error);
}

/* A token has an allowance of its own, so that behind a proxy a stranger cannot use up an artist's. */
static sward_status count_request(struct lws *socket, const pass *pass, sward_error *error)
{
    listener *listener = listener_of(socket);
    client *client =
        *pass->caller.name
            ? clients_find(&listener->clients, (span){pass->token.bytes, TOKEN_HASH_BYTES}, now_ms(listener))
            : lws_get_opaque_user_data(socket);
    if (client && clients_allow_request(&listener->clients, client, now_ms(listener)))
        return SWARD_OK;
    return failure(error, SWARD_NOT_READY,
                   "a client may make %u requests a second; wait a moment, and try again",
                   listener->clients.requests_per_second);
}

sward_status admission_check_request(struct lws *socket, const char *method, const char *path, route *route,
                                     pass *pass, unsigned *status, sward_error *error)
{
    const listener *listener = listener_of(socket);
    sward_error stranger = {0}, lost = {0};
    unsigned lost_status;
    *status = HTTP_STATUS_FORBIDDEN;
    if (!gate_needs_tokens(&listener->swardd->gate))
        TRY(check_local(socket, error));
    const bool known = admission_read_pass(socket, pass, &stranger) == SWARD_OK;
    const bool found = route_find(method, path, route, &lost_status, &lost) == SWARD_OK;

    /* A fetch is many requests, and downloads take turns anyway. */
    *status = HTTP_STATUS_TOO_MANY_REQUESTS;
    if (!known || !found || route->action != ROUTE_BAKE)
        TRY(count_request(socket, pass, error));
    if (found && (route->action == ROUTE_ABOUT || route->action == ROUTE_PAGE))
        return SWARD_OK;
    *status = known ? lost_status : HTTP_STATUS_UNAUTHORIZED;
    TRY(error_pass_on(known ? &lost : &stranger, error));

    *status = HTTP_STATUS_FORBIDDEN;
    if (*route->level)
        TRY(caller_require_level(&pass->caller, route->level, error));
    return caller_require(&pass->caller, route->least_role, route->purpose, error);
}
