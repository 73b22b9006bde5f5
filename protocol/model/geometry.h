/* A mesh's geometry: all that the importer made of a file, as one run of bytes. It is an input like any
 * other, and is never made again, so blades do not depend on how an importer or an unwrapper works.
 *
 *     | header | facet 1 .. facet n | each facet's body | each image |
 *     |<-------- the index -------->|
 *
 * A facet is a compact piece of the mesh with a rectangle of texels to itself. It is one chunk of grass, and
 * what a brush looks at first. Its body is:
 *
 *     | vertices | triangles | bounds of each block | spots of each block |
 *
 * A block is 16 x 16 texels, and a spot says where on the mesh one texel is. Blocks go row by row in their
 * facet, and spots row by row in their block. Together the spots are the mesh's part of the world-space map.
 *
 * Positions are metres in the mesh's own axes, with its scale applied. Texels count from the corner of the
 * mesh's plot, the rectangle that it is given in its sector's atlas. So neither moving a mesh nor placing it
 * again changes its geometry. */
#ifndef SWARD_MODEL_GEOMETRY_H
#define SWARD_MODEL_GEOMETRY_H

#include <stddef.h>
#include <stdint.h>

#define GEOMETRY_FORMAT 1
#define GEOMETRY_MAX_BYTES (512 << 20)
#define GEOMETRY_MAX_FACETS 32768
#define GEOMETRY_MAX_TRIANGLES (4 << 20)
#define GEOMETRY_MAX_IMAGES 16
#define GEOMETRY_REACH_M 16384 /* from its origin, along each axis */

#define PLOT_MAX_SIDE 4096
#define IMAGE_MAX_SIDE 2048

#define FACET_MAX_TRIANGLES 2048
#define FACET_MAX_VERTICES (3 * FACET_MAX_TRIANGLES)
#define FACET_MAX_AREA_M2 128
#define FACET_MAX_EXTENT_M 32 /* along each axis, padding included */
#define FACET_MAX_SIDE 1008   /* in texels */

#define BLOCK_SIDE 16
#define BLOCK_TEXELS ((size_t)BLOCK_SIDE * BLOCK_SIDE)

#define TEXEL_STEPS 64 /* of a vertex's place among its facet's texels */
#define SPOT_STEPS UINT16_MAX
#define SPOT_AREA_STEPS 256
#define SPOT_UNUSED UINT16_MAX
#define NO_IMAGE UINT8_MAX

enum geometry_flag {
    GEOMETRY_HAS_UVS = 1 << 0 /* the file had texture coordinates */
};

typedef struct geometry_header {
    uint32_t format, flags;
    uint32_t facet_count, image_count;
    uint32_t plot_width, plot_height; /* multiples of TILE_SIDE */
    float texel_m;                    /* the side of a texel on the mesh */
    uint32_t reserved;
    uint32_t image_offsets[GEOMETRY_MAX_IMAGES]; /* of the file's own colour textures */
} geometry_header;

typedef struct facet {
    float low[3], high[3]; /* around its vertices and its spots */
    float area_m2;
    uint32_t offset; /* of its body; a multiple of 4 */
    uint16_t vertex_count, triangle_count;
    uint16_t x, z, width, height; /* its texels; multiples of BLOCK_SIDE, and shared with no other facet */
} facet;

typedef struct facet_vertex {
    float position[3];
    uint16_t texel[2]; /* from the facet's corner, in TEXEL_STEPS; the first texel's centre is at 0.5 */
    float uv[2];       /* the file's own; (0, 0) is the start of an image's first row */
    int8_t normal[3];  /* for shading, in 127ths */
    uint8_t image;     /* that multiplies `colour`, or NO_IMAGE; the same at all corners of a triangle */
    uint8_t colour[3]; /* sRGB */
    uint8_t reserved;
} facet_vertex;

/* Grass grows on the side that the cross product of its edges from the first corner points to. Triangles that
 * follow each other lie near each other, since candidates are spread over them in that order. */
typedef struct facet_triangle {
    uint16_t corners[3];
    uint16_t reserved;
} facet_triangle;

/* Around the spots that are in use. If there are none, `low` is above `high`. */
typedef struct block_bounds {
    uint16_t low[3], high[3];
} block_bounds;

/* The padding around a chart has spots too, which go on in the plane of the nearest triangle. Every texel
 * that filtering reads from within a triangle has one, so a sphere paints both sides of a seam alike. */
typedef struct spot {
    uint16_t at[3]; /* the texel's centre, in SPOT_STEPS from the facet's `low` to its `high` */
    uint16_t area;  /* of the mesh that it stands for, in SPOT_AREA_STEPS to a texel; or SPOT_UNUSED */
} spot;

/* An image is this, and then RGBA8 in sRGB, top row first. */
typedef struct image_header {
    uint32_t width, height;
} image_header;

_Static_assert(sizeof(geometry_header) == 96 && sizeof(facet) == 44 && sizeof(facet_vertex) == 32 &&
                   sizeof(facet_triangle) == 8 && sizeof(block_bounds) == 12 && sizeof(spot) == 8,
               "they are stored as they lie in memory");

/* The block that holds a texel, which counts from the facet's corner. */
static inline size_t facet_block_of(const facet *facet, int32_t x, int32_t z)
{
    return (size_t)(z / BLOCK_SIDE) * (facet->width / BLOCK_SIDE) + (size_t)(x / BLOCK_SIDE);
}

/* Where each part of a facet's body starts in the geometry. */

static inline size_t facet_block_count(const facet *facet)
{
    return (size_t)(facet->width / BLOCK_SIDE) * (facet->height / BLOCK_SIDE);
}

static inline size_t facet_triangles_at(const facet *facet)
{
    return facet->offset + facet->vertex_count * sizeof(facet_vertex);
}

static inline size_t facet_bounds_at(const facet *facet)
{
    return facet_triangles_at(facet) + facet->triangle_count * sizeof(facet_triangle);
}

/* With facet_block_count for `block`, this is where the body ends. */
static inline size_t facet_spots_at(const facet *facet, size_t block)
{
    return facet_bounds_at(facet) + facet_block_count(facet) * sizeof(block_bounds) +
           block * BLOCK_TEXELS * sizeof(spot);
}

#endif
