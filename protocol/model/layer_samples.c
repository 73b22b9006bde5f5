/* The part of layer.h that looks inside tiles. */
#include "model/layer.h"

#include <assert.h>
#include <string.h>

sward_status layer_set_samples(layer *layer, tile_pool *pool, int32_t x, int32_t z, const void *samples,
                               sward_error *error)
{
    const uint8_t *bytes = samples;
    const size_t size = layer_tile_size(layer);
    if (bytes[0] == layer->shape.fill && memcmp(bytes, bytes + 1, size - 1) == 0)
        return layer_set_tile(layer, x, z, NULL, error);

    tile *made = tile_from_bytes(pool, bytes, size);
    if (!made)
        return out_of_memory(error);
    const sward_status status = layer_set_tile(layer, x, z, made, error);
    tile_release(made);
    return status;
}

/* Copies `part` between two row-by-row arrays that cover different rectangles. NULL `from` is all fill. */
static void copy_part(layer_shape shape, texel_rect part, uint8_t *to, texel_rect to_texels,
                      const uint8_t *from, texel_rect from_texels)
{
    const size_t size = sample_size(shape.type);
    for (int32_t z = part.z0; z < part.z1; z++) {
        uint8_t *row = to + rect_index(to_texels, part.x0, z) * size;
        if (from)
            memcpy(row, from + rect_index(from_texels, part.x0, z) * size, rect_width(part) * size);
        else
            memset(row, shape.fill, rect_width(part) * size);
    }
}

bool layer_get_samples(const layer *layer, int32_t x, int32_t z, void *samples)
{
    tile *found = layer_tile(layer, x, z);
    if (!found)
        memset(samples, layer->shape.fill, layer_tile_size(layer));
    else if (tile_use(found))
        memcpy(samples, found->bytes, found->size);
    return !found || found->bytes;
}

bool layer_read(const layer *layer, texel_rect texels, void *samples)
{
    assert(rect_encloses(layer_texels(layer), texels));
    const tile_rect tiles = tiles_under(texels);
    bool whole = true;
    for (int32_t z = tiles.z0; z < tiles.z1; z++) {
        for (int32_t x = tiles.x0; x < tiles.x1; x++) {
            tile *found = layer_tile(layer, x, z);
            const uint8_t *bytes = found ? tile_use(found) : NULL;
            const texel_rect covered = tile_texels(x, z);
            whole = whole && (!found || bytes);
            copy_part(layer->shape, rect_intersection(texels, covered), samples, texels, bytes, covered);
        }
    }
    return whole;
}

sward_status layer_write(layer *layer, tile_pool *pool, texel_rect texels, const void *samples,
                         sward_error *error)
{
    assert(rect_encloses(layer_texels(layer), texels));
    const tile_rect tiles = tiles_under(texels);
    bool whole = true;
    for (int32_t z = tiles.z0; z < tiles.z1; z++) {
        for (int32_t x = tiles.x0; x < tiles.x1; x++) {
            uint8_t bytes[TILE_MAX_BYTES];
            bytes[0] = 0; /* for the analyser, which takes a tile's size to be possibly 0 */
            const texel_rect covered = tile_texels(x, z);
            if (!layer_get_samples(layer, x, z, bytes)) {
                whole = false;
                continue;
            }
            copy_part(layer->shape, rect_intersection(texels, covered), bytes, covered, samples, texels);
            TRY(layer_set_samples(layer, pool, x, z, bytes, error));
        }
    }
    return whole ? SWARD_OK : tiles_not_ready(error);
}

texel_rect tile_change_texels(const layer *layer, const tile_change *change)
{
    const texel_rect whole = rect_intersection(tile_texels(change->x, change->z), layer_texels(layer));
    if ((change->before && !change->before->bytes) || (change->after && !change->after->bytes))
        return whole;

    const size_t size = sample_size(layer->shape.type);
    const size_t row_size = TILE_SIDE * size;
    uint8_t fill[TILE_MAX_BYTES / TILE_SIDE];
    memset(fill, layer->shape.fill, row_size);

    texel_rect changed = {0};
    for (size_t row = 0; row < rect_height(whole); row++) {
        const uint8_t *before = change->before ? change->before->bytes + row * row_size : fill;
        const uint8_t *after = change->after ? change->after->bytes + row * row_size : fill;
        if (memcmp(before, after, row_size) == 0)
            continue;
        size_t first = 0;
        size_t last = row_size - 1;
        while (first < last && before[first] == after[first])
            first++;
        while (last > first && before[last] == after[last])
            last--;
        const int32_t z = whole.z0 + (int32_t)row;
        changed = rect_union(changed, (texel_rect){whole.x0 + (int32_t)(first / size), z,
                                                   whole.x0 + (int32_t)(last / size) + 1, z + 1});
    }
    return rect_intersection(changed, whole);
}
