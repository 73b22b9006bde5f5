#include "importer/formats/geotiff.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    TAG_PIXEL_SCALE = 33550,
    TAG_TIE_POINTS = 33922,
    TAG_TRANSFORMATION = 34264,
    TAG_KEY_DIRECTORY = 34735,
    TAG_GDAL_METADATA = 42112,
    TAG_GDAL_NODATA = 42113,

    KEY_MODEL_TYPE = 1024,
    KEY_LINEAR_UNIT = 3076,
    KEY_VERTICAL_UNIT = 4099,

    MODEL_GEOGRAPHIC = 2,

    UNIT_METRE = 9001,
    UNIT_FOOT = 9002,
    UNIT_SURVEY_FOOT = 9003
};

/* The number of values in a tag, or 0 if it is absent or of another type. How libtiff hands a tag over
 * depends on whether its version knows the tag. */
static size_t get_tag(TIFF *tiff, uint32_t tag, TIFFDataType type, const void **values)
{
    const TIFFField *field = TIFFFindField(tiff, tag, TIFF_ANY);
    if (!field || TIFFFieldDataType(field) != type)
        return 0;
    if (!TIFFFieldPassCount(field))
        return type == TIFF_ASCII && TIFFGetField(tiff, tag, values) ? strlen(*values) : 0;
    if (TIFFFieldReadCount(field) == TIFF_VARIABLE2) {
        uint32_t count;
        return TIFFGetField(tiff, tag, &count, values) ? count : 0;
    }
    uint16_t count;
    return TIFFGetField(tiff, tag, &count, values) ? count : 0;
}

/* As much of a text tag as fits; "" if it is absent. */
static void get_text(TIFF *tiff, uint32_t tag, char *text, size_t capacity)
{
    const void *letters = "";
    const size_t length = get_tag(tiff, tag, TIFF_ASCII, &letters);
    snprintf(text, capacity, "%.*s", (int)(length < capacity ? length : capacity), (const char *)letters);
}

/* 0 if absent. The directory is rows of four: a heading, then each key, where its value is, a count, and the
 * value if it is right here. */
static unsigned get_key(TIFF *tiff, unsigned key)
{
    const void *values = NULL;
    const size_t count = get_tag(tiff, TAG_KEY_DIRECTORY, TIFF_SHORT, &values);
    const uint16_t *shorts = values;
    for (size_t row = 4; row + 4 <= count; row += 4)
        if (shorts[row] == key && shorts[row + 1] == 0)
            return shorts[row + 3];
    return 0;
}

/* 0 if unknown. */
static double metres_in(unsigned unit)
{
    return unit == UNIT_METRE ? 1 : unit == UNIT_FOOT ? 0.3048 : unit == UNIT_SURVEY_FOOT ? 1200.0 / 3937 : 0;
}

static void survey_cells(TIFF *tiff, survey *survey)
{
    const void *values = NULL;
    double x = 0, z = 0;
    if (get_tag(tiff, TAG_PIXEL_SCALE, TIFF_DOUBLE, &values) >= 2) {
        const double *scale = values;
        x = fabs(scale[0]);
        z = fabs(scale[1]);
    } else if (get_tag(tiff, TAG_TRANSFORMATION, TIFF_DOUBLE, &values) == 16) {
        const double *matrix = values;
        x = hypot(matrix[0], matrix[4]);
        z = hypot(matrix[1], matrix[5]);
    }
    if (get_key(tiff, KEY_MODEL_TYPE) != MODEL_GEOGRAPHIC && isfinite(x + z)) {
        const double unit_m = metres_in(get_key(tiff, KEY_LINEAR_UNIT));
        survey->cell_x_m = x * unit_m;
        survey->cell_z_m = z * unit_m;
    }
}

/* The number in the element of GDAL's XML that has `role`. */
static double metadata_number(const char *xml, const char *role, double otherwise)
{
    const char *element = strstr(xml, role), *end_of_tag = element ? strchr(element, '>') : NULL;
    return end_of_tag ? strtod(end_of_tag + 1, NULL) : otherwise;
}

static void warn_of_units(TIFF *tiff, report *report)
{
    char xml[16384];
    get_text(tiff, TAG_GDAL_METADATA, xml, sizeof xml);
    const double scale = metadata_number(xml, "role=\"scale\"", 1);
    const double offset = metadata_number(xml, "role=\"offset\"", 0);
    if (scale != 1 || offset != 0)
        report_warning(
            report,
            "its tags give a scale of %g and an offset of %g, which were not applied; "
            "pass --height-range LOW,HIGH, or apply them with `gdal_translate -unscale -ot Float32`",
            scale, offset);

    const unsigned unit = get_key(tiff, KEY_VERTICAL_UNIT);
    if (unit == UNIT_FOOT || unit == UNIT_SURVEY_FOOT)
        report_warning(report, "its tags say that its heights are in feet, and they were not converted; "
                               "pass --height-range LOW,HIGH, or convert it to metres");
}

void geotiff_survey(TIFF *tiff, survey *survey, report *report)
{
    static const uint32_t placing_tags[] = {TAG_PIXEL_SCALE, TAG_TIE_POINTS, TAG_TRANSFORMATION};
    const void *values;
    survey->in_metres = get_tag(tiff, TAG_KEY_DIRECTORY, TIFF_SHORT, &values) > 0;
    for (size_t i = 0; i < COUNT_OF(placing_tags); i++)
        survey->in_metres |= get_tag(tiff, placing_tags[i], TIFF_DOUBLE, &values) > 0;
    survey_cells(tiff, survey);
    warn_of_units(tiff, report);

    char text[400], *end;
    get_text(tiff, TAG_GDAL_NODATA, text, sizeof text);
    const double nodata = strtod(text, &end);
    if (end != text)
        survey_offer_nodata(survey, nodata);
}
