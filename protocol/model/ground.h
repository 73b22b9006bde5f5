/* The ground map: the weights of living grass, dead grass and whatever else the ground is made of.
 *
 * The layers are kept as they were imported. How the grass weight of a texel divides into living and dead is
 * never stored, but read from the dryness channel. So the two cannot disagree, their sum cannot drift, and
 * whatever takes back a stroke of dryness takes back the ground too. */
#ifndef SWARD_MODEL_GROUND_H
#define SWARD_MODEL_GROUND_H

#include "model/surface.h"

#define GROUND_FILES (GROUND_LAYERS / 4)

/* Layer 4 f + c is channel c of file f. A surface without a ground map has the default one: living, dead and
 * bare in one file, with no bare ground, the size of the control map. */
typedef struct ground_layout {
    int32_t width, height;
    size_t file_count;
    int channels[GROUND_FILES];
    unsigned living, dead; /* a bit for each layer */
} ground_layout;

ground_layout ground_layout_of(const surface *surface);

/* Writes row `z` of all GROUND_LAYERS, one layer after the other. False if tiles are evicted. */
bool ground_read_row(const surface *surface, int32_t z, uint8_t *weights);

#endif
