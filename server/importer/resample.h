/* A plane of bytes at another size, a row at a time.
 *
 * Both sizes span the same footprint, with texel centres half a texel in from its edge. The arithmetic is
 * exact until one rounding at the end, so every machine gives the same bytes, a constant plane stays
 * constant, and an equal size changes nothing. */
#ifndef SWARD_IMPORTER_RESAMPLE_H
#define SWARD_IMPORTER_RESAMPLE_H

#include "importer/plane.h"

typedef enum resample_filter {
    RESAMPLE_BLEND,  /* bilinear along an axis that grows, weighted by area along one that shrinks */
    RESAMPLE_NEAREST /* for bytes that are names, not amounts */
} resample_filter;

typedef struct resampler {
    const plane *source;
    plane_size size;
    resample_filter filter;
    struct taps *columns;  /* for each new column */
    uint32_t *column_sums; /* for each old column, over the rows under the new row */
} resampler;

/* Borrows `source`. Call resampler_free whether or not this succeeds. */
sward_status resampler_init(resampler *resampler, const plane *source, plane_size size,
                            resample_filter filter, sward_error *error);
void resampler_free(resampler *resampler);

void resampler_row(resampler *resampler, int32_t y, uint8_t *row);

#endif
