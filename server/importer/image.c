#include "importer/image.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const component_letters[] = {"r", "g", "b", "a", NULL};

sward_status image_check_size(int64_t width, int64_t height, sward_error *error)
{
    if (width < 1 || height < 1)
        return failure(error, SWARD_MALFORMED,
                       "its header gives a size of %" PRId64 " x %" PRId64 "; export it again", width,
                       height);
    if (width > LAYER_MAX_SIDE || height > LAYER_MAX_SIDE)
        return failure(error, SWARD_TOO_LARGE,
                       "it is %" PRId64 " x %" PRId64 ", and the limit is %d on a side; "
                       "scale it down, or split it over several terrains",
                       width, height, LAYER_MAX_SIDE);
    return SWARD_OK;
}

sward_status image_create(image *image, int64_t width, int64_t height, sample_type type, unsigned channels,
                          sward_error *error)
{
    TRY(image_check_size(width, height, error));
    image->channels = channels;
    return plane_create(&image->planes[RED], (plane_size){(int32_t)width, (int32_t)height}, type, 0, error);
}

void image_free(image *image)
{
    for (component c = RED; c < COMPONENT_COUNT; c++)
        plane_free(&image->planes[c]);
}

void image_describe(image *image, const char *container, unsigned bits, const char *number)
{
    static const char *const layouts[] = {"grey", "grey and alpha", "RGB", "RGBA"};
    snprintf(image->format, sizeof image->format, "%s, %u-bit %s%s%s", container, bits, number,
             *number ? " " : "", image->palette.count ? "palette" : layouts[image->channels - 1]);
}

/* memcpy and memcmp for one sample, with sizes that the compiler can see. */
static inline void sample_copy(uint8_t *to, const uint8_t *from, size_t size)
{
    if (size == 1)
        *to = *from;
    else if (size == 2)
        memcpy(to, from, 2);
    else
        memcpy(to, from, 4);
}

static inline bool sample_equal(const uint8_t *a, const uint8_t *b, size_t size)
{
    return size == 1 ? *a == *b : size == 2 ? memcmp(a, b, 2) == 0 : memcmp(a, b, 4) == 0;
}

static const uint8_t *opaque_sample(sample_type type)
{
    static const uint8_t samples[SAMPLE_TYPE_COUNT][4] = {
        [SAMPLE_U8] = {0xff},
        [SAMPLE_U16] = {0xff, 0xff},
        [SAMPLE_I16] = {0xff, 0x7f},
        [SAMPLE_F32] = {0x00, 0x00, 0x80, 0x3f},
    };
    return samples[type];
}

/* Whether `run` holds only what a component without a plane is taken to hold. */
static bool run_is_implied(const image *image, component component, pixel_run run)
{
    const plane *red = &image->planes[RED];
    const size_t size = sample_size(red->type);
    const uint8_t *row = plane_row(red, run.y);
    for (int32_t i = 0; i < run.count; i++) {
        const uint8_t *implied =
            component == ALPHA ? opaque_sample(red->type) : row + (size_t)(run.x + i * run.step) * size;
        if (!sample_equal(run.samples + (size_t)i * run.stride * size, implied, size))
            return false;
    }
    return true;
}

/* Gives a component a plane that holds what was implied until now. */
static sward_status separate(image *image, component component, sward_error *error)
{
    const plane *red = &image->planes[RED];
    plane *own = &image->planes[component];
    TRY(plane_create(own, red->size, red->type, 0, error));
    const size_t size = sample_size(red->type), bytes = plane_bytes(red);
    if (component == ALPHA)
        for (size_t at = 0; at < bytes; at += size)
            sample_copy(own->samples + at, opaque_sample(red->type), size);
    else
        memcpy(own->samples, red->samples, bytes);
    return SWARD_OK;
}

sward_status image_put_channel(image *image, unsigned channel, pixel_run run, sward_error *error)
{
    const component component = image->channels == 2 && channel == 1 ? ALPHA : channel;
    const plane *plane = &image->planes[component];
    if (!plane->samples) {
        if (run_is_implied(image, component, run))
            return SWARD_OK;
        TRY(separate(image, component, error));
    }

    const size_t size = sample_size(plane->type);
    uint8_t *row = plane_row(plane, run.y);
    if (run.step == 1 && run.stride == 1)
        memcpy(row + (size_t)run.x * size, run.samples, (size_t)run.count * size);
    else
        for (int32_t i = 0; i < run.count; i++)
            sample_copy(row + (size_t)(run.x + i * run.step) * size,
                        run.samples + (size_t)i * run.stride * size, size);
    return SWARD_OK;
}

sward_status image_put_pixels(image *image, pixel_run run, sward_error *error)
{
    for (unsigned channel = 0; channel < image->channels; channel++) {
        TRY(image_put_channel(image, channel, run, error));
        run.samples += sample_size(image->planes[RED].type);
    }
    return SWARD_OK;
}

static sward_status colour_row(image *image, int32_t y, uint8_t *pixels, sward_error *error)
{
    const colour_table *palette = &image->palette;
    const uint8_t *indices = plane_row(&image->planes[RED], y);
    const int32_t width = image_size(image).width;
    for (int32_t x = 0; x < width; x++) {
        if (indices[x] >= palette->count)
            return failure(error, SWARD_MALFORMED,
                           "pixel %d,%d uses colour %u of a palette of %u; export it again", x, y, indices[x],
                           palette->count);
        memcpy(pixels + (size_t)x * COMPONENT_COUNT, palette->colours[indices[x]], COMPONENT_COUNT);
    }
    return image_put_pixels(image, (pixel_run){0, y, 1, width, pixels, COMPONENT_COUNT}, error);
}

sward_status image_apply_palette(image *image, sward_error *error)
{
    if (image->palette.count == 0)
        return SWARD_OK;
    uint8_t *pixels = calloc((size_t)image_size(image).width, COMPONENT_COUNT);
    if (!pixels)
        return out_of_memory(error);

    image->channels = image->palette.has_alpha ? 4 : 3;
    sward_status status = SWARD_OK;
    for (int32_t y = 0; y < image_size(image).height && status == SWARD_OK; y++)
        status = colour_row(image, y, pixels, error);
    image->palette.count = 0;
    free(pixels);
    return status;
}

float survey_narrow(survey *survey, double value)
{
    if (fabs(value) > FLT_MAX)
        return value < 0 ? -INFINITY : INFINITY;
    const float narrow = (float)value;
    const double lost = fabs(value - narrow);
    if (lost > survey->worst_rounding && !(survey->has_nodata && value == survey->nodata))
        survey->worst_rounding = lost;
    return narrow;
}

void survey_offer_nodata(survey *survey, double nodata)
{
    if (!survey->has_nodata)
        survey->nodata = nodata;
    survey->has_nodata = true;
}
