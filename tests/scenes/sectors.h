/* Sectors for tests. Their own meshes are made of panels, whose geometry is laid out here, exactly, so that
 * the golden hash does not depend on an unwrapper. */
#ifndef SWARD_TESTS_SECTORS_H
#define SWARD_TESTS_SECTORS_H

#include "scenes/scenes.h"

/* A flat rectangle of `cuts` x `cuts` quads, and one facet. Grass grows on the side of `along` x `across`. */
typedef struct panel {
    double corner[3], along[3], across[3];
    int cuts;
} panel;

void put_panel_geometry(buffer *geometry, const panel *panels, size_t count, double texel_m);

/* A hut around the origin, of 4 m by 3 m: a floor, a wall that faces +Z at z = 0, a roof that slopes, and the
 * ceiling under it. Its chunks are in that order. */
void put_hut_geometry(buffer *geometry);

/* Each returns the new id. `geometry` is freed; `settings` end with a NULL name, and may be NULL. */
uint32_t scene_add_sector(scene *scene, const char *name);
uint32_t scene_add_mesh(scene *scene, uint32_t sector, const char *name, buffer *geometry,
                        const setting *settings);
uint32_t scene_add_hut(scene *scene, uint32_t sector, const char *name, const setting *settings);
void scene_remove_mesh(scene *scene, uint32_t id);

/* Appends a part of a stroke through `count` points, each an X, a Y and a Z. */
void put_spheres(buffer *edit, uint32_t sector, uint64_t stroke, sward_brush brush, const double *points,
                 size_t count, bool ends);
void scene_sphere(scene *scene, uint32_t sector, sward_brush brush, double x, double y, double z);

/* Every feature of placement on a sector at once. Returns its id. */
uint32_t scene_add_everything_sector(scene *scene);

#endif
