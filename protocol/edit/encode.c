/* The part of edit.h that writes steps. */
#include "edit/edit.h"

static size_t open_step(buffer *edit, step_type type)
{
    put_u8(edit, (uint8_t)type);
    return section_open(edit);
}

static size_t open_entity_step(buffer *edit, step_type type, entity_kind kind, uint32_t id)
{
    const size_t step = open_step(edit, type);
    put_u8(edit, (uint8_t)kind);
    put_u32(edit, id);
    return step;
}

static size_t open_channel_step(buffer *edit, step_type type, uint32_t surface, sward_channel channel)
{
    const size_t step = open_step(edit, type);
    put_u32(edit, surface);
    put_u8(edit, (uint8_t)channel);
    return step;
}

void edit_put_stroke(buffer *edit, const stroke_part *part)
{
    const size_t step = open_step(edit, STEP_STROKE);
    put_u32(edit, part->surface);
    put_u64(edit, part->stroke);
    put_brush(edit, &part->brush);
    put_u8(edit, part->ends);
    for (size_t i = 0; i < part->point_count; i++)
        put_stroke_point(edit, part->points[i]);
    section_close(edit, step);
}

void edit_put_end_stroke(buffer *edit, uint64_t stroke)
{
    const size_t step = open_step(edit, STEP_END_STROKE);
    put_u64(edit, stroke);
    section_close(edit, step);
}

uint8_t *edit_put_texels(buffer *edit, uint32_t surface, sward_channel channel, texel_rect texels,
                         sample_type type)
{
    const size_t step = open_channel_step(edit, STEP_TEXELS, surface, channel);
    put_u8(edit, (uint8_t)type);
    put_small_rect(edit, texels);
    uint8_t *samples = buffer_extend(edit, rect_area(texels) * sample_size(type));
    section_close(edit, step);
    return samples;
}

void edit_put_create(buffer *edit, entity_kind kind, uint32_t id, const char *name)
{
    const size_t step = open_entity_step(edit, STEP_CREATE, kind, id);
    put_text(edit, name);
    section_close(edit, step);
}

void edit_put_remove(buffer *edit, entity_kind kind, uint32_t id)
{
    section_close(edit, open_entity_step(edit, STEP_REMOVE, kind, id));
}

void edit_put_attach(buffer *edit, entity_kind kind, uint32_t id, unsigned slot, span bytes)
{
    const size_t step = open_entity_step(edit, STEP_ATTACH, kind, id);
    put_u8(edit, (uint8_t)slot);
    put_bytes(edit, bytes.data, bytes.size);
    section_close(edit, step);
}

size_t edit_open_set(buffer *edit, entity_kind kind, uint32_t id)
{
    return open_entity_step(edit, STEP_SET, kind, id);
}

void edit_put_set(buffer *edit, entity_kind kind, uint32_t id, const char *name, field_value value)
{
    const size_t step = edit_open_set(edit, kind, id);
    put_assignment(edit, field_find(entity_classes[kind]->fields, name), value);
    section_close(edit, step);
}

void edit_put_layer(buffer *edit, uint32_t surface, sward_channel channel, layer_shape shape)
{
    const size_t step = open_channel_step(edit, STEP_LAYER, surface, channel);
    put_layer_shape(edit, shape);
    section_close(edit, step);
}

void edit_put_map(buffer *edit, uint32_t surface, sward_channel channel, layer_shape shape)
{
    const size_t step = open_channel_step(edit, STEP_MAP, surface, channel);
    put_layer_shape(edit, shape);
    section_close(edit, step);
}

void edit_put_page(buffer *edit, const uint8_t page[PAGE_BYTES])
{
    const size_t step = open_step(edit, STEP_PAGE);
    put_bytes(edit, page, PAGE_BYTES);
    section_close(edit, step);
}

size_t edit_open_tiles(buffer *edit, uint32_t surface, sward_channel channel)
{
    return open_channel_step(edit, STEP_TILES, surface, channel);
}

size_t edit_open_washes(buffer *edit, uint32_t surface, sward_channel channel)
{
    return open_channel_step(edit, STEP_WASHES, surface, channel);
}

void put_tile_name(buffer *edit, int32_t x, int32_t z, hash128 hash)
{
    put_u16(edit, (uint16_t)x);
    put_u16(edit, (uint16_t)z);
    put_hash(edit, hash);
}
