/* Fetching a bake from a daemon or a mirror. */
#ifndef SWARD_DOWNLOAD_FETCH_H
#define SWARD_DOWNLOAD_FETCH_H

#include "bake/manifest.h"
#include "bake/verdict.h"
#include "download/transfer.h"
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

/* Downloads the bake's level alone, into a pool without tiles. */
sward_status fetch_level(fetch *fetch, tile_pool *pool, level **fetched, sward_error *error);

#endif
