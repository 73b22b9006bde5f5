/* XXH3 again, compiled for a wider instruction set under the name in HASH_WIDE. hash.c chooses. */
#include "base/hash_wide.h"

#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

hash128 HASH_WIDE(const void *bytes, size_t size)
{
    const XXH128_hash_t hash = XXH3_128bits(bytes, size);
    return (hash128){hash.low64, hash.high64};
}
