/* A client of a rig's daemon, which keeps GPU records current as an engine would. */
#ifndef SWARD_BENCH_CLIENT_H
#define SWARD_BENCH_CLIENT_H

#include "bench/rig.h"
#include "sward/sward.h"

typedef struct client {
    sward_replica *replica;
    sward_link *link;
    uint64_t applied, synced; /* sequence numbers */
    uint64_t patch_bytes;
    sward_gpu_blade *records; /* stands in for the GPU's memory */

    /* Told of each event afterwards, unless NULL. */
    void (*on_event)(struct client *client, const sward_event *event);
} client;

void client_connect(client *client, const rig *rig, const char *artist);
void client_close(client *client);

/* Gives it a new link, after `sward_link_close`. */
void client_link(client *client, const rig *rig);

sward_replica_state client_state(const client *client);

/* Polls until it is synced, and all its edits are durable. */
void client_settle(client *client);

#endif
