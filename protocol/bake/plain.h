/* Format 1's record, which exists only at the edge: it is converted as it is written or read. */
#ifndef SWARD_BAKE_PLAIN_H
#define SWARD_BAKE_PLAIN_H

#include "placement/chunk.h"

typedef struct plain_blade {
    uint32_t id;
    float root[3];
    float height_m, width_m;
    float facing_degrees, lean_degrees, lean_direction_degrees;
    float dryness, tint; /* 0..1 */
    int8_t axis[2], normal[2];
} plain_blade;

_Static_assert(sizeof(plain_blade) == 48, "records are written as they lie in memory");

/* Loses nothing. */
void blades_to_plain(const blade *blades, size_t count, plain_blade *records);

/* False unless every record is, bit for bit, one that blades_to_plain can give. */
bool blades_from_plain(const plain_blade *records, size_t count, blade *blades);

#endif
