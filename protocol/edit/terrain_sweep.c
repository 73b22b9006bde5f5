/* The part of painting.h that sweeps a disc over a terrain. */
#include "base/exact.h"
#include "edit/painting.h"

/* Where the texels' centres are along one axis, in brush units. */
typedef struct texel_axis {
    int64_t origin, size, count;
} texel_axis;

static texel_axis texel_axis_of(const surface *surface, layer_shape shape, int axis)
{
    return (texel_axis){exact_round(surface->origin[2 * axis] * BRUSH_UNITS_PER_M),
                        exact_round(surface->size_m[axis] * BRUSH_UNITS_PER_M),
                        axis == 0 ? shape.width : shape.height};
}

static int64_t texel_centre(texel_axis axis, int32_t texel)
{
    return axis.origin + ((2 * (int64_t)texel + 1) * axis.size + axis.count) / (2 * axis.count);
}

static int32_t texel_at(texel_axis axis, int64_t position)
{
    const int64_t texel = (position - axis.origin) * axis.count / axis.size;
    return (int32_t)(position < axis.origin ? -1 : texel > axis.count ? axis.count : texel);
}

typedef struct texel_grid {
    texel_axis x, z;
    int64_t half_diagonal; /* no place is further than this from a texel's centre */
} texel_grid;

static texel_grid texel_grid_of(const surface *surface, sward_channel channel)
{
    const layer_shape shape = surface_map_shape(surface, channel);
    texel_grid grid = {texel_axis_of(surface, shape, 0), texel_axis_of(surface, shape, 1), 0};
    const double width = (double)grid.x.size / (double)grid.x.count;
    const double depth = (double)grid.z.size / (double)grid.z.count;
    grid.half_diagonal = exact_ceil(exact_sqrt(width * width + depth * depth) / 2) + 2;
    return grid;
}

static texel_rect texels_near(const texel_grid *grid, const sweep *sweep)
{
    const int64_t reach = sweep_reach(sweep);
    const stroke_point a = sweep->from;
    const stroke_point b = sweep->to;
    const texel_rect near = {
        texel_at(grid->x, min_i32(a.x, b.x) - reach),
        texel_at(grid->z, min_i32(a.z, b.z) - reach),
        texel_at(grid->x, max_i32(a.x, b.x) + reach) + 1,
        texel_at(grid->z, max_i32(a.z, b.z) + reach) + 1,
    };
    return rect_intersection(near, (texel_rect){0, 0, (int32_t)grid->x.count, (int32_t)grid->z.count});
}

static sweep sweep_at(const stroke_part *part, size_t index, const texel_grid *grid)
{
    return sweep_between(&part->brush, part->points[index], sweep_end(part, index), grid->half_diagonal);
}

/* Raises the coverage of one texel of a tile, if `covered` is more. */
static void raise_coverage(uint16_t *coverage, int32_t x, int32_t z, uint16_t covered, texel_rect *raised)
{
    uint16_t *kept = &coverage[z % TILE_SIDE * TILE_SIDE + x % TILE_SIDE];
    if (covered > *kept) {
        *kept = covered;
        *raised = rect_union(*raised, (texel_rect){x, z, x + 1, z + 1});
    }
}

/* Raises the coverage of `texels`, and returns those that rose. */
static texel_rect cover(const texel_grid *grid, const sweep *sweep, texel_rect tile, texel_rect texels,
                        uint16_t *coverage)
{
    int64_t centres_x[TILE_SIDE];
    for (int32_t x = texels.x0; x < texels.x1; x++)
        centres_x[x - tile.x0] = texel_centre(grid->x, x);

    texel_rect raised = {0};
    for (int32_t z = texels.z0; z < texels.z1; z++) {
        const int64_t centre_z = texel_centre(grid->z, z);
        for (int32_t x = texels.x0; x < texels.x1; x++)
            raise_coverage(coverage, x, z, sweep_coverage(sweep, centres_x[x - tile.x0], centre_z), &raised);
    }
    return raised;
}

static sward_status sweep_tile(painting *painting, const texel_grid *grid, const sweep *sweep, int32_t tile_x,
                               int32_t tile_z, sward_error *error)
{
    const texel_rect tile = tile_texels(tile_x, tile_z);
    const texel_rect texels = rect_intersection(tile, texels_near(grid, sweep));
    const int64_t extent = (int64_t)(TILE_SIDE + 1) * grid->half_diagonal;
    if (!sweep_passes(sweep, texel_centre(grid->x, (texels.x0 + texels.x1) / 2),
                      texel_centre(grid->z, (texels.z0 + texels.z1) / 2),
                      sweep_reach(sweep) + (extent < INT32_MAX / 2 ? extent : INT32_MAX / 2)))
        return editing_spend(painting->editing, 1, error);
    TRY(editing_spend(painting->editing, TILE_SAMPLES, error));

    uint16_t coverage[TILE_SAMPLES];
    if (!painting_read_coverage(painting, tile_x, tile_z, coverage))
        return SWARD_OK;
    return painting_write_coverage(painting, cover(grid, sweep, tile, texels, coverage), coverage, error);
}

sward_status terrain_sweep(painting *painting, const stroke_part *part, sward_error *error)
{
    const texel_grid grid = texel_grid_of(painting->surface, painting->channel);
    const tile_rect wanted = editing_tiles(painting->editing, painting->surface, painting->channel);
    for (size_t i = 0; i < sweep_count(part); i++) {
        const sweep sweep = sweep_at(part, i, &grid);
        const tile_rect tiles = rect_intersection(tiles_under(texels_near(&grid, &sweep)), wanted);
        for (int32_t z = tiles.z0; z < tiles.z1; z++)
            for (int32_t x = tiles.x0; x < tiles.x1; x++)
                TRY(sweep_tile(painting, &grid, &sweep, x, z, error));
    }
    return SWARD_OK;
}

bool terrain_is_touched(const surface *terrain, const stroke_part *part)
{
    const texel_grid grid = texel_grid_of(terrain, part->brush.channel);
    for (size_t i = 0; i < sweep_count(part); i++) {
        const sweep sweep = sweep_at(part, i, &grid);
        if (!rect_is_empty(texels_near(&grid, &sweep)))
            return true;
    }
    return false;
}
