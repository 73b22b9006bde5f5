#include "base/exact.h"

int32_t exact_floor(double value)
{
    const double bounded = exact_clamp(value, -0x1p30, 0x1p30);
    const int32_t truncated = (int32_t)bounded;
    return truncated - (bounded < truncated);
}

int32_t exact_ceil(double value)
{
    return -exact_floor(-value);
}

int32_t exact_round(double value)
{
    return exact_floor(value + 0.5);
}

double exact_sin_degrees(double degrees)
{
    const int32_t half_turns = exact_round(degrees / 180);
    const double rest = degrees - 180.0 * half_turns;
    const double sign = half_turns & 1 ? -1 : 1;
    if (rest == 90 || rest == -90)
        return sign * rest / 90;

    /* Taylor's series, from its smallest term. */
    const double radians = rest * (3.14159265358979323846 / 180);
    double sum = 1;
    for (int n = 18; n > 0; n -= 2)
        sum = 1 - sum * radians * radians / (n * (n + 1));
    return sign * radians * sum + 0.0; /* adding zero turns -0 into 0 */
}

double exact_cos_degrees(double degrees)
{
    return exact_sin_degrees(degrees + 90);
}
