/* The inside of a sward_replica. */
#ifndef SWARD_REPLICA_REPLICA_H
#define SWARD_REPLICA_REPLICA_H

#include "edit/edit.h"
#include "replica/scene.h"
#include "sward/replica.h"
#include "wire/message.h"
#include "wire/patch.h"

typedef struct open_stroke {
    bool open, has_points;
    stroke_part part;
    stroke_point last;
} open_stroke;

struct sward_replica {
    sward_scene scene;
    hash128 identity;
    patcher patcher;
    buffer expanded; /* the last MESSAGE_INPUTS or MESSAGE_REPLY */

    buffer outgoing;
    size_t outgoing_taken;

    bool welcomed, synced;
    uint32_t view_number;
    uint64_t last_batch;
    uint64_t unanswered; /* batches that are neither applied, refused nor replied to */
    uint64_t unsaved_edits, bytes_received;
    buffer awaited; /* chunk_ids that did not take a patch and have been asked for whole */

    open_stroke stroke;
};

/* Queues a message, or leaves the queue as it was. */
sward_status replica_send(sward_replica *replica, const message *message, sward_error *error);

/* Counts the next batch as sent. */
void replica_count_batch(sward_replica *replica);

/* Queues `payload` as the next batch, and frees it. */
sward_status replica_send_batch(sward_replica *replica, message_type type, buffer *payload,
                                sward_error *error);

/* Refuses while too much is queued. */
sward_status replica_check_room(const sward_replica *replica, sward_error *error);

#endif
