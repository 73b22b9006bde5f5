/* Laying a proposal on the grid of texels: its scale, its turn and its corner. */
#include "importer/atlas/sheet.h"

#include "base/rect.h"

#define MARGIN (0.5 + 2.0 / TEXEL_STEPS) /* so that filtering reads nothing before the first texel */
#define MOST_SPAN (FACET_MAX_SIDE - 3)
#define TURNS 12         /* to try within a right angle */
#define MOST_SAMPLED 256 /* of the faces, in choosing a turn */

typedef struct frame {
    xy low, high;
} frame;

/* So that `along` points along x. */
static xy turned(xy place, xy along)
{
    return (xy){xy_dot(along, place), xy_cross(along, place)};
}

/* Around one face in every `stride`, once turned. */
static frame frame_of(const sheet *sheet, const proposal *proposal, size_t stride, xy along)
{
    frame frame = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (size_t i = 0; i < proposal->count; i += stride) {
        for (int corner = 0; corner < 3; corner++) {
            const xy at = turned(sheet->faces[proposal->faces[i]].flat[corner], along);
            frame.low = (xy){exact_min(frame.low.x, at.x), exact_min(frame.low.y, at.y)};
            frame.high = (xy){exact_max(frame.high.x, at.x), exact_max(frame.high.y, at.y)};
        }
    }
    return frame;
}

/* Turns 0 to 2 follow the edges of the first face, as suits what is built. The rest are evenly spaced. */
static xy turn_number(const face *first, int turn)
{
    if (turn >= 3) {
        const double degrees = 90.0 * (turn - 3) / TURNS;
        return (xy){exact_cos_degrees(degrees), exact_sin_degrees(degrees)};
    }
    const xy edge = xy_minus(first->flat[(turn + 1) % 3], first->flat[turn]);
    const double length = exact_sqrt(xy_dot(edge, edge));
    return length > 0 ? (xy){edge.x / length, edge.y / length} : (xy){1, 0};
}

/* The one that leaves the least rectangle, lying on its long side. */
static xy best_turn(const sheet *sheet, const proposal *proposal)
{
    const size_t stride = 1 + proposal->count / MOST_SAMPLED;
    xy best = {1, 0};
    double least = INFINITY;
    for (int turn = 0; turn < (proposal->count <= 2 ? 3 : 3 + TURNS); turn++) {
        const xy along = turn_number(&sheet->faces[proposal->faces[0]], turn);
        const frame frame = frame_of(sheet, proposal, stride, along);
        const xy size = xy_minus(frame.high, frame.low);
        const double area = (size.x + 2) * (size.y + 2);
        if (area < least * 0.995) {
            least = area;
            best = size.x >= size.y ? along : (xy){-along.y, along.x};
        }
    }
    return best;
}

static void transform(sheet *sheet, const proposal *proposal, xy along, xy origin)
{
    for (size_t i = 0; i < proposal->count; i++) {
        xy *flat = sheet->faces[proposal->faces[i]].flat;
        for (int corner = 0; corner < 3; corner++)
            flat[corner] = xy_minus(turned(flat[corner], along), origin);
    }
}

void proposal_scale(sheet *sheet, const proposal *proposal)
{
    double area_m2 = 0, flat_area = 0;
    for (size_t i = 0; i < proposal->count; i++) {
        area_m2 += sheet->faces[proposal->faces[i]].area_m2;
        flat_area += xy_area(sheet->faces[proposal->faces[i]].flat);
    }
    transform(sheet, proposal, (xy){exact_sqrt(area_m2 / flat_area) / sheet->texel_m, 0}, (xy){0, 0});
}

/* Narrows a span that no facet could hold to one that holds the span of the first face. */
static void narrow(double *low, double *high, double first_high)
{
    *low = exact_max(*low, first_high - MOST_SPAN);
    *high = exact_min(*high, *low + MOST_SPAN);
}

berth proposal_lay(sheet *sheet, const proposal *proposal)
{
    const xy along = best_turn(sheet, proposal);
    const frame first = frame_of(sheet, proposal, proposal->count, along);
    frame all = frame_of(sheet, proposal, 1, along);
    narrow(&all.low.x, &all.high.x, first.high.x);
    narrow(&all.low.y, &all.high.y, first.high.y);
    transform(sheet, proposal, along, (xy){all.low.x - MARGIN, all.low.y - MARGIN});
    return (berth){.width = exact_floor(all.high.x - all.low.x + 2 * MARGIN) + 1,
                   .height = exact_floor(all.high.y - all.low.y + 2 * MARGIN) + 1};
}
