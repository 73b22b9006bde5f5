/* RAW and SRTM HGT: samples without a header.
 *
 * The file's length says which sizes and types are possible. Among those, and between the two byte orders,
 * the samples decide: read rightly they are a terrain, in which neighbours are alike, and read wrongly they
 * are close to noise. The file's bytes then become the image where they lie. */
#include "importer/formats/readers.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

/* Roughness is 0 for a plain and 1 for noise. */
#define NOISY 0.5

/* A less usual reading wins only if it is smoother than the usual one by this factor. */
#define CLEARLY_SMOOTHER 0.8

/* Roughness is judged on about this many rows. */
#define JUDGED_ROWS 128

/* Fewer samples than this say too little to warn of. */
#define TELLING_SAMPLES 1024

typedef struct raw_layout {
    plane_size size;
    sample_type type;
    byte_order order;
} raw_layout;

static const char *const order_names[] = {"little", "big"};

static unsigned bits_of(sample_type type)
{
    return (unsigned)sample_size(type) * 8;
}

static void reverse_bytes(uint8_t *sample, size_t size)
{
    for (size_t low = 0, high = size - 1; low < high; low++, high--) {
        const uint8_t held = sample[low];
        sample[low] = sample[high];
        sample[high] = held;
    }
}

static double value_at(span bytes, const raw_layout *layout, int32_t x, int32_t y)
{
    const size_t size = sample_size(layout->type);
    _Alignas(float) uint8_t sample[sizeof(float)];
    memcpy(sample, bytes.data + ((size_t)y * (size_t)layout->size.width + (size_t)x) * size, size);
    if (layout->order == BIG_END_FIRST)
        reverse_bytes(sample, size);
    return sample_value(layout->type, sample, 0);
}

static bool is_hole(double value)
{
    return !(fabs(value) < 3.4e38);
}

/* Other bytes, read as floats, have exponents from all over the range. */
static bool is_absurd(double value)
{
    return value != 0 && (fabs(value) < 1e-20 || fabs(value) > 1e7);
}

/* How much neighbours differ, against how much any two samples do; so it does not depend on scale. */
static double roughness(span bytes, const raw_layout *layout)
{
    double seen = 0, absurd = 0, count = 0, mean = 0, spread = 0, steps = 0;
    for (int32_t y = 0; y + 1 < layout->size.height; y += layout->size.height / JUDGED_ROWS + 1) {
        for (int32_t x = 0; x + 1 < layout->size.width; x++) {
            const double here = value_at(bytes, layout, x, y);
            const double right = value_at(bytes, layout, x + 1, y), below = value_at(bytes, layout, x, y + 1);
            seen++;
            if (is_hole(here) || is_hole(right) || is_hole(below))
                continue;
            if (is_absurd(here) || is_absurd(right) || is_absurd(below)) {
                absurd++;
                continue;
            }
            const double off_mean = here - mean;
            mean += off_mean / ++count;
            spread += off_mean * (here - mean);
            steps += (right - here) * (right - here) + (below - here) * (below - here);
        }
    }
    if (count == 0)
        return seen > 0 ? INFINITY : 0;
    return (spread > 0 ? steps / (4 * spread) : 0) + 4 * absurd / seen;
}

/* The size that `byte_count` bytes have as samples of `type`: the stated one, or else a square. */
static bool fit_size(size_t byte_count, sample_type type, plane_size stated, plane_size *size)
{
    const double side = floor(sqrt((double)byte_count / (double)sample_size(type)));
    *size = plane_size_or(stated, (plane_size){(int32_t)side, (int32_t)side});
    return byte_count > 0 && (size_t)size->width * (size_t)size->height * sample_size(type) == byte_count;
}

/* The likeliest first. */
static const sample_type usual_types[] = {SAMPLE_U16, SAMPLE_U8, SAMPLE_F32};

/* Finds the smoothest reading that agrees with `known`. False if none fits the length. */
static bool find_layout(span bytes, const raw_hints *known, raw_layout *best, double *least)
{
    bool found = false;
    for (size_t i = 0; i < (known->type.given ? 1 : COUNT_OF(usual_types)); i++) {
        raw_layout layout = {.type = known->type.given ? known->type.value : usual_types[i]};
        if (!fit_size(bytes.size, layout.type, known->size, &layout.size))
            continue;
        for (layout.order = LITTLE_END_FIRST; layout.order <= BIG_END_FIRST; layout.order++) {
            if (known->order.given && layout.order != known->order.value)
                continue;
            const double rough = roughness(bytes, &layout);
            if (!found || rough < *least * CLEARLY_SMOOTHER) {
                *best = layout;
                *least = rough;
            }
            found = true;
        }
    }
    return found;
}

static sward_status explain_misfit(size_t byte_count, const raw_hints *known, sward_error *error)
{
    plane_size size;
    for (size_t i = 0; i < COUNT_OF(usual_types); i++)
        if (fit_size(byte_count, usual_types[i], known->size, &size))
            return failure(error, SWARD_INVALID,
                           "%zu bytes fit %d x %d at %u bits, not %u; pass --raw-type %s, or --raw-size W,H",
                           byte_count, size.width, size.height, bits_of(usual_types[i]),
                           bits_of(known->type.value), sample_type_names[usual_types[i]]);
    if (known->size.width > 0)
        return failure(
            error, SWARD_INVALID,
            "%zu bytes do not fit %d x %d at 8, 16 or 32 bits; correct --raw-size, or copy the file "
            "again if it is cut short",
            byte_count, size.width, size.height);
    return failure(
        error, SWARD_INVALID,
        "%zu bytes fit no square of 8-, 16- or 32-bit samples; pass --raw-size W,H, or copy the file "
        "again if it is cut short",
        byte_count);
}

static void report_guesses(const raw_layout *layout, const raw_hints *known, report *report)
{
    if (known->size.width == 0)
        report_guess(report, "taken as %d x %d from its length; pass --raw-size W,H if it is not square",
                     layout->size.width, layout->size.height);
    if (!known->type.given)
        report_guess(report, "taken as %u-bit samples (%s); pass --raw-type u8, u16 or f32 if they are not",
                     bits_of(layout->type), sample_type_names[layout->type]);
    if (!known->order.given && layout->type != SAMPLE_U8)
        report_guess(report, "taken as %s-endian; pass --byte-order %s if the terrain looks like noise",
                     order_names[layout->order], order_names[!layout->order]);
}

static sward_status adopt_samples(buffer *bytes, const raw_layout *layout, image *image, sward_error *error)
{
    TRY(image_check_size(layout->size.width, layout->size.height, error));
    const size_t size = sample_size(layout->type);
    if (layout->order == BIG_END_FIRST)
        for (uint8_t *sample = bytes->data, *end = sample + bytes->size; sample < end; sample += size)
            reverse_bytes(sample, size);
    image->channels = 1;
    image->planes[RED] = (plane){layout->size, layout->type, bytes->data};
    *bytes = (buffer){0};
    return SWARD_OK;
}

static choice type_by_extension(const char *extension)
{
    static const struct {
        const char *extension;
        sample_type type;
    } types[] = {{"r8", SAMPLE_U8}, {"r16", SAMPLE_U16}, {"r32", SAMPLE_F32}, {"f32", SAMPLE_F32}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (text_equal_any_case(extension, types[i].extension))
            return (choice){true, types[i].type};
    return (choice){0};
}

sward_status read_raw(source *source, image *image, report *report, sward_error *error)
{
    raw_hints known = source->hints;
    if (!known.type.given)
        known.type = type_by_extension(source->extension);
    raw_layout layout = {0};
    double rough = 0;
    if (!find_layout(buffer_span(&source->bytes), &known, &layout, &rough))
        return explain_misfit(source->bytes.size, &known, error);

    TRY(adopt_samples(&source->bytes, &layout, image, error));
    image_describe(image, "RAW", bits_of(layout.type),
                   layout.type == SAMPLE_F32   ? "float"
                   : layout.type == SAMPLE_I16 ? "signed"
                                               : "");
    report_guesses(&layout, &known, report);
    if (rough > NOISY && plane_count(&image->planes[RED]) >= TELLING_SAMPLES)
        report_warning(report,
                       "read this way it looks like noise; check --raw-size, --raw-type and --byte-order");
    return SWARD_OK;
}

sward_status read_hgt(source *source, image *image, report *report, sward_error *error)
{
    const raw_hints *hints = &source->hints;
    if (hints->type.given)
        return read_raw(source, image, report, error);

    raw_layout layout = {.type = SAMPLE_I16,
                         .order = hints->order.given ? hints->order.value : BIG_END_FIRST};
    if (!fit_size(source->bytes.size, layout.type, hints->size, &layout.size))
        return failure(
            error, SWARD_MALFORMED,
            "%zu bytes are not an SRTM tile, which has 1201 x 1201 or 3601 x 3601 samples of 16 bits; "
            "copy it again if it is cut short, or pass --raw-size W,H",
            source->bytes.size);
    TRY(adopt_samples(&source->bytes, &layout, image, error));
    snprintf(image->format, sizeof image->format, "SRTM HGT, 16-bit signed");
    if (hints->size.width == 0 && layout.size.width != 1201 && layout.size.width != 3601)
        report_guess(report,
                     "taken as %d x %d from its length, which no SRTM tile has; pass --raw-size W,H "
                     "if it is not square",
                     layout.size.width, layout.size.height);
    return SWARD_OK;
}
