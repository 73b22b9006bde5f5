/* A replica's outbox: its messages until they are sent, and its batches until they are answered for good. */
#ifndef SWARD_REPLICA_OUTBOX_H
#define SWARD_REPLICA_OUTBOX_H

#include "base/list.h"
#include "wire/message.h"

typedef struct outbox {
    list unsent, sent;
    uint64_t last_batch;
    uint64_t unsaved;   /* batches that are neither durable, replied to nor refused */
    uint64_t unapplied; /* those of them that the daemon has not said that it applied */
    size_t bytes;       /* of those batches */
    buffer taken;
} outbox;

void outbox_init(outbox *outbox);
void outbox_free(outbox *outbox);

/* Appends a message to `letters`, to be posted with others or discarded. */
sward_status letters_add(list *letters, const message *message, sward_error *error);
void letters_discard(list *letters);

/* Takes them over, as the pieces of the next batch; or as messages that only this connection needs. */
void outbox_post_batch(outbox *outbox, list *letters);
void outbox_post(outbox *outbox, list *letters);

/* Appends to `outbox->taken` as many messages as one websocket message has room for. */
void outbox_take(outbox *outbox);

/* Each is false if the batch is not awaiting that answer. */
bool outbox_note_applied(outbox *outbox, uint64_t batch);
bool outbox_note_settled(outbox *outbox, uint64_t batch);

/* For a new connection: takes over `greeting`, which goes out first, and then every unsaved batch. */
void outbox_start_over(outbox *outbox, list *greeting);

#endif
