/* The part of payload_reader.h that finds and reads records. */
#include "bake/payload_reader.h"

#include "bake/plain.h"

#define PLAIN_BATCH 256

static sward_status keep_runs(void *index, const stored_chunk *stored, sward_error *error)
{
    put_bytes(index, stored->runs, stored->run_count * sizeof *stored->runs);
    return ((buffer *)index)->failed ? out_of_memory(error) : SWARD_OK;
}

sward_status payload_index_read(const payload_reader *payload, buffer *index, sward_error *error)
{
    return payload_each_chunk(payload, keep_runs, index, error);
}

void payload_index_find(const buffer *index, uint32_t number, stored_chunk *stored)
{
    const stored_run *runs = (const void *)index->data;
    const size_t count = index->size / sizeof *runs;
    size_t low = 0;
    for (size_t high = count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (runs[middle].entry.chunk < number)
            low = middle + 1;
        else
            high = middle;
    }
    stored->number = number;
    for (stored->run_count = 0; low < count && runs[low].entry.chunk == number; low++)
        stored->runs[stored->run_count++] = runs[low];
}

static sward_status read_plain(const payload_reader *payload, const stored_run *run, blade *blades,
                               bool *sound, sward_error *error)
{
    plain_blade records[PLAIN_BATCH];
    for (uint32_t first = 0; first < run->entry.count && *sound; first += PLAIN_BATCH) {
        const size_t count = run->entry.count - first < PLAIN_BATCH ? run->entry.count - first : PLAIN_BATCH;
        TRY(bake_file_read(&payload->file, run->offset + first * sizeof *records, records,
                           count * sizeof *records, error));
        *sound = blades_from_plain(records, count, blades + first);
    }
    return SWARD_OK;
}

sward_status payload_read_run(const payload_reader *payload, const stored_run *run, blade *blades,
                              sward_error *error)
{
    bool sound = true;
    TRY(payload->header.format == FORMAT_PLAIN
            ? read_plain(payload, run, blades, &sound, error)
            : bake_file_read(&payload->file, run->offset, blades, run->entry.count * sizeof *blades, error));
    if (sound && run_entry_matches(&run->entry, blades))
        return SWARD_OK;
    return failure(error, SWARD_CORRUPT, "%s is damaged: the blades of chunk %u do not match their hash",
                   payload->file.name, run->entry.chunk);
}

sward_status payload_read_chunk(const payload_reader *payload, const stored_chunk *stored, buffer *room,
                                chunk *read, sward_error *error)
{
    *read = (chunk){.run_count = stored->run_count, .hash = stored_chunk_hash(stored)};
    for (uint32_t i = 0; i < stored->run_count; i++) {
        const run_entry *entry = &stored->runs[i].entry;
        read->candidates = entry->candidates;
        read->runs[i] =
            (run){.species = entry->species, .count = entry->count, .tiers[RUN_TIERS - 1] = entry->hash};
    }

    /* Copying and hashing are both faster from the start of a cache line. */
    const size_t line = 64;
    buffer_clear(room);
    if (!buffer_extend(room, chunk_blade_count(read) * sizeof(blade) + line))
        return out_of_memory(error);
    blade *blades = (void *)(room->data + -(uintptr_t)room->data % line);
    for (uint32_t i = 0; i < stored->run_count; blades += read->runs[i++].count) {
        read->runs[i].blades = blades;
        TRY(payload_read_run(payload, &stored->runs[i], blades, error));
    }
    return SWARD_OK;
}

typedef struct checking {
    const payload_reader *payload;
    buffer room;
} checking;

static sward_status check_chunk(void *context, const stored_chunk *stored, sward_error *error)
{
    checking *checking = context;
    chunk read;
    return payload_read_chunk(checking->payload, stored, &checking->room, &read, error);
}

sward_status payload_check_runs(const payload_reader *payload, sward_error *error)
{
    TRY(bake_file_check_size(&payload->file, payload->header.size, error));
    checking checking = {.payload = payload};
    const sward_status status = payload_each_chunk(payload, check_chunk, &checking, error);
    buffer_free(&checking.room);
    return status;
}
