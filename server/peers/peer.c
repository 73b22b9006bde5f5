#include "peers/peer.h"

#include "edit/changes.h"
#include "peers/mirror.h"
#include "peers/requests.h"
#include "peers/sight.h"

#include <stdlib.h>
#include <string.h>

/* Past any of these, the client is not read from until it is back under. */
#define UNSAVED_MAX_EDITS 1024
#define UNSAVED_MAX_BYTES (8 << 20)
#define ANSWERS_MAX_BYTES (1 << 20)

/* How long one client's messages may keep the loop from everybody else's. */
#define TURN_NS 2000000

#define MOST_OPEN_STROKES 16

struct peer {
    peer_commons *commons;
    void (*wake)(void *context);
    void *context;

    live_level *live; /* NULL if it never entered one */
    caller caller;
    level_observer observer;
    subscriber subscriber;
    editor editor;
    mirror mirror;
    requests requests;

    buffer inbox; /* whole messages that have not had their turn */
    size_t inbox_read;
    alarm_call next_turn;
    uint64_t open_strokes[MOST_OPEN_STROKES];
    size_t open_stroke_count;

    sward_error failure; /* told once every edit that was accepted has been answered */
    bool finished;
    bool greeted, waiting_for_tiles;
    provenance provenance; /* of its last edit */
    size_t unsaved_edits, unsaved_bytes;
    buffer answers; /* messages that go out first, in order */

    view view;
    uint32_t view_number;
    bool view_is_stale; /* the subscriber's chunks must be chosen again */
    bool owes_synced;
};

void peer_commons_free(peer_commons *commons)
{
    compressor_free(&commons->compressor);
    buffer_free(&commons->edit);
    buffer_free(&commons->compressed);
}

static void answer(peer *peer, const message *message)
{
    put_message(&peer->answers, message);
    peer->wake(peer->context);
}

bool peer_has_failed(const peer *peer)
{
    return peer->failure.status != SWARD_OK;
}

void peer_fail(peer *peer, const sward_error *error)
{
    if (!peer_has_failed(peer))
        peer->failure = *error;
    peer->wake(peer->context);
}

static bool is_ahead(const peer *peer)
{
    return peer->unsaved_edits >= UNSAVED_MAX_EDITS || peer->unsaved_bytes >= UNSAVED_MAX_BYTES ||
           peer->answers.size >= ANSWERS_MAX_BYTES || requests_are_full(&peer->requests);
}

static bool has_unread(const peer *peer)
{
    return peer->inbox_read < peer->inbox.size && !peer_has_failed(peer);
}

static void ask_for_turn(peer *peer)
{
    if (has_unread(peer) && !is_ahead(peer))
        alarm_set(&peer->next_turn, 0);
}

/* --- News from the level --- */

static void on_report(editor *editor, const edit_report *report)
{
    peer *peer = CONTAINER_OF(editor, struct peer, editor);
    message told = {.batch = report->batch, .sequence = report->sequence};
    told.type = report->stage == EDIT_APPLIED   ? MESSAGE_APPLIED
                : report->stage == EDIT_DURABLE ? MESSAGE_DURABLE
                                                : MESSAGE_REFUSED;
    if (report->error) {
        told.status = (uint8_t)report->error->status;
        told.payload = span_of_text(report->error->message);
    }
    if (report->stage != EDIT_APPLIED) {
        peer->unsaved_edits--;
        peer->unsaved_bytes -= report->size;
    }
    peer->owes_synced |= report->stage != EDIT_DURABLE;
    answer(peer, &told);
    ask_for_turn(peer);
}

static void on_request_answered(requests *requests, const message *told)
{
    peer *peer = CONTAINER_OF(requests, struct peer, requests);
    if (told) {
        peer->owes_synced = true;
        answer(peer, told);
    }
    ask_for_turn(peer);
}

static void on_changed(level_observer *observer, const level *before, const level *after)
{
    peer *peer = CONTAINER_OF(observer, struct peer, observer);
    peer->view_is_stale |= layout_changed(before, after);
    peer->waiting_for_tiles = false;
    peer->wake(peer->context);
}

static void on_tiles_arrived(level_observer *observer)
{
    peer *peer = CONTAINER_OF(observer, struct peer, observer);
    if (peer->waiting_for_tiles)
        peer->wake(peer->context);
    peer->waiting_for_tiles = false;
}

static void on_closed(level_observer *observer, const sward_error *reason)
{
    peer_fail(CONTAINER_OF(observer, peer, observer), reason);
}

static void on_feed_news(subscriber *subscriber, const sward_error *error)
{
    peer *peer = CONTAINER_OF(subscriber, struct peer, subscriber);
    if (error)
        peer_fail(peer, error);
    peer->wake(peer->context);
}

static void take_turn(alarm_call *alarm);

peer *peer_new(peer_commons *commons, void (*wake)(void *context), void *context)
{
    peer *made = malloc(sizeof *made);
    if (made)
        *made = (peer){
            .commons = commons,
            .wake = wake,
            .context = context,
            .observer = {.changed = on_changed, .tiles_arrived = on_tiles_arrived, .closed = on_closed},
            .subscriber.wake = on_feed_news,
            .editor.report = on_report,
            .requests.answered = on_request_answered,
            .provenance.source = EDIT_FROM_ARTIST,
            .view = {.blades_radius_m = -1, .ground_radius_m = -1},
        };
    return made;
}

void peer_enter(peer *peer, live_level *live, feed *feed, const caller *caller)
{
    peer->live = live_level_retain(live);
    peer->caller = *caller;
    alarm_init(&peer->next_turn, live->services->clock, take_turn);
    live_level_observe(live, &peer->observer);
    subscriber_join(&peer->subscriber, feed);
    requests_init(&peer->requests, peer->commons->swardd);
    sward_error error;
    if (mirror_init(&peer->mirror, &live->pool, &error) != SWARD_OK)
        peer_fail(peer, &error);
}

/* A stroke that stays open keeps all later ones on its channel from drying. */
static void end_open_strokes(const peer *peer)
{
    buffer edit = {0};
    for (size_t i = 0; i < peer->open_stroke_count; i++)
        edit_put_end_stroke(&edit, peer->open_strokes[i]);
    provenance by = peer->provenance;
    by.source = EDIT_FROM_DAEMON;
    by.batch = 0;
    if (edit.size > 0 && !edit.failed)
        live_level_submit(peer->live, NULL, &by, buffer_span(&edit));
    buffer_free(&edit);
}

void peer_free(peer *peer)
{
    if (!peer)
        return;
    if (peer->live) {
        live_level_forget(peer->live, &peer->editor);
        requests_abandon(&peer->requests);
        list_remove(&peer->observer.link);
        subscriber_leave(&peer->subscriber);
        mirror_free(&peer->mirror);
        alarm_cancel(&peer->next_turn);
        end_open_strokes(peer);
        live_level_release(peer->live);
    }
    buffer_free(&peer->inbox);
    buffer_free(&peer->answers);
    free(peer);
}

/* --- From the client --- */

typedef sward_status receiver(peer *peer, const message *message, sward_error *error);

static sward_status receive_hello(peer *peer, const message *message, sward_error *error)
{
    if (message->version < PROTOCOL_VERSION)
        return failure(error, SWARD_UNSUPPORTED, "the client speaks protocol %u, and this daemon %d",
                       message->version, PROTOCOL_VERSION);
    const span name = message->payload;
    if (name.size == 0 || name.size > NAME_MAX_BYTES || memchr(name.data, 0, name.size))
        return failure(error, SWARD_INVALID, "the artist's name must be text of 1 to %d bytes",
                       NAME_MAX_BYTES);
    memcpy(peer->provenance.author, name.data, name.size);
    TRY(name_check(peer->provenance.author, "artist", error));
    if (*peer->caller.name)
        memcpy(peer->provenance.author, peer->caller.name, NAME_SIZE);
    memcpy(peer->caller.name, peer->provenance.author, NAME_SIZE);
    peer->provenance.client = message->identity;
    peer->greeted = peer->owes_synced = true;
    answer(peer, &(struct message){.type = MESSAGE_WELCOME,
                                   .version = PROTOCOL_VERSION,
                                   .identity = peer->commons->epoch,
                                   .sequence = peer->live->sequence});
    return SWARD_OK;
}

static sward_status receive_view(peer *peer, const message *message, sward_error *error)
{
    TRY(view_check(&message->view, error));
    peer->view = message->view;
    peer->view_number = message->view_number;
    peer->view_is_stale = peer->owes_synced = true;
    peer->waiting_for_tiles = false;
    mirror_look(&peer->mirror, peer->view.x, peer->view.z, peer->view.ground_radius_m);
    return SWARD_OK;
}

static sward_status note_strokes(peer *peer, span edit, sward_error *error)
{
    stroke_part part;
    for (reader in = reader_of(edit); edit_next_stroke(&in, &part);) {
        size_t at = 0;
        while (at < peer->open_stroke_count && peer->open_strokes[at] != part.stroke)
            at++;
        const bool known = at < peer->open_stroke_count;
        if (!known && !part.ends && at == MOST_OPEN_STROKES)
            return failure(error, SWARD_TOO_LARGE, "a client may have at most %d strokes open",
                           MOST_OPEN_STROKES);
        if (!known && !part.ends)
            peer->open_strokes[peer->open_stroke_count++] = part.stroke;
        if (known && part.ends)
            peer->open_strokes[at] = peer->open_strokes[--peer->open_stroke_count];
    }
    return SWARD_OK;
}

static sward_status note_batch(peer *peer, uint64_t batch, sward_error *error)
{
    if (batch <= peer->provenance.batch || batch > INT64_MAX)
        return failure(error, SWARD_INVALID, "batch %llu does not follow batch %llu",
                       (unsigned long long)batch, (unsigned long long)peer->provenance.batch);
    peer->provenance.batch = batch;
    return SWARD_OK;
}

static sward_status receive_command(peer *peer, const message *message, sward_error *error)
{
    TRY(note_batch(peer, message->batch, error));
    return requests_take_command(&peer->requests, peer->live->name, &peer->caller, message, error);
}

static sward_status receive_upload(peer *peer, const message *message, sward_error *error)
{
    if (peer->requests.upload_left == 0)
        TRY(note_batch(peer, message->batch, error));
    return requests_take_upload(&peer->requests, message, error);
}

static sward_status receive_edit(peer *peer, const message *message, sward_error *error)
{
    TRY(note_batch(peer, message->batch, error));
    TRY(caller_require(&peer->caller, ROLE_PAINTER, "paint", error));
    if (message->payload.size == 0)
        return failure(error, SWARD_MALFORMED, "an edit has no steps");
    TRY(note_strokes(peer, message->payload, error));
    peer->unsaved_edits++;
    peer->unsaved_bytes += message->payload.size;
    live_level_submit(peer->live, &peer->editor, &peer->provenance, message->payload);
    return SWARD_OK;
}

static sward_status receive_resend(peer *peer, const message *message, sward_error *error)
{
    (void)error;
    subscriber_resend(&peer->subscriber, message->chunk);
    peer->owes_synced = true;
    return SWARD_OK;
}

static sward_status receive_next(peer *peer, reader *in, sward_error *error)
{
    static receiver *const receivers[MESSAGE_OPTIONAL] = {
        [MESSAGE_HELLO] = receive_hello,     [MESSAGE_VIEW] = receive_view,
        [MESSAGE_EDIT] = receive_edit,       [MESSAGE_RESEND] = receive_resend,
        [MESSAGE_COMMAND] = receive_command, [MESSAGE_UPLOAD] = receive_upload,
    };
    message message;
    TRY(take_message(in, &message, error));
    if (message.type == MESSAGE_OPTIONAL)
        return SWARD_OK;
    if (!receivers[message.type])
        return failure(error, SWARD_MALFORMED, "only a daemon sends messages of type %d", (int)message.type);
    if (peer->greeted == (message.type == MESSAGE_HELLO))
        return failure(error, SWARD_MALFORMED, "a client must say hello first, and only once");
    return receivers[message.type](peer, &message, error);
}

static void take_turn(alarm_call *alarm)
{
    peer *peer = CONTAINER_OF(alarm, struct peer, next_turn);
    for (const uint64_t end_ns = uv_hrtime() + TURN_NS;
         has_unread(peer) && !is_ahead(peer) && uv_hrtime() < end_ns;) {
        reader in =
            reader_of((span){peer->inbox.data + peer->inbox_read, peer->inbox.size - peer->inbox_read});
        sward_error error;
        if (receive_next(peer, &in, &error) != SWARD_OK)
            peer_fail(peer, &error);
        peer->inbox_read = peer->inbox.size - in.left;
    }
    if (!has_unread(peer)) {
        buffer_free(&peer->inbox);
        peer->inbox_read = 0;
    }
    ask_for_turn(peer);
    peer->wake(peer->context);
}

/* A message that is cut short must not run on into the next websocket message. */
static sward_status keep_messages(peer *peer, span bytes, sward_error *error)
{
    reader in = reader_of(bytes);
    message unused;
    do
        TRY(take_message(&in, &unused, error));
    while (in.left > 0);
    put_bytes(&peer->inbox, bytes.data, bytes.size);
    return peer->inbox.failed ? out_of_memory(error) : SWARD_OK;
}

void peer_receive(peer *peer, span bytes)
{
    const bool waiting = has_unread(peer);
    sward_error error;
    if (peer_has_failed(peer))
        return;
    if (keep_messages(peer, bytes, &error) != SWARD_OK)
        peer_fail(peer, &error);
    else if (!waiting)
        take_turn(&peer->next_turn);
}

/* --- To the client --- */

static sward_status send_drops(peer *peer, buffer *out, sward_error *error)
{
    buffer chunks = {0};
    buffer dropped = {0};
    sward_status status = chunks_in_sight(peer->live->current, &peer->view, &chunks, error);
    if (status == SWARD_OK)
        status = subscriber_set_chunks(&peer->subscriber, (void *)chunks.data, chunks.size / sizeof(chunk_id),
                                       &dropped, error);
    for (size_t at = 0; at < dropped.size; at += sizeof(chunk_id)) {
        message drop = {.type = MESSAGE_DROP};
        memcpy(&drop.chunk, dropped.data + at, sizeof drop.chunk);
        put_message(out, &drop);
    }
    buffer_free(&chunks);
    buffer_free(&dropped);
    peer->view_is_stale = false;
    return status;
}

static bool lacks_inputs(const peer *peer)
{
    return !peer->waiting_for_tiles && !mirror_is_current(&peer->mirror, peer->live->current);
}

static sward_status send_inputs(peer *peer, size_t budget, buffer *out, sward_error *error)
{
    peer_commons *commons = peer->commons;
    buffer_clear(&commons->edit);
    const sward_status status =
        mirror_update(&peer->mirror, peer->live->current, budget, &commons->edit, error);
    peer->waiting_for_tiles = status == SWARD_NOT_READY;
    TRY(peer->waiting_for_tiles ? live_level_fetch_tiles(peer->live, error) : status);
    if (commons->edit.size == 0)
        return SWARD_OK;

    buffer_clear(&commons->compressed);
    put_compressed(&commons->compressed, &commons->compressor, buffer_span(&commons->edit));
    if (commons->compressed.failed)
        return out_of_memory(error);
    put_message(out, &(message){.type = MESSAGE_INPUTS,
                                .sequence = peer->live->sequence,
                                .payload = buffer_span(&commons->compressed)});
    peer->owes_synced = true;
    return SWARD_OK;
}

static void send_patches(peer *peer, size_t end, buffer *out)
{
    while (out->size < end && subscriber_has_patch(&peer->subscriber)) {
        message sent = {.type = MESSAGE_PATCH};
        cached *patch = subscriber_take_patch(&peer->subscriber, &sent.chunk);
        sent.payload = (span){patch->data, patch->size};
        put_message(out, &sent);
        cached_release(patch);
        peer->owes_synced = true;
    }
}

static bool can_say_synced(const peer *peer)
{
    return peer->owes_synced && mirror_is_current(&peer->mirror, peer->live->current) &&
           subscriber_is_current(&peer->subscriber);
}

/* Chunks leave before their surface does, and arrive after it. */
static sward_status send_news(peer *peer, size_t budget, buffer *out, sward_error *error)
{
    const size_t end = out->size + budget;
    if (peer->view_is_stale)
        TRY(send_drops(peer, out, error));
    if (lacks_inputs(peer))
        TRY(send_inputs(peer, budget / 2, out, error));
    send_patches(peer, end, out);
    if (can_say_synced(peer)) {
        put_message(out, &(message){.type = MESSAGE_SYNCED,
                                    .view_number = peer->view_number,
                                    .sequence = peer->live->sequence});
        peer->owes_synced = false;
    }
    return SWARD_OK;
}

static bool can_say_failure(const peer *peer)
{
    return peer_has_failed(peer) && peer->unsaved_edits == 0 && !requests_are_pending(&peer->requests) &&
           !peer->finished;
}

void peer_send(peer *peer, size_t budget, buffer *out)
{
    out->failed |= peer->answers.failed;
    put_bytes(out, peer->answers.data, peer->answers.size);
    buffer_clear(&peer->answers);
    ask_for_turn(peer);

    sward_error error;
    if (peer->greeted && !peer_has_failed(peer) && send_news(peer, budget, out, &error) != SWARD_OK)
        peer_fail(peer, &error);
    if (can_say_failure(peer)) {
        put_message(out, &(message){.type = MESSAGE_ERROR,
                                    .status = (uint8_t)peer->failure.status,
                                    .payload = span_of_text(peer->failure.message)});
        peer->finished = true;
    }
}

bool peer_has_output(const peer *peer)
{
    if (peer->answers.size > 0 || can_say_failure(peer))
        return true;
    return peer->greeted && !peer_has_failed(peer) &&
           (peer->view_is_stale || lacks_inputs(peer) || subscriber_has_patch(&peer->subscriber) ||
            can_say_synced(peer));
}

bool peer_is_congested(const peer *peer)
{
    return has_unread(peer);
}

bool peer_is_finished(const peer *peer)
{
    return peer->finished;
}
