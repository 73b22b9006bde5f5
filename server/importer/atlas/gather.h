/* Triangles into facets, and into order. */
#ifndef SWARD_IMPORTER_ATLAS_GATHER_H
#define SWARD_IMPORTER_ATLAS_GATHER_H

#include "importer/atlas/trim.h"

/* Of a facet's vertices. The rest of FACET_MAX_EXTENT_M is for the padding of coarse texels. */
#define GATHER_MAX_EXTENT_M 20

typedef struct gathering {
    uint32_t *order; /* all the triangles, facet by facet */
    size_t facet_count;
    uint32_t starts[GEOMETRY_MAX_FACETS + 1]; /* in `order` */
} gathering;

/* The result depends on where the triangles are, and not on the order that they come in. `order` is the
 * caller's to free, whether or not this succeeds. */
sward_status gather(const trimmed *mesh, gathering *facets, sward_error *error);

#endif
