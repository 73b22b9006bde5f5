/* A tile pack: the tiles of some layers of one level, as a stream of bytes. It is how anything large gets
 * into the daemon without passing through its loop.
 *
 *     pack   = tile*
 *     tile   = u32 length of the rest, u8 channel, u16 x, u16 z, hash of the samples, zstd frame of them
 *
 * Tiles that hold only their layer's fill value are left out. */
#ifndef SWARD_DOCUMENT_TILE_PACK_H
#define SWARD_DOCUMENT_TILE_PACK_H

#include "model/layer.h"
#include "wire/compression.h"

/* No tile takes more of a pack than this. */
#define PACKED_TILE_MAX_BYTES (TILE_MAX_BYTES + 1024)

/* In place of a channel: page `x` of a paged attachment, of TILE_MAX_BYTES. */
#define PACK_PAGES 255

typedef struct packed_tile {
    uint8_t channel; /* a sward_channel */
    uint16_t x, z;
    hash128 hash;
    span frame;
} packed_tile;

/* Appends a whole tile of `size` bytes, already padded with the fill value. */
void tile_pack_put(buffer *out, compressor *compressor, uint8_t channel, int32_t x, int32_t z,
                   const uint8_t *samples, size_t size);

/* Reads one tile from the bytes after its length. */
sward_status tile_pack_parse(span bytes, packed_tile *tile, sward_error *error);

/* Expands a frame into `samples`, replacing what that held, and checks it against its hash. */
sward_status tile_unpack(compressor *compressor, span frame, hash128 hash, buffer *samples,
                         sward_error *error);

#endif
