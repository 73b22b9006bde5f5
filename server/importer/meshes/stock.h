/* A stock: a soup while it is being collected, and the owner of its parts. */
#ifndef SWARD_IMPORTER_MESHES_STOCK_H
#define SWARD_IMPORTER_MESHES_STOCK_H

#include "importer/atlas/atlas.h"
#include "importer/atlas/space.h"

/* How far a stock had been filled. */
typedef struct stock_mark {
    size_t vertices, triangles;
} stock_mark;

/* Zeroed is empty. */
typedef struct stock {
    buffer vertices; /* soup_vertex */
    buffer indices;  /* three uint32_t to a triangle */
    buffer objects;  /* a stock_mark at the end of each of a file's objects */
    bool has_uvs, has_lightmap;
    size_t image_count;
    buffer images[GEOMETRY_MAX_IMAGES];
} stock;

static inline size_t stock_vertex_count(const stock *stock)
{
    return stock->vertices.size / sizeof(soup_vertex);
}

static inline size_t stock_triangle_count(const stock *stock)
{
    return stock->indices.size / (3 * sizeof(uint32_t));
}

static inline stock_mark stock_end(const stock *stock)
{
    return (stock_mark){stock_vertex_count(stock), stock_triangle_count(stock)};
}

static inline void stock_free(stock *stock)
{
    buffer_free(&stock->vertices);
    buffer_free(&stock->indices);
    buffer_free(&stock->objects);
    for (size_t i = 0; i < GEOMETRY_MAX_IMAGES; i++)
        buffer_free(&stock->images[i]);
}

/* Where a part of a mesh goes: the images of its axes, and of its origin. */
typedef struct placing {
    xyz x, y, z, origin;
} placing;

static inline placing placing_scaled(double x, double y, double z)
{
    return (placing){{x, 0, 0}, {0, y, 0}, {0, 0, z}, {0, 0, 0}};
}

static inline xyz placing_turn(const placing *placing, xyz step)
{
    return xyz_step(xyz_step(xyz_times(placing->x, step.x), placing->y, step.y), placing->z, step.z);
}

static inline xyz placing_move(const placing *placing, xyz place)
{
    return xyz_step(placing_turn(placing, place), placing->origin, 1);
}

static inline bool placing_mirrors(const placing *placing)
{
    return xyz_dot(xyz_cross(placing->x, placing->y), placing->z) < 0;
}

/* Gives a vertex its position and its normal, which may be zero. */
static inline void placing_apply(const placing *placing, xyz position, xyz normal, soup_vertex *vertex)
{
    const struct placing for_normals = {xyz_cross(placing->y, placing->z),
                                        xyz_cross(placing->z, placing->x),
                                        xyz_cross(placing->x, placing->y),
                                        {0, 0, 0}};
    const xyz turned = xyz_times(placing_turn(&for_normals, normal), placing_mirrors(placing) ? -1 : 1);
    xyz_store(placing_move(placing, position), vertex->position);
    xyz_store(xyz_unit_or(turned, (xyz){0, 0, 0}), vertex->normal);
}

/* A mirror turns a triangle's corners the other way round, so they are swapped to keep its outside outside.
 */
static inline void stock_add_triangle(stock *stock, size_t first, uint32_t a, uint32_t b, uint32_t c,
                                      bool mirrored)
{
    const uint32_t base = (uint32_t)first;
    const uint32_t corners[3] = {base + a, base + (mirrored ? c : b), base + (mirrored ? b : c)};
    put_bytes(&stock->indices, corners, sizeof corners);
}

#endif
