/* Rectangles into one that is as small as can be found: charts into a facet, and facets into a plot. */
#ifndef SWARD_IMPORTER_ATLAS_ARRANGE_H
#define SWARD_IMPORTER_ATLAS_ARRANGE_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ARRANGE_MAX_SIDE 1024

typedef struct berth {
    int32_t width, height; /* given */
    int32_t x, z;
} berth;

/* Gives each of at least one berth its place, and `whole` a width and height that are multiples of `step`.
 * SWARD_TOO_LARGE, with no message, if that takes a side longer than `most`; `whole` is then a size that
 * would have done. Berths of like height stay near those that they follow. */
sward_status arrange(berth *berths, size_t count, int32_t step, int32_t most, berth *whole,
                     sward_error *error);

#endif
