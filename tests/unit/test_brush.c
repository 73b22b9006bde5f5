#include "unit/testing.h"

/* 64 m square, with half-metre texels. */
static void start_canvas(scene *scene)
{
    scene_start(scene, 64, 64);
    scene_set(scene, ENTITY_SURFACE, GROUND, "map-size", VALUE(128, 128));
}

static uint8_t dryness_at(const scene *scene, int32_t x, int32_t z)
{
    return texel_of(scene_ground(scene), SWARD_CHANNEL_DRYNESS, x, z);
}

static hash128 channel_hash(const scene *scene, sward_channel channel)
{
    return layer_hash(&scene_ground(scene)->channels[channel]);
}

static void add_part(scene *scene, uint64_t stroke, sward_brush brush, const double *points, size_t count,
                     bool ends)
{
    buffer edit = {0};
    put_stroke(&edit, GROUND, stroke, brush, points, count, ends);
    scene_apply(scene, &edit);
}

static sward_brush half_strength(float value)
{
    sward_brush brush = brush_for(SWARD_CHANNEL_DRYNESS, value, 4);
    brush.strength = 0.5F;
    return brush;
}

TEST(coverage_is_strength_times_a_smooth_falloff_rounded_toward_the_value)
{
    scene scene;
    start_canvas(&scene);
    sward_brush brush = brush_for(SWARD_CHANNEL_DRYNESS, 1, 10);
    brush.strength = 0.8F;
    brush.hardness = 0.3F;
    scene_dab(&scene, brush, 32, 32);
    for (int32_t z = 0; z < 128; z++) {
        for (int32_t x = 0; x < 128; x++) {
            const double t = fmin(fmax((10 - hypot((x + 0.5) / 2 - 32, (z + 0.5) / 2 - 32)) / 7, 0), 1);
            const double exact = 255 * 0.8 * t * t * (3 - 2 * t);
            assert_between(dryness_at(&scene, x, z), exact - 0.05, t > 0 ? exact + 1.05 : 0);
        }
    }
    for (sward_channel other = 0; other < CONTROL_CHANNELS; other++)
        assert_int_equal(hash_is_zero(channel_hash(&scene, other)), other != SWARD_CHANNEL_DRYNESS);
    scene_end(&scene);
}

TEST(the_brush_is_round_in_metres_on_oblong_texels)
{
    scene scene;
    scene_start(&scene, 300, 100);
    sward_brush brush = brush_for(SWARD_CHANNEL_DRYNESS, 1, 20);
    brush.hardness = 1;
    scene_dab(&scene, brush, 150, 50);
    int across = 0, down = 0;
    for (int32_t i = 0; i < 512; i++) {
        across += dryness_at(&scene, i, 256) > 0;
        down += dryness_at(&scene, 256, i) > 0;
    }
    assert_near(across * 300.0 / 512, 40, 0.6);
    assert_near(down * 100.0 / 512, 40, 0.2);
    scene_end(&scene);
}

TEST(a_line_of_two_points_or_two_hundred_gives_the_same_map)
{
    scene coarse, fine, streamed;
    start_canvas(&coarse);
    start_canvas(&fine);
    start_canvas(&streamed);
    double points[400];
    for (size_t i = 0; i < 200; i++) {
        points[2 * i] = 5.3 + 51.1 * (double)i / 199;
        points[2 * i + 1] = 9.9 + 40.7 * (double)i / 199;
    }
    scene_stroke(&coarse, half_strength(1), (const double[]){points[0], points[1], points[398], points[399]},
                 2);
    scene_stroke(&fine, half_strength(1), points, 200);
    for (size_t i = 0; i < 199; i++)
        add_part(&streamed, 1, half_strength(1), points + 2 * i, 2, i == 198);

    assert_hash_equal(channel_hash(&streamed, SWARD_CHANNEL_DRYNESS),
                      channel_hash(&fine, SWARD_CHANNEL_DRYNESS));
    assert_int_equal(dryness_at(&fine, 61, 60), 128);
    for (int32_t z = 0; z < 128; z++)
        for (int32_t x = 0; x < 128; x++)
            assert_near(dryness_at(&fine, x, z), dryness_at(&coarse, x, z), 1);
    assert_null(scene_ground(&streamed)->washes[SWARD_CHANNEL_DRYNESS]);
    scene_end(&coarse);
    scene_end(&fine);
    scene_end(&streamed);
}

TEST(open_strokes_apply_in_the_order_they_began)
{
    const double first[] = {10, 30, 20, 30, 50, 30}, second[] = {35, 10, 35, 50};
    scene together, in_turn;
    start_canvas(&together);
    start_canvas(&in_turn);
    add_part(&together, 1, half_strength(1), first, 2, false);
    add_part(&together, 2, half_strength(0.2F), second, 2, true);
    add_part(&together, 1, half_strength(1), first + 2, 2, true);
    scene_stroke(&in_turn, half_strength(1), first, 3);
    scene_stroke(&in_turn, half_strength(0.2F), second, 2);
    assert_hash_equal(channel_hash(&together, SWARD_CHANNEL_DRYNESS),
                      channel_hash(&in_turn, SWARD_CHANNEL_DRYNESS));
    assert_int_equal(dryness_at(&together, 70, 60), 89);
    scene_end(&together);
    scene_end(&in_turn);
}

TEST(a_stroke_that_never_ends_is_dropped_without_losing_paint)
{
    scene scene;
    start_canvas(&scene);
    add_part(&scene, 1, half_strength(1), (const double[]){10, 10}, 1, false);
    for (uint64_t stroke = 2; stroke < WASHES_MAX + 10; stroke++)
        add_part(&scene, stroke, brush_for(SWARD_CHANNEL_DRYNESS, 1, 0.5F), (const double[]){50, 50}, 1,
                 true);
    assert_null(scene_ground(&scene)->washes[SWARD_CHANNEL_DRYNESS]);
    assert_int_equal(dryness_at(&scene, 20, 20), 128);
    assert_int_equal(dryness_at(&scene, 100, 100), 255);
    scene_end(&scene);
}

TEST(texels_written_under_an_open_stroke_stay_written)
{
    scene scene;
    start_canvas(&scene);
    add_part(&scene, 1, half_strength(1), (const double[]){10, 10}, 1, false);
    buffer edit = {0};
    *edit_put_texels(&edit, GROUND, SWARD_CHANNEL_DRYNESS, (texel_rect){20, 20, 21, 21}, SAMPLE_U8) = 33;
    scene_apply(&scene, &edit);
    add_part(&scene, 2, half_strength(1), (const double[]){4, 10, 4, 16, 16, 16, 16, 10}, 4, true);
    assert_int_equal(dryness_at(&scene, 20, 20), 33);
    assert_int_equal(dryness_at(&scene, 19, 19), 128);
    scene_end(&scene);
}

TEST(a_dab_on_a_corner_paints_the_part_inside_and_does_not_wrap)
{
    scene scene;
    start_canvas(&scene);
    scene_dab(&scene, brush_for(SWARD_CHANNEL_DRYNESS, 1, 3), 64, 0);
    assert_int_equal(dryness_at(&scene, 127, 0), 255);
    assert_int_equal(dryness_at(&scene, 0, 0) + dryness_at(&scene, 0, 1) + dryness_at(&scene, 127, 127), 0);
    scene_end(&scene);
}

TEST(a_brush_smaller_than_a_texel_still_paints)
{
    dice dice = {3};
    for (int round = 0; round < 30; round++) {
        scene scene;
        start_canvas(&scene);
        const double x = round ? roll_between(&dice, 0, 64) : 10;
        const double z = round ? roll_between(&dice, 0, 64) : 10;
        scene_dab(&scene, brush_for(SWARD_CHANNEL_DRYNESS, 1, 0.01F), x, z);
        assert_int_equal(dryness_at(&scene, (int32_t)(x * 2), (int32_t)(z * 2)), 255);
        scene_end(&scene);
    }
}

TEST(faint_strokes_reach_the_value_exactly_and_restore_returns_to_neutral)
{
    scene scene;
    start_canvas(&scene);
    sward_brush brush = brush_for(SWARD_CHANNEL_HEIGHT, 1.5F, 2);
    brush.strength = 0.02F;
    for (int i = 0; i < 400; i++)
        scene_dab(&scene, brush, 20, 20);
    assert_int_equal(texel_of(scene_ground(&scene), SWARD_CHANNEL_HEIGHT, 40, 40), 192);

    brush = brush_for(SWARD_CHANNEL_HEIGHT, 0, 8);
    brush.tool = SWARD_TOOL_RESTORE;
    scene_dab(&scene, brush, 20, 20);
    assert_true(hash_is_zero(channel_hash(&scene, SWARD_CHANNEL_HEIGHT)));
    scene_end(&scene);
}

TEST(a_stroke_goes_on_across_terrains_that_touch)
{
    scene whole, halves;
    start_canvas(&whole);
    scene_start(&halves, 32, 64);
    buffer edit = {0};
    edit_put_flat_terrain(&edit, GROUND + 1, "east", 32, 64);
    edit_put_set(&edit, ENTITY_SURFACE, GROUND + 1, "origin", VALUE(32, 0, 0));
    edit_put_set(&edit, ENTITY_SURFACE, GROUND + 1, "map-size", VALUE(64, 128));
    edit_put_set(&edit, ENTITY_SURFACE, GROUND, "map-size", VALUE(64, 128));
    scene_apply(&halves, &edit);
    const double path[] = {20, 20, 45, 40};
    scene_stroke(&whole, half_strength(1), path, 2);
    scene_stroke(&halves, half_strength(1), path, 2);
    for (int32_t z = 0; z < 128; z++)
        for (int32_t x = 0; x < 128; x++)
            assert_int_equal(texel_of(level_surface(halves.level, GROUND + (uint32_t)x / 64),
                                      SWARD_CHANNEL_DRYNESS, x % 64, z),
                             dryness_at(&whole, x, z));
    scene_end(&whole);
    scene_end(&halves);
}

TEST(pressure_scales_radius_and_strength)
{
    sward_brush given = brush_for(SWARD_CHANNEL_DRYNESS, 1, 4);
    given.hardness = 1;
    given.pressure_scales_radius = given.pressure_scales_strength = true;
    brush brush;
    assert_int_equal(brush_from_public(&given, &brush, NULL), SWARD_OK);
    const sweep sweep =
        sweep_between(&brush, (stroke_point){0, 0, 0, 0}, (stroke_point){20480, 0, 0, BRUSH_ONE}, 1);
    assert_near(sweep_coverage(&sweep, 10240, 2000), BRUSH_ONE / 2.0, 2);
    assert_int_equal(sweep_coverage(&sweep, 10240, 2100), 0);
    assert_int_equal(sweep_coverage(&sweep, 20480, 4000), BRUSH_ONE);
}

TEST(a_sphere_covers_any_plane_through_its_path_as_a_disc_covers_the_ground)
{
    for (int variant = 0; variant < 4; variant++) {
        sward_brush given = half_strength(1);
        given.pressure_scales_radius = given.pressure_scales_strength = variant & 1;
        brush brush;
        assert_int_equal(brush_from_public(&given, &brush, NULL), SWARD_OK);
        const stroke_point from = {0, 0, 0, BRUSH_ONE / 2}, to = {variant & 2 ? 9000 : 0, 0, 0, BRUSH_ONE};
        const sweep disc = sweep_between(&brush, from, to, 1), sphere = sweep_through(&brush, from, to, 1);
        for (int64_t x = -5000; x < 14000; x += 37) {
            uint16_t covered[2];
            const brush_places two = {
                {x, 0, 0}, (int32_t[]){0, 0}, (int32_t[]){0, 900}, (int32_t[]){1500, -1200}, 2};
            sweep_coverage_through(&sphere, two, covered);
            assert_int_equal(covered[0], sweep_coverage(&disc, x, 1500));
            assert_int_equal(covered[1], covered[0]);
        }
    }
}

TEST(the_first_stroke_makes_a_map_with_texels_within_a_metre)
{
    scene scene;
    scene_start(&scene, 2000.5, 100);
    scene_dab(&scene, half_strength(1), -50, 5);
    assert_false(layer_exists(&scene_ground(&scene)->channels[SWARD_CHANNEL_DRYNESS]));
    scene_dab(&scene, half_strength(1), 5, 5);
    assert_int_equal(scene_ground(&scene)->channels[SWARD_CHANNEL_WIND].shape.width, 2001);
    assert_int_equal(scene_ground(&scene)->channels[SWARD_CHANNEL_WIND].shape.height, 512);
    assert_int_not_equal(scene_ground(&scene)->map_id, 0);
    scene_end(&scene);
}

TEST(each_preset_tool_touches_only_its_own_texels)
{
    static const struct {
        sward_tool tool;
        uint8_t after[3]; /* of empty, meadow and lawn, with lawn selected */
    } cases[] = {
        {SWARD_TOOL_PAINT, {PRESET_LAWN, PRESET_LAWN, PRESET_LAWN}},
        {SWARD_TOOL_EMPTY_ONLY, {PRESET_LAWN, PRESET_MEADOW, PRESET_LAWN}},
        {SWARD_TOOL_RESTORE, {0, 0, 0}},
        {SWARD_TOOL_ERASE_SELECTED, {0, PRESET_MEADOW, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scene scene;
        scene_start(&scene, 3, 1);
        scene_fill(&scene, SWARD_CHANNEL_PRESETS, (layer_shape){3, 1, SAMPLE_U8, 0},
                   (const uint8_t[]){0, PRESET_MEADOW, PRESET_LAWN});
        sward_brush brush = brush_for(SWARD_CHANNEL_PRESETS, PRESET_LAWN, 5);
        brush.tool = cases[i].tool;
        scene_dab(&scene, brush, 1.5, 0.5);
        for (int32_t x = 0; x < 3; x++)
            assert_int_equal(texel_of(scene_ground(&scene), SWARD_CHANNEL_PRESETS, x, 0), cases[i].after[x]);
        scene_end(&scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(coverage_is_strength_times_a_smooth_falloff_rounded_toward_the_value),
        cmocka_unit_test(the_brush_is_round_in_metres_on_oblong_texels),
        cmocka_unit_test(a_line_of_two_points_or_two_hundred_gives_the_same_map),
        cmocka_unit_test(open_strokes_apply_in_the_order_they_began),
        cmocka_unit_test(a_stroke_that_never_ends_is_dropped_without_losing_paint),
        cmocka_unit_test(texels_written_under_an_open_stroke_stay_written),
        cmocka_unit_test(a_dab_on_a_corner_paints_the_part_inside_and_does_not_wrap),
        cmocka_unit_test(a_brush_smaller_than_a_texel_still_paints),
        cmocka_unit_test(faint_strokes_reach_the_value_exactly_and_restore_returns_to_neutral),
        cmocka_unit_test(a_stroke_goes_on_across_terrains_that_touch),
        cmocka_unit_test(pressure_scales_radius_and_strength),
        cmocka_unit_test(a_sphere_covers_any_plane_through_its_path_as_a_disc_covers_the_ground),
        cmocka_unit_test(the_first_stroke_makes_a_map_with_texels_within_a_metre),
        cmocka_unit_test(each_preset_tool_touches_only_its_own_texels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
