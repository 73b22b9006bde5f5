/* The demo's sector: a roofless hall and its yard, overgrown toward -X and barren toward +X. */
#ifndef SWARD_DEMO_RUIN_H
#define SWARD_DEMO_RUIN_H

#include "demo/pieces.h"
#include "edit/edit.h"

/* It needs level ground this far from its origin, along X and along Z. */
#define RUIN_HALF_X_M 10
#define RUIN_HALF_Z_M 8

/* The pages that its edit names. Start it zeroed, and keep it until the edit is applied. */
typedef struct ruin {
    attachment *pieces[PIECE_COUNT];
} ruin;

/* Appends the sector `id`, and its meshes with the ids that follow. */
sward_status ruin_put(ruin *ruin, tile_pool *pool, uint32_t id, const double origin[3], buffer *edit,
                      sward_error *error);

void ruin_free(ruin *ruin);

#endif
