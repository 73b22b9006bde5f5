#include "bake/plain.h"

#include "base/exact.h"

#include <string.h>

#define DEGREES_PER_STEP (360.0F / 65536)

static plain_blade to_plain(const blade *from)
{
    plain_blade record = {
        .id = from->id,
        .height_m = (float)from->height / SWARD_HEIGHT_STEPS_PER_M,
        .width_m = (float)from->width / SWARD_WIDTH_STEPS_PER_M,
        .facing_degrees = (float)from->facing * DEGREES_PER_STEP,
        .lean_degrees = (float)from->lean / SWARD_LEAN_STEPS_PER_DEGREE,
        .lean_direction_degrees = (float)from->lean_direction * DEGREES_PER_STEP,
        .dryness = (float)from->dryness / UINT8_MAX,
        .tint = (float)from->tint / UINT8_MAX,
        .axis = {from->axis[0], from->axis[1]},
        .normal = {from->normal[0], from->normal[1]},
    };
    memcpy(record.root, from->root, sizeof record.root);
    return record;
}

void blades_to_plain(const blade *blades, size_t count, plain_blade *records)
{
    for (size_t i = 0; i < count; i++)
        records[i] = to_plain(&blades[i]);
}

static uint16_t steps(float value, double per_unit)
{
    return (uint16_t)exact_clamp(value * per_unit + 0.5, 0, UINT16_MAX);
}

bool blades_from_plain(const plain_blade *records, size_t count, blade *blades)
{
    for (size_t i = 0; i < count; i++) {
        const plain_blade *from = &records[i];
        blades[i] = (blade){
            .id = from->id,
            .height = steps(from->height_m, SWARD_HEIGHT_STEPS_PER_M),
            .width = steps(from->width_m, SWARD_WIDTH_STEPS_PER_M),
            .facing = steps(from->facing_degrees, 1.0 / DEGREES_PER_STEP),
            .lean_direction = steps(from->lean_direction_degrees, 1.0 / DEGREES_PER_STEP),
            .lean = (uint8_t)steps(from->lean_degrees, SWARD_LEAN_STEPS_PER_DEGREE),
            .dryness = (uint8_t)steps(from->dryness, UINT8_MAX),
            .tint = (uint8_t)steps(from->tint, UINT8_MAX),
            .axis = {from->axis[0], from->axis[1]},
            .normal = {from->normal[0], from->normal[1]},
        };
        memcpy(blades[i].root, from->root, sizeof from->root);
        const plain_blade again = to_plain(&blades[i]);
        if (memcmp(&again, from, sizeof again) != 0)
            return false;
    }
    return true;
}
