/* The generated level that shows what sward does: hills, a path, a dry field and a ruin. */
#ifndef SWARD_DEMO_DEMO_H
#define SWARD_DEMO_DEMO_H

#include "rooms.h"

/* Does nothing if there is a level "demo". */
sward_status demo_create(rooms *rooms, sward_error *error);

#endif
