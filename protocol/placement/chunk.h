/* The blades of one chunk. */
#ifndef SWARD_PLACEMENT_CHUNK_H
#define SWARD_PLACEMENT_CHUNK_H

#include "model/species.h"
#include "sward/blade.h"

/* The record that is hashed, patched and stored. Units are those of sward_gpu_blade, except that directions
 * have 65536 steps to the turn. */
typedef struct blade {
    uint32_t id; /* its candidate's index in the chunk, which no painting changes */
    float root[3];
    uint16_t height, width;
    uint16_t facing, lean_direction;
    uint8_t lean, dryness, tint, reserved;
    int8_t axis[2], normal[2];
} blade;

_Static_assert(sizeof(blade) == 32, "records are written as they lie in memory");
_Static_assert(sizeof(sward_gpu_blade) == 24, "records are uploaded as they lie in memory");

/* A run is hashed up to 1/64, 1/16 and 1/4 of the candidates as well as whole, so a prefix can be checked. */
#define RUN_TIERS 4

/* One species in one chunk, by rising id. Any leading part covers the chunk evenly. */
typedef struct run {
    uint32_t species;
    uint32_t count; /* never 0 */
    blade *blades;
    hash128 tiers[RUN_TIERS];
} run;

/* Zeroed is a chunk without blades. */
typedef struct chunk {
    uint32_t candidates;
    uint32_t run_count;
    run runs[SPECIES_PER_SURFACE]; /* by rising species id */
    hash128 hash;                  /* zero without blades */
    uint32_t cut;  /* how many tiers it lacks: it has the blades of the leading 1 / 4^cut of its candidates */
    uint32_t room; /* for records, in one that chunk_new made */
    hash128 key;   /* in a replica: of the inputs that it was placed from */
} chunk;

/* Names a chunk in a level. */
typedef struct chunk_id {
    uint32_t surface, number;
} chunk_id;

static inline hash128 chunk_id_key(chunk_id id)
{
    return (hash128){id.number, id.surface};
}

size_t chunk_blade_count(const chunk *chunk);

/* NULL if the species has no blades here. */
const run *chunk_run(const chunk *chunk, uint32_t species);

/* Computes the hashes from the records. */
void chunk_seal(chunk *chunk);

/* The prefix of a whole, sealed chunk that lacks `cut` tiers. It shares the records. */
chunk chunk_prefix(const chunk *whole, uint32_t cut);

/* A chunk with the runs of `shape` and room for their records, in one block to be freed with free(). */
chunk *chunk_new(const chunk *shape);

/* The same, in the block of a chunk that is no longer needed if that is about the right size. Takes over
 * `spare`, which may be NULL. */
chunk *chunk_renew(chunk *spare, const chunk *shape);

/* A copy with its records, likewise in one block. */
chunk *chunk_copy(const chunk *original);

/* Adds a chunk to the content hash of its surface, which starts at zero. The order makes no difference. */
hash128 content_add(hash128 content, uint32_t chunk_number, hash128 chunk_hash);

void blades_to_gpu(const blade *blades, size_t count, sward_gpu_blade *records);

#endif
