/* The geometry that a mesh had before it was scaled, charted again or replaced. */
#ifndef SWARD_IMPORTER_MESHES_FORMER_H
#define SWARD_IMPORTER_MESHES_FORMER_H

#include "importer/meshes/stock.h"
#include "importer/request.h"

/* Replaces what `geometry` holds with a geometry whose index is sound. */
sward_status former_read(const former_pack *former, buffer *geometry, sward_error *error);

/* Fills an empty stock with all that the geometry has of its file, scaled by `factors`. */
sward_status former_restock(span geometry, const double factors[3], stock *stock, sward_error *error);

static inline const geometry_header *header_of(span geometry)
{
    return (const void *)geometry.data;
}

static inline const facet *facets_of(span geometry)
{
    return (const void *)(header_of(geometry) + 1);
}

#endif
