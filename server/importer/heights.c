#include "importer/kinds.h"

#include "importer/formats/formats.h"

#include <math.h>
#include <string.h>

/* Elevation data marks its voids with this, whether or not it says so. */
#define VOID_SAMPLE INT16_MIN

/* Floats past this are markers: the largest float, written with too few digits to match its own tag. */
#define MARKER_MAGNITUDE 3.4e38F

/* Above any summit and below any trench. */
#define EARTHLY_LIMIT_M 12000

/* Rounding that is too fine to mention, as a share of the heights' span. */
#define NEGLIGIBLE_SHARE 1e-9

typedef struct census {
    float min, max; /* of the samples that are not holes */
    size_t holes;
    bool has_marker; /* an integer layer's holes hold `marker`; a float layer's hold NaN */
    int32_t marker;
} census;

static inline void count_sample(census *census, float sample)
{
    census->min = sample < census->min ? sample : census->min;
    census->max = sample > census->max ? sample : census->max;
}

static census mark_float_holes(plane *heights, const survey *survey)
{
    static const uint32_t quiet_nan = 0x7fc00000;
    const bool tagged = survey->has_nodata && fabs(survey->nodata) < MARKER_MAGNITUDE;
    const float nodata = tagged ? (float)survey->nodata : VOID_SAMPLE;
    census census = {.min = INFINITY, .max = -INFINITY};
    float *samples = (float *)(void *)heights->samples;
    for (size_t i = 0, count = plane_count(heights); i < count; i++) {
        if (fabsf(samples[i]) < MARKER_MAGNITUDE && samples[i] != nodata && samples[i] != VOID_SAMPLE) {
            count_sample(&census, samples[i]);
        } else {
            memcpy(&samples[i], &quiet_nan, sizeof quiet_nan);
            census.holes++;
        }
    }
    return census;
}

static bool type_holds(sample_type type, double value)
{
    const double low = type == SAMPLE_I16 ? INT16_MIN : 0;
    const double high = type == SAMPLE_I16 ? INT16_MAX : type == SAMPLE_U16 ? UINT16_MAX : UINT8_MAX;
    return value >= low && value <= high && value == floor(value);
}

static census mark_integer_holes(plane *heights, const survey *survey)
{
    const sample_type type = heights->type;
    const bool tagged = survey->has_nodata && type_holds(type, survey->nodata);
    const int32_t marker = tagged ? (int32_t)survey->nodata : VOID_SAMPLE;
    census census = {INFINITY, -INFINITY, 0, tagged || type == SAMPLE_I16, marker};
    const uint16_t *unsigned_samples = (const uint16_t *)(void *)heights->samples;
    int16_t *signed_samples = (int16_t *)(void *)heights->samples;
    for (size_t i = 0, count = plane_count(heights); i < count; i++) {
        const int32_t sample = type == SAMPLE_U8    ? heights->samples[i]
                               : type == SAMPLE_U16 ? unsigned_samples[i]
                                                    : signed_samples[i];
        if (sample == VOID_SAMPLE)
            signed_samples[i] = (int16_t)marker;
        if (sample == VOID_SAMPLE || sample == marker)
            census.holes++;
        else
            count_sample(&census, (float)sample);
    }
    return census;
}

/* A height range takes floats from 0..1, so that is where an integer type's span must go once it is f32. */
static void normalise(plane *heights, const survey *survey, census *census)
{
    const double low = survey->integer_low, span = survey->integer_high - low;
    float *samples = (float *)(void *)heights->samples;
    for (size_t i = 0, count = plane_count(heights); i < count; i++)
        if (!isnan(samples[i]))
            samples[i] = (float)((samples[i] - low) / span);
    census->min = (float)((census->min - low) / span);
    census->max = (float)((census->max - low) / span);
}

static sward_status check_is_heightmap(image *image, report *report, sward_error *error)
{
    const plane_size size = image_size(image);
    if (size.width < 2 || size.height < 2)
        return failure(error, SWARD_INVALID, "it is %d x %d, and a terrain needs at least 2 x 2 samples",
                       size.width, size.height);

    /* Engines save a texture of one float channel as RGB with the other two empty. */
    const bool red_floats = image->planes[RED].type == SAMPLE_F32 &&
                            plane_is_all(image_colour(image, GREEN), 0) &&
                            plane_is_all(image_colour(image, BLUE), 0);
    if (!image_is_grey(image) && !red_floats)
        return failure(
            error, SWARD_INVALID,
            "its red, green and blue differ, so it is a picture or packs its heights in a way that "
            "cannot be guessed; export the heights as 16-bit grey");
    if (image->planes[ALPHA].samples)
        report_warning(report,
                       "its transparency was ignored; pass --nodata V to make holes where it holds V");
    return SWARD_OK;
}

static void warn_of_samples(const import_request *request, const image *image, const census *census,
                            report *report)
{
    const sample_type type = image->planes[RED].type;
    if (request->has_nodata && type != SAMPLE_F32 && !type_holds(type, request->nodata))
        report_warning(report, "--nodata %g matches nothing, since a %s sample cannot hold it",
                       request->nodata, sample_type_names[type]);
    if (census->min == -9999 || census->min == -32767 || census->min == -99999)
        report_warning(report,
                       "its lowest sample is %g, which often means no data; pass --nodata %g if it does",
                       census->min, census->min);
    if (image->survey.worst_rounding > NEGLIGIBLE_SHARE * (census->max - census->min))
        report_warning(report, "its samples lost precision in becoming 32-bit floats, by %.2g at most",
                       image->survey.worst_rounding);
}

static void warn_of_units(const census *census, bool floats, bool has_range, report *report)
{
    const bool normalised = census->min >= 0 && census->max <= 1;
    if (floats && !has_range && normalised && census->max > 0)
        report_warning(report,
                       "its samples run from %g to %g, so they look normalised, but were taken as metres; "
                       "pass --height-range LOW,HIGH to say what 0 and 1 stand for",
                       census->min, census->max);
    if (floats && has_range && (census->min < -1 || census->max > 2))
        report_warning(report,
                       "--height-range says what 0 and 1 stand for, but its samples run from %g to %g; "
                       "leave the range out if they are metres",
                       census->min, census->max);
    if (!has_range && (census->min < -EARTHLY_LIMIT_M || census->max > EARTHLY_LIMIT_M))
        report_warning(report,
                       "its samples run from %g to %g and were taken as metres; "
                       "pass --height-range LOW,HIGH if they are in another unit",
                       census->min, census->max);
}

static json_t *sample_to_json(sample_type type, float sample)
{
    return type == SAMPLE_F32 ? json_real(sample) : json_integer((json_int_t)sample);
}

static sward_status put_heights(const import_request *request, image *image, pack_writer *pack,
                                report *report, sward_error *error)
{
    TRY(image_apply_palette(image, error));
    TRY(check_is_heightmap(image, report, error));

    plane *heights = &image->planes[RED];
    const survey *survey = &image->survey;
    census census =
        heights->type == SAMPLE_F32 ? mark_float_holes(heights, survey) : mark_integer_holes(heights, survey);
    if (census.holes == plane_count(heights))
        return failure(error, SWARD_INVALID,
                       "every sample is a hole; pass --nodata V if another value marks the holes");
    warn_of_samples(request, image, &census, report);

    const bool widened = survey->integer_high > 0;
    const bool floats = heights->type == SAMPLE_F32 && !widened;
    const bool elevation =
        survey->in_metres || floats || heights->type == SAMPLE_I16 || survey->integer_low < 0;
    if (widened && (request->has_range || !elevation))
        normalise(heights, survey, &census);
    if (elevation)
        warn_of_units(&census, floats, request->has_range, report);

    report_set(report, "min", sample_to_json(heights->type, census.min));
    report_set(report, "max", sample_to_json(heights->type, census.max));
    report_set(report, "holes", json_integer((json_int_t)census.holes));
    report_set(report, "nodata", census.has_marker ? json_integer(census.marker) : json_null());
    report_set(report, "elevation", json_boolean(elevation));
    if (survey->cell_x_m > 0 && survey->cell_z_m > 0)
        report_set(report, "cell-size", json_pack("[ff]", survey->cell_x_m, survey->cell_z_m));
    return pack_put_layer(pack, SWARD_CHANNEL_TERRAIN, 0, heights, heights->size, error);
}

sward_status import_heights(const import_request *request, pack_writer *pack, report *report,
                            sward_error *error)
{
    image image = {.survey = {.has_nodata = request->has_nodata, .nodata = request->nodata}};
    sward_status status = image_read(request, &request->files[0], &image, report, error);
    if (status == SWARD_OK)
        status = put_heights(request, &image, pack, report, error);
    image_free(&image);
    return status;
}
