/*       -8      -4       0       4       8   X
 *    -6  +-wall--arch--arch--arch--broken
 *        g  dais :
 *        a       : steps      the hall
 *        b       :
 *     2  +.......+ O=====O     o     o         columns
 *          steps
 *                             the yard
 *     6  low walls ------     gate     -----+
 *     Z                                        */
#include "demo/ruin.h"

#include "demo/strokes.h"
#include "edit/meshes.h"
#include "edit/starter.h"

#include <stdio.h>

typedef struct placing {
    piece piece;
    field_value at, degrees;
} placing;

/* clang-format off */
static const placing placings[] = {
    {PIECE_GABLE,       {{-8.3, -0.1, -2}},   {{0, -90, 0}}},
    {PIECE_WALL,        {{-6, 0.3, -6.3}},    {{0, 0, 0}}},
    {PIECE_LOW_WALL,    {{-6, -0.1, -6.34}},  {{0, 0, 0}}},
    {PIECE_ARCH,        {{-2.5, -0.1, -6.3}}, {{0, 180, 0}}},
    {PIECE_ARCH,        {{0.5, -0.1, -6.3}},  {{0, 0, 0}}},
    {PIECE_ARCH,        {{3.5, -0.1, -6.3}},  {{0, 0, 0}}},
    {PIECE_BROKEN_ARCH, {{6.5, -0.1, -6.3}},  {{0, 180, 0}}},
    {PIECE_LOW_WALL,    {{8.3, -0.1, -4}},    {{0, 90, 0}}},
    {PIECE_LOW_WALL,    {{8.3, -0.3, 4.6}},   {{0, -90, 0}}},
    {PIECE_WALL,        {{-8.3, -0.1, 4}},    {{0, -90, 0}}},
    {PIECE_LOW_WALL,    {{-6.6, -0.1, 6.3}},  {{0, 0, 0}}},
    {PIECE_LOW_WALL,    {{-2.6, -0.45, 6.4}}, {{0, 177, 0}}},

    {PIECE_PAVING,      {{-6, 0.6, -4}},      {{0, 0, 0}}},
    {PIECE_PAVING,      {{-6, 0.6, 0}},       {{0, 180, 0}}},
    {PIECE_STEPS,       {{-4, 0, -4}},        {{0, 90, 0}}},
    {PIECE_STEPS,       {{-4, 0, 0}},         {{0, 90, 0}}},
    {PIECE_STEPS,       {{-6, 0, 2}},         {{0, 0, 0}}},
    {PIECE_PAVING,      {{-2, 0, -4}},        {{0, 0, 0}}},
    {PIECE_PAVING,      {{2, 0, -4}},         {{0, 180, 0}}},
    {PIECE_PAVING,      {{6, 0, -4}},         {{0, 0, 0}}},
    {PIECE_PAVING,      {{-2, 0, 0}},         {{0, 180, 0}}},
    {PIECE_PAVING,      {{2, 0, 0}},          {{0, 0, 0}}},
    {PIECE_PAVING,      {{6, 0, 0}},          {{0, 180, 0}}},
    {PIECE_PAVING,      {{-6, 0, 4}},         {{0, 0, 0}}},
    {PIECE_PAVING,      {{-2, 0, 4}},         {{0, 0, 0}}},
    {PIECE_PAVING,      {{2, 0, 4}},          {{0, 180, 0}}},
    {PIECE_WORN_PAVING, {{6, 0, 4}},          {{0, 0, 0}}},
    {PIECE_WORN_PAVING, {{2, 0, 8}},          {{0, 0, 0}}},

    {PIECE_COLUMN,      {{-3.3, 0, 2.7}},     {{0, 0, 0}}},
    {PIECE_COLUMN,      {{-0.4, 0, 2.7}},     {{0, 90, 0}}},
    {PIECE_LINTEL,      {{-1.85, 3.92, 2.7}}, {{0, 0, 0}}},
    {PIECE_STUMP,       {{2.5, 0, 2.7}},      {{0, 180, 0}}},
    {PIECE_STUMP,       {{5.4, 0, 2.7}},      {{0, -90, 0}}},
    {PIECE_DRUM,        {{5.9, 0.37, 3.6}},   {{90, 20, 0}}},
    {PIECE_DRUM,        {{6.3, 0.37, 4.8}},   {{90, 8, 0}}},
    {PIECE_DRUM,        {{6.3, 0.33, 6.2}},   {{90, 48, 0}}},
    {PIECE_DRUM,        {{-1.9, 0.37, 4.7}},  {{90, 72, 0}}},
    {PIECE_DRUM,        {{-0.7, 0.37, 5}},    {{90, 100, 0}}},
    {PIECE_BLOCK,       {{7.1, 0.04, -5}},    {{0, 25, 0}}},
    {PIECE_BLOCK,       {{6.4, 0.16, -5.1}},  {{0, -20, 24}}},
    {PIECE_BLOCK,       {{9.4, -0.05, -1.2}}, {{8, 60, 0}}},
    {PIECE_BLOCK,       {{4.9, -0.05, 7.6}},  {{0, -35, 10}}},
    {PIECE_BLOCK,       {{-7, 0.64, 1}},      {{0, 50, 0}}},
};

/* A wide sphere that is centred under a floor, or over a wall, paints that and little else. */
static const demo_stroke strokes[] = {
    {SWARD_CHANNEL_DENSITY, 0.24F, 8.5F,  1, 0.5F,  {-8, 1, -6},       {-8, 1, 6},        0,    0}, /* moss */
    {SWARD_CHANNEL_DENSITY, 0.3F,  3,     1, 0.2F,  {-8, 5, -5},       {-8, 6, -2},       0,    0},
    {SWARD_CHANNEL_DENSITY, 1,     12.6F, 1, 0.95F, {-4, -12, -6},     {-3, -12, 6},      1.2,  2.3}, /* the floor */
    {SWARD_CHANNEL_DENSITY, 1,     6.6F,  1, 0.92F, {-6.5, -5.4, -5},  {-6.5, -5.4, 1},   0,    0}, /* the dais */
    {SWARD_CHANNEL_DENSITY, 0.9F,  1.1F,  1, 0.1F,  {0.5, -0.2, -5.9}, {4, -0.7, -5.9},   0,    0},
    {SWARD_CHANNEL_DENSITY, 1,     1.2F,  1, 0.6F,  {-4, 4.5, -6.3},   {0, 4.4, -6.3},    0,    0}, /* the tops */
    {SWARD_CHANNEL_DENSITY, 1,     1.2F,  1, 0.7F,  {-8.3, 5.8, -6.5}, {-8.3, 8.6, -2.4}, 0,    0},
    {SWARD_CHANNEL_DENSITY, 1,     1.2F,  1, 0.6F,  {-8.3, 7.2, 0},    {-8.3, 3.2, 2.4},  0,    0},
    {SWARD_CHANNEL_DENSITY, 1,     0.8F,  1, 0.6F,  {-8.3, 2, -2.5},   {-8.3, 2, -1.5},   0,    0},
    {SWARD_CHANNEL_DENSITY, 1,     1.2F,  1, 0.6F,  {-8.3, 3.3, 2.8},  {-8.3, 1.3, 6},    0,    0},
    {SWARD_CHANNEL_DENSITY, 1,     1.2F,  1, 0.6F,  {-7.6, 3.8, -6.3}, {-4.4, 1.7, -6.3}, 0,    0},
    {SWARD_CHANNEL_DENSITY, 1,     1.1F,  1, 0.6F,  {-8, 1.6, 6.3},    {-2.5, 1.1, 6.3},  0,    0},
    {SWARD_CHANNEL_DENSITY, 1,     1.1F,  1, 0.7F,  {-3.6, 5.3, 2.7},  {-1.8, 5.3, 2.7},  0,    0},
    {SWARD_CHANNEL_DENSITY, 0.2F,  1.3F,  1, 0.6F,  {-3.2, 0.3, -3.4}, {-3.2, 0.3, 1},    0,    0}, /* the steps */
    {SWARD_CHANNEL_DENSITY, 0.25F, 1.5F,  1, 0.3F,  {-2.5, 0, -1},     {1, 0, -0.4},      0,    0},
    {SWARD_CHANNEL_HEIGHT,  0.55F, 3,     1, 0.5F,  {-1.5, 0, -3},     {-1, 0, 4},        0,    0},
    {SWARD_CHANNEL_PRESETS, PRESET_WILDFLOWERS, 1.6F, 1, 1, {-5.4, 0.6, -4}, {-4.6, 0, 5},    0, 0},
    {SWARD_CHANNEL_PRESETS, PRESET_WILDFLOWERS, 1.2F, 1, 1, {-3.6, 5, 2.7},  {-2.6, 5, 2.7},  0, 0},
    {SWARD_CHANNEL_PRESETS, PRESET_UNDERGROWTH, 1.3F, 1, 1, {-7.4, 0.2, -5.4}, {-7.4, 0.2, 5}, 0, 0},
};
/* clang-format on */

static sward_status put_meshes(const ruin *ruin, sector_edit *sector, sward_error *error)
{
    unsigned placed[PIECE_COUNT] = {0};
    for (uint32_t i = 0; i < COUNT_OF(placings); i++) {
        const piece piece = placings[i].piece;
        const uint32_t id = sector->id + 1 + i;
        char name[NAME_SIZE];
        if (++placed[piece] == 1)
            snprintf(name, sizeof name, "%s", piece_name(piece));
        else
            snprintf(name, sizeof name, "%s-%u", piece_name(piece), placed[piece]);
        sector_edit_add_mesh(sector, id, name);
        TRY(sector_edit_put_geometry(sector, id, ruin->pieces[piece], &(texel_rect){0}, error));
        edit_put_set(sector->edit, ENTITY_MESH, id, "texel-size", (field_value){{PIECE_TEXEL_M}});
        edit_put_set(sector->edit, ENTITY_MESH, id, "at", placings[i].at);
        edit_put_set(sector->edit, ENTITY_MESH, id, "rotate", placings[i].degrees);
    }
    return SWARD_OK;
}

sward_status ruin_put(ruin *ruin, tile_pool *pool, uint32_t id, const double origin[3], buffer *edit,
                      sward_error *error)
{
    for (piece piece = 0; piece < PIECE_COUNT; piece++)
        TRY(piece_build(piece, pool, &ruin->pieces[piece], error));
    sector_edit sector;
    sector_edit_create(&sector, edit, id, "ruin");
    edit_put_set(edit, ENTITY_SURFACE, id, "origin", (field_value){{origin[0], origin[1], origin[2]}});
    edit_put_set(edit, ENTITY_SURFACE, id, "density", (field_value){{110}});
    edit_put_set(edit, ENTITY_SURFACE, id, "upright", (field_value){{0.7}});
    TRY(put_meshes(ruin, &sector, error));
    return put_demo_strokes(edit, id, origin, strokes, COUNT_OF(strokes), error);
}

void ruin_free(ruin *ruin)
{
    for (piece piece = 0; piece < PIECE_COUNT; piece++)
        attachment_release(ruin->pieces[piece]);
}
