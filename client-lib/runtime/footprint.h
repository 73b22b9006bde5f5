/* Footprints act on finished chunks, and not on the level: blades under one are left out, and those that its
 * preset would grow there are put in. Each candidate has one root whatever grows from it, so the two never
 * overlap, and the edge is exact at any map resolution. */
#ifndef SWARD_RUNTIME_FOOTPRINT_H
#define SWARD_RUNTIME_FOOTPRINT_H

#include "placement/placer.h"
#include "sward/runtime.h"

/* One block, to be freed with free(). */
typedef struct footprint {
    list link;
    uint64_t id;
    sward_footprint shape; /* which points into `copied` */
    double sin, cos;
    bounds bounds;
    _Alignas(double) uint8_t copied[];
} footprint;

/* Zero it, and call list_init on `laid`. */
typedef struct footprints {
    list laid; /* oldest first */
    uint64_t last_id;
    buffer over, sown, records; /* working memory */
} footprints;

void footprints_free(footprints *footprints);

sward_status footprints_add(footprints *footprints, const level *level, const sward_footprint *shape,
                            footprint **added, sward_error *error);

static inline bool footprint_is_on(const footprint *footprint, const surface *surface)
{
    return footprint->shape.surface == 0 || footprint->shape.surface == surface->entity.id;
}

/* If any footprint reaches the chunk, replaces it with one whose records last until the next call. */
sward_status footprints_apply(footprints *footprints, placer *placer, const level *level,
                              const surface *surface, uint32_t number, chunk *chunk, sward_error *error);

#endif
