/* The triangles are cut in two across their longest side, again and again. Above a facet, each cut leaves
 * both sides a whole number of facets' worth, so that facets come out nearly full. Within one, the cuts go
 * on down to single triangles, and the nearer half is always taken first, which makes a path with few jumps.
 *
 * Weights are integers and no two triangles tie, so nothing depends on the order of a sum or of the input. */
#include "importer/atlas/gather.h"

#include "importer/atlas/space.h"

#include <stdlib.h>
#include <string.h>

#define AREA_STEPS (1 << 24) /* to a square metre */
#define FULL_AREA ((uint64_t)FACET_MAX_AREA_M2 * AREA_STEPS)

typedef struct item {
    float centre[3];
    uint32_t area; /* rounded up */
    uint32_t triangle;
} item;

typedef struct run {
    item *items;
    size_t count;
} run;

typedef struct gatherer {
    const trimmed *mesh;
    gathering *facets;
    uint32_t placed;
    xyz last; /* the centre of the triangle placed last */
    bool overflowed;
} gatherer;

static item item_of(const trimmed *mesh, uint32_t triangle)
{
    xyz at[3];
    for (int i = 0; i < 3; i++)
        at[i] = xyz_of(trimmed_corner(mesh, triangle, i)->position);
    item item = {.area = (uint32_t)ceil(xyz_length(xyz_facing(at[0], at[1], at[2])) * AREA_STEPS),
                 .triangle = triangle};
    xyz_store(xyz_times(xyz_step(xyz_step(at[0], at[1], 1), at[2], 1), 1.0 / 3), item.centre);
    return item;
}

static bool wins_tie(const trimmed *mesh, const item *a, const item *b)
{
    for (int axis = 0; axis < 3; axis++)
        if (a->centre[axis] != b->centre[axis])
            return a->centre[axis] < b->centre[axis];
    for (int i = 0; i < 9 && a->triangle != b->triangle; i++) {
        const float of_a = trimmed_corner(mesh, a->triangle, i / 3)->position[i % 3];
        const float of_b = trimmed_corner(mesh, b->triangle, i / 3)->position[i % 3];
        if (of_a != of_b)
            return of_a < of_b;
    }
    return a->triangle < b->triangle;
}

static void swap(item *a, item *b)
{
    const item kept = *a;
    *a = *b;
    *b = kept;
}

/* Puts the items before `pivot` along `axis` first, and then the pivot. Returns how many those are. */
static size_t partition(const trimmed *mesh, run run, size_t pivot, int axis)
{
    item *const end = &run.items[run.count - 1];
    swap(&run.items[pivot], end);
    const float at = end->centre[axis];
    size_t before = 0;
    for (item *item = run.items; item < end; item++) {
        bool is_before = item->centre[axis] < at;
        if (item->centre[axis] == at)
            is_before = wins_tie(mesh, item, end);
        swap(item, &run.items[before]);
        before += is_before;
    }
    swap(end, &run.items[before]);
    return before;
}

static uint64_t area_of(run run)
{
    uint64_t area = 0;
    for (size_t i = 0; i < run.count; i++)
        area += run.items[i].area;
    return area;
}

/* Brings to the front the most items along `axis` that weigh no more than `weight`, which is an area or a
 * count, and returns how many they are. The one that follows them is the next along the axis. */
static size_t select_first(const trimmed *mesh, run all, int axis, uint64_t weight, bool by_area)
{
    run open = all;
    for (uint64_t dice = all.count; open.count > 0;) {
        dice = dice * 6364136223846793005U + 1442695040888963407U;
        const size_t before = partition(mesh, open, (size_t)((dice >> 32) * open.count >> 32), axis);
        const uint64_t with_pivot = by_area ? area_of((run){open.items, before + 1}) : before + 1;
        if (with_pivot > weight) {
            open.count = before;
        } else {
            weight -= with_pivot;
            open = (run){open.items + before + 1, open.count - before - 1};
        }
    }
    return (size_t)(open.items - all.items);
}

static extent extent_of_centres(run run)
{
    extent extent = EXTENT_EMPTY;
    for (size_t i = 0; i < run.count; i++)
        extent_add(&extent, run.items[i].centre);
    return extent;
}

static double distance_squared_to(const extent *extent, xyz place)
{
    const xyz middle = xyz_times(xyz_step(xyz_of(extent->low), xyz_of(extent->high), 1), 0.5);
    return xyz_distance_squared(middle, place);
}

static bool is_compact(const trimmed *mesh, run run, const extent *centres)
{
    if (extent_side(centres, extent_longest_axis(centres)) < GATHER_MAX_EXTENT_M - 2 * TRIM_MAX_EDGE_M)
        return true;
    extent corners = EXTENT_EMPTY;
    for (size_t i = 0; i < 3 * run.count; i++)
        extent_add(&corners, trimmed_corner(mesh, run.items[i / 3].triangle, (int)(i % 3))->position);
    return extent_side(&corners, extent_longest_axis(&corners)) <= GATHER_MAX_EXTENT_M;
}

/* Cuts a run that is too much for one facet, and returns the length of its first part; 0 if it is not. */
static size_t cut_between_facets(const trimmed *mesh, run run, const extent *centres)
{
    const uint64_t area = area_of(run);
    const uint64_t for_area = (area + FULL_AREA - 1) / FULL_AREA;
    const uint64_t for_count = (run.count + FACET_MAX_TRIANGLES - 1) / FACET_MAX_TRIANGLES;
    const bool by_area = for_area >= for_count;
    uint64_t parts = by_area ? for_area : for_count;
    if (parts == 1 && is_compact(mesh, run, centres))
        return 0;
    parts += parts == 1;
    const uint64_t weight = (by_area ? area : run.count) * (parts / 2) / parts;
    const size_t first = select_first(mesh, run, extent_longest_axis(centres), weight, by_area);
    return first > 0 ? first : 1;
}

static void place(gatherer *gatherer, run all, const extent *centres, bool within_facet)
{
    gathering *facets = gatherer->facets;
    size_t first = within_facet ? 0 : cut_between_facets(gatherer->mesh, all, centres);
    if (!within_facet && first == 0) {
        gatherer->overflowed = facets->facet_count == GEOMETRY_MAX_FACETS;
        if (gatherer->overflowed)
            return;
        facets->starts[++facets->facet_count] = gatherer->placed + (uint32_t)all.count;
        within_facet = true;
    }
    if (all.count == 1) {
        facets->order[gatherer->placed++] = all.items->triangle;
        gatherer->last = xyz_of(all.items->centre);
        return;
    }
    if (within_facet)
        first = select_first(gatherer->mesh, all, extent_longest_axis(centres), all.count / 2, false);

    const run halves[2] = {{all.items, first}, {all.items + first, all.count - first}};
    const extent extents[2] = {extent_of_centres(halves[0]), extent_of_centres(halves[1])};
    const int nearer =
        distance_squared_to(&extents[1], gatherer->last) < distance_squared_to(&extents[0], gatherer->last);
    for (int i = 0; i < 2 && !gatherer->overflowed; i++)
        place(gatherer, halves[i ^ nearer], &extents[i ^ nearer], within_facet);
}

sward_status gather(const trimmed *mesh, gathering *facets, sward_error *error)
{
    const run all = {malloc(mesh->triangle_count * sizeof(item)), mesh->triangle_count};
    facets->order = malloc(all.count * sizeof *facets->order);
    facets->facet_count = facets->starts[0] = 0;
    if (!all.items || !facets->order) {
        free(all.items);
        return out_of_memory(error);
    }
    for (uint32_t i = 0; i < all.count; i++)
        all.items[i] = item_of(mesh, i);
    const extent centres = extent_of_centres(all);
    gatherer gatherer = {mesh, facets, .last = xyz_of(centres.low)};
    place(&gatherer, all, &centres, false);
    free(all.items);
    if (gatherer.overflowed)
        return failure(error, SWARD_TOO_LARGE,
                       "it is spread over more than %d chunks of grass; split it, or scale it down",
                       GEOMETRY_MAX_FACETS);
    return SWARD_OK;
}
