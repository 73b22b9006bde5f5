#include "model/layer.h"

#include <stdlib.h>
#include <string.h>

#define NODE_SIDE 4
#define NODE_CHILDREN (NODE_SIDE * NODE_SIDE)

/* A node's reach is how many tiles lie along the side of one child. At a reach of 1 the children are tiles.
 */
typedef struct layer_node {
    hash128 hash;
    uint32_t references;
    union {
        struct layer_node *nodes[NODE_CHILDREN];
        tile *tiles[NODE_CHILDREN];
    };
} layer_node;

const char *const sample_type_names[] = {"u8", "u16", "i16", "f32", NULL};

float sample_value(sample_type type, const uint8_t *samples, size_t index)
{
    if (type == SAMPLE_U8)
        return samples[index];
    if (type == SAMPLE_F32) {
        float value;
        memcpy(&value, samples + index * sizeof value, sizeof value);
        return value;
    }
    uint16_t bits;
    memcpy(&bits, samples + index * sizeof bits, sizeof bits);
    return type == SAMPLE_I16 ? (float)(int16_t)bits : (float)bits;
}

bool layer_shape_equal(layer_shape a, layer_shape b)
{
    return a.width == b.width && a.height == b.height && a.type == b.type && a.fill == b.fill;
}

void put_layer_shape(buffer *out, layer_shape shape)
{
    put_u32(out, (uint32_t)shape.width);
    put_u32(out, (uint32_t)shape.height);
    put_u8(out, (uint8_t)shape.type);
    put_u8(out, shape.fill);
}

sward_status take_layer_shape(reader *in, layer_shape *shape, sward_error *error)
{
    const uint32_t width = take_u32(in);
    const uint32_t height = take_u32(in);
    const uint8_t type = take_u8(in);
    const uint8_t fill = take_u8(in);
    if (in->failed || type >= SAMPLE_TYPE_COUNT || (width == 0) != (height == 0))
        return failure(error, SWARD_MALFORMED, "a layer has no valid size and sample type");
    if (width > LAYER_MAX_SIDE || height > LAYER_MAX_SIDE)
        return failure(error, SWARD_TOO_LARGE, "a layer of %u x %u is past the limit of %d a side", width,
                       height, LAYER_MAX_SIDE);
    *shape = (layer_shape){(int32_t)width, (int32_t)height, (sample_type)type, fill};
    return SWARD_OK;
}

void put_small_rect(buffer *out, rect cells)
{
    put_u16(out, (uint16_t)cells.x0);
    put_u16(out, (uint16_t)cells.z0);
    put_u16(out, (uint16_t)cells.x1);
    put_u16(out, (uint16_t)cells.z1);
}

rect take_small_rect(reader *in)
{
    rect cells;
    cells.x0 = take_u16(in);
    cells.z0 = take_u16(in);
    cells.x1 = take_u16(in);
    cells.z1 = take_u16(in);
    return cells;
}

static int32_t root_reach(const layer *layer)
{
    int32_t reach = 1;
    while (reach * NODE_SIDE * TILE_SIDE < max_i32(layer->shape.width, layer->shape.height))
        reach *= NODE_SIDE;
    return reach;
}

static int child_index(int32_t x, int32_t z, int32_t reach)
{
    const int shift = __builtin_ctz((unsigned)reach);
    return (z >> shift) % NODE_SIDE * NODE_SIDE + (x >> shift) % NODE_SIDE;
}

static hash128 node_hash(const layer_node *node)
{
    return node ? node->hash : (hash128){0};
}

static void node_release(layer_node *node, int32_t reach)
{
    if (!node || --node->references > 0)
        return;
    for (int i = 0; i < NODE_CHILDREN; i++) {
        if (reach == 1)
            tile_release(node->tiles[i]);
        else
            node_release(node->nodes[i], reach / NODE_SIDE);
    }
    free(node);
}

/* Makes `*slot` a node that nobody shares. */
static bool node_own(layer_node **slot, int32_t reach)
{
    layer_node *shared = *slot;
    if (shared && shared->references == 1)
        return true;
    layer_node *own = calloc(1, sizeof *own);
    if (!own)
        return false;
    if (shared) {
        *own = *shared;
        shared->references--;
    }
    own->references = 1;
    for (int i = 0; i < NODE_CHILDREN; i++) {
        if (reach == 1)
            tile_retain(own->tiles[i]);
        else if (own->nodes[i])
            own->nodes[i]->references++;
    }
    *slot = own;
    return true;
}

/* Rehashes a node whose children changed, or removes it if it has none left. */
static void node_settle(layer_node **slot, int32_t reach)
{
    hash128 hashes[NODE_CHILDREN];
    bool empty = true;
    for (int i = 0; i < NODE_CHILDREN; i++) {
        hashes[i] = reach == 1 ? tile_hash((*slot)->tiles[i]) : node_hash((*slot)->nodes[i]);
        empty = empty && hash_is_zero(hashes[i]);
    }
    (*slot)->hash = hash_bytes(hashes, sizeof hashes);
    if (empty) {
        free(*slot);
        *slot = NULL;
    }
}

static bool node_set_tile(layer_node **slot, int32_t reach, int32_t x, int32_t z, tile *new_tile)
{
    if (!node_own(slot, reach))
        return false;
    const int child = child_index(x, z, reach);
    bool done = true;
    if (reach == 1) {
        tile *old_tile = (*slot)->tiles[child];
        (*slot)->tiles[child] = tile_retain(new_tile);
        tile_release(old_tile);
    } else {
        done = node_set_tile(&(*slot)->nodes[child], reach / NODE_SIDE, x, z, new_tile);
    }
    node_settle(slot, reach);
    return done;
}

layer layer_copy(const layer *original)
{
    if (original->root)
        original->root->references++;
    return *original;
}

void layer_reset(layer *layer, layer_shape shape)
{
    node_release(layer->root, root_reach(layer));
    layer->root = NULL;
    layer->shape = shape;
}

void layer_free(layer *layer)
{
    layer_reset(layer, (layer_shape){0});
}

hash128 layer_hash(const layer *layer)
{
    return node_hash(layer->root);
}

tile_rect tiles_under(texel_rect texels)
{
    if (rect_is_empty(texels))
        return (tile_rect){0};
    return (tile_rect){texels.x0 / TILE_SIDE, texels.z0 / TILE_SIDE, (texels.x1 - 1) / TILE_SIDE + 1,
                       (texels.z1 - 1) / TILE_SIDE + 1};
}

texel_rect tile_texels(int32_t x, int32_t z)
{
    return (texel_rect){x * TILE_SIDE, z * TILE_SIDE, (x + 1) * TILE_SIDE, (z + 1) * TILE_SIDE};
}

tile *layer_tile(const layer *layer, int32_t x, int32_t z)
{
    const layer_node *node = layer->root;
    for (int32_t reach = root_reach(layer); node && reach > 1; reach /= NODE_SIDE)
        node = node->nodes[child_index(x, z, reach)];
    return node ? node->tiles[child_index(x, z, 1)] : NULL;
}

sward_status layer_set_tile(layer *layer, int32_t x, int32_t z, tile *tile, sward_error *error)
{
    if (layer_tile(layer, x, z) == tile || node_set_tile(&layer->root, root_reach(layer), x, z, tile))
        return SWARD_OK;
    return out_of_memory(error);
}

typedef struct comparison {
    tile_rect within;
    tile_visitor *visit;
    void *context;
} comparison;

static bool compare_nodes(const comparison *comparison, const layer_node *before, const layer_node *after,
                          int32_t reach, int32_t x0, int32_t z0)
{
    static const layer_node childless;
    if (hash_equal(node_hash(before), node_hash(after)))
        return true;
    before = before ? before : &childless;
    after = after ? after : &childless;

    for (int i = 0; i < NODE_CHILDREN; i++) {
        const int32_t x = x0 + i % NODE_SIDE * reach;
        const int32_t z = z0 + i / NODE_SIDE * reach;
        if (!rect_overlaps(comparison->within, (tile_rect){x, z, x + reach, z + reach}))
            continue;
        if (reach > 1) {
            if (!compare_nodes(comparison, before->nodes[i], after->nodes[i], reach / NODE_SIDE, x, z))
                return false;
        } else if (!hash_equal(tile_hash(before->tiles[i]), tile_hash(after->tiles[i]))) {
            if (!comparison->visit(comparison->context,
                                   &(tile_change){x, z, before->tiles[i], after->tiles[i]}))
                return false;
        }
    }
    return true;
}

bool layer_compare(const layer *before, const layer *after, tile_rect within, tile_visitor *visit,
                   void *context)
{
    const comparison comparison = {within, visit, context};
    return compare_nodes(&comparison, before ? before->root : NULL, after->root, root_reach(after), 0, 0);
}
