/* A soup's triangles, less those that have no area, and split until none is long. */
#ifndef SWARD_IMPORTER_ATLAS_TRIM_H
#define SWARD_IMPORTER_ATLAS_TRIM_H

#include "importer/atlas/atlas.h"

/* Short beside a facet, so that facets come out nearly square. */
#define TRIM_MAX_EDGE_M 6

typedef struct trimmed {
    const soup *soup;
    buffer midpoints; /* soup_vertex, numbered after the soup's own */
    buffer indices;   /* three uint32_t to a triangle */
    size_t triangle_count;
} trimmed;

/* Fills in the outcome's counts of triangles, and its area. Trimming what was trimmed changes nothing. Call
 * trimmed_free whether or not this succeeds. */
sward_status trim(const soup *soup, trimmed *mesh, atlas_outcome *outcome, sward_error *error);
void trimmed_free(trimmed *mesh);

static inline const soup_vertex *trimmed_vertex(const trimmed *mesh, uint32_t index)
{
    const size_t own = mesh->soup->vertex_count;
    return index < own ? &mesh->soup->vertices[index]
                       : (const soup_vertex *)mesh->midpoints.data + (index - own);
}

static inline const soup_vertex *trimmed_corner(const trimmed *mesh, size_t triangle, int corner)
{
    return trimmed_vertex(mesh, ((const uint32_t *)mesh->indices.data)[3 * triangle + (size_t)corner]);
}

#endif
