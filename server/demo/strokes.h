/* The strokes that the demo is painted with. */
#ifndef SWARD_DEMO_STROKES_H
#define SWARD_DEMO_STROKES_H

#include "edit/edit.h"

/* From one place to another, swaying from side to side in X as it goes. */
typedef struct demo_stroke {
    sward_channel channel;
    float value, radius_m, strength, hardness;
    double from[3], to[3], sway_m, sways;
} demo_stroke;

/* Their places count from `origin`. */
sward_status put_demo_strokes(buffer *edit, uint32_t surface, const double origin[3],
                              const demo_stroke *strokes, size_t count, sward_error *error);

#endif
