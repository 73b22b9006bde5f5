#include "render/forms.h"

#include <math.h>

#define TURN 6.2831853F

enum {
    LEAF,
    BLOOM,
    HEART
};

static uint16_t add_vertex(form_mesh *mesh, form_vertex vertex)
{
    const size_t index = mesh->vertices.size / sizeof vertex;
    put_bytes(&mesh->vertices, &vertex, sizeof vertex);
    mesh->reach = fmaxf(mesh->reach, hypotf(hypotf(vertex.offset[0], vertex.offset[1]), vertex.offset[2]));
    return (uint16_t)index;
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

static uint16_t add_ribbon_vertex(form_mesh *mesh, const ribbon *ribbon, float share, float side, float width)
{
    const float c = cosf(ribbon->turn * TURN), s = sinf(ribbon->turn * TURN);
    const float x = side * width / 2, z = ribbon->splay * share * share;
    const float tilt = side * 0.55F;
    return add_vertex(mesh, (form_vertex){.offset = {x * c + z * s, 0, z * c - x * s},
                                          .along = ribbon->from + (ribbon->to - ribbon->from) * share,
                                          .normal = {tilt * c + s, 0, c - tilt * s},
                                          .bloom = ribbon->bloom,
                                          .uv = {side, 0}});
}

/* Segments shorten toward the tip, where the spine bends most. A lone triangle is wider, for equal area. */
static void add_ribbon(form_mesh *mesh, ribbon ribbon, int segments)
{
    uint16_t left = 0, right = 0;
    for (int i = 0; i < segments; i++) {
        const float share = 1 - powf(1 - (float)i / (float)segments, 1.25F);
        const float swell = fminf(1, ribbon.foot + 2.5F * share * (1 - ribbon.foot));
        const float taper = (1 - ribbon.blunt) * share * share;
        const float width = ribbon.width * (segments == 1 ? 1.15F : swell * (1 - taper));
        const uint16_t next_left = add_ribbon_vertex(mesh, &ribbon, share, -1, width);
        const uint16_t next_right = add_ribbon_vertex(mesh, &ribbon, share, 1, width);
        if (i > 0) {
            add_triangle(mesh, left, right, next_left);
            add_triangle(mesh, next_left, right, next_right);
        }
        left = next_left;
        right = next_right;
    }
    add_triangle(mesh, left, right, add_ribbon_vertex(mesh, &ribbon, 1, 0, 0));
}

static void add_blade(form_mesh *mesh, int level)
{
    static const int segments[DETAIL_LEVELS] = {8, 4, 2, 1};
    add_ribbon(mesh, (ribbon){.to = 1, .width = 1, .foot = 0.7F}, segments[level]);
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
    add_ribbon(mesh, (ribbon){.to = 1, .width = 0.1F, .foot = 1, .blunt = 0.8F},
               level == 0   ? 6
               : level == 1 ? 3
                            : 1);
    if (level > 1) {
        add_disc(mesh, level == 2 ? 5 : 3, level == 2 ? 0.46F : 0.6F, 0.08F, BLOOM);
        return;
    }
    add_ribbon(mesh, (ribbon){0.1F, 0.5F, 0.3F, 0.1F, 0.2F, 1.1F, LEAF, 0}, 3 - level);
    add_ribbon(mesh, (ribbon){0.25F, 0.62F, 0.25F, 0.1F, 0.7F, 0.9F, LEAF, 0}, 3 - level);
    add_petals(mesh, level == 0 ? 9 : 6);
    add_disc(mesh, level == 0 ? 7 : 4, 0.16F, 0.07F, HEART);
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
        add_ribbon(mesh, (ribbon){.to = 1, .width = 0.6F, .foot = 0.1F}, 5 - level);
        return;
    }
    const int pairs = level == 0 ? 20 : 10;
    const float bare = 0.22F, step = (1 - bare) / (float)pairs;
    add_ribbon(mesh, (ribbon){.to = 1, .width = 0.035F, .foot = 1}, 8 - 4 * level);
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
    const int segments = level == 0 ? 7 : DETAIL_LEVELS - level;
    add_ribbon(mesh, (ribbon){.to = 1, .width = 0.3F, .foot = 1, .blunt = 0.7F}, segments);
    add_ribbon(mesh, (ribbon){0, 0.8F, 0.75F, 0.6F, 0.15F, 8, LEAF, 0}, segments);
    add_ribbon(mesh, (ribbon){0, 0.62F, 0.7F, 0.6F, 0.6F, 10, LEAF, 0}, segments);
    if (level < 2)
        add_spike(mesh, 5 - 2 * level);
    else
        add_ribbon(mesh, (ribbon){.from = 0.79F, .to = 0.94F, .width = 0.9F, .foot = 1, .bloom = BLOOM}, 1);
}

static void add_own_mesh(form_mesh *mesh, const sward_plant *own)
{
    for (uint32_t i = 0; i < own->vertex_count; i++) {
        const sward_plant_vertex *vertex = &own->vertices[i];
        const float along = fminf(fmaxf(vertex->position[1], 0), 1);
        add_vertex(mesh, (form_vertex){.offset = {vertex->position[0], vertex->position[1] - along,
                                                  vertex->position[2]},
                                       .along = along,
                                       .normal = {vertex->normal[0], vertex->normal[1], vertex->normal[2]},
                                       .uv = {vertex->uv[0], vertex->uv[1]}});
    }
    put_bytes(&mesh->indices, own->indices, 3 * sizeof *own->indices * own->triangle_count);
}

void form_mesh_build(form_mesh *mesh, sward_form form, const sward_plant *own)
{
    static void (*const builders[SWARD_FORM_MESH])(form_mesh *, int) = {add_blade, add_flower, add_fern,
                                                                        add_reed};
    if (form == SWARD_FORM_MESH)
        add_own_mesh(mesh, own);
    for (int level = 0; level < DETAIL_LEVELS; level++) {
        size_t first = 0;
        if (form < SWARD_FORM_MESH) {
            first = mesh->indices.size / sizeof(uint16_t);
            builders[form](mesh, level);
        }
        mesh->levels[level] = (struct index_range){first, mesh->indices.size / sizeof(uint16_t) - first};
    }
}

void form_mesh_free(form_mesh *mesh)
{
    buffer_free(&mesh->vertices);
    buffer_free(&mesh->indices);
}
