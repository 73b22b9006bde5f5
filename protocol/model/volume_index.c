#include "model/volume_index.h"

#include "base/exact.h"

#include <stdlib.h>

#define FINEST_CELL_M 16.0
#define GRIDS 28
#define PLACE_BITS 16
#define CELL_BITS 20

static double cell_m(unsigned grid)
{
    return FINEST_CELL_M * (double)(UINT64_C(1) << grid);
}

/* Cells far outside the world share the outermost number, which keeps them in order. */
static uint64_t cell_of(double metres, unsigned grid)
{
    const double half = 1 << (CELL_BITS - 1);
    return (uint64_t)exact_floor(exact_clamp(metres / cell_m(grid), -half, half - 1) + half);
}

static uint64_t filing(unsigned grid, uint64_t row, uint64_t column)
{
    return (((uint64_t)grid << CELL_BITS | row) << CELL_BITS | column) << PLACE_BITS;
}

static int compare_order(const void *a, const void *b)
{
    const volume *first = ((const indexed_volume *)a)->volume;
    const volume *second = ((const indexed_volume *)b)->volume;
    if (first->priority != second->priority)
        return first->priority < second->priority ? -1 : 1;
    return first->entity.id < second->entity.id ? -1 : 1;
}

static int compare_filings(const void *a, const void *b)
{
    return *(const uint64_t *)a < *(const uint64_t *)b ? -1 : 1;
}

static int compare_places(const void *a, const void *b)
{
    return *(const uint32_t *)a < *(const uint32_t *)b ? -1 : 1;
}

volume_index *volume_index_new(const catalog *volumes)
{
    const size_t count = volumes->count;
    volume_index *index =
        malloc(sizeof *index + count * (sizeof(indexed_volume) + sizeof(uint64_t)) + sizeof(double));
    if (!index)
        return NULL;
    const size_t aligned = (sizeof *index + sizeof(double) - 1) / sizeof(double);
    indexed_volume *ordered = (void *)((double *)(void *)index + aligned);
    *index = (volume_index){
        .references = 1, .count = count, .ordered = ordered, .filings = (void *)(ordered + count)};

    for (size_t i = 0; i < count; i++) {
        const volume *volume = (const struct volume *)volumes->entities[i];
        ordered[i] = (indexed_volume){volume, volume_bounds(volume)};
    }
    qsort(ordered, count, sizeof *ordered, compare_order);

    for (size_t place = 0; place < count; place++) {
        const bounds *box = &ordered[place].bounds;
        const double width_m = exact_max(box->high[0] - box->low[0], box->high[2] - box->low[2]);
        unsigned grid = 0;
        while (grid < GRIDS - 1 && cell_m(grid) < width_m)
            grid++;
        index->grids |= 1U << grid;
        index->filings[place] = filing(grid, cell_of(box->low[2], grid), cell_of(box->low[0], grid)) | place;
    }
    qsort(index->filings, count, sizeof *index->filings, compare_filings);
    return index;
}

void volume_index_release(volume_index *index)
{
    if (index && --index->references == 0)
        free(index);
}

static size_t first_filing_from(const volume_index *index, uint64_t least)
{
    size_t low = 0;
    for (size_t high = index->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (index->filings[middle] < least)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void find_in_grid(const volume_index *index, unsigned grid, const bounds *box, buffer *places)
{
    const uint64_t first_column = cell_of(box->low[0] - cell_m(grid), grid);
    for (uint64_t row = cell_of(box->low[2] - cell_m(grid), grid); row <= cell_of(box->high[2], grid);
         row++) {
        const uint64_t end = filing(grid, row, cell_of(box->high[0], grid)) + (1 << PLACE_BITS);
        for (size_t i = first_filing_from(index, filing(grid, row, first_column));
             i < index->count && index->filings[i] < end; i++) {
            const uint32_t place = index->filings[i] & ((1U << PLACE_BITS) - 1);
            if (bounds_overlap(&index->ordered[place].bounds, box))
                put_u32(places, place);
        }
    }
}

size_t volume_index_find(const volume_index *index, const bounds *box, buffer *places)
{
    buffer_clear(places);
    for (unsigned grid = 0; grid < GRIDS; grid++)
        if (index->grids >> grid & 1)
            find_in_grid(index, grid, box, places);
    const size_t count = places->size / sizeof(uint32_t);
    if (count > 1)
        qsort(places->data, count, sizeof(uint32_t), compare_places);
    return count;
}
