#ifndef SWARD_COMMANDS_PENDING_H
#define SWARD_COMMANDS_PENDING_H

#include "swardd.h"

/* Whether a command that a replica asked for is still under way. */
bool commands_pending_for(const swardd *swardd, hash128 client);

#endif
