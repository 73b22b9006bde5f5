/* The page only decompresses, and has none of zstd's compressor. This is all that it calls of that. */
#include <zstd.h>

size_t ZSTD_freeCCtx(ZSTD_CCtx *cctx)
{
    (void)cctx;
    return 0;
}
