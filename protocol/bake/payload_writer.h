/* Writing a payload with no store of runs. Each chunk is asked for twice, once for the head and once for its
 * records, so that only one is ever in memory. */
#ifndef SWARD_BAKE_PAYLOAD_WRITER_H
#define SWARD_BAKE_PAYLOAD_WRITER_H

#include "bake/payload.h"

/* Gives a sealed chunk, whose records last until the next call. */
typedef struct chunk_provider {
    sward_status (*provide)(void *context, uint32_t number, chunk *provided, sward_error *error);
    void *context;
} chunk_provider;

typedef struct byte_sink {
    sward_status (*write)(void *context, uint64_t offset, span bytes, sward_error *error);
    void *context;
} byte_sink;

/* payload_head_build, for all that `chunks` provides. */
sward_status payload_head_survey(const payload_basis *basis, payload_format format, chunk_provider chunks,
                                 payload_header *header, buffer *head, sward_error *error);

/* Writes every byte of the file that starts with `head`, once, though not in order. */
sward_status payload_write(span head, chunk_provider chunks, byte_sink sink, sward_error *error);

#endif
