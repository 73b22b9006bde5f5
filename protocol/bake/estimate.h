/* How large a bake will be, known before it starts. */
#ifndef SWARD_BAKE_ESTIMATE_H
#define SWARD_BAKE_ESTIMATE_H

#include "bake/payload.h"
#include "placement/placer.h"

typedef struct bake_estimate {
    uint64_t chunks;      /* exact */
    uint64_t blades;      /* within a few per cent, unless the grass is in a few small patches */
    uint64_t bytes;       /* of the payloads */
    uint64_t level_bytes; /* of the level file; exact */
} bake_estimate;

/* Places a thin sample of some hundreds of chunks of the surfaces that need a bake, and lists the level's
 * tiles. That takes milliseconds. SWARD_NOT_READY means that tiles are wanted, all at once. */
sward_status bake_estimate_of(const level *level, const kernel *kernel, payload_format format,
                              bake_estimate *estimate, sward_error *error);

#endif
