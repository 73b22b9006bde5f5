/* Everything that a running daemon has. One loop owns all of it. */
#ifndef SWARD_SWARDD_H
#define SWARD_SWARDD_H

#include "access/gate.h"
#include "imports/child.h"
#include "imports/spool.h"
#include "peers/peer.h"
#include "rooms.h"

typedef struct swardd {
    uv_loop_t loop;
    alarm_clock clock;
    store *store;
    gate gate;
    bakery bakery;
    keeper keeper;
    rooms rooms;
    spool spool;
    importers importers;
    peer_commons peers;
    list calls; /* commands in progress */
} swardd;

#endif
