#include "imports/transfer.h"

#include "document/tile_pack.h"
#include "files/files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TILES_AT_ONCE 256
#define PACK_MAX_TILES (1 << 22)

#define spool_failure(error) \
    failure((error), SWARD_IO, "the daemon cannot use its spool folder: %s", strerror(errno))

static void begin(transfer *transfer, live_level *live, const char *path, store_task task)
{
    buffer_clear(&transfer->result);
    *transfer = (struct transfer){
        .finished = transfer->finished, .result = transfer->result, .task = task, .live = live, .path = path};
    transfer->task.optional = true;
}

static void on_done(store_task *task, const sward_error *error)
{
    transfer *transfer = CONTAINER_OF(task, struct transfer, task);
    transfer->finished(transfer, error);
}

/* --- Tiles in --- */

static sward_status store_next_tile(transfer *transfer, FILE *pack, database *database, sward_error *error)
{
    uint32_t length;
    uint8_t bytes[PACKED_TILE_MAX_BYTES];
    const size_t length_read = fread(&length, 1, sizeof length, pack);
    transfer->at_end = length_read == 0 && !ferror(pack);
    if (transfer->at_end)
        return SWARD_OK;
    if (length_read != sizeof length || length > sizeof bytes || fread(bytes, 1, length, pack) != length)
        return failure(error, SWARD_MALFORMED, "a pack of tiles is cut short or damaged");
    if (transfer->result.size == PACK_MAX_TILES * sizeof(tile_entry))
        return failure(error, SWARD_TOO_LARGE, "a pack may have at most %d tiles", PACK_MAX_TILES);

    packed_tile tile;
    size_t size;
    TRY(tile_pack_parse((span){bytes, length}, &tile, error));
    TRY(database_add_packed_tile(database, transfer->live->id, tile.hash, tile.frame, &size, error));
    put_bytes(&transfer->result, &(tile_entry){tile.hash, (uint32_t)size, tile.x, tile.z, tile.channel, NULL},
              sizeof(tile_entry));
    return transfer->result.failed ? out_of_memory(error) : SWARD_OK;
}

static sward_status run_tiles_in(store_task *task, database *database, sward_error *error)
{
    transfer *transfer = CONTAINER_OF(task, struct transfer, task);
    FILE *pack = fopen(transfer->path, "rbe");
    if (!pack)
        return spool_failure(error);
    transfer->result.size = transfer->tiles_done * sizeof(tile_entry);
    transfer->at_end = false;
    sward_status status = fseek(pack, transfer->offset, SEEK_SET) == 0 ? SWARD_OK : spool_failure(error);
    for (int i = 0; i < TILES_AT_ONCE && status == SWARD_OK && !transfer->at_end; i++)
        status = store_next_tile(transfer, pack, database, error);
    transfer->next_offset = ftell(pack);
    fclose(pack);
    return status;
}

static void on_tiles_stored(store_task *task, const sward_error *error)
{
    transfer *transfer = CONTAINER_OF(task, struct transfer, task);
    if (transfer->live->ending.status != SWARD_OK)
        error = &transfer->live->ending;
    if (error || transfer->at_end) {
        transfer->finished(transfer, error);
        return;
    }
    transfer->offset = transfer->next_offset;
    transfer_tiles(transfer, &transfer->tiles_done);
    store_write(transfer->live->services->store, task);
}

void transfer_tiles_in(transfer *transfer, live_level *live, const char *path)
{
    begin(transfer, live, path, (store_task){.run = run_tiles_in, .done = on_tiles_stored});
    store_write(live->services->store, &transfer->task);
}

/* --- Tiles out --- */

static sward_status write_pack(transfer *transfer, FILE *pack, database *database, sward_error *error)
{
    compressor compressor = {0};
    buffer packed = {0};
    sward_status status = transfer->result.failed ? out_of_memory(error) : SWARD_OK;
    size_t count;
    tile_entry *tiles = transfer_tiles(transfer, &count);
    for (int i = 0; i < TILES_AT_ONCE && transfer->tiles_done < count && status == SWARD_OK; i++) {
        tile_entry *tile = &tiles[transfer->tiles_done++];
        if (!tile->samples)
            status = database_read_tile(database, transfer->live->id, tile->hash, tile->size, &tile->samples,
                                        error);
        if (status != SWARD_OK)
            break;
        buffer_clear(&packed);
        tile_pack_put(&packed, &compressor, tile->channel, tile->x, tile->z, tile->samples, tile->size);
        free(tile->samples);
        tile->samples = NULL;
        if (packed.failed || fwrite(packed.data, 1, packed.size, pack) != packed.size)
            status = spool_failure(error);
    }
    compressor_free(&compressor);
    buffer_free(&packed);
    return status;
}

static sward_status run_tiles_out(store_task *task, database *database, sward_error *error)
{
    transfer *transfer = CONTAINER_OF(task, struct transfer, task);
    FILE *pack = fopen(transfer->path, "abe");
    sward_status status = pack ? write_pack(transfer, pack, database, error) : spool_failure(error);
    if (pack && fclose(pack) != 0 && status == SWARD_OK)
        status = spool_failure(error);
    return status;
}

static void on_tiles_written(store_task *task, const sward_error *error)
{
    transfer *transfer = CONTAINER_OF(task, struct transfer, task);
    size_t count;
    tile_entry *tiles = transfer_tiles(transfer, &count);
    if (!error && transfer->tiles_done < count) {
        store_read(transfer->live->services->store, task);
        return;
    }
    for (size_t i = 0; i < count; i++)
        free(tiles[i].samples);
    transfer->finished(transfer, error);
}

static bool list_tile(buffer *entries, const tile *tile, uint8_t channel, int32_t x, int32_t z)
{
    tile_entry *entry = (void *)buffer_extend(entries, sizeof *entry);
    if (!entry)
        return false;
    *entry = (tile_entry){tile_hash(tile), tile->size, (uint16_t)x,
                          (uint16_t)z,     channel,    tile->stored ? NULL : malloc(tile->size)};
    if (entry->samples)
        memcpy(entry->samples, tile->bytes, tile->size);
    entries->failed = !tile->stored && !entry->samples;
    return true;
}

typedef struct listing {
    buffer *entries;
    sward_channel channel;
    tile_rect tiles;
} listing;

static bool list_change(void *context, const tile_change *change)
{
    const listing *listing = context;
    return list_tile(listing->entries, change->after, (uint8_t)listing->channel,
                     change->x - listing->tiles.x0, change->z - listing->tiles.z0);
}

void transfer_tiles_out(transfer *transfer, live_level *live, const pack_contents *wanted, const char *path)
{
    begin(transfer, live, path, (store_task){.run = run_tiles_out, .done = on_tiles_written});
    for (size_t i = 0; wanted->pages && i < wanted->pages->page_count; i++)
        list_tile(&transfer->result, wanted->pages->pages[i], PACK_PAGES, (int32_t)i, 0);
    for (listing each = {&transfer->result, wanted->first, wanted->tiles}; each.channel < wanted->end;
         each.channel++)
        layer_compare(NULL, &wanted->surface->channels[each.channel], each.tiles, list_change, &each);
    store_read(live->services->store, &transfer->task);
}

/* --- Bytes in --- */

static sward_status run_bytes_in(store_task *task, database *database, sward_error *error)
{
    (void)database;
    transfer *transfer = CONTAINER_OF(task, struct transfer, task);
    const sward_status status = file_read(transfer->path, transfer->limit, &transfer->result, error);
    if (status == SWARD_TOO_LARGE)
        return failure(error, status, "the upload is past the limit of %zu bytes", transfer->limit);
    return status;
}

void transfer_bytes_in(transfer *transfer, live_level *live, const char *path, size_t limit)
{
    begin(transfer, live, path, (store_task){.run = run_bytes_in, .done = on_done});
    transfer->limit = limit;
    store_read(live->services->store, &transfer->task);
}
