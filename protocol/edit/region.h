/* Regions of a level, seen from above: where an edit made a difference, and putting one back as it was. */
#ifndef SWARD_EDIT_REGION_H
#define SWARD_EDIT_REGION_H

#include "model/level.h"

/* In world metres. */
typedef struct region {
    double x0, z0, x1, z1;
} region;

#define REGION_NOWHERE ((region){UNBOUNDED, UNBOUNDED, -UNBOUNDED, -UNBOUNDED})

static inline bool region_is_empty(region region)
{
    return !(region.x0 <= region.x1 && region.z0 <= region.z1);
}

/* Regions that only share an edge do not. */
static inline bool region_overlaps(region a, region b)
{
    return a.x0 < b.x1 && b.x0 < a.x1 && a.z0 < b.z1 && b.z0 < a.z1;
}

/* The samples of a terrain's channel that lie within a region: a texel by its centre. */
texel_rect region_samples(region region, const surface *surface, sward_channel channel, layer_shape shape);

static inline bounds region_bounds(region region)
{
    return (bounds){{region.x0, -UNBOUNDED, region.z0}, {region.x1, UNBOUNDED, region.z1}};
}

static inline bool region_holds(region region, const double at[3])
{
    return at[0] >= region.x0 && at[0] <= region.x1 && at[2] >= region.z0 && at[2] <= region.z1;
}

/* Around the samples, volumes, meshes and surfaces that differ. Nowhere if only species or the like do. */
region changed_region(const level *before, const level *after);

/* Whether a sample or a volume within a region differs, or a terrain or a mesh under it came, went or moved.
 * Settings that apply everywhere do not count. SWARD_NOT_READY means that tiles are wanted. */
sward_status region_differs(region region, const level *before, const level *after, bool *differs,
                            sward_error *error);

/* Whether the brush of a stroke in an edit passes over a region, even if it changes nothing there. */
bool region_is_brushed(region region, span edit);

/* Told of a layer that a restore leaves as it is, since `past` had it on another grid. */
typedef void misfit_function(void *context, const surface *surface, sward_channel channel);

/* Appends the steps that give a region of `current` the samples that it had in `past`, and the volumes whose
 * middles lay or lie in it. Both levels are of one pool. SWARD_NOT_READY means that tiles are wanted. */
sward_status edit_put_restoration(buffer *edit, const level *current, const level *past, region region,
                                  misfit_function *on_misfit, void *context, sward_error *error);

/* The same for all of the level. A map that has been made since stays, neutral, so that painting it
 * afterwards does not keep the restore from being undone. */
sward_status edit_put_whole_restoration(buffer *edit, const level *current, level *past, sward_error *error);

#endif
