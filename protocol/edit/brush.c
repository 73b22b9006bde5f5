#include "edit/brush.h"

#include "base/exact.h"
#include "base/sized.h"
#include "model/surface.h"
#include "model/world.h"

#include <stdlib.h>

/* A terrain at the edge of the world reaches out by its own size. */
#define STROKE_REACH_M 400000
#define DIRECTION_BITS 30

sward_brush sward_brush_defaults(void)
{
    return (sward_brush){
        .size = sizeof(sward_brush), .value = 1, .radius_m = 2, .strength = 1, .hardness = 0.5F};
}

static sward_status check_between(const char *what, double value, double low, double high, sward_error *error)
{
    if (value >= low && value <= high)
        return SWARD_OK;
    return failure(error, SWARD_INVALID, "%s must be from %g to %g, not %g", what, low, high, value);
}

static sward_status check_tool(unsigned channel, unsigned tool, sward_error *error)
{
    if (channel >= PAINTED_CHANNELS)
        return failure(error, SWARD_INVALID, "channel %u cannot be painted with a brush", channel);
    if (tool > (channel == SWARD_CHANNEL_PRESETS ? SWARD_TOOL_ERASE_SELECTED : SWARD_TOOL_RESTORE))
        return failure(error, SWARD_INVALID, "tool %u does not work on the %s channel", tool,
                       channel_names[channel]);
    return SWARD_OK;
}

static sward_status byte_for(sward_channel channel, double value, uint8_t *byte, sward_error *error)
{
    const bool doubles = channel == SWARD_CHANNEL_HEIGHT || channel == SWARD_CHANNEL_WIND;
    const bool preset = channel == SWARD_CHANNEL_PRESETS;
    TRY(check_between(channel_names[channel], value, 0, preset ? 255 : doubles ? 2 : 1, error));
    const double scaled = preset       ? value
                          : !doubles   ? value * 255
                          : value <= 1 ? value * 128
                                       : 1 + value * 127;
    *byte = (uint8_t)exact_round(scaled);
    return SWARD_OK;
}

static uint16_t share(double value)
{
    /* However faint, a share that is not 0 stays so. */
    return (uint16_t)max_i32(exact_round(value * BRUSH_ONE), value > 0);
}

sward_status brush_from_public(const sward_brush *given, brush *brush, sward_error *error)
{
    sward_brush whole = sward_brush_defaults();
    if (!take_sized(&whole, given))
        return failure(error, SWARD_INVALID, "the brush did not come from sward_brush_defaults");
    TRY(check_tool(whole.channel, whole.tool, error));
    TRY(check_between("radius", whole.radius_m, 1.0 / BRUSH_UNITS_PER_M, BRUSH_MAX_RADIUS_M, error));
    TRY(check_between("strength", whole.strength, 0, 1, error));
    TRY(check_between("hardness", whole.hardness, 0, 1, error));
    *brush = (struct brush){
        .channel = (uint8_t)whole.channel,
        .tool = (uint8_t)whole.tool,
        .pressure = (whole.pressure_scales_radius ? PRESSURE_SCALES_RADIUS : 0) |
                    (whole.pressure_scales_strength ? PRESSURE_SCALES_STRENGTH : 0),
        .radius = (uint32_t)exact_round(whole.radius_m * BRUSH_UNITS_PER_M),
        .strength = share(whole.strength),
        .hardness = share(whole.hardness),
    };
    return whole.tool == SWARD_TOOL_RESTORE ? SWARD_OK
                                            : byte_for(whole.channel, whole.value, &brush->value, error);
}

sward_status stroke_point_from_public(sward_point given, stroke_point *point, sward_error *error)
{
    TRY(check_between("a point's X", given.x, -STROKE_REACH_M, STROKE_REACH_M, error));
    TRY(check_between("a point's Y", given.y, -STROKE_REACH_M, STROKE_REACH_M, error));
    TRY(check_between("a point's Z", given.z, -STROKE_REACH_M, STROKE_REACH_M, error));
    *point =
        (stroke_point){exact_round(given.x * BRUSH_UNITS_PER_M), exact_round(given.y * BRUSH_UNITS_PER_M),
                       exact_round(given.z * BRUSH_UNITS_PER_M), share(exact_clamp(given.pressure, 0, 1))};
    return SWARD_OK;
}

void put_brush(buffer *out, const brush *brush)
{
    put_u8(out, brush->channel);
    put_u8(out, brush->tool);
    put_u8(out, brush->value);
    put_u8(out, brush->pressure);
    put_u32(out, brush->radius);
    put_u16(out, brush->strength);
    put_u16(out, brush->hardness);
}

sward_status take_brush(reader *in, brush *brush, sward_error *error)
{
    brush->channel = take_u8(in);
    brush->tool = take_u8(in);
    brush->value = take_u8(in);
    brush->pressure = take_u8(in);
    brush->radius = take_u32(in);
    brush->strength = take_u16(in);
    brush->hardness = take_u16(in);
    if (in->failed || brush->pressure > (PRESSURE_SCALES_RADIUS | PRESSURE_SCALES_STRENGTH))
        return failure(error, SWARD_MALFORMED, "a brush is cut short or has unknown flags");
    TRY(check_tool(brush->channel, brush->tool, error));
    return check_between("radius", (double)brush->radius / BRUSH_UNITS_PER_M, 1.0 / BRUSH_UNITS_PER_M,
                         BRUSH_MAX_RADIUS_M, error);
}

void put_stroke_point(buffer *out, stroke_point point)
{
    put_u32(out, (uint32_t)point.x);
    put_u32(out, (uint32_t)point.y);
    put_u32(out, (uint32_t)point.z);
    put_u16(out, point.pressure);
}

sward_status take_stroke_point(reader *in, stroke_point *point, sward_error *error)
{
    int32_t *const coordinates[] = {&point->x, &point->y, &point->z};
    for (size_t i = 0; i < COUNT_OF(coordinates); i++) {
        *coordinates[i] = (int32_t)take_u32(in);
        TRY(check_between("a point's coordinate", (double)*coordinates[i] / BRUSH_UNITS_PER_M,
                          -STROKE_REACH_M, STROKE_REACH_M, error));
    }
    point->pressure = take_u16(in);
    return in->failed ? failure(error, SWARD_MALFORMED, "a point of a stroke is cut short") : SWARD_OK;
}

sweep sweep_through(const brush *brush, stroke_point from, stroke_point to, int64_t least_radius)
{
    const double dx = (double)to.x - from.x;
    const double dy = (double)to.y - from.y;
    const double dz = (double)to.z - from.z;
    const double length = exact_sqrt(dx * dx + dy * dy + dz * dz);
    const double scale = length > 0 ? (1 << DIRECTION_BITS) / length : 0;
    return (sweep){
        .brush = *brush,
        .from = from,
        .to = to,
        .along_x = length > 0 ? exact_round(dx * scale) : 1 << DIRECTION_BITS,
        .along_y = exact_round(dy * scale),
        .along_z = exact_round(dz * scale),
        .length = (int64_t)(length + 0.5),
        .least_radius = least_radius,
    };
}

sweep sweep_between(const brush *brush, stroke_point from, stroke_point to, int64_t least_radius)
{
    from.y = to.y = 0;
    return sweep_through(brush, from, to, least_radius);
}

int64_t sweep_reach(const sweep *sweep)
{
    return (sweep->brush.radius > sweep->least_radius ? sweep->brush.radius : sweep->least_radius) + 2;
}

static int64_t from_direction_units(int64_t value)
{
    return (value + (1 << (DIRECTION_BITS - 1))) >> DIRECTION_BITS;
}

/* The squared distance to the path, and how far along it the nearest point is. */
static int64_t distance_squared(const sweep *sweep, int64_t x, int64_t z, int64_t *nearest)
{
    x -= sweep->from.x;
    z -= sweep->from.z;
    const int64_t along = from_direction_units(x * sweep->along_x + z * sweep->along_z);
    const int64_t across = from_direction_units(x * sweep->along_z - z * sweep->along_x);
    *nearest = along < 0 ? 0 : along > sweep->length ? sweep->length : along;
    return (along - *nearest) * (along - *nearest) + across * across;
}

bool sweep_passes(const sweep *sweep, int64_t x, int64_t z, int64_t distance)
{
    int64_t nearest;
    return distance_squared(sweep, x, z, &nearest) <= distance * distance;
}

static inline brush_place from_start(const sweep *sweep, brush_place at)
{
    return (brush_place){at.x - sweep->from.x, at.y - sweep->from.y, at.z - sweep->from.z};
}

static inline int64_t length_squared(brush_place step)
{
    return step.x * step.x + step.y * step.y + step.z * step.z;
}

static inline int64_t distance_squared_through(const sweep *sweep, brush_place at, int64_t *nearest)
{
    brush_place step = from_start(sweep, at);
    const int64_t along =
        from_direction_units(step.x * sweep->along_x + step.y * sweep->along_y + step.z * sweep->along_z);
    *nearest = along < 0 ? 0 : along > sweep->length ? sweep->length : along;
    step.x -= from_direction_units(*nearest * sweep->along_x);
    step.y -= from_direction_units(*nearest * sweep->along_y);
    step.z -= from_direction_units(*nearest * sweep->along_z);
    return length_squared(step);
}

bool sweep_passes_through(const sweep *sweep, brush_place at, int64_t distance)
{
    int64_t nearest;
    return distance_squared_through(sweep, at, &nearest) <= distance * distance;
}

static int64_t pressure_at(const sweep *sweep, int64_t along)
{
    const int64_t from = sweep->from.pressure;
    const int64_t to = sweep->to.pressure;
    return sweep->length > 0 ? from + (to - from) * along / sweep->length : from > to ? from : to;
}

/* The brush as the pen's pressure makes it at one point of the path. */
typedef struct tip {
    int64_t radius, core, strength;
} tip;

static inline tip tip_at(const sweep *sweep, int64_t along)
{
    const brush *brush = &sweep->brush;
    tip tip = {.radius = brush->radius, .strength = brush->strength};
    if (brush->pressure & PRESSURE_SCALES_RADIUS)
        tip.radius = tip.radius * pressure_at(sweep, along) / BRUSH_ONE;
    if (brush->pressure & PRESSURE_SCALES_STRENGTH)
        tip.strength = tip.strength * pressure_at(sweep, along) / BRUSH_ONE;

    tip.core = tip.radius * brush->hardness / BRUSH_ONE;
    if (tip.radius < sweep->least_radius)
        tip.core = tip.radius = sweep->least_radius;
    return tip;
}

/* At a squared distance from its centre. */
static inline uint16_t tip_coverage(tip tip, int64_t squared)
{
    if (squared <= tip.core * tip.core)
        return (uint16_t)tip.strength;
    if (squared >= tip.radius * tip.radius || tip.radius == tip.core)
        return 0;

    /* Smoothstep from the rim to the core. The distance has 8 bits of fraction, and t has 15. */
    const int64_t distance = (int64_t)exact_sqrt((double)(squared << 16));
    const int64_t t = (((tip.radius << 8) - distance) << 7) / (tip.radius - tip.core);
    const int64_t falloff = t * t * ((3 << 15) - 2 * t) >> 21;
    return (uint16_t)((falloff * tip.strength + (1 << 24) - 1) >> 24);
}

uint16_t sweep_coverage(const sweep *sweep, int64_t x, int64_t z)
{
    int64_t nearest;
    const int64_t squared = distance_squared(sweep, x, z, &nearest);
    return tip_coverage(tip_at(sweep, nearest), squared);
}

static inline brush_place place_at(brush_places places, size_t i)
{
    return (brush_place){places.origin.x + places.x[i], places.origin.y + places.y[i],
                         places.origin.z + places.z[i]};
}

void sweep_coverage_through(const sweep *sweep, brush_places places, uint16_t *restrict coverage)
{
    const tip first = tip_at(sweep, 0);
    if (sweep->length == 0) {
        places.origin = from_start(sweep, places.origin);
        for (size_t i = 0; i < places.count; i++)
            coverage[i] = tip_coverage(first, length_squared(place_at(places, i)));
        return;
    }
    for (size_t i = 0; i < places.count; i++) {
        int64_t nearest;
        const int64_t squared = distance_squared_through(sweep, place_at(places, i), &nearest);
        coverage[i] = tip_coverage(sweep->brush.pressure ? tip_at(sweep, nearest) : first, squared);
    }
}
