/* Drawing a chart: where on the mesh each of its texels is, and how much of the mesh it stands for. */
#include "importer/atlas/sheet.h"

#include "base/rect.h"

#include <string.h>

/* Filtering reads the texels whose centres are within 1 along both axes, of a place that is rounded. */
#define READ_REACH (1 + 1.0 / TEXEL_STEPS)

#define AGREEMENT 0.5   /* in texels: how much farther from a triangle a spot may be than stretch explains */
#define EDGE_WIDTH 1e-4 /* in texels: a centre this near an edge may count as inside on both sides */

slope face_slope(const face *face)
{
    const xy a = xy_minus(face->flat[1], face->flat[0]), b = xy_minus(face->flat[2], face->flat[0]);
    const xyz to_a = xyz_minus(face->at[1], face->at[0]), to_b = xyz_minus(face->at[2], face->at[0]);
    const double inverse = 1 / xy_cross(a, b);
    return (slope){xyz_step(xyz_times(to_a, b.y * inverse), to_b, -a.y * inverse),
                   xyz_step(xyz_times(to_b, a.x * inverse), to_a, -b.x * inverse)};
}

double slope_stretch(slope slope)
{
    const double xx = xyz_dot(slope.along_x, slope.along_x), yy = xyz_dot(slope.along_y, slope.along_y);
    const double both = xyz_dot(slope.along_x, slope.along_y);
    return exact_sqrt((xx + yy + exact_sqrt((xx - yy) * (xx - yy) + 4 * both * both)) / 2);
}

static xyz slope_step(const slope *slope, xyz from, xy step)
{
    return xyz_step(xyz_step(from, slope->along_x, step.x), slope->along_y, step.y);
}

/* What one face would make of one cell. */
typedef struct touch {
    cell *cell;
    cell wanted;
} touch;

/* A face, made ready to be drawn. */
typedef struct stamp {
    const face *face;
    slope slope, beyond; /* within it, and in its padding */
    xy edges[3];
    double reaches[3]; /* how far below 0 an edge's cross product goes where filtering still reads */
    double area;       /* of the mesh, in texels, to a texel of the chart */
} stamp;

/* A face that stands steeply on its chart has no plane worth going on in, so it takes the chart's. */
static stamp stamp_of(const face *face, const slope *of_chart, double texel_m)
{
    stamp stamp = {face, face_slope(face), .area = face->area_m2 / (texel_m * texel_m * xy_area(face->flat))};
    stamp.beyond = slope_stretch(stamp.slope) <= MAX_STRETCH * texel_m ? stamp.slope : *of_chart;
    for (int i = 0; i < 3; i++) {
        stamp.edges[i] = xy_minus(face->flat[(i + 1) % 3], face->flat[i]);
        stamp.reaches[i] = (fabs(stamp.edges[i].x) + fabs(stamp.edges[i].y)) * READ_REACH;
    }
    return stamp;
}

static texel_rect texels_read(const xy flat[3])
{
    xy low = flat[0], high = flat[0];
    for (int i = 1; i < 3; i++) {
        low = (xy){exact_min(low.x, flat[i].x), exact_min(low.y, flat[i].y)};
        high = (xy){exact_max(high.x, flat[i].x), exact_max(high.y, flat[i].y)};
    }
    return (texel_rect){exact_ceil(low.x - 0.5 - READ_REACH), exact_ceil(low.y - 0.5 - READ_REACH),
                        exact_floor(high.x - 0.5 + READ_REACH) + 1,
                        exact_floor(high.y - 0.5 + READ_REACH) + 1};
}

/* The integral of clamp(t, 0, 1), from 0. */
static double ramp_integral(double t)
{
    return t <= 0 ? 0 : t < 1 ? t * t / 2 : t - 0.5;
}

/* How much of the texel around `centre` the face covers: the signed areas under its edges, added up. */
static double covered(const stamp *stamp, xy centre)
{
    double area = 0;
    for (int i = 0; i < 3; i++) {
        const xy from = xy_minus(stamp->face->flat[i], (xy){centre.x - 0.5, centre.y - 0.5});
        const xy edge = stamp->edges[i];
        const double x0 = exact_clamp(from.x, 0, 1), x1 = exact_clamp(from.x + edge.x, 0, 1);
        if (x0 == x1)
            continue;
        const double rise = edge.y / edge.x;
        const double y0 = from.y + (x0 - from.x) * rise, y1 = from.y + (x1 - from.x) * rise;
        area += (x0 - x1) * (fabs(y1 - y0) < 1e-6 ? exact_clamp((y0 + y1) / 2, 0, 1)
                                                  : (ramp_integral(y1) - ramp_integral(y0)) / (y1 - y0));
    }
    return exact_max(area, 0);
}

/* From the nearest point of the face to `centre`, which is outside each edge whose `sides` is negative. */
static xy step_outside(const stamp *stamp, xy centre, const double sides[3])
{
    xy least = {0, 0};
    double least_squared = INFINITY;
    for (int i = 0; i < 3; i++) {
        if (sides[i] >= 0)
            continue;
        const xy from = xy_minus(centre, stamp->face->flat[i]), edge = stamp->edges[i];
        const double along = exact_clamp(xy_dot(from, edge) / xy_dot(edge, edge), 0, 1);
        const xy step = {from.x - edge.x * along, from.y - edge.y * along};
        if (xy_dot(step, step) < least_squared) {
            least = step;
            least_squared = xy_dot(step, step);
        }
    }
    return least;
}

/* False if filtering within the face never reads the texel around `centre`. */
static bool stamp_cell(const stamp *stamp, xy centre, cell *cell)
{
    double sides[3];
    bool well_inside = true, whole = true;
    for (int i = 0; i < 3; i++) {
        sides[i] = xy_cross(stamp->edges[i], xy_minus(centre, stamp->face->flat[i]));
        if (sides[i] < -stamp->reaches[i])
            return false;
        well_inside &= sides[i] > stamp->reaches[i] * EDGE_WIDTH;
        whole &= sides[i] > stamp->reaches[i] / 2;
    }
    const xy outside = step_outside(stamp, centre, sides);
    const xyz nearest = slope_step(&stamp->slope, stamp->face->at[0],
                                   xy_minus(xy_minus(centre, outside), stamp->face->flat[0]));
    xyz_store(nearest, cell->nearest);
    xyz_store(slope_step(&stamp->beyond, nearest, outside), cell->at);
    cell->gap = well_inside ? CELL_WELL_INSIDE : (float)exact_sqrt(xy_dot(outside, outside));
    cell->area = (float)(stamp->area * (whole ? 1 : covered(stamp, centre)));
    return true;
}

/* Whether two faces can share a texel: the nearer decides where it is, and that must suit the other. */
static bool agree(const cell *a, const cell *b, double texel_m)
{
    const cell *owner = a->gap < b->gap ? a : b, *other = owner == a ? b : a;
    const double allowed_m = (other->gap * MAX_STRETCH + AGREEMENT) * texel_m;
    return other->gap != CELL_WELL_INSIDE &&
           xyz_distance_squared(xyz_of(owner->at), xyz_of(other->nearest)) <= allowed_m * allowed_m;
}

/* Draws a face over `texels` of a chart `width` wide, or else changes nothing and returns false. */
static bool draw(sheet *sheet, const stamp *stamp, texel_rect texels, cell *cells, int32_t width)
{
    sheet->touches.size = 0;
    touch *const touches = (touch *)buffer_extend(&sheet->touches, rect_area(texels) * sizeof(touch));
    if (!touches)
        return false;
    touch *end = touches;
    for (int32_t z = texels.z0; z < texels.z1; z++) {
        for (int32_t x = texels.x0; x < texels.x1; x++) {
            if (!stamp_cell(stamp, (xy){x + 0.5, z + 0.5}, &end->wanted))
                continue;
            end->cell = &cells[z * width + x];
            if (end->cell->gap != CELL_UNUSED && !agree(&end->wanted, end->cell, sheet->texel_m))
                return false;
            end++;
        }
    }
    for (const touch *touch = touches; touch < end; touch++) {
        const float area = touch->cell->area + touch->wanted.area;
        if (touch->wanted.gap < touch->cell->gap)
            *touch->cell = touch->wanted;
        touch->cell->area = area;
    }
    return true;
}

/* Ends the newest chart, with only the `used` part of its cells. */
static void crop(sheet *sheet, const proposal *proposal, cell *cells, int32_t width, texel_rect used)
{
    for (int32_t z = used.z0; z < used.z1; z++)
        memmove(&cells[(size_t)(z - used.z0) * rect_width(used)], &cells[z * width + used.x0],
                rect_width(used) * sizeof *cells);
    for (size_t i = 0; i < proposal->count; i++) {
        face *face = &sheet->faces[proposal->faces[i]];
        for (int corner = 0; corner < 3; corner++)
            face->flat[corner] = xy_minus(face->flat[corner], (xy){used.x0, used.z0});
    }
    const size_t first = (size_t)(cells - (cell *)sheet->cells.data);
    sheet->cells.size = (first + rect_area(used)) * sizeof *cells;
    sheet->first_cells[sheet->chart_count] = first;
    sheet->charts[sheet->chart_count++] = (berth){.width = used.x1 - used.x0, .height = used.z1 - used.z0};
}

sward_status chart_add(sheet *sheet, const proposal *proposal, sward_error *error)
{
    const berth size = proposal_lay(sheet, proposal);
    const size_t count = (size_t)size.width * (size_t)size.height;
    cell *cells = (cell *)buffer_extend(&sheet->cells, count * sizeof *cells);
    if (!cells)
        return out_of_memory(error);
    for (size_t i = 0; i < count; i++)
        cells[i] = (cell){.gap = CELL_UNUSED};

    const slope of_chart = face_slope(&sheet->faces[proposal->faces[0]]);
    texel_rect used = {0};
    for (size_t i = 0; i < proposal->count; i++) {
        face *face = &sheet->faces[proposal->faces[i]];
        const texel_rect texels = texels_read(face->flat);
        if (texels.x0 < 0 || texels.z0 < 0 || texels.x1 > size.width || texels.z1 > size.height)
            continue;
        const stamp stamp = stamp_of(face, &of_chart, sheet->texel_m);
        if (draw(sheet, &stamp, texels, cells, size.width)) {
            face->chart = (uint16_t)sheet->chart_count;
            used = rect_union(used, texels);
        }
    }
    if (sheet->touches.failed)
        return out_of_memory(error);
    crop(sheet, proposal, cells, size.width, used);
    return SWARD_OK;
}
