#include "replica/replica.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define OUTGOING_MAX_BYTES (256 << 20)

sward_replica_options sward_replica_defaults(void)
{
    return (sward_replica_options){.size = sizeof(sward_replica_options), .artist = "anonymous"};
}

static sward_status start(sward_replica *replica, const sward_replica_options *options, sward_error *error)
{
    TRY(scene_init(&replica->scene, options->on_event, options->user, error));
    if (getentropy(&replica->identity, sizeof replica->identity) != 0)
        return failure(error, SWARD_IO, "the system gave no random bytes: %s", strerror(errno));
    const message hello = {.type = MESSAGE_HELLO,
                           .version = PROTOCOL_VERSION,
                           .identity = replica->identity,
                           .payload = span_of_text(options->artist)};
    return replica_send(replica, &hello, error);
}

sward_status sward_replica_create(const sward_replica_options *options, sward_replica **replica,
                                  sward_error *error)
{
    if (options->size < sizeof *options || !options->artist)
        return failure(error, SWARD_INVALID,
                       "the options lack an artist, or did not come from sward_replica_defaults");
    TRY(name_check(options->artist, "artist", error));
    sward_replica *made = calloc(1, sizeof *made);
    if (!made)
        return out_of_memory(error);
    const sward_status status = start(made, options, error);
    if (status == SWARD_OK)
        *replica = made;
    else
        sward_replica_destroy(made);
    return status;
}

void sward_replica_destroy(sward_replica *replica)
{
    if (!replica)
        return;
    scene_free(&replica->scene);
    patcher_free(&replica->patcher);
    buffer_free(&replica->expanded);
    buffer_free(&replica->outgoing);
    buffer_free(&replica->awaited);
    free(replica);
}

const sward_scene *sward_replica_scene(const sward_replica *replica)
{
    return &replica->scene;
}

void sward_replica_get_state(const sward_replica *replica, sward_replica_state *state)
{
    const sward_replica_state whole = {
        .size = state->size,
        .synced = replica->synced,
        .last_batch = replica->last_batch,
        .unsaved_edits = replica->unsaved_edits,
        .bytes_received = replica->bytes_received,
    };
    memcpy(state, &whole, state->size < sizeof whole ? state->size : sizeof whole);
}

sward_view sward_view_around(double x, double z, double radius_m)
{
    return (sward_view){sizeof(sward_view), x, z, radius_m, radius_m};
}

sward_status sward_replica_subscribe(sward_replica *replica, const sward_view *view, sward_error *error)
{
    if (view->size < sizeof *view)
        return failure(error, SWARD_INVALID, "the view did not come from sward_view_around");
    const message message = {.type = MESSAGE_VIEW,
                             .view_number = replica->view_number + 1,
                             .view = {view->x, view->z, view->blades_radius_m, view->ground_radius_m}};
    TRY(view_check(&message.view, error));
    TRY(replica_check_room(replica, error));
    TRY(replica_send(replica, &message, error));
    replica->view_number++;
    return SWARD_OK;
}

sward_status replica_check_room(const sward_replica *replica, sward_error *error)
{
    if (replica->outgoing.size - replica->outgoing_taken < OUTGOING_MAX_BYTES)
        return SWARD_OK;
    return failure(error, SWARD_NOT_READY, "%d MB of edits are waiting to be sent", OUTGOING_MAX_BYTES >> 20);
}

sward_status replica_send(sward_replica *replica, const message *message, sward_error *error)
{
    buffer *outgoing = &replica->outgoing;
    if (replica->outgoing_taken > outgoing->size / 2) {
        outgoing->size -= replica->outgoing_taken;
        memmove(outgoing->data, outgoing->data + replica->outgoing_taken, outgoing->size);
        replica->outgoing_taken = 0;
    }
    const size_t size_before = outgoing->size;
    put_message(outgoing, message);
    if (outgoing->failed) {
        outgoing->size = size_before;
        outgoing->failed = false;
        return out_of_memory(error);
    }
    replica->synced = false;
    return SWARD_OK;
}

void replica_count_batch(sward_replica *replica)
{
    replica->last_batch++;
    replica->unanswered++;
    replica->unsaved_edits++;
}

sward_status replica_send_batch(sward_replica *replica, message_type type, buffer *payload,
                                sward_error *error)
{
    const message message = {.type = type, .batch = replica->last_batch + 1, .payload = buffer_span(payload)};
    const sward_status status =
        payload->failed ? out_of_memory(error) : replica_send(replica, &message, error);
    buffer_free(payload);
    if (status == SWARD_OK)
        replica_count_batch(replica);
    return status;
}

const void *sward_replica_take_outgoing(sward_replica *replica, size_t *size)
{
    const uint8_t *first = replica->outgoing.data + replica->outgoing_taken;
    reader in = reader_of((span){first, replica->outgoing.size - replica->outgoing_taken});
    message next;
    *size = 0;
    while (in.left > 0 && take_message(&in, &next, NULL) == SWARD_OK &&
           *size + next.size <= CLIENT_MESSAGE_MAX_BYTES)
        *size += next.size;
    replica->outgoing_taken += *size;
    return *size ? first : NULL;
}
