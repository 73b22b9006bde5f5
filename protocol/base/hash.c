#include "base/hash.h"

#include "base/hash_wide.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

hash128 hash_bytes(const void *bytes, size_t size)
{
#if defined(__x86_64__)
    /* Up to here XXH3 uses no vectors. */
    const bool is_long = size > 240;
    if (is_long && __builtin_cpu_supports("avx512f"))
        return hash_avx512f(bytes, size);
    if (is_long && __builtin_cpu_supports("avx2"))
        return hash_avx2(bytes, size);
#endif
    const XXH128_hash_t hash = XXH3_128bits(bytes, size);
    return (hash128){hash.low64, hash.high64};
}

hash128 hash_pair(hash128 first, hash128 second)
{
    const hash128 both[] = {first, second};
    return hash_bytes(both, sizeof both);
}

hash128 hash_add(hash128 a, hash128 b)
{
    const uint64_t low = a.low + b.low;
    return (hash128){low, a.high + b.high + (low < a.low)};
}

hash_text hash_to_text(hash128 hash)
{
    hash_text text;
    snprintf(text.digits, sizeof text.digits, "%016" PRIx64 "%016" PRIx64, hash.high, hash.low);
    return text;
}

bool hash_from_text(const char *digits, hash128 *hash)
{
    static const char alphabet[] = "0123456789abcdef";
    if (strlen(digits) != 32 || strspn(digits, alphabet) != 32)
        return false;
    *hash = (hash128){0};
    for (size_t i = 0; i < 32; i++) {
        uint64_t *half = i < 16 ? &hash->high : &hash->low;
        *half = *half << 4 | (uint64_t)(strchr(alphabet, digits[i]) - alphabet);
    }
    return true;
}

static int compare_hashes(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(hash128));
}

size_t hashes_sort(buffer *hashes)
{
    hash128 *all = (void *)hashes->data;
    const size_t count = hashes->size / sizeof *all;
    size_t kept = 0;
    if (count > 1)
        qsort(all, count, sizeof *all, compare_hashes);
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || !hash_equal(all[kept - 1], all[i]))
            all[kept++] = all[i];
    hashes->size = kept * sizeof *all;
    return kept;
}

bool hashes_have(const buffer *hashes, hash128 hash)
{
    return hashes->size > 0 &&
           bsearch(&hash, hashes->data, hashes->size / sizeof hash, sizeof hash, compare_hashes);
}

void put_hash(buffer *out, hash128 hash)
{
    put_u64(out, hash.low);
    put_u64(out, hash.high);
}

hash128 take_hash(reader *in)
{
    const uint64_t low = take_u64(in);
    return (hash128){low, take_u64(in)};
}
