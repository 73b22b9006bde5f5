/* The inside of a sward_runtime. */
#ifndef SWARD_RUNTIME_RUNTIME_H
#define SWARD_RUNTIME_RUNTIME_H

#include "bake/validation.h"
#include "base/sized.h"
#include "files/stage.h"
#include "placement/placer.h"
#include "replica/scene.h"
#include "runtime/footprint.h"

/* Where the blades of one surface come from. */
typedef struct supply {
    const surface *surface;
    bool valid; /* it has a valid payload, or the head of one; otherwise it is placed unchecked */
    baked_surface baked;
    buffer runs; /* from payload_index_read */
} supply;

struct sward_runtime {
    sward_scene scene;
    sward_files files;
    folder_reader folder;
    bool fallback, has_level;
    verdict verdict;
    supply *supplies; /* for each surface of the level, in its order */
    size_t supply_count;

    placer placer;
    buffer room; /* for the chunk that was last read */
    uint64_t chunks_read, chunks_placed, chunks_left;

    table loaded; /* loaded_chunks, with or without blades */
    footprints footprints;
};

typedef struct loaded_chunk {
    table_entry entry;
    supply *supply;
    uint32_t number;
} loaded_chunk;

/* Fails with the verdict's message unless the runtime is ready. */
sward_status runtime_check_ready(const sward_runtime *runtime, sward_error *error);

/* A chunk as it was baked, with the footprints over it. Its records last until the next call. */
sward_status runtime_chunk(sward_runtime *runtime, supply *supply, uint32_t number, chunk *made,
                           sward_error *error);

#endif
