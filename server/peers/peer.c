#include "peers/peer.h"

#include "edit/changes.h"
#include "peers/mirror.h"
#include "peers/sight.h"

#include <stdlib.h>
#include <string.h>

/* Past any of these, the client is not read from until it is back under. */
#define UNSAVED_MAX_EDITS 1024
#define UNSAVED_MAX_BYTES (8 << 20)
#define ANSWERS_MAX_BYTES (1 << 20)

struct peer {
    peer_commons *commons;
    void (*wake)(void *context);
    void *context;

    live_level *live; /* NULL if it never entered one */
    level_observer observer;
    subscriber subscriber;
    editor editor;
    mirror mirror;

    bool greeted, failed, waiting_for_tiles;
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
    if (!peer->failed)
        put_message(&peer->answers, message);
    peer->failed |= peer->answers.failed;
    peer->wake(peer->context);
}

void peer_fail(peer *peer, const sward_error *error)
{
    answer(peer, &(message){.type = MESSAGE_ERROR,
                            .status = (uint8_t)error->status,
                            .payload = span_of_text(error->message)});
    peer->failed = true;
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
}

static void on_changed(level_observer *observer, const level *before, const level *after)
{
    peer *peer = CONTAINER_OF(observer, struct peer, observer);
    peer->view_is_stale |= layout_changed(before, after);
    peer->waiting_for_tiles = false;
    peer->wake(peer->context);
}

static void on_tiles_arrived(level_observer *observer, const sward_error *error)
{
    peer *peer = CONTAINER_OF(observer, struct peer, observer);
    if (!peer->waiting_for_tiles)
        return;
    peer->waiting_for_tiles = false;
    if (error)
        peer_fail(peer, error);
    peer->wake(peer->context);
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
            .provenance.source = EDIT_FROM_ARTIST,
            .view = {.blades_radius_m = -1, .ground_radius_m = -1},
        };
    return made;
}

void peer_enter(peer *peer, live_level *live, feed *feed)
{
    peer->live = live_level_retain(live);
    live_level_observe(live, &peer->observer);
    subscriber_join(&peer->subscriber, feed);
    sward_error error;
    if (mirror_init(&peer->mirror, &live->pool, &error) != SWARD_OK)
        peer_fail(peer, &error);
}

void peer_free(peer *peer)
{
    if (!peer)
        return;
    if (peer->live) {
        live_level_forget(peer->live, &peer->editor);
        list_remove(&peer->observer.link);
        subscriber_leave(&peer->subscriber);
        mirror_free(&peer->mirror);
        live_level_release(peer->live);
    }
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

static sward_status receive_edit(peer *peer, const message *message, sward_error *error)
{
    if (message->batch <= peer->provenance.batch || message->batch > INT64_MAX)
        return failure(error, SWARD_INVALID, "edit %llu does not follow edit %llu",
                       (unsigned long long)message->batch, (unsigned long long)peer->provenance.batch);
    if (message->payload.size == 0)
        return failure(error, SWARD_MALFORMED, "an edit has no steps");
    peer->provenance.batch = message->batch;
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
        [MESSAGE_HELLO] = receive_hello,
        [MESSAGE_VIEW] = receive_view,
        [MESSAGE_EDIT] = receive_edit,
        [MESSAGE_RESEND] = receive_resend,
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

void peer_receive(peer *peer, span bytes)
{
    reader in = reader_of(bytes);
    sward_error error;
    do {
        if (!peer->failed && receive_next(peer, &in, &error) != SWARD_OK)
            peer_fail(peer, &error);
    } while (!peer->failed && in.left > 0);
    peer->wake(peer->context);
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
    if (status != SWARD_OK && status != SWARD_NOT_READY)
        return status;
    peer->waiting_for_tiles = status == SWARD_NOT_READY;
    live_level_fetch_tiles(peer->live);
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

void peer_send(peer *peer, size_t budget, buffer *out)
{
    if (peer->answers.failed)
        out->failed = true;
    put_bytes(out, peer->answers.data, peer->answers.size);
    buffer_clear(&peer->answers);
    sward_error error;
    if (peer->greeted && !peer->failed && send_news(peer, budget, out, &error) != SWARD_OK)
        peer_fail(peer, &error);
}

bool peer_has_output(const peer *peer)
{
    if (peer->answers.size > 0 || !peer->greeted || peer->failed)
        return peer->answers.size > 0;
    return peer->view_is_stale || lacks_inputs(peer) || subscriber_has_patch(&peer->subscriber) ||
           can_say_synced(peer);
}

bool peer_is_congested(const peer *peer)
{
    return !peer->failed &&
           (peer->unsaved_edits > UNSAVED_MAX_EDITS || peer->unsaved_bytes > UNSAVED_MAX_BYTES ||
            peer->answers.size > ANSWERS_MAX_BYTES);
}

bool peer_is_finished(const peer *peer)
{
    return peer->failed && peer->answers.size == 0;
}
