#include "importer/pack.h"

#include "importer/resample.h"
#include "model/attachment.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define cannot_write(error) \
    failure((error), SWARD_IO, "the daemon cannot write its tiles: %s", strerror(errno))

/* How much of the tile that starts at sample `start` lies inside a layer `side` samples long. */
static int32_t tile_part(int32_t start, int32_t side)
{
    return side - start < TILE_SIDE ? side - start : TILE_SIDE;
}

sward_status pack_open(pack_writer *pack, const char *path, report *report, sward_error *error)
{
    *pack = (pack_writer){.stream = fopen(path, "wb"), .report = report};
    if (!pack->stream)
        return cannot_write(error);
    /* Writes are a whole band of tiles each, and nothing may be left to flush after a failure. */
    setvbuf(pack->stream, NULL, _IONBF, 0);
    return SWARD_OK;
}

sward_status pack_close(pack_writer *pack, sward_status status, sward_error *error)
{
    compressor_free(&pack->compressor);
    buffer_free(&pack->packed);
    if (status != SWARD_OK)
        (void)!ftruncate(fileno(pack->stream), 0);
    if (fclose(pack->stream) != 0 && status == SWARD_OK)
        return cannot_write(error);
    return status;
}

sward_status pack_flush(pack_writer *pack, sward_error *error)
{
    if (pack->packed.failed)
        return out_of_memory(error);
    if (pack->packed.size > 0 && fwrite(pack->packed.data, pack->packed.size, 1, pack->stream) != 1)
        return cannot_write(error);
    return SWARD_OK;
}

/* Writes row `z` of a layer's tiles from `band`, which holds just the samples under them. */
static sward_status put_band(pack_writer *pack, sward_channel channel, uint8_t fill, const plane *band,
                             int32_t z, sward_error *error)
{
    const size_t size = sample_size(band->type);
    uint8_t samples[TILE_MAX_BYTES];
    const plane tile = {{TILE_SIDE, TILE_SIDE}, band->type, samples};

    buffer_clear(&pack->packed);
    for (int32_t left = 0; left < band->size.width; left += TILE_SIDE) {
        const size_t used = (size_t)tile_part(left, band->size.width) * size;
        memset(samples, fill, plane_bytes(&tile));
        for (int32_t y = 0; y < band->size.height; y++)
            memcpy(plane_row(&tile, y), plane_row(band, y) + (size_t)left * size, used);
        if (!plane_is_all(&tile, fill))
            tile_pack_put(&pack->packed, &pack->compressor, (uint8_t)channel, left / TILE_SIDE, z, samples,
                          plane_bytes(&tile));
    }
    return pack_flush(pack, error);
}

static sward_status put_unchanged(pack_writer *pack, sward_channel channel, uint8_t fill, const plane *whole,
                                  sward_error *error)
{
    const plane_size size = whole->size;
    for (int32_t top = 0; top < size.height; top += TILE_SIDE) {
        const plane band = {{size.width, tile_part(top, size.height)}, whole->type, plane_row(whole, top)};
        TRY(put_band(pack, channel, fill, &band, top / TILE_SIDE, error));
    }
    return SWARD_OK;
}

static sward_status put_resampled(pack_writer *pack, sward_channel channel, uint8_t fill, const plane *whole,
                                  plane_size size, sward_error *error)
{
    const resample_filter filter = channel == SWARD_CHANNEL_PRESETS ? RESAMPLE_NEAREST : RESAMPLE_BLEND;
    resampler resampler;
    plane band = {0};
    sward_status status = resampler_init(&resampler, whole, size, filter, error);
    if (status == SWARD_OK)
        status = plane_create(&band, (plane_size){size.width, TILE_SIDE}, SAMPLE_U8, 0, error);

    for (int32_t top = 0; top < size.height && status == SWARD_OK; top += TILE_SIDE) {
        band.size.height = tile_part(top, size.height);
        for (int32_t y = 0; y < band.size.height; y++)
            resampler_row(&resampler, top + y, plane_row(&band, y));
        status = put_band(pack, channel, fill, &band, top / TILE_SIDE, error);
    }
    plane_free(&band);
    resampler_free(&resampler);
    return status;
}

sward_status pack_put_layer(pack_writer *pack, sward_channel channel, uint8_t fill, const plane *plane,
                            plane_size size, sward_error *error)
{
    report_layer(pack->report, channel, (layer_shape){size.width, size.height, plane->type, fill});
    return plane_size_equal(size, plane->size) ? put_unchanged(pack, channel, fill, plane, error)
                                               : put_resampled(pack, channel, fill, plane, size, error);
}

void pack_put_empty_layer(pack_writer *pack, sward_channel channel, uint8_t fill, plane_size size)
{
    report_layer(pack->report, channel, (layer_shape){size.width, size.height, SAMPLE_U8, fill});
}

sward_status pack_put_pages(pack_writer *pack, span content, sward_error *error)
{
    report_set(pack->report, "bytes", json_integer((json_int_t)content.size));
    for (size_t at = 0; at < content.size; at += PAGE_BYTES) {
        uint8_t page[PAGE_BYTES] = {0};
        memcpy(page, content.data + at, content.size - at < PAGE_BYTES ? content.size - at : PAGE_BYTES);
        buffer_clear(&pack->packed);
        tile_pack_put(&pack->packed, &pack->compressor, PACK_PAGES, (int32_t)(at / PAGE_BYTES), 0, page,
                      sizeof page);
        TRY(pack_flush(pack, error));
    }
    return SWARD_OK;
}

/* Where the tiles of one channel go as they are read. */
typedef struct tile_sink {
    uint8_t channel;
    sward_status (*take)(void *target, const packed_tile *tile, span samples, sward_error *error);
    void *target;
} tile_sink;

static sward_status place_tile(void *target, const packed_tile *tile, span samples, sward_error *error)
{
    const plane *plane = target;
    const size_t size = sample_size(plane->type);
    const int32_t left = tile->x * TILE_SIDE, top = tile->z * TILE_SIDE;
    if (samples.size != TILE_SAMPLES * size || left >= plane->size.width || top >= plane->size.height)
        return failure(error, SWARD_MALFORMED, "tile %u,%u of channel %u does not fit its layer", tile->x,
                       tile->z, tile->channel);
    for (int32_t y = 0; y < tile_part(top, plane->size.height); y++)
        memcpy(plane_row(plane, top + y) + (size_t)left * size, samples.data + (size_t)y * TILE_SIDE * size,
               (size_t)tile_part(left, plane->size.width) * size);
    return SWARD_OK;
}

static sward_status read_tiles(FILE *stream, tile_sink sink, compressor *compressor, buffer *samples,
                               sward_error *error)
{
    uint8_t bytes[PACKED_TILE_MAX_BYTES];
    uint32_t length;
    for (size_t got; (got = fread(&length, 1, sizeof length, stream)) > 0;) {
        if (got < sizeof length || length > sizeof bytes || fread(bytes, 1, length, stream) < length)
            return failure(error, SWARD_MALFORMED, "the tile pack is cut short or damaged");
        packed_tile tile;
        TRY(tile_pack_parse((span){bytes, length}, &tile, error));
        if (tile.channel != sink.channel)
            continue;
        TRY(tile_unpack(compressor, tile.frame, tile.hash, samples, error));
        TRY(sink.take(sink.target, &tile, buffer_span(samples), error));
    }
    return ferror(stream) ? failure(error, SWARD_IO, "cannot read it: %s", strerror(errno)) : SWARD_OK;
}

static sward_status read_pack(const char *path, tile_sink sink, sward_error *error)
{
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return failure(error, SWARD_IO, "cannot open it: %s", strerror(errno));
    compressor compressor = {0};
    buffer samples = {0};
    const sward_status status = read_tiles(stream, sink, &compressor, &samples, error);
    buffer_free(&samples);
    compressor_free(&compressor);
    fclose(stream);
    return status;
}

sward_status pack_read_layer(const char *path, sward_channel channel, plane *plane, sward_error *error)
{
    return read_pack(path, (tile_sink){(uint8_t)channel, place_tile, plane}, error);
}

static sward_status append_page(void *target, const packed_tile *tile, span samples, sward_error *error)
{
    buffer *content = target;
    if (samples.size != PAGE_BYTES || tile->x != content->size / PAGE_BYTES)
        return failure(error, SWARD_MALFORMED, "page %u of the tile pack is out of place", tile->x);
    put_bytes(content, samples.data, samples.size);
    return content->failed ? out_of_memory(error) : SWARD_OK;
}

sward_status pack_read_pages(const char *path, size_t size, buffer *content, sward_error *error)
{
    buffer_clear(content);
    TRY(read_pack(path, (tile_sink){PACK_PAGES, append_page, content}, error));
    if (content->size < size)
        return failure(error, SWARD_MALFORMED, "the tile pack has %zu bytes of pages, not %zu", content->size,
                       size);
    content->size = size;
    return SWARD_OK;
}
