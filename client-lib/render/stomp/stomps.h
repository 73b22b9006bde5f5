/* What stomps offer beside sward/stomp.h. */
#ifndef SWARD_RENDER_STOMP_STOMPS_H
#define SWARD_RENDER_STOMP_STOMPS_H

#include "sward/stomp.h"

/* Reads back the texel nearest to world X and Z, for tests: it waits for the GPU. Rest is all zero. */
void stomps_read(const sward_stomps *stomps, uint32_t surface, double x, double z, float rgba[4]);

#endif
