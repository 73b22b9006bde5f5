/* The part of payload_reader.h that reads the head. */
#include "bake/payload_reader.h"

#include <stdlib.h>

#define PAGE_ENTRIES (TABLE_PAGE_BYTES / sizeof(run_entry))
#define CURSOR_ENTRIES 64

static sward_status broken(const payload_reader *payload, const char *why, sward_error *error)
{
    return bake_file_broken(&payload->file, error, why);
}

static sward_status read_entries(const payload_reader *payload, uint32_t first, size_t count,
                                 run_entry *entries, sward_error *error)
{
    const payload_header *header = &payload->header;
    const uint64_t offset = header->head_size - (uint64_t)(header->run_count - first) * sizeof *entries;
    return bake_file_read(&payload->file, offset, entries, count * sizeof *entries, error);
}

static sward_status check_header(const payload_reader *payload, sward_error *error)
{
    const payload_header *header = &payload->header;
    const uint32_t least = header->format - 1;
    const uint32_t most = header->format == FORMAT_MANY_SPECIES ? SPECIES_PER_SURFACE : least;
    if (header->species_count < least || header->species_count > most ||
        header->record_size != payload_record_size(header->format))
        return broken(payload, "its record size or number of species is not that of its format", error);
    if (header->head_size != sizeof *header + header->species_count * sizeof(species_header) +
                                 (uint64_t)header->run_count * sizeof(run_entry) ||
        header->blades > (uint64_t)SPECIES_PER_SURFACE * UINT32_MAX ||
        header->size != header->head_size + header->blades * header->record_size)
        return broken(payload, "the sizes in its header disagree", error);
    if (!hash_equal(header->placement,
                    hash_pair(hash_pair(header->terrain, header->settings), header->painting)))
        return broken(payload, "its placement fingerprint is not that of its parts", error);
    return SWARD_OK;
}

static sward_status read_sections(payload_reader *payload, sward_error *error)
{
    const payload_header *header = &payload->header;
    const size_t size = header->species_count * sizeof(species_header);
    TRY(bake_file_read(&payload->file, sizeof *header, payload->sections, size, error));
    if (!hash_equal(header->species, hash_bytes(payload->sections, size)))
        return broken(payload, "its species, profiles or materials disagree with its fingerprint", error);
    payload->section_count = header->species_count;
    if (header->format == FORMAT_PLAIN)
        payload->sections[payload->section_count++] = (species_header){.id = PLAIN_SPECIES,
                                                                       .run_count = header->run_count,
                                                                       .blades = (uint32_t)header->blades,
                                                                       .capacity = (uint32_t)header->blades};
    return SWARD_OK;
}

static sward_status check_sections(const payload_reader *payload, sward_error *error)
{
    uint64_t runs = 0, blades = 0;
    for (uint32_t i = 0; i < payload->section_count; i++) {
        const species_header *section = &payload->sections[i];
        if (section->id <= (i > 0 ? section[-1].id : 0))
            return broken(payload, "a species id is zero, repeated or out of order", error);
        if (section->first_run != runs)
            return broken(payload, "its sections overlap or leave a gap", error);
        runs += section->run_count;
        blades += section->blades;
        if (runs > payload->header.run_count)
            return broken(payload, "a section is out of bounds", error);
        if (section->capacity < section->blades)
            return broken(payload, "a section has more blades than its capacity", error);
    }
    return runs == payload->header.run_count && blades == payload->header.blades
               ? SWARD_OK
               : broken(payload, "the totals of its sections disagree with its header", error);
}

static sward_status check_table_hash(const payload_reader *payload, sward_error *error)
{
    run_entry *page = malloc(TABLE_PAGE_BYTES);
    sward_status status = page ? SWARD_OK : out_of_memory(error);
    hash128 hash = {0};
    for (uint32_t first = 0; first < payload->header.run_count && status == SWARD_OK;) {
        const uint32_t left = payload->header.run_count - first;
        const uint32_t count = left < PAGE_ENTRIES ? left : PAGE_ENTRIES;
        status = read_entries(payload, first, count, page, error);
        if (status == SWARD_OK)
            hash = table_hash_add(hash, (span){(const uint8_t *)page, count * sizeof *page});
        first += count;
    }
    free(page);
    TRY(status);
    return hash_equal(hash, payload->header.table)
               ? SWARD_OK
               : broken(payload, "its table of runs does not match its hash", error);
}

/* The place in one section of a walk. */
typedef struct cursor {
    const species_header *section;
    uint32_t taken;
    uint64_t offset, end; /* of the section's records that are left */
    run_entry entries[CURSOR_ENTRIES];
} cursor;

/* NULL at the end. */
static const run_entry *cursor_entry(const cursor *cursor)
{
    return cursor->taken < cursor->section->run_count ? &cursor->entries[cursor->taken % CURSOR_ENTRIES]
                                                      : NULL;
}

/* Reads ahead if need be, and checks the entry that the cursor has come to. */
static sward_status cursor_settle(const payload_reader *payload, cursor *cursor, uint64_t least_chunk,
                                  sward_error *error)
{
    const uint32_t left = cursor->section->run_count - cursor->taken;
    if (left > 0 && cursor->taken % CURSOR_ENTRIES == 0)
        TRY(read_entries(payload, cursor->section->first_run + cursor->taken,
                         left < CURSOR_ENTRIES ? left : CURSOR_ENTRIES, cursor->entries, error));
    const run_entry *entry = cursor_entry(cursor);
    const uint64_t room = (cursor->end - cursor->offset) / payload->header.record_size;
    if (entry ? entry->count > room : room > 0)
        return broken(payload, "the totals of its runs disagree with their section", error);
    if (entry && (entry->species != cursor->section->id || entry->chunk < least_chunk))
        return broken(payload, "its runs are out of order", error);
    if (entry && (entry->chunk >= payload->header.chunk_count || entry->count == 0 ||
                  entry->count > entry->candidates || entry->candidates > CHUNK_MAX_CANDIDATES))
        return broken(payload, "a run is out of bounds", error);
    return SWARD_OK;
}

/* Takes the runs of the lowest chunk that any cursor stands at; none at the end. */
static sward_status take_chunk(const payload_reader *payload, cursor *cursors, stored_chunk *stored,
                               sward_error *error)
{
    stored->number = UINT32_MAX;
    stored->run_count = 0;
    for (const cursor *each = cursors; each < cursors + payload->section_count; each++)
        if (cursor_entry(each) && cursor_entry(each)->chunk < stored->number)
            stored->number = cursor_entry(each)->chunk;

    uint32_t blades = 0;
    for (cursor *each = cursors; each < cursors + payload->section_count; each++) {
        const run_entry *entry = cursor_entry(each);
        if (!entry || entry->chunk != stored->number)
            continue;
        stored->runs[stored->run_count++] = (stored_run){*entry, each->offset};
        blades += entry->count;
        if (entry->candidates != stored->runs[0].entry.candidates || blades > entry->candidates)
            return broken(payload, "the runs of a chunk disagree about its candidates", error);
        each->offset += (uint64_t)entry->count * payload->header.record_size;
        each->taken++;
        TRY(cursor_settle(payload, each, (uint64_t)stored->number + 1, error));
    }
    return SWARD_OK;
}

static sward_status walk(const payload_reader *payload, cursor *cursors, stored_chunk_visitor *visit,
                         void *context, sward_error *error)
{
    uint64_t offset = payload->header.head_size;
    for (uint32_t i = 0; i < payload->section_count; i++) {
        cursors[i].section = &payload->sections[i];
        cursors[i].offset = offset;
        cursors[i].end = offset += (uint64_t)payload->sections[i].blades * payload->header.record_size;
        TRY(cursor_settle(payload, &cursors[i], 0, error));
    }
    for (stored_chunk stored;;) {
        TRY(take_chunk(payload, cursors, &stored, error));
        if (stored.run_count == 0)
            return SWARD_OK;
        TRY(visit(context, &stored, error));
    }
}

sward_status payload_each_chunk(const payload_reader *payload, stored_chunk_visitor *visit, void *context,
                                sward_error *error)
{
    cursor *cursors = calloc(SPECIES_PER_SURFACE, sizeof *cursors);
    const sward_status status =
        cursors ? walk(payload, cursors, visit, context, error) : out_of_memory(error);
    free(cursors);
    return status;
}

hash128 stored_chunk_hash(const stored_chunk *stored)
{
    hash128 hash = {0};
    for (uint32_t i = 0; i < stored->run_count; i++)
        hash = hash_pair(hash, stored->runs[i].entry.hash);
    return hash;
}

static sward_status add_to_content(void *content, const stored_chunk *stored, sward_error *error)
{
    (void)error;
    *(hash128 *)content = content_add(*(hash128 *)content, stored->number, stored_chunk_hash(stored));
    return SWARD_OK;
}

sward_status payload_open(payload_reader *payload, sward_error *error)
{
    TRY(bake_file_read_header(&payload->file, PAYLOAD_MAGIC, FORMAT_MANY_SPECIES, &payload->header,
                              sizeof payload->header, error));
    TRY(check_header(payload, error));
    TRY(read_sections(payload, error));
    TRY(check_sections(payload, error));
    TRY(check_table_hash(payload, error));
    hash128 content = {0};
    TRY(payload_each_chunk(payload, add_to_content, &content, error));
    return hash_equal(content, payload->header.content)
               ? SWARD_OK
               : broken(payload, "its content hash is not that of its runs", error);
}
