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
    if (editing->focus && !rect_overlaps(editing_tiles(editing, surface, channel), tiles_under(texels)))
        return SWARD_OK;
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
    if (channel == SWARD_CHANNEL_PRESETS && (editing_by_artist(editing) || editing->focus))
        TRY(editing_add_presets(editing, surface, samples, error));
    editing_touch(editing, surface, channel, tiles_under(texels), false);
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
    layer *layer = &surface->channels[channel];
    const bool new_neutral_map =
        channel < PAINTED_CHANNELS && !layer_exists(layer) && shape.fill == surface_neutral(surface, channel);
    const bool breaks = !new_neutral_map && !layer_shape_equal(layer->shape, shape);
    layer_reset(layer, shape);
    forget_washes(surface, channel);
    editing_touch(editing, surface, channel, EVERY_TILE, breaks);
    return SWARD_OK;
}

sward_status step_map(editing *editing, reader *in, sward_error *error)
{
    surface *surface;
    sward_channel channel;
    layer_shape shape;
    TRY(take_channel(editing, in, &surface, &channel, error));
    TRY(take_layer_shape(in, &shape, error));
    if (channel >= PAINTED_CHANNELS || shape.width == 0)
        return step_malformed(error, "a new map");
    shape.type = SAMPLE_U8;
    shape.fill = surface_neutral(surface, channel);
    return editing_make_map(editing, surface, channel, shape, error);
}

tile_name take_tile_name(reader *in)
{
    tile_name name = {.x = take_u16(in)};
    name.z = take_u16(in);
    name.hash = take_hash(in);
    return name;
}

/* A layer that tiles are being named for. */
typedef struct naming {
    tile_pool *pool;
    tile_rect wanted;
    tile_rect named; /* around those so far */
} naming;

/* With `clears`, the places that are named are emptied instead. */
static sward_status take_tile_names(naming *naming, span names, layer *layer, bool clears, sward_error *error)
{
    for (reader in = reader_of(names); in.left > 0;) {
        const tile_name name = take_tile_name(&in);
        if (!in.failed && !rect_holds(naming->wanted, name.x, name.z))
            continue;
        if (in.failed || !rect_holds(tiles_under(layer_texels(layer)), name.x, name.z))
            return step_malformed(error, "the place of a tile");
        const bool absent = clears || hash_is_zero(name.hash);
        tile *named = absent ? NULL : tile_from_hash(naming->pool, name.hash, layer_tile_size(layer));
        if (!named && !absent)
            return out_of_memory(error);
        const sward_status status = layer_set_tile(layer, name.x, name.z, named, error);
        tile_release(named);
        TRY(status);
        naming->named = rect_union(naming->named, (tile_rect){name.x, name.z, name.x + 1, name.z + 1});
    }
    return SWARD_OK;
}

sward_status step_tiles(editing *editing, reader *in, sward_error *error)
{
    surface *surface;
    sward_channel channel;
    TRY(take_channel(editing, in, &surface, &channel, error));
    const span names = take_rest(in);
    naming naming = {.pool = editing->draft->pool, .wanted = editing_tiles(editing, surface, channel)};
    TRY(take_tile_names(&naming, names, &surface->channels[channel], false, error));
    editing_touch(editing, surface, channel, naming.named, false);
    if (channel >= PAINTED_CHANNELS || !surface->washes[channel])
        return SWARD_OK;

    wash_stack *stack = wash_stack_own(&surface->washes[channel], &surface->channels[channel]);
    if (!stack)
        return out_of_memory(error);
    for (size_t i = 0; i < stack->count; i++)
        TRY(take_tile_names(&naming, names, &stack->washes[i].coverage, true, error));
    return take_tile_names(&naming, names, &stack->base, false, error);
}

/* Reads all of a wash but its coverage, whose tile names it returns. */
static span take_wash(reader *in, wash *wash)
{
    wash->stroke = take_u64(in);
    wash->tool = take_u8(in);
    wash->value = take_u8(in);
    wash->ended = take_u8(in);
    wash->texels = take_small_rect(in);
    return take_section(in);
}

static sward_status push_wash(naming *naming, reader *in, wash_stack *stack, sward_error *error)
{
    wash read;
    const span coverage = take_wash(in, &read);
    if (in->failed || stack->count == WASHES_MAX || read.tool > SWARD_TOOL_ERASE_SELECTED)
        return step_malformed(error, "an open stroke");
    wash *pushed = wash_stack_push(stack, read.stroke, read.tool, read.value);
    pushed->ended = read.ended;
    pushed->texels = rect_intersection(read.texels, layer_texels(&stack->base));
    return take_tile_names(naming, coverage, &pushed->coverage, false, error);
}

sward_status step_washes(editing *editing, reader *in, sward_error *error)
{
    surface *surface;
    sward_channel channel;
    TRY(take_channel(editing, in, &surface, &channel, error));
    if (channel >= PAINTED_CHANNELS)
        return step_malformed(error, "the channel of an open stroke");
    forget_washes(surface, channel);

    naming naming = {.pool = editing->draft->pool, .wanted = editing_tiles(editing, surface, channel)};
    const span base_tiles = take_section(in);
    while (in->left > 0) {
        wash_stack *stack = wash_stack_own(&surface->washes[channel], &surface->channels[channel]);
        if (!stack)
            return out_of_memory(error);
        if (stack->count == 0)
            TRY(take_tile_names(&naming, base_tiles, &stack->base, false, error));
        TRY(push_wash(&naming, in, stack, error));
    }
    return SWARD_OK;
}

static void visit_names(span names, tile_name_visitor *visit, void *context)
{
    for (reader in = reader_of(names); in.left > 0 && !in.failed;) {
        const tile_name name = take_tile_name(&in);
        if (!hash_is_zero(name.hash))
            visit(context, name.hash);
    }
}

static void visit_pages(reader attaching, tile_name_visitor *visit, void *context)
{
    const uint8_t kind = take_u8(&attaching);
    take_u32(&attaching);
    if (!attachment_is_paged(kind, take_u8(&attaching)))
        return;
    for (take_u64(&attaching); attaching.left >= sizeof(hash128) && !attaching.failed;)
        visit(context, take_hash(&attaching));
}

void edit_visit_tile_names(span edit, tile_name_visitor *visit, void *context)
{
    reader in = reader_of(edit);
    for (step next; edit_next_step(&in, &next);) {
        if (next.type == STEP_ATTACH)
            visit_pages(next.body, visit, context);
        if (next.type != STEP_TILES && next.type != STEP_WASHES)
            continue;
        take_u32(&next.body);
        take_u8(&next.body);
        visit_names(next.type == STEP_TILES ? take_rest(&next.body) : take_section(&next.body), visit,
                    context);
        for (wash unused; next.body.left > 0 && !next.body.failed;)
            visit_names(take_wash(&next.body, &unused), visit, context);
    }
}
