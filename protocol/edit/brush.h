/* The brush in fixed point, in which a stroke comes out the same on every machine and in every replay. */
#ifndef SWARD_EDIT_BRUSH_H
#define SWARD_EDIT_BRUSH_H

#include "base/bytes.h"
#include "base/error.h"
#include "sward/brush.h"

#define BRUSH_UNITS_PER_M 1024
#define BRUSH_ONE 65535 /* of strength, hardness, pressure and coverage */
#define BRUSH_MAX_RADIUS_M 1024

enum brush_pressure {
    PRESSURE_SCALES_RADIUS = 1 << 0,
    PRESSURE_SCALES_STRENGTH = 1 << 1
};

typedef struct brush {
    uint8_t channel; /* a sward_channel */
    uint8_t tool;    /* a sward_tool */
    uint8_t value;
    uint8_t pressure; /* brush_pressure bits */
    uint32_t radius;
    uint16_t strength, hardness;
} brush;

/* In the world, in BRUSH_UNITS_PER_M. */
typedef struct stroke_point {
    int32_t x, y, z;
    uint16_t pressure;
} stroke_point;

/* From the units that artists use. */
sward_status brush_from_public(const sward_brush *given, brush *brush, sward_error *error);
sward_status stroke_point_from_public(sward_point given, stroke_point *point, sward_error *error);

void put_brush(buffer *out, const brush *brush);
void put_stroke_point(buffer *out, stroke_point point);
sward_status take_brush(reader *in, brush *brush, sward_error *error);
sward_status take_stroke_point(reader *in, stroke_point *point, sward_error *error);

/* The brush drawn along one straight piece of a stroke. */
typedef struct sweep {
    brush brush;
    stroke_point from, to;
    int64_t along_x, along_y, along_z; /* the unit direction, times 2^30 */
    int64_t length;
    int64_t least_radius;
} sweep;

/* A brush narrower than `least_radius` paints that far, with a hard edge. */
sweep sweep_between(const brush *brush, stroke_point from, stroke_point to, int64_t least_radius);

/* The same with a sphere for the disc, so that the points' heights count. */
sweep sweep_through(const brush *brush, stroke_point from, stroke_point to, int64_t least_radius);

/* How far from its path a sweep can paint. */
int64_t sweep_reach(const sweep *sweep);

/* Whether (x, z) is within `distance` of the path. */
bool sweep_passes(const sweep *sweep, int64_t x, int64_t z, int64_t distance);

uint16_t sweep_coverage(const sweep *sweep, int64_t x, int64_t z);

typedef struct brush_place {
    int64_t x, y, z;
} brush_place;

/* Places that are near each other, as offsets along X, Y and Z. */
typedef struct brush_places {
    brush_place origin;
    const int32_t *x, *y, *z;
    size_t count;
} brush_places;

/* The same two for a sweep_through; the second for many places at once. */
bool sweep_passes_through(const sweep *sweep, brush_place at, int64_t distance);
void sweep_coverage_through(const sweep *sweep, brush_places places, uint16_t *restrict coverage);

/* What a texel of the control map becomes. It rounds toward the value, so that faint strokes get there. */
static inline uint8_t brush_blend(uint8_t under, uint8_t value, uint16_t coverage)
{
    const uint32_t gap = (uint32_t)(value > under ? value - under : under - value);
    const uint32_t step = (gap * coverage + BRUSH_ONE - 1) / BRUSH_ONE;
    return (uint8_t)(value > under ? under + step : under - step);
}

/* What a texel of the preset map becomes. */
static inline uint8_t brush_choose(uint8_t under, sward_tool tool, uint8_t value, uint16_t coverage)
{
    if (coverage == 0 || (tool == SWARD_TOOL_EMPTY_ONLY && under != 0) ||
        (tool == SWARD_TOOL_ERASE_SELECTED && under != value))
        return under;
    return tool == SWARD_TOOL_PAINT || tool == SWARD_TOOL_EMPTY_ONLY ? value : 0;
}

#endif
