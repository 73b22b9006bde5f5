#include "importer/atlas/arrange.h"

#include "base/exact.h"
#include "base/rect.h"

#include <stb_rect_pack.h>
#include <stdlib.h>

/* Widths to try: many for a few berths, where the choice matters and costs little. */
#define MOST_TRIES 12
#define TRIES_TIMES_BERTHS 4096

typedef struct packer {
    size_t count;
    stbrp_node skyline[ARRANGE_MAX_SIDE];
    stbrp_rect rects[];
} packer;

static int32_t round_up(int32_t value, int32_t step)
{
    return (value + step - 1) / step * step;
}

static int tallest_first(const void *left, const void *right)
{
    const stbrp_rect *a = left, *b = right;
    return a->h != b->h ? b->h - a->h : a->id - b->id;
}

/* They go in one at a time, since stb's own sort leaves ties to the C library. */
static berth pack_within(packer *packer, int32_t width, int32_t step)
{
    stbrp_context context;
    stbrp_init_target(&context, width, 1 << 29, packer->skyline, ARRANGE_MAX_SIDE);
    berth whole = {0};
    for (size_t i = 0; i < packer->count; i++) {
        stbrp_rect *rect = &packer->rects[i];
        stbrp_pack_rects(&context, rect, 1);
        whole.width = max_i32(whole.width, round_up(rect->x + rect->w, step));
        whole.height = max_i32(whole.height, round_up(rect->y + rect->h, step));
    }
    return whole;
}

/* Its area, with a little against long shapes, which are harder to place in turn. */
static double cost_of(berth whole)
{
    const double longer = max_i32(whole.width, whole.height);
    return (double)whole.width * whole.height + longer * longer / 32;
}

/* The best width to pack within; `most` if none will do. */
static int32_t choose_width(packer *packer, int32_t step, int32_t most)
{
    double area = 0;
    int32_t widest = 0;
    for (size_t i = 0; i < packer->count; i++) {
        area += (double)packer->rects[i].w * packer->rects[i].h;
        widest = max_i32(widest, packer->rects[i].w);
    }
    const int32_t square = exact_ceil(exact_sqrt(area));
    const int32_t tries = min_i32(MOST_TRIES, TRIES_TIMES_BERTHS / max_i32((int32_t)packer->count, 1));
    if (tries < 2)
        return min_i32(most, round_up(max_i32(widest, square + square / 16), step));

    const int32_t least = round_up(max_i32(widest, square * 3 / 4), step);
    const int32_t stride = round_up(max_i32(square / tries, 1), step);
    int32_t best = most;
    double best_cost = 0;
    for (int32_t width = least; width <= most && width < least + tries * stride; width += stride) {
        const berth whole = pack_within(packer, width, step);
        if (whole.height <= most && (best_cost == 0 || cost_of(whole) < best_cost)) {
            best = width;
            best_cost = cost_of(whole);
        }
    }
    return best;
}

sward_status arrange(berth *berths, size_t count, int32_t step, int32_t most, berth *whole,
                     sward_error *error)
{
    packer *packer = malloc(sizeof *packer + count * sizeof packer->rects[0]);
    if (!packer)
        return out_of_memory(error);
    packer->count = count;
    for (size_t i = 0; i < count; i++)
        packer->rects[i] = (stbrp_rect){.id = (int)i, .w = berths[i].width, .h = berths[i].height};
    qsort(packer->rects, count, sizeof packer->rects[0], tallest_first);

    *whole = pack_within(packer, choose_width(packer, step, most), step);
    if (whole->height > most)
        *whole = pack_within(packer, most, step);
    for (size_t i = 0; i < count; i++) {
        berths[packer->rects[i].id].x = packer->rects[i].x;
        berths[packer->rects[i].id].z = packer->rects[i].y;
    }
    free(packer);
    return whole->height <= most ? SWARD_OK : SWARD_TOO_LARGE;
}
