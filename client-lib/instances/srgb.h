/* Settings hold colours in sRGB, and models hold them in linear light. */
#ifndef SWARD_INSTANCES_SRGB_H
#define SWARD_INSTANCES_SRGB_H

#include <math.h>

static inline float linear_from_srgb(double value)
{
    return (float)(value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
}

static inline float srgb_from_linear(float value)
{
    return value <= 0.0031308F ? 12.92F * value : 1.055F * powf(value, 1 / 2.4F) - 0.055F;
}

#endif
