#include "placement/chunk.h"

#include <stdlib.h>
#include <string.h>

size_t chunk_blade_count(const chunk *chunk)
{
    size_t count = 0;
    for (uint32_t i = 0; i < chunk->run_count; i++)
        count += chunk->runs[i].count;
    return count;
}

const run *chunk_run(const chunk *chunk, uint32_t species)
{
    for (uint32_t i = 0; i < chunk->run_count; i++)
        if (chunk->runs[i].species == species)
            return &chunk->runs[i];
    return NULL;
}

static uint32_t blades_before(const run *run, uint32_t id)
{
    uint32_t low = 0;
    for (uint32_t high = run->count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (run->blades[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Each tier hashes the one before and the blades that it adds, so no record is read twice. */
static void run_seal(run *run, uint32_t candidates)
{
    hash128 hash = {run->species, 0};
    uint32_t first = 0;
    for (int tier = 0; tier < RUN_TIERS; tier++) {
        const int shift = 2 * (RUN_TIERS - 1 - tier);
        const uint32_t end = shift ? blades_before(run, candidates >> shift) : run->count;
        hash = hash_pair(hash, hash_bytes(run->blades + first, (end - first) * sizeof(blade)));
        run->tiers[tier] = hash;
        first = end;
    }
}

void chunk_seal(chunk *chunk)
{
    chunk->hash = (hash128){0};
    for (uint32_t i = 0; i < chunk->run_count; i++) {
        run_seal(&chunk->runs[i], chunk->candidates);
        chunk->hash = hash_pair(chunk->hash, chunk->runs[i].tiers[RUN_TIERS - 1]);
    }
}

chunk chunk_prefix(const chunk *whole, uint32_t cut)
{
    if (cut == 0)
        return *whole;
    chunk prefix = {.candidates = whole->candidates, .cut = cut};
    for (const run *each = whole->runs; each < whole->runs + whole->run_count; each++) {
        const run part = {.species = each->species,
                          .count = blades_before(each, whole->candidates >> 2 * cut),
                          .blades = each->blades};
        if (part.count > 0)
            prefix.runs[prefix.run_count++] = part;
    }
    chunk_seal(&prefix);
    return prefix;
}

chunk *chunk_new(const chunk *shape)
{
    return chunk_renew(NULL, shape);
}

chunk *chunk_renew(chunk *spare, const chunk *shape)
{
    const size_t count = chunk_blade_count(shape);
    const bool fits = spare && spare->room >= count && spare->room <= count + count / 2;
    const uint32_t capacity = fits ? spare->room : (uint32_t)count;
    if (!fits)
        free(spare);
    chunk *made = fits ? spare : malloc(sizeof *made + count * sizeof(blade));
    if (!made)
        return NULL;
    *made = *shape;
    made->room = capacity;
    blade *room = (void *)(made + 1);
    for (uint32_t i = 0; i < made->run_count; i++) {
        made->runs[i].blades = room;
        room += made->runs[i].count;
    }
    return made;
}

chunk *chunk_copy(const chunk *original)
{
    chunk *copy = chunk_new(original);
    for (uint32_t i = 0; copy && i < original->run_count; i++)
        memcpy(copy->runs[i].blades, original->runs[i].blades, original->runs[i].count * sizeof(blade));
    return copy;
}

hash128 content_add(hash128 content, uint32_t chunk_number, hash128 chunk_hash)
{
    return hash_is_zero(chunk_hash) ? content
                                    : hash_add(content, hash_pair((hash128){chunk_number, 0}, chunk_hash));
}

void blades_to_gpu(const blade *blades, size_t count, sward_gpu_blade *records)
{
    for (size_t i = 0; i < count; i++) {
        const blade *from = &blades[i];
        records[i] = (sward_gpu_blade){
            .root = {from->root[0], from->root[1], from->root[2]},
            .height = from->height,
            .width = from->width,
            .facing = (uint8_t)((from->facing + 128) >> 8),
            .lean_direction = (uint8_t)((from->lean_direction + 128) >> 8),
            .lean = from->lean,
            .tint = from->tint,
            .axis = {from->axis[0], from->axis[1]},
            .normal = {from->normal[0], from->normal[1]},
        };
    }
}
