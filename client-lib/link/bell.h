/* A bell: a descriptor that one thread makes readable, to wake another. */
#ifndef SWARD_LINK_BELL_H
#define SWARD_LINK_BELL_H

#include "base/error.h"

typedef struct bell {
    int pipe[2];
} bell;

sward_status bell_open(bell *bell, sward_error *error);
void bell_close(bell *bell);

void bell_ring(const bell *bell);
void bell_quiet(const bell *bell);

static inline int bell_descriptor(const bell *bell)
{
    return bell->pipe[0];
}

#endif
