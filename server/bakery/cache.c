#include "bakery/cache.h"

#include <stdlib.h>

void cache_init(cache *cache, size_t limit)
{
    *cache = (struct cache){.limit = limit};
    list_init(&cache->by_use);
}

static void trim(cache *cache, size_t limit)
{
    while (cache->bytes > limit) {
        cached *oldest = CONTAINER_OF(list_pop(&cache->by_use), cached, link);
        table_remove(&cache->items, &oldest->entry);
        cache->bytes -= sizeof *oldest + oldest->size;
        cached_release(oldest);
    }
}

void cache_free(cache *cache)
{
    trim(cache, 0);
    table_free(&cache->items);
}

static cached *item_of(const cache *cache, hash128 key)
{
    table_entry *entry = table_find(&cache->items, key);
    return entry ? CONTAINER_OF(entry, cached, entry) : NULL;
}

cached *cache_find(cache *cache, hash128 key)
{
    cached *found = item_of(cache, key);
    if (found)
        list_append(&cache->by_use, &found->link);
    return cached_retain(found);
}

cached *cache_add(cache *cache, hash128 key, void *data, size_t size)
{
    cached *found = cache_find(cache, key);
    cached *made = found ? NULL : malloc(sizeof *made);
    if (!made) {
        free(data);
        return found;
    }
    const size_t cost = sizeof *made + size;
    *made = (cached){.entry.key = key, .references = 1, .size = size, .data = data};
    list_init(&made->link);
    if (cost <= cache->limit) {
        trim(cache, cache->limit - cost);
        table_add(&cache->items, &cached_retain(made)->entry);
        list_append(&cache->by_use, &made->link);
        cache->bytes += cost;
    }
    return made;
}

void cache_demote(cache *cache, hash128 key)
{
    cached *found = item_of(cache, key);
    if (found && cache->by_use.next != &found->link)
        list_append(cache->by_use.next, &found->link);
}

cached *cached_retain(cached *item)
{
    if (item)
        item->references++;
    return item;
}

void cached_release(cached *item)
{
    if (!item || --item->references > 0)
        return;
    free(item->data);
    free(item);
}
