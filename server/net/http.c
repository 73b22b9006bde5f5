/* HTTP exchanges: commands and uploads. */
#include "net/connection.h"

#define COMMAND_MAX_BYTES (16 << 20)

/* How long a client may be silent in the middle of sending or receiving. */
#define PATIENCE_SECONDS 30

static unsigned http_status_of(sward_status status)
{
    static const unsigned statuses[] = {
        [SWARD_INVALID] = 400,     [SWARD_NOT_FOUND] = 404, [SWARD_CONFLICT] = 409,
        [SWARD_TOO_LARGE] = 413,   [SWARD_FORBIDDEN] = 403, [SWARD_MALFORMED] = 400,
        [SWARD_UNSUPPORTED] = 422, [SWARD_NETWORK] = 503,   [SWARD_NOT_READY] = 503,
    };
    return (size_t)status < COUNT_OF(statuses) && statuses[status] ? statuses[status] : 500;
}

/* Each write has to arm this again, or a slow download is cut off. */
static void be_patient(const connection *connection)
{
    lws_set_timeout(connection->socket, PENDING_TIMEOUT_HTTP_CONTENT, PATIENCE_SECONDS);
}

static void answer(connection *connection, unsigned status, const json_t *body)
{
    connection->answer.body = body ? json_text(body, JSON_COMPACT) : NULL;
    connection->answer.size = connection->answer.body ? strlen(connection->answer.body) : 0;
    connection->answer.status = connection->answer.body ? status : HTTP_STATUS_INTERNAL_SERVER_ERROR;
    connection_pause(connection, false);
    be_patient(connection);
    lws_callback_on_writable(connection->socket);
}

static void refuse(connection *connection, unsigned status, const sward_error *error)
{
    json_t *body = error_to_json(error);
    answer(connection, status, body);
    json_decref(body);
}

static void on_answered(void *connection, const json_t *reply, const sward_error *error)
{
    if (error)
        refuse(connection, http_status_of(error->status), error);
    else
        answer(connection, HTTP_STATUS_OK, reply);
}

static void answer_with_new(connection *connection, json_t *reply, const sward_error *error)
{
    on_answered(connection, reply, error);
    json_decref(reply);
}

static void run_command(connection *connection)
{
    const route *route = &connection->route;
    const span body =
        connection->incoming.size > 0 ? buffer_span(&connection->incoming) : (span){(const uint8_t *)"{}", 2};
    json_t *arguments;
    sward_error error;
    if ((connection->incoming.failed ? out_of_memory(&error)
                                     : json_parse(body, "the request", &arguments, &error)) != SWARD_OK) {
        on_answered(connection, NULL, &error);
        return;
    }
    lws_set_timeout(connection->socket, NO_PENDING_TIMEOUT, 0);
    const command_request request = {.name = route->command,
                                     .level = *route->level ? route->level : NULL,
                                     .arguments = arguments,
                                     .caller = &CALLER_WITHOUT_LOGIN};
    command_start(connection->listener->swardd, &request, on_answered, connection, &connection->call);
    json_decref(arguments);
}

static void on_upload_drained(void *connection)
{
    connection_pause(connection, false);
}

static void on_uploaded(void *context, const char *id, const sward_error *error)
{
    connection *connection = context;
    connection->upload = NULL;
    answer_with_new(connection, json_pack("{ss}", "upload", id), error);
}

static sward_status read_length(connection *connection, unsigned *status, sward_error *error)
{
    char digits[32] = "0";
    const bool has_length = lws_hdr_total_length(connection->socket, WSI_TOKEN_HTTP_CONTENT_LENGTH) > 0;
    const bool chunked = lws_hdr_total_length(connection->socket, WSI_TOKEN_HTTP_TRANSFER_ENCODING) > 0;
    *status = HTTP_STATUS_LENGTH_REQUIRED;
    connection->body_left = UINT64_MAX;
    if (chunked ||
        (has_length &&
         lws_hdr_copy(connection->socket, digits, sizeof digits, WSI_TOKEN_HTTP_CONTENT_LENGTH) <= 0) ||
        strspn(digits, "0123456789") != strlen(digits))
        return failure(error, SWARD_INVALID,
                       "a request with a body needs a Content-Length, and cannot be chunked");
    connection->body_left = strtoull(digits, NULL, 10);
    return SWARD_OK;
}

static sward_status start_action(connection *connection, sward_error *error)
{
    swardd *swardd = connection->listener->swardd;
    const sward_error *trouble = store_trouble(swardd->store);
    TRY(error_pass_on(&swardd->rooms.ending, error));
    switch (connection->route.action) {
    case ROUTE_ABOUT:
        if (trouble)
            return failure(error, SWARD_NOT_READY, "the daemon cannot save: %s", trouble->message);
        answer_with_new(
            connection,
            json_pack("{ss ss ss}", "name", "swardd", "version", SWARD_VERSION, "levels", "/v1/levels"),
            NULL);
        return SWARD_OK;
    case ROUTE_UPLOAD:
        return upload_start(&swardd->spool, connection->body_left,
                            (upload_listener){on_upload_drained, on_uploaded, connection},
                            &connection->upload, error);
    case ROUTE_COMMAND:
        if (connection->body_left > COMMAND_MAX_BYTES)
            return failure(error, SWARD_TOO_LARGE, "a command may have at most %d MB",
                           COMMAND_MAX_BYTES >> 20);
        /* libwebsockets never says that an empty body is complete. */
        if (connection->body_left == 0)
            run_command(connection);
        return SWARD_OK;
    default:
        return failure(error, SWARD_INVALID, "this route is a websocket");
    }
}

/* libwebsockets does not send this, and without it curl waits a second before each large body. */
static int invite_body(const connection *connection)
{
    static const char line[] = "HTTP/1.1 100 Continue\r\n\r\n";
    uint8_t bytes[LWS_PRE + sizeof line];
    memcpy(bytes + LWS_PRE, line, sizeof line);
    return lws_write(connection->socket, bytes + LWS_PRE, sizeof line - 1, LWS_WRITE_HTTP_HEADERS) < 0 ? -1
                                                                                                       : 0;
}

int http_on_request(connection *connection, struct lws *socket)
{
    char *path;
    int length;
    const int method = lws_http_get_uri_and_method(socket, &path, &length);
    if (!connection || method < 0)
        return -1;
    connection_begin(connection, socket);
    connection->answer.headers_only = method == LWSHUMETH_HEAD;
    const char *method_name = method == LWSHUMETH_GET || method == LWSHUMETH_HEAD ? "GET"
                              : method == LWSHUMETH_POST                          ? "POST"
                                                                                  : "";

    unsigned status;
    sward_error error;
    if (read_length(connection, &status, &error) != SWARD_OK ||
        route_request(socket, method_name, path, &connection->route, &status, &error) != SWARD_OK)
        refuse(connection, status, &error);
    else if (start_action(connection, &error) != SWARD_OK)
        on_answered(connection, NULL, &error);
    else if (connection->body_left > 0 && lws_hdr_total_length(socket, WSI_TOKEN_HTTP_EXPECT) > 0)
        return invite_body(connection);
    return 0;
}

int http_on_body(connection *connection, span bytes)
{
    bytes.size = bytes.size < connection->body_left ? bytes.size : (size_t)connection->body_left;
    connection->body_left -= bytes.size;
    if (connection->answer.status || bytes.size == 0)
        return 0;
    be_patient(connection);
    if (connection->upload) {
        connection_pause(connection, !upload_add(connection->upload, bytes));
        return 0;
    }
    put_bytes(&connection->incoming, bytes.data, bytes.size);
    if (connection->body_left == 0)
        run_command(connection);
    return 0;
}

static int send_headers(struct lws *socket, unsigned status, size_t body_size)
{
    static const char fixed[] =
        "cache-control: no-store\r\nx-content-type-options: nosniff\r\nconnection: close\r\n";
    uint8_t bytes[LWS_PRE + 512];
    uint8_t *at = bytes + LWS_PRE;
    uint8_t *end = bytes + sizeof bytes - sizeof fixed;
    if (lws_add_http_common_headers(socket, status, "application/json", body_size, &at, end))
        return -1;
    memcpy(at, fixed, sizeof fixed - 1);
    at += sizeof fixed - 1;
    return lws_finalize_write_http_header(socket, bytes + LWS_PRE, &at, bytes + sizeof bytes) ? -1 : 0;
}

static int send_body(struct lws *socket, span bytes, bool last)
{
    buffer *out = &listener_of(socket)->outgoing;
    buffer_clear(out);
    buffer_extend(out, LWS_PRE);
    put_bytes(out, bytes.data, bytes.size);
    return out->failed || lws_write(socket, out->data + LWS_PRE, bytes.size,
                                    last ? LWS_WRITE_HTTP_FINAL : LWS_WRITE_HTTP) < 0
               ? -1
               : 0;
}

/* Each connection carries one exchange. It is closed in the call after the last write, which comes only when
 * that write has left libwebsockets. */
int http_on_writable(connection *connection)
{
    if (!connection->answer.status)
        return 0;
    const size_t left =
        connection->answer.headers_only ? 0 : connection->answer.size - connection->answer.sent;
    if (connection->answer.headers_sent && left == 0)
        return -1;
    be_patient(connection);
    lws_callback_on_writable(connection->socket);
    if (!connection->answer.headers_sent) {
        connection->answer.headers_sent = true;
        return send_headers(connection->socket, connection->answer.status, connection->answer.size);
    }
    const span piece = {(const uint8_t *)connection->answer.body + connection->answer.sent,
                        left < TRANSFER_BYTES ? left : TRANSFER_BYTES};
    connection->answer.sent += piece.size;
    return send_body(connection->socket, piece, piece.size == left);
}

int http_on_upgrade(struct lws *socket, const char *protocol)
{
    char path[512] = "";
    lws_hdr_copy(socket, path, sizeof path, WSI_TOKEN_GET_URI);
    route route;
    unsigned status;
    sward_error error;
    if (route_request(socket, "GET", path, &route, &status, &error) == SWARD_OK) {
        if (route.action == ROUTE_LIVE && text_equal_any_case(protocol, "websocket"))
            return 0;
        status = HTTP_STATUS_BAD_REQUEST;
        error_set(&error, SWARD_INVALID,
                  "only /v1/levels/LEVEL/live can be upgraded, and only to a websocket");
    }
    json_t *body = error_to_json(&error);
    char *text = json_text(body, JSON_COMPACT);
    if (text && send_headers(socket, status, strlen(text)) == 0)
        send_body(socket, (span){(const uint8_t *)text, strlen(text)}, true);
    free(text);
    json_decref(body);
    return -1;
}

void http_release(connection *connection)
{
    if (connection->call)
        command_abandon(connection->call);
    if (connection->upload)
        upload_abandon(connection->upload);
    free(connection->answer.body);
}
