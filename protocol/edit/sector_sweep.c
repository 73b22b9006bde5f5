/* The part of painting.h that sweeps a sphere through a sector. */
#include "base/exact.h"
#include "edit/painting.h"
#include "model/layout.h"
#include "model/world_map.h"

#include <string.h>

/* No place on a mesh is further from a texel's centre than this many texels. */
#define HALF_DIAGONAL 0.7072

/* For the limit on work, whose unit is finding one texel's coverage. */
#define VISITS_PER_LOOK 4

typedef struct sweeping {
    painting *painting;
    sweep sweep;
    int64_t widest_reach; /* on any mesh */
    uint64_t looks;

    /* The tile whose coverage is being raised; empty while there is none. */
    texel_rect tile, raised;
    bool tile_missing;
    uint16_t coverage[TILE_SAMPLES];
} sweeping;

static int64_t least_radius_for(double texel_m)
{
    return exact_ceil(texel_m * HALF_DIAGONAL * BRUSH_UNITS_PER_M) + 2;
}

static sweep sweep_at(const surface *sector, const stroke_part *part, size_t index)
{
    return sweep_through(&part->brush, part->points[index], sweep_end(part, index),
                         least_radius_for(sector->sector->coarsest_texel_m));
}

static bounds swept_bounds(const sweep *sweep)
{
    const int32_t from[] = {sweep->from.x, sweep->from.y, sweep->from.z};
    const int32_t to[] = {sweep->to.x, sweep->to.y, sweep->to.z};
    bounds box;
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] = (double)(min_i32(from[axis], to[axis]) - sweep_reach(sweep)) / BRUSH_UNITS_PER_M;
        box.high[axis] = (double)(max_i32(from[axis], to[axis]) + sweep_reach(sweep)) / BRUSH_UNITS_PER_M;
    }
    return box;
}

bool sector_is_touched(const surface *sector, const stroke_part *part)
{
    for (size_t i = 0; i < sweep_count(part); i++) {
        const sweep sweep = sweep_at(sector, part, i);
        const bounds swept = swept_bounds(&sweep), all = surface_bounds(sector);
        if (bounds_overlap(&swept, &all))
            return true;
    }
    return false;
}

/* Rounds to the nearest. A level lies well within the shift, which makes the conversion a floor. */
static int64_t to_brush_units(double metres)
{
    const int64_t shift = INT64_C(1) << 32;
    return (int64_t)(metres * BRUSH_UNITS_PER_M + ((double)shift + 0.5)) - shift;
}

static inline brush_place place_of(const double at_m[3])
{
    return (brush_place){to_brush_units(at_m[0]), to_brush_units(at_m[1]), to_brush_units(at_m[2])};
}

static bool is_near(void *context, const bounds *box, texel_rect texels)
{
    (void)texels;
    sweeping *sweeping = context;
    double centre_m[3], squared_m = 0;
    for (int axis = 0; axis < 3; axis++) {
        centre_m[axis] = (box->low[axis] + box->high[axis]) / 2;
        squared_m += (box->high[axis] - box->low[axis]) * (box->high[axis] - box->low[axis]);
    }
    sweeping->looks++;
    return sweep_passes_through(&sweeping->sweep, place_of(centre_m),
                                sweeping->widest_reach + to_brush_units(exact_sqrt(squared_m) / 2) + 2);
}

static sward_status leave_tile(sweeping *sweeping, sward_error *error)
{
    const texel_rect raised = sweeping->raised;
    sweeping->tile = sweeping->raised = (texel_rect){0};
    return painting_write_coverage(sweeping->painting, raised, sweeping->coverage, error);
}

static sward_status enter_tile(sweeping *sweeping, tile_rect tile, sward_error *error)
{
    TRY(leave_tile(sweeping, error));
    sweeping->tile = tile_texels(tile.x0, tile.z0);
    sweeping->tile_missing =
        !painting_read_coverage(sweeping->painting, tile.x0, tile.z0, sweeping->coverage);
    return editing_spend(sweeping->painting->editing, TILE_SAMPLES / 4, error);
}

/* A block's spots, taken apart so that the loops over them become vector code. */
typedef struct spots_apart {
    float at[3][BLOCK_TEXELS];
    uint16_t used[BLOCK_TEXELS]; /* all ones or all zeros */
} spots_apart;

static void take_apart(const spot *restrict spots, spots_apart *restrict apart)
{
    for (size_t i = 0; i < BLOCK_TEXELS; i++) {
        uint32_t pairs[2];
        memcpy(&pairs[0], &spots[i].at[0], sizeof *pairs);
        memcpy(&pairs[1], &spots[i].at[2], sizeof *pairs);
        apart->at[0][i] = (float)(pairs[0] & UINT16_MAX);
        apart->at[1][i] = (float)(pairs[0] >> 16);
        apart->at[2][i] = (float)(pairs[1] & UINT16_MAX);
        apart->used[i] = pairs[1] >> 16 == SPOT_UNUSED ? 0 : UINT16_MAX;
    }
}

/* Where each texel is along one axis, from the place that is returned. A facet is small enough for floats to
 * be good to a thirtieth of a unit. That place lies below all of it, which makes the conversion a floor. */
static int64_t place_along(const map_block *block, const spots_apart *apart, int axis,
                           int32_t *restrict offsets)
{
    const int64_t origin = to_brush_units(block->corner[axis] - 2 * FACET_MAX_EXTENT_M);
    const float corner = (float)(block->corner[axis] * BRUSH_UNITS_PER_M - (double)origin + 0.5);
    float steps[3];
    for (int own = 0; own < 3; own++)
        steps[own] = (float)(block->steps[own][axis] * BRUSH_UNITS_PER_M);
    for (size_t i = 0; i < BLOCK_TEXELS; i++)
        offsets[i] = (int32_t)(corner + apart->at[0][i] * steps[0] + apart->at[1][i] * steps[1] +
                               apart->at[2][i] * steps[2]);
    return origin;
}

static void find_coverage(const sweep *sweep, const map_block *block, uint16_t *restrict covered)
{
    spots_apart apart;
    int32_t x[BLOCK_TEXELS], y[BLOCK_TEXELS], z[BLOCK_TEXELS];
    take_apart(block->spots, &apart);
    const brush_place origin = {place_along(block, &apart, 0, x), place_along(block, &apart, 1, y),
                                place_along(block, &apart, 2, z)};
    sweep_coverage_through(sweep, (brush_places){origin, x, y, z, BLOCK_TEXELS}, covered);
    for (size_t i = 0; i < BLOCK_TEXELS; i++)
        covered[i] &= apart.used[i];
}

/* Adds to each column's `gains`, and returns the row's. Neither is zero if anything there was raised. */
static uint16_t raise_row(uint16_t *restrict kept, const uint16_t *restrict covered, uint16_t *restrict gains)
{
    uint16_t any = 0;
    for (size_t i = 0; i < BLOCK_SIDE; i++) {
        const uint16_t gain = covered[i] > kept[i] ? (uint16_t)(covered[i] - kept[i]) : 0;
        kept[i] += gain;
        gains[i] |= gain;
        any |= gain;
    }
    return any;
}

static void raise_block(sweeping *sweeping, texel_rect all, const uint16_t covered[BLOCK_TEXELS])
{
    texel_rect raised = {all.x1, all.z1, all.x0, all.z0};
    uint16_t gains[BLOCK_SIDE] = {0};
    for (int32_t z = all.z0; z < all.z1; z++) {
        uint16_t *kept = &sweeping->coverage[rect_index(sweeping->tile, all.x0, z)];
        if (raise_row(kept, &covered[rect_index(all, all.x0, z)], gains)) {
            raised.z0 = min_i32(raised.z0, z);
            raised.z1 = z + 1;
        }
    }
    for (int32_t x = all.x0; x < all.x1; x++) {
        if (gains[x - all.x0]) {
            raised.x0 = min_i32(raised.x0, x);
            raised.x1 = x + 1;
        }
    }
    sweeping->raised = rect_union(sweeping->raised, raised);
}

static sward_status cover_block(void *context, const map_block *block, sward_error *error)
{
    sweeping *sweeping = context;
    if (!rect_encloses(sweeping->tile, block->texels))
        TRY(enter_tile(sweeping, tiles_under(block->texels), error));
    sweeping->sweep.least_radius = least_radius_for(mesh_header(block->placed->mesh)->texel_m);
    if (!sweeping->tile_missing) {
        uint16_t covered[BLOCK_TEXELS];
        find_coverage(&sweeping->sweep, block, covered);
        raise_block(sweeping, block->texels, covered);
    }
    return editing_spend(sweeping->painting->editing, BLOCK_TEXELS, error);
}

sward_status sector_sweep(painting *painting, const stroke_part *part, sward_error *error)
{
    const tile_rect wanted = editing_tiles(painting->editing, painting->surface, painting->channel);
    sweeping sweeping = {.painting = painting};
    block_search search = {.texels = {wanted.x0 * TILE_SIDE, wanted.z0 * TILE_SIDE, wanted.x1 * TILE_SIDE,
                                      wanted.z1 * TILE_SIDE},
                           .paintable_only = true,
                           .wants = is_near,
                           .visit = cover_block,
                           .context = &sweeping};
    for (size_t i = 0; i < sweep_count(part); i++) {
        sweeping.sweep = sweep_at(painting->surface, part, i);
        sweeping.widest_reach = sweep_reach(&sweeping.sweep);
        sweeping.looks = painting->surface->sector->count;
        search.box = swept_bounds(&sweeping.sweep);
        const sward_status status = world_map_search(painting->surface, &search, error);
        painting->tiles_missing |= status == SWARD_NOT_READY;
        TRY(status == SWARD_NOT_READY ? SWARD_OK : status);
        TRY(editing_spend(painting->editing, sweeping.looks * VISITS_PER_LOOK, error));
    }
    return leave_tile(&sweeping, error);
}
