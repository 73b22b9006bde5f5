/* A mesh: one placing of a geometry in a sector, with a plot of the sector's atlas to itself. */
#ifndef SWARD_MODEL_MESH_H
#define SWARD_MODEL_MESH_H

#include "base/rect.h"
#include "model/bounds.h"
#include "model/entity.h"
#include "model/geometry.h"

/* Texels along each side of a sector's maps. Layers are sparse, so the part that no plot uses costs nothing;
 * and an atlas that never grows or is packed again keeps every edit in history meaning the same texels. */
#define ATLAS_SIDE 8192

#define MESH_DEFAULT_TEXEL_M 0.0625

/* All but the first are lists of pages. */
enum mesh_attachment {
    MESH_INDEX, /* the start of the geometry again, so that it is always in memory */
    MESH_GEOMETRY,
    MESH_BARREN, /* an image */
    MESH_ENRICHED
};

typedef struct mesh {
    entity entity;
    int64_t sector, plot[2];
    double at[3], rotate_degrees[3];
    double scale[3], texel_m; /* as the geometry was asked for */
    bool paintable;
    int64_t seed;
    double barren_colour[3], enriched_colour[3], texture_m;
} mesh;

extern const entity_class mesh_class;

/* These need a mesh that has passed its check. */

static inline const geometry_header *mesh_header(const mesh *mesh)
{
    return (const void *)mesh->entity.attachments[MESH_INDEX]->bytes;
}

static inline const facet *mesh_facets(const mesh *mesh)
{
    return (const void *)(mesh_header(mesh) + 1);
}

static inline texel_rect mesh_plot(const mesh *mesh)
{
    const int32_t x = (int32_t)mesh->plot[0], z = (int32_t)mesh->plot[1];
    return (texel_rect){x, z, x + (int32_t)mesh_header(mesh)->plot_width,
                        z + (int32_t)mesh_header(mesh)->plot_height};
}

/* Along its mesh's own axes. */
static inline bounds facet_bounds(const facet *facet)
{
    return (bounds){{facet->low[0], facet->low[1], facet->low[2]},
                    {facet->high[0], facet->high[1], facet->high[2]}};
}

static inline texel_rect facet_texels(const mesh *mesh, const facet *facet)
{
    const int32_t x = (int32_t)mesh->plot[0] + facet->x, z = (int32_t)mesh->plot[1] + facet->z;
    return (texel_rect){x, z, x + facet->width, z + facet->height};
}

/* Part of its geometry. False if pages are evicted. */
static inline bool mesh_read(const mesh *mesh, size_t offset, size_t size, void *bytes)
{
    return pages_read(mesh->entity.attachments[MESH_GEOMETRY], offset, size, bytes);
}

/* A facet's vertices, and then its triangles. Whatever the stored bytes are, what this gives lies within the
 * facet. False if pages are evicted. */
bool mesh_read_facet(const mesh *mesh, const facet *facet, facet_vertex *vertices);

static inline const facet_triangle *facet_triangles(const facet *facet, const facet_vertex *vertices)
{
    return (const void *)(vertices + facet->vertex_count);
}

/* Room for those of any facet. */
typedef struct facet_body {
    facet_vertex
        vertices[FACET_MAX_VERTICES + FACET_MAX_TRIANGLES * sizeof(facet_triangle) / sizeof(facet_vertex)];
} facet_body;

/* Whether its geometry and images are all in memory. */
bool mesh_has_arrived(const mesh *mesh);

/* Whether its index is sound, and fits its geometry and the atlas. */
sward_status mesh_check_geometry(const mesh *mesh, sward_error *error);

/* Appends the start of a geometry that MESH_INDEX holds. SWARD_NOT_READY means that pages are wanted. */
sward_status geometry_read_index(const attachment *geometry, buffer *index, sward_error *error);

#endif
