/* The daemon's insides and real replicas, joined by function calls in place of sockets, so that a test
 * decides exactly who is slow. The store, its SQLite file and the workers are the real ones. */
#ifndef SWARD_TESTS_UNIT_STUDIO_H
#define SWARD_TESTS_UNIT_STUDIO_H

#include "peers/peer.h"
#include "replica/replica.h"
#include "rooms.h"
#include "unit/testing.h"

#define CLIENTS 4

typedef struct client {
    peer *peer;
    sward_replica *replica;
} client;

typedef struct studio {
    char folder[64];
    uv_loop_t loop;
    alarm_clock clock;
    store *store;
    bakery bakery;
    rooms rooms;
    room *room;
    peer_commons commons;
    client clients[CLIENTS];

    scene oracle; /* takes the same edits, with every tile in memory */
    editor editor;
    size_t unsaved;
    size_t history_depth; /* from the next time that the daemon is opened */
} studio;

/* With a terrain of 50 x 40 m. No tile stays in memory once it is stored. */
void studio_start(studio *studio, size_t workers, size_t cache_bytes);
void studio_end(studio *studio);

/* Adds the sector YARD. */
void studio_add_yard(studio *studio);

/* The clients' replicas outlive the daemon, and connect to the next. */
void open_daemon(studio *studio, size_t workers, size_t cache_bytes);

/* Without `checkpoint`, it leaves the file as a crash would. */
void close_daemon(studio *studio, bool checkpoint);

/* Cuts a client's connection, whatever is on its way, and gives it a new one. */
void reconnect(studio *studio, client *client);

/* Runs the loop once, or until it has nothing left to do, without waiting for any alarm's time to come. */
void run_once(studio *studio);
void run_out(studio *studio);

/* Applies an edit to the daemon and to the oracle, and frees it. */
void submit(studio *studio, buffer *edit);

/* Each returns the bytes that the client was sent. */
size_t exchange(client *client, size_t budget);
size_t catch_up(studio *studio, client *client);

void look(client *client, double x, double z, double radius_m);

/* The client looks at everything, and catches up. */
void assert_equals_oracle(studio *studio, client *client);

/* Whether two levels have the same settings and samples, in all that blades or pictures depend on. */
void assert_levels_alike(const level *actual, const level *expected);

/* Replays the stored level, which must be whole. Returns how many edits its journal has. */
uint64_t assert_stored_whole(const studio *studio);

/* Runs SQL on the stored level, and returns the last value that it gives. */
int64_t stored_number(const studio *studio, const char *sql);

#endif
