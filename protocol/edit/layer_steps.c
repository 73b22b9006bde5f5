/* The steps that put samples in a surface's channels without a brush. */
#include "edit/steps.h"

static sward_status take_channel(editing *editing, reader *in, surface **owned, sward_channel *channel,
                                 sward_error *error)
{
    const uint32_t id = take_u32(in);
    const uint8_t number = take_u8(in);
    if (in->failed || number >= SWARD_CHANNEL_COUNT)
        return step_malformed(error, "the channel of an edit");
    entity *found;
    TRY(editing_own(editing, ENTITY_SURFACE, id, &found, error));
    *owned = (surface *)found;
    *channel = (sward_channel)number;
    return SWARD_OK;
}

/* Strokes that are open on the channel go on from what it holds now, as new ones. */
static void forget_washes(surface *surface, sward_channel channel)
{
    if (channel < PAINTED_CHANNELS) {
        wash_stack_release(surface->washes[channel]);
        surface->washes[channel] = NULL;
    }
}

/* The same, for those texels alone. */
static sward_status write_under_washes(surface *surface, sward_channel channel, tile_pool *pool,
                                       texel_rect texels, const void *samples, sward_error *error)
{
    wash_stack *stack = wash_stack_own(&surface->washes[channel], &surface->channels[channel]);
    if (!stack)
        return out_of_memory(error);
    for (size_t i = 0; i < stack->count; i++) {
        const texel_rect covered = rect_intersection(texels, stack->washes[i].texels);
        if (!rect_is_empty(covered))
            TRY(layer_write(&stack->washes[i].coverage, pool, covered, NULL, error));
    }
    return layer_write(&stack->base, pool, texels, samples, error);
}

sward_status step_texels(editing *editing, reader *in, sward_error *error)
{
    surface *surface;
    sward_channel channel;
    TRY(take_channel(editing, in, &surface, &channel, error));
    const uint8_t type = take_u8(in);
    const texel_rect texels = take_small_rect(in);
    const span samples = take_rest(in);
    if (in->failed || rect_is_empty(texels) || type >= SAMPLE_TYPE_COUNT ||
        samples.size != (uint64_t)rect_area(texels) * sample_size(type))
        return step_malformed(error, "a rectangle of texels");
    if (editing_by_artist(editing) && channel > SWARD_CHANNEL_TERRAIN)
        return failure(error, SWARD_FORBIDDEN, "the ground map changes only by import");
    if (channel < PAINTED_CHANNELS)
        TRY(editing_open_map(editing, surface, channel, error));

    layer *layer = &surface->channels[channel];
    if (!rect_encloses(layer_texels(layer), texels) || type != layer->shape.type)
        return failure(
            error, SWARD_INVALID,
            "%zu x %zu samples of %s at %d,%d do not fit the %s layer of %s, which is %d x %d of %s",
            rect_width(texels), rect_height(texels), sample_type_names[type], texels.x0, texels.z0,
            channel_names[channel], surface->entity.name, layer->shape.width, layer->shape.height,
            sample_type_names[layer->shape.type]);
    TRY(editing_spend(editing, rect_area(tiles_under(texels)) * TILE_SAMPLES, error));
    if (channel == SWARD_CHANNEL_PRESETS && editing_by_artist(editing))
        TRY(editing_add_presets(editing, surface, samples, error));
    editing_touch(editing, surface, channel, tiles_under(texels));
    TRY(layer_write(layer, editing->draft->pool, texels, samples.data, error));
    if (channel < PAINTED_CHANNELS && surface->washes[channel])
        return write_under_washes(surface, channel, editing->draft->pool, texels, samples.data, error);
    return SWARD_OK;
}

sward_status step_layer(editing *editing, reader *in, sward_error *error)
{
    surface *surface;
    sward_channel channel;
    layer_shape shape;
    TRY(take_channel(editing, in, &surface, &channel, error));
    TRY(take_layer_shape(in, &shape, error));
    if (channel != SWARD_CHANNEL_TERRAIN && shape.type != SAMPLE_U8)
        return failure(error, SWARD_INVALID, "the %s layer must be of u8", channel_names[channel]);
    layer_reset(&surface->channels[channel], shape);
    forget_washes(surface, channel);
    editing_touch(editing, surface, channel, tiles_under(layer_texels(&surface->channels[channel])));
    return SWARD_OK;
}

static sward_status take_tile_names(span names, layer *layer, tile_pool *pool, sward_error *error)
{
    for (reader in = reader_of(names); in.left > 0;) {
        const int32_t x = take_u16(&in);
        const int32_t z = take_u16(&in);
        const hash128 hash = take_hash(&in);
        if (in.failed || !rect_holds(tiles_under(layer_texels(layer)), x, z))
            return step_malformed(error, "the place of a tile");
        tile *named = hash_is_zero(hash) ? NULL : tile_from_hash(pool, hash, layer_tile_size(layer));
        if (!named && !hash_is_zero(hash))
            return out_of_memory(error);
        const sward_status status = layer_set_tile(layer, x, z, named, error);
        tile_release(named);
        TRY(status);
    }
    return SWARD_OK;
}

sward_status step_tiles(editing *editing, reader *in, sward_error *error)
{
    surface *surface;
    sward_channel channel;
    TRY(take_channel(editing, in, &surface, &channel, error));
    forget_washes(surface, channel);
    editing_touch(editing, surface, channel, tiles_under(layer_texels(&surface->channels[channel])));
    return take_tile_names(take_rest(in), &surface->channels[channel], editing->draft->pool, error);
}

static sward_status take_wash(reader *in, wash_stack *stack, tile_pool *pool, sward_error *error)
{
    const uint64_t stroke = take_u64(in);
    const uint8_t tool = take_u8(in);
    const uint8_t value = take_u8(in);
    if (stack->count == WASHES_MAX || tool > SWARD_TOOL_ERASE_SELECTED)
        return step_malformed(error, "an open stroke");
    wash *wash = wash_stack_push(stack, stroke, tool, value);
    wash->ended = take_u8(in);
    wash->texels = rect_intersection(take_small_rect(in), layer_texels(&stack->base));
    return take_tile_names(take_section(in), &wash->coverage, pool, error);
}

sward_status step_washes(editing *editing, reader *in, sward_error *error)
{
    surface *surface;
    sward_channel channel;
    TRY(take_channel(editing, in, &surface, &channel, error));
    if (channel >= PAINTED_CHANNELS)
        return step_malformed(error, "the channel of an open stroke");
    forget_washes(surface, channel);

    const span base_tiles = take_section(in);
    while (in->left > 0) {
        wash_stack *stack = wash_stack_own(&surface->washes[channel], &surface->channels[channel]);
        if (!stack)
            return out_of_memory(error);
        if (stack->count == 0)
            TRY(take_tile_names(base_tiles, &stack->base, editing->draft->pool, error));
        TRY(take_wash(in, stack, editing->draft->pool, error));
    }
    return SWARD_OK;
}
