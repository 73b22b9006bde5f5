/* The readers of heights that use no library. */
#include "fuzz/targets.h"
#include "importer/formats/readers.h"

enum {
    RAW,
    R16,
    R32,
    HGT,
    ASCII_GRID,
    TGA
};

static const struct {
    const char *extension;
    format_reader *read;
} readers[] = {
    [RAW] = {"raw", read_raw}, [R16] = {"r16", read_raw},
    [R32] = {"r32", read_raw}, [ASCII_GRID] = {"asc", read_ascii_grid},
    [HGT] = {"hgt", read_hgt}, [TGA] = {"tga", read_tga},
};

/* An input is the reader, the user's hints (width, height, type, byte order; 0 for none), and the file. */
static bool run_heights(span input)
{
    reader in = reader_of(input);
    const size_t which = take_u8(&in) % COUNT_OF(readers);
    const uint8_t width = take_u8(&in), height = take_u8(&in), type = take_u8(&in) % 4,
                  order = take_u8(&in) % 3;
    static const sample_type types[] = {SAMPLE_U8, SAMPLE_U8, SAMPLE_U16, SAMPLE_F32};
    source source = {.extension = readers[which].extension,
                     .hints = {.type = {type > 0, types[type]}, .order = {order > 0, order == 2}}};
    if (width > 0 && height > 0)
        source.hints.size = (plane_size){width, height};
    const span file = take_rest(&in);
    if (file.size == 0)
        return false;

    /* Exactly as long as the file, so that a sanitizer sees any read past its end. */
    source.bytes = (buffer){.data = malloc(file.size), .size = file.size, .capacity = file.size};
    memcpy(source.bytes.data, file.data, file.size);
    image image = {0};
    report report = report_create();
    sward_error error;
    const bool read = accepted(readers[which].read(&source, &image, &report, &error), &error);
    if (read) {
        const plane *first = &image.planes[RED];
        promise(first->size.width > 0 && first->size.height > 0);
        hash_bytes(first->samples, plane_count(first) * sample_size(first->type));
    }
    report_free(&report);
    image_free(&image);
    buffer_free(&source.bytes);
    return read;
}

static buffer *seed_for(shelf *seeds, int which)
{
    buffer *seed = new_seed(seeds);
    put_bytes(seed, (const uint8_t[]){(uint8_t)which, 0, 0, 0, 0}, 5);
    return seed;
}

static void sow_heights(shelf *seeds)
{
    static const char *const grids[] = {"ncols 3\nnrows 2\nxllcorner 10\nyllcorner 20\ncellsize "
                                        "2.5\nNODATA_value -9999\n1 2.5 -9999\n4e1 5 6\n",
                                        "\xef\xbb\xbfNCOLS 2\r\nNROWS 2\r\nXLLCENTER 0\r\nYLLCENTER 0\r\nDX "
                                        "1\r\nDY 2\r\n\r\n1 nan\r\n-3 .5\r\n"};
    for (size_t i = 0; i < COUNT_OF(grids); i++)
        put_bytes(seed_for(seeds, ASCII_GRID), grids[i], strlen(grids[i]));
    for (int which = RAW; which < ASCII_GRID; which++) {
        buffer *seed = seed_for(seeds, which);
        for (uint16_t i = 0; i < 81; i++)
            which == R32 ? put_bytes(seed, &(float){(float)i / 81}, sizeof(float))
                         : put_u16(seed, (uint16_t)(i * 90));
    }
    static const uint8_t plain[] = {0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 0, 8, 0, 1, 2, 3, 4};
    static const uint8_t packed[] = {0, 0, 10, 0,  0,  0,    0, 0, 0, 0, 0, 0, 2,
                                     0, 2, 0,  24, 32, 0x82, 1, 2, 3, 0, 4, 5, 6};
    put_bytes(seed_for(seeds, TGA), plain, sizeof plain);
    put_bytes(seed_for(seeds, TGA), packed, sizeof packed);
}

const fuzz_target fuzz_heights = {"heights", run_heights, sow_heights};
