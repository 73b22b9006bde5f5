#include "wire/compression.h"

#include <string.h>
#include <zstd.h>

#define COMPRESSION_LEVEL 1

void compressor_free(compressor *compressor)
{
    ZSTD_freeCCtx(compressor->packing);
    ZSTD_freeDCtx(compressor->unpacking);
    memset(compressor, 0, sizeof *compressor);
}

void put_compressed(buffer *out, compressor *compressor, span bytes)
{
    if (!compressor->packing)
        compressor->packing = ZSTD_createCCtx();
    const size_t bound = ZSTD_compressBound(bytes.size);
    uint8_t *room = compressor->packing ? buffer_extend(out, bound) : NULL;
    const size_t size =
        room ? ZSTD_compressCCtx(compressor->packing, room, bound, bytes.data, bytes.size, COMPRESSION_LEVEL)
             : 0;
    if (!room || ZSTD_isError(size))
        out->failed = true;
    else
        out->size -= bound - size;
}

sward_status decompress(compressor *compressor, span frame, size_t limit, buffer *out, sward_error *error)
{
    const unsigned long long size = ZSTD_getFrameContentSize(frame.data, frame.size);
    if (size == ZSTD_CONTENTSIZE_ERROR || size == ZSTD_CONTENTSIZE_UNKNOWN ||
        ZSTD_findFrameCompressedSize(frame.data, frame.size) != frame.size)
        return failure(error, SWARD_MALFORMED, "compressed bytes are cut short or are not one zstd frame");
    if (size > limit)
        return failure(error, SWARD_TOO_LARGE, "compressed bytes expand to %llu, past the limit of %zu", size,
                       limit);

    if (!compressor->unpacking)
        compressor->unpacking = ZSTD_createDCtx();
    buffer_clear(out);
    uint8_t *room = buffer_extend(out, (size_t)size);
    if (!room || !compressor->unpacking)
        return out_of_memory(error);
    if (ZSTD_decompressDCtx(compressor->unpacking, room, out->size, frame.data, frame.size) != size)
        return failure(error, SWARD_MALFORMED, "compressed bytes are damaged");
    return SWARD_OK;
}
