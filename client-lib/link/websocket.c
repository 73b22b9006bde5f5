#include "link/websocket.h"

#include "wire/message.h"

#include <errno.h>
#include <fcntl.h>
#include <libwebsockets.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

/* Past this much in a mailbox, its sender waits. */
#define MAILBOX_FULL_BYTES (8 << 20)
#define TRANSFER_BYTES (256 << 10)
#define CONNECT_SECONDS 10

struct websocket {
    address address;
    route_path path;
    char authorization[TOKEN_MAX_BYTES + 8];

    mailbox inbox, outbox;
    int bell[2]; /* a pipe, to wake the host */
    atomic_bool closing, ended, paused;
    sward_error ending; /* written before `ended` is set */
    struct lws_context *context;
    pthread_t thread;

    /* The thread's own. */
    struct lws *connection; /* while it is open */
    letter *arriving;
};

static void ring(websocket *socket)
{
    /* It can fail only if the pipe is full, and then the bell has been rung. */
    const ssize_t written = write(socket->bell[1], "", 1);
    (void)written;
}

static int end(websocket *socket, sward_status status, const char *what, const char *why)
{
    if (!socket->ended) {
        error_set(&socket->ending, status, "%s %s: %s", what, socket->address.authority, why);
        socket->ended = true;
        ring(socket);
    }
    socket->connection = NULL;
    return -1;
}

static int on_fragment(websocket *socket, struct lws *connection, const void *bytes, size_t size)
{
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
    ring(socket);
    return 0;
}

static int on_writable(websocket *socket, struct lws *connection)
{
    const bool was_backed_up = websocket_is_backed_up(socket);
    letter *next = mailbox_take(&socket->outbox);
    if (!next)
        return 0;
    const int written =
        lws_write(connection, next->bytes.data + LWS_PRE, next->bytes.size - LWS_PRE, LWS_WRITE_BINARY);
    letter_free(next);
    if (was_backed_up)
        ring(socket);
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
    if (status >= 300)
        snprintf(why, sizeof why, "it answered HTTP %u", status);
    else
        snprintf(why, sizeof why, "%s; is swardd running there?", detail ? detail : "no answer");
    return end(socket, status == 401 || status == 403 ? SWARD_FORBIDDEN : SWARD_NETWORK, "cannot connect to",
               why);
}

static int on_callback(struct lws *connection, enum lws_callback_reasons reason, void *user, void *in,
                       size_t size)
{
    (void)user;
    websocket *socket = lws_context_user(lws_get_context(connection));
    switch (reason) {
    case LWS_CALLBACK_CLIENT_APPEND_HANDSHAKE_HEADER:
        return *socket->authorization &&
               lws_add_http_header_by_token(connection, WSI_TOKEN_HTTP_AUTHORIZATION,
                                            (const uint8_t *)socket->authorization,
                                            (int)strlen(socket->authorization), in, *(uint8_t **)in + size);
    case LWS_CALLBACK_CLIENT_ESTABLISHED:
        socket->connection = connection;
        on_woken(socket);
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

static void *serve(void *argument)
{
    websocket *socket = argument;
    const struct lws_client_connect_info target = {
        .context = socket->context,
        .address = socket->address.host,
        .port = socket->address.port,
        .ssl_connection = socket->address.secure ? LCCSCF_USE_SSL : 0,
        .path = socket->path.text,
        .host = socket->address.authority,
        .protocol = WEBSOCKET_PROTOCOL,
        .alpn = "http/1.1",
    };
    if (!lws_client_connect_via_info(&target))
        end(socket, SWARD_NETWORK, "cannot connect to", "no answer; is swardd running there?");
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

static sward_status start(websocket *socket, sward_error *error)
{
    if (pipe(socket->bell) != 0)
        return failure(error, SWARD_IO, "cannot make a pipe: %s", strerror(errno));
    for (int i = 0; i < 2; i++) {
        fcntl(socket->bell[i], F_SETFL, O_NONBLOCK);
        fcntl(socket->bell[i], F_SETFD, FD_CLOEXEC);
    }

    static pthread_once_t silenced = PTHREAD_ONCE_INIT;
    pthread_once(&silenced, silence_logging);
    const struct lws_context_creation_info settings = {
        .port = CONTEXT_PORT_NO_LISTEN,
        .protocols = protocols,
        .options = socket->address.secure ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT : 0,
        .http_proxy_address = "", /* or it would take one from the environment, even for loopback */
        .user = socket,
        .gid = -1,
        .uid = -1,
        .fd_limit_per_thread = 8,
        .pt_serv_buf_size = TRANSFER_BYTES,
        .timeout_secs = CONNECT_SECONDS,
    };
    socket->context = lws_create_context(&settings);
    if (!socket->context || !start_thread(socket))
        return failure(error, SWARD_NETWORK,
                       "cannot start a websocket: the system is out of memory, files or threads");
    return SWARD_OK;
}

static void destroy(websocket *socket)
{
    if (socket->context)
        lws_context_destroy(socket->context);
    letter_free(socket->arriving);
    mailbox_free(&socket->inbox);
    mailbox_free(&socket->outbox);
    for (int i = 0; i < 2; i++)
        if (socket->bell[i] >= 0)
            close(socket->bell[i]);
    free(socket);
}

sward_status websocket_open(const address *address, const route_path *path, const char *token,
                            websocket **opened, sward_error *error)
{
    websocket *socket = calloc(1, sizeof *socket);
    if (!socket)
        return out_of_memory(error);
    socket->address = *address;
    socket->path = *path;
    if (token && *token)
        snprintf(socket->authorization, sizeof socket->authorization, "Bearer %s", token);
    socket->bell[0] = socket->bell[1] = -1;
    mailbox_init(&socket->inbox);
    mailbox_init(&socket->outbox);

    const sward_status status = start(socket, error);
    if (status == SWARD_OK)
        *opened = socket;
    else
        destroy(socket);
    return status;
}

void websocket_close(websocket *socket)
{
    socket->closing = true;
    lws_cancel_service(socket->context);
    pthread_join(socket->thread, NULL);
    destroy(socket);
}

bool websocket_is_backed_up(websocket *socket)
{
    return mailbox_bytes(&socket->outbox) > MAILBOX_FULL_BYTES;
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
    lws_cancel_service(socket->context);
    return SWARD_OK;
}

sward_status websocket_receive(websocket *socket, letter **received, sward_error *error)
{
    *received = mailbox_take(&socket->inbox);
    if (!*received) {
        /* Quiet the bell and then look again, so that nothing that it rang for is missed. */
        char rings[256];
        while (read(socket->bell[0], rings, sizeof rings) == sizeof rings)
            continue;
        const bool ended = socket->ended;
        *received = mailbox_take(&socket->inbox);
        if (*received || ended)
            ring(socket);
        if (!*received && ended)
            return error_pass_on(&socket->ending, error);
    }
    if (socket->paused)
        lws_cancel_service(socket->context);
    return SWARD_OK;
}

int websocket_descriptor(const websocket *socket)
{
    return socket->bell[0];
}
