/* XXH3-128. It finds damage, not forgery. */
#ifndef SWARD_BASE_HASH_H
#define SWARD_BASE_HASH_H

#include "base/bytes.h"

/* All zeros stands for "nothing": an absent tile, an empty layer, a chunk without blades. */
typedef struct hash128 {
    uint64_t low, high;
} hash128;

typedef struct hash_text {
    char digits[33];
} hash_text;

hash128 hash_bytes(const void *bytes, size_t size);

/* The hash of `first` followed by `second`. */
hash128 hash_pair(hash128 first, hash128 second);

/* Adds modulo 2^128, for hashes of sets, whose members come in any order. */
hash128 hash_add(hash128 a, hash128 b);

hash_text hash_to_text(hash128 hash);
bool hash_from_text(const char *digits, hash128 *hash);

static inline bool hash_equal(hash128 a, hash128 b)
{
    return a.low == b.low && a.high == b.high;
}

static inline bool hash_is_zero(hash128 hash)
{
    return (hash.low | hash.high) == 0;
}

/* Sorts a buffer of hashes and drops those that repeat. Returns how many are left. */
size_t hashes_sort(buffer *hashes);

/* For those that are sorted. */
bool hashes_have(const buffer *hashes, hash128 hash);

void put_hash(buffer *out, hash128 hash);
hash128 take_hash(reader *in);

#endif
