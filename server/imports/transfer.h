/* Moving bytes between spooled files and a level's storage, on the store's threads. Tiles go straight from
 * one to the other, so an import of any size takes little of the daemon's memory. */
#ifndef SWARD_IMPORTS_TRANSFER_H
#define SWARD_IMPORTS_TRANSFER_H

#include "level/live_level.h"

typedef struct tile_entry {
    hash128 hash;
    uint32_t size;
    uint16_t x, z;
    uint8_t channel;
    uint8_t *samples; /* going out: a copy, if the tile is not yet in storage */
} tile_entry;

/* Set `finished`, and zero the rest. One transfer at a time; the level and the path must outlast it. */
typedef struct transfer {
    void (*finished)(struct transfer *transfer, const sward_error *error);
    buffer result;

    /* The transfer's own. */
    store_task task;
    live_level *live;
    const char *path;
    size_t limit;
    long offset, next_offset;
    size_t tiles_done;
    bool at_end;
} transfer;

/* Stores the tiles of a pack, a little at a time so that artists' edits are not held up. `result` gets a
 * tile_entry for each. */
void transfer_tiles_in(transfer *transfer, live_level *live, const char *path);

typedef struct pack_contents {
    const surface *surface;
    sward_channel first, end;
    tile_rect tiles;         /* the pack counts from their corner */
    const attachment *pages; /* may be NULL */
} pack_contents;

/* Writes a pack, likewise. */
void transfer_tiles_out(transfer *transfer, live_level *live, const pack_contents *wanted, const char *path);

/* Reads a file of at most `limit` bytes into `result`. */
void transfer_bytes_in(transfer *transfer, live_level *live, const char *path, size_t limit);

static inline tile_entry *transfer_tiles(const transfer *transfer, size_t *count)
{
    *count = transfer->result.size / sizeof(tile_entry);
    return (void *)transfer->result.data;
}

#endif
