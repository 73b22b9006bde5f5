#include "unit/testing.h"

#define SETTINGS(...) ((const setting[]){__VA_ARGS__, {0}})

/* A volume that overrides height with 2 shows its weight in each blade. */
static void assert_weights(const setting *shape, const ground_point *points, size_t point_count,
                           double (*expected)(double x, double z))
{
    scene scene;
    scene_start(&scene, 32, 32);
    scene_set(&scene, ENTITY_SURFACE, GROUND, "density", VALUE(16));
    scene_set(&scene, ENTITY_SURFACE, GROUND, "origin", VALUE(100, 5, -50));
    const meadow natural = meadow_of(&scene, scene_ground(&scene));
    setting all[12] = {{"mode", {{MODE_OVERRIDE}}}, {"height", {{2}}}};
    for (size_t i = 0; shape[i].name; i++)
        all[2 + i] = shape[i];
    scene_add_volume(&scene, all, points, point_count);
    const meadow raised = meadow_of(&scene, scene_ground(&scene));

    size_t inside = 0;
    assert_int_equal(raised.count, natural.count);
    for (size_t i = 0; i < raised.count; i++) {
        const double weight = fmin(fmax(expected(raised.blades[i].root[0], raised.blades[i].root[2]), 0), 1);
        assert_near((double)raised.blades[i].height / natural.blades[i].height - 1, weight, 0.002);
        inside += weight > 0;
    }
    assert_between(inside, 300, (double)raised.count - 300);
    free(natural.blades);
    free(raised.blades);
    scene_end(&scene);
}

/* Turning about Y by 30 degrees takes +X toward -Z. */
static double turned_box(double x, double z)
{
    const double along = (x - 16) * cos(M_PI / 6) - (z - 16) * sin(M_PI / 6);
    const double across = (x - 16) * sin(M_PI / 6) + (z - 16) * cos(M_PI / 6);
    return fmin(12 - fabs(along), 3 - fabs(across)) / 2;
}

TEST(a_box_blends_inward_and_turns_and_scales)
{
    assert_weights(SETTINGS({"at", {{116, 5, -34}}}, {"size", {{12, 10, 6}}}, {"scale", {{2, 1, 1}}},
                            {"rotate", {{0, 30, 0}}}, {"blend", {{2}}}),
                   NULL, 0, turned_box);
}

static double raised_sphere(double x, double z)
{
    return (8 - sqrt((x - 10) * (x - 10) + 9 + (z - 20) * (z - 20))) / 4;
}

TEST(a_sphere_measures_in_three_dimensions)
{
    assert_weights(SETTINGS({"shape", {{SHAPE_SPHERE}}}, {"at", {{110, 8, -30}}}, {"size", {{16, 16, 16}}},
                            {"blend", {{4}}}),
                   NULL, 0, raised_sphere);
}

static double lying_capsule(double x, double z)
{
    return hypot(fmax(fabs(x - 16) - 7, 0), z - 16) <= 3;
}

TEST(a_capsule_with_no_blend_has_a_hard_edge)
{
    assert_weights(SETTINGS({"shape", {{SHAPE_CAPSULE}}}, {"at", {{116, 5, -34}}}, {"size", {{6, 20, 6}}},
                            {"rotate", {{0, 0, 90}}}),
                   NULL, 0, lying_capsule);
}

static double bent_road(double x, double z)
{
    return (2.5 - fmin(hypot(fmax(x - 20, 0), z - 6), hypot(x - 20, z - fmin(fmax(z, 6), 26)))) / 1.5;
}

TEST(a_path_has_a_width_and_round_joints)
{
    static const ground_point points[] = {{-400, -44}, {120, -44}, {120, -24}};
    assert_weights(SETTINGS({"shape", {{SHAPE_PATH}}}, {"width", {{5}}}, {"blend", {{1.5}}}), points,
                   COUNT_OF(points), bent_road);
}

static double l_shaped_plot(double x, double z)
{
    const double from_notch = x > 18 && z > 12 ? -1 : hypot(fmax(18 - x, 0), fmax(12 - z, 0));
    return fmin(fmin(z - 3, 29 - z), from_notch);
}

TEST(a_polygon_may_be_concave_and_far_wider_than_a_chunk)
{
    static const ground_point points[] = {{-500, 3}, {500, 3}, {500, 12}, {18, 12}, {18, 29}, {-500, 29}};
    assert_weights(SETTINGS({"shape", {{SHAPE_POLYGON}}}, {"at", {{100, 0, -50}}}, {"blend", {{1}}}), points,
                   COUNT_OF(points), l_shaped_plot);
}

typedef struct covering {
    volume_mode mode;
    double value, priority;
} covering;

/* What a channel that is painted `byte` comes to under volumes that cover it wholly. */
static double under_volumes(sward_channel channel, uint8_t byte, const covering *volumes, size_t count)
{
    scene scene;
    scene_start(&scene, 16, 16);
    const meadow natural = meadow_of(&scene, scene_ground(&scene));
    scene_flood(&scene, channel, byte);
    for (size_t i = 0; i < count; i++)
        scene_add_volume(&scene,
                         SETTINGS({"size", {{99, 99, 99}}}, {"mode", {{volumes[i].mode}}},
                                  {"priority", {{volumes[i].priority}}},
                                  {channel_names[channel], {{volumes[i].value}}}),
                         NULL, 0);
    const meadow grown = meadow_of(&scene, scene_ground(&scene));
    const double result =
        channel == SWARD_CHANNEL_DENSITY || grown.count == 0 ? (double)grown.count / (double)natural.count
        : channel == SWARD_CHANNEL_HEIGHT ? (double)grown.blades->height / natural.blades->height
                                          : grown.blades->dryness / 255.0;
    free(natural.blades);
    free(grown.blades);
    scene_end(&scene);
    return result;
}

#define UNDER(channel, byte, ...)                                     \
    under_volumes((channel), (byte), (const covering[]){__VA_ARGS__}, \
                  sizeof((const covering[]){__VA_ARGS__}) / sizeof(covering))

TEST(each_mode_has_its_formula)
{
    assert_near(UNDER(SWARD_CHANNEL_HEIGHT, 64, {MODE_MULTIPLY, 1.5, 0}), 0.75, 0.002);
    assert_near(UNDER(SWARD_CHANNEL_HEIGHT, 64, {MODE_ADD, 1.7, 0}), 1.2, 0.002);
    assert_near(UNDER(SWARD_CHANNEL_HEIGHT, 64, {MODE_OVERRIDE, 1.5, 0}), 1.5, 0.002);
    assert_near(UNDER(SWARD_CHANNEL_DRYNESS, 102, {MODE_MULTIPLY, 0.5, 0}), 0.6, 0.003);
    assert_near(UNDER(SWARD_CHANNEL_DRYNESS, 102, {MODE_ADD, 0.5, 0}), 0.9, 0.003);
    assert_near(UNDER(SWARD_CHANNEL_DENSITY, 204, {MODE_ADD, 0.7, 0}), 0.5, 0.015);
    assert_near(UNDER(SWARD_CHANNEL_DENSITY, 0, {MODE_OVERRIDE, 1, 0}), 1, 0);
}

TEST(lower_priority_goes_first_then_lower_id_and_clamping_comes_last)
{
    assert_near(UNDER(SWARD_CHANNEL_HEIGHT, 128, {MODE_OVERRIDE, 0.5, 0}, {MODE_ADD, 2, 0}), 1.5, 0.002);
    assert_near(UNDER(SWARD_CHANNEL_HEIGHT, 128, {MODE_OVERRIDE, 0.5, 1}, {MODE_ADD, 2, 0}), 0.5, 0.002);
    assert_near(UNDER(SWARD_CHANNEL_HEIGHT, 128, {MODE_MULTIPLY, 6, 0}), 2, 0.002);
    assert_near(UNDER(SWARD_CHANNEL_HEIGHT, 128, {MODE_MULTIPLY, 6, 0}, {MODE_MULTIPLY, 0.25, 0}), 1.5,
                0.002);
}

TEST(a_volume_acts_on_one_of_two_stacked_terrains)
{
    scene scene;
    scene_start(&scene, 16, 16);
    buffer edit = {0};
    edit_put_flat_terrain(&edit, GROUND + 1, "roof", 16, 16);
    edit_put_set(&edit, ENTITY_SURFACE, GROUND + 1, "origin", VALUE(0, 10, 0));
    scene_apply(&scene, &edit);
    const hash128 below = ground_content(&scene);
    scene_add_volume(&scene,
                     SETTINGS({"shape", {{SHAPE_PATH}}}, {"at", {{0, 10, 0}}}, {"width", {{99}}},
                              {"thickness", {{2}}}, {"density", {{0}}}),
                     (const ground_point[]){{0, 0}, {1, 1}}, 2);
    assert_hash_equal(ground_content(&scene), below);
    assert_true(hash_is_zero(content_of(&scene.placer, scene.level, level_surface(scene.level, GROUND + 1))));
    scene_end(&scene);
}

TEST(the_index_finds_exactly_the_volumes_that_touch_a_chunk_in_their_order)
{
    scene scene;
    scene_start(&scene, 16, 16);
    dice dice = {11};
    for (int i = 0; i < 300; i++) {
        const double x = roll_between(&dice, -300, 300), z = roll_between(&dice, -300, 300),
                     size_m = pow(2, roll_between(&dice, -2, 12));
        scene_add_volume(
            &scene, SETTINGS({"at", {{x, 0, z}}}, {"size", {{size_m, 1, size_m / 3}}}, {"density", {{0}}}),
            NULL, 0);
    }
    const volume_index *index = scene.level->volumes;
    buffer places = {0};
    for (int round = 0; round < 300; round++) {
        const double x = roll_between(&dice, -320, 320);
        const bounds box = bounds_around(x, roll_between(&dice, -320, 320), 8.2);
        const size_t count = volume_index_find(index, &box, &places);
        size_t found = 0;
        for (uint32_t place = 0; place < index->count; place++) {
            if (bounds_overlap(&index->ordered[place].bounds, &box)) {
                assert_true(found < count);
                assert_int_equal(((const uint32_t *)(void *)places.data)[found++], place);
            }
        }
        assert_int_equal(found, count);
    }
    buffer_free(&places);

    scene_dab(&scene, brush_for(SWARD_CHANNEL_DENSITY, 0, 2), 5, 5);
    assert_ptr_equal(scene.level->volumes, index);
    scene_end(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_blends_inward_and_turns_and_scales),
        cmocka_unit_test(a_sphere_measures_in_three_dimensions),
        cmocka_unit_test(a_capsule_with_no_blend_has_a_hard_edge),
        cmocka_unit_test(a_path_has_a_width_and_round_joints),
        cmocka_unit_test(a_polygon_may_be_concave_and_far_wider_than_a_chunk),
        cmocka_unit_test(each_mode_has_its_formula),
        cmocka_unit_test(lower_priority_goes_first_then_lower_id_and_clamping_comes_last),
        cmocka_unit_test(a_volume_acts_on_one_of_two_stacked_terrains),
        cmocka_unit_test(the_index_finds_exactly_the_volumes_that_touch_a_chunk_in_their_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
