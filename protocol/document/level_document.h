/* A level as named blobs: stable, sorted JSON and one blob for each tile, so that one stroke makes a small
 * diff. docs/level-folders.md has the layout. Names use "/" and are safe as relative paths on any system. */
#ifndef SWARD_DOCUMENT_LEVEL_DOCUMENT_H
#define SWARD_DOCUMENT_LEVEL_DOCUMENT_H

#include "document/samples.h"
#include "model/level.h"

#define DOCUMENT_FORMAT 1
#define DOCUMENT_INDEX "level.json"
#define BLOB_MAX_BYTES GEOMETRY_MAX_BYTES

typedef sward_status blob_writer(void *context, const char *name, span bytes, sward_error *error);

/* Replaces what `bytes` holds. */
typedef sward_status blob_reader(void *context, const char *name, buffer *bytes, sward_error *error);

/* Every tile must be in memory. A blob is written after all that it refers to, and DOCUMENT_INDEX last. */
sward_status level_to_document(const level *level, blob_writer *write, void *context, sward_error *error);

sward_status level_from_document(tile_pool *pool, blob_reader *read, void *context, sample_care care,
                                 level **loaded, sward_error *error);

#endif
