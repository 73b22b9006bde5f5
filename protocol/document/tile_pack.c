#include "document/tile_pack.h"

void tile_pack_put(buffer *out, compressor *compressor, uint8_t channel, int32_t x, int32_t z,
                   const uint8_t *samples, size_t size)
{
    const size_t section = section_open(out);
    put_u8(out, channel);
    put_u16(out, (uint16_t)x);
    put_u16(out, (uint16_t)z);
    put_hash(out, hash_bytes(samples, size));
    put_compressed(out, compressor, (span){samples, size});
    section_close(out, section);
}

sward_status tile_pack_parse(span bytes, packed_tile *tile, sward_error *error)
{
    reader in = reader_of(bytes);
    tile->channel = take_u8(&in);
    tile->x = take_u16(&in);
    tile->z = take_u16(&in);
    tile->hash = take_hash(&in);
    tile->frame = take_rest(&in);
    return in.failed ? failure(error, SWARD_MALFORMED, "a packed tile is cut short") : SWARD_OK;
}

sward_status tile_unpack(compressor *compressor, span frame, hash128 hash, buffer *samples,
                         sward_error *error)
{
    TRY(decompress(compressor, frame, TILE_MAX_BYTES, samples, error));
    if (!hash_equal(hash_bytes(samples->data, samples->size), hash))
        return failure(error, SWARD_CORRUPT, "tile %s does not match its hash", hash_to_text(hash).digits);
    return SWARD_OK;
}
