/* What a peer sends to its client, whenever there is room. */
#include "level/locks.h"
#include "peers/internal.h"
#include "peers/sight.h"

#include <string.h>

static sward_status send_drops(peer *peer, buffer *out, sward_error *error)
{
    buffer chunks = {0};
    buffer dropped = {0};
    const uint64_t began_ns = uv_hrtime();
    sward_status status = chunks_in_sight(peer->live->current, &peer->view, &chunks, error);
    if (status == SWARD_OK)
        status = subscriber_set_chunks(&peer->subscriber, (void *)chunks.data,
                                       chunks.size / sizeof(wanted_chunk), &dropped, error);
    for (size_t at = 0; at < dropped.size; at += sizeof(chunk_id)) {
        message drop = {.type = MESSAGE_DROP};
        memcpy(&drop.chunk, dropped.data + at, sizeof drop.chunk);
        put_message(out, &drop);
    }
    buffer_free(&chunks);
    buffer_free(&dropped);
    peer->view_is_stale = false;
    peer_charge(peer, began_ns);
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

/* A receipt may be late only because it is behind an upload, or behind messages that await their turn. */
static bool is_lagging(const peer *peer)
{
    return pacing_is_overdue(&peer->pacing, peer_now_ms(peer)) && !peer_is_congested(peer) &&
           peer->requests.upload_left == 0;
}

/* A client that derives cannot place a chunk before it has the inputs. */
static bool has_patch(const peer *peer)
{
    return subscriber_has_patch(&peer->subscriber) && !is_lagging(peer) &&
           (!peer->view.derives || mirror_is_current(&peer->mirror, peer->live->current));
}

static void send_patches(peer *peer, size_t end, buffer *out)
{
    const size_t start = out->size;
    while (out->size < end && has_patch(peer)) {
        held_version given;
        cached *patch = subscriber_take_patch(&peer->subscriber, &given);
        const message sent = {.type = MESSAGE_PATCH,
                              .chunk = given.id,
                              .cut = given.cut,
                              .identity = given.key,
                              .payload = {patch->data, patch->size}};
        put_message(out, &sent);
        cached_release(patch);
        peer->owes_synced = true;
    }
    if (out->size > start)
        pacing_mark(&peer->pacing, peer_now_ms(peer), out);
}

static void send_scratch(const peer *peer, message_type type, buffer *out)
{
    buffer *scratch = &peer->commons->edit;
    out->failed |= scratch->failed;
    put_message(out, &(message){.type = type, .payload = buffer_span(scratch)});
}

static void send_team(peer *peer, buffer *out)
{
    buffer *scratch = &peer->commons->edit;
    if (member_has_news(&peer->member)) {
        buffer_clear(scratch);
        member_put_news(&peer->member, scratch);
        send_scratch(peer, MESSAGE_COLLEAGUES, out);
    }
    if (peer->owes_locks) {
        size_t count;
        const lock *locks = live_level_locks(peer->live, &count);
        buffer_clear(scratch);
        for (size_t i = 0; i < count; i++)
            put_lock(scratch, &locks[i]);
        send_scratch(peer, MESSAGE_LOCKS, out);
        peer->owes_locks = false;
    }
}

static bool takes_news(const peer *peer)
{
    return peer->greeted && !peer->claiming && !peer_has_failed(peer);
}

/* Under a moving brush a client may never be synced. It is told how far it has got instead, if it is owed
 * that word. */
static bool can_say_progress(const peer *peer)
{
    return peer->owes_synced && mirror_is_current(&peer->mirror, peer->live->current) &&
           subscriber_progress(&peer->subscriber) > peer->progress;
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
    send_team(peer, out);
    if (can_say_synced(peer)) {
        put_message(out, &(message){.type = MESSAGE_SYNCED,
                                    .view_number = peer->view_number,
                                    .sequence = peer->live->sequence});
        peer->owes_synced = false;
        peer->progress = peer->live->sequence;
    } else if (can_say_progress(peer)) {
        peer->progress = subscriber_progress(&peer->subscriber);
        put_message(out, &(message){.type = MESSAGE_PROGRESS, .sequence = peer->progress});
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
    peer_ask_for_turn(peer);

    sward_error error;
    if (takes_news(peer) && send_news(peer, budget, out, &error) != SWARD_OK)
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
    return takes_news(peer) &&
           (peer->view_is_stale || lacks_inputs(peer) || has_patch(peer) || member_has_news(&peer->member) ||
            peer->owes_locks || can_say_synced(peer) || can_say_progress(peer));
}
