/* Tiles: the immutable squares of samples that layers are made of, each named by the hash of its bytes.
 *
 * A pool holds one tile for each hash. Once a tile is in storage its bytes can be evicted, while its name
 * stays in every layer that uses it. Asking for evicted bytes never waits: the call fails, the tile joins
 * the pool's wanted list, and the pool's owner fetches it and tries again.
 *
 * A pool, and all that is made of its tiles, belongs to one thread. */
#ifndef SWARD_MODEL_TILE_H
#define SWARD_MODEL_TILE_H

#include "base/error.h"
#include "base/list.h"
#include "base/table.h"

#define TILE_SIDE 64
#define TILE_SAMPLES ((size_t)TILE_SIDE * TILE_SIDE)
#define TILE_MAX_BYTES (TILE_SAMPLES * 4)

typedef struct tile_pool {
    table tiles;
    list evictable; /* stored and resident, least recently used first */
    list wanted;
    size_t resident_bytes;
    size_t unstored_bytes;
    hash128 unreadable; /* a tile that was asked for and cannot be had; the pool's owner clears it */

    /* For a thread that may wait: unless NULL, it is asked for evicted bytes on the spot. It returns them
     * from malloc, or NULL if they cannot be read. */
    uint8_t *(*read)(void *context, hash128 hash, size_t size);
    void *context;
} tile_pool;

typedef struct tile {
    table_entry entry; /* its key is the hash of the bytes */
    list link;         /* in one of the pool's lists, or none */
    tile_pool *pool;
    uint8_t *bytes; /* NULL while evicted */
    uint32_t size, references;
    bool stored, fetching, unreadable;
} tile;

void tile_pool_init(tile_pool *pool);

/* Every tile must have been released. */
void tile_pool_free(tile_pool *pool);

/* Evicts until at most `limit` bytes are resident, or nothing more can go. */
void tile_pool_trim(tile_pool *pool, size_t limit);

/* A reference to the next tile to fetch, or NULL. End the fetch with tile_fetched. */
tile *tile_pool_take_wanted(tile_pool *pool);

/* A reference to the tile with a copy of these bytes; NULL if memory ran out. */
tile *tile_from_bytes(tile_pool *pool, const void *bytes, size_t size);

/* A reference to a tile that is in storage. NULL if memory ran out, or the tile has another size. */
tile *tile_from_hash(tile_pool *pool, hash128 hash, size_t size);

/* Both accept NULL. */
tile *tile_retain(tile *tile);
void tile_release(tile *tile);

/* The bytes, good until the next trim; or NULL if they are evicted, and then the tile is wanted. */
const uint8_t *tile_use(tile *tile);

/* Takes over `bytes`, from malloc, or NULL if they cannot be read. Releases the fetch's reference. */
void tile_fetched(tile *tile, uint8_t *bytes);

/* Allows eviction from now on. */
void tile_mark_stored(tile *tile);

/* Zero for NULL. */
static inline hash128 tile_hash(const tile *tile)
{
    return tile ? tile->entry.key : (hash128){0};
}

#define tiles_not_ready(error) failure((error), SWARD_NOT_READY, "a tile is not in memory")

#endif
