#include "loop/log.h"
#include "net/connection.h"
#include "wire/message.h"

#include <arpa/inet.h>
#include <errno.h>
#include <unistd.h>

#define GOODBYE_MS 1000

/* How long a client may be silent in the middle of sending or receiving. */
#define PATIENCE_SECONDS 30
#define MOST_DESCRIPTORS 16384

sward_status listen_address_parse(const char *text, listen_address *address, sward_error *error)
{
    const char *colon = strrchr(text, ':');
    char *end = NULL;
    const long port = colon ? strtol(colon + 1, &end, 10) : -1;
    const int bracketed = colon && text[0] == '[' && colon[-1] == ']';
    if (!colon || end == colon + 1 || *end || port < 0 || port > 65535 ||
        (size_t)(colon - text) >= sizeof address->host)
        return failure(error, SWARD_INVALID,
                       "--listen must be HOST:PORT, such as 127.0.0.1:7420, not \"%.100s\"", text);
    *address = (listen_address){.port = (int)port, .ipv6 = bracketed};
    snprintf(address->host, sizeof address->host, "%.*s", (int)(colon - text) - 2 * bracketed,
             text + bracketed);
    if (text_equal_any_case(address->host, "localhost"))
        snprintf(address->host, sizeof address->host, "127.0.0.1");

    struct in_addr four;
    struct in6_addr six;
    if (bracketed ? inet_pton(AF_INET6, address->host, &six) == 1 && IN6_IS_ADDR_LOOPBACK(&six)
                  : inet_pton(AF_INET, address->host, &four) == 1 && ntohl(four.s_addr) >> 24 == 127)
        return SWARD_OK;
    return failure(
        error, SWARD_FORBIDDEN,
        "%s is not a loopback address, and any other needs tokens, which this version lacks; listen on "
        "127.0.0.1, and let colleagues in through an SSH tunnel",
        address->host);
}

listener *listener_of(struct lws *socket)
{
    return lws_context_user(lws_get_context(socket));
}

void connection_begin(connection *connection, struct lws *socket)
{
    *connection = (struct connection){.socket = socket, .listener = listener_of(socket)};
    connection->listener->busy_count++;
}

void connection_pause(connection *connection, bool paused)
{
    if (connection->paused != paused)
        lws_rx_flow_control(connection->socket,
                            LWS_RXFLOW_REASON_USER_BOOL | (paused ? LWS_RXFLOW_REASON_APPLIES_DISABLE
                                                                  : LWS_RXFLOW_REASON_APPLIES_ENABLE));
    connection->paused = paused;
}

/* Each write has to arm this again, or a slow download is cut off. */
void connection_expect_client(const connection *connection, bool expected)
{
    lws_set_timeout(connection->socket, expected ? PENDING_TIMEOUT_HTTP_CONTENT : NO_PENDING_TIMEOUT,
                    expected ? PATIENCE_SECONDS : 0);
}

void connection_drop(const connection *connection)
{
    lws_set_timeout(connection->socket, PENDING_TIMEOUT_KILLED_BY_PARENT, LWS_TO_KILL_ASYNC);
    /* libwebsockets looks at its timeouts only after an event of its own. */
    lws_cancel_service(connection->listener->context);
}

/* libwebsockets may tell of the end of one connection more than once. */
static void release(connection *connection)
{
    if (!connection || !connection->socket)
        return;
    connection->listener->busy_count--;
    http_release(connection);
    peer_free(connection->peer);
    buffer_free(&connection->incoming);
    memset(connection, 0, sizeof *connection);
}

static int on_callback(struct lws *socket, enum lws_callback_reasons reason, void *user, void *in,
                       size_t size)
{
    connection *connection = user;
    const bool in_use = connection && connection->socket;
    switch (reason) {
    case LWS_CALLBACK_HTTP:
        release(connection);
        return http_on_request(connection, socket);
    case LWS_CALLBACK_HTTP_BODY:
        return in_use ? http_on_body(connection, (span){in, size}) : -1;
    case LWS_CALLBACK_HTTP_WRITEABLE:
        return in_use ? http_on_writable(connection) : 0;
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
        return http_on_upgrade(socket, in);
    case LWS_CALLBACK_ESTABLISHED:
        release(connection);
        return websocket_on_open(connection, socket);
    case LWS_CALLBACK_RECEIVE:
        return in_use ? websocket_on_fragment(connection, (span){in, size}) : -1;
    case LWS_CALLBACK_SERVER_WRITEABLE:
        return in_use ? websocket_on_writable(connection) : -1;
    case LWS_CALLBACK_TIMER:
        return in_use ? websocket_on_timer(connection) : -1;
    case LWS_CALLBACK_HTTP_DROP_PROTOCOL:
    case LWS_CALLBACK_WS_SERVER_DROP_PROTOCOL:
    case LWS_CALLBACK_CLOSED_HTTP:
    case LWS_CALLBACK_CLOSED:
        release(connection);
        return 0;
    default:
        return 0;
    }
}

static const struct lws_protocols protocols[] = {
    {.name = WEBSOCKET_PROTOCOL,
     .callback = on_callback,
     .per_session_data_size = sizeof(connection),
     .rx_buffer_size = 64 << 10,
     .tx_packet_size = (size_t)2 * TRANSFER_BYTES},
    {0},
};

/* libwebsockets does not say why it could not listen, so this tries the same for the reason. */
static const char *why_not(const listen_address *address)
{
    struct sockaddr_storage storage;
    if (address->ipv6)
        uv_ip6_addr(address->host, address->port, (struct sockaddr_in6 *)&storage);
    else
        uv_ip4_addr(address->host, address->port, (struct sockaddr_in *)&storage);
    const int probe = socket(storage.ss_family, SOCK_STREAM, 0);
    const int fault =
        probe < 0 || bind(probe, (struct sockaddr *)&storage, sizeof storage) != 0 ? errno : EADDRNOTAVAIL;
    if (probe >= 0)
        close(probe);
    return fault == EADDRINUSE ? "the port is in use; pass another with --listen" : strerror(fault);
}

static void on_closing(alarm_call *alarm)
{
    listener *listener = CONTAINER_OF(alarm, struct listener, closing);
    if (listener->busy_count > 0 && alarm_clock_now_ms(alarm->clock) < listener->close_by_ms)
        alarm_set(alarm, 5);
    else if (listener->context)
        lws_context_destroy(listener->context);
}

sward_status listener_open(swardd *swardd, const listen_address *address, listener **opened,
                           sward_error *error)
{
    listener *made = malloc(sizeof *made);
    *opened = made;
    if (!made)
        return out_of_memory(error);
    *made = (listener){.swardd = swardd, .loops = {&swardd->loop}};
    alarm_init(&made->closing, &swardd->clock, on_closing);

    /* Without DISABLE_IPV6, an IPv4 address would listen on every interface. Without EXPLICIT_VHOSTS, a port
     * in use would go unnoticed. */
    const long descriptors = sysconf(_SC_OPEN_MAX);
    const struct lws_context_creation_info settings = {
        .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_EXPLICIT_VHOSTS |
                   LWS_SERVER_OPTION_FAIL_UPON_UNABLE_TO_BIND | LWS_SERVER_OPTION_UV_NO_SIGSEGV_SIGFPE_SPIN |
                   (address->ipv6 ? 0 : LWS_SERVER_OPTION_DISABLE_IPV6),
        .foreign_loops = made->loops,
        .user = made,
        .iface = address->host,
        .port = address->port,
        .protocols = protocols,
        .alpn = "http/1.1",
        .server_string = "swardd",
        .pt_serv_buf_size = TRANSFER_BYTES,
        .max_http_header_data = 16384,
        .fd_limit_per_thread = descriptors > MOST_DESCRIPTORS ? MOST_DESCRIPTORS : 0,
        .gid = -1,
        .uid = -1,
    };
    lws_set_log_level(0, NULL);
    made->context = lws_create_context(&settings);
    if (!made->context)
        return failure(error, SWARD_IO,
                       "cannot start libwebsockets on libuv; is libwebsockets-evlib-uv installed?");
    struct lws_vhost *host = lws_create_vhost(made->context, &settings);
    if (!host)
        return failure(error, SWARD_NETWORK, "cannot listen on %s:%d: %s", address->host, address->port,
                       why_not(address));
    snprintf(made->url, sizeof made->url, address->ipv6 ? "http://[%s]:%d" : "http://%s:%d", address->host,
             lws_get_vhost_listen_port(host));
    return SWARD_OK;
}

const char *listener_url(const listener *listener)
{
    return listener->url;
}

void listener_close(listener *listener)
{
    if (!listener)
        return;
    listener->close_by_ms = alarm_clock_now_ms(listener->closing.clock) + GOODBYE_MS;
    alarm_set(&listener->closing, 0);
}

void listener_free(listener *listener)
{
    if (!listener)
        return;
    /* On a loop that is not its own, libwebsockets frees its memory only when destroyed a second time. */
    if (listener->context)
        lws_context_destroy(listener->context);
    buffer_free(&listener->outgoing);
    free(listener);
}
