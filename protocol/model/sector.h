/* The geometry of a sector: how its meshes, its chunks and its atlas lie against the world.
 *
 * Meshes are entities of their own, which name their sector. What follows from them is worked out once for
 * each change to them, and kept with the surface. Its chunks are the facets of each mesh in turn. */
#ifndef SWARD_MODEL_SECTOR_H
#define SWARD_MODEL_SECTOR_H

#include "model/bounds.h"
#include "model/mesh.h"
#include "model/surface.h"

#define SECTOR_MAX_CHUNKS (1 << 20)

#define ATLAS_TILES (ATLAS_SIDE / TILE_SIDE)

typedef struct placed_mesh {
    const mesh *mesh;
    uint32_t first_chunk, chunk_count;
    texel_rect plot;
    double axes[3][3];
    bounds own;    /* along its own axes */
    bounds bounds; /* from the sector's origin */
    double area_m2;
} placed_mesh;

typedef struct sector {
    size_t references, count;
    catalog *source; /* the level's meshes that it was worked out from, which it keeps */
    uint32_t chunk_count;
    texel_rect used; /* from the corner of the atlas, around all plots; never empty */
    bounds bounds;   /* from the origin; BOUNDS_NOWHERE without meshes */
    double largest_facet_m2, coarsest_texel_m;
    const mesh *trespasser; /* one whose plot overlaps an earlier one's; NULL in a sealed level */
    placed_mesh meshes[];   /* by rising id */
} sector;

/* NOLINTBEGIN(bugprone-macro-parentheses): `each` is a name being declared. */
#define sector_for_each(each, sector) \
    for (const placed_mesh *each = (sector)->meshes; each < (sector)->meshes + (sector)->count; each++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Brings each sector of a draft up to date with its meshes, if it is not. */
sward_status level_place_meshes(struct level *draft, sward_error *error);
void sector_release(sector *sector);

/* Whether its plots lie apart, and its chunks are few and small enough. */
sward_status sector_check(const surface *surface, sward_error *error);

/* NULL if there is none. */
const placed_mesh *sector_find_mesh(const sector *sector, uint32_t id);

/* The mesh whose facet a chunk is. The sector must have the chunk. */
const placed_mesh *sector_mesh_of(const sector *sector, uint32_t chunk);

/* Whether a mesh has the very chunks that it had, painting aside. */
bool meshes_lie_alike(const placed_mesh *was, const placed_mesh *is);

/* Whether all of them do. Either may be NULL, for a terrain. */
bool sectors_lie_alike(const sector *was, const sector *is);

/* Where in the world a box along a mesh's own axes lies, and one of its facets. */
bounds mesh_world_bounds(const surface *surface, const placed_mesh *placed, const bounds *own);
bounds facet_world_bounds(const surface *surface, const placed_mesh *placed, const facet *facet);

/* --- Plots --- */

/* A bit for each tile of an atlas. */
typedef struct plot_map {
    uint64_t rows[ATLAS_TILES][ATLAS_TILES / 64];
} plot_map;

/* False if part of the plot was taken already. */
bool plot_map_take(plot_map *map, texel_rect plot);

/* The tiles that are in use, and those that have been. */
typedef struct plot_ledger {
    plot_map in_use, ever_used;
} plot_ledger;

/* `surface` is NULL for a sector that is yet to be made. */
void plot_ledger_open(plot_ledger *ledger, const surface *surface);

/* Whether a tile is one that a mesh has had, and none has now. */
bool plot_ledger_vacated(const plot_ledger *ledger, int32_t x, int32_t z);

/* Takes a plot of a size, near the corner of the atlas. A place that another mesh has had is taken only to
 * keep the atlas small, since an undo may bring that mesh back. False if there is no room. */
bool plot_ledger_take(plot_ledger *ledger, int32_t width, int32_t height, texel_rect *plot);

#endif
