/* Between stroke.c, which keeps the washes, and the two kinds of surface, which find the texels that a brush
 * covers. Private to edit/. */
#ifndef SWARD_EDIT_PAINTING_H
#define SWARD_EDIT_PAINTING_H

#include "edit/steps.h"

/* One part of a stroke, on one surface. */
typedef struct painting {
    editing *editing;
    surface *surface;
    sward_channel channel;
    wash_stack *stack;
    wash *wash;
    uint64_t texels_laid;
    bool tiles_missing; /* the work goes on, so that all of them are wanted at once */
} painting;

/* Copies out one tile of the stroke's coverage so far. False if it is evicted. */
bool painting_read_coverage(painting *painting, int32_t tile_x, int32_t tile_z, uint16_t *coverage);

/* Takes that tile back, and paints the texels of it whose coverage was `raised`. */
sward_status painting_write_coverage(painting *painting, texel_rect raised, const uint16_t *coverage,
                                     sward_error *error);

/* A part of one point is one sweep, of no length. */
static inline size_t sweep_count(const stroke_part *part)
{
    return part->point_count > 1 ? part->point_count - 1 : part->point_count;
}

static inline stroke_point sweep_end(const stroke_part *part, size_t index)
{
    return part->points[index + (part->point_count > 1)];
}

/* Whether a part may reach a surface at all; and painting it there. */
bool terrain_is_touched(const surface *terrain, const stroke_part *part);
bool sector_is_touched(const surface *sector, const stroke_part *part);
sward_status terrain_sweep(painting *painting, const stroke_part *part, sward_error *error);
sward_status sector_sweep(painting *painting, const stroke_part *part, sward_error *error);

#endif
