/* The tiles of all stomp maps that are not at rest.
 *
 *     a terrain's pages          the atlas             Grass is stomped along a few thin trails, so a terrain
 *     . . . . . .               +---+---+---+--        has only a small table of pages, each 0 or the slot
 *     . 1 2 . . .    ------>    | 1 | 2 | 3 |          of a tile. Memory and work follow the trails, and
 *     . . 3 . . .               +---+---+---+--        texels are as fine on 4 km as on 40 m.
 *
 * The atlas has two sides. An update reads one and writes the other, which leaves the last frame's map there
 * for motion vectors. */
#ifndef SWARD_RENDER_STOMP_ATLAS_H
#define SWARD_RENDER_STOMP_ATLAS_H

#include "base/list.h"
#include "render/detail.h"
#include "render/gpu.h"
#include "render/stomp/contact.h"

/* Tiles share their last row and column with the next. */
#define STOMP_TILE_STRIDE (STOMP_TILE_SIDE - 1)
#define MOST_STOMP_TILES (STOMP_TILES_ACROSS * STOMP_TILES_ACROSS)

typedef struct stomp_pages {
    list link;
    footprint terrain;
    float texel_m;
    tile_rect tiles; /* all of the terrain's */
    list awake;
    GLuint texture;
    uint16_t slots[]; /* 1 + a tile's slot, or 0 */
} stomp_pages;

typedef struct stomp_tile {
    list link;          /* among its terrain's tiles, or the free ones */
    stomp_pages *pages; /* NULL while it is free */
    int32_t x, z;
    bool just_woke;
    uint32_t stamps[SWARD_MOST_STOMP_SOURCES / 32]; /* a bit for each that reaches it in this update */
    double woke_at[2], touched_at[2];               /* on the clocks of bend and flatten */
    float drawn_at[2];                              /* on the same, from when it woke */
    uint64_t touched_in;                            /* which update */
    int updates_at_rest;
} stomp_tile;

typedef struct atlas_side {
    GLuint framebuffer, state, map;
} atlas_side;

typedef struct stomp_atlas {
    list terrains, free_tiles;
    int32_t rows;
    atlas_side now, before;
    uint32_t awake, evicted;
    stomp_tile tiles[MOST_STOMP_TILES];
} stomp_atlas;

void stomp_atlas_init(stomp_atlas *atlas);

/* Frees all that it holds, and leaves it as new. */
void stomp_atlas_clear(stomp_atlas *atlas);

/* NULL if the terrain was never stomped. */
stomp_pages *stomp_pages_find(const stomp_atlas *atlas, uint32_t surface);

/* NULL if memory ran out. */
stomp_pages *stomp_pages_add(stomp_atlas *atlas, const footprint *terrain, float texel_m);
void stomp_pages_remove(stomp_atlas *atlas, stomp_pages *pages);

/* The tiles that hold any texel within X0, Z0, X1 and Z1, in metres from the terrain's origin. */
tile_rect stomp_tiles_within(const stomp_pages *pages, const float within_m[4]);

/* Whether any of those is awake. */
bool stomp_pages_any(const stomp_pages *pages, const float within_m[4]);

/* NULL if it is at rest. */
static inline stomp_tile *stomp_tile_at(stomp_atlas *atlas, const stomp_pages *pages, int32_t x, int32_t z)
{
    const uint16_t slot = pages->slots[rect_index(pages->tiles, x, z)];
    return slot ? &atlas->tiles[slot - 1] : NULL;
}

/* Gives a slot to a tile that is at rest: a free one, or else the one touched longest before `update`. The
 * tile is NULL if every slot was touched in that update. Changes the framebuffers. */
sward_status stomp_tile_wake(stomp_atlas *atlas, stomp_pages *pages, int32_t x, int32_t z, uint64_t update,
                             stomp_tile **tile, sward_error *error);

void stomp_tile_rest(stomp_atlas *atlas, stomp_tile *tile);

/* Reads the map's texel nearest to a place on the terrain, unless it is at rest. Changes the framebuffers. */
void stomp_atlas_read(const stomp_atlas *atlas, const stomp_pages *pages, double x_m, double z_m,
                      float rgba[4]);

#endif
