/* The table of a facet's triangles that the kernel sows on. It is worked out in doubles, by exactly rounded
 * operations, so it is the same everywhere. */
#include "model/axes.h"
#include "placement/kernel/kernel.h"

/* However far grass bends toward up, it leaves its surface by this much of the normal. */
#define LEAST_OUTWARD 0.12

/* Nearer to 0 than this, a number is 0, so that no product of the kernel's is denormal. */
#define NEGLIGIBLE 1e-9

typedef struct corners {
    double own[3][3], world[3][3], texel[3][2];
    double own_normal[3]; /* as long as twice its area */
} corners;

static corners corners_of(const chunk_inputs *inputs, const facet_input *facet, size_t index)
{
    const facet_vertex *vertices = inputs_items(inputs, facet->vertices);
    const facet_triangle *triangle = (const facet_triangle *)inputs_items(inputs, facet->triangles) + index;
    corners found;
    for (int i = 0; i < 3; i++) {
        const facet_vertex *vertex = &vertices[triangle->corners[i]];
        for (int axis = 0; axis < 3; axis++) {
            found.own[i][axis] = (double)vertex->position[axis] - facet->corner[axis];
            found.world[i][axis] = facet->at[axis];
            for (int own = 0; own < 3; own++)
                found.world[i][axis] += (double)vertex->position[own] * facet->axes[own][axis];
        }
        for (int axis = 0; axis < 2; axis++)
            found.texel[i][axis] = (double)vertex->texel[axis] / TEXEL_STEPS;
    }
    double edges[2][3];
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < 2; i++)
            edges[i][axis] = found.own[i + 1][axis] - found.own[0][axis];
    cross3(edges[0], edges[1], found.own_normal);
    return found;
}

static float settled(double number)
{
    return __builtin_fabs(number) < NEGLIGIBLE ? 0 : (float)number;
}

static void put_slope(float *numbers, double first, double second, double third)
{
    numbers[0] = settled(first);
    numbers[1] = settled(second - first);
    numbers[2] = settled(third - first);
}

/* As sward/blade.h has it. `direction` need not have length 1. */
static uint32_t folded(const double direction[3])
{
    const double sum =
        __builtin_fabs(direction[0]) + __builtin_fabs(direction[1]) + __builtin_fabs(direction[2]);
    const double x = direction[0] / sum, z = direction[2] / sum;
    const bool under = direction[1] < 0;
    const double across = under ? (1 - __builtin_fabs(z)) * (x < 0 ? -1 : 1) : x;
    const double along = under ? (1 - __builtin_fabs(x)) * (z < 0 ? -1 : 1) : z;
    return ((uint32_t)exact_round(across * 127) & 255) | ((uint32_t)exact_round(along * 127) & 255) << 8;
}

/* Under an overhang, only the part of "up" that runs along the surface is open to a blade. */
static uint32_t stance_on(const double normal[3], double upright)
{
    double axis[3];
    for (int i = 0; i < 3; i++)
        axis[i] = normal[i] * (1 - upright) + ((i == 1) - normal[i] * exact_min(normal[1], 0)) * upright;
    const double lacking = exact_max(LEAST_OUTWARD - dot3(axis, normal), 0);
    for (int i = 0; i < 3; i++)
        axis[i] += normal[i] * lacking;
    return folded(axis) | folded(normal) << 16;
}

/* Returns twice its area. */
static double describe_triangle(const facet_input *facet, const corners *corners, cell row[TRIANGLE_CELLS])
{
    float numbers[TRIANGLE_NUMBERS] = {0};
    const double *own = corners->own_normal;
    const double x = __builtin_fabs(own[0]), y = __builtin_fabs(own[1]), z = __builtin_fabs(own[2]);
    const int plane[2] = {x > y && x > z ? 1 : 0, z > y && z >= x ? 1 : 2};
    for (int i = 0; i < 3; i++)
        put_slope(numbers + TRIANGLE_ROOT + 3 * i, corners->world[0][i], corners->world[1][i],
                  corners->world[2][i]);
    for (int i = 0; i < 2; i++) {
        put_slope(numbers + TRIANGLE_TEXEL + 3 * i, corners->texel[0][i], corners->texel[1][i],
                  corners->texel[2][i]);
        put_slope(numbers + TRIANGLE_PLANE + 3 * i, corners->own[0][plane[i]], corners->own[1][plane[i]],
                  corners->own[2][plane[i]]);
    }
    memcpy(row, numbers, sizeof numbers);

    const double length = exact_sqrt(dot3(own, own));
    if (length < NEGLIGIBLE * NEGLIGIBLE)
        return 0;
    double normal[3] = {0};
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < 3; i++)
            normal[axis] += own[i] / length * facet->axes[i][axis];
    row[TRIANGLE_STANCE / 4].words[TRIANGLE_STANCE % 4] = stance_on(normal, facet->upright);
    row[TRIANGLE_GROWS / 4].words[TRIANGLE_GROWS % 4] = normal[1] >= facet->least_up ? UINT32_MAX : 0;
    return length;
}

bool triangle_table_make(const chunk_inputs *inputs, buffer *memory, triangle_table *table)
{
    const facet_input *facet = inputs_items(inputs, inputs->facet);
    const size_t count = facet->triangles.count;
    size_t span = 1;
    while (span < count)
        span *= 2;
    buffer_clear(memory);
    cell *cells = (void *)buffer_extend(memory, count * (TRIANGLE_CELLS * sizeof(cell) + sizeof(double)) +
                                                    (span + 1) * sizeof(uint32_t));
    if (!cells)
        return false;
    double *areas_before = (void *)(cells + count * TRIANGLE_CELLS);
    uint32_t *first_lots = (void *)(areas_before + count);

    double area = 0;
    for (size_t i = 0; i < count; i++) {
        const corners corners = corners_of(inputs, facet, i);
        areas_before[i] = area;
        area += describe_triangle(facet, &corners, cells + i * TRIANGLE_CELLS);
    }
    for (size_t i = 0; i <= span; i++)
        first_lots[i] = i == 0                  ? 0
                        : i < count && area > 0 ? (uint32_t)exact_round(areas_before[i] / area * FACET_LOTS)
                                                : FACET_LOTS;
    for (size_t i = 0; i < count; i++)
        cells[i * TRIANGLE_CELLS + TRIANGLE_PER_LOT / 4].metres[TRIANGLE_PER_LOT % 4] =
            1 / (float)max_i32((int32_t)(first_lots[i + 1] - first_lots[i]), 1);
    *table = (triangle_table){cells, first_lots, (int32_t)span};
    return true;
}
