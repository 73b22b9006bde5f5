/* An image: the samples of one file, with no gamma, profile or premultiplication applied.
 *
 * Heightmaps and masks are often saved as opaque RGBA with three equal colours. So green and blue get planes
 * of their own only once they differ from red, and alpha only once it is not opaque: such a file costs no
 * more than a grey one, and whether an image is grey is known without looking at it again. */
#ifndef SWARD_IMPORTER_IMAGE_H
#define SWARD_IMPORTER_IMAGE_H

#include "importer/plane.h"

typedef enum component {
    RED, /* or grey */
    GREEN,
    BLUE,
    ALPHA,
    COMPONENT_COUNT
} component;

/* "r", "g", "b", "a", NULL. */
extern const char *const component_letters[];

typedef struct colour_table {
    unsigned count; /* 0 unless the samples are indices */
    bool has_alpha;
    uint8_t colours[256][COMPONENT_COUNT];
} colour_table;

/* What a file says about its samples as heights. */
typedef struct survey {
    bool in_metres; /* even if they are unsigned integers */
    bool has_nodata;
    double nodata;
    double cell_x_m, cell_z_m;        /* 0 if unknown */
    double integer_low, integer_high; /* the span of an integer type that is held as f32; else both 0 */
    double worst_rounding;            /* the most that a sample lost in becoming f32 */
} survey;

/* Zeroed is empty. */
typedef struct image {
    char format[64];   /* for people: "PNG, 16-bit grey" */
    unsigned channels; /* in the file: grey, grey and alpha, RGB or RGBA */
    plane planes[COMPONENT_COUNT];
    colour_table palette;
    survey survey;
} image;

/* Samples of one row, for columns x, x + step, x + 2 * step and so on. */
typedef struct pixel_run {
    int32_t x, y, step, count;
    const uint8_t *samples; /* of the image's type, in this machine's byte order */
    size_t stride;          /* samples from one pixel to the next */
} pixel_run;

/* Refuses an empty image, and one with a side past LAYER_MAX_SIDE. */
sward_status image_check_size(int64_t width, int64_t height, sward_error *error);

/* Checks the size, then makes room for the first channel. */
sward_status image_create(image *image, int64_t width, int64_t height, sample_type type, unsigned channels,
                          sward_error *error);
void image_free(image *image);

/* Sets `format` from the channels and palette, as in "TIFF, 32-bit float RGB". `number` may be "". */
void image_describe(image *image, const char *container, unsigned bits, const char *number);

/* Stores one of the file's channels. A pixel's first channel must come before its others. */
sward_status image_put_channel(image *image, unsigned channel, pixel_run run, sward_error *error);

/* Stores all of the file's channels, which follow one another in each pixel. */
sward_status image_put_pixels(image *image, pixel_run run, sward_error *error);

/* Replaces indices with their colours. */
sward_status image_apply_palette(image *image, sward_error *error);

/* `value` as f32, with what that loses noted in the survey. */
float survey_narrow(survey *survey, double value);

/* The first value offered wins, so the user's comes before the file's. */
void survey_offer_nodata(survey *survey, double nodata);

static inline plane_size image_size(const image *image)
{
    return image->planes[RED].size;
}

static inline bool image_has(const image *image, component component)
{
    return component == ALPHA ? image->channels % 2 == 0 : component == RED || image->channels >= 3;
}

/* Whether the colours are equal in every pixel, however the file stores them. */
static inline bool image_is_grey(const image *image)
{
    return !image->planes[GREEN].samples && !image->planes[BLUE].samples;
}

/* The samples of RED, GREEN or BLUE. */
static inline plane *image_colour(image *image, component colour)
{
    return &image->planes[image->planes[colour].samples ? colour : RED];
}

#endif
