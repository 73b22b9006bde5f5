/* The spool: a folder for uploads and for what the importer makes of them. Nothing in it outlives the daemon.
 */
#ifndef SWARD_IMPORTS_SPOOL_H
#define SWARD_IMPORTS_SPOOL_H

#include "base/error.h"
#include "base/hash.h"
#include "base/list.h"

#include <limits.h>
#include <uv.h>

#define UPLOAD_MAX_BYTES (UINT64_C(4) << 30)
#define SPOOL_MAX_BYTES (UINT64_C(16) << 30)
#define SPOOL_MAX_FILES 2048
#define UPLOAD_KEPT_MINUTES 10

typedef struct spool {
    uv_loop_t *loop;
    char folder[PATH_MAX];
    list unclaimed; /* finished uploads, oldest first */
    uint64_t bytes;
    size_t file_count;
} spool;

typedef struct spool_file {
    list link;
    spool *spool;
    hash_text id; /* random */
    char path[PATH_MAX];
    uint64_t size, offered_ms;
    uv_fs_t removal;
} spool_file;

/* Makes DATA/spool, and empties it of what a crash left. Blocks. */
sward_status spool_open(spool *spool, uv_loop_t *loop, const char *data_folder, sward_error *error);

/* Discards the uploads that nobody claimed. */
void spool_clear(spool *spool);

/* Names a file that is yet to be written, and counts `size` against the limits. */
sward_status spool_reserve(spool *spool, uint64_t size, spool_file **file, sward_error *error);

/* Gives a finished upload to the spool, until it is claimed by its id or has been kept too long. */
void spool_offer(spool_file *file);
sward_status spool_claim(spool *spool, const char *id, spool_file **file, sward_error *error);

/* Removes the file in the background. Accepts NULL. */
void spool_discard(spool_file *file);

#endif
