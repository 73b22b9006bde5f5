/* Holdings: what a client that comes back still has, by hash. They say nothing of when it got them, so they
 * serve as well after the daemon was restored from a backup. docs/protocol.md has the layout. */
#ifndef SWARD_WIRE_HOLDINGS_H
#define SWARD_WIRE_HOLDINGS_H

#include "model/surface.h"
#include "placement/chunk.h"

/* The numbers never change. */
typedef enum holding_type {
    HOLDING_ENTITY = 1,
    HOLDING_LAYER = 2, /* after its surface */
    HOLDING_CHUNK = 3,
    HOLDING_PAGES = 4 /* every page of the list whose hash is `key` */
} holding_type;

typedef struct holding {
    holding_type type;
    entity_kind kind;
    uint32_t id; /* of the entity, or of the layer's or chunk's surface */

    char name[NAME_SIZE];
    hash128 attachments[ENTITY_ATTACHMENTS];

    sward_channel channel;
    layer_shape shape;

    uint32_t number, cut;
    hash128 key, blades;

    reader rest; /* an entity's assignments, or a layer's tile names */
} holding;

void put_held_entity(buffer *out, const entity *entity);
void put_held_layer(buffer *out, const surface *surface, sward_channel channel);
void put_held_chunk(buffer *out, chunk_id id, const chunk *chunk);

void put_held_pages(buffer *out, const entity *entity, unsigned slot);

sward_status take_holding(reader *in, holding *holding, sward_error *error);

#endif
