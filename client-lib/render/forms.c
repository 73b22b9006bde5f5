#include "render/forms.h"

#include "render/simplify.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TURN 6.2831853F
#define FINEST_SEGMENTS 8

enum {
    LEAF,
    BLOOM,
    HEART
};

/* `coarser` is what the vertex turns into on the way to the next level. */
static uint16_t add_sliding_vertex(form_mesh *mesh, form_vertex vertex, form_vertex coarser)
{
    memcpy(vertex.coarser, coarser.offset, sizeof coarser.offset);
    vertex.coarser[3] = coarser.along;
    const size_t index = mesh->vertices.size / sizeof vertex;
    put_bytes(&mesh->vertices, &vertex, sizeof vertex);
    mesh->reach = fmaxf(mesh->reach, hypotf(hypotf(vertex.offset[0], vertex.offset[1]), vertex.offset[2]));
    return (uint16_t)index;
}

static uint16_t add_vertex(form_mesh *mesh, form_vertex vertex)
{
    return add_sliding_vertex(mesh, vertex, vertex);
}

static void add_triangle(form_mesh *mesh, uint16_t a, uint16_t b, uint16_t c)
{
    put_bytes(&mesh->indices, (uint16_t[]){a, b, c}, 3 * sizeof a);
}

/* A flat strip that ends in a point. Its normals splay, so that it is lit as if it were round. */
typedef struct ribbon {
    float from, to; /* along the spine */
    float width;
    float foot;  /* the share of that width which it starts with */
    float turn;  /* about the spine */
    float splay; /* how many widths its tip stands off from the spine */
    float bloom;
    float blunt; /* 1 keeps its width to the last segment, as a stem does */
} ribbon;

/* Segments shorten toward the tip, where the spine bends most. */
static float share_at(int joint, int segments)
{
    return 1 - powf(1 - (float)joint / (float)segments, 1.3F);
}

static float outline_at(const ribbon *ribbon, float share)
{
    const float swell = fminf(1, ribbon->foot + 2.5F * share * (1 - ribbon->foot));
    return share < 1 ? swell * (1 - (1 - ribbon->blunt) * share * share * sqrtf(share)) : 0;
}

static float area_in(const ribbon *ribbon, int segments)
{
    float area = 0;
    for (int i = 0; i < segments; i++) {
        const float from = share_at(i, segments), to = share_at(i + 1, segments);
        area += (outline_at(ribbon, from) + outline_at(ribbon, to)) * (to - from) / 2;
    }
    return area;
}

/* With fewer segments a ribbon loses some of its outline, and cuts the corners of its arch. It is this many
 * times as wide, to cover as much. */
static float gain_for(const ribbon *ribbon, int segments)
{
    const float arch = 1 + 0.16F / powf((float)segments, 1.6F);
    return arch * area_in(ribbon, FINEST_SEGMENTS) / area_in(ribbon, segments);
}

/* With no segments it has no width. */
static form_vertex ribbon_vertex(const ribbon *ribbon, int joint, int segments, float side)
{
    const float share = segments > 0 ? share_at(joint, segments) : (float)joint;
    const float gain = segments > 0 ? gain_for(ribbon, segments) : 0;
    const float c = cosf(ribbon->turn * TURN), s = sinf(ribbon->turn * TURN);
    const float x = side * gain * ribbon->width * outline_at(ribbon, share) / 2;
    const float z = ribbon->splay * share * share;
    const float tilt = side * 0.55F;
    return (form_vertex){.offset = {x * c + z * s, 0, z * c - x * s},
                         .along = ribbon->from + (ribbon->to - ribbon->from) * share,
                         .normal = {tilt * c + s, 0, c - tilt * s},
                         .bloom = ribbon->bloom,
                         .uv = {side, 0}};
}

/* `segments` has a count for each level. Each is the one before, half of it, or 0. */
static void add_ribbon(form_mesh *mesh, ribbon ribbon, const int segments[DETAIL_LEVELS], int level)
{
    const int own = segments[level], next = segments[level + (level + 1 < DETAIL_LEVELS)];
    uint16_t left = 0, right = 0;
    for (int i = 0; i <= own && own > 0; i++) {
        const int kept = next > 0 ? (i * next + own - 1) / own : i / own;
        const float side = i < own ? 1 : 0;
        const uint16_t next_left = add_sliding_vertex(mesh, ribbon_vertex(&ribbon, i, own, -side),
                                                      ribbon_vertex(&ribbon, kept, next, -side));
        if (i > 0)
            add_triangle(mesh, left, right, next_left);
        if (i == own)
            break;
        const uint16_t next_right = add_sliding_vertex(mesh, ribbon_vertex(&ribbon, i, own, 1),
                                                       ribbon_vertex(&ribbon, kept, next, 1));
        if (i > 0)
            add_triangle(mesh, next_left, right, next_right);
        left = next_left;
        right = next_right;
    }
}

static const int halving[DETAIL_LEVELS] = {FINEST_SEGMENTS, 4, 2, 1};
static const int stalk[DETAIL_LEVELS] = {4, 2, 1, 1};

static void add_blade(form_mesh *mesh, int level)
{
    add_ribbon(mesh, (ribbon){.to = 1, .width = 1, .foot = 0.55F}, halving, level);
}

/* A point of a flower's head, which is a shallow cup that looks up from the nodding tip. */
static uint16_t add_head_vertex(form_mesh *mesh, float turn, float radius, float lift, float bloom)
{
    const float x = cosf(turn * TURN) * radius, z = sinf(turn * TURN) * radius;
    return add_vertex(mesh, (form_vertex){.offset = {x, 0.8F * lift - 0.6F * z, 0.6F * lift + 0.8F * z},
                                          .along = 1,
                                          .normal = {-x, 0.8F + 0.6F * z, 0.6F - 0.8F * z},
                                          .bloom = bloom});
}

static void add_disc(form_mesh *mesh, int sides, float radius, float lift, float bloom)
{
    const uint16_t centre = add_head_vertex(mesh, 0, 0, lift * 1.8F, bloom);
    for (int i = 0; i < sides; i++)
        add_head_vertex(mesh, (float)i / (float)sides, radius, lift, bloom);
    for (int i = 0; i < sides; i++)
        add_triangle(mesh, centre, (uint16_t)(centre + 1 + i), (uint16_t)(centre + 1 + (i + 1) % sides));
}

static void add_petals(form_mesh *mesh, int petals)
{
    const uint16_t centre = add_head_vertex(mesh, 0, 0, 0, BLOOM);
    const float half = 0.44F / (float)petals;
    for (int i = 0; i < petals; i++) {
        const float turn = (float)i / (float)petals;
        const uint16_t left = add_head_vertex(mesh, turn - half, 0.38F, 0.1F, BLOOM);
        const uint16_t right = add_head_vertex(mesh, turn + half, 0.38F, 0.1F, BLOOM);
        add_triangle(mesh, centre, left, right);
        add_triangle(mesh, left, add_head_vertex(mesh, turn, 0.5F, 0.09F, BLOOM), right);
    }
}

static void add_flower(form_mesh *mesh, int level)
{
    static const int leaf[DETAIL_LEVELS] = {4, 2, 0, 0};
    add_ribbon(mesh, (ribbon){.to = 1, .width = 0.1F, .foot = 1, .blunt = 0.8F}, stalk, level);
    if (level > 1) {
        add_disc(mesh, level == 2 ? 5 : 3, level == 2 ? 0.46F : 0.6F, 0.08F, BLOOM);
        return;
    }
    add_ribbon(mesh, (ribbon){0.1F, 0.5F, 0.3F, 0.1F, 0.2F, 1.1F, LEAF, 0}, leaf, level);
    add_ribbon(mesh, (ribbon){0.25F, 0.62F, 0.25F, 0.1F, 0.7F, 0.9F, LEAF, 0}, leaf, level);
    add_petals(mesh, 8);
    add_disc(mesh, 6, 0.16F, 0.07F, HEART);
}

static uint16_t add_frond_vertex(form_mesh *mesh, float along, float across)
{
    return add_vertex(mesh, (form_vertex){.offset = {across, 0.3F * fabsf(across), -0.6F * across * across},
                                          .along = along,
                                          .normal = {across, 0, 1},
                                          .uv = {2 * across, 0}});
}

/* One frond: pairs of leaflets on a stalk, longest a third of the way up. */
static void add_fern(form_mesh *mesh, int level)
{
    if (level > 1) {
        add_ribbon(mesh, (ribbon){.to = 1, .width = 0.6F, .foot = 0.1F}, (int[]){0, 0, 4, 2}, level);
        return;
    }
    const int pairs = 14;
    const float bare = 0.22F, step = (1 - bare) / (float)pairs;
    add_ribbon(mesh, (ribbon){.to = 1, .width = 0.035F, .foot = 1}, halving, level);
    for (int i = 0; i < pairs; i++) {
        const float share = (float)i / (float)pairs;
        const float along = bare + step * (float)i;
        const float length = 0.62F * fminf(1, 0.55F + 2.2F * share) * (1 - powf(share, 1.3F));
        const uint16_t base = add_frond_vertex(mesh, along + step / 2, 0);
        for (int side = -1; side <= 1; side += 2) {
            const float tip = (float)side * length;
            const uint16_t low = add_frond_vertex(mesh, along, tip * 0.2F);
            const uint16_t high = add_frond_vertex(mesh, along + step * 0.95F, tip * 0.2F);
            add_triangle(mesh, base, low, high);
            add_triangle(mesh, low, add_frond_vertex(mesh, along + step / 2, tip), high);
        }
    }
}

/* A cattail: a rounded tube around the top of the stem. */
static void add_spike(form_mesh *mesh, int sides)
{
    static const float rings[][2] = {{0.79F, 0.05F}, {0.805F, 0.3F}, {0.905F, 0.3F}, {0.92F, 0.05F}};
    for (int ring = 0; ring < 4; ring++) {
        for (int i = 0; i < sides; i++) {
            const float x = cosf(TURN * (float)i / (float)sides), z = sinf(TURN * (float)i / (float)sides);
            const uint16_t at =
                add_vertex(mesh, (form_vertex){.offset = {x * rings[ring][1], 0, z * rings[ring][1]},
                                               .along = rings[ring][0],
                                               .normal = {x, 0, z},
                                               .bloom = BLOOM});
            const uint16_t beside = (uint16_t)(at - i + (i + 1) % sides);
            if (ring > 0) {
                add_triangle(mesh, at, beside, (uint16_t)(at - sides));
                add_triangle(mesh, beside, (uint16_t)(beside - sides), (uint16_t)(at - sides));
            }
        }
    }
}

static void add_reed(form_mesh *mesh, int level)
{
    add_ribbon(mesh, (ribbon){.to = 1, .width = 0.3F, .foot = 1, .blunt = 0.7F}, halving, level);
    add_ribbon(mesh, (ribbon){0, 0.8F, 0.75F, 0.6F, 0.15F, 8, LEAF, 0}, halving, level);
    add_ribbon(mesh, (ribbon){0, 0.62F, 0.7F, 0.6F, 0.6F, 10, LEAF, 0}, halving, level);
    if (level < 2)
        add_spike(mesh, 5);
    else
        add_ribbon(mesh, (ribbon){.from = 0.79F, .to = 0.94F, .width = 0.9F, .foot = 1, .bloom = BLOOM},
                   stalk, level);
}

static form_vertex own_vertex(const sward_plant_vertex *vertex)
{
    const float along = fminf(fmaxf(vertex->position[1], 0), 1);
    return (form_vertex){.offset = {vertex->position[0], vertex->position[1] - along, vertex->position[2]},
                         .along = along,
                         .normal = {vertex->normal[0], vertex->normal[1], vertex->normal[2]},
                         .uv = {vertex->uv[0], vertex->uv[1]}};
}

/* Each level has the vertices that it still uses, which slide to their stand-ins at the next. */
static void add_own_mesh(form_mesh *mesh, const sward_plant *own, const uint16_t *stand_ins, uint16_t *added,
                         int level)
{
    const uint16_t *here = stand_ins + (size_t)level * own->vertex_count;
    const uint16_t *next = level + 1 < DETAIL_LEVELS ? here + own->vertex_count : here;
    for (uint32_t i = 0; i < own->vertex_count; i++)
        if (here[i] == i)
            added[i] =
                add_sliding_vertex(mesh, own_vertex(&own->vertices[i]), own_vertex(&own->vertices[next[i]]));
    for (const uint16_t *corner = own->indices; corner < own->indices + 3 * own->triangle_count;
         corner += 3) {
        const uint16_t a = here[corner[0]], b = here[corner[1]], c = here[corner[2]];
        if (a != b && b != c && c != a)
            add_triangle(mesh, added[a], added[b], added[c]);
    }
}

void form_mesh_build(form_mesh *mesh, sward_form form, const sward_plant *own)
{
    static void (*const builders[SWARD_FORM_MESH])(form_mesh *, int) = {add_blade, add_flower, add_fern,
                                                                        add_reed};
    const size_t own_count = form == SWARD_FORM_MESH ? own->vertex_count : 0;
    uint16_t *stand_ins = malloc((DETAIL_LEVELS + 1) * (own_count + 1) * sizeof *stand_ins);
    mesh->vertices.failed = !stand_ins || (own_count > 0 && !simplify(own, DETAIL_LEVELS, stand_ins));
    for (int level = 0; level < DETAIL_LEVELS && !mesh->vertices.failed; level++) {
        const size_t first = mesh->indices.size / sizeof(uint16_t);
        if (form < SWARD_FORM_MESH)
            builders[form](mesh, level);
        else if (own_count > 0)
            add_own_mesh(mesh, own, stand_ins, stand_ins + DETAIL_LEVELS * own_count, level);
        mesh->levels[level] = (struct index_range){first, mesh->indices.size / sizeof(uint16_t) - first};
    }
    free(stand_ins);
}

void form_mesh_free(form_mesh *mesh)
{
    buffer_free(&mesh->vertices);
    buffer_free(&mesh->indices);
}
