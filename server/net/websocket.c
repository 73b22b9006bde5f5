/* Carrying a peer's bytes over a websocket. */
#include "net/connection.h"
#include "wire/message.h"

/* An idle connection keeps no more than this for its next message. */
#define KEPT_BYTES 4096

/* Closing a socket that has unread bytes resets it, and the client would then never see its error. So what it
 * still sends is read and dropped for this long first. */
#define LINGER_MS 500

/* How long a client that has stopped reading is given to hear its error. */
#define LAST_WORDS_SECONDS 30

static void on_peer_news(void *context)
{
    connection *connection = context;
    lws_callback_on_writable(connection->socket);
    if (peer_has_failed(connection->peer) && !connection->doomed) {
        connection->doomed = true;
        lws_set_timeout(connection->socket, PENDING_TIMEOUT_CLOSE_SEND, LAST_WORDS_SECONDS);
    }
}

int websocket_on_open(connection *connection, struct lws *socket)
{
    char path[512] = "";
    unsigned status;
    connection_begin(connection, socket);
    swardd *swardd = connection->listener->swardd;
    connection->peer = peer_new(&swardd->peers, on_peer_news, connection);
    lws_hdr_copy(socket, path, sizeof path, WSI_TOKEN_GET_URI);
    if (!connection->peer || route_find("GET", path, &connection->route, &status, NULL) != SWARD_OK ||
        admission_read_pass(socket, &connection->pass, NULL) != SWARD_OK)
        return -1;

    /* A missing level is told in a message, because a browser does not show a page the reason for a refusal.
     */
    room *room;
    sward_error error;
    if (rooms_find(&swardd->rooms, connection->route.level, &room, &error) == SWARD_OK)
        peer_enter(connection->peer, room->live, room->feed, &connection->pass.caller);
    else
        peer_fail(connection->peer, &error);
    return 0;
}

static sward_status collect(connection *connection, span bytes, sward_error *error)
{
    buffer *incoming = &connection->incoming;
    if (!lws_frame_is_binary(connection->socket))
        return failure(error, SWARD_MALFORMED, "messages must be binary, not text");
    if (incoming->size + bytes.size + lws_remaining_packet_payload(connection->socket) >
        CLIENT_MESSAGE_MAX_BYTES)
        return failure(error, SWARD_TOO_LARGE, "a message may have at most %d MB",
                       CLIENT_MESSAGE_MAX_BYTES >> 20);
    put_bytes(incoming, bytes.data, bytes.size);
    return incoming->failed ? out_of_memory(error) : SWARD_OK;
}

int websocket_on_fragment(connection *connection, span bytes)
{
    sward_error error;
    lws_validity_confirmed(connection->socket);
    if (collect(connection, bytes, &error) != SWARD_OK)
        peer_fail(connection->peer, &error);
    if (!lws_is_final_fragment(connection->socket))
        return 0;

    peer_receive(connection->peer, buffer_span(&connection->incoming));
    buffer_clear(&connection->incoming);
    if (connection->incoming.capacity > KEPT_BYTES)
        buffer_free(&connection->incoming);
    connection_pause(connection, peer_is_congested(connection->peer));
    return 0;
}

int websocket_on_writable(connection *connection)
{
    peer *peer = connection->peer;
    if (connection->lingering)
        return 0;
    buffer *out = &connection->listener->outgoing;
    buffer_clear(out);
    buffer_extend(out, LWS_PRE);
    peer_send(peer, TRANSFER_BYTES, out);
    if (out->failed || (out->size > LWS_PRE && lws_write(connection->socket, out->data + LWS_PRE,
                                                         out->size - LWS_PRE, LWS_WRITE_BINARY) < 0))
        return -1;
    if (peer_has_output(peer))
        lws_callback_on_writable(connection->socket);
    connection->lingering = peer_is_finished(peer);
    if (connection->lingering)
        lws_set_timer_usecs(connection->socket, LINGER_MS * LWS_US_PER_MS);
    connection_pause(connection, peer_is_congested(peer));
    return 0;
}

int websocket_on_timer(connection *connection)
{
    lws_close_reason(connection->socket, LWS_CLOSE_STATUS_NORMAL, NULL, 0);
    return -1;
}
