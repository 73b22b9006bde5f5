#include "peers/shipments.h"

#include "edit/edit.h"

#include <stdlib.h>

typedef struct shipment {
    table_entry entry; /* its key is the hash of the list */
    size_t pages_sent; /* from the first */
    bool named;
} shipment;

static shipment *find(const shipments *shipments, hash128 list)
{
    table_entry *entry = table_find(&shipments->by_list, list);
    return entry ? CONTAINER_OF(entry, shipment, entry) : NULL;
}

static shipment *find_or_add(shipments *shipments, hash128 list)
{
    shipment *found = find(shipments, list);
    shipment *added = found ? NULL : malloc(sizeof *added);
    if (!added)
        return found;
    *added = (shipment){.entry.key = list};
    table_add(&shipments->by_list, &added->entry);
    return added;
}

static void forget_unnamed(shipments *shipments)
{
    for (table_entry *entry = table_next(&shipments->by_list, NULL), *next; entry; entry = next) {
        next = table_next(&shipments->by_list, entry);
        shipment *each = CONTAINER_OF(entry, shipment, entry);
        if (each->named) {
            each->named = false;
        } else {
            table_remove(&shipments->by_list, entry);
            free(each);
        }
    }
}

void shipments_free(shipments *shipments)
{
    forget_unnamed(shipments);
    table_free(&shipments->by_list);
}

sward_status shipments_claim(shipments *shipments, hash128 list, sward_error *error)
{
    if (shipments->by_list.count > mesh_class.most * ENTITY_ATTACHMENTS)
        return failure(error, SWARD_TOO_LARGE, "the client claims more meshes than a level can have");
    shipment *claimed = find_or_add(shipments, list);
    if (!claimed)
        return out_of_memory(error);
    claimed->pages_sent = SIZE_MAX;
    return SWARD_OK;
}

void shipments_follow(shipments *shipments, const level *level)
{
    for (size_t i = 0; i < level_count(level, ENTITY_MESH); i++) {
        for (unsigned slot = MESH_GEOMETRY; slot <= MESH_ENRICHED; slot++) {
            shipment *found =
                find(shipments, entity_attachment_hash(level->catalogs[ENTITY_MESH]->entities[i], slot));
            if (found)
                found->named = true;
        }
    }
    forget_unnamed(shipments);
}

/* Evicted pages count against the budget too, so that no more are fetched than can be sent. */
static bool send_list(shipment *shipment, const attachment *list, size_t *budget, buffer *edit)
{
    bool unbroken = true;
    for (size_t i = shipment->pages_sent; *budget > 0 && i < list->page_count; i++) {
        const uint8_t *page = tile_use(list->pages[i]);
        unbroken = unbroken && page;
        if (unbroken) {
            edit_put_page(edit, page);
            shipment->pages_sent++;
        }
        *budget -= *budget < PAGE_BYTES ? *budget : PAGE_BYTES;
    }
    return unbroken;
}

sward_status shipments_send(shipments *shipments, const mesh *mesh, size_t *budget, buffer *edit,
                            sward_error *error)
{
    for (unsigned slot = MESH_GEOMETRY; slot <= MESH_ENRICHED; slot++) {
        const attachment *list = mesh->entity.attachments[slot];
        shipment *shipment = list ? find_or_add(shipments, list->hash) : NULL;
        if (list && !shipment)
            return out_of_memory(error);
        if (list && !send_list(shipment, list, budget, edit))
            return tiles_not_ready(error);
    }
    return SWARD_OK;
}
