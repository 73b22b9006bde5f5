#include "demo/strokes.h"

#include "base/exact.h"

#define SWAYING_POINTS 128

static sward_status put_stroke(buffer *edit, uint32_t surface, const double origin[3],
                               const demo_stroke *stroke, sward_error *error)
{
    stroke_point points[SWAYING_POINTS];
    const size_t last = stroke->sways > 0 ? SWAYING_POINTS - 1 : 1;
    for (size_t i = 0; i <= last; i++) {
        const double along = (double)i / (double)last;
        double at[3];
        for (int axis = 0; axis < 3; axis++)
            at[axis] = origin[axis] + stroke->from[axis] + (stroke->to[axis] - stroke->from[axis]) * along;
        at[0] += stroke->sway_m * exact_sin_degrees(360 * stroke->sways * along);
        TRY(stroke_point_from_public((sward_point){at[0], at[1], at[2], 1}, &points[i], error));
    }
    const sward_brush brush = {.size = sizeof brush,
                               .channel = stroke->channel,
                               .value = stroke->value,
                               .radius_m = stroke->radius_m,
                               .strength = stroke->strength,
                               .hardness = stroke->hardness};
    stroke_part part = {.surface = surface, .ends = true, .point_count = last + 1, .points = points};
    TRY(brush_from_public(&brush, &part.brush, error));
    edit_put_stroke(edit, &part);
    return SWARD_OK;
}

sward_status put_demo_strokes(buffer *edit, uint32_t surface, const double origin[3],
                              const demo_stroke *strokes, size_t count, sward_error *error)
{
    for (size_t i = 0; i < count; i++)
        TRY(put_stroke(edit, surface, origin, &strokes[i], error));
    return SWARD_OK;
}
