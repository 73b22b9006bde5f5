/* Finding which of a facet's corners are alike. */
#ifndef SWARD_IMPORTER_ATLAS_TWINS_H
#define SWARD_IMPORTER_ATLAS_TWINS_H

#include "model/geometry.h"

#include <string.h>

#define TWIN_WORDS 4
#define TWIN_SLOTS 16384

typedef struct twin_key {
    uint64_t words[TWIN_WORDS];
} twin_key;

typedef struct twins {
    uint16_t count;
    size_t mask;
    uint16_t slots[TWIN_SLOTS]; /* a key's number plus 1 */
    twin_key keys[FACET_MAX_VERTICES];
} twins;

/* Empties the set, and readies it for the corners of `face_count` faces. */
static inline void twins_reset(twins *twins, size_t face_count)
{
    size_t slots = 16;
    while (slots < 8 * face_count)
        slots *= 2;
    twins->count = 0;
    twins->mask = slots - 1;
    memset(twins->slots, 0, slots * sizeof twins->slots[0]);
}

/* Numbers keys from 0, as they are first seen. */
static inline uint16_t twins_number(twins *twins, const twin_key *key)
{
    uint64_t hash = 0;
    for (int i = 0; i < TWIN_WORDS; i++)
        hash = (hash ^ hash >> 29 ^ key->words[i]) * 0x9E3779B97F4A7C15U;
    size_t slot = (size_t)(hash >> 50) & twins->mask;
    while (twins->slots[slot] && memcmp(&twins->keys[twins->slots[slot] - 1], key, sizeof *key) != 0)
        slot = (slot + 1) & twins->mask;
    if (!twins->slots[slot]) {
        twins->keys[twins->count] = *key;
        twins->slots[slot] = ++twins->count;
    }
    return twins->slots[slot] - 1;
}

#endif
