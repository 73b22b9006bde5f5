/* Weathered stonework, as triangles for the atlas. The same calls give the same stones on any machine. */
#ifndef SWARD_DEMO_MASONRY_H
#define SWARD_DEMO_MASONRY_H

#include "importer/atlas/atlas.h"
#include "importer/atlas/space.h"

/* Zeroed, it is empty. */
typedef struct masonry {
    buffer vertices, indices;
    uint64_t draws; /* of random numbers */
} masonry;

/* A drawing is rows of equal length, top first, ending with NULL. Its '#'s are divided into stones. */
#define CELL_M 0.25
#define COURSE_M 0.4

/* Stands on `foot`, which is the middle of its base, and runs along X. */
void masonry_wall(masonry *masonry, const char *const *drawing, xyz foot, double thickness_m);

/* Lies around the origin, with the drawing's top toward -Z. */
void masonry_paving(masonry *masonry, const char *const *drawing, double row_m);

/* In the plane of a wall, from +X over the top. `radius_m` is that of the opening. */
void masonry_arch(masonry *masonry, xyz centre, double radius_m, double degrees, double thickness_m);

/* Stands on `foot`. */
void masonry_block(masonry *masonry, xyz foot, xyz size_m);

/* A fluted piece of a column on the Y axis. Its top is broken off if `jag_m` is over 0. */
void masonry_drum(masonry *masonry, double bottom_m, double top_m, double jag_m);

/* Charts the stones, and leaves the masonry empty. */
sward_status masonry_finish(masonry *masonry, double texel_m, buffer *geometry, sward_error *error);

#endif
