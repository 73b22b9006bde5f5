/* Fetching a bake from a daemon or a mirror. */
#ifndef SWARD_DOWNLOAD_FETCH_H
#define SWARD_DOWNLOAD_FETCH_H

#include "bake/manifest.h"
#include "bake/verdict.h"
#include "download/assembly.h"
#include "sward/download.h"

/* Open `transfer`, set the progress function if there is one, and zero the rest. */
typedef struct fetch {
    transfer transfer;
    sward_progress_function *on_progress;
    void *user;

    url base; /* of the bake's files */
    buffer manifest_text;
    manifest manifest;
    sward_bake_state state; /* of a level whose latest bake was refused */
    uint64_t done, total;
} fetch;

void fetch_free(fetch *fetch);

/* Call this first; again if need be. `address` is as sward_download_options has it. */
sward_status fetch_manifest(fetch *fetch, const char *address, sward_error *error);

/* Makes a folder hold the bake, in one step, once all of it has been verified. */
sward_status fetch_into_folder(fetch *fetch, const char *folder, bool inputs_only, sward_error *error);

/* The same, but with each file as a daemon serves it. `relative` is such a folder of another bake, whose
 * pieces need not be downloaded; it need not exist. */
sward_status fetch_into_mirror(fetch *fetch, const char *folder, const char *relative, sward_error *error);

/* Downloads the bake's level alone, into a pool without tiles. */
sward_status fetch_level(fetch *fetch, tile_pool *pool, level **fetched, sward_error *error);

/* --- For filling.c --- */

/* Of one of the bake's files, with nothing at hand and no output. */
assembly fetch_assembly(fetch *fetch, const manifest_file *wanted);

/* Counts bytes that are in place. `context` is the fetch. */
sward_status fetch_advance(void *context, uint64_t bytes, sward_error *error);

#endif
