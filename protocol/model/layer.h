/* A layer: one sparse grid of samples, cut into tiles, under a tree of their hashes.
 *
 *              root            A node has 4 x 4 children and the hash of their hashes. A tile that holds
 *           /   |    \         only the fill value is absent, and so is a node without children. So equal
 *        node   -    node      samples give equal hashes whatever their history, and an untouched layer
 *        /  \          \       of any size costs nothing.
 *     tile  tile      tile
 *
 * Copies share nodes, and a write copies only the path to its tile. Copying, hashing and comparing two
 * versions therefore cost in proportion to what differs, never to the layer's size.
 *
 * A tile that hangs over the edge of its layer is padded with the fill value. */
#ifndef SWARD_MODEL_LAYER_H
#define SWARD_MODEL_LAYER_H

#include "base/rect.h"
#include "model/tile.h"

#define LAYER_MAX_SIDE 16385

/* The numbers are stored. */
typedef enum sample_type {
    SAMPLE_U8 = 0,
    SAMPLE_U16 = 1,
    SAMPLE_I16 = 2,
    SAMPLE_F32 = 3,
    SAMPLE_TYPE_COUNT
} sample_type;

/* By sample_type, then NULL. */
extern const char *const sample_type_names[];

static inline size_t sample_size(sample_type type)
{
    return type == SAMPLE_U8 ? 1 : type == SAMPLE_F32 ? 4 : 2;
}

float sample_value(sample_type type, const uint8_t *samples, size_t index);

typedef struct layer_shape {
    int32_t width, height; /* both 0 if there is no layer */
    sample_type type;
    uint8_t fill; /* every byte of an absent tile */
} layer_shape;

/* A value: pass it to layer_copy to keep it. Zeroed is no layer. */
typedef struct layer {
    layer_shape shape;
    struct layer_node *root;
} layer;

bool layer_shape_equal(layer_shape a, layer_shape b);
void put_layer_shape(buffer *out, layer_shape shape);
sward_status take_layer_shape(reader *in, layer_shape *shape, sward_error *error);

/* Texels or tiles of a layer, as x0, z0, x1 and z1 in a u16 each. */
void put_small_rect(buffer *out, rect cells);
rect take_small_rect(reader *in);

layer layer_copy(const layer *original);

/* Releases the tiles and leaves an empty layer of `shape`. */
void layer_reset(layer *layer, layer_shape shape);
void layer_free(layer *layer);

static inline bool layer_exists(const layer *layer)
{
    return layer->shape.width > 0;
}

static inline texel_rect layer_texels(const layer *layer)
{
    return (texel_rect){0, 0, layer->shape.width, layer->shape.height};
}

static inline size_t layer_tile_size(const layer *layer)
{
    return TILE_SAMPLES * sample_size(layer->shape.type);
}

/* The hash of the samples alone; zero if all are the fill value. */
hash128 layer_hash(const layer *layer);

tile_rect tiles_under(texel_rect texels);
texel_rect tile_texels(int32_t x, int32_t z);

/* Borrowed; NULL if absent. */
tile *layer_tile(const layer *layer, int32_t x, int32_t z);

/* Retains `tile`; NULL makes it absent. On failure the layer has the same samples as before. */
sward_status layer_set_tile(layer *layer, int32_t x, int32_t z, tile *tile, sward_error *error);

/* As layer_set_tile, from a whole tile of samples. */
sward_status layer_set_samples(layer *layer, tile_pool *pool, int32_t x, int32_t z, const void *samples,
                               sward_error *error);

/* Copies out a whole tile of samples. False if it is evicted. */
bool layer_get_samples(const layer *layer, int32_t x, int32_t z, void *samples);

/* Copies `texels`, which must be inside the layer, row by row into `samples`. False if any tile is evicted;
 * all such tiles are then wanted. */
bool layer_read(const layer *layer, texel_rect texels, void *samples);

/* The reverse; NULL `samples` writes the fill value. A failure, or SWARD_NOT_READY for evicted tiles, may
 * leave part of the rectangle written. */
sward_status layer_write(layer *layer, tile_pool *pool, texel_rect texels, const void *samples,
                         sward_error *error);

typedef struct tile_change {
    int32_t x, z;
    tile *before, *after; /* borrowed; NULL if absent */
} tile_change;

/* Returns whether to go on. */
typedef bool tile_visitor(void *context, const tile_change *change);

/* Visits the tiles `within` that differ between two layers of one shape, in a fixed order. A NULL `before`
 * is an empty layer. False if the visitor stopped. */
bool layer_compare(const layer *before, const layer *after, tile_rect within, tile_visitor *visit,
                   void *context);

/* The least rectangle of `layer` around the samples that a change altered; the whole tile if either side is
 * evicted. */
texel_rect tile_change_texels(const layer *layer, const tile_change *change);

#endif
