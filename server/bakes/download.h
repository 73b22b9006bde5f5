/* A download: one file of one bake, read off the loop a block at a time. Every piece is checked against its
 * hash before any of it is handed out. */
#ifndef SWARD_BAKES_DOWNLOAD_H
#define SWARD_BAKES_DOWNLOAD_H

#include "bakes/keeper.h"

typedef struct download download;

typedef struct download_facts {
    uint64_t size;
    hash128 tag; /* the same for the same bytes, in any bake on any daemon */
} download_facts;

/* Called once for opening, and once for each read; never from within the functions here. */
typedef void download_listener(void *context, const sward_error *error);

/* `bake` is as for vault_find. */
sward_status download_open(keeper *keeper, int64_t level, const char *bake, const char *file,
                           download_listener *listener, void *context, download **opened, sward_error *error);

/* Once it is open. */
download_facts download_describe(const download *download);

/* Reads a leading part of the bytes `from` to `to`, which download_block then gives until the next read. */
void download_read(download *download, uint64_t from, uint64_t to);
span download_block(const download *download);

/* The listener hears no more. Accepts NULL. */
void download_close(download *download);

void download_pace_init(download_pace *pace, alarm_clock *clock, uint64_t busy_bytes_per_second);

/* An artist has just made an edit. */
void download_pace_yield(download_pace *pace);

#endif
