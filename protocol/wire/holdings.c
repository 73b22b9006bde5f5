#include "wire/holdings.h"

#include "edit/edit.h"

static size_t open_holding(buffer *out, holding_type type, entity_kind kind, uint32_t id)
{
    const size_t section = section_open(out);
    put_u8(out, (uint8_t)type);
    put_u8(out, (uint8_t)kind);
    put_u32(out, id);
    return section;
}

void put_held_entity(buffer *out, const entity *entity)
{
    const size_t section = open_holding(out, HOLDING_ENTITY, entity->kind, entity->id);
    put_text(out, entity->name);
    for (unsigned slot = 0; slot < ENTITY_ATTACHMENTS; slot++)
        put_hash(out, entity_attachment_hash(entity, slot));
    put_assignments(out, entity_classes[entity->kind]->fields, 0, NULL, entity);
    section_close(out, section);
}

static bool name_tile(void *out, const tile_change *change)
{
    put_tile_name(out, change->x, change->z, tile_hash(change->after));
    return true;
}

void put_held_layer(buffer *out, const surface *surface, sward_channel channel)
{
    const size_t section = open_holding(out, HOLDING_LAYER, ENTITY_SURFACE, surface->entity.id);
    put_u8(out, (uint8_t)channel);
    put_layer_shape(out, surface->channels[channel].shape);
    layer_compare(NULL, &surface->channels[channel], RECT_EVERYWHERE, name_tile, out);
    section_close(out, section);
}

void put_held_chunk(buffer *out, chunk_id id, const chunk *chunk)
{
    const size_t section = open_holding(out, HOLDING_CHUNK, ENTITY_SURFACE, id.surface);
    put_u32(out, id.number);
    put_u8(out, (uint8_t)chunk->cut);
    put_hash(out, chunk->key);
    put_hash(out, chunk->hash);
    section_close(out, section);
}

void put_held_pages(buffer *out, const entity *entity, unsigned slot)
{
    const size_t section = open_holding(out, HOLDING_PAGES, entity->kind, entity->id);
    put_hash(out, entity_attachment_hash(entity, slot));
    section_close(out, section);
}

sward_status take_holding(reader *in, holding *holding, sward_error *error)
{
    reader body = reader_of(take_section(in));
    *holding = (struct holding){.type = take_u8(&body)};
    holding->kind = take_u8(&body);
    holding->id = take_u32(&body);
    switch (holding->type) {
    case HOLDING_ENTITY:
        take_text(&body, holding->name, sizeof holding->name);
        for (unsigned slot = 0; slot < ENTITY_ATTACHMENTS; slot++)
            holding->attachments[slot] = take_hash(&body);
        break;
    case HOLDING_LAYER:
        holding->channel = take_u8(&body);
        TRY(take_layer_shape(&body, &holding->shape, error));
        break;
    case HOLDING_CHUNK:
        holding->number = take_u32(&body);
        holding->cut = take_u8(&body);
        holding->key = take_hash(&body);
        holding->blades = take_hash(&body);
        break;
    case HOLDING_PAGES:
        holding->key = take_hash(&body);
        break;
    default:
        body.failed = true;
    }
    holding->rest = body;
    if (body.failed || holding->kind >= ENTITY_KIND_COUNT || holding->channel >= SWARD_CHANNEL_COUNT ||
        holding->cut >= RUN_TIERS)
        return failure(error, SWARD_MALFORMED, "a holding is cut short or out of range");
    return SWARD_OK;
}
