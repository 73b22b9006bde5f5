/* The part of painting.h that sweeps a sphere through a sector. */
#include "base/exact.h"
#include "edit/painting.h"
#include "model/layout.h"
#include "model/world_map.h"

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

static void cover_row(sweeping *sweeping, const map_block *block, int32_t row)
{
    brush_place places[BLOCK_SIDE];
    int32_t columns[BLOCK_SIDE];
    size_t count = 0;
    for (int32_t column = 0; column < BLOCK_SIDE; column++) {
        double at_m[3];
        const bool on_mesh = block_position(block, (size_t)row * BLOCK_SIDE + (size_t)column, at_m);
        places[count] = place_of(at_m);
        columns[count] = column;
        count += on_mesh;
    }
    uint16_t covered[BLOCK_SIDE];
    sweep_coverage_through(&sweeping->sweep, places, count, covered);

    const int32_t x = block->texels.x0, z = block->texels.z0 + row;
    uint16_t *kept = &sweeping->coverage[rect_index(sweeping->tile, x, z)];
    int32_t first = BLOCK_SIDE, last = 0;
    for (size_t i = 0; i < count; i++) {
        if (covered[i] > kept[columns[i]]) {
            kept[columns[i]] = covered[i];
            first = min_i32(first, columns[i]);
            last = columns[i];
        }
    }
    if (first <= last)
        sweeping->raised = rect_union(sweeping->raised, (texel_rect){x + first, z, x + last + 1, z + 1});
}

static sward_status cover_block(void *context, const map_block *block, sward_error *error)
{
    sweeping *sweeping = context;
    if (!rect_encloses(sweeping->tile, block->texels))
        TRY(enter_tile(sweeping, tiles_under(block->texels), error));
    sweeping->sweep.least_radius = least_radius_for(mesh_header(block->placed->mesh)->texel_m);
    for (int32_t row = 0; row < BLOCK_SIDE && !sweeping->tile_missing; row++)
        cover_row(sweeping, block, row);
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
