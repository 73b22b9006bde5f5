/* What a replica does with each message from the daemon. */
#include "replica/replica.h"

#include <string.h>

typedef sward_status receiver(sward_replica *replica, const message *message, sward_error *error);

static sward_status receive_welcome(sward_replica *replica, const message *message, sward_error *error)
{
    if (message->version != PROTOCOL_VERSION)
        return failure(error, SWARD_UNSUPPORTED, "the daemon speaks protocol %u, and this library %d",
                       message->version, PROTOCOL_VERSION);
    replica->welcomed = true;
    return SWARD_OK;
}

static sward_status receive_inputs(sward_replica *replica, const message *message, sward_error *error)
{
    replica->synced = false;
    TRY(decompress(&replica->patcher.compressor, message->payload, INPUTS_MAX_BYTES, &replica->expanded,
                   error));
    return scene_edit(&replica->scene, buffer_span(&replica->expanded), error);
}

/* Where the chunk is among those awaited; NULL if it is not. */
static uint8_t *find_awaited(const sward_replica *replica, chunk_id id)
{
    for (size_t at = 0; at < replica->awaited.size; at += sizeof id)
        if (memcmp(replica->awaited.data + at, &id, sizeof id) == 0)
            return replica->awaited.data + at;
    return NULL;
}

static void stop_awaiting(sward_replica *replica, chunk_id id)
{
    uint8_t *found = find_awaited(replica, id);
    if (found) {
        replica->awaited.size -= sizeof id;
        memmove(found, replica->awaited.data + replica->awaited.size, sizeof id);
    }
}

static sward_status ask_for_whole(sward_replica *replica, chunk_id id, sward_error *error)
{
    put_bytes(&replica->awaited, &id, sizeof id);
    if (replica->awaited.failed)
        return out_of_memory(error);
    return replica_send(replica, &(message){.type = MESSAGE_RESEND, .chunk = id}, error);
}

static sward_status receive_patch(sward_replica *replica, const message *message, sward_error *error)
{
    const chunk_id id = message->chunk;
    const bool whole = patch_is_whole(message->payload);
    replica->synced = false;
    if (whole)
        stop_awaiting(replica, id);
    else if (find_awaited(replica, id))
        return SWARD_OK;

    chunk *patched;
    const sward_status status =
        patch_apply(&replica->patcher, message->payload, scene_chunk(&replica->scene, id), &patched, error);
    if (status == SWARD_CORRUPT && !whole)
        return ask_for_whole(replica, id, error);
    TRY(status);
    return scene_set_chunk(&replica->scene, id, patched, message->size, error);
}

static sward_status receive_drop(sward_replica *replica, const message *message, sward_error *error)
{
    stop_awaiting(replica, message->chunk);
    return scene_set_chunk(&replica->scene, message->chunk, NULL, 0, error);
}

/* The daemon speaks of what it had heard when it spoke, which may not be all that has been said. */
static sward_status receive_synced(sward_replica *replica, const message *message, sward_error *error)
{
    (void)error;
    replica->synced = message->view_number == replica->view_number && replica->unanswered == 0 &&
                      replica->awaited.size == 0;
    if (replica->synced)
        scene_announce(&replica->scene,
                       &(sward_event){.type = SWARD_EVENT_SYNCED, .sequence = message->sequence});
    return SWARD_OK;
}

static sward_status receive_answer(sward_replica *replica, const message *message, sward_error *error)
{
    if (message->batch == 0 || message->batch > replica->last_batch || replica->unsaved_edits == 0)
        return failure(error, SWARD_MALFORMED, "the daemon answered an edit that was not sent");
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
    /* An edit that was applied can still be refused, if the daemon stops while it cannot save. */
    replica->unanswered -= event.type != SWARD_EVENT_DURABLE && replica->unanswered > 0;
    replica->unsaved_edits -= event.type != SWARD_EVENT_APPLIED;
    scene_announce(&replica->scene, &event);
    return SWARD_OK;
}

static sward_status receive_error(sward_replica *replica, const message *message, sward_error *error)
{
    (void)replica;
    sward_error reason;
    message_to_error(message, &reason);
    return error_pass_on(&reason, error);
}

static receiver *const receivers[MESSAGE_OPTIONAL] = {
    [MESSAGE_WELCOME] = receive_welcome, [MESSAGE_INPUTS] = receive_inputs,
    [MESSAGE_PATCH] = receive_patch,     [MESSAGE_DROP] = receive_drop,
    [MESSAGE_SYNCED] = receive_synced,   [MESSAGE_APPLIED] = receive_answer,
    [MESSAGE_DURABLE] = receive_answer,  [MESSAGE_REFUSED] = receive_answer,
    [MESSAGE_ERROR] = receive_error,     [MESSAGE_REPLY] = receive_answer,
};

sward_status sward_replica_receive(sward_replica *replica, const void *bytes, size_t size, sward_error *error)
{
    for (reader in = reader_of((span){bytes, size}); in.left > 0;) {
        message message;
        TRY(take_message(&in, &message, error));
        replica->bytes_received += message.size;
        if (message.type == MESSAGE_OPTIONAL)
            continue;
        const bool in_turn =
            message.type == MESSAGE_ERROR || replica->welcomed != (message.type == MESSAGE_WELCOME);
        if (!receivers[message.type] || !in_turn)
            return failure(error, SWARD_MALFORMED, "the daemon sent a message of type %d out of turn",
                           (int)message.type);
        TRY(receivers[message.type](replica, &message, error));
    }
    return SWARD_OK;
}
