/* The bakery: the workers that place chunks and make patches, and the caches in front of them. */
#ifndef SWARD_BAKERY_BAKERY_H
#define SWARD_BAKERY_BAKERY_H

#include "bakery/cache.h"
#include "loop/workers.h"
#include "placement/placer.h"
#include "wire/patch.h"

/* One worker's memory. */
typedef struct workbench {
    placer placer;
    patcher patcher;
    buffer patch;
} workbench;

typedef struct bakery {
    workers *workers;
    size_t worker_count;
    workbench *benches;

    /* Chunks by input key, and patches by the keys at their two ends. */
    cache results;

    /* Inputs by their key. They are a hundredth the size of their blades, so they outlast them, and a client
     * can still get a small patch from a version whose blades are gone. */
    cache inputs;
} bakery;

sward_status bakery_start(bakery *bakery, uv_loop_t *loop, const kernel *kernel, size_t worker_count,
                          size_t cache_bytes, sward_error *error);

/* Every job must be done. Harmless after a start that failed, or on a zeroed bakery. */
void bakery_stop(bakery *bakery);

/* A reference to the cached chunk_inputs of a chunk; its key is the input key. SWARD_NOT_READY means that
 * tiles are wanted. */
sward_status bakery_gather(bakery *bakery, const level *level, const surface *surface, uint32_t chunk_number,
                           cached **inputs, sward_error *error);

/* Which patch a subscriber needs, to get to some version of a chunk. */
typedef struct patch_wish {
    hash128 from_key; /* zero for a whole patch */
    uint8_t from_cut, to_cut;
    bool hash_only;
} patch_wish;

/* Names the patch. */
hash128 patch_wish_key(patch_wish wish, hash128 to_key);

/* A reference, or NULL. */
cached *bakery_find_patch(bakery *bakery, patch_wish wish, hash128 to_key);

/* Asks for a patch. The memory is the asker's, and must last until `delivered`. */
typedef struct patch_order {
    patch_wish wish;
    hash128 to_key;

    /* On the loop. `patch` is borrowed, and NULL if memory ran out. It is a whole one if the bakery no longer
     * knows the version that it is from. */
    void (*delivered)(struct patch_order *order, cached *patch);

    /* The bakery's own. */
    job job;
    bakery *bakery;
    struct chunk_version {
        cached *inputs, *blades;
        chunk *placed;
    } from, to;
    span patch;
} patch_order;

/* Takes over the reference to `inputs`. */
void bakery_order_patch(bakery *bakery, patch_order *order, patch_wish wish, cached *inputs);

#endif
