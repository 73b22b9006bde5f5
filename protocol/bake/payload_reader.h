/* Reading a payload of any format, through buffers whose size does not depend on it. Whatever is wrong with
 * the bytes gives SWARD_CORRUPT, and a later format SWARD_UNSUPPORTED. */
#ifndef SWARD_BAKE_PAYLOAD_READER_H
#define SWARD_BAKE_PAYLOAD_READER_H

#include "bake/bake_file.h"
#include "bake/payload.h"

typedef struct payload_reader {
    bake_file file; /* its owner closes it */
    payload_header header;
    uint32_t section_count; /* also 1 in format 1, which stores no species header */
    species_header sections[SPECIES_PER_SURFACE];
} payload_reader;

/* Set `file` first. Reads and checks all of the head. Whether the file goes on from there is for
 * bake_file_check_size to say. */
sward_status payload_open(payload_reader *payload, sward_error *error);

/* A run, and where its records are. */
typedef struct stored_run {
    run_entry entry;
    uint64_t offset;
} stored_run;

typedef struct stored_chunk {
    uint32_t number, run_count;
    stored_run runs[SPECIES_PER_SURFACE]; /* by rising species id */
} stored_chunk;

/* Equal to the hash of the chunk that it stands for. */
hash128 stored_chunk_hash(const stored_chunk *stored);

typedef sward_status stored_chunk_visitor(void *context, const stored_chunk *stored, sward_error *error);

/* Visits the chunks that have blades, by rising number, until the visitor fails. */
sward_status payload_each_chunk(const payload_reader *payload, stored_chunk_visitor *visit, void *context,
                                sward_error *error);

/* For reading chunks in any order: appends all stored_runs to an empty `index`, by chunk. */
sward_status payload_index_read(const payload_reader *payload, buffer *index, sward_error *error);

/* A chunk without blades has no runs. */
void payload_index_find(const buffer *index, uint32_t number, stored_chunk *stored);

/* Reads `run->entry.count` records, and checks them against their hash. */
sward_status payload_read_run(const payload_reader *payload, const stored_run *run, blade *blades,
                              sward_error *error);

/* The same for a whole chunk, whose records then lie in `room`. Of its tiers, only the last is filled in. */
sward_status payload_read_chunk(const payload_reader *payload, const stored_chunk *stored, buffer *room,
                                chunk *read, sward_error *error);

/* Checks every byte after the head, and that there are no more. */
sward_status payload_check_runs(const payload_reader *payload, sward_error *error);

#endif
