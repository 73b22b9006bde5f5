/* A still: a scene that no daemon feeds, whose blades are placed here. One shows a bake, whose inputs give
 * the very blades that it holds, and one is the patch of ground that thumbnails are taken of. */
#ifndef SWARD_PAINTER_STILL_H
#define SWARD_PAINTER_STILL_H

#include "placement/placer.h"
#include "replica/scene.h"
#include "sward/render.h"

typedef struct still {
    sward_scene scene;
    sward_renderer *renderer; /* NULL until it is drawn */
    placer placer;
    table bare;      /* the chunks that were placed and have no blades, which a scene does not keep */
    bool unfinished; /* the last still_fill left chunks for the next */
} still;

/* `level_file` is that of a bake, or empty for an empty level. */
sward_status still_create(span level_file, still **made, sward_error *error);

/* Both accept NULL. */
void still_destroy(still *still);
void still_drop_renderer(still *still);

sward_status still_need_renderer(still *still, bool shadows, sward_error *error);

/* Places a few more of the chunks within the radius, nearest first, and drops those well beyond it. */
sward_status still_fill(still *still, double x, double z, double radius_m, sward_error *error);

/* Makes the still a patch of one preset or species of `from`, and aims `frame` at it. */
sward_status still_sow(still *still, const sward_scene *from, entity_kind kind, uint32_t id,
                       sward_frame *frame, sward_error *error);

#endif
