#include "bakes/batch.h"

#include "bake/plain.h"
#include "bakes/standing.h"
#include "edit/changes.h"

#include <stdlib.h>

#define TILE_BYTES_AT_ONCE (1 << 20)

sward_status batch_init(batch *batch, const bake_order *order, const live_level *live, sward_error *error)
{
    const level *level = live->current;
    const size_t count = level_count(level, ENTITY_SURFACE);
    *batch =
        (struct batch){.order = *order,
                       .bake = {.level = live->id, .sequence = live->sequence, .followed = order->followed},
                       .surfaces = calloc(count + 1, sizeof(batch_surface)),
                       .afresh = order->full || order->dry_run};
    memcpy(batch->bake.author, order->author, sizeof batch->bake.author);
    tile_pool_init(&batch->earlier_pool);
    if (!batch->surfaces)
        return out_of_memory(error);
    batch->surface_count = count;
    for (size_t i = 0; i < count; i++) {
        batch_surface *each = &batch->surfaces[i];
        each->baked = level_surface_at(level, i)->needs_bake;
        if (!each->baked)
            continue;
        TRY(payload_basis_of(level, level_surface_at(level, i), &each->basis, error));
        TRY(payload_check_format(&each->basis, order->format, error));
        each->dirty = calloc(each->basis.chunk_count + 1, 1);
        if (!each->dirty)
            return out_of_memory(error);
    }
    TRY(put_unbaked_surfaces(&batch->unbaked, level, error));
    return level_file_build(level, &batch->level_file, error);
}

void batch_free(batch *batch)
{
    for (size_t i = 0; i < batch->surface_count; i++) {
        buffer_free(&batch->surfaces[i].earlier);
        buffer_free(&batch->surfaces[i].fresh);
        free(batch->surfaces[i].dirty);
    }
    free(batch->surfaces);
    level_file_free(&batch->level_file);
    buffer_free(&batch->unbaked);
    level_release(batch->earlier);
    tile_pool_free(&batch->earlier_pool);
    buffer_free(&batch->manifest);
}

typedef struct marking {
    batch *batch;
    const level *level;
} marking;

static void mark_chunks(void *context, const surface *surface, chunk_rect chunks)
{
    const marking *marking = context;
    size_t index = 0;
    while (level_surface_at(marking->level, index) != surface)
        index++;
    uint8_t *dirty = marking->batch->surfaces[index].dirty;
    for (int32_t z = chunks.z0; dirty && !rect_is_empty(chunks) && z < chunks.z1; z++)
        memset(dirty + rect_index(surface_chunks(surface), chunks.x0, z), true, rect_width(chunks));
}

uint64_t batch_mark_changes(batch *batch, const level *level)
{
    if (batch->earlier)
        changed_chunks(batch->earlier, level, mark_chunks, &(marking){batch, level});
    uint64_t count = 0;
    for (batch_surface *each = batch->surfaces; each < batch->surfaces + batch->surface_count; each++) {
        const bool from_nothing = each->earlier.size == 0;
        for (uint32_t number = 0; number < each->basis.chunk_count; number++) {
            count += from_nothing || each->dirty[number];
            each->dirty[number] |= from_nothing || batch->afresh;
        }
    }
    return count;
}

static int compare_chunks(const void *number, const void *row)
{
    const uint32_t wanted = *(const uint32_t *)number, found = ((const ledger_row *)row)->run.chunk;
    return (wanted > found) - (wanted < found);
}

bool batch_wants(batch *batch, size_t surface_index, uint32_t number, const chunk_inputs *inputs)
{
    const batch_surface *surface = &batch->surfaces[surface_index];
    if (inputs && !batch->afresh && surface->earlier.size > 0) {
        const ledger_row *row = bsearch(&number, surface->earlier.data, surface->earlier.size / sizeof *row,
                                        sizeof *row, compare_chunks);
        surface->dirty[number] = !row || !hash_equal(row->input_key, chunk_inputs_key(inputs));
    }
    return surface->baked && surface->dirty[number];
}

static hash128 keep_records(buffer *records, payload_format format, const run *run)
{
    const size_t size = run->count * payload_record_size(format);
    void *kept = buffer_extend(records, size);
    if (!kept)
        return (hash128){0};
    if (format == FORMAT_PLAIN)
        blades_to_plain(run->blades, run->count, kept);
    else
        memcpy(kept, run->blades, size);
    return hash_bytes(kept, size);
}

void batch_keep(const batch *batch, harvest *harvest, uint32_t number, const chunk_inputs *inputs,
                const chunk *placed)
{
    const hash128 key = chunk_inputs_key(inputs);
    for (const run *run = placed->runs; run < placed->runs + placed->run_count; run++) {
        ledger_row row = {.run = run_entry_of(number, placed, run), .input_key = key};
        if (!batch->order.dry_run)
            row.piece = keep_records(&harvest->records, batch->order.format, run);
        put_bytes(&harvest->notes, &row, sizeof row);
    }
}

/* Past a tile that is evicted the next few are still asked for, so that one fetch serves them all. */
sward_status batch_copy_tiles(const batch *batch, const level *level, uint32_t *next, buffer *tiles,
                              sward_error *error)
{
    const level_piece *pieces = level_file_pieces(&batch->level_file);
    bool wanting = false;
    size_t bytes = 0;
    for (uint32_t i = *next; i < batch->level_file.header.piece_count && bytes < TILE_BYTES_AT_ONCE; i++) {
        if (batch->afresh || !table_find(&batch->earlier_pool.tiles, pieces[i].hash)) {
            tile *needed = CONTAINER_OF(table_find(&level->pool->tiles, pieces[i].hash), tile, entry);
            const uint8_t *samples = tile_use(needed);
            bytes += needed->size;
            wanting |= !samples;
            if (!wanting) {
                put_hash(tiles, pieces[i].hash);
                put_u32(tiles, needed->size);
                put_bytes(tiles, samples, needed->size);
            }
        }
        *next += !wanting;
    }
    if (tiles->failed)
        return out_of_memory(error);
    return wanting && tiles->size == 0 ? tiles_not_ready(error) : SWARD_OK;
}
