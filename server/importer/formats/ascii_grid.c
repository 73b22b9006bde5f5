/* The ESRI ASCII grid: lines of a key and a number, then the samples, northernmost row first.
 *
 *     ncols 3
 *     nrows 2
 *     cellsize 10
 *     NODATA_value -9999
 *     12.5 13 13.5
 *     12 -9999 14
 *
 * Line breaks among the samples mean nothing, since some programs wrap long rows. */
#include "importer/formats/readers.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Decimals rarely fit a float exactly, and less than half a millimetre is not worth a warning. */
#define HARMLESS_ROUNDING_M 0.0005

/* A grid whose cells are smaller than this, and whose corner could be a longitude and latitude, is in
 * degrees. */
#define LARGEST_CELL_DEGREES 0.1

typedef enum grid_key {
    NCOLS,
    NROWS,
    XLLCORNER,
    YLLCORNER,
    XLLCENTER,
    YLLCENTER,
    CELLSIZE,
    NODATA_VALUE,
    DX,
    DY,
    GRID_KEY_COUNT
} grid_key;

static const char *const key_names[GRID_KEY_COUNT] = {
    "ncols",     "nrows",    "xllcorner",    "yllcorner", "xllcenter",
    "yllcenter", "cellsize", "nodata_value", "dx",        "dy",
};

typedef struct grid_header {
    double values[GRID_KEY_COUNT]; /* 0 unless given */
    bool given[GRID_KEY_COUNT];
} grid_header;

typedef struct scanner {
    const uint8_t *at, *end;
    size_t line;
    char word[400];    /* the current one; "" at the end. The largest double, in full, has 309 digits. */
    size_t comma_line; /* where a decimal comma was first read, or 0 */
} scanner;

/* Drops a byte order mark, and narrows UTF-16 in place. */
static span plain_text(uint8_t *bytes, size_t size)
{
    if (size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0)
        return (span){bytes + 3, size - 3};
    if (size < 2 || (memcmp(bytes, "\xff\xfe", 2) != 0 && memcmp(bytes, "\xfe\xff", 2) != 0))
        return (span){bytes, size};

    const size_t low = bytes[0] == 0xfe, count = size / 2 - 1;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *unit = bytes + 2 + 2 * i;
        bytes[i] = unit[!low] ? '?' : unit[low];
    }
    return (span){bytes, count};
}

/* 0x1a ends a text file from DOS. */
static bool is_space(uint8_t c)
{
    return c == ' ' || (c >= '\t' && c <= '\r') || c == 0x1a;
}

/* A word that is too long, or holds a zero byte, gets a '?' so that it cannot pass for a number. */
static void next_word(scanner *in)
{
    for (; in->at < in->end && is_space(*in->at); in->at++)
        in->line += *in->at == '\n' || (*in->at == '\r' && (in->at + 1 == in->end || in->at[1] != '\n'));
    size_t length = 0;
    for (; in->at < in->end && !is_space(*in->at); in->at++) {
        if (length + 1 < sizeof in->word)
            in->word[length++] = (char)(*in->at ? *in->at : '?');
        else
            in->word[length - 1] = '?';
    }
    in->word[length] = '\0';
}

static void start_scanning(scanner *in, uint8_t *bytes, size_t size)
{
    const span text = plain_text(bytes, size);
    *in = (scanner){.at = text.data, .end = text.size > 0 ? text.data + text.size : text.data, .line = 1};
    next_word(in);
}

/* The program never calls setlocale, so strtod expects a point. Some programs write their locale's comma. */
static bool word_as_number(scanner *in, double *number)
{
    char *comma = strchr(in->word, ','), *end;
    if (comma && (comma[1] < '0' || comma[1] > '9'))
        return false;
    if (comma)
        *comma = '.';
    *number = strtod(in->word, &end);
    if (comma)
        *comma = ',';
    if (end == in->word || *end || strpbrk(in->word, "xX"))
        return false;
    if (comma && !in->comma_line)
        in->comma_line = in->line;
    return true;
}

static grid_key word_as_key(const scanner *in)
{
    grid_key key = 0;
    while (key < GRID_KEY_COUNT && !text_equal_any_case(in->word, key_names[key]))
        key++;
    return key;
}

bool is_ascii_grid(span head)
{
    uint8_t copy[256];
    const size_t size = head.size < sizeof copy ? head.size : sizeof copy;
    memcpy(copy, head.data, size);
    scanner in;
    start_scanning(&in, copy, size);
    return word_as_key(&in) < DX; /* samples could spell two letters by chance */
}

static sward_status unknown_key(const scanner *in, sward_error *error)
{
    suggestion nearest = {.word = in->word};
    for (grid_key key = 0; key < GRID_KEY_COUNT; key++)
        suggestion_offer(&nearest, key_names[key]);
    return failure(error, SWARD_MALFORMED, "line %zu: \"%.40s\" is not a key of an ESRI ASCII grid%s",
                   in->line, in->word, nearest.best ? suggestion_phrase(&nearest) : "; remove the line");
}

static bool starts_with_letter(const char *word)
{
    return (*word >= 'a' && *word <= 'z') || (*word >= 'A' && *word <= 'Z');
}

/* Leaves the scanner at the first sample. */
static sward_status read_header(scanner *in, grid_header *header, sward_error *error)
{
    for (double sample; starts_with_letter(in->word) && !word_as_number(in, &sample); next_word(in)) {
        const grid_key key = word_as_key(in);
        const size_t line = in->line;
        if (key == GRID_KEY_COUNT)
            return unknown_key(in, error);
        if (header->given[key])
            return failure(error, SWARD_MALFORMED, "line %zu: %s is given twice; remove one", line,
                           key_names[key]);
        next_word(in);
        if (in->line != line || !word_as_number(in, &header->values[key]))
            return failure(error, SWARD_MALFORMED, "line %zu: %s must be followed by a number", line,
                           key_names[key]);
        header->given[key] = true;
    }

    for (grid_key key = NCOLS; key <= NROWS; key++) {
        const double side = header->values[key];
        if (!(side >= 1 && side <= 0x1p53 && side == floor(side)))
            return failure(error, SWARD_MALFORMED,
                           "an ESRI ASCII grid starts with its size, and this has no whole number for %s; "
                           "export it again with its header",
                           key_names[key]);
    }
    return SWARD_OK;
}

static void survey_header(const grid_header *header, survey *survey)
{
    const double *values = header->values;
    const double x = values[header->given[DX] ? DX : CELLSIZE], z = values[header->given[DY] ? DY : CELLSIZE];
    const bool in_degrees = x < LARGEST_CELL_DEGREES && fabs(values[XLLCORNER] + values[XLLCENTER]) <= 361 &&
                            fabs(values[YLLCORNER] + values[YLLCENTER]) <= 91;
    if (!in_degrees && isfinite(x + z)) {
        survey->cell_x_m = x;
        survey->cell_z_m = z;
    }
    if (header->given[NODATA_VALUE])
        survey_offer_nodata(survey, values[NODATA_VALUE]);
}

static sward_status read_samples(scanner *in, image *image, report *report, sward_error *error)
{
    const plane *heights = &image->planes[RED];
    const size_t count = plane_count(heights), columns = (size_t)heights->size.width;
    const size_t rows = (size_t)heights->size.height;
    bool transposed = columns != rows; /* as long as every line has as many samples as a column should */
    for (size_t i = 0, last_line = 0; i < count; i++, last_line = in->line, next_word(in)) {
        double value;
        if (!*in->word)
            return failure(error, SWARD_MALFORMED,
                           "it ends after %zu of its %zu x %zu samples; copy it again if it is cut short, or "
                           "correct ncols and nrows",
                           i, columns, rows);
        if (!word_as_number(in, &value))
            return failure(
                error, SWARD_MALFORMED,
                "line %zu: \"%.40s\" is not a number; samples are plain numbers with spaces between",
                in->line, in->word);
        const float sample = survey_narrow(&image->survey, value);
        memcpy(heights->samples + i * sizeof sample, &sample, sizeof sample);
        transposed = transposed && (in->line != last_line) == (i % rows == 0);
    }
    if (*in->word)
        return failure(error, SWARD_MALFORMED,
                       "line %zu: \"%.40s\" follows the last of its %zu x %zu samples; remove it, or correct "
                       "ncols and nrows",
                       in->line, in->word, columns, rows);
    if (transposed)
        report_warning(report,
                       "it has %zu lines of %zu samples, but its header says the reverse; "
                       "swap ncols and nrows if the terrain looks striped",
                       columns, rows);
    return SWARD_OK;
}

sward_status read_ascii_grid(source *source, image *image, report *report, sward_error *error)
{
    scanner in;
    grid_header header = {0};
    start_scanning(&in, source->bytes.data, source->bytes.size);
    TRY(read_header(&in, &header, error));
    TRY(image_create(image, (int64_t)header.values[NCOLS], (int64_t)header.values[NROWS], SAMPLE_F32, 1,
                     error));
    snprintf(image->format, sizeof image->format, "ESRI ASCII grid");
    survey_header(&header, &image->survey);

    TRY(read_samples(&in, image, report, error));
    if (image->survey.worst_rounding < HARMLESS_ROUNDING_M)
        image->survey.worst_rounding = 0;
    if (in.comma_line)
        report_warning(report,
                       "its commas, from line %zu on, were read as decimal points; "
                       "remove them if they group thousands",
                       in.comma_line);
    return SWARD_OK;
}
