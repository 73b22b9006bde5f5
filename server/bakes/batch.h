/* What one baking knows of its bake. The loop and the keeper's thread take turns with it. Private to bakes/.
 */
#ifndef SWARD_BAKES_BATCH_H
#define SWARD_BAKES_BATCH_H

#include "bake/manifest.h"
#include "bakery/survey.h"
#include "bakes/baking.h"
#include "bakes/draft.h"

/* A ledger has one of these for each run of a surface, by chunk. It is kept as a file of the bake. */
typedef struct ledger_row {
    run_entry run;
    hash128 input_key; /* of its chunk */
    hash128 piece;     /* its records, as the payload has them */
} ledger_row;

_Static_assert(sizeof(ledger_row) == 96, "they are written as they lie in memory");

typedef struct batch_surface {
    bool baked; /* it needs a bake; the rest is zero unless so */
    payload_basis basis;
    buffer earlier; /* the ledger that the bake starts from */
    uint8_t *dirty; /* for each chunk, whether `earlier` does not serve */
    buffer fresh;   /* the rows of the chunks that were placed, in any order */
} batch_surface;

typedef struct batch {
    bake_order order;
    stored_bake bake;
    level_file level_file;
    buffer unbaked; /* for UNBAKED_FILE */
    size_t surface_count;
    batch_surface *surfaces; /* in the level's order */

    /* The level of the bake that it starts from, or NULL. Its tiles have names but no bytes. */
    tile_pool earlier_pool;
    level *earlier;

    draft draft;
    bool afresh; /* nothing of an earlier bake is trusted */
    buffer manifest;
} batch;

#define DESCRIPTION_FILE ".description"

/* --- batch.c, on the loop --- */

/* Free it even on failure, once its draft has ended. */
sward_status batch_init(batch *batch, const bake_order *order, const live_level *live, sward_error *error);
void batch_free(batch *batch);

/* Marks the chunks that may differ from the earlier bake's, and counts them. */
uint64_t batch_mark_changes(batch *batch, const level *level);

/* As survey_plan's `wants`; with inputs that are the earlier bake's, it takes the mark away. */
bool batch_wants(batch *batch, size_t surface_index, uint32_t number, const chunk_inputs *inputs);

/* As survey_plan's `keep`, on a worker: ledger_rows go in the notes. */
void batch_keep(const batch *batch, harvest *harvest, uint32_t number, const chunk_inputs *inputs,
                const chunk *placed);

/* Appends some of the tiles that the earlier bake lacks, each as its hash and a section, from the level
 * file's piece `*next` on. None means that there are no more. SWARD_NOT_READY means that tiles are wanted. */
sward_status batch_copy_tiles(const batch *batch, const level *level, uint32_t *next, buffer *tiles,
                              sward_error *error);

/* --- batch_files.c, on the keeper's thread --- */

/* Begins the draft, and reads the earlier bake. */
sward_status batch_open(batch *batch, vault *vault, sward_error *error);

/* Stores the records of a harvest, and counts the chunks of which any was new. */
sward_status batch_store(batch *batch, const harvest *harvest, uint64_t *chunks_written, sward_error *error);

/* Makes the files and the manifest and, unless this is a dry run, commits them as the level's latest bake. */
sward_status batch_record(batch *batch, vault *vault, sward_error *error);

#endif
