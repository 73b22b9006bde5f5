/* Sending HTTP answers. */
#include "net/connection.h"

#include <inttypes.h>

#define JSON_TYPE "application/json"

static const struct {
    unsigned status;
    sward_status usual_for;
    const char *phrase;
} statuses[] = {
    {500, SWARD_OK, "Internal Server Error"},
    {200, SWARD_OK, "OK"},
    {206, SWARD_OK, "Partial Content"},
    {304, SWARD_OK, "Not Modified"},
    {400, SWARD_INVALID, "Bad Request"},
    {400, SWARD_MALFORMED, "Bad Request"},
    {401, SWARD_OK, "Unauthorized"},
    {403, SWARD_FORBIDDEN, "Forbidden"},
    {404, SWARD_NOT_FOUND, "Not Found"},
    {405, SWARD_OK, "Method Not Allowed"},
    {409, SWARD_CONFLICT, "Conflict"},
    {411, SWARD_OK, "Length Required"},
    {413, SWARD_TOO_LARGE, "Content Too Large"},
    {416, SWARD_OK, "Range Not Satisfiable"},
    {422, SWARD_UNSUPPORTED, "Unprocessable Content"},
    {423, SWARD_LOCKED, "Locked"},
    {429, SWARD_OK, "Too Many Requests"},
    {503, SWARD_NETWORK, "Service Unavailable"},
    {503, SWARD_NOT_READY, "Service Unavailable"},
};

static unsigned status_for(const sward_error *error)
{
    size_t row = COUNT_OF(statuses) - 1;
    while (row > 0 && statuses[row].usual_for != error->status)
        row--;
    return statuses[row].status;
}

static const char *phrase_of(unsigned status)
{
    size_t row = COUNT_OF(statuses) - 1;
    while (row > 0 && statuses[row].status != status)
        row--;
    return statuses[row].phrase;
}

static void fill_with_text(answer *answer, unsigned status, const char *type, char *text)
{
    *answer = (struct answer){.status = text ? status : HTTP_STATUS_INTERNAL_SERVER_ERROR,
                              .type = type,
                              .left = text ? strlen(text) : 0,
                              .text = text,
                              .headers_only = answer->headers_only,
                              .keeps_alive = answer->keeps_alive};
    answer->ready = (span){(const uint8_t *)text, (size_t)answer->left};
    snprintf(answer->headers, sizeof answer->headers, "Cache-Control: no-store\r\n%s",
             status == 401   ? "WWW-Authenticate: Bearer\r\n"
             : status == 429 ? "Retry-After: 1\r\n"
                             : "");
}

static char *text_of(const sward_error *error)
{
    json_t *body = error_to_json(error);
    char *text = body ? json_text(body, JSON_COMPACT) : NULL;
    json_decref(body);
    return text;
}

void answer_start(connection *connection, unsigned status)
{
    connection->answer.status = status;
    connection_pause(connection, false);
    connection_expect_client(connection, true);
    lws_callback_on_writable(connection->socket);
}

void answer_text(connection *connection, unsigned status, const char *type, char *text)
{
    fill_with_text(&connection->answer, status, type, text);
    answer_start(connection, connection->answer.status);
}

void answer_json(connection *connection, unsigned status, const json_t *body)
{
    answer_text(connection, status, JSON_TYPE, body ? json_text(body, JSON_COMPACT) : NULL);
}

void answer_error(connection *connection, unsigned status, const sward_error *error)
{
    answer_text(connection, status ? status : status_for(error), JSON_TYPE, text_of(error));
}

static void put_headers(buffer *out, const answer *answer)
{
    char length[48] = "", text[sizeof answer->headers + 320];
    if (answer->status != HTTP_STATUS_NOT_MODIFIED)
        snprintf(length, sizeof length, "Content-Length: %" PRIu64 "\r\n", answer->left);
    snprintf(text, sizeof text,
             "HTTP/1.1 %u %s\r\nServer: swardd\r\nContent-Type: %s\r\n%sX-Content-Type-Options: nosniff\r\n"
             "%s%s\r\n",
             answer->status, phrase_of(answer->status), answer->type, length,
             answer->keeps_alive ? "" : "Connection: close\r\n", answer->headers);
    put_bytes(out, text, strlen(text));
}

/* If a request with a body was read together with the one before it, libwebsockets takes its head for that
 * body, and then loops for ever. It tells only whether any socket has such bytes in hand, so that ends this
 * one. */
static bool may_have_read_ahead(struct lws *socket)
{
    return lws_service_adjust_timeout(lws_get_context(socket), 1, 0) == 0;
}

/* The headers if they are yet to go, and some of the body that is ready. */
static int send_some(struct lws *socket, answer *answer)
{
    buffer *out = &listener_of(socket)->outgoing;
    buffer_clear(out);
    buffer_extend(out, LWS_PRE);
    if (!answer->headers_sent) {
        answer->keeps_alive &= !may_have_read_ahead(socket);
        put_headers(out, answer);
        listener_of(socket)->answer_counts[answer->status]++;
    }
    answer->headers_sent = true;
    if (answer->headers_only)
        answer->left = answer->ready.size = 0;

    const size_t size = answer->ready.size < TRANSFER_BYTES ? answer->ready.size : TRANSFER_BYTES;
    if (size > 0) {
        put_bytes(out, answer->ready.data, size);
        answer->ready = (span){answer->ready.data + size, answer->ready.size - size};
        answer->left -= size;
    }
    return out->failed || lws_write(socket, out->data + LWS_PRE, out->size - LWS_PRE, LWS_WRITE_HTTP) < 0 ? -1
                                                                                                          : 0;
}

void answer_at_once(struct lws *socket, unsigned status, const sward_error *error)
{
    answer answer = {0};
    fill_with_text(&answer, status, JSON_TYPE, text_of(error));
    send_some(socket, &answer);
    free(answer.text);
}

/* Closing a socket that has unread bytes resets it, and the client would not see the answer. */
void answer_on_descriptor(int descriptor, const sward_error *error)
{
    char unread[4096];
    answer answer = {0};
    buffer out = {0};
    fill_with_text(&answer, status_for(error), JSON_TYPE, text_of(error));
    put_headers(&out, &answer);
    put_bytes(&out, answer.ready.data, answer.ready.size);
    send(descriptor, out.data, out.size, MSG_DONTWAIT);
    recv(descriptor, unread, sizeof unread, MSG_DONTWAIT);
    buffer_free(&out);
    free(answer.text);
}

/* An exchange ends in the call after its last write, which comes only when that has left libwebsockets. */
int http_on_writable(connection *connection)
{
    answer *answer = &connection->answer;
    if (!answer->status)
        return 0;
    if (answer->headers_sent && answer->left == 0)
        return answer->keeps_alive ? lws_http_transaction_completed(connection->socket) : -1;
    if (answer->headers_sent && answer->ready.size == 0) {
        file_request_read_on(connection);
        return 0;
    }
    connection_expect_client(connection, true);
    lws_callback_on_writable(connection->socket);
    return send_some(connection->socket, answer);
}
