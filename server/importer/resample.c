#include "importer/resample.h"

#include <stdlib.h>
#include <string.h>

/* The old texels that make one new texel, along one axis. Those between the ends weigh the same. */
typedef struct taps {
    int32_t first, last;
    uint32_t first_weight, inner_weight, last_weight, total;
} taps;

static taps single_tap(int32_t at)
{
    return (taps){.first = at, .last = at, .first_weight = 1, .total = 1};
}

/* Measures in units of which an old texel has 2 * `to`, from the centre of the first. */
static taps bilinear_taps(int32_t at, int32_t from, int32_t to)
{
    const int32_t texel = 2 * to, centre = (2 * at + 1) * from - to;
    if (centre <= 0 || centre >= (from - 1) * texel)
        return single_tap(centre <= 0 ? 0 : from - 1);
    const int32_t first = centre / texel, past = centre % texel;
    return (taps){first, first + 1, (uint32_t)(texel - past), 0, (uint32_t)past, (uint32_t)texel};
}

/* Measures in units of which an old texel has `to` and a new one `from`, so it covers two or more. */
static taps area_taps(int32_t at, int32_t from, int32_t to)
{
    const int32_t start = at * from, end = start + from;
    const int32_t first = start / to, last = (end - 1) / to;
    return (taps){
        first,         last, (uint32_t)((first + 1) * to - start), (uint32_t)to, (uint32_t)(end - last * to),
        (uint32_t)from};
}

static taps taps_for(resample_filter filter, int32_t at, int32_t from, int32_t to)
{
    _Static_assert(2LL * LAYER_MAX_SIDE * LAYER_MAX_SIDE <= INT32_MAX, "positions fit 32 bits");
    if (filter == RESAMPLE_NEAREST || from == to)
        return single_tap((2 * at + 1) * from / (2 * to));
    return to > from ? bilinear_taps(at, from, to) : area_taps(at, from, to);
}

static uint32_t tap_weight(const taps *taps, int32_t at)
{
    return at == taps->first ? taps->first_weight : at == taps->last ? taps->last_weight : taps->inner_weight;
}

sward_status resampler_init(resampler *resampler, const plane *source, plane_size size,
                            resample_filter filter, sward_error *error)
{
    *resampler = (struct resampler){
        .source = source,
        .size = size,
        .filter = filter,
        .columns = calloc((size_t)size.width, sizeof(taps)),
        .column_sums = calloc((size_t)source->size.width, sizeof(uint32_t)),
    };
    if (!resampler->columns || !resampler->column_sums)
        return out_of_memory(error);
    for (int32_t x = 0; x < size.width; x++)
        resampler->columns[x] = taps_for(filter, x, source->size.width, size.width);
    return SWARD_OK;
}

void resampler_free(resampler *resampler)
{
    free(resampler->columns);
    free(resampler->column_sums);
    *resampler = (struct resampler){0};
}

static void sum_rows(const plane *source, const taps *rows, uint32_t *sums)
{
    const size_t width = (size_t)source->size.width;
    memset(sums, 0, width * sizeof *sums);
    for (int32_t y = rows->first; y <= rows->last; y++) {
        const uint8_t *row = plane_row(source, y);
        const uint32_t weight = tap_weight(rows, y);
        for (size_t x = 0; x < width; x++)
            sums[x] += weight * row[x];
    }
}

void resampler_row(resampler *resampler, int32_t y, uint8_t *row)
{
    const plane_size size = resampler->size;
    const taps rows = taps_for(resampler->filter, y, resampler->source->size.height, size.height);
    sum_rows(resampler->source, &rows, resampler->column_sums);

    for (int32_t x = 0; x < size.width; x++) {
        const taps *columns = &resampler->columns[x];
        uint64_t sum = 0;
        for (int32_t at = columns->first; at <= columns->last; at++)
            sum += (uint64_t)tap_weight(columns, at) * resampler->column_sums[at];
        const uint64_t total = (uint64_t)rows.total * columns->total;
        row[x] = (uint8_t)((sum + total / 2) / total);
    }
}
