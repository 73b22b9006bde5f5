/* The commands and uploads that one peer has asked for over its websocket. They are those of HTTP, on the
 * peer's own level and in its artist's name. */
#ifndef SWARD_PEERS_REQUESTS_H
#define SWARD_PEERS_REQUESTS_H

#include "commands/commands.h"
#include "wire/message.h"

typedef struct requests {
    /* Called with each MESSAGE_REPLY or MESSAGE_REFUSED; and with NULL when there may be room again. */
    void (*answered)(struct requests *requests, const message *answer);

    struct swardd *swardd;
    list pending;
    size_t count;
    struct request *editing; /* the command that later batches wait for */

    /* The upload whose pieces are arriving. `receiving` is NULL if it has been refused. */
    struct request *receiving;
    uint64_t upload_batch, upload_left;
    bool backed_up;
} requests;

/* Set `answered` first. */
void requests_init(requests *requests, struct swardd *swardd);

/* Edits go ahead; nothing more is answered. */
void requests_abandon(requests *requests);

/* Each fails only if the message breaks the protocol. What the daemon refuses is answered. `payload` has the
 * name and the arguments that `asked` lacks. */
sward_status requests_take_command(requests *requests, command_request asked, span payload,
                                   sward_error *error);
sward_status requests_take_upload(requests *requests, const caller *caller, const message *message,
                                  sward_error *error);

/* Whether the client must wait before it sends more. */
bool requests_are_full(const requests *requests);

/* Whether a command is yet to be answered. */
static inline bool requests_are_pending(const requests *requests)
{
    return requests->count > (requests->receiving != NULL && requests->upload_left > 0);
}

#endif
