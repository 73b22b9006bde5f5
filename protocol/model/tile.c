#include "model/tile.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

void tile_pool_init(tile_pool *pool)
{
    *pool = (tile_pool){0};
    list_init(&pool->evictable);
    list_init(&pool->wanted);
}

void tile_pool_free(tile_pool *pool)
{
    assert(pool->tiles.count == 0);
    table_free(&pool->tiles);
}

static void drop_bytes(tile *tile)
{
    if (tile->bytes)
        tile->pool->resident_bytes -= tile->size;
    free(tile->bytes);
    tile->bytes = NULL;
    list_remove(&tile->link);
}

static void adopt_bytes(tile *tile, uint8_t *bytes)
{
    tile->bytes = bytes;
    tile->pool->resident_bytes += tile->size;
    if (tile->stored)
        list_append(&tile->pool->evictable, &tile->link);
}

void tile_pool_trim(tile_pool *pool, size_t limit)
{
    while (pool->resident_bytes > limit && !list_is_empty(&pool->evictable))
        drop_bytes(CONTAINER_OF(list_pop(&pool->evictable), tile, link));
}

tile *tile_pool_take_wanted(tile_pool *pool)
{
    if (list_is_empty(&pool->wanted))
        return NULL;
    tile *wanted = CONTAINER_OF(list_pop(&pool->wanted), tile, link);
    wanted->fetching = true;
    return tile_retain(wanted);
}

static tile *find_or_add(tile_pool *pool, hash128 hash, size_t size, bool stored)
{
    table_entry *entry = table_find(&pool->tiles, hash);
    if (entry) {
        tile *found = CONTAINER_OF(entry, tile, entry);
        return found->size == size ? tile_retain(found) : NULL;
    }
    tile *added = malloc(sizeof *added);
    if (!added)
        return NULL;
    *added =
        (tile){.entry.key = hash, .pool = pool, .size = (uint32_t)size, .references = 1, .stored = stored};
    list_init(&added->link);
    table_add(&pool->tiles, &added->entry);
    if (!stored)
        pool->unstored_bytes += size;
    return added;
}

tile *tile_from_bytes(tile_pool *pool, const void *bytes, size_t size)
{
    tile *tile = find_or_add(pool, hash_bytes(bytes, size), size, false);
    if (!tile || tile->bytes)
        return tile;
    uint8_t *copy = malloc(size);
    if (!copy) {
        tile_release(tile);
        return NULL;
    }
    adopt_bytes(tile, memcpy(copy, bytes, size));
    return tile;
}

tile *tile_from_hash(tile_pool *pool, hash128 hash, size_t size)
{
    return find_or_add(pool, hash, size, true);
}

tile *tile_retain(tile *tile)
{
    if (tile)
        tile->references++;
    return tile;
}

void tile_release(tile *tile)
{
    if (!tile || --tile->references > 0)
        return;
    if (!tile->stored)
        tile->pool->unstored_bytes -= tile->size;
    drop_bytes(tile);
    table_remove(&tile->pool->tiles, &tile->entry);
    free(tile);
}

static void take_fetched(tile *tile, uint8_t *bytes)
{
    tile->fetching = false;
    tile->unreadable = !bytes;
    if (bytes && !tile->bytes)
        adopt_bytes(tile, bytes);
    else
        free(bytes);
}

void tile_fetched(tile *tile, uint8_t *bytes)
{
    take_fetched(tile, bytes);
    tile_release(tile);
}

const uint8_t *tile_use(tile *tile)
{
    if (!tile->bytes && tile->pool->read)
        take_fetched(tile, tile->pool->read(tile->pool->context, tile_hash(tile), tile->size));
    if (tile->bytes && tile->stored)
        list_append(&tile->pool->evictable, &tile->link);
    else if (!tile->bytes && tile->unreadable)
        tile->pool->unreadable = tile_hash(tile);
    else if (!tile->bytes && !tile->fetching && !list_is_linked(&tile->link))
        list_append(&tile->pool->wanted, &tile->link);
    return tile->bytes;
}

void tile_mark_stored(tile *tile)
{
    if (tile->stored)
        return;
    tile->stored = true;
    tile->pool->unstored_bytes -= tile->size;
    list_append(&tile->pool->evictable, &tile->link);
}
