/* hash_bytes, for x86-64 processors that have these instructions. Private to base/. */
#ifndef SWARD_BASE_HASH_WIDE_H
#define SWARD_BASE_HASH_WIDE_H

#include "base/hash.h"

hash128 hash_avx2(const void *bytes, size_t size);
hash128 hash_avx512f(const void *bytes, size_t size);

#endif
