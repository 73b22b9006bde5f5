/* What differs between two versions of a level: the tiles touched, and the chunks to place again. */
#ifndef SWARD_EDIT_CHANGES_H
#define SWARD_EDIT_CHANGES_H

#include "model/layout.h"
#include "model/level.h"

/* Visits rectangles, which may overlap, that hold every chunk of `after` whose blades may differ from
 * `before`. The cost follows the size of the change, not of the terrain. */
void changed_chunks(const level *before, const level *after, chunks_visitor *visit, void *context);

/* Whether surfaces came, went or moved, or are cut into other chunks. */
bool layout_changed(const level *before, const level *after);

typedef void texels_visitor(void *context, const surface *surface, sward_channel channel, texel_rect texels);

/* Visits the samples that differ, one tile at a time; or a whole layer at once if it is new or has another
 * shape. A map that was made neutral is no change. */
void changed_texels(const level *before, const level *after, texels_visitor *visit, void *context);

#endif
