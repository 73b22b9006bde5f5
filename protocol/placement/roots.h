/* A record does not say where in a sector's maps its root is. Its id does, to the stage that sowed it. */
#ifndef SWARD_PLACEMENT_ROOTS_H
#define SWARD_PLACEMENT_ROOTS_H

#include "model/level.h"
#include "placement/chunk.h"

/* Writes a column and a row of the atlas for each of a chunk's `blades`. SWARD_NOT_READY means that tiles are
 * wanted. */
sward_status sector_locate_roots(const level *level, const surface *sector, uint32_t chunk_number,
                                 const blade *blades, size_t count, float *texels, sward_error *error);

#endif
