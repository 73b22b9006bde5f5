/* Sectors: the surfaces that are made of meshes.
 *
 * A sector's maps lie over an atlas, in which each mesh has a plot. Its density channel is the mask, which is
 * 0, or barren, until it is painted. sward_scene_grid gives the part of the atlas that is in use. That grows
 * as meshes are added, and a mesh keeps its plot until it is scaled, resampled or replaced.
 *
 * A mesh's settings arrive with the level's, and its triangles and images later, once its sector is in view.
 * SWARD_EVENT_MESH says when. */
#ifndef SWARD_SECTOR_H
#define SWARD_SECTOR_H

#include "sward/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

SWARD_API bool sward_scene_is_sector(const sward_scene *scene, uint32_t surface);

/* --- Meshes --- */

/* Below these are the numbers of the images that came with a mesh's file. */
#define SWARD_IMAGE_BARREN 16   /* replaces those, and the vertices' colours */
#define SWARD_IMAGE_ENRICHED 17 /* shows where the mask is painted */
#define SWARD_IMAGE_NONE 255

/* A revision is the same wherever the content is, so meshes that are placed many times can share one upload.
 */
typedef struct sward_mesh {
    uint32_t size; /* set this to the size of the struct */
    uint32_t sector;
    uint64_t revision;                           /* of its triangles and the images that came with them */
    uint64_t barren_revision, enriched_revision; /* of those two images; 0 where it has none */
    uint32_t vertex_count, triangle_count, image_count;
    bool arrived; /* its triangles and images can be read */
    bool has_uvs;

    double origin[3];  /* in the world */
    double axes[3][3]; /* its own X, Y and Z in the world, of length 1; the vertices are already scaled */
    double low[3], high[3]; /* its bounds in the world */
    double area_m2;
    sward_rect plot;
    uint32_t first_chunk, chunk_count; /* of its sector's; they change when an earlier mesh does */
} sward_mesh;

/* False if there is no such mesh. */
SWARD_API bool sward_scene_mesh(const sward_scene *scene, uint32_t id, sward_mesh *mesh);

typedef struct sward_mesh_vertex {
    float position[3], normal[3];
    float uv[2];       /* (0, 0) is the start of an image's first row */
    float texel[2];    /* from the corner of the plot; the first texel's centre is at 0.5 */
    uint8_t colour[3]; /* sRGB */
    uint8_t image;     /* that multiplies `colour`; the same at all corners of a triangle */
} sward_mesh_vertex;

/* Fills in all vertices, and three indices for each triangle. Grass grows on the side that the cross product
 * of a triangle's edges from its first corner points to. SWARD_NOT_READY until the mesh has arrived. */
SWARD_API sward_status sward_scene_read_mesh(const sward_scene *scene, uint32_t id,
                                             sward_mesh_vertex *vertices, uint32_t *indices,
                                             sward_error *error);

/* Gives the size of one of a mesh's images; and unless `texels` is NULL, its RGBA in sRGB, top row first. */
SWARD_API sward_status sward_scene_read_image(const sward_scene *scene, uint32_t mesh, uint32_t image,
                                              sward_grid *grid, uint8_t *texels, sward_error *error);

/* --- The maps --- */

/* The world-space map: X, Y and Z for each texel, row by row, in metres from the sector's origin. They are
 * NaN where a texel is on no mesh. */
SWARD_API sward_status sward_scene_read_positions(const sward_scene *scene, uint32_t sector,
                                                  sward_rect texels, float *metres, sward_error *error);

/* Where in the maps the roots of records `first` to `first + count - 1` of a run are: a column and a row for
 * each, from the corner of the atlas. The first texel's centre is at 0.5. */
SWARD_API sward_status sward_scene_read_roots(const sward_scene *scene, uint32_t sector, uint32_t chunk,
                                              uint32_t species, uint32_t first, uint32_t count, float *texels,
                                              sward_error *error);

/* The mean of the mask, 0..1, over the area of the paintable meshes within a sphere of the world; 0 if there
 * is none. A `sector` of 0 is all of them, and `radius_m` may be INFINITY. */
SWARD_API double sward_scene_enrichment(const sward_scene *scene, uint32_t sector, const double centre[3],
                                        double radius_m);

/* --- Rays --- */

typedef struct sward_hit {
    uint32_t size; /* set this to the size of the struct */
    uint32_t sector, mesh;
    uint32_t preset; /* the id of what grows there, for the pick tool; 0 where the preset map is empty */
    double distance_m, position[3];
    double normal[3]; /* of the side that grass grows on */
    double texel[2];  /* from the corner of the atlas */
} sward_hit;

/* Finds the first triangle along a ray of the world, from either side, among the meshes that have arrived. A
 * `sector` of 0 is all of them. `direction` need not have length 1. */
SWARD_API bool sward_scene_cast(const sward_scene *scene, uint32_t sector, const double from[3],
                                const double direction[3], double reach_m, sward_hit *hit);

#ifdef __cplusplus
}
#endif

#endif
