/* TIFF and BigTIFF, through libtiff, a row or a tile at a time. Its RGBA interface would premultiply and cut
 * samples to 8 bits, so they are taken as stored. */
#include "importer/formats/readers.h"

#include "importer/formats/geotiff.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct tiff_layout {
    uint32_t width, height;
    uint32_t block_width, block_height; /* of a tile, or of one row */
    uint16_t bits, number, bands, planar, photometric, orientation;
} tiff_layout;

typedef struct tiff_reading {
    TIFF *tiff;
    tiff_layout layout;
    bool inverted;      /* 0 is white */
    uint8_t *block;     /* as stored */
    uint8_t *converted; /* one row of a block, in the image's type; NULL if it is stored that way */
    bool starved;       /* an allocation failed */
    bool cut_short;     /* a tag lies past the end of the file */
    char complaint[160];
} tiff_reading;

PRINTF_LIKE(4, 0)
static int on_error(TIFF *tiff, void *context, const char *module, const char *format, va_list arguments)
{
    (void)tiff;
    (void)module;
    tiff_reading *reading = context;
    reading->starved |= errno == ENOMEM;
    if (!reading->complaint[0])
        vsnprintf(reading->complaint, sizeof reading->complaint, format, arguments);
    return 1;
}

/* libtiff only warns of a tag that it cannot read, though it may be the one that marks the holes. */
static int on_warning(TIFF *tiff, void *context, const char *module, const char *format, va_list arguments)
{
    (void)tiff;
    (void)module;
    (void)arguments;
    tiff_reading *reading = context;
    reading->cut_short |= strstr(format, "IO error") != NULL;
    return 1;
}

static sward_status tiff_failure(const tiff_reading *reading, sward_error *error)
{
    if (reading->starved)
        return out_of_memory(error);
    return damaged_file(error, "TIFF", reading->complaint[0] ? reading->complaint : "it ends too soon");
}

static tiff_layout get_layout(TIFF *tiff)
{
    tiff_layout layout = {.block_height = 1, .photometric = PHOTOMETRIC_MINISBLACK};
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &layout.width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &layout.height);
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &layout.photometric);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &layout.bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &layout.number);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &layout.bands);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &layout.planar);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_ORIENTATION, &layout.orientation);
    layout.block_width = layout.width;
    if (TIFFIsTiled(tiff)) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &layout.block_width);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &layout.block_height);
    }
    if (layout.number == SAMPLEFORMAT_VOID)
        layout.number = SAMPLEFORMAT_UINT;
    return layout;
}

static sward_status accept_compression(TIFF *tiff, tiff_layout *layout, report *report, sward_error *error)
{
    uint16_t compression = COMPRESSION_NONE;
    TIFFGetField(tiff, TIFFTAG_COMPRESSION, &compression);
    if (!TIFFIsCODECConfigured(compression))
        return failure(error, SWARD_UNSUPPORTED,
                       "its compression (number %u) cannot be read; save it with LZW, ZIP or none",
                       compression);
    if (compression != COMPRESSION_JPEG)
        return SWARD_OK;
    report_warning(report, "it is JPEG-compressed, which alters values; LZW or ZIP would keep them exact");
    if (layout->photometric == PHOTOMETRIC_YCBCR && layout->planar == PLANARCONFIG_CONTIG &&
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB))
        layout->photometric = PHOTOMETRIC_RGB;
    return SWARD_OK;
}

static sward_status check_layout(const tiff_layout *layout, sward_error *error)
{
    const unsigned bits = layout->bits;
    TRY(image_check_size(layout->width, layout->height, error));
    if (layout->block_width == 0 || layout->block_width > 2 * LAYER_MAX_SIDE || layout->block_height == 0 ||
        layout->block_height > 2 * LAYER_MAX_SIDE || layout->bands == 0)
        return damaged_file(error, "TIFF", "its tiles have an impossible size");
    if (layout->photometric > PHOTOMETRIC_PALETTE)
        return failure(error, SWARD_UNSUPPORTED,
                       "its colours are CMYK, Lab or another kind that is not data; save it as grey or RGB");
    if (layout->orientation > ORIENTATION_BOTLEFT)
        return failure(error, SWARD_UNSUPPORTED,
                       "its orientation tag turns it on its side; apply the rotation, and save it again");

    const unsigned least_bits = layout->number == SAMPLEFORMAT_UINT  ? 1
                                : layout->number == SAMPLEFORMAT_INT ? 8
                                                                     : 16;
    const bool indexed = layout->photometric == PHOTOMETRIC_PALETTE;
    if (layout->number > SAMPLEFORMAT_IEEEFP || bits < least_bits || bits > 64 || (bits & (bits - 1)) ||
        (indexed && (bits > 8 || least_bits > 1 || layout->bands > 1)))
        return failure(error, SWARD_UNSUPPORTED,
                       "its %u-bit samples are of a kind that cannot be read; save it with 8- or 16-bit "
                       "integers, or 32-bit floats",
                       bits);
    return SWARD_OK;
}

static void read_palette(TIFF *tiff, unsigned bits, colour_table *palette)
{
    uint16_t *levels[3];
    if (!TIFFGetField(tiff, TIFFTAG_COLORMAP, &levels[RED], &levels[GREEN], &levels[BLUE]))
        return;
    palette->count = 1U << bits;
    for (unsigned i = 0; i < palette->count; i++)
        for (component c = RED; c <= BLUE; c++)
            palette->colours[i][c] = (uint8_t)(levels[c][i] >> 8);
}

static sample_type type_for(const tiff_layout *layout)
{
    if (layout->number == SAMPLEFORMAT_UINT && layout->bits <= 16)
        return layout->bits == 16 ? SAMPLE_U16 : SAMPLE_U8;
    return layout->number == SAMPLEFORMAT_INT && layout->bits == 16 ? SAMPLE_I16 : SAMPLE_F32;
}

static sward_status begin_image(tiff_reading *reading, image *image, report *report, sward_error *error)
{
    static const char *const numbers[] = {
        [SAMPLEFORMAT_UINT] = "", [SAMPLEFORMAT_INT] = "signed", [SAMPLEFORMAT_IEEEFP] = "float"};
    const tiff_layout *layout = &reading->layout;
    const sample_type type = type_for(layout);
    survey *survey = &image->survey;
    geotiff_survey(reading->tiff, survey, report);
    if (type == SAMPLE_F32 && layout->number != SAMPLEFORMAT_IEEEFP) {
        survey->integer_low = layout->number == SAMPLEFORMAT_INT ? -ldexp(1, layout->bits - 1) : 0;
        survey->integer_high = survey->integer_low + ldexp(1, layout->bits) - 1;
    }
    if (layout->photometric == PHOTOMETRIC_PALETTE)
        read_palette(reading->tiff, layout->bits, &image->palette);

    reading->inverted = layout->photometric == PHOTOMETRIC_MINISWHITE && layout->bands == 1 &&
                        (type == SAMPLE_U8 || type == SAMPLE_U16) && !survey->in_metres;
    if (reading->inverted && layout->bits > 1)
        report_warning(report, "it stores white as 0, and was read as it looks, with white the highest");
    if (layout->bands > COMPONENT_COUNT)
        report_warning(report, "it has %u channels, and only the first four were read", layout->bands);

    const unsigned channels = layout->bands < COMPONENT_COUNT ? layout->bands : COMPONENT_COUNT;
    TRY(image_create(image, layout->width, layout->height, type, channels, error));
    image_describe(image, survey->in_metres ? "GeoTIFF" : "TIFF", layout->bits, numbers[layout->number]);
    return SWARD_OK;
}

static double half_value(uint64_t half)
{
    const int exponent = half >> 10 & 0x1f, fraction = half & 0x3ff;
    const double magnitude = exponent == 0   ? ldexp(fraction, -24)
                             : exponent < 31 ? ldexp(fraction + 1024, exponent - 25)
                             : fraction      ? NAN
                                             : INFINITY;
    return half & 0x8000 ? -magnitude : magnitude;
}

/* A sample of a type that no layer has. */
static double wide_value(const tiff_layout *layout, const uint8_t *sample)
{
    union {
        uint64_t bits;
        int64_t integer;
        double real;
    } word = {0};
    memcpy(&word, sample, layout->bits / 8U);
    if (layout->number == SAMPLEFORMAT_IEEEFP)
        return layout->bits == 16 ? half_value(word.bits) : word.real;
    if (layout->number == SAMPLEFORMAT_UINT)
        return (double)word.bits;
    const uint64_t sign = UINT64_C(1) << (layout->bits - 1);
    word.bits = (word.bits ^ sign) - sign;
    return (double)word.integer;
}

/* `count` samples of a row, in the image's type. */
static const uint8_t *convert(const tiff_reading *reading, const uint8_t *stored, size_t count, image *image)
{
    uint8_t *out = reading->converted;
    if (!out)
        return stored;

    const unsigned bits = reading->layout.bits;
    const uint8_t inversion = reading->inverted ? UINT8_MAX : 0;
    if (image->planes[RED].type == SAMPLE_F32) {
        for (size_t i = 0; i < count; i++) {
            const float value =
                survey_narrow(&image->survey, wide_value(&reading->layout, stored + i * bits / 8));
            memcpy(out + i * sizeof value, &value, sizeof value);
        }
    } else if (bits < 8) {
        const unsigned most = (1U << bits) - 1, scale = image->palette.count ? 1 : UINT8_MAX / most;
        for (size_t i = 0, bit = 0; i < count; i++, bit += bits) {
            const unsigned byte = stored[bit / 8] ^ inversion;
            out[i] = (uint8_t)((byte >> (8 - bits - bit % 8) & most) * scale);
        }
    } else {
        for (size_t i = 0; i < count * bits / 8; i++)
            out[i] = stored[i] ^ inversion;
    }
    return out;
}

/* A sparse GeoTIFF leaves out the blocks that hold nothing but its no-data value, or 0 if it has none. */
static bool is_left_out(TIFF *tiff, uint32_t left, uint32_t top, uint16_t band)
{
    const uint32_t block =
        TIFFIsTiled(tiff) ? TIFFComputeTile(tiff, left, top, 0, band) : TIFFComputeStrip(tiff, top, band);
    int failed = 0;
    return TIFFGetStrileByteCountWithErr(tiff, block, &failed) == 0 && !failed;
}

static void nodata_sample(const image *image, uint8_t sample[sizeof(float)])
{
    survey scratch = {0};
    const float value = survey_narrow(&scratch, image->survey.nodata);
    const int32_t integer = fabsf(value) <= UINT16_MAX ? (int32_t)value : 0;
    memcpy(sample, image->planes[RED].type == SAMPLE_F32 ? (const void *)&value : &integer, sizeof value);
}

/* Reads the block at `left`, `top`: every band of it, or just `band` if they are stored apart. */
static sward_status read_block(tiff_reading *reading, uint32_t left, uint32_t top, uint16_t band,
                               image *image, sward_error *error)
{
    TIFF *tiff = reading->tiff;
    const tiff_layout *layout = &reading->layout;
    const bool left_out = image->survey.in_metres && layout->bands == 1 && is_left_out(tiff, left, top, band);
    uint8_t nodata[sizeof(float)];
    if (left_out)
        nodata_sample(image, nodata);
    else if ((TIFFIsTiled(tiff) ? TIFFReadTile(tiff, reading->block, left, top, 0, band)
                                : TIFFReadScanline(tiff, reading->block, top, band)) < 0)
        return tiff_failure(reading, error);

    const bool apart = layout->planar == PLANARCONFIG_SEPARATE;
    const bool mirrored =
        layout->orientation == ORIENTATION_TOPRIGHT || layout->orientation == ORIENTATION_BOTRIGHT;
    const bool upturned = layout->orientation >= ORIENTATION_BOTRIGHT;
    pixel_run run = {
        .x = (int32_t)(mirrored ? layout->width - 1 - left : left),
        .step = mirrored ? -1 : 1,
        .count = (int32_t)(layout->width - left < layout->block_width ? layout->width - left
                                                                      : layout->block_width),
        .stride = left_out ? 0
                  : apart  ? 1
                           : layout->bands,
    };
    const size_t row_bytes = (layout->block_width * run.stride * layout->bits + 7) / 8;
    for (uint32_t y = top; y < top + layout->block_height && y < layout->height; y++) {
        run.y = (int32_t)(upturned ? layout->height - 1 - y : y);
        const uint8_t *stored = reading->block + (y - top) * row_bytes;
        run.samples = left_out ? nodata : convert(reading, stored, (size_t)run.count * run.stride, image);
        TRY(apart ? image_put_channel(image, band, run, error) : image_put_pixels(image, run, error));
    }
    return SWARD_OK;
}

static sward_status read_blocks(tiff_reading *reading, image *image, sward_error *error)
{
    const tiff_layout *layout = &reading->layout;
    const bool apart = layout->planar == PLANARCONFIG_SEPARATE;
    const size_t size = sample_size(image->planes[RED].type);
    const size_t row_samples = (size_t)layout->block_width * (apart ? 1 : layout->bands);
    const bool as_stored = layout->bits == size * 8 && image->survey.integer_high == 0 && !reading->inverted;
    reading->block = calloc(layout->block_height, (row_samples * layout->bits + 7) / 8);
    reading->converted = as_stored ? NULL : calloc(row_samples, size);
    if (!reading->block || (!as_stored && !reading->converted))
        return out_of_memory(error);

    const uint16_t passes = apart ? (uint16_t)image->channels : 1;
    for (uint16_t band = 0; band < passes; band++)
        for (uint32_t top = 0; top < layout->height; top += layout->block_height)
            for (uint32_t left = 0; left < layout->width; left += layout->block_width)
                TRY(read_block(reading, left, top, band, image, error));
    return SWARD_OK;
}

/* Overviews of the first image do not count. */
static bool has_another_image(TIFF *tiff)
{
    while (TIFFReadDirectory(tiff)) {
        uint32_t kind = 0;
        TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &kind);
        if (!(kind & FILETYPE_REDUCEDIMAGE))
            return true;
    }
    return false;
}

static sward_status read_image(tiff_reading *reading, image *image, report *report, sward_error *error)
{
    if (!reading->tiff || reading->cut_short)
        return tiff_failure(reading, error);
    reading->layout = get_layout(reading->tiff);
    TRY(accept_compression(reading->tiff, &reading->layout, report, error));
    TRY(check_layout(&reading->layout, error));
    TRY(begin_image(reading, image, report, error));
    TRY(read_blocks(reading, image, error));
    if (has_another_image(reading->tiff))
        report_warning(report, "it holds several images, and only the first was read");
    return SWARD_OK;
}

sward_status read_tiff(source *source, image *image, report *report, sward_error *error)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return out_of_memory(error);
    tiff_reading reading = {0};
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, &reading);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, &reading);
    const int file = fileno(source->stream);
    lseek(file, 0, SEEK_SET);
    errno = 0;
    /* "m" keeps it from mapping the file, which would count against our memory. */
    reading.tiff = TIFFFdOpenExt(file, "TIFF", "rm", options);
    TIFFOpenOptionsFree(options);

    const sward_status status = read_image(&reading, image, report, error);
    if (reading.tiff)
        TIFFCleanup(reading.tiff); /* unlike TIFFClose, leaves the file open */
    free(reading.block);
    free(reading.converted);
    return status;
}
