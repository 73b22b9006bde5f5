/* How a replica asks for commands and uploads. */
#include "replica/replica.h"

#include <string.h>

#define UPLOAD_PIECE_BYTES (1 << 20)

sward_status sward_replica_request(sward_replica *replica, const char *command, const char *arguments,
                                   sward_error *error)
{
    TRY(name_check(command, "command", error));
    if (strlen(arguments) > CLIENT_MESSAGE_MAX_BYTES - 1024)
        return failure(error, SWARD_TOO_LARGE, "the arguments of a request may have at most %d MB",
                       CLIENT_MESSAGE_MAX_BYTES >> 20);
    TRY(replica_check_room(replica, error));
    buffer payload = {0};
    put_text(&payload, command);
    put_bytes(&payload, arguments, strlen(arguments));
    const sward_status status = replica_send_batch(replica, MESSAGE_COMMAND, &payload, error);
    buffer_free(&payload);
    return status;
}

sward_status sward_replica_upload(sward_replica *replica, const void *bytes, size_t size, sward_error *error)
{
    TRY(replica_check_room(replica, error));
    reader in = reader_of((span){bytes, size});
    list pieces;
    list_init(&pieces);
    do {
        message piece = {.type = MESSAGE_UPLOAD, .batch = replica->outbox.last_batch + 1, .left = in.left};
        piece.payload = take_bytes(&in, in.left < UPLOAD_PIECE_BYTES ? in.left : UPLOAD_PIECE_BYTES);
        if (letters_add(&pieces, &piece, error) != SWARD_OK) {
            letters_discard(&pieces);
            return SWARD_NO_MEMORY;
        }
    } while (in.left > 0);
    outbox_post_batch(&replica->outbox, &pieces);
    replica->synced = false;
    return SWARD_OK;
}
