/* The part of sector.h that gives out plots. */
#include "model/sector.h"

#include <string.h>

/* Plots that have been given up are used again once the atlas would be larger than this in both ways. */
#define SMALL_ATLAS_SIDE 1024
#define MOST_SLACK 2

static bool is_taken(const plot_map *map, int32_t x, int32_t z)
{
    return map->rows[z][x / 64] >> x % 64 & 1;
}

bool plot_map_take(plot_map *map, texel_rect plot)
{
    const tile_rect tiles = tiles_under(plot);
    bool was_free = true;
    for (int32_t z = tiles.z0; z < tiles.z1; z++) {
        for (int32_t x = tiles.x0; x < tiles.x1; x++) {
            was_free &= !is_taken(map, x, z);
            map->rows[z][x / 64] |= UINT64_C(1) << x % 64;
        }
    }
    return was_free;
}

void plot_ledger_open(plot_ledger *ledger, const surface *surface)
{
    memset(ledger, 0, sizeof *ledger);
    if (!surface)
        return;
    const span ever_used = entity_attachment(&surface->entity, SURFACE_PLOTS);
    if (ever_used.size == sizeof ledger->ever_used)
        memcpy(&ledger->ever_used, ever_used.data, ever_used.size);
    sector_for_each (each, surface->sector) {
        plot_map_take(&ledger->in_use, each->plot);
        plot_map_take(&ledger->ever_used, each->plot);
    }
}

bool plot_ledger_vacated(const plot_ledger *ledger, int32_t x, int32_t z)
{
    return is_taken(&ledger->ever_used, x, z) && !is_taken(&ledger->in_use, x, z);
}

static int32_t reach_of(texel_rect plot)
{
    return max_i32(plot.x1, plot.z1);
}

/* The free plot that keeps the atlas in the least square; empty if there is none. */
static texel_rect find_room(const plot_map *map, int32_t width, int32_t height)
{
    texel_rect best = {0};
    int32_t free_above[ATLAS_TILES] = {0}; /* in each column, up to and with this row */
    for (int32_t z = 0; z < ATLAS_TILES; z++) {
        for (int32_t x = 0, free_beside = 0; x < ATLAS_TILES; x++) {
            free_above[x] = is_taken(map, x, z) ? 0 : free_above[x] + 1;
            free_beside = free_above[x] * TILE_SIDE >= height ? free_beside + 1 : 0;
            const texel_rect plot = {(x + 1) * TILE_SIDE - width, (z + 1) * TILE_SIDE - height,
                                     (x + 1) * TILE_SIDE, (z + 1) * TILE_SIDE};
            if (free_beside * TILE_SIDE >= width && (rect_is_empty(best) || reach_of(plot) < reach_of(best)))
                best = plot;
        }
    }
    return best;
}

bool plot_ledger_take(plot_ledger *ledger, int32_t width, int32_t height, texel_rect *plot)
{
    const texel_rect fresh = find_room(&ledger->ever_used, width, height);
    const texel_rect nearest = find_room(&ledger->in_use, width, height);
    const bool small_enough = reach_of(fresh) <= max_i32(SMALL_ATLAS_SIDE, MOST_SLACK * reach_of(nearest));
    *plot = !rect_is_empty(fresh) && small_enough ? fresh : nearest;
    plot_map_take(&ledger->in_use, *plot);
    plot_map_take(&ledger->ever_used, *plot);
    return !rect_is_empty(*plot);
}
