#include "net/clients.h"

#include <stdlib.h>

static double owed_now(const clients *clients, const client *client, uint64_t now_ms)
{
    const double paid = (double)(now_ms - client->counted_ms) * clients->requests_per_second / 1000;
    return client->owed > paid ? client->owed - paid : 0;
}

/* Forgets those of whom there is nothing to remember, or all. */
static void sweep(clients *clients, uint64_t now_ms, bool all)
{
    for (table_entry *entry = table_next(&clients->all, NULL), *next; entry; entry = next) {
        next = table_next(&clients->all, entry);
        client *each = CONTAINER_OF(entry, client, entry);
        if (all || (each->socket_count == 0 && owed_now(clients, each, now_ms) == 0)) {
            table_remove(&clients->all, entry);
            free(each);
        }
    }
    clients->sweep_at = 2 * clients->all.count + 64;
}

client *clients_find(clients *clients, span name, uint64_t now_ms)
{
    const hash128 key = hash_bytes(name.data, name.size);
    table_entry *known = table_find(&clients->all, key);
    if (known)
        return CONTAINER_OF(known, client, entry);
    if (clients->all.count >= clients->sweep_at)
        sweep(clients, now_ms, false);
    client *made = malloc(sizeof *made);
    if (made) {
        *made = (client){.entry.key = key, .counted_ms = now_ms};
        table_add(&clients->all, &made->entry);
    }
    return made;
}

bool clients_allow_request(const clients *clients, client *client, uint64_t now_ms)
{
    client->owed = owed_now(clients, client, now_ms);
    client->counted_ms = now_ms;
    if (client->owed + 1 > (double)clients->requests_per_second * BURST_SECONDS)
        return false;
    client->owed++;
    return true;
}

void clients_free(clients *clients)
{
    sweep(clients, 0, true);
    table_free(&clients->all);
}
