/* A payload: the blades of one surface. docs/bake-formats.md has every byte.
 *
 *     +--------+-----------------+----------------+-------+-------+-- -
 *     | header | species headers | table of runs  | run 0 | run 1 | ...
 *     +--------+-----------------+----------------+-------+-------+-- -
 *     |<------------------ head ----------------->|
 *
 * The table has the hash of each run, the header has the hashes of the table and the species headers, and it
 * ends with a hash of itself, the checksum. So the checksum covers every byte, yet a head is built without
 * reading one blade. Runs are sorted by species and then by chunk. */
#ifndef SWARD_BAKE_PAYLOAD_H
#define SWARD_BAKE_PAYLOAD_H

#include "model/fingerprint.h"
#include "placement/chunk.h"

#define PAYLOAD_MAGIC "SWARDBAK"

/* The table is hashed a page at a time, so that checking it takes no more memory than that. */
#define TABLE_PAGE_BYTES 65536

/* The numbers are stored. */
typedef enum payload_format {
    FORMAT_FITTING = 0, /* for a writer: 2 or 3, by the number of species */
    FORMAT_PLAIN = 1,
    FORMAT_ONE_SPECIES = 2,
    FORMAT_MANY_SPECIES = 3
} payload_format;

/* The only species that format 1 can hold. */
#define PLAIN_SPECIES 1

typedef struct payload_header {
    char magic[8];
    uint32_t format, record_size, gpu_stride, algorithm;
    uint32_t species_count; /* of species headers: none in format 1 */
    uint32_t run_count;
    uint32_t chunk_count; /* of the surface, with or without blades */
    uint32_t reserved;
    uint64_t blades;
    uint64_t head_size, size;
    hash128 content;
    hash128 terrain, settings, painting, placement; /* fingerprints */
    hash128 species;                                /* of the species headers */
    hash128 table;
    hash128 checksum; /* of the header up to here */
} payload_header;

typedef struct species_header {
    uint32_t id;
    uint32_t material; /* which material it uses, and not how that looks */
    uint64_t profile;  /* its placement settings */
    uint32_t first_run, run_count;
    uint32_t blades;
    uint32_t capacity; /* records to reserve, if each run gets whole blocks of CAPACITY_BLOCK */
} species_header;

#define CAPACITY_BLOCK 64

typedef struct run_entry {
    uint32_t chunk, species, count;
    uint32_t candidates;   /* of its chunk, which the tiers of the hash depend on */
    hash128 hash;          /* the run's last tier, in every format */
    float low[3], high[3]; /* around its roots, in local metres */
    uint64_t reserved;
} run_entry;

_Static_assert(sizeof(payload_header) == 192 && sizeof(species_header) == 32 && sizeof(run_entry) == 64,
               "they are written as they lie in memory");

/* The entry for a run of a sealed chunk. It reads the records, for their bounds. */
run_entry run_entry_of(uint32_t chunk_number, const chunk *chunk, const run *run);

/* Whether `entry->count` records are those that the entry stands for. */
bool run_entry_matches(const run_entry *entry, const blade *blades);

/* What a head needs to know of the level. It holds no pointer, so it can go to any thread. */
typedef struct payload_basis {
    char surface[NAME_SIZE];
    fingerprints prints;
    uint32_t chunk_count;

    /* All that can grow, by id, material and profile. The first stands in if nothing does. */
    size_t species_count;
    species_header species[SPECIES_PER_SURFACE + 1];
} payload_basis;

/* Reads no tile. */
sward_status payload_basis_of(const level *level, const surface *surface, payload_basis *basis,
                              sward_error *error);

/* Sorts `runs` into the order of the file, fills `header`, and replaces what `head`
 * holds with the head. The file is the head and then the records of each run, with nothing between. */
sward_status payload_head_build(const payload_basis *basis, payload_format format, run_entry *runs,
                                size_t count, payload_header *header, buffer *head, sward_error *error);

/* The `run_count` entries in a whole head that is known to be sound, and is aligned as malloc leaves it. */
static inline const run_entry *payload_head_runs(const payload_header *head)
{
    return (const void *)((const species_header *)(head + 1) + head->species_count);
}

/* Refuses format 1 for a surface that can grow another species, before any work is spent on it. */
sward_status payload_check_format(const payload_basis *basis, payload_format format, sward_error *error);

size_t payload_record_size(payload_format format);

/* Adds a table's next page to its hash, which starts at zero. Only the last page may be short. */
hash128 table_hash_add(hash128 so_far, span page);
hash128 table_hash(span table);

#endif
