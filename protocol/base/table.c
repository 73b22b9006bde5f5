#include "base/table.h"

#include <stdlib.h>
#include <string.h>

void table_free(table *table)
{
    free(table->buckets);
    memset(table, 0, sizeof *table);
}

/* Keys may be small coordinates as well as hashes, so they are mixed. */
static size_t bucket_index(const table *table, hash128 key)
{
    uint64_t mixed = (key.low ^ key.high * 0x9e3779b97f4a7c15U) * 0xd6e8feb86659fd93U;
    mixed = (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93U;
    return (size_t)(mixed >> 32) & (table->bucket_count - 1);
}

static table_entry **bucket_of(table *table, hash128 key)
{
    return table->buckets ? &table->buckets[bucket_index(table, key)] : &table->only_bucket;
}

table_entry *table_find(const table *table, hash128 key)
{
    table_entry *entry = table->buckets ? table->buckets[bucket_index(table, key)] : table->only_bucket;
    while (entry && !hash_equal(entry->key, key))
        entry = entry->next;
    return entry;
}

static void link_entry(table *table, table_entry *entry)
{
    table_entry **bucket = bucket_of(table, entry->key);
    entry->next = *bucket;
    *bucket = entry;
    table->count++;
}

/* Without memory to grow, the chains just get longer. */
static void grow(table *old)
{
    table grown = {.bucket_count = old->bucket_count ? old->bucket_count * 2 : 16};
    grown.buckets = calloc(grown.bucket_count, sizeof *grown.buckets);
    if (!grown.buckets)
        return;
    for (table_entry *entry = table_next(old, NULL), *next; entry; entry = next) {
        next = table_next(old, entry);
        link_entry(&grown, entry);
    }
    free(old->buckets);
    *old = grown;
}

void table_add(table *table, table_entry *entry)
{
    if (table->count >= table->bucket_count)
        grow(table);
    link_entry(table, entry);
}

void table_remove(table *table, table_entry *entry)
{
    table_entry **link = bucket_of(table, entry->key);
    while (*link != entry)
        link = &(*link)->next;
    *link = entry->next;
    table->count--;
}

table_entry *table_next(const table *table, const table_entry *previous)
{
    if (previous && previous->next)
        return previous->next;
    if (!table->buckets)
        return previous ? NULL : table->only_bucket;
    for (size_t i = previous ? bucket_index(table, previous->key) + 1 : 0; i < table->bucket_count; i++)
        if (table->buckets[i])
            return table->buckets[i];
    return NULL;
}
