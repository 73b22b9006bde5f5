/* A hash table with 128-bit keys whose entries live inside their owners, so adding one cannot fail. */
#ifndef SWARD_BASE_TABLE_H
#define SWARD_BASE_TABLE_H

#include "base/array.h"
#include "base/hash.h"

typedef struct table_entry {
    hash128 key;
    struct table_entry *next;
} table_entry;

/* Zeroed is empty. */
typedef struct table {
    table_entry **buckets;
    table_entry *only_bucket; /* until `buckets` can be allocated */
    size_t bucket_count, count;
} table;

/* Frees the buckets. The entries belong to their owners. */
void table_free(table *table);

table_entry *table_find(const table *table, hash128 key);

/* No entry with `entry->key` may be in the table. */
void table_add(table *table, table_entry *entry);
void table_remove(table *table, table_entry *entry);

/* The entry after `previous`, or the first if that is NULL, in no useful order. Removing other entries does
 * not disturb a walk; adding does. */
table_entry *table_next(const table *table, const table_entry *previous);

#endif
