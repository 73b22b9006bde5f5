/* The inside of a sward_replica. */
#ifndef SWARD_REPLICA_REPLICA_H
#define SWARD_REPLICA_REPLICA_H

#include "edit/edit.h"
#include "placement/placer.h"
#include "replica/outbox.h"
#include "replica/prediction.h"
#include "sward/replica.h"
#include "wire/message.h"
#include "wire/patch.h"

typedef struct open_stroke {
    bool open;
    bool has_points; /* since it began, or was last lifted */
    bool has_painted, has_changed_surface;
    stroke_part part;
    stroke_point last;
} open_stroke;

/* A chunk that was placed from inputs that are newer than the daemon's hash of it. */
typedef struct doubt {
    chunk_id id;
    uint32_t cut;
    hash128 key, blades; /* the daemon's */
} doubt;

struct sward_replica {
    sward_scene scene;
    hash128 identity;
    char artist[NAME_SIZE];
    patcher patcher;
    placer placer;
    buffer expanded; /* the last MESSAGE_INPUTS or MESSAGE_REPLY */
    outbox outbox;
    bool predicts, wants_pulse;
    prediction prediction;

    uint32_t attempt;
    bool greeted; /* the hello of this connection has been taken */
    bool online, synced;
    sward_role role;
    uint64_t bytes_received;

    /* Only the last of each is sent. */
    view view;
    uint32_t view_number;
    bool view_is_due;
    sward_presence presence; /* of size 0 until it is shown */
    bool presence_is_due;

    buffer awaited; /* chunk_ids that did not take a patch and have been asked for whole */
    buffer doubts;
    buffer colleagues, locks; /* team.c's */
    open_stroke stroke;
};

typedef sward_status receiver(sward_replica *replica, const message *message, sward_error *error);

/* blades.c */
receiver receive_patch, receive_drop;

/* Places again the chunks that are in doubt, now that the scene has the daemon's very inputs. */
sward_status replica_resolve_doubts(sward_replica *replica, sward_error *error);

/* team.c */
receiver receive_colleagues, receive_locks;

/* greeting.c: starts the outbox over, for a new connection. */
sward_status replica_greet(sward_replica *replica, bool resumes, sward_error *error);

/* Queues a message that only this connection needs. After the second, the replica is no longer synced. */
sward_status replica_post(sward_replica *replica, const message *message, sward_error *error);
sward_status replica_send(sward_replica *replica, const message *message, sward_error *error);

/* Queues `payload` as the next batch. */
sward_status replica_send_batch(sward_replica *replica, message_type type, const buffer *payload,
                                sward_error *error);

/* Refuses while too much is queued. */
sward_status replica_check_room(const sward_replica *replica, sward_error *error);

#endif
