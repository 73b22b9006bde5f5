/* TGA, through stb_image.
 *
 * stb takes missing bytes for zeros, ignores right-to-left rows, and hides a palette's indices. So the
 * header, the palette and the length are dealt with here, and stb is shown a plain header in front of the
 * pixels. */
#include "importer/formats/readers.h"

#include <limits.h>
#include <stb_image.h>
#include <string.h>

#define HEADER_BYTES 18

enum {
    TYPE_INDEXED = 1,
    TYPE_COLOUR = 2,
    TYPE_GREY = 3,
    TYPE_RUN_LENGTH = 8, /* added to one of the others */

    DESCRIPTOR_ALPHA_BITS = 0x0f,
    DESCRIPTOR_RIGHT_TO_LEFT = 0x10,
    DESCRIPTOR_INTERLEAVED = 0xc0
};

typedef struct tga_header {
    uint8_t type; /* without TYPE_RUN_LENGTH */
    bool run_length;
    uint16_t first_colour, colour_count;
    uint8_t colour_bits;
    uint16_t width, height;
    uint8_t pixel_bits, descriptor;
    span colours;
} tga_header;

static tga_header take_header(reader *in)
{
    tga_header header;
    const uint8_t comment_size = take_u8(in), has_palette = take_u8(in), type = take_u8(in);
    header.type = type & (uint8_t)~TYPE_RUN_LENGTH;
    header.run_length = type & TYPE_RUN_LENGTH;
    header.first_colour = take_u16(in);
    header.colour_count = take_u16(in);
    header.colour_bits = take_u8(in);
    take_u32(in); /* a place on the screen */
    header.width = take_u16(in);
    header.height = take_u16(in);
    header.pixel_bits = take_u8(in);
    header.descriptor = take_u8(in);
    take_bytes(in, comment_size);
    header.colours = take_bytes(in, has_palette ? header.colour_count * ((header.colour_bits + 7U) / 8) : 0);
    return header;
}

static bool is_readable(const tga_header *header)
{
    const unsigned bits = header->pixel_bits;
    if (header->descriptor & DESCRIPTOR_INTERLEAVED)
        return false;
    if (header->type == TYPE_INDEXED)
        return bits == 8 && (header->colour_bits == 24 || header->colour_bits == 32) &&
               header->colours.size > 0 && header->first_colour + header->colour_count <= 256;
    if (header->type == TYPE_GREY)
        return bits == 8 || bits == 16;
    return header->type == TYPE_COLOUR && (bits == 15 || bits == 16 || bits == 24 || bits == 32);
}

static void skip_pixels(reader *in, const tga_header *header)
{
    const size_t pixel_size = (header->pixel_bits + 7U) / 8, count = (size_t)header->width * header->height;
    if (!header->run_length) {
        take_bytes(in, count * pixel_size);
        return;
    }
    for (size_t done = 0; done < count && !in->failed;) {
        const uint8_t packet = take_u8(in);
        const size_t length = (packet & 0x7fU) + 1;
        take_bytes(in, (packet & 0x80 ? 1 : length) * pixel_size);
        done += length;
    }
}

static void read_palette(const tga_header *header, colour_table *palette)
{
    palette->count = (unsigned)header->first_colour + header->colour_count;
    palette->has_alpha = header->colour_bits == 32;
    reader in = reader_of(header->colours);
    for (unsigned i = header->first_colour; i < palette->count; i++) {
        palette->colours[i][BLUE] = take_u8(&in);
        palette->colours[i][GREEN] = take_u8(&in);
        palette->colours[i][RED] = take_u8(&in);
        palette->colours[i][ALPHA] = palette->has_alpha ? take_u8(&in) : UINT8_MAX;
    }
}

/* Moves the header up to the pixels, over any comment and palette, and calls indices grey. */
static uint8_t *write_plain_header(uint8_t *file, size_t pixels_at, const tga_header *header)
{
    uint8_t *plain = memmove(file + pixels_at - HEADER_BYTES, file, HEADER_BYTES);
    memset(plain, 0, 8);
    plain[2] =
        (header->type == TYPE_COLOUR ? TYPE_COLOUR : TYPE_GREY) | (header->run_length ? TYPE_RUN_LENGTH : 0);
    return plain;
}

static sward_status put_pixels(const tga_header *header, const uint8_t *pixels, unsigned channels,
                               image *image, sward_error *error)
{
    const int32_t width = header->width;
    const bool mirrored = header->descriptor & DESCRIPTOR_RIGHT_TO_LEFT;
    TRY(image_create(image, width, header->height, SAMPLE_U8, channels, error));
    image_describe(image, "TGA", header->type == TYPE_COLOUR && header->pixel_bits <= 16 ? 5 : 8, "");
    for (int32_t y = 0; y < header->height; y++, pixels += (size_t)width * channels)
        TRY(image_put_pixels(
            image, (pixel_run){mirrored ? width - 1 : 0, y, mirrored ? -1 : 1, width, pixels, channels},
            error));
    return SWARD_OK;
}

sward_status read_tga(source *source, image *image, report *report, sward_error *error)
{
    reader in = reader_of(buffer_span(&source->bytes));
    const tga_header header = take_header(&in);
    if (in.failed)
        return damaged_file(error, "TGA", "it ends too soon");
    if (!is_readable(&header))
        return failure(
            error, SWARD_UNSUPPORTED,
            "it is not a TGA, or is a rare kind (type %u, %u bits); save it as a 24- or 32-bit TGA, "
            "or as a PNG",
            header.type, header.pixel_bits);
    TRY(image_check_size(header.width, header.height, error));

    const size_t pixels_at = source->bytes.size - in.left;
    skip_pixels(&in, &header);
    const size_t size = HEADER_BYTES + source->bytes.size - in.left - pixels_at;
    if (in.failed || size > INT_MAX)
        return damaged_file(error, "TGA", "it ends too soon");
    if (header.type == TYPE_INDEXED)
        read_palette(&header, &image->palette);
    if (header.pixel_bits == 32 && !(header.descriptor & DESCRIPTOR_ALPHA_BITS))
        report_warning(report,
                       "its pixels have a fourth byte that its header does not explain, and it was read "
                       "as alpha; save it with 24 bits if it has none");

    int width, height, channels;
    uint8_t *pixels = stbi_load_from_memory(write_plain_header(source->bytes.data, pixels_at, &header),
                                            (int)size, &width, &height, &channels, 0);
    buffer_free(&source->bytes);
    if (!pixels)
        return out_of_memory(error); /* every other cause was ruled out above */
    const sward_status status = put_pixels(&header, pixels, (unsigned)channels, image, error);
    stbi_image_free(pixels);
    return status;
}
