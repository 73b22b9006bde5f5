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
    const surface *surface; /* as it was baked */
    bool valid;             /* it has a valid payload, or the head of one; otherwise it is placed unchecked */
    baked_surface baked;
    buffer runs; /* from payload_index_read */
} supply;

struct sward_runtime {
    sward_scene scene;
    sward_files files;
    folder_reader folder;
    level *baked; /* NULL if it could not be read; the scene shows it as the game has painted it */
    bool fallback;
    verdict verdict;
    supply *supplies; /* for each surface of the level, in its order */
    size_t supply_count;

    placer placer;
    buffer room; /* for the chunk that was last read */
    uint64_t chunks_read, chunks_placed, chunks_left;

    table loaded; /* loaded_chunks, with or without blades */
    footprints footprints;
    buffer saved; /* the mask that was last saved */
};

typedef struct loaded_chunk {
    table_entry entry;
    supply *supply;
    uint32_t number;
    list stale; /* in no list, but while a change is being shown */
} loaded_chunk;

/* Fails with the verdict's message unless the runtime is ready. */
sward_status runtime_check_ready(const sward_runtime *runtime, sward_error *error);

/* A chunk as it was baked or painted, with the footprints over it. Its records last until the next call. */
sward_status runtime_chunk(sward_runtime *runtime, supply *supply, uint32_t number, chunk *made,
                           sward_error *error);

/* NULL unless it is loaded. */
loaded_chunk *runtime_find_loaded(const sward_runtime *runtime, chunk_id id);

/* Makes a loaded chunk again, unless `*status` is or becomes a failure. Then it is dropped, so that none is
 * left wrong; the next load tries it again. */
void runtime_redo(sward_runtime *runtime, loaded_chunk *loaded, sward_status *status, sward_error *error);

/* Whether a game's painting between two versions of a surface can have changed a chunk's blades. */
bool chunk_is_repainted(const surface *was, const surface *is, uint32_t number);

#endif
