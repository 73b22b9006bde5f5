#include "replica/replica.h"

#include "base/sized.h"
#include "replica/entropy.h"
#include "wire/team.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define UNSAVED_MAX_BYTES (256 << 20)

sward_replica_options sward_replica_defaults(void)
{
    return (sward_replica_options){.size = sizeof(sward_replica_options), .artist = "anonymous"};
}

static sward_status start(sward_replica *replica, const sward_replica_options *options, sward_error *error)
{
    outbox_init(&replica->outbox);
    replica->predicts = options->predict;
    replica->wants_pulse = options->pulse;
    replica->view = (view){.blades_radius_m = -1, .ground_radius_m = -1};
    snprintf(replica->artist, sizeof replica->artist, "%s", options->artist);
    TRY(scene_init(&replica->scene, options->on_event, options->user, error));
    replica->scene.spare = &replica->patcher.spare;
    if (getentropy(&replica->identity, sizeof replica->identity) != 0)
        return failure(error, SWARD_IO, "the system gave no random bytes: %s", strerror(errno));
    TRY(kernel_choose(NULL, &replica->placer.kernel, error));
    return replica_greet(replica, false, error);
}

sward_status sward_replica_create(const sward_replica_options *options, sward_replica **replica,
                                  sward_error *error)
{
    sward_replica_options whole = sward_replica_defaults();
    if (!take_sized(&whole, options) || !whole.artist)
        return failure(error, SWARD_INVALID,
                       "the options lack an artist, or did not come from sward_replica_defaults");
    TRY(name_check(whole.artist, "artist", error));
    sward_replica *made = calloc(1, sizeof *made);
    if (!made)
        return out_of_memory(error);
    const sward_status status = start(made, &whole, error);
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
    prediction_free(&replica->prediction);
    scene_free(&replica->scene);
    patcher_free(&replica->patcher);
    buffer_free(&replica->expanded);
    placer_free(&replica->placer);
    outbox_free(&replica->outbox);
    buffer_free(&replica->awaited);
    buffer_free(&replica->doubts);
    buffer_free(&replica->colleagues);
    buffer_free(&replica->locks);
    free(replica);
}

const sward_scene *sward_replica_scene(const sward_replica *replica)
{
    return &replica->scene;
}

void sward_replica_get_state(const sward_replica *replica, sward_replica_state *state)
{
    const sward_replica_state whole = {
        .synced = replica->synced,
        .last_batch = replica->outbox.last_batch,
        .unsaved_edits = replica->outbox.unsaved,
        .bytes_received = replica->bytes_received,
        .unsaved_bytes = replica->outbox.bytes,
        .online = replica->online,
        .role = replica->role,
    };
    copy_sized(state, state->size, &whole, sizeof whole);
}

sward_view sward_view_around(double x, double z, double radius_m)
{
    return (sward_view){sizeof(sward_view), x, z, radius_m, radius_m, UNBOUNDED, false};
}

sward_status sward_replica_subscribe(sward_replica *replica, const sward_view *view, sward_error *error)
{
    sward_view whole = sward_view_around(0, 0, 0);
    if (!take_sized(&whole, view))
        return failure(error, SWARD_INVALID, "the view did not come from sward_view_around");
    const struct view wanted = {
        whole.x, whole.z, whole.blades_radius_m, whole.ground_radius_m, whole.whole_radius_m, whole.derive};
    TRY(view_check(&wanted, error));
    replica->view = wanted;
    replica->view_number++;
    replica->view_is_due = true;
    replica->synced = false;
    return SWARD_OK;
}

sward_status replica_check_room(const sward_replica *replica, sward_error *error)
{
    if (replica->outbox.bytes < UNSAVED_MAX_BYTES)
        return SWARD_OK;
    return failure(error, SWARD_NOT_READY, "%d MB of edits are waiting to be saved", UNSAVED_MAX_BYTES >> 20);
}

sward_status replica_post(sward_replica *replica, const message *message, sward_error *error)
{
    list letters;
    list_init(&letters);
    TRY(letters_add(&letters, message, error));
    (message->batch ? outbox_post_batch : outbox_post)(&replica->outbox, &letters);
    return SWARD_OK;
}

sward_status replica_send(sward_replica *replica, const message *message, sward_error *error)
{
    TRY(replica_post(replica, message, error));
    replica->synced = false;
    return SWARD_OK;
}

sward_status replica_send_batch(sward_replica *replica, message_type type, const buffer *payload,
                                sward_error *error)
{
    const message message = {
        .type = type, .batch = replica->outbox.last_batch + 1, .payload = buffer_span(payload)};
    return payload->failed ? out_of_memory(error) : replica_send(replica, &message, error);
}

/* What cannot be posted for want of memory stays due. */
static void post_what_is_due(sward_replica *replica)
{
    const message view = {.type = MESSAGE_VIEW, .view_number = replica->view_number, .view = replica->view};
    if (replica->view_is_due)
        replica->view_is_due = replica_post(replica, &view, NULL) != SWARD_OK;
    if (!replica->presence_is_due)
        return;
    buffer shown = {0};
    put_presence(&shown, &replica->presence);
    replica->presence_is_due =
        shown.failed ||
        replica_post(replica, &(message){.type = MESSAGE_PRESENCE, .payload = buffer_span(&shown)}, NULL) !=
            SWARD_OK;
    buffer_free(&shown);
}

const void *sward_replica_take_outgoing(sward_replica *replica, size_t *size)
{
    buffer *taken = &replica->outbox.taken;
    buffer_clear(taken);
    post_what_is_due(replica);
    outbox_take(&replica->outbox);
    replica->greeted |= taken->size > 0;
    *size = taken->size;
    return *size ? taken->data : NULL;
}

sward_status sward_replica_disconnected(sward_replica *replica, const sward_error *cause, sward_error *error)
{
    if (!replica->greeted)
        return SWARD_OK;
    TRY(replica_greet(replica, true, error));
    const bool was_online = replica->online;
    const bool had_team = replica->colleagues.size + replica->locks.size > 0;
    replica->greeted = replica->online = replica->synced = false;
    replica->presence_is_due = replica->presence.size > 0;
    buffer *const forgotten[] = {&replica->awaited, &replica->doubts, &replica->colleagues, &replica->locks};
    for (size_t i = 0; i < COUNT_OF(forgotten); i++)
        buffer_clear(forgotten[i]);
    if (had_team)
        scene_announce(&replica->scene, &(sward_event){.type = SWARD_EVENT_TEAM});
    if (was_online)
        scene_announce(&replica->scene, &(sward_event){.type = SWARD_EVENT_OFFLINE, .error = cause});
    return SWARD_OK;
}
