#include "loop/log.h"
#include "net/connection.h"
#include "wire/message.h"

#include <sys/resource.h>

#define GOODBYE_MS 1000

/* For databases, packs, uploads and importers. */
#define OTHER_DESCRIPTORS 384

listener *listener_of(struct lws *socket)
{
    return lws_context_user(lws_get_context(socket));
}

void connection_begin(connection *connection, struct lws *socket)
{
    *connection = (struct connection){.socket = socket, .listener = listener_of(socket)};
    list_init(&connection->link);
    list_append(&connection->listener->connections, &connection->link);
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
                    expected ? (int)connection->listener->settings.patience_seconds : 0);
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
    list_remove(&connection->link);
    http_release(connection);
    peer_free(connection->peer);
    buffer_free(&connection->incoming);
    memset(connection, 0, sizeof *connection);
}

static int on_callback(struct lws *socket, enum lws_callback_reasons reason, void *user, void *in,
                       size_t size)
{
    /* In this one call, `user` is no connection. */
    if (reason == LWS_CALLBACK_OPENSSL_LOAD_EXTRA_SERVER_VERIFY_CERTS) {
        certificate_attach(&listener_of(socket)->certificate, user);
        return 0;
    }
    connection *connection = user;
    const bool in_use = connection && connection->socket;
    switch (reason) {
    case LWS_CALLBACK_FILTER_NETWORK_CONNECTION:
        return admission_filter_socket(listener_of(socket), (int)(intptr_t)in);
    case LWS_CALLBACK_SERVER_NEW_CLIENT_INSTANTIATED:
        admission_count_socket(listener_of(socket), socket);
        return 0;
    case LWS_CALLBACK_WSI_DESTROY:
        admission_forget_socket(socket);
        return 0;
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

static void on_tokens_changed(void *context)
{
    const listener *listener = context;
    list_for_each (link, &listener->connections) {
        connection *each = CONTAINER_OF(link, connection, link);
        sward_error reason;
        if (admission_check_pass(listener, &each->pass, &reason) == SWARD_OK)
            continue;
        if (each->peer)
            peer_fail(each->peer, &reason);
        else
            http_dismiss(each, &reason);
    }
}

/* Sets the limit on open files, by which libwebsockets sizes its tables, and lowers `*sockets` to fit it. */
static void claim_descriptors(unsigned *sockets)
{
    struct rlimit limit = {1024, 1024};
    getrlimit(RLIMIT_NOFILE, &limit);
    const rlim_t wanted = *sockets + OTHER_DESCRIPTORS;
    const rlim_t most = wanted < limit.rlim_max ? wanted : limit.rlim_max;
    limit.rlim_cur = most;
    setrlimit(RLIMIT_NOFILE, &limit);
    if (most < wanted) {
        *sockets = (unsigned)(most / 2 > OTHER_DESCRIPTORS ? most - OTHER_DESCRIPTORS : most / 2);
        log_info("the limit on open files allows only %u connections; see \"ulimit -n\"", *sockets);
    }
}

static void on_closing(alarm_call *alarm)
{
    listener *listener = CONTAINER_OF(alarm, struct listener, closing);
    if (!list_is_empty(&listener->connections) && alarm_clock_now_ms(alarm->clock) < listener->close_by_ms)
        alarm_set(alarm, 5);
    else if (listener->context)
        lws_context_destroy(listener->context);
}

/* Without DISABLE_IPV6, an IPv4 address would listen on every interface. Without EXPLICIT_VHOSTS, a port in
 * use would go unnoticed. Without `alpn`, TLS would settle on HTTP/2, where large writes fail. */
static struct lws_context_creation_info describe(listener *listener)
{
    const listener_settings *settings = &listener->settings;
    return (struct lws_context_creation_info){
        .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_EXPLICIT_VHOSTS |
                   LWS_SERVER_OPTION_FAIL_UPON_UNABLE_TO_BIND | LWS_SERVER_OPTION_UV_NO_SIGSEGV_SIGFPE_SPIN |
                   (settings->address.ipv6 ? 0 : LWS_SERVER_OPTION_DISABLE_IPV6) |
                   (settings->certificate ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT : 0),
        .foreign_loops = listener->loops,
        .user = listener,
        .iface = listen_address_is_any(&settings->address) ? NULL : settings->address.host,
        .port = settings->address.port,
        .protocols = protocols,
        .ssl_cert_filepath = settings->certificate,
        .ssl_private_key_filepath = settings->key,
        .ssl_options_set = SSL_OP_NO_TLSv1 | SSL_OP_NO_TLSv1_1 | SSL_OP_NO_RENEGOTIATION,
        .alpn = "http/1.1",
        .server_string = "swardd",
        .pt_serv_buf_size = TRANSFER_BYTES,
        .max_http_header_data = 16384,
        .timeout_secs = settings->patience_seconds,
        .timeout_secs_ah_idle = settings->patience_seconds,
        .keepalive_timeout = (int)settings->patience_seconds,
        .retry_and_idle_policy = &listener->pings,
        .gid = -1,
        .uid = -1,
    };
}

sward_status listener_open(swardd *swardd, const listener_settings *settings, listener **opened,
                           sward_error *error)
{
    listener *made = malloc(sizeof *made);
    *opened = made;
    if (!made)
        return out_of_memory(error);
    *made = (listener){.swardd = swardd,
                       .settings = *settings,
                       .loops = {&swardd->loop},
                       .pings = {.secs_since_valid_ping = (uint16_t)settings->patience_seconds,
                                 .secs_since_valid_hangup = (uint16_t)(2 * settings->patience_seconds)},
                       .clients.requests_per_second = settings->requests_per_second,
                       .started = time(NULL)};
    list_init(&made->connections);
    alarm_init(&made->closing, &swardd->clock, on_closing);
    swardd->gate.changed = on_tokens_changed;
    swardd->gate.context = made;
    TRY(page_load(&made->page, settings->painter, error));
    if (settings->certificate)
        TRY(certificate_load(&made->certificate, settings->certificate, settings->key, error));

    claim_descriptors(&made->settings.most_sockets);
    const struct lws_context_creation_info described = describe(made);
    listen_address *address = &made->settings.address;
    lws_set_log_level(0, NULL);
    made->context = lws_create_context(&described);
    if (!made->context)
        return failure(error, SWARD_IO,
                       "cannot start libwebsockets on libuv; is libwebsockets-evlib-uv installed?");
    struct lws_vhost *host = lws_create_vhost(made->context, &described);
    if (!host)
        return failure(error, SWARD_NETWORK, "cannot listen on %s:%d: %s", address->host, address->port,
                       listen_address_fault(address));
    address->port = lws_get_vhost_listen_port(host);
    return SWARD_OK;
}

const listen_address *listener_address(const listener *listener)
{
    return &listener->settings.address;
}

sward_status listener_renew_certificate(listener *listener, sward_error *error)
{
    return certificate_load(&listener->certificate, listener->settings.certificate, listener->settings.key,
                            error);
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
    certificate_free(&listener->certificate);
    page_free(&listener->page);
    clients_free(&listener->clients);
    buffer_free(&listener->outgoing);
    free(listener);
}
