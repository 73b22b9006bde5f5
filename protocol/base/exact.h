/* Maths that gives the same bits everywhere. It uses only what IEEE 754 rounds exactly: the four
 * operations, square roots and conversions. A C library's sin() makes no such promise. */
#ifndef SWARD_BASE_EXACT_H
#define SWARD_BASE_EXACT_H

#include <stdint.h>

static inline double exact_min(double a, double b)
{
    return a < b ? a : b;
}

static inline double exact_max(double a, double b)
{
    return a > b ? a : b;
}

/* NaN gives `low`. */
static inline double exact_clamp(double value, double low, double high)
{
    return exact_min(exact_max(value, low), high);
}

static inline double exact_sqrt(double value)
{
    return __builtin_sqrt(value);
}

/* These three saturate at plus and minus 2^30. */
int32_t exact_floor(double value);
int32_t exact_ceil(double value);
int32_t exact_round(double value);

/* Within 1e-13, and exact at multiples of 90 degrees. */
double exact_sin_degrees(double degrees);
double exact_cos_degrees(double degrees);

#endif
