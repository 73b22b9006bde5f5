/* Seeded edits of every kind, for property tests on a scene's ground. */
#ifndef SWARD_TESTS_RANDOM_EDITS_H
#define SWARD_TESTS_RANDOM_EDITS_H

#include "scenes/sectors.h"

sward_brush random_brush(dice *dice);

/* Appends one that `level` will accept. Strokes are often left open, and taken up again later. */
void put_random_edit(buffer *edit, const level *level, dice *dice);

/* The id of a sector over the ground. Those of its two first meshes follow. */
#define YARD 200

/* Cuts their geometries into pages, to be kept until the edit that makes the yard is applied. */
void yard_cut_pages(tile_pool *pool, attachment *pages[2]);
void put_yard(buffer *edit, attachment *const pages[2]);

/* Moves, adds, replaces or removes a mesh of the yard. `models` has its two first, with their pages in
 * memory. */
void put_random_mesh_edit(buffer *edit, const level *level, const struct level *models, dice *dice);

/* X, Y and Z of a place in the yard. */
void somewhere_in_yard(dice *dice, double at[3]);

#endif
