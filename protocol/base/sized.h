/* Public structs begin with their `size`, so that they can gain members at their end. */
#ifndef SWARD_BASE_SIZED_H
#define SWARD_BASE_SIZED_H

#include <stdint.h>
#include <string.h>

/* Copies the members after `size` that both sides know of. */
static inline void copy_sized(void *to, size_t to_size, const void *from, size_t from_size)
{
    const size_t shared = to_size < from_size ? to_size : from_size;
    if (shared > sizeof(uint32_t))
        memcpy((uint32_t *)to + 1, (const uint32_t *)from + 1, shared - sizeof(uint32_t));
}

/* Lays what a caller gave over `*whole`, which has the defaults. False if it was never given a size. */
#define take_sized(whole, given) \
    (copy_sized((whole), sizeof *(whole), (given), (given)->size), (given)->size > sizeof(uint32_t))

#endif
