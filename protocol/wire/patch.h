/* A patch takes a chunk from one hash to the next: blades removed, changed and added, by identity.
 * docs/protocol.md has the layout. */
#ifndef SWARD_WIRE_PATCH_H
#define SWARD_WIRE_PATCH_H

#include "placement/chunk.h"
#include "wire/compression.h"

/* One thread's working memory. Zeroed is ready. */
typedef struct patcher {
    compressor compressor;
    buffer body, removed, changed, added, differences, additions, inside;
    chunk
        *spare; /* may be given one that is no longer needed, since fresh pages cost more than a patch does */
} patcher;

void patcher_free(patcher *patcher);

/* Appends the patch from `before` to `after`. A NULL `before` makes a patch that applies to anything. */
void put_patch(buffer *out, patcher *patcher, const chunk *before, const chunk *after);

/* Appends a patch that gives only the hash of `after`, for a client that places chunks itself. */
void put_hash_patch(buffer *out, const chunk *after);
bool patch_is_hash_only(span patch);

/* Whether a patch replaces its chunk, whatever that holds. */
bool patch_is_whole(span patch);

/* The hash of the chunk that a patch makes. */
hash128 patch_result_hash(span patch);

/* Makes `*after`, to be freed with free(). `before` may be NULL, for no blades. SWARD_CORRUPT means that the
 * patch was made for other blades: ask for the whole chunk. */
sward_status patch_apply(patcher *patcher, span patch, const chunk *before, chunk **after,
                         sward_error *error);

#endif
