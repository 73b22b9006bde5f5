/* The samples of a grid whose copies on the GPU are out of date. A few rectangles are kept apart, so that
 * artists at opposite corners of a map do not upload all that lies between them. */
#ifndef SWARD_RENDER_STALE_H
#define SWARD_RENDER_STALE_H

#include "base/rect.h"

#define STALE_RECTS 16

/* Zeroed is none. */
typedef struct stale_texels {
    size_t count;
    texel_rect rects[STALE_RECTS];
} stale_texels;

static inline void stale_add(stale_texels *stale, texel_rect texels)
{
    size_t nearest = 0, least_growth = SIZE_MAX;
    for (size_t i = 0; i < stale->count; i++) {
        const size_t growth = rect_area(rect_union(stale->rects[i], texels)) - rect_area(stale->rects[i]);
        if (growth < least_growth) {
            nearest = i;
            least_growth = growth;
        }
    }
    if (least_growth > rect_area(texels) && stale->count < STALE_RECTS)
        stale->rects[stale->count++] = texels;
    else
        stale->rects[nearest] = rect_union(stale->rects[nearest], texels);
}

#endif
