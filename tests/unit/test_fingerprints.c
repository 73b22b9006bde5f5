#include "model/fingerprint.h"
#include "unit/testing.h"

enum moves {
    NEITHER = 0,
    PLACEMENT = 1,
    RENDERING = 2,
    BOTH = 3
};

static fingerprints prints_of(const scene *scene)
{
    fingerprints prints;
    must(surface_fingerprints(scene->level, scene_ground(scene), PLACEMENT_ALGORITHM, &prints, NULL), NULL);
    return prints;
}

static int moved_since(fingerprints before, const scene *scene)
{
    const fingerprints after = prints_of(scene);
    return (hash_equal(before.placement, after.placement) ? 0 : PLACEMENT) |
           (hash_equal(before.rendering, after.rendering) ? 0 : RENDERING);
}

#define DENSITY_VOLUME (GROUND + 1)
#define WIND_VOLUME (GROUND + 2)

static const ground_point road[] = {{0, 0}, {9, 9}};
#define ROAD_VOLUME (GROUND + 3)

static void start_scene(scene *scene)
{
    scene_start(scene, 16, 16);
    scene_raise_hills(scene, 9, 9);
    scene_add_volume(
        scene, (const setting[]){{"at", {{4, 15, 4}}}, {"size", {{5, 60, 5}}}, {"density", {{0.5}}}, {0}},
        NULL, 0);
    scene_add_volume(scene,
                     (const setting[]){{"at", {{8, 15, 8}}}, {"size", {{5, 60, 5}}}, {"wind", {{0.5}}}, {0}},
                     NULL, 0);
    scene_add_volume(
        scene,
        (const setting[]){{"shape", {{SHAPE_PATH}}}, {"mode", {{MODE_OVERRIDE}}}, {"density", {{0.8}}}, {0}},
        road, 2);
}

/* Written out apart from the tables of settings, so that a wrong flag there is caught. */
/* clang-format off */
static const struct {
    entity_kind kind;
    uint32_t id;
    setting change;
    enum moves moves;
} cases[] = {
    {ENTITY_WORLD, WORLD_ID, {"left-handed", {{1}}}, RENDERING},
    {ENTITY_WORLD, WORLD_ID, {"sun-azimuth", {{1}}}, RENDERING},
    {ENTITY_WORLD, WORLD_ID, {"sun-elevation", {{1}}}, RENDERING},
    {ENTITY_WORLD, WORLD_ID, {"sun-colour", {{1, 0, 0}}}, RENDERING},
    {ENTITY_WORLD, WORLD_ID, {"clouds", {{1}}}, RENDERING},
    {ENTITY_WORLD, WORLD_ID, {"sun-intensity", {{3}}}, RENDERING},
    {ENTITY_WORLD, WORLD_ID, {"fog-distance", {{30}}}, RENDERING},
    {ENTITY_WORLD, WORLD_ID, {"last-id", {{999}}}, NEITHER},

    {ENTITY_SURFACE, GROUND, {"origin", {{1, 0, 0}}}, BOTH}, /* the volumes now lie differently on it */
    {ENTITY_SURFACE, GROUND, {"size", {{17, 16}}}, PLACEMENT},
    {ENTITY_SURFACE, GROUND, {"height-range", {{0, 31}}}, PLACEMENT},
    {ENTITY_SURFACE, GROUND, {"nodata", {{32767}}}, PLACEMENT},
    {ENTITY_SURFACE, GROUND, {"diagonal", {{1}}}, PLACEMENT},
    {ENTITY_SURFACE, GROUND, {"chunk-size", {{8}}}, PLACEMENT},
    {ENTITY_SURFACE, GROUND, {"density", {{8}}}, PLACEMENT},
    {ENTITY_SURFACE, GROUND, {"seed", {{8}}}, PLACEMENT},
    {ENTITY_SURFACE, GROUND, {"max-slope", {{1}}}, PLACEMENT},
    {ENTITY_SURFACE, GROUND, {"min-altitude", {{12}}}, PLACEMENT},
    {ENTITY_SURFACE, GROUND, {"max-altitude", {{12}}}, PLACEMENT},
    {ENTITY_SURFACE, GROUND, {"clump-size", {{3}}}, PLACEMENT},
    {ENTITY_SURFACE, GROUND, {"clumping", {{0}}}, PLACEMENT},
    {ENTITY_SURFACE, GROUND, {"default-preset", {{PRESET_LAWN}}}, BOTH},
    {ENTITY_SURFACE, GROUND, {"wind-speed", {{9}}}, RENDERING},
    {ENTITY_SURFACE, GROUND, {"wind-direction", {{0, 1}}}, RENDERING},
    {ENTITY_SURFACE, GROUND, {"draw-distance", {{9}}}, RENDERING},
    {ENTITY_SURFACE, GROUND, {"detail-distance", {{9}}}, RENDERING},
    {ENTITY_SURFACE, GROUND, {"living-colour", {{1, 0, 0}}}, RENDERING},
    {ENTITY_SURFACE, GROUND, {"dead-colour", {{1, 0, 0}}}, RENDERING},
    {ENTITY_SURFACE, GROUND, {"bare-colour", {{1, 0, 0}}}, RENDERING},
    {ENTITY_SURFACE, GROUND, {"bare-colour-2", {{1, 0, 0}}}, RENDERING},
    {ENTITY_SURFACE, GROUND, {"bare-colour-3", {{1, 0, 0}}}, RENDERING},
    {ENTITY_SURFACE, GROUND, {"bare-colour-4", {{1, 0, 0}}}, RENDERING},
    {ENTITY_SURFACE, GROUND, {"living-layers", {{3}}}, RENDERING},
    {ENTITY_SURFACE, GROUND, {"dead-layers", {{4}}}, RENDERING},
    {ENTITY_SURFACE, GROUND, {"map-size", {{64, 64}}}, NEITHER},
    {ENTITY_SURFACE, GROUND, {"map-id", {{77}}}, NEITHER},
    {ENTITY_SURFACE, GROUND, {"map-linked", {{1}}}, NEITHER},
    {ENTITY_SURFACE, GROUND, {"needs-bake", {{0}}}, NEITHER},
    {ENTITY_SURFACE, GROUND, {"follow", {{0}}}, NEITHER},

    {ENTITY_SPECIES, 1, {"height", {{2}}}, PLACEMENT},
    {ENTITY_SPECIES, 1, {"height-variation", {{0}}}, PLACEMENT},
    {ENTITY_SPECIES, 1, {"width", {{0.2}}}, PLACEMENT},
    {ENTITY_SPECIES, 1, {"width-variation", {{0}}}, PLACEMENT},
    {ENTITY_SPECIES, 1, {"lean", {{2}}}, PLACEMENT},
    {ENTITY_SPECIES, 1, {"lean-variation", {{0}}}, PLACEMENT},
    {ENTITY_SPECIES, 1, {"form", {{FORM_REED}}}, RENDERING},
    {ENTITY_SPECIES, 1, {"root-colour", {{1, 0, 0}}}, RENDERING},
    {ENTITY_SPECIES, 1, {"tip-colour", {{1, 0, 0}}}, RENDERING},
    {ENTITY_SPECIES, 1, {"bloom-colour", {{1, 0, 0}}}, RENDERING},
    {ENTITY_SPECIES, 1, {"curve", {{0}}}, RENDERING},
    {ENTITY_SPECIES, 1, {"stiffness", {{1}}}, RENDERING},
    {ENTITY_SPECIES, 2, {"height", {{2}}}, NEITHER}, /* it does not grow here */

    {ENTITY_VOLUME, DENSITY_VOLUME, {"shape", {{SHAPE_SPHERE}}}, PLACEMENT},
    {ENTITY_VOLUME, DENSITY_VOLUME, {"at", {{5, 15, 4}}}, PLACEMENT},
    {ENTITY_VOLUME, DENSITY_VOLUME, {"size", {{6, 60, 5}}}, PLACEMENT},
    {ENTITY_VOLUME, DENSITY_VOLUME, {"rotate", {{0, 20, 0}}}, PLACEMENT},
    {ENTITY_VOLUME, DENSITY_VOLUME, {"scale", {{2, 1, 1}}}, PLACEMENT},
    {ENTITY_VOLUME, DENSITY_VOLUME, {"blend", {{1}}}, PLACEMENT},
    {ENTITY_VOLUME, DENSITY_VOLUME, {"mode", {{MODE_ADD}}}, PLACEMENT},
    {ENTITY_VOLUME, DENSITY_VOLUME, {"priority", {{1}}}, PLACEMENT},
    {ENTITY_VOLUME, DENSITY_VOLUME, {"priority", {{-1}}}, NEITHER}, /* the order is the same */
    {ENTITY_VOLUME, DENSITY_VOLUME, {"density", {{0}}}, PLACEMENT},
    {ENTITY_VOLUME, DENSITY_VOLUME, {"height", {{2}}}, PLACEMENT},
    {ENTITY_VOLUME, DENSITY_VOLUME, {"dryness", {{1}}}, BOTH},
    {ENTITY_VOLUME, DENSITY_VOLUME, {"wind", {{0}}}, RENDERING},
    {ENTITY_VOLUME, DENSITY_VOLUME, {"wind-direction", {{0, 1}}}, RENDERING},
    {ENTITY_VOLUME, WIND_VOLUME, {"at", {{5, 15, 4}}}, RENDERING},
    {ENTITY_VOLUME, ROAD_VOLUME, {"width", {{5}}}, PLACEMENT},
    {ENTITY_VOLUME, ROAD_VOLUME, {"thickness", {{30}}}, PLACEMENT},
};
/* clang-format on */

TEST(each_setting_moves_its_own_fingerprint_and_only_placement_changes_blades)
{
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scene scene;
        start_scene(&scene);
        const fingerprints before = prints_of(&scene);
        const hash128 blades = ground_content(&scene);
        scene_set(&scene, cases[i].kind, cases[i].id, cases[i].change.name, cases[i].change.value);
        if (moved_since(before, &scene) != (int)cases[i].moves)
            fail_msg("%s of a %s moved %d", cases[i].change.name, entity_classes[cases[i].kind]->noun,
                     moved_since(before, &scene));
        if (!(cases[i].moves & PLACEMENT))
            assert_hash_equal(ground_content(&scene), blades);
        scene_end(&scene);
    }
}

/* clang-format off */
static const struct {
    entity_kind kind;
    enum moves moves;
    setting change;
} sector_cases[] = {
    {ENTITY_SURFACE, PLACEMENT, {"upright", {{1}}}},
    {ENTITY_SURFACE, NEITHER, {"texel-size", {{1}}}},
    {ENTITY_MESH, PLACEMENT, {"plot", {{1024, 0}}}},
    {ENTITY_MESH, PLACEMENT, {"at", {{0, 1, 0}}}},
    {ENTITY_MESH, PLACEMENT, {"rotate", {{0, 10, 0}}}},
    {ENTITY_MESH, PLACEMENT, {"paintable", {{0}}}},
    {ENTITY_MESH, PLACEMENT, {"seed", {{7}}}},
    {ENTITY_MESH, NEITHER, {"scale", {{2, 2, 2}}}}, /* these two act through the geometry */
    {ENTITY_MESH, NEITHER, {"texel-size", {{1}}}},
    {ENTITY_MESH, RENDERING, {"barren-colour", {{1, 0, 0}}}},
    {ENTITY_MESH, RENDERING, {"enriched-colour", {{1, 0, 0}}}},
    {ENTITY_MESH, RENDERING, {"texture-size", {{3}}}},
};
/* clang-format on */

TEST(so_does_each_setting_of_a_sector_or_a_mesh)
{
    for (size_t i = 0; i < COUNT_OF(sector_cases); i++) {
        scene scene;
        scene_start(&scene, 8, 8);
        const uint32_t sector = scene_add_sector(&scene, "yard"),
                       hut = scene_add_hut(&scene, sector, "hut", NULL);
        scene_sphere(&scene, sector, brush_for(SWARD_CHANNEL_DENSITY, 1, 9), 0, 0, 0);
        fingerprints prints[2];
        hash128 blades[2];
        for (int changed = 0; changed < 2; changed++) {
            if (changed)
                scene_set(&scene, sector_cases[i].kind, sector_cases[i].kind == ENTITY_MESH ? hut : sector,
                          sector_cases[i].change.name, sector_cases[i].change.value);
            const surface *surface = level_surface(scene.level, sector);
            must(surface_fingerprints(scene.level, surface, PLACEMENT_ALGORITHM, &prints[changed], NULL),
                 NULL);
            blades[changed] = content_of(&scene.placer, scene.level, surface);
        }
        assert_int_equal(hash_equal(prints[0].placement, prints[1].placement),
                         sector_cases[i].moves != PLACEMENT);
        assert_int_equal(hash_equal(prints[0].rendering, prints[1].rendering),
                         sector_cases[i].moves != RENDERING);
        assert_int_equal(hash_equal(blades[0], blades[1]), sector_cases[i].moves != PLACEMENT);
        scene_end(&scene);
    }
}

TEST(those_cases_cover_every_setting)
{
    for (entity_kind kind = 0; kind < ENTITY_KIND_COUNT; kind++) {
        for (const field *field = entity_classes[kind]->fields; field->name; field++) {
            /* These two say what a thing is and where it belongs, and never change. */
            bool covered = strcmp(field->name, "kind") == 0 || strcmp(field->name, "sector") == 0;
            for (size_t i = 0; i < COUNT_OF(sector_cases); i++)
                covered |=
                    sector_cases[i].kind == kind && strcmp(sector_cases[i].change.name, field->name) == 0;
            for (size_t i = 0; i < COUNT_OF(cases); i++)
                covered |= cases[i].kind == kind && strcmp(cases[i].change.name, field->name) == 0;
            if (!covered)
                fail_msg("no case for %s of a %s", field->name, entity_classes[kind]->noun);
        }
    }
}

TEST(each_channel_moves_its_own_fingerprint_and_painting_it_back_returns_it)
{
    static const enum moves moves[PAINTED_CHANNELS] = {PLACEMENT, PLACEMENT, BOTH, RENDERING, BOTH};
    for (sward_channel channel = 0; channel < PAINTED_CHANNELS; channel++) {
        scene scene;
        start_scene(&scene);
        const fingerprints before = prints_of(&scene);
        const bool presets = channel == SWARD_CHANNEL_PRESETS;
        scene_dab(&scene, brush_for(channel, presets ? PRESET_LAWN : 0.4F, 2), 8, 8);
        assert_int_equal(moved_since(before, &scene), moves[channel]);

        sward_brush back = brush_for(channel, PRESET_MEADOW, 6);
        back.tool = presets ? SWARD_TOOL_PAINT : SWARD_TOOL_RESTORE;
        scene_dab(&scene, back, 8, 8);
        assert_int_equal(moved_since(before, &scene), NEITHER);
        scene_end(&scene);
    }
}

TEST(ground_heights_and_the_algorithm_count_and_far_volumes_do_not)
{
    scene scene;
    start_scene(&scene);
    fingerprints before = prints_of(&scene);
    scene_add_volume(&scene, (const setting[]){{"at", {{90, 15, 4}}}, {"dryness", {{1}}}, {0}}, NULL, 0);
    scene_add_volume(&scene, (const setting[]){{"at", {{4, 90, 4}}}, {"dryness", {{1}}}, {0}}, NULL, 0);
    assert_int_equal(moved_since(before, &scene), NEITHER);

    scene_fill(&scene, SWARD_CHANNEL_COVER, (layer_shape){1, 1, SAMPLE_U8, 0}, (const uint8_t[]){9});
    assert_int_equal(moved_since(before, &scene), PLACEMENT);
    assert_hash_equal(prints_of(&scene).terrain, before.terrain);
    before = prints_of(&scene);
    scene_fill(&scene, SWARD_CHANNEL_GROUND_0, (layer_shape){1, 1, SAMPLE_U8, 0}, (const uint8_t[]){9});
    assert_int_equal(moved_since(before, &scene), RENDERING);

    before = prints_of(&scene);
    scene_raise_hills(&scene, 9, 10);
    assert_int_equal(moved_since(before, &scene), PLACEMENT);
    assert_hash_equal(prints_of(&scene).painting, before.painting);

    must(surface_fingerprints(scene.level, scene_ground(&scene), PLACEMENT_ALGORITHM + 1, &before, NULL),
         NULL);
    assert_int_equal(moved_since(before, &scene), PLACEMENT);
    scene_end(&scene);
}

/* Stored levels leave out a setting that has its default. A new one goes at the end of its table, past these.
 */
TEST(defaults_never_change)
{
    static const size_t pinned[ENTITY_KIND_COUNT] = {[ENTITY_WORLD] = 8,
                                                     [ENTITY_SPECIES] = 12,
                                                     [ENTITY_SURFACE] = 34,
                                                     [ENTITY_VOLUME] = 15,
                                                     [ENTITY_MESH] = 11};
    buffer defaults = {0};
    for (entity_kind kind = 0; kind < ENTITY_KIND_COUNT; kind++)
        for (const field *field = entity_classes[kind]->fields;
             field < entity_classes[kind]->fields + pinned[kind]; field++)
            put_assignment(&defaults, field, field->initial);
    assert_string_equal(hash_to_text(hash_bytes(defaults.data, defaults.size)).digits,
                        "7197933e6f87b0a348618fd271c79173");
    buffer_free(&defaults);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_setting_moves_its_own_fingerprint_and_only_placement_changes_blades),
        cmocka_unit_test(so_does_each_setting_of_a_sector_or_a_mesh),
        cmocka_unit_test(those_cases_cover_every_setting),
        cmocka_unit_test(each_channel_moves_its_own_fingerprint_and_painting_it_back_returns_it),
        cmocka_unit_test(ground_heights_and_the_algorithm_count_and_far_volumes_do_not),
        cmocka_unit_test(defaults_never_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
