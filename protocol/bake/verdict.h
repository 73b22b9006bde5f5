/* A verdict: the state of a bake, and why. The daemon, the validator and every loader reach theirs here. */
#ifndef SWARD_BAKE_VERDICT_H
#define SWARD_BAKE_VERDICT_H

#include "model/fingerprint.h"
#include "sward/bake.h"

/* Zeroed is valid. */
typedef struct verdict {
    sward_bake_state state;
    bool rendering_behind; /* valid, but the level's looks have changed since */
    sward_error reason;    /* its message says what differs and what to do */
} verdict;

verdict verdict_of(sward_bake_state state, const char *format, ...) PRINTF_LIKE(2, 3);

/* For a surface that was baked with fingerprints `baked`, or never if that is NULL, and now has `present`. */
verdict verdict_from_prints(const char *surface, const fingerprints *baked, const fingerprints *present);

/* Keeps in `whole` whichever of the two comes first in the order of the states. */
void verdict_merge(verdict *whole, const verdict *part);

/* Never empty. */
const char *verdict_message(const verdict *verdict);

/* False if no state has that name. */
bool bake_state_from_name(const char *name, sward_bake_state *state);

#endif
