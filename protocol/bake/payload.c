#include "bake/payload.h"

#include "bake/plain.h"
#include "model/layout.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

run_entry run_entry_of(uint32_t chunk_number, const chunk *chunk, const run *run)
{
    /* The fourth lane is there for the vectoriser. It repeats the first, and is dropped. */
    float low[4] = {(float)UNBOUNDED, (float)UNBOUNDED, (float)UNBOUNDED, (float)UNBOUNDED};
    float high[4] = {-low[0], -low[0], -low[0], -low[0]};
    for (const blade *blade = run->blades; blade < run->blades + run->count; blade++) {
        const float root[4] = {blade->root[0], blade->root[1], blade->root[2], blade->root[0]};
        for (int axis = 0; axis < 4; axis++) {
            low[axis] = low[axis] < root[axis] ? low[axis] : root[axis];
            high[axis] = high[axis] > root[axis] ? high[axis] : root[axis];
        }
    }
    return (run_entry){.chunk = chunk_number,
                       .species = run->species,
                       .count = run->count,
                       .candidates = chunk->candidates,
                       .hash = run->tiers[RUN_TIERS - 1],
                       .low = {low[0], low[1], low[2]},
                       .high = {high[0], high[1], high[2]}};
}

bool run_entry_matches(const run_entry *entry, const blade *blades)
{
    chunk alone = {.candidates = entry->candidates, .run_count = 1};
    alone.runs[0] = (run){.species = entry->species, .count = entry->count, .blades = (blade *)blades};
    chunk_seal(&alone);
    return hash_equal(alone.runs[0].tiers[RUN_TIERS - 1], entry->hash);
}

/* Each species has a material of its own, which goes by the species' name. */
static sward_status add_species(payload_basis *basis, const species *species, sward_error *error)
{
    const entity *entity = &species->entity;
    buffer settings = {0};
    put_assignments(&settings, species_class.fields, FIELD_PLACES, NULL, entity);
    basis->species[basis->species_count++] =
        (species_header){.id = entity->id,
                         .material = (uint32_t)hash_bytes(entity->name, strlen(entity->name)).low,
                         .profile = hash_bytes(settings.data, settings.size).low};
    const bool failed = settings.failed;
    buffer_free(&settings);
    return failed ? out_of_memory(error) : SWARD_OK;
}

sward_status payload_basis_of(const level *level, const surface *surface, payload_basis *basis,
                              sward_error *error)
{
    *basis = (payload_basis){.chunk_count = surface_chunk_count(surface)};
    memcpy(basis->surface, surface->entity.name, sizeof basis->surface);
    TRY(surface_fingerprints(level, surface, PLACEMENT_ALGORITHM, &basis->prints, error));

    size_t count;
    const preset_share *usual = preset_shares(level_preset(level, (uint32_t)surface->default_preset), &count);
    TRY(add_species(basis, level_species(level, usual->species), error));
    const palette palette = surface_palette(surface);
    species_set growing;
    palette_species(&palette, level->catalogs[ENTITY_PRESET], &growing);
    for (size_t i = 0; i < growing.count; i++)
        TRY(add_species(basis, level_species(level, growing.ids[i]), error));
    return SWARD_OK;
}

sward_status payload_check_format(const payload_basis *basis, payload_format format, sward_error *error)
{
    for (size_t i = 1; format == FORMAT_PLAIN && i < basis->species_count; i++)
        if (basis->species[i].id != PLAIN_SPECIES)
            return failure(error, SWARD_INVALID,
                           "%s grows species %u, and format 1 holds only species %d; bake without --format 1",
                           basis->surface, basis->species[i].id, PLAIN_SPECIES);
    return SWARD_OK;
}

size_t payload_record_size(payload_format format)
{
    return format == FORMAT_PLAIN ? sizeof(plain_blade) : sizeof(blade);
}

hash128 table_hash_add(hash128 so_far, span page)
{
    return hash_pair(so_far, hash_bytes(page.data, page.size));
}

hash128 table_hash(span table)
{
    hash128 hash = {0};
    for (reader in = reader_of(table); in.left > 0;)
        hash = table_hash_add(hash, take_bytes(&in, in.left < TABLE_PAGE_BYTES ? in.left : TABLE_PAGE_BYTES));
    return hash;
}

static int compare_pairs(uint32_t a_major, uint32_t a_minor, uint32_t b_major, uint32_t b_minor)
{
    const uint64_t a = (uint64_t)a_major << 32 | a_minor;
    const uint64_t b = (uint64_t)b_major << 32 | b_minor;
    return (a > b) - (a < b);
}

static int by_chunk(const void *first, const void *second)
{
    const run_entry *a = first, *b = second;
    return compare_pairs(a->chunk, a->species, b->chunk, b->species);
}

static int by_species(const void *first, const void *second)
{
    const run_entry *a = first, *b = second;
    return compare_pairs(a->species, a->chunk, b->species, b->chunk);
}

static void sort_runs(run_entry *runs, size_t count, int (*compare)(const void *, const void *))
{
    size_t sorted = 1;
    while (sorted < count && compare(&runs[sorted - 1], &runs[sorted]) < 0)
        sorted++;
    if (sorted < count)
        qsort(runs, count, sizeof *runs, compare);
}

static hash128 content_of(run_entry *runs, size_t count)
{
    sort_runs(runs, count, by_chunk);
    hash128 content = {0}, chunk_hash = {0};
    for (size_t i = 0; i < count; i++) {
        chunk_hash = hash_pair(chunk_hash, runs[i].hash);
        if (i + 1 == count || runs[i + 1].chunk != runs[i].chunk) {
            content = content_add(content, runs[i].chunk, chunk_hash);
            chunk_hash = (hash128){0};
        }
    }
    return content;
}

/* Describes the section that starts at `runs[first]`. */
static sward_status section_at(const payload_basis *basis, const run_entry *runs, size_t count, size_t first,
                               species_header *section, sward_error *error)
{
    const species_header *known = basis->species;
    while (known < basis->species + basis->species_count && known->id != runs[first].species)
        known++;
    if (known == basis->species + basis->species_count)
        return failure(error, SWARD_INVALID, "%s does not grow species %u", basis->surface,
                       runs[first].species);
    *section = *known;
    section->first_run = (uint32_t)first;
    uint64_t capacity = 0;
    for (size_t i = first; i < count && runs[i].species == known->id; i++) {
        section->run_count++;
        section->blades += runs[i].count;
        capacity += (runs[i].count + CAPACITY_BLOCK - 1) / CAPACITY_BLOCK * CAPACITY_BLOCK;
    }
    section->capacity = (uint32_t)capacity;
    if (capacity > UINT32_MAX)
        return failure(error, SWARD_TOO_LARGE,
                       "%s has over %" PRIu32 " blades of one species; split it into several surfaces",
                       basis->surface, UINT32_MAX);
    return SWARD_OK;
}

static sward_status find_sections(const payload_basis *basis, const run_entry *runs, size_t count,
                                  species_header *sections, uint32_t *section_count, sward_error *error)
{
    sections[0] = basis->species[0];
    *section_count = count == 0;
    for (size_t first = 0; first < count; first += sections[(*section_count)++].run_count) {
        if (*section_count == SPECIES_PER_SURFACE)
            return failure(error, SWARD_TOO_LARGE, "%s has more than %d species", basis->surface,
                           SPECIES_PER_SURFACE);
        TRY(section_at(basis, runs, count, first, &sections[*section_count], error));
    }
    return SWARD_OK;
}

sward_status payload_head_build(const payload_basis *basis, payload_format format, run_entry *runs,
                                size_t count, payload_header *header, buffer *head, sward_error *error)
{
    TRY(payload_check_format(basis, format, error));
    *header = (payload_header){.record_size = (uint32_t)payload_record_size(format),
                               .gpu_stride = sizeof(sward_gpu_blade),
                               .algorithm = PLACEMENT_ALGORITHM,
                               .run_count = (uint32_t)count,
                               .chunk_count = basis->chunk_count,
                               .content = content_of(runs, count),
                               .terrain = basis->prints.terrain,
                               .settings = basis->prints.settings,
                               .painting = basis->prints.painting,
                               .placement = basis->prints.placement};
    memcpy(header->magic, PAYLOAD_MAGIC, sizeof header->magic);

    sort_runs(runs, count, by_species);
    species_header sections[SPECIES_PER_SURFACE];
    TRY(find_sections(basis, runs, count, sections, &header->species_count, error));
    header->format = header->species_count > 1 ? FORMAT_MANY_SPECIES : FORMAT_ONE_SPECIES;
    if (format == FORMAT_PLAIN) {
        header->format = FORMAT_PLAIN;
        header->species_count = 0;
    }

    const span species = {(const uint8_t *)sections, header->species_count * sizeof *sections};
    const span table = {(const uint8_t *)runs, count * sizeof *runs};
    for (size_t i = 0; i < count; i++)
        header->blades += runs[i].count;
    header->head_size = sizeof *header + species.size + table.size;
    header->size = header->head_size + header->blades * header->record_size;
    header->species = hash_bytes(species.data, species.size);
    header->table = table_hash(table);
    header->checksum = hash_bytes(header, offsetof(payload_header, checksum));

    buffer_clear(head);
    put_bytes(head, header, sizeof *header);
    put_bytes(head, species.data, species.size);
    put_bytes(head, table.data, table.size);
    return head->failed ? out_of_memory(error) : SWARD_OK;
}
