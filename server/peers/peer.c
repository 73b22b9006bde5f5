/* A peer's life, and its turns on the loop. */
#include "edit/changes.h"
#include "peers/internal.h"

#include <stdlib.h>

/* Past any of these, the client is not read from until it is back under. */
#define UNSAVED_MAX_EDITS 1024
#define UNSAVED_MAX_BYTES (8 << 20)
#define ANSWERS_MAX_BYTES (1 << 20)

/* How long one client's messages may keep the loop from everybody else's. */
#define TURN_NS 2000000

/* In the long run, a client gets a quarter of the loop's time and 10,000 messages a second. It may run this
 * far ahead of that, and is then not read from for a while. */
#define LOOP_SHARE 4
#define MESSAGE_NS 100000
#define CREDIT_NS 200000000

void peer_commons_free(peer_commons *commons)
{
    table_free(&commons->companies);
    compressor_free(&commons->compressor);
    buffer_free(&commons->edit);
    buffer_free(&commons->compressed);
}

void peer_answer(peer *peer, const message *message)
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
           peer->answers.size >= ANSWERS_MAX_BYTES || requests_are_full(&peer->requests) ||
           (peer->held && (peer->recalling || peer->requests.editing));
}

static bool has_unread(const peer *peer)
{
    return peer->inbox_read < peer->inbox.size && !peer_has_failed(peer);
}

void peer_charge(peer *peer, uint64_t since_ns)
{
    const uint64_t cost_ns = (uv_hrtime() - since_ns) * LOOP_SHARE;
    peer->paid_until_ns = (peer->paid_until_ns > since_ns ? peer->paid_until_ns : since_ns) +
                          (cost_ns > MESSAGE_NS ? cost_ns : MESSAGE_NS);
}

static uint64_t rest_ms(const peer *peer)
{
    const uint64_t allowed_ns = uv_hrtime() + CREDIT_NS;
    return peer->paid_until_ns > allowed_ns ? (peer->paid_until_ns - allowed_ns) / 1000000 + 1 : 0;
}

void peer_ask_for_turn(peer *peer)
{
    if (has_unread(peer) && !is_ahead(peer))
        alarm_set(&peer->next_turn, rest_ms(peer));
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

    /* What a level drops as it closes is not refused: the client brings it to the next daemon. */
    if (report->error && peer->live->ending.status != SWARD_OK)
        peer_fail(peer, &peer->live->ending);
    else
        peer_answer(peer, &told);
    peer_ask_for_turn(peer);
}

static void on_request_answered(requests *requests, const message *told)
{
    peer *peer = CONTAINER_OF(requests, struct peer, requests);
    peer->owes_synced |= told != NULL;
    if (told)
        peer_answer(peer, told);
    else
        peer->wake(peer->context);
    peer_ask_for_turn(peer);
}

static void on_changed(level_observer *observer, const level *before, const level *after)
{
    peer *peer = CONTAINER_OF(observer, struct peer, observer);
    if (mirror_pass_over(&peer->mirror, before, peer->live->current, peer->live->touched))
        return;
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

static void on_locks_changed(level_observer *observer)
{
    peer *peer = CONTAINER_OF(observer, struct peer, observer);
    peer->owes_locks = true;
    peer->wake(peer->context);
}

static void on_company_news(member *member)
{
    const peer *peer = CONTAINER_OF(member, struct peer, member);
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

/* It does not wait to be asked, since a client is not read from during a long command. */
static void send_pulse(alarm_call *alarm)
{
    peer *peer = CONTAINER_OF(alarm, struct peer, next_pulse);
    if (peer_has_failed(peer))
        return;
    if (peer->answers.size == 0)
        peer_answer(peer, &(message){.type = MESSAGE_PULSE});
    alarm_set(alarm, PULSE_MS);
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
            .observer = {.changed = on_changed,
                         .locks_changed = on_locks_changed,
                         .tiles_arrived = on_tiles_arrived,
                         .closed = on_closed},
            .subscriber.wake = on_feed_news,
            .editor.report = on_report,
            .member.wake = on_company_news,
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
    alarm_init(&peer->next_pulse, live->services->clock, send_pulse);
    live_level_observe(live, &peer->observer);
    subscriber_join(&peer->subscriber, feed);
    requests_init(&peer->requests, peer->commons->swardd);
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
        requests_abandon(&peer->requests);
        list_remove(&peer->observer.link);
        subscriber_leave(&peer->subscriber);
        mirror_free(&peer->mirror);
        alarm_cancel(&peer->next_turn);
        alarm_cancel(&peer->next_pulse);
        member_leave(&peer->member);
        recall_free(peer->recall);
        live_level_release(peer->live);
    }
    buffer_free(&peer->inbox);
    buffer_free(&peer->answers);
    free(peer);
}

/* --- Taking turns --- */

static void take_turn(alarm_call *alarm)
{
    peer *peer = CONTAINER_OF(alarm, struct peer, next_turn);
    const uint64_t end_ns = uv_hrtime() + TURN_NS;
    for (uint64_t now_ns = 0;
         has_unread(peer) && !is_ahead(peer) && rest_ms(peer) == 0 && (now_ns = uv_hrtime()) < end_ns;) {
        reader in =
            reader_of((span){peer->inbox.data + peer->inbox_read, peer->inbox.size - peer->inbox_read});
        message message;
        sward_error error;
        if (take_message(&in, &message, &error) != SWARD_OK ||
            peer_listen(peer, &message, &error) != SWARD_OK)
            peer_fail(peer, &error);
        if (!peer->held)
            peer->inbox_read = peer->inbox.size - in.left;
        peer_charge(peer, now_ns);
    }
    if (!has_unread(peer)) {
        buffer_free(&peer->inbox);
        peer->inbox_read = 0;
    }
    peer_ask_for_turn(peer);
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

bool peer_is_congested(const peer *peer)
{
    return has_unread(peer);
}

bool peer_is_finished(const peer *peer)
{
    return peer->finished;
}
