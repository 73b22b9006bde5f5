/* What terrains look like. */
#include "studio.h"

#include <math.h>

#define ROAD 7
#define CENTRE_PIXELS ((rect){79, 59, 81, 61})

static void make_barren(studio *studio, double side_m)
{
    studio_set(studio, ENTITY_SURFACE, FIELD, "size", side_m, side_m);
    studio_set(studio, ENTITY_SURFACE, FIELD, "chunk-size", 256);
    studio_set(studio, ENTITY_SURFACE, FIELD, "density", 0);
}

static void look_down_on(studio *studio, double x, double y, double z)
{
    studio_look(studio, (double[]){x, y, z}, (double[]){x, y - 1, z});
}

static float crags(int32_t x, int32_t z)
{
    return (float)((x * x * 7 + z * z * 13 + x * z * 5) % 11) / 2;
}

static void the_ground_is_the_triangles_that_roots_sit_on(void **state)
{
    studio *studio = *state;
    make_barren(studio, 200);
    studio_shape(studio, 201, 101, crags);
    studio->frame.fov_degrees = 1;
    for (int diagonal = 0; diagonal < 2; diagonal++) {
        studio_set(studio, ENTITY_SURFACE, FIELD, "diagonal", diagonal);
        studio_apply(studio);
        for (int i = 0; i < 8; i++) {
            const double x = 199.6 - 27.07 * i, z = 199.2 - 23.13 * i;
            double y;
            assert_true(sward_scene_ground(&studio->scene, FIELD, x, z, &y));
            look_down_on(studio, x, y + 1, z);
            const int one_metre = 255 * 11 / 12;
            assert_in_range(mean_of(studio_shoot_pass(studio, SWARD_PASS_DEPTH), CENTRE_PIXELS, RED),
                            one_metre, one_metre + 1);
        }
    }
}

static float ramp(int32_t x, int32_t z)
{
    (void)z;
    return (float)x * FIELD_M;
}

static void ground_past_a_limit_of_slope_or_altitude_is_bare(void **state)
{
    static const struct {
        const char *name;
        double within, past;
    } limits[] = {{"max-slope", 50, 40}, {"min-altitude", 1, 7}, {"max-altitude", 7, 1}};
    studio *studio = *state;
    make_barren(studio, FIELD_M);
    studio_shape(studio, 2, 2, ramp);
    look_down_on(studio, 4, 7, 4);
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        studio_set(studio, ENTITY_SURFACE, FIELD, limits[i].name, limits[i].past);
        const picture bare = studio_shoot(studio);
        assert_true(mean_of(bare, MIDDLE_OF_PICTURE, RED) > mean_of(bare, MIDDLE_OF_PICTURE, GREEN));
        studio_set(studio, ENTITY_SURFACE, FIELD, limits[i].name, limits[i].within);
        const picture turf = studio_shoot(studio);
        assert_true(mean_of(turf, MIDDLE_OF_PICTURE, RED) < mean_of(turf, MIDDLE_OF_PICTURE, GREEN));
    }
}

/* One sample of sky in four darkens a pixel by a quarter. */
static int pixels_pierced(picture depth)
{
    int count = 0;
    for (int row = 0; row < PICTURE_HEIGHT; row++)
        for (int column = 1; column < PICTURE_WIDTH; column++)
            count += 5 * depth.pixels[row][column][RED] < 4 * depth.pixels[row][column - 1][RED];
    return count;
}

static void a_large_terrain_is_coarser_far_away_and_has_no_cracks(void **state)
{
    studio *studio = *state;
    make_barren(studio, 1000);
    studio_shape(studio, 1100, 1026, crags);
    for (int diagonal = 0; diagonal < 2; diagonal++) {
        studio_set(studio, ENTITY_SURFACE, FIELD, "diagonal", diagonal);
        studio_look(studio, (double[]){500, 100, 500}, (double[]){600, -40, 600});
        const picture depth = studio_shoot_pass(studio, SWARD_PASS_DEPTH);
        assert_in_range(studio->counters.triangles_drawn, 1, 2 * 1100 * 1026 / 10);
        assert_int_equal(pixels_pierced(depth), 0);
    }
}

static float level_with_a_hole(int32_t x, int32_t z)
{
    return x == 4 && z == 4 ? NAN : 0;
}

static void holes_are_left_open(void **state)
{
    studio *studio = *state;
    make_barren(studio, FIELD_M);
    studio_shape(studio, 9, 9, level_with_a_hole);
    look_down_on(studio, 4, 6, 4);
    const picture depth = studio_shoot_pass(studio, SWARD_PASS_DEPTH);
    assert_int_equal(pixels_covered(depth, MIDDLE_OF_PICTURE), 0);

    /* Six triangles meet at a sample, and a metre is 24 pixels. */
    assert_in_range(PICTURE_WIDTH * PICTURE_HEIGHT - pixels_covered(depth, WHOLE_PICTURE), 3 * 23 * 23,
                    3 * 25 * 25);
}

static void the_ground_shows_what_is_painted_on_it(void **state)
{
    studio *studio = *state;
    make_barren(studio, FIELD_M);
    look_down_on(studio, 4, 4, 4);
    const picture living = studio_shoot(studio);
    assert_true(mean_of(living, WHOLE_PICTURE, GREEN) > mean_of(living, WHOLE_PICTURE, RED) + 10);

    studio_fill(studio, SWARD_CHANNEL_DRYNESS, 1);
    const picture thatch = studio_shoot(studio);
    assert_true(mean_of(thatch, WHOLE_PICTURE, RED) > mean_of(thatch, WHOLE_PICTURE, GREEN));
    assert_true(mean_of(thatch, WHOLE_PICTURE, GREEN) > mean_of(living, WHOLE_PICTURE, GREEN) + 20);

    studio_set(studio, ENTITY_SURFACE, FIELD, "bare-colour", 1, 0, 0);
    studio_fill(studio, SWARD_CHANNEL_DENSITY, 0);
    const picture bare = studio_shoot(studio);
    assert_true(pixels_of_hue(bare, RED) > PICTURE_WIDTH * PICTURE_HEIGHT * 9 / 10);

    studio_fill(studio, SWARD_CHANNEL_DENSITY, 1);
    studio_fill(studio, SWARD_CHANNEL_PRESETS, 0);
    assert_int_equal(pixels_apart(studio_shoot(studio), bare, 0), 0);
}

static void a_road_cut_by_a_volume_is_as_bare_as_a_painted_one(void **state)
{
    static const ground_point road[] = {{4, -5}, {4, 15}};
    studio *studio = *state;
    const rect verge = {0, 0, 20, PICTURE_HEIGHT}, middle = {70, 0, 90, PICTURE_HEIGHT};
    make_barren(studio, FIELD_M);
    look_down_on(studio, 4, 6, 4);
    const picture turf = studio_shoot(studio);
    edit_put_create(&studio->edit, ENTITY_VOLUME, ROAD, "");
    studio_set(studio, ENTITY_VOLUME, ROAD, "shape", SHAPE_PATH);
    studio_set(studio, ENTITY_VOLUME, ROAD, "density", 0);
    edit_put_attach(&studio->edit, ENTITY_VOLUME, ROAD, VOLUME_POINTS,
                    (span){(const uint8_t *)road, sizeof road});
    const picture cut = studio_shoot(studio);

    edit_put_remove(&studio->edit, ENTITY_VOLUME, ROAD);
    assert_int_equal(pixels_apart(studio_shoot(studio), turf, 0), 0);
    studio_fill(studio, SWARD_CHANNEL_DENSITY, 0);
    const picture painted = studio_shoot(studio);
    assert_true(mean_of(painted, middle, RED) > mean_of(turf, middle, RED) + 30);
    assert_int_equal(mean_of(cut, middle, RED), mean_of(painted, middle, RED));
    assert_int_equal(mean_of(cut, verge, RED), mean_of(turf, verge, RED));
}

static void put_halves(studio *studio, sward_channel channel, uint8_t left, uint8_t right)
{
    const uint8_t neutral = channel == SWARD_CHANNEL_COVER ? 255 : 0;
    edit_put_layer(&studio->edit, FIELD, channel, (layer_shape){8, 1, SAMPLE_U8, neutral});
    uint8_t *weights = edit_put_texels(&studio->edit, FIELD, channel, (texel_rect){0, 0, 8, 1}, SAMPLE_U8);
    for (int i = 0; i < 8; i++)
        weights[i] = i < 4 ? left : right;
}

static void each_ground_layer_that_is_not_grass_has_its_colour(void **state)
{
    studio *studio = *state;
    make_barren(studio, FIELD_M);
    look_down_on(studio, 4, 6, 4);
    put_halves(studio, SWARD_CHANNEL_COVER, 0, 0);
    put_halves(studio, SWARD_CHANNEL_GROUND_0, 255, 0);
    put_halves(studio, SWARD_CHANNEL_GROUND_0 + 1, 0, 0);
    put_halves(studio, SWARD_CHANNEL_GROUND_0 + 2, 0, 255);
    studio_set(studio, ENTITY_SURFACE, FIELD, "living-layers", 1 << 1);
    studio_set(studio, ENTITY_SURFACE, FIELD, "bare-colour", 1, 0, 0);
    studio_set(studio, ENTITY_SURFACE, FIELD, "bare-colour-2", 0, 0, 1);
    const picture both = studio_shoot(studio);
    assert_true(mean_of(both, (rect){0, 0, 60, PICTURE_HEIGHT}, RED) > 150);
    assert_true(pixels_of_hue(both, RED) > PICTURE_WIDTH * PICTURE_HEIGHT * 4 / 10);
    assert_true(pixels_of_hue(both, BLUE) > PICTURE_WIDTH * PICTURE_HEIGHT * 4 / 10);
}

static void clouds_shade_the_ground_and_drift(void **state)
{
    studio *studio = *state;
    make_barren(studio, 1000);
    look_down_on(studio, 500, 600, 500);
    const picture clear = studio_shoot(studio);
    studio_set(studio, ENTITY_WORLD, WORLD_ID, "clouds", 0.6);
    const picture clouded = studio_shoot(studio);
    assert_true(mean_of(clouded, WHOLE_PICTURE, GREEN) < mean_of(clear, WHOLE_PICTURE, GREEN) - 8);
    studio_set(studio, ENTITY_SURFACE, FIELD, "wind-speed", 0);
    const picture before = studio_shoot(studio);
    studio->frame.time_s = 10;
    assert_true(pixels_apart(studio_shoot(studio), before, 8) > 1000);
}

static float wall(int32_t x, int32_t z)
{
    (void)z;
    return x == 6 ? 40 : 0;
}

static void hills_cast_shadows(void **state)
{
    studio *studio = *state;
    make_barren(studio, 80);
    studio_shape(studio, 9, 9, wall);
    studio_set(studio, ENTITY_WORLD, WORLD_ID, "sun-azimuth", 180);
    look_down_on(studio, 30, 4, 40);
    const int sunny = mean_of(studio_shoot(studio), WHOLE_PICTURE, GREEN);
    studio_set(studio, ENTITY_WORLD, WORLD_ID, "sun-azimuth", 0);
    assert_true(mean_of(studio_shoot(studio), WHOLE_PICTURE, GREEN) < sunny - 15);
}

static void a_left_handed_level_is_the_mirror_image(void **state)
{
    studio *studio = *state;
    studio_paint(studio, SWARD_CHANNEL_DRYNESS, 1, 2, 5, 2);
    const picture right_handed = studio_shoot(studio);
    studio_set(studio, ENTITY_WORLD, WORLD_ID, "left-handed", 1);
    const picture left_handed = studio_shoot(studio);

    /* The samples within a pixel are not mirrored, so single blades differ a little. */
    assert_true(pixels_apart(left_handed, right_handed, 48) > 1500);
    assert_in_range(pixels_apart(mirror_image(left_handed), right_handed, 48), 0, 500);
}

static void a_level_far_from_the_origin_draws_as_sharply(void **state)
{
    studio *studio = *state;
    studio_set(studio, ENTITY_SURFACE, FIELD, "wind-speed", 0);
    const picture near = studio_shoot_pass(studio, SWARD_PASS_NORMALS);
    studio_set(studio, ENTITY_SURFACE, FIELD, "origin", 200000, 0, -200000);
    studio_look(studio, (double[]){200004, 4, -199987}, (double[]){200004, 0, -199996});
    assert_int_equal(pixels_apart(studio_shoot(studio), near, 0), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        studio_test(the_ground_is_the_triangles_that_roots_sit_on),
        studio_test(ground_past_a_limit_of_slope_or_altitude_is_bare),
        studio_test(a_large_terrain_is_coarser_far_away_and_has_no_cracks),
        studio_test(holes_are_left_open),
        studio_test(the_ground_shows_what_is_painted_on_it),
        studio_test(a_road_cut_by_a_volume_is_as_bare_as_a_painted_one),
        studio_test(each_ground_layer_that_is_not_grass_has_its_colour),
        studio_test(clouds_shade_the_ground_and_drift),
        studio_test(hills_cast_shadows),
        studio_test(a_left_handed_level_is_the_mirror_image),
        studio_test(a_level_far_from_the_origin_draws_as_sharply),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
