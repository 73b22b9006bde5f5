/* A draft: the pieces of a bake that is not yet recorded. They are safe from collection until it ends. */
#ifndef SWARD_BAKES_DRAFT_H
#define SWARD_BAKES_DRAFT_H

#include "bakes/vault.h"

typedef struct draft {
    list link;
    vault *vault;
    bool mends;          /* a piece that is there already is read, and replaced if it is damaged */
    buffer hashes;       /* of all that was put */
    uint64_t written;    /* bytes */
    sward_error spoiled; /* SWARD_OK unless its pieces were taken back */
} draft;

void draft_begin(draft *draft, vault *vault, bool mends);

/* Harmless on a zeroed draft. */
void draft_end(draft *draft);

/* Stores a piece unless it is there, collecting old bakes if that takes room. `hash` is of `bytes`. */
sward_status draft_put(draft *draft, hash128 hash, span bytes, sward_error *error);

#endif
