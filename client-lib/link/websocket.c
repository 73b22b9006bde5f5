#include "link/websocket.h"

#include "wire/message.h"

#include <libwebsockets.h>
#include <signal.h>
#include <stdatomic.h>

/* Past this much in a mailbox, its sender waits. */
#define MAILBOX_FULL_BYTES (8 << 20)
#define TRANSFER_BYTES (256 << 10)
#define CONNECT_SECONDS 10

/* A daemon that is silent for the first is pinged, and given up on after the second. */
static const lws_retry_bo_t liveness = {.secs_since_valid_ping = 5, .secs_since_valid_hangup = 20};

struct websocket {
    const destination *destination;
    const bell *bell;
    double delay_s;

    mailbox inbox, outbox;
    atomic_bool connected, closing, ended, paused;
    sward_error ending;                  /* written before `ended` is set */
    struct lws_context *_Atomic context; /* NULL until the thread has made it */
    pthread_t thread;

    /* The thread's own. */
    lws_sorted_usec_list_t dialling;
    struct lws *connection; /* while it is open */
    letter *arriving;
};

static void wake_thread(websocket *socket)
{
    struct lws_context *context = socket->context;
    if (context)
        lws_cancel_service(context);
}

static bool is_backed_up(websocket *socket)
{
    return mailbox_bytes(&socket->outbox) > MAILBOX_FULL_BYTES;
}

static int end(websocket *socket, sward_status status, const char *what, const char *why)
{
    if (!socket->ended) {
        error_set(&socket->ending, status, "%s %s: %s", what, socket->destination->address.authority, why);
        socket->ended = true;
        bell_ring(socket->bell);
    }
    socket->connection = NULL;
    return -1;
}

static int on_fragment(websocket *socket, struct lws *connection, const void *bytes, size_t size)
{
    lws_validity_confirmed(connection);
    if (!socket->arriving)
        socket->arriving = letter_new();
    if (socket->arriving && socket->arriving->bytes.size + size > DAEMON_MESSAGE_MAX_BYTES)
        return end(socket, SWARD_TOO_LARGE, "cannot take a message from", "it is too large");
    if (socket->arriving)
        put_bytes(&socket->arriving->bytes, bytes, size);
    if (!socket->arriving || socket->arriving->bytes.failed)
        return end(socket, SWARD_NO_MEMORY, "cannot take a message from", "out of memory");
    if (!lws_is_final_fragment(connection))
        return 0;

    mailbox_put(&socket->inbox, socket->arriving);
    socket->arriving = NULL;
    if (mailbox_bytes(&socket->inbox) > MAILBOX_FULL_BYTES) {
        socket->paused = true;
        lws_rx_flow_control(connection, 0);
    }
    bell_ring(socket->bell);
    return 0;
}

static int on_writable(websocket *socket, struct lws *connection)
{
    const bool was_backed_up = is_backed_up(socket);
    letter *next = mailbox_take(&socket->outbox);
    if (!next)
        return 0;
    const int written =
        lws_write(connection, next->bytes.data + LWS_PRE, next->bytes.size - LWS_PRE, LWS_WRITE_BINARY);
    letter_free(next);
    if (was_backed_up)
        bell_ring(socket->bell);
    if (mailbox_bytes(&socket->outbox) > 0)
        lws_callback_on_writable(connection);
    return written < 0 ? -1 : 0;
}

/* The host has sent or taken something. */
static void on_woken(websocket *socket)
{
    if (!socket->connection)
        return;
    if (socket->paused && mailbox_bytes(&socket->inbox) <= MAILBOX_FULL_BYTES / 2) {
        socket->paused = false;
        lws_rx_flow_control(socket->connection, 1);
    }
    if (socket->connection && mailbox_bytes(&socket->outbox) > 0)
        lws_callback_on_writable(socket->connection);
}

static int on_refused(websocket *socket, struct lws *connection, const char *detail)
{
    const unsigned status = lws_http_client_http_response(connection);
    char why[200];
    if (status == 401)
        return end(socket, SWARD_FORBIDDEN, "cannot connect to",
                   *socket->destination->token ? "it does not know this token, which may have been revoked"
                                               : "it needs a token");
    if (status == 403)
        return end(socket, SWARD_FORBIDDEN, "cannot connect to",
                   *socket->destination->token ? "the token is not for this level"
                                               : "without a token, it answers only to localhost");
    if (detail && strstr(detail, "SSL"))
        return end(socket, SWARD_NETWORK, "cannot connect to",
                   "the TLS handshake failed; if it has no TLS, use http://");
    if (status >= 300)
        snprintf(why, sizeof why, "it answered HTTP %u", status);
    else
        snprintf(why, sizeof why, "%s; is swardd running there?", detail ? detail : "no answer");
    return end(socket, SWARD_NETWORK, "cannot connect to", why);
}

/* libwebsockets refuses a certificate that fails, but does not say why. */
static int on_verification(websocket *socket, X509_STORE_CTX *chain, bool passed)
{
    char why[200];
    if (passed)
        return 0;
    snprintf(why, sizeof why, "%s; check the host's name, or name the file of its authority",
             X509_verify_cert_error_string(X509_STORE_CTX_get_error(chain)));
    return end(socket, SWARD_FORBIDDEN, "cannot verify the certificate of", why);
}

static int add_token(const websocket *socket, struct lws *connection, uint8_t **at, size_t room)
{
    char value[TOKEN_MAX_BYTES + 8];
    const int length = snprintf(value, sizeof value, "Bearer %s", socket->destination->token);
    return *socket->destination->token &&
           lws_add_http_header_by_token(connection, WSI_TOKEN_HTTP_AUTHORIZATION, (const uint8_t *)value,
                                        length, at, *at + room);
}

static int on_callback(struct lws *connection, enum lws_callback_reasons reason, void *user, void *in,
                       size_t size)
{
    websocket *socket = lws_context_user(lws_get_context(connection));
    switch (reason) {
    case LWS_CALLBACK_CLIENT_APPEND_HANDSHAKE_HEADER:
        return add_token(socket, connection, in, size);
    case LWS_CALLBACK_OPENSSL_PERFORM_SERVER_CERT_VERIFICATION:
        return on_verification(socket, user, size != 0);
    case LWS_CALLBACK_CLIENT_ESTABLISHED:
        socket->connection = connection;
        socket->connected = true;
        bell_ring(socket->bell);
        return 0;
    case LWS_CALLBACK_EVENT_WAIT_CANCELLED:
        on_woken(socket);
        return 0;
    case LWS_CALLBACK_CLIENT_RECEIVE:
        return on_fragment(socket, connection, in, size);
    case LWS_CALLBACK_CLIENT_WRITEABLE:
        return on_writable(socket, connection);
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR:
        return on_refused(socket, connection, in);
    case LWS_CALLBACK_CLIENT_CLOSED:
        end(socket, SWARD_NETWORK, "lost the connection to", "it was closed");
        return 0;
    case LWS_CALLBACK_WSI_DESTROY:
        /* A reset between connecting and sending the request brings neither of the two above. */
        end(socket, SWARD_NETWORK, "cannot connect to", "it hung up without an answer");
        return 0;
    default:
        return 0;
    }
}

static const struct lws_protocols protocols[] = {
    {.name = WEBSOCKET_PROTOCOL,
     .callback = on_callback,
     .rx_buffer_size = TRANSFER_BYTES,
     .tx_packet_size = TRANSFER_BYTES},
    {0},
};

static void dial(lws_sorted_usec_list_t *dialling)
{
    websocket *socket = CONTAINER_OF(dialling, websocket, dialling);
    const address *address = &socket->destination->address;
    const struct lws_client_connect_info target = {
        .context = socket->context,
        .address = address->host,
        .port = address->port,
        .ssl_connection = address->secure ? LCCSCF_USE_SSL : 0,
        .path = socket->destination->path.text,
        .host = address->authority,
        .protocol = WEBSOCKET_PROTOCOL,
        .alpn = "http/1.1",
        .retry_and_idle_policy = &liveness,
    };
    if (!lws_client_connect_via_info(&target))
        end(socket, SWARD_NETWORK, "cannot connect to", "no answer; is swardd running there?");
    wake_thread(socket);
}

static void *serve(void *argument)
{
    websocket *socket = argument;
    const destination *destination = socket->destination;
    const struct lws_context_creation_info settings = {
        .port = CONTEXT_PORT_NO_LISTEN,
        .protocols = protocols,
        .options = destination->address.secure
                       ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT |
                             (*destination->ca_file ? LWS_SERVER_OPTION_DISABLE_OS_CA_CERTS : 0)
                       : 0,
        .client_ssl_ca_filepath = *destination->ca_file ? destination->ca_file : NULL,
        .http_proxy_address = "", /* or it would take one from the environment, even for loopback */
        .user = socket,
        .gid = -1,
        .uid = -1,
        .fd_limit_per_thread = 8,
        .pt_serv_buf_size = TRANSFER_BYTES,
        .timeout_secs = CONNECT_SECONDS,
    };
    socket->context = lws_create_context(&settings);
    if (!socket->context)
        end(socket, SWARD_NETWORK, "cannot connect to", "the system is out of memory or files");
    else
        lws_sul_schedule(socket->context, 0, &socket->dialling, dial,
                         1 + (lws_usec_t)(socket->delay_s * 1e6));
    while (!socket->closing && !socket->ended && lws_service(socket->context, 0) >= 0)
        continue;
    end(socket, SWARD_NETWORK, "lost the connection to", "it was closed");
    return NULL;
}

static void silence_logging(void)
{
    lws_set_log_level(0, NULL);
}

static bool start_thread(websocket *socket)
{
    /* Signals are the host's business, so the thread starts with all of them blocked. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const bool started = pthread_create(&socket->thread, NULL, serve, socket) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

static void destroy(websocket *socket)
{
    if (socket->context)
        lws_context_destroy(socket->context);
    letter_free(socket->arriving);
    mailbox_free(&socket->inbox);
    mailbox_free(&socket->outbox);
    free(socket);
}

sward_status websocket_open(const destination *destination, const bell *bell, double delay_s,
                            websocket **opened, sward_error *error)
{
    static pthread_once_t silenced = PTHREAD_ONCE_INIT;
    pthread_once(&silenced, silence_logging);
    websocket *socket = calloc(1, sizeof *socket);
    if (!socket)
        return out_of_memory(error);
    socket->destination = destination;
    socket->bell = bell;
    socket->delay_s = delay_s;
    mailbox_init(&socket->inbox);
    mailbox_init(&socket->outbox);
    if (!start_thread(socket)) {
        destroy(socket);
        return failure(error, SWARD_NETWORK, "cannot start a websocket: the system is out of threads");
    }
    *opened = socket;
    return SWARD_OK;
}

void websocket_close(websocket *socket)
{
    if (!socket)
        return;
    socket->closing = true;
    wake_thread(socket);
    pthread_join(socket->thread, NULL);
    destroy(socket);
}

bool websocket_has_room(websocket *socket)
{
    return socket->connected && !is_backed_up(socket);
}

sward_status websocket_send(websocket *socket, span bytes, sward_error *error)
{
    letter *outgoing = letter_new();
    uint8_t *room = outgoing ? buffer_extend(&outgoing->bytes, LWS_PRE + bytes.size) : NULL;
    if (!room) {
        letter_free(outgoing);
        return out_of_memory(error);
    }
    memcpy(room + LWS_PRE, bytes.data, bytes.size);
    mailbox_put(&socket->outbox, outgoing);
    wake_thread(socket);
    return SWARD_OK;
}

sward_status websocket_receive(websocket *socket, letter **received, sward_error *error)
{
    *received = mailbox_take(&socket->inbox);
    if (!*received) {
        /* Quiet the bell and then look again, so that nothing that it rang for is missed. */
        bell_quiet(socket->bell);
        const bool ended = socket->ended;
        *received = mailbox_take(&socket->inbox);
        if (*received || ended)
            bell_ring(socket->bell);
        if (!*received && ended)
            return error_pass_on(&socket->ending, error);
    }
    if (socket->paused)
        wake_thread(socket);
    return SWARD_OK;
}
