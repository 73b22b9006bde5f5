/* The volumes of a level, in the order they apply and by where they are.
 *
 * It is a stack of grids whose cells double in size. A volume is filed once: in the finest grid whose cells
 * are as wide as it is, under the cell of its low corner. So a chunk looks at a few cells in each grid, and
 * the index is no larger for a large volume or a large terrain. */
#ifndef SWARD_MODEL_VOLUME_INDEX_H
#define SWARD_MODEL_VOLUME_INDEX_H

#include "model/volume.h"

typedef struct indexed_volume {
    const volume *volume;
    bounds bounds;
} indexed_volume;

typedef struct volume_index {
    size_t references, count;
    indexed_volume *ordered; /* lower priority first, then lower id */
    uint64_t *filings;       /* sorted; each a grid, a row, a column and a place in `ordered` */
    uint32_t grids;          /* a bit for each grid in use */
} volume_index;

/* Borrows the volumes, so keep the catalog for as long. NULL if memory ran out. */
volume_index *volume_index_new(const catalog *volumes);
void volume_index_release(volume_index *index);

/* Replaces what `places` holds with the rising uint32_t places in `ordered` of the volumes whose bounds meet
 * `box`, which should be about the size of a chunk. Returns how many; check `places->failed`. */
size_t volume_index_find(const volume_index *index, const bounds *box, buffer *places);

#endif
