/* Receiving HTTP requests, and starting what they ask for. */
#include "net/connection.h"

#define COMMAND_MAX_BYTES (16 << 20)

/* Commands are held in memory whole. Those past the first size share the second, and the others always fit.
 */
#define SMALL_COMMAND_BYTES (64 << 10)
#define LARGE_COMMANDS_MAX_BYTES (256 << 20)

/* A body may fall behind this rate by no more than the listener's patience. */
#define BODY_LEAST_BYTES_PER_MS 1

static void on_answered(void *connection, const json_t *reply, const sward_error *error)
{
    if (error)
        answer_error(connection, 0, error);
    else
        answer_json(connection, HTTP_STATUS_OK, reply);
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
    connection_expect_client(connection, false);
    const command_request request = {.name = route->command,
                                     .level = *route->level ? route->level : NULL,
                                     .arguments = arguments,
                                     .caller = &connection->pass.caller};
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

static sward_status expect_command(connection *connection, sward_error *error)
{
    size_t *taken = &connection->listener->command_bytes;
    if (connection->body_left > COMMAND_MAX_BYTES)
        return failure(error, SWARD_TOO_LARGE, "a command may have at most %d MB", COMMAND_MAX_BYTES >> 20);
    const size_t size = connection->body_left > SMALL_COMMAND_BYTES ? (size_t)connection->body_left : 0;
    if (*taken + size > LARGE_COMMANDS_MAX_BYTES)
        return failure(error, SWARD_NOT_READY,
                       "the daemon is busy with %d MB of other large commands; try again",
                       LARGE_COMMANDS_MAX_BYTES >> 20);
    *taken += connection->command_bytes = size;
    /* libwebsockets never says that an empty body is complete. */
    if (connection->body_left == 0)
        run_command(connection);
    return SWARD_OK;
}

static sward_status answer_about(connection *connection, sward_error *error)
{
    const sward_error *trouble = store_trouble(connection->listener->swardd->store);
    if (trouble)
        return failure(error, SWARD_NOT_READY, "the daemon cannot save: %s", trouble->message);
    answer_with_new(
        connection,
        json_pack("{ss ss ss}", "name", "swardd", "version", SWARD_VERSION, "levels", "/v1/levels"), NULL);
    return SWARD_OK;
}

static sward_status start_action(connection *connection, sward_error *error)
{
    swardd *swardd = connection->listener->swardd;
    TRY(error_pass_on(&swardd->rooms.ending, error));
    switch (connection->route.action) {
    case ROUTE_ABOUT:
        return answer_about(connection, error);
    case ROUTE_PAGE:
        if (strcmp(connection->route.file.text, PAGE_INDEX) == 0 &&
            !page_has(&connection->listener->page, PAGE_INDEX))
            return answer_about(connection, error);
        return page_answer(connection, error);
    case ROUTE_METRICS:
        answer_text(connection, HTTP_STATUS_OK, "text/plain; version=0.0.4; charset=utf-8",
                    metrics_text(connection->listener, &connection->pass.caller));
        return SWARD_OK;
    case ROUTE_BAKE:
        return file_request_start(connection, error);
    case ROUTE_UPLOAD:
        return upload_start(&swardd->spool, connection->body_left,
                            (upload_listener){on_upload_drained, on_uploaded, connection},
                            &connection->upload, error);
    case ROUTE_COMMAND:
        return expect_command(connection, error);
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
    connection->body_due_ms = alarm_clock_now_ms(&connection->listener->swardd->clock) +
                              connection->listener->settings.patience_seconds * UINT64_C(1000);
    connection_expect_client(connection, true);
    connection->answer.headers_only = method == LWSHUMETH_HEAD;
    const char *method_name = method == LWSHUMETH_GET || method == LWSHUMETH_HEAD ? "GET"
                              : method == LWSHUMETH_POST                          ? "POST"
                                                                                  : "";

    unsigned status;
    sward_error error;
    const bool measured = read_length(connection, &status, &error) == SWARD_OK;
    /* libwebsockets takes a POST without a length to have a body without an end. */
    connection->answer.keeps_alive = *method_name == 'G' && connection->body_left == 0;
    if (!measured || admission_check_request(socket, method_name, path, &connection->route, &connection->pass,
                                             &status, &error) != SWARD_OK)
        answer_error(connection, status, &error);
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
    connection->body_due_ms += bytes.size / BODY_LEAST_BYTES_PER_MS;
    if (alarm_clock_now_ms(&connection->listener->swardd->clock) > connection->body_due_ms)
        return -1;
    connection_expect_client(connection, true);
    if (connection->upload) {
        connection_pause(connection, !upload_add(connection->upload, bytes));
        return 0;
    }
    if (connection->route.action != ROUTE_COMMAND)
        return 0;
    put_bytes(&connection->incoming, bytes.data, bytes.size);
    if (connection->body_left == 0)
        run_command(connection);
    return 0;
}

int http_on_upgrade(struct lws *socket, char *protocol)
{
    /* Many clients offer HTTP/2, and go on without it. libwebsockets has no way to decline but this. */
    if (text_equal_any_case(protocol, "h2c")) {
        *protocol = '-';
        return 0;
    }
    char path[512] = "";
    lws_hdr_copy(socket, path, sizeof path, WSI_TOKEN_GET_URI);
    route route;
    pass pass;
    unsigned status;
    sward_error error;
    if (admission_check_request(socket, "GET", path, &route, &pass, &status, &error) == SWARD_OK) {
        if (route.action == ROUTE_LIVE)
            return 0;
        status = HTTP_STATUS_BAD_REQUEST;
        error_set(&error, SWARD_INVALID,
                  "only /v1/levels/LEVEL/live can be upgraded, and only to a websocket");
    }
    answer_at_once(socket, status, &error);
    return -1;
}

static void stop_work(connection *connection)
{
    if (connection->call)
        command_abandon(connection->call);
    if (connection->upload)
        upload_abandon(connection->upload);
    connection->upload = NULL;
    file_request_release(connection);
}

/* An answer that is already whole still goes out: it may hold the very token that closed the gate. */
void http_dismiss(connection *connection, const sward_error *reason)
{
    if (connection->answer.text)
        return;
    stop_work(connection);
    if (connection->answer.headers_sent) {
        connection->answer.status = 0;
        connection_drop(connection);
    } else {
        answer_error(connection, HTTP_STATUS_UNAUTHORIZED, reason);
    }
}

void http_release(connection *connection)
{
    stop_work(connection);
    connection->listener->command_bytes -= connection->command_bytes;
    free(connection->answer.text);
}
