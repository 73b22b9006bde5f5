/* Making a mesh supple enough to sway where it is enriched, and nowhere else.
 *
 * A vertex moves by the mask at its anchor. Long edges are halved until a painted patch has vertices of its
 * own. All vertices at one position have one anchor, though they lie in different charts, so no crack opens
 * between them. A root moves by the blend of its triangle's three anchors, as the triangle does there. */
#ifndef SWARD_RENDER_SUPPLE_H
#define SWARD_RENDER_SUPPLE_H

#include "render/detail.h"
#include "render/gpu.h"
#include "sward/sector.h"

/* A column and a row of a sector's maps, in MAP_PLACE_STEPS to a texel. */
typedef struct map_place {
    uint16_t at[2];
} map_place;

static inline map_place map_place_of(const float texel[2])
{
    return (map_place){{(uint16_t)max_i32(0, min_i32((int32_t)(texel[0] * MAP_PLACE_STEPS), UINT16_MAX)),
                        (uint16_t)max_i32(0, min_i32((int32_t)(texel[1] * MAP_PLACE_STEPS), UINT16_MAX))}};
}

typedef struct mesh_triangle {
    uint32_t corners[3];
} mesh_triangle;

/* Zeroed is none. */
typedef struct triangles {
    buffer vertices; /* sward_mesh_vertex */
    buffer corners;  /* mesh_triangle */
    buffer anchors;  /* once it is supple, a map_place for each vertex, from the corner of the plot */
} triangles;

static inline const sward_mesh_vertex *triangles_vertices(const triangles *mesh)
{
    return (const void *)mesh->vertices.data;
}

static inline const mesh_triangle *triangles_corners(const triangles *mesh)
{
    return (const void *)mesh->corners.data;
}

static inline size_t triangles_count(const triangles *mesh)
{
    return mesh->corners.size / sizeof(mesh_triangle);
}

void triangles_free(triangles *mesh);

/* False if memory ran out. */
bool triangles_make_supple(triangles *mesh);

/* Finds a supple mesh's triangles by their texels. Zeroed is none. */
typedef struct triangle_finder {
    struct charted_triangle *triangles;
    uint32_t *cell_ends, *listed; /* each cell of a grid over the plot lists the triangles that may meet it */
    int32_t columns, rows, cell_texels;
} triangle_finder;

/* Replaces what it held. False if memory ran out. */
bool triangle_finder_make(triangle_finder *finder, const triangles *mesh);
void triangle_finder_free(triangle_finder *finder);

/* Gives the anchors of the triangle at a texel of the plot, and the shares of the last two there. Leaves both
 * alone if there is none. */
void triangle_finder_find(const triangle_finder *finder, const float texel[2], map_place anchors[3],
                          float shares[2]);

#endif
