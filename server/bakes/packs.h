/* Packs: the numbered files that pieces lie in. They are only appended to, or removed whole, so a crash or a
 * failed write can leave bytes that nothing names, but cannot harm those that something does. */
#ifndef SWARD_BAKES_PACKS_H
#define SWARD_BAKES_PACKS_H

#include "store/bake_index.h"

#include <limits.h>

typedef struct pack_file {
    uint32_t number;
    uint64_t size;
} pack_file;

typedef struct packs {
    char path[PATH_MAX];
    int folder;
    uint64_t bytes;      /* of them all */
    uint64_t pack_bytes; /* at which one is full */
    uint64_t reserve;    /* of the disk, for the artists' database */

    pack_file last; /* the one that grows */
    int appending;  /* its descriptor, or -1 */
    bool unsynced;
    uint64_t flushed; /* how much of it is on its way to the disk */

    uint32_t read_last;
    int reading;
} packs;

/* Whatever the outcome, end with packs_close. */
sward_status packs_open(packs *packs, const char *path, uint64_t budget, sward_error *error);
void packs_close(packs *packs);

/* Appends a pack_file for each. */
sward_status packs_list(const packs *packs, buffer *files, sward_error *error);

/* Fills in where the bytes went. They are durable after packs_sync. */
sward_status packs_append(packs *packs, span bytes, piece_place *place, sward_error *error);
sward_status packs_sync(packs *packs, sward_error *error);

/* Appends a piece to `out`. SWARD_CORRUPT means that it is not there, or does not match its hash. */
sward_status packs_read(packs *packs, const piece_place *place, buffer *out, sward_error *error);

/* Later pieces go into a new pack. */
sward_status packs_turn(packs *packs, sward_error *error);

/* Any but the last. */
sward_status packs_remove(packs *packs, pack_file file, sward_error *error);

/* How many more bytes the disk can take, short of the reserve. */
uint64_t packs_disk_room(const packs *packs);

/* Other processes share this lock while they read; nothing is removed without having it alone. */
bool packs_try_lock(const packs *packs);
void packs_unlock(const packs *packs);
void packs_share_lock(const packs *packs);

#endif
