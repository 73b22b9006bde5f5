/* Putting a payload or a level file together from pieces. Those that are at hand are copied, and each stretch
 * of the others is one request. Every piece is checked against its hash, wherever it came from.
 *
 * The file is written from its start to its end, so what an interrupted run leaves is a sound beginning. */
#ifndef SWARD_DOWNLOAD_ASSEMBLY_H
#define SWARD_DOWNLOAD_ASSEMBLY_H

#include "bake/bake_file.h"
#include "bake/manifest.h"
#include "bake/payload_writer.h"
#include "download/transfer.h"

typedef struct assembly {
    transfer *transfer;
    url url;
    const manifest_file *wanted;

    /* What may have pieces. None need be whole, sound, or even open. */
    const bake_file *begun;  /* the output, as an earlier run left it */
    const bake_file *donors; /* files of the same kind */
    size_t donor_count;
    const tile_pool *tiles; /* may be NULL */

    byte_sink output;
    sward_status (*advance)(void *context, uint64_t bytes, sward_error *error); /* as they are dealt with */
    void *context;
} assembly;

/* Replaces what `head` holds with the head of the wanted file. */
sward_status assembly_get_head(const assembly *assembly, buffer *head, sward_error *error);

/* Writes all of the file that `begun` does not already have. */
sward_status assembly_write(const assembly *assembly, sward_error *error);

/* Whether a file begins with the sound head of the wanted one. */
bool file_begins_as(const bake_file *file, const manifest_file *wanted);

#endif
