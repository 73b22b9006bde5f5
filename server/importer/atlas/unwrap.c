/* Proposing charts. First come the islands of the lightmap UVs. Each is scaled and placed anew, so it does
 * not matter where they lay or whether they lay on each other. What is left is projected: a chart spreads
 * from the largest face over the neighbours that face nearly the same way. */
#include "importer/atlas/sheet.h"
#include "importer/atlas/twins.h"

#include <stdlib.h>

#define NO_CORNER UINT16_MAX

#define WELD_TEXELS (1.0 / 64) /* corners this near count as one */

#define ALIGNED 0.75     /* the cosine of the angle that a face may make with its chart */
#define STEEPEST 0.1     /* the same, for a face that is only a wrinkle */
#define WRINKLE 0.4      /* in texels: how deep wrinkles may be, between one aligned face and the next */
#define FINE_SHARE 0.01  /* a face with less of its facet's area says little about the way to project */
#define MOST_AVERAGED 24 /* charts of a facet, since each costs a pass over all its faces */

#define USABLE_SHARE 0.75 /* of an island's area, that must not be stretched */
#define MANY_ISLANDS 32
#define LEAST_ISLAND 12 /* in texels, on average, if they are many; below it most texels are padding */

#define MOST_CELLS ((size_t)4 * FACET_MAX_SIDE * FACET_MAX_SIDE)

typedef struct seed {
    float area_m2;
    uint16_t face;
} seed;

typedef struct unwrapper {
    sheet *sheet;
    double area_m2;
    proposal proposal;
    seed seeds[FACET_MAX_TRIANGLES];

    /* Corners that meet make a joint. Corner c of face f is number 3 f + c. */
    twins twins;
    uint16_t joints[FACET_MAX_VERTICES];        /* of each corner */
    uint16_t first_corners[FACET_MAX_VERTICES]; /* of each joint */
    uint16_t next_corners[FACET_MAX_VERTICES];

    uint32_t round; /* counts proposals; the next two hold the last that reached each */
    uint32_t joint_rounds[FACET_MAX_VERTICES], face_rounds[FACET_MAX_TRIANGLES];

    xyz axis;                             /* of the projection in hand */
    double wrinkles[FACET_MAX_TRIANGLES]; /* how deep they are, up to each face in it */
} unwrapper;

/* Whether a chart that holds face `from` goes on to its neighbour `to`. */
typedef bool spreading_rule(unwrapper *unwrapper, uint16_t from, uint16_t to);

static void join_corners(unwrapper *unwrapper, bool by_lightmap)
{
    const sheet *sheet = unwrapper->sheet;
    const double per_m = 1 / (sheet->texel_m * (sheet->crowded ? 1 : WELD_TEXELS));
    twins_reset(&unwrapper->twins, sheet->face_count);
    for (size_t corner = 0; corner < 3 * sheet->face_count; corner++) {
        const soup_vertex *vertex = sheet->faces[corner / 3].corners[corner % 3];
        twin_key key = {0};
        for (int axis = 0; axis < 3; axis++) /* off the grid that round numbers lie on */
            key.words[axis] =
                (uint64_t)(int64_t)((vertex->position[axis] + (double)GEOMETRY_REACH_M) * per_m + 0.37);
        if (by_lightmap)
            memcpy(&key.words[3], vertex->lightmap, sizeof vertex->lightmap);
        const uint16_t known = unwrapper->twins.count, joint = twins_number(&unwrapper->twins, &key);
        unwrapper->joints[corner] = joint;
        unwrapper->next_corners[corner] = joint < known ? unwrapper->first_corners[joint] : NO_CORNER;
        unwrapper->first_corners[joint] = (uint16_t)corner;
    }
}

/* Proposes `seed` and all the faces without a chart that the rule leads to from it. */
static void spread(unwrapper *unwrapper, uint16_t seed, spreading_rule *rule)
{
    proposal *proposal = &unwrapper->proposal;
    const uint32_t round = unwrapper->face_rounds[seed] = ++unwrapper->round;
    proposal->faces[0] = seed;
    proposal->count = 1;
    for (size_t i = 0; i < 3 * proposal->count; i++) {
        const uint16_t from = proposal->faces[i / 3], joint = unwrapper->joints[3 * from + i % 3];
        if (unwrapper->joint_rounds[joint] == round)
            continue;
        unwrapper->joint_rounds[joint] = round;
        for (uint16_t at = unwrapper->first_corners[joint]; at != NO_CORNER;
             at = unwrapper->next_corners[at]) {
            const uint16_t to = at / 3;
            if (unwrapper->face_rounds[to] != round && unwrapper->sheet->faces[to].chart == NO_CHART &&
                rule(unwrapper, from, to)) {
                unwrapper->face_rounds[to] = round;
                proposal->faces[proposal->count++] = to;
            }
        }
    }
}

static sward_status add_proposed(unwrapper *unwrapper, sward_error *error)
{
    TRY(chart_add(unwrapper->sheet, &unwrapper->proposal, error));
    return unwrapper->sheet->cells.size <= MOST_CELLS * sizeof(cell) ? SWARD_OK : SWARD_TOO_LARGE;
}

/* 1 if a face's lightmap UVs go anticlockwise, -1 if clockwise, and 0 if they are of no use. */
static int lightmap_winding(const face *face)
{
    xy flat[3];
    for (int i = 0; i < 3; i++)
        flat[i] = (xy){face->corners[i]->lightmap[0], face->corners[i]->lightmap[1]};
    const double area = xy_area(flat);
    return !isfinite(area) ? 0 : (area > 0) - (area < 0);
}

/* An island that is folded over, as on a mirrored model, is two. */
static bool is_same_island(unwrapper *unwrapper, uint16_t from, uint16_t to)
{
    const face *faces = unwrapper->sheet->faces;
    return lightmap_winding(&faces[from]) == lightmap_winding(&faces[to]);
}

/* Proposes the island of a face, unless it has none or an earlier one of this pass held it. */
static bool find_island(unwrapper *unwrapper, uint16_t seed, uint32_t round_before)
{
    if (unwrapper->face_rounds[seed] > round_before || lightmap_winding(&unwrapper->sheet->faces[seed]) == 0)
        return false;
    spread(unwrapper, seed, is_same_island);
    return true;
}

static bool is_shattered(unwrapper *unwrapper)
{
    const sheet *sheet = unwrapper->sheet;
    const uint32_t round_before = unwrapper->round;
    size_t islands = 0;
    for (size_t i = 0; i < sheet->face_count; i++)
        islands += find_island(unwrapper, (uint16_t)i, round_before);
    return islands > MANY_ISLANDS &&
           unwrapper->area_m2 < (double)islands * LEAST_ISLAND * sheet->texel_m * sheet->texel_m;
}

/* Lays the proposed island flat, and drops the faces that it stretches, or all if those are many. */
static void flatten_island(sheet *sheet, proposal *island)
{
    const face *first = &sheet->faces[island->faces[0]];
    const xy origin = {first->corners[0]->lightmap[0], first->corners[0]->lightmap[1]};
    const int winding = lightmap_winding(first);
    for (size_t i = 0; i < 3 * island->count; i++) {
        face *face = &sheet->faces[island->faces[i / 3]];
        const float *uv = face->corners[i % 3]->lightmap;
        face->flat[i % 3] = (xy){(uv[0] - origin.x) * winding, uv[1] - origin.y};
    }
    proposal_scale(sheet, island);

    double whole_m2 = 0, kept_m2 = 0;
    size_t kept = 0;
    for (size_t i = 0; i < island->count; i++) {
        const face *face = &sheet->faces[island->faces[i]];
        const double stretch = slope_stretch(face_slope(face)) / sheet->texel_m;
        const double area = face->area_m2 / (sheet->texel_m * sheet->texel_m * xy_area(face->flat));
        whole_m2 += face->area_m2;
        /* The area over the most stretch is the least. */
        if (stretch <= MAX_STRETCH && area / stretch >= 0.625) {
            island->faces[kept++] = island->faces[i];
            kept_m2 += face->area_m2;
        }
    }
    island->count = kept_m2 >= whole_m2 * USABLE_SHARE ? kept : 0;
    sheet->faults_m2[LIGHTMAP_STRETCHED] += whole_m2 - (island->count > 0 ? kept_m2 : 0);
}

static sward_status chart_islands(unwrapper *unwrapper, sward_error *error)
{
    sheet *sheet = unwrapper->sheet;
    proposal *island = &unwrapper->proposal;
    join_corners(unwrapper, true);
    if (sheet->crowded || is_shattered(unwrapper)) {
        sheet->faults_m2[LIGHTMAP_SHATTERED] += unwrapper->area_m2;
        return SWARD_OK;
    }
    const uint32_t round_before = unwrapper->round;
    for (size_t seed = 0; seed < sheet->face_count; seed++) {
        if (lightmap_winding(&sheet->faces[seed]) == 0)
            sheet->faults_m2[LIGHTMAP_MISSING] += sheet->faces[seed].area_m2;
        if (!find_island(unwrapper, (uint16_t)seed, round_before))
            continue;
        flatten_island(sheet, island);
        if (island->count > 0)
            TRY(add_proposed(unwrapper, error));
        for (size_t i = 0; i < island->count; i++) {
            const face *face = &sheet->faces[island->faces[i]];
            *(face->chart != NO_CHART ? &sheet->lightmap_m2 : &sheet->faults_m2[LIGHTMAP_OVERLAPPING]) +=
                face->area_m2;
        }
    }
    return SWARD_OK;
}

static bool faces_the_axis(unwrapper *unwrapper, uint16_t from, uint16_t to)
{
    const face *face = &unwrapper->sheet->faces[to];
    const double cosine = xyz_dot(face->normal, unwrapper->axis);
    unwrapper->wrinkles[to] = 0;
    if (cosine >= ALIGNED || cosine < STEEPEST)
        return cosine >= ALIGNED;
    const double a = xyz_dot(xyz_minus(face->at[1], face->at[0]), unwrapper->axis);
    const double b = xyz_dot(xyz_minus(face->at[2], face->at[0]), unwrapper->axis);
    unwrapper->wrinkles[to] = unwrapper->wrinkles[from] + exact_max(fabs(a - b), exact_max(fabs(a), fabs(b)));
    return unwrapper->wrinkles[to] <= WRINKLE * unwrapper->sheet->texel_m;
}

/* A face's normal; or, on a fine mesh, the mean of those like it, as far as the face stays aligned. */
static xyz axis_for(const unwrapper *unwrapper, const face *seed)
{
    const sheet *sheet = unwrapper->sheet;
    if (seed->area_m2 > unwrapper->area_m2 * FINE_SHARE || sheet->chart_count >= MOST_AVERAGED)
        return seed->normal;
    xyz sum = {0, 0, 0};
    for (const face *face = sheet->faces; face < sheet->faces + sheet->face_count; face++)
        if (face->chart == NO_CHART && xyz_dot(face->normal, seed->normal) > 0.25)
            sum = xyz_step(sum, face->normal, face->area_m2);
    xyz axis = xyz_unit_or(sum, seed->normal);
    while (xyz_dot(axis, seed->normal) < ALIGNED)
        axis = xyz_unit_or(xyz_step(axis, seed->normal, 0.25), seed->normal);
    return axis;
}

static sward_status chart_around(unwrapper *unwrapper, uint16_t seed, sward_error *error)
{
    sheet *sheet = unwrapper->sheet;
    const xyz origin = sheet->faces[seed].at[0], axis = axis_for(unwrapper, &sheet->faces[seed]);
    unwrapper->axis = axis;
    unwrapper->wrinkles[seed] = 0;
    spread(unwrapper, seed, faces_the_axis);

    const xyz other = fabs(axis.y) < 0.9 ? (xyz){0, 1, 0} : (xyz){0, 0, 1};
    const xyz x = xyz_unit_or(xyz_cross(other, axis), other), y = xyz_cross(axis, x);
    for (size_t i = 0; i < 3 * unwrapper->proposal.count; i++) {
        face *face = &sheet->faces[unwrapper->proposal.faces[i / 3]];
        const xyz at = xyz_minus(face->at[i % 3], origin);
        face->flat[i % 3] = (xy){xyz_dot(at, x), xyz_dot(at, y)};
    }
    proposal_scale(sheet, &unwrapper->proposal);
    return add_proposed(unwrapper, error);
}

static int largest_first(const void *left, const void *right)
{
    const seed *a = left, *b = right;
    return a->area_m2 != b->area_m2 ? (a->area_m2 < b->area_m2 ? 1 : -1) : a->face - b->face;
}

static sward_status chart_the_rest(unwrapper *unwrapper, sward_error *error)
{
    const sheet *sheet = unwrapper->sheet;
    size_t count = 0;
    for (size_t i = 0; i < sheet->face_count; i++)
        if (sheet->faces[i].chart == NO_CHART)
            unwrapper->seeds[count++] = (seed){(float)sheet->faces[i].area_m2, (uint16_t)i};
    if (count == 0)
        return SWARD_OK;
    qsort(unwrapper->seeds, count, sizeof(seed), largest_first);
    join_corners(unwrapper, false);
    for (size_t i = 0; i < count; i++)
        if (sheet->faces[unwrapper->seeds[i].face].chart == NO_CHART)
            TRY(chart_around(unwrapper, unwrapper->seeds[i].face, error));
    return SWARD_OK;
}

sward_status unwrap(sheet *sheet, sward_error *error)
{
    unwrapper *unwrapper = calloc(1, sizeof *unwrapper);
    if (!unwrapper)
        return out_of_memory(error);
    unwrapper->sheet = sheet;
    for (size_t i = 0; i < sheet->face_count; i++)
        unwrapper->area_m2 += sheet->faces[i].area_m2;
    sheet->chart_count = 0;
    buffer_clear(&sheet->cells);

    sward_status status = sheet->soup->has_lightmap ? chart_islands(unwrapper, error) : SWARD_OK;
    if (status == SWARD_OK)
        status = chart_the_rest(unwrapper, error);
    free(unwrapper);
    return status;
}
