/* Things that can be made again, kept by hash within a limit of bytes. The least recently used go first. */
#ifndef SWARD_BAKERY_CACHE_H
#define SWARD_BAKERY_CACHE_H

#include "base/list.h"
#include "base/table.h"

/* Its data never changes, and outlives eviction while anybody holds a reference. */
typedef struct cached {
    table_entry entry;
    list link;
    size_t references;
    size_t size;
    void *data;
} cached;

typedef struct cache {
    table items;
    list by_use;
    size_t bytes, limit;
} cache;

void cache_init(cache *cache, size_t limit);
void cache_free(cache *cache);

/* A reference, or NULL. */
cached *cache_find(cache *cache, hash128 key);

/* Takes over `data`, from malloc, and returns a reference to what the cache has under the key. NULL if memory
 * ran out. */
cached *cache_add(cache *cache, hash128 key, void *data, size_t size);

/* Makes an item, if it is there, the next to go. */
void cache_demote(cache *cache, hash128 key);

/* Both accept NULL. */
cached *cached_retain(cached *item);
void cached_release(cached *item);

#endif
