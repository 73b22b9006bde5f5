/* Planes and pages into a tile pack on disk, and out of one. */
#ifndef SWARD_IMPORTER_PACK_H
#define SWARD_IMPORTER_PACK_H

#include "document/tile_pack.h"
#include "importer/report.h"

#include <stdio.h>

typedef struct pack_writer {
    FILE *stream;
    report *report; /* lists each layer as it is written */
    compressor compressor;
    buffer packed;
} pack_writer;

sward_status pack_open(pack_writer *pack, const char *path, report *report, sward_error *error);

/* Ends an import whose result so far is `status`, and returns its final one. A failure empties the file. */
sward_status pack_close(pack_writer *pack, sward_status status, sward_error *error);

/* Writes `plane` as a layer of `size`. If that is not its own, it must hold bytes, and is resampled. */
sward_status pack_put_layer(pack_writer *pack, sward_channel channel, uint8_t fill, const plane *plane,
                            plane_size size, sward_error *error);

/* Writes all of `content` as pages, and gives the report its "bytes". */
sward_status pack_put_pages(pack_writer *pack, span content, sward_error *error);

/* Writes what has been put in `packed`. */
sward_status pack_flush(pack_writer *pack, sward_error *error);

/* Lists a layer of bytes that are all `fill`, which has no tiles. */
void pack_put_empty_layer(pack_writer *pack, sward_channel channel, uint8_t fill, plane_size size);

/* Copies the tiles of one channel of the pack at `path` over `plane`. */
sward_status pack_read_layer(const char *path, sward_channel channel, plane *plane, sward_error *error);

/* Replaces what `content` holds with the first `size` bytes of the pages of the pack at `path`. */
sward_status pack_read_pages(const char *path, size_t size, buffer *content, sward_error *error);

#endif
