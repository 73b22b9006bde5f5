#include "model/world_map.h"

#include "model/axes.h"

typedef struct searching {
    const surface *surface;
    const block_search *search;
    const facet *facet;
    map_block block;
    bool pages_missing; /* the search goes on, so that all of them are wanted at once */
} searching;

static bool is_wanted(const block_search *search, bounds box, texel_rect texels)
{
    return bounds_overlap(&box, &search->box) &&
           (!search->wants || search->wants(search->context, &box, texels));
}

static double spot_step_m(const facet *facet, int axis)
{
    return ((double)facet->high[axis] - facet->low[axis]) / SPOT_STEPS;
}

static void enter_facet(searching *searching, const facet *facet)
{
    map_block *block = &searching->block;
    const placed_mesh *placed = block->placed;
    const double low[3] = {facet->low[0], facet->low[1], facet->low[2]};
    searching->facet = facet;
    for (int axis = 0; axis < 3; axis++) {
        block->corner[axis] = searching->surface->origin[axis] + placed->mesh->at[axis] +
                              axes_to_world(placed->axes, low, axis);
        for (int own = 0; own < 3; own++)
            block->steps[own][axis] = spot_step_m(facet, own) * placed->axes[own][axis];
    }
}

static sward_status search_block(searching *searching, size_t number, sward_error *error)
{
    const facet *facet = searching->facet;
    map_block *block = &searching->block;
    block_bounds stored;
    if (!mesh_read(block->placed->mesh, facet_bounds_at(facet) + number * sizeof stored, sizeof stored,
                   &stored)) {
        searching->pages_missing = true;
        return SWARD_OK;
    }
    bounds own;
    for (int axis = 0; axis < 3; axis++) {
        own.low[axis] = facet->low[axis] + stored.low[axis] * spot_step_m(facet, axis);
        own.high[axis] = facet->low[axis] + stored.high[axis] * spot_step_m(facet, axis);
    }
    if (stored.low[0] > stored.high[0] ||
        !is_wanted(searching->search, mesh_world_bounds(searching->surface, block->placed, &own),
                   block->texels))
        return SWARD_OK;
    if (mesh_read(block->placed->mesh, facet_spots_at(facet, number), sizeof block->spots, block->spots))
        return searching->search->visit(searching->search->context, block, error);
    searching->pages_missing = true;
    return SWARD_OK;
}

/* `part` is within one tile, and within `all` of the facet's texels. */
static sward_status search_blocks(searching *searching, texel_rect all, texel_rect part, sward_error *error)
{
    for (int32_t z = part.z0 - part.z0 % BLOCK_SIDE; z < part.z1; z += BLOCK_SIDE) {
        for (int32_t x = part.x0 - part.x0 % BLOCK_SIDE; x < part.x1; x += BLOCK_SIDE) {
            searching->block.texels = (texel_rect){x, z, x + BLOCK_SIDE, z + BLOCK_SIDE};
            TRY(search_block(searching, facet_block_of(searching->facet, x - all.x0, z - all.z0), error));
        }
    }
    return SWARD_OK;
}

static sward_status search_facet(searching *searching, const facet *facet, sward_error *error)
{
    const placed_mesh *placed = searching->block.placed;
    const texel_rect all = facet_texels(placed->mesh, facet);
    const texel_rect part = rect_intersection(all, searching->search->texels);
    if (rect_is_empty(part) ||
        !is_wanted(searching->search, facet_world_bounds(searching->surface, placed, facet), all))
        return SWARD_OK;
    enter_facet(searching, facet);
    const tile_rect tiles = tiles_under(part);
    for (int32_t z = tiles.z0; z < tiles.z1; z++)
        for (int32_t x = tiles.x0; x < tiles.x1; x++)
            TRY(search_blocks(searching, all, rect_intersection(part, tile_texels(x, z)), error));
    return SWARD_OK;
}

static sward_status search_mesh(searching *searching, const placed_mesh *placed, sward_error *error)
{
    const block_search *search = searching->search;
    if (!rect_overlaps(placed->plot, search->texels) ||
        (search->paintable_only && !placed->mesh->paintable) ||
        !is_wanted(search, bounds_moved(placed->bounds, searching->surface->origin), placed->plot))
        return SWARD_OK;
    searching->block.placed = placed;
    for (uint32_t i = 0; i < placed->chunk_count; i++)
        TRY(search_facet(searching, &mesh_facets(placed->mesh)[i], error));
    return SWARD_OK;
}

sward_status world_map_search(const surface *surface, const block_search *search, sward_error *error)
{
    searching searching = {.surface = surface, .search = search};
    sector_for_each (each, surface->sector)
        TRY(search_mesh(&searching, each, error));
    return searching.pages_missing ? tiles_not_ready(error) : SWARD_OK;
}

sward_status world_map_search_mesh(const surface *surface, const placed_mesh *placed,
                                   const block_search *search, sward_error *error)
{
    searching searching = {.surface = surface, .search = search};
    TRY(search_mesh(&searching, placed, error));
    return searching.pages_missing ? tiles_not_ready(error) : SWARD_OK;
}
