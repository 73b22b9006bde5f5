/* zstd frames. */
#ifndef SWARD_WIRE_COMPRESSION_H
#define SWARD_WIRE_COMPRESSION_H

#include "base/bytes.h"
#include "base/error.h"

/* Working memory for one thread, made when first needed. Zeroed is ready. */
typedef struct compressor {
    struct ZSTD_CCtx_s *packing;
    struct ZSTD_DCtx_s *unpacking;
} compressor;

void compressor_free(compressor *compressor);

/* Appends one frame that holds `bytes`. */
void put_compressed(buffer *out, compressor *compressor, span bytes);

/* Replaces what `out` holds with the content of exactly one frame, which must state a size of at most
 * `limit`. */
sward_status decompress(compressor *compressor, span frame, size_t limit, buffer *out, sward_error *error);

#endif
