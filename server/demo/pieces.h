/* The meshes that the demo's ruin is built of. Each stands on its origin, and a wall runs along X. */
#ifndef SWARD_DEMO_PIECES_H
#define SWARD_DEMO_PIECES_H

#include "model/attachment.h"

#define PIECE_TEXEL_M 0.125

typedef enum piece {
    PIECE_GABLE,       /* 8 m wide */
    PIECE_ARCH,        /* 3 m */
    PIECE_BROKEN_ARCH, /* 3 m, of which the side toward -X has fallen */
    PIECE_WALL,        /* 4 m, and highest toward -X */
    PIECE_LOW_WALL,    /* 4 m */
    PIECE_PAVING,      /* 4 m by 4 m */
    PIECE_WORN_PAVING, /* the same, with stones missing toward +X and +Z */
    PIECE_STEPS,       /* 4 m wide; they climb toward -Z, to 0.6 m at z = 0 */
    PIECE_COLUMN,      /* 3.9 m high */
    PIECE_STUMP,
    PIECE_DRUM,
    PIECE_LINTEL, /* 3.8 m */
    PIECE_BLOCK,
    PIECE_COUNT
} piece;

const char *piece_name(piece piece);

/* Makes its geometry, as pages in `pool`. */
sward_status piece_build(piece piece, tile_pool *pool, attachment **pages, sward_error *error);

#endif
