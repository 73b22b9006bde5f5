/* PNG, through libpng, a row at a time. */
#include "importer/formats/readers.h"

#include <png.h>
#include <stdlib.h>

typedef struct png_reading {
    png_structp png;
    png_infop info;
    uint8_t *row;
    bool starved; /* an allocation failed */
    char complaint[128];
} png_reading;

static void on_error(png_structp png, png_const_charp message)
{
    png_reading *reading = png_get_error_ptr(png);
    snprintf(reading->complaint, sizeof reading->complaint, "%s", message);
    png_longjmp(png, 1);
}

/* Warnings are about chunks that do not bear on the samples. */
static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static png_voidp allocate(png_structp png, png_alloc_size_t size)
{
    png_reading *reading = png_get_mem_ptr(png);
    void *memory = malloc(size);
    reading->starved |= !memory;
    return memory;
}

static void read_palette(const png_reading *reading, colour_table *palette)
{
    png_colorp colours = NULL;
    png_bytep alphas = NULL;
    int count = 0, alpha_count = 0;
    png_get_PLTE(reading->png, reading->info, &colours, &count);
    png_get_tRNS(reading->png, reading->info, &alphas, &alpha_count, NULL);
    palette->count = (unsigned)count;
    palette->has_alpha = alpha_count > 0;
    for (int i = 0; i < count; i++) {
        palette->colours[i][RED] = colours[i].red;
        palette->colours[i][GREEN] = colours[i].green;
        palette->colours[i][BLUE] = colours[i].blue;
        palette->colours[i][ALPHA] = i < alpha_count ? alphas[i] : UINT8_MAX;
    }
}

static sward_status read_header(png_reading *reading, image *image, sward_error *error)
{
    png_structp png = reading->png;
    png_infop info = reading->info;
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);         /* ours has the better message */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* skips gamma, profiles and text */
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_DEFAULT);
    png_read_info(png, info);
    const png_uint_32 width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    TRY(image_check_size(width, height, error));

    const unsigned bits = png_get_bit_depth(png, info);
    if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE) {
        read_palette(reading, &image->palette);
        png_set_packing(png);
    } else {
        png_set_expand(png); /* shallow greys to bytes, and a transparent colour to alpha */
        png_set_swap(png);
    }
    png_read_update_info(png, info);

    TRY(image_create(image, width, height, bits == 16 ? SAMPLE_U16 : SAMPLE_U8, png_get_channels(png, info),
                     error));
    image_describe(image, "PNG", bits, "");
    reading->row = malloc(png_get_rowbytes(png, info));
    return reading->row ? SWARD_OK : out_of_memory(error);
}

/* Reads the pixels from `left`, `top` onward that lie a multiple of the steps apart. */
static sward_status read_pass(png_reading *reading, image *image, int32_t left, int32_t top, int32_t x_step,
                              int32_t y_step, sward_error *error)
{
    const plane_size size = image_size(image);
    const int32_t count = (size.width - left + x_step - 1) / x_step;
    for (int32_t y = top; y < size.height && count > 0; y += y_step) {
        png_read_row(reading->png, reading->row, NULL);
        TRY(image_put_pixels(image, (pixel_run){left, y, x_step, count, reading->row, image->channels},
                             error));
    }
    return SWARD_OK;
}

static sward_status read_image(png_reading *reading, image *image, sward_error *error)
{
    TRY(read_header(reading, image, error));
    if (png_get_interlace_type(reading->png, reading->info) == PNG_INTERLACE_NONE)
        TRY(read_pass(reading, image, 0, 0, 1, 1, error));
    else
        for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; pass++)
            TRY(read_pass(reading, image, PNG_PASS_START_COL(pass), PNG_PASS_START_ROW(pass),
                          PNG_PASS_COL_OFFSET(pass), PNG_PASS_ROW_OFFSET(pass), error));
    png_read_end(reading->png, NULL);
    return SWARD_OK;
}

/* Where libpng's errors land. All that changes after the setjmp lives in the caller. */
static sward_status read_guarded(png_reading *reading, FILE *stream, image *image, sward_error *error)
{
    if (!reading->info)
        return out_of_memory(error);
    if (setjmp(png_jmpbuf(reading->png))) {
        if (reading->starved)
            return out_of_memory(error);
        return damaged_file(error, "PNG", feof(stream) ? "it ends too soon" : reading->complaint);
    }
    png_init_io(reading->png, stream);
    return read_image(reading, image, error);
}

sward_status read_png(source *source, image *image, report *report, sward_error *error)
{
    (void)report;
    png_reading reading = {0};
    reading.png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &reading, on_error, on_warning, &reading,
                                           allocate, NULL);
    reading.info = png_create_info_struct(reading.png);
    const sward_status status = read_guarded(&reading, source->stream, image, error);
    png_destroy_read_struct(&reading.png, &reading.info, NULL);
    free(reading.row);
    return status;
}
