/* What a replica does with each message from the daemon. */
#include "replica/replica.h"

static sward_status receive_welcome(sward_replica *replica, const message *message, sward_error *error)
{
    if (message->version != PROTOCOL_VERSION)
        return failure(error, SWARD_UNSUPPORTED, "the daemon speaks protocol %u, and this library %d",
                       message->version, PROTOCOL_VERSION);
    replica->online = true;
    replica->role = message->role;
    scene_announce(&replica->scene, &(sward_event){.type = SWARD_EVENT_ONLINE});
    return SWARD_OK;
}

static sward_status receive_inputs(sward_replica *replica, const message *message, sward_error *error)
{
    replica->synced = false;
    TRY(decompress(&replica->patcher.compressor, message->payload, INPUTS_MAX_BYTES, &replica->expanded,
                   error));
    return prediction_confirm(&replica->prediction, &replica->scene, buffer_span(&replica->expanded), error);
}

static void announce(sward_replica *replica, const sward_event *event)
{
    prediction_note(&replica->prediction, &replica->scene, event);
    scene_announce(&replica->scene, event);
}

static sward_status receive_progress(sward_replica *replica, const message *message, sward_error *error)
{
    (void)error;
    if (replica->awaited.size == 0)
        announce(replica, &(sward_event){.type = SWARD_EVENT_PROGRESS, .sequence = message->sequence});
    return SWARD_OK;
}

/* The daemon speaks of what it had heard when it spoke, which may not be all that has been said. */
static sward_status receive_synced(sward_replica *replica, const message *message, sward_error *error)
{
    TRY(replica_resolve_doubts(replica, error));
    replica->synced = message->view_number == replica->view_number && replica->outbox.unapplied == 0 &&
                      replica->awaited.size == 0;
    if (!replica->synced)
        return receive_progress(replica, message, error);
    announce(replica, &(sward_event){.type = SWARD_EVENT_SYNCED, .sequence = message->sequence});
    return SWARD_OK;
}

static sward_status receive_answer(sward_replica *replica, const message *message, sward_error *error)
{
    sward_error reason;
    sward_event event = {.batch = message->batch, .sequence = message->sequence};
    if (message->type == MESSAGE_REPLY) {
        buffer_clear(&replica->expanded);
        put_bytes(&replica->expanded, message->payload.data, message->payload.size);
        put_u8(&replica->expanded, 0);
        if (replica->expanded.failed)
            return out_of_memory(error);
        event.type = SWARD_EVENT_REPLY;
        event.reply = (const char *)replica->expanded.data;
    } else if (message->type == MESSAGE_REFUSED) {
        message_to_error(message, &reason);
        event.type = SWARD_EVENT_REFUSED;
        event.error = &reason;
    } else {
        event.type = message->type == MESSAGE_APPLIED ? SWARD_EVENT_APPLIED : SWARD_EVENT_DURABLE;
    }
    if (!(event.type == SWARD_EVENT_APPLIED ? outbox_note_applied : outbox_note_settled)(&replica->outbox,
                                                                                         event.batch))
        return failure(error, SWARD_MALFORMED, "the daemon answered an edit that was not sent");
    announce(replica, &event);
    return SWARD_OK;
}

static sward_status receive_mark(sward_replica *replica, const message *message, sward_error *error)
{
    (void)message;
    return replica_post(replica, &(struct message){.type = MESSAGE_RECEIPT}, error);
}

static sward_status receive_error(sward_replica *replica, const message *message, sward_error *error)
{
    (void)replica;
    sward_error reason;
    message_to_error(message, &reason);
    return error_pass_on(&reason, error);
}

static receiver *const receivers[MESSAGE_OPTIONAL] = {
    [MESSAGE_WELCOME] = receive_welcome,       [MESSAGE_INPUTS] = receive_inputs,
    [MESSAGE_PATCH] = receive_patch,           [MESSAGE_DROP] = receive_drop,
    [MESSAGE_SYNCED] = receive_synced,         [MESSAGE_APPLIED] = receive_answer,
    [MESSAGE_DURABLE] = receive_answer,        [MESSAGE_REFUSED] = receive_answer,
    [MESSAGE_ERROR] = receive_error,           [MESSAGE_REPLY] = receive_answer,
    [MESSAGE_COLLEAGUES] = receive_colleagues, [MESSAGE_LOCKS] = receive_locks,
    [MESSAGE_PROGRESS] = receive_progress,     [MESSAGE_MARK] = receive_mark,
};

sward_status sward_replica_receive(sward_replica *replica, const void *bytes, size_t size, sward_error *error)
{
    for (reader in = reader_of((span){bytes, size}); in.left > 0;) {
        message message;
        TRY(take_message(&in, &message, error));
        replica->bytes_received += message.size;
        if (message.type == MESSAGE_OPTIONAL || message.type == MESSAGE_PULSE)
            continue;
        const bool in_turn =
            message.type == MESSAGE_ERROR || replica->online != (message.type == MESSAGE_WELCOME);
        if (!receivers[message.type] || !in_turn)
            return failure(error, SWARD_MALFORMED, "the daemon sent a message of type %d out of turn",
                           (int)message.type);
        TRY(receivers[message.type](replica, &message, error));
    }
    return SWARD_OK;
}
