/* What a peer does with each message from its client. */
#include "level/locks.h"
#include "peers/internal.h"
#include "peers/sight.h"

#include <string.h>

typedef sward_status receiver(peer *peer, const message *message, sward_error *error);

/* --- Arriving --- */

/* A client may be back before its last connection is found to be dead, or has even been heard from. Only the
 * later of the two may apply anything more. */
static sward_status dismiss_earlier_self(const peer *peer, sward_error *error)
{
    static const sward_error replaced = {SWARD_CONFLICT, "the same replica has connected again"};
    const table *companies = &peer->commons->companies;
    for (member *other = company_next(companies, peer->live, NULL); other;
         other = company_next(companies, peer->live, other)) {
        if (!hash_equal(other->client, peer->provenance.client) ||
            strcmp(other->colleague.name, peer->provenance.author) != 0)
            continue;
        struct peer *twin = CONTAINER_OF(other, struct peer, member);
        if (twin->attempt >= peer->attempt)
            return error_pass_on(&replaced, error);
        requests_abandon(&twin->requests);
        peer_fail(twin, &replaced);
        member_leave(other);
        break;
    }
    return SWARD_OK;
}

static void on_recalled(void *context, const sward_error *error)
{
    peer *peer = context;
    peer->recalling = false;
    if (error)
        peer_fail(peer, error);
    peer_ask_for_turn(peer);
}

static sward_status take_name(peer *peer, span name, sward_error *error)
{
    char *author = peer->provenance.author;
    if (name.size == 0 || name.size > NAME_MAX_BYTES || memchr(name.data, 0, name.size))
        return failure(error, SWARD_INVALID, "the artist's name must be text of 1 to %d bytes",
                       NAME_MAX_BYTES);
    memcpy(author, name.data, name.size);
    TRY(name_check(author, "artist", error));
    if (*peer->caller.name)
        memcpy(author, peer->caller.name, NAME_SIZE);
    memcpy(peer->caller.name, author, NAME_SIZE);
    memcpy(peer->member.colleague.name, author, NAME_SIZE);
    return SWARD_OK;
}

static sward_status receive_hello(peer *peer, const message *message, sward_error *error)
{
    if (message->version < PROTOCOL_VERSION)
        return failure(error, SWARD_UNSUPPORTED, "the client speaks protocol %u, and this daemon %d",
                       message->version, PROTOCOL_VERSION);
    TRY(take_name(peer, message->payload, error));
    peer->provenance.client = peer->member.client = message->identity;
    peer->member.role = peer->caller.role;
    peer->attempt = message->attempt;
    peer->claiming = message->attempt > 0;
    TRY(dismiss_earlier_self(peer, error));
    TRY(member_join(&peer->member, &peer->commons->companies, peer->live, error));
    size_t lock_count;
    live_level_locks(peer->live, &lock_count);
    peer->owes_locks = lock_count > 0;
    peer->greeted = peer->owes_synced = true;
    if (message->capabilities & CAPABILITY_PULSE)
        alarm_set(&peer->next_pulse, PULSE_MS);
    if (message->capabilities & CAPABILITY_RECEIPTS)
        pacing_start(&peer->pacing);
    peer_answer(peer, &(struct message){.type = MESSAGE_WELCOME,
                                        .version = PROTOCOL_VERSION,
                                        .identity = peer->commons->epoch,
                                        .sequence = peer->live->sequence,
                                        .role = (uint8_t)peer->caller.role});
    return SWARD_OK;
}

static sward_status claim(peer *peer, holding *held, sward_error *error)
{
    if (held->type != HOLDING_CHUNK)
        return mirror_claim(&peer->mirror, peer->live->current, held, error);
    if (++peer->claimed_chunks > VIEW_MAX_CHUNKS)
        return failure(error, SWARD_TOO_LARGE, "a client may hold at most %d chunks", VIEW_MAX_CHUNKS);
    return subscriber_claim(
        &peer->subscriber,
        &(held_version){{held->id, held->number}, (uint8_t)held->cut, held->key, held->blades}, error);
}

static sward_status receive_holdings(peer *peer, const message *message, sward_error *error)
{
    if (!peer->claiming)
        return failure(error, SWARD_MALFORMED,
                       "holdings must come between the hello of a later connection and a view");
    for (reader in = reader_of(message->payload); in.left > 0;) {
        holding held;
        TRY(take_holding(&in, &held, error));
        TRY(claim(peer, &held, error));
    }
    return SWARD_OK;
}

/* --- Looking --- */

static sward_status receive_view(peer *peer, const message *message, sward_error *error)
{
    TRY(view_check(&message->view, error));
    peer->view = message->view;
    peer->view_number = message->view_number;
    peer->view_is_stale = peer->owes_synced = true;
    peer->waiting_for_tiles = peer->claiming = false;
    peer->subscriber.derives = peer->view.derives;
    mirror_look(&peer->mirror, &peer->view);
    return SWARD_OK;
}

static sward_status receive_resend(peer *peer, const message *message, sward_error *error)
{
    if (peer->claiming)
        return failure(error, SWARD_MALFORMED, "a chunk cannot be asked for before a view");
    subscriber_resend(&peer->subscriber, message->chunk);
    peer->owes_synced = true;
    return SWARD_OK;
}

static sward_status receive_receipt(peer *peer, const message *message, sward_error *error)
{
    (void)message;
    return pacing_take_receipt(&peer->pacing, peer_now_ms(peer), error);
}

static sward_status receive_presence(peer *peer, const message *message, sward_error *error)
{
    reader in = reader_of(message->payload);
    sward_presence presence;
    TRY(take_presence(&in, &presence, error));
    member_show(&peer->member, &presence);
    return SWARD_OK;
}

/* --- Batches --- */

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

static bool is_repeat(const peer *peer, uint64_t batch)
{
    return recall_was_applied(peer->recall, batch);
}

static sward_status answer_at_once(peer *peer, const message *answer)
{
    peer->owes_synced = true;
    peer_answer(peer, answer);
    return SWARD_OK;
}

static sward_status receive_command(peer *peer, const message *message, sward_error *error)
{
    TRY(note_batch(peer, message->batch, error));
    if (is_repeat(peer, message->batch))
        return answer_at_once(peer, &(struct message){.type = MESSAGE_REPLY,
                                                      .batch = message->batch,
                                                      .payload = span_of_text("{\"repeated\":true}")});
    const command_request asked = {.level = peer->live->name,
                                   .caller = &peer->caller,
                                   .client = peer->provenance.client,
                                   .batch = message->batch};
    return requests_take_command(&peer->requests, asked, message->payload, error);
}

static sward_status receive_upload(peer *peer, const message *message, sward_error *error)
{
    if (peer->requests.upload_left == 0)
        TRY(note_batch(peer, message->batch, error));
    return requests_take_upload(&peer->requests, &peer->caller, message, error);
}

static sward_status receive_edit(peer *peer, const message *message, sward_error *error)
{
    sward_error refusal;
    TRY(note_batch(peer, message->batch, error));
    if (message->payload.size == 0)
        return failure(error, SWARD_MALFORMED, "an edit has no steps");
    TRY(note_strokes(peer, message->payload, error));
    if (is_repeat(peer, message->batch))
        return answer_at_once(peer, &(struct message){.type = MESSAGE_DURABLE, .batch = message->batch});
    if (caller_require(&peer->caller, ROLE_PAINTER, "paint", &refusal) != SWARD_OK)
        return answer_at_once(peer, &(struct message){.type = MESSAGE_REFUSED,
                                                      .batch = message->batch,
                                                      .status = (uint8_t)refusal.status,
                                                      .payload = span_of_text(refusal.message)});
    peer->unsaved_edits++;
    peer->unsaved_bytes += message->payload.size;
    live_level_submit(peer->live, &peer->editor, &peer->provenance, message->payload);
    return SWARD_OK;
}

/* Batches apply in order, and none of them twice. */
static sward_status hold_if_need_be(peer *peer, const message *message, sward_error *error)
{
    const bool may_edit = message->type == MESSAGE_EDIT || message->type == MESSAGE_COMMAND;
    if (may_edit && !peer->recall) {
        peer->recall = recall_start(peer->commons->swardd, peer->live, peer->provenance.client,
                                    message->batch, on_recalled, peer);
        if (!peer->recall)
            return out_of_memory(error);
        peer->recalling = true;
    }
    peer->held = may_edit && (peer->recalling || peer->requests.editing);
    return SWARD_OK;
}

sward_status peer_listen(peer *peer, const message *message, sward_error *error)
{
    static receiver *const receivers[MESSAGE_OPTIONAL] = {
        [MESSAGE_HELLO] = receive_hello,       [MESSAGE_VIEW] = receive_view,
        [MESSAGE_EDIT] = receive_edit,         [MESSAGE_RESEND] = receive_resend,
        [MESSAGE_COMMAND] = receive_command,   [MESSAGE_UPLOAD] = receive_upload,
        [MESSAGE_HOLDINGS] = receive_holdings, [MESSAGE_PRESENCE] = receive_presence,
        [MESSAGE_RECEIPT] = receive_receipt,
    };
    if (message->type == MESSAGE_OPTIONAL)
        return SWARD_OK;
    if (!receivers[message->type])
        return failure(error, SWARD_MALFORMED, "only a daemon sends messages of type %d", (int)message->type);
    if (peer->greeted == (message->type == MESSAGE_HELLO))
        return failure(error, SWARD_MALFORMED, "a client must say hello first, and only once");
    TRY(hold_if_need_be(peer, message, error));
    return peer->held ? SWARD_OK : receivers[message->type](peer, message, error);
}
