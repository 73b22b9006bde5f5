/* Coarser versions of a species' own mesh, by merging the vertices in each cell of ever coarser grids. */
#ifndef SWARD_RENDER_SIMPLIFY_H
#define SWARD_RENDER_SIMPLIFY_H

#include "sward/looks.h"

/* Writes, for each of `levels` in turn, the vertex that stands in for each vertex. At the first, each stands
 * for itself. A level that would lose much of the plant's area repeats the one before. False if memory ran
 * out. */
bool simplify(const sward_plant *plant, int levels, uint16_t *stand_ins);

#endif
