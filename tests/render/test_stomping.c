/* The stomp map, read back texel by texel. Texels are 1/8 m apart, and the places here lie on them. */
#include "render/stomp/stomps.h"
#include "studio.h"

#include <math.h>
#include <string.h>

#define UPPER 2

typedef struct texel {
    float x, z, bend, flatten;
} texel;

static texel texel_on(studio *studio, uint32_t surface, double x, double z)
{
    float rgba[4];
    stomps_read(studio->stomps, surface, x, z, rgba);
    return (texel){rgba[0], rgba[1], rgba[2], rgba[3]};
}

static texel texel_at(studio *studio, double x, double z)
{
    return texel_on(studio, FIELD, x, z);
}

static studio *stomping_on(void **state, double side_m)
{
    studio *studio = *state;
    studio_set(studio, ENTITY_SURFACE, FIELD, "size", side_m, side_m);
    studio_set(studio, ENTITY_SURFACE, FIELD, "chunk-size", 256);
    studio_set(studio, ENTITY_SURFACE, FIELD, "density", 0);
    studio_stomp_with(studio, sward_stomp_defaults());
    return studio;
}

static void stomp_at(studio *studio, sward_stomp_source source, double x, double z)
{
    source.position[0] = x;
    source.position[2] = z;
    studio_stomp(studio, &source, 1, 0);
}

static void a_stamp_is_its_ellipse_at_once_however_large_the_collider(void **state)
{
    studio *studio = stomping_on(state, 16);
    sward_stomp_source source = source_at(8, 8);
    source.collider = (sward_collider){SWARD_COLLIDER_BOX, .size = {12, 2, 12}};
    source.radii_m[0] = 2;
    source.radii_m[1] = 0.5F;
    source.bend = 0.75F;
    source.flatten = 0.25F;
    studio_stomp(studio, &source, 1, 0);
    const texel left = texel_at(studio, 7.25, 8);
    assert_float_equal(left.bend, 0.75, 0.002);
    assert_float_equal(left.flatten, 0.25, 0.002);
    assert_float_equal(left.x, -1, 0.002);
    assert_float_equal(texel_at(studio, 8, 8.25).z, 1, 0.002);
    assert_in_range(100 * texel_at(studio, 9.5, 8).bend, 20, 50);
    assert_true(texel_at(studio, 10.125, 8).bend == 0 && texel_at(studio, 8, 8.625).bend == 0);

    sward_stomps_clear(studio->stomps);
    source.rotation[1] = source.rotation[3] = 1;
    studio_stomp(studio, &source, 1, 0);
    assert_true(texel_at(studio, 8, 8.75).bend > 0.7F && texel_at(studio, 8.75, 8).bend == 0);
}

static void contact_bounds_come_from_the_collider_or_the_box(void **state)
{
    static const struct {
        sward_contact contact;
        sward_collider_shape shape;
        double stamped_x;
    } cases[] = {{SWARD_CONTACT_AUTOMATIC, SWARD_COLLIDER_SPHERE, 6},
                 {SWARD_CONTACT_AUTOMATIC, SWARD_COLLIDER_NONE, 2},
                 {SWARD_CONTACT_BOX, SWARD_COLLIDER_SPHERE, 2},
                 {SWARD_CONTACT_COLLIDER, SWARD_COLLIDER_SPHERE, 6},
                 {SWARD_CONTACT_COLLIDER, SWARD_COLLIDER_NONE, 0}};
    studio *studio = stomping_on(state, 8);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sward_stomp_source source = source_at(4, 4);
        source.contact = cases[i].contact;
        source.collider = (sward_collider){cases[i].shape, .centre = {2, 0, 0}, .size = {1}};
        source.box_centre[0] = -2;
        sward_stomps_clear(studio->stomps);
        assert_int_equal(studio_stomp(studio, &source, 1, 0).invalid, cases[i].stamped_x == 0);
        for (int x = 2; x <= 6; x += 2)
            assert_int_equal(texel_at(studio, x, 4).bend > 0.99F, x == cases[i].stamped_x);
    }
}

static void a_small_source_stays_strong_and_steady_on_a_large_terrain(void **state)
{
    studio *studio = stomping_on(state, 8000);
    sward_stomp_options options = sward_stomp_defaults();
    options.texel_m = 2;
    MUST(sward_stomps_configure(studio->stomps, &options, &error));
    sward_stomp_source source = source_at(0, 0);
    source.radii_m[0] = source.radii_m[1] = 0.1F;
    for (int step = 0; step < 12; step++) {
        const double x = 7000 + 0.37 * step, z = 61 + 0.23 * step;
        sward_stomps_clear(studio->stomps);
        stomp_at(studio, source, x, z);
        assert_true(texel_at(studio, x, z).bend > 0.9F && texel_at(studio, x + 6, z).bend == 0);
    }
}

static void a_capsule_clears_tips_and_leaves_the_rest_of_the_pose(void **state)
{
    studio *studio = *state;
    studio_set(studio, ENTITY_SURFACE, FIELD, "wind-speed", 0);
    studio_set(studio, ENTITY_SPECIES, MEADOW_GRASS, "height", 1);
    studio_stomp_with(studio, sward_stomp_defaults());
    sward_stomp_source source = source_at(4, 4);
    source.collider = (sward_collider){SWARD_COLLIDER_CAPSULE, .centre = {0, 1, 0}, .size = {1, 2}};
    source.bend = 0.125F;
    source.flatten = 0;
    studio->pass.parts = SWARD_PART_GRASS;
    studio->frame.fov_degrees = 6;
    studio_look(studio, (double[]){4, 10, 4}, (double[]){4, 0, 4});

    int tips_inside[2] = {0};
    for (int clears = 0; clears < 2; clears++) {
        source.tip_clearance = clears;
        studio_stomp(studio, &source, 1, 0);
        const float b = texel_at(studio, 4.125, 4).bend;
        assert_float_equal(fmodf(b, 2), 0.125, 0.02);
        assert_float_equal(floorf(b / 2) / 20, (clears ? 0.6F + 0.375F : 0), 0.05);
        raw_picture *metres = studio_shoot_raw(studio, SWARD_PASS_DEPTH);
        for (int row = 35; row < 85; row++)
            for (int column = 55; column < 105; column++)
                tips_inside[clears] += (*metres)[row][column][0] > 0 && (*metres)[row][column][0] < 9.3F;
    }
    assert_true(tips_inside[0] > 100);
    assert_true(tips_inside[1] < tips_inside[0] / 10);
    studio_stomp(studio, NULL, 0, 0);
    assert_float_equal(texel_at(studio, 4.125, 4).bend, 0.125, 0.002);
}

static void each_source_is_counted_as_accepted_or_by_why_it_was_not(void **state)
{
    studio *studio = stomping_on(state, 8);
    sward_stomp_options options = sward_stomp_defaults();
    options.most_sources = 2;
    MUST(sward_stomps_configure(studio->stomps, &options, &error));
    sward_stomp_source sources[10];
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        sources[i] = source_at(4, 4);
        sources[i].id = i;
    }
    sources[0].active = false;
    sources[1].position[0] = 8.4;
    sources[2].position[1] = 1.7; /* meadow grass can be painted up to 1.65 m */
    sources[3].position[1] = -1.9;
    sources[4].position[2] = NAN;
    sources[5].radii_m[0] = 0;
    sources[6].position[0] = 8.25;
    sources[7].position[0] = 1;
    sources[7].position[1] = 1.6;
    const sward_stomp_counters counted = studio_stomp(studio, sources, COUNT_OF(sources), 0);
    const sward_stomp_counters expected = {sizeof expected, 2, 1, 1, 1, 1, 2, 2, counted.tiles_awake, 0};
    assert_memory_equal(&counted, &expected, sizeof counted);
    assert_true(texel_at(studio, 8, 4).bend > 0.9F && texel_at(studio, 1, 4).bend > 0.9F);
    assert_true(texel_at(studio, 4, 4).bend == 0);
}

static void stacked_terrains_are_independent(void **state)
{
    studio *studio = *state;
    edit_put_flat_terrain(&studio->edit, UPPER, "upper", 4, 4);
    studio_set(studio, ENTITY_SURFACE, UPPER, "origin", 2, 3, 2);
    stomping_on(state, 8);
    sward_stomp_source sources[] = {source_at(3, 3), source_at(5, 5)};
    sources[1].id = 1;
    sources[1].position[1] = 3;
    assert_int_equal(studio_stomp(studio, sources, 2, 0).accepted, 2);
    assert_true(texel_on(studio, FIELD, 3, 3).bend > 0.9F && texel_on(studio, UPPER, 3, 3).bend == 0);
    assert_true(texel_on(studio, UPPER, 5, 5).bend > 0.9F && texel_on(studio, FIELD, 5, 5).bend == 0);

    edit_put_remove(&studio->edit, ENTITY_SURFACE, UPPER);
    studio_apply(studio);
    assert_int_equal(studio_stomp(studio, sources, 2, 0).above, 1);
    assert_true(texel_on(studio, UPPER, 5, 5).bend == 0);
}

static void a_sweep_joins_positions_unless_the_trail_is_broken(void **state)
{
    enum {
        JOINED,
        NO_SWEEP,
        TELEPORTED,
        TOO_FAR,
        LIFTED,
        MISSING,
        OTHER_SOURCE,
        CASES
    };
    studio *studio = stomping_on(state, 16);
    for (int each = 0; each < CASES; each++) {
        sward_stomp_source source = source_at(2, 4), lifted = source;
        lifted.position[1] = 5;
        sward_stomps_clear(studio->stomps);
        stomp_at(studio, source, 2, 4);
        if (each == LIFTED || each == MISSING)
            studio_stomp(studio, &lifted, each == LIFTED, 0);
        source.sweep = each != NO_SWEEP;
        source.teleported = each == TELEPORTED;
        source.id = each == OTHER_SOURCE;
        const double end = each == TOO_FAR ? 11 : 9;
        stomp_at(studio, source, end, 4);
        assert_true(texel_at(studio, end, 4).bend > 0.99F);
        for (int step = 0; step < 40; step++)
            assert_int_equal(texel_at(studio, 3 + step / 8.0, 4).bend > 0.99F, each == JOINED);
    }
}

static texel recovered_for(studio *studio, int seconds, int frames_per_s, double x)
{
    sward_stomps_clear(studio->stomps);
    sward_stomp_source source = source_at(2, 2);
    source.flatten = 1;
    stomp_at(studio, source, x, 2);
    for (int frame = 0; frame < seconds * frames_per_s; frame++)
        studio_stomp(studio, NULL, 0, 1.0 / frames_per_s);
    return texel_at(studio, x, 2);
}

static void recovery_is_exponential_and_the_same_at_30_and_240_frames_a_second(void **state)
{
    studio *studio = stomping_on(state, 8);
    const texel slow = recovered_for(studio, 4, 30, 2), fast = recovered_for(studio, 4, 240, 2);
    assert_true(slow.bend > 0.1F && slow.bend < 0.34F);
    assert_float_equal(slow.bend, fast.bend, 0.0005);
    assert_float_equal(slow.flatten, fast.flatten, 0.0005);
    assert_float_equal(powf(recovered_for(studio, 2, 1, 2).bend, 2), slow.bend, 0.001);

    float least = 1, most = 0;
    for (int step = 0; step < 40; step++) {
        const float factor = -logf(recovered_for(studio, 1, 1, 1 + step / 8.0).bend) / 0.55F;
        least = fminf(least, factor);
        most = fmaxf(most, factor);
    }
    assert_true(least > 0.495F && least < 0.56F && most > 0.89F && most < 0.955F);
}

static void bend_and_flatten_recover_separately_and_rate_0_keeps_the_marks(void **state)
{
    studio *studio = stomping_on(state, 8);
    sward_stomp_options options = sward_stomp_defaults();
    options.flatten_rate = 0;
    MUST(sward_stomps_configure(studio->stomps, &options, &error));
    const texel later = recovered_for(studio, 60, 1, 2);
    assert_true(later.bend == 0 && later.flatten == 1);
    sward_stomps_clear(studio->stomps);
    assert_true(texel_at(studio, 2, 2).flatten == 0);

    options.bend_rate = -1;
    assert_int_equal(sward_stomps_configure(studio->stomps, &options, NULL), SWARD_INVALID);
    assert_int_equal(sward_stomps_update(studio->stomps, NULL, 0, NAN, NULL), SWARD_INVALID);
}

static void grass_under_the_contact_bounds_is_held_while_the_source_stays(void **state)
{
    studio *studio = stomping_on(state, 16);
    sward_stomp_source cart = source_at(1, 4);
    cart.box_size[0] = 6;
    stomp_at(studio, cart, 1, 4);
    stomp_at(studio, cart, 8, 4);
    cart.position[0] = 8;
    for (int second = 0; second < 30; second++)
        studio_stomp(studio, &cart, 1, 1);
    assert_float_equal(texel_at(studio, 8, 4).bend, 1, 0.002);
    assert_float_equal(texel_at(studio, 5.5, 4).flatten, 0.6, 0.002);
    assert_true(texel_at(studio, 4.5, 4).bend == 0 && texel_at(studio, 10, 4).bend == 0);
    studio_stomp(studio, NULL, 0, 1);
    assert_true(texel_at(studio, 5.5, 4).bend < 0.8F);
}

static void recovery_is_the_same_after_a_source_has_stayed_for_hours(void **state)
{
    studio *studio = stomping_on(state, 8);
    const texel passed = recovered_for(studio, 1, 1, 2);
    const sward_stomp_source parked = source_at(2, 2);
    for (int half_hour = 0; half_hour < 40; half_hour++)
        studio_stomp(studio, &parked, 1, 1800);
    for (int frame = 0; frame < 120; frame++)
        studio_stomp(studio, &parked, 1, 1.0 / 240);
    studio_stomp(studio, NULL, 0, 1);
    assert_float_equal(texel_at(studio, 2, 2).bend, passed.bend, 0.005);
}

static void a_texel_keeps_its_first_direction_until_it_is_at_rest(void **state)
{
    studio *studio = stomping_on(state, 8);
    sward_stomp_source source = source_at(0, 0);
    source.sweep = false;
    stomp_at(studio, source, 1.75, 2);
    studio_stomp(studio, NULL, 0, 3);
    stomp_at(studio, source, 2.25, 2);
    assert_true(texel_at(studio, 2, 2).x > 0.99F && texel_at(studio, 2, 2).bend > 0.9F);

    studio_stomp(studio, NULL, 0, 14.5);
    const texel rest = texel_at(studio, 2, 2);
    assert_memory_equal(&rest, &(texel){0}, sizeof rest);
    stomp_at(studio, source, 2.25, 2);
    assert_true(texel_at(studio, 2, 2).x < -0.99F);

    /* What is held is not at rest, however long an idle editor waits between updates. */
    source.position[0] = 1.75;
    source.position[2] = 2;
    studio_stomp(studio, &source, 1, 60);
    assert_true(texel_at(studio, 2, 2).x < -0.99F);
}

static void only_tiles_that_are_not_at_rest_are_worked_on(void **state)
{
    studio *studio = stomping_on(state, 4000);
    sward_stomp_source source = source_at(2, 2);
    assert_int_equal(studio_stomp(studio, &source, 1, 0).tiles_awake, 1);
    assert_int_equal(studio_stomp(studio, NULL, 0, 10).tiles_awake, 1);
    for (int i = 0; i < 3; i++)
        studio_stomp(studio, NULL, 0, 5);
    assert_int_equal(studio_stomp(studio, NULL, 0, 0).tiles_awake, 0);
    assert_false(sward_stomps_map(studio->stomps, FIELD, NULL, &(sward_stomp_map){0}));

    /* Marks outlive the atlas's growing, until it is full and the oldest make room. */
    stomp_at(studio, source, 2, 2);
    source.radii_m[0] = source.radii_m[1] = 32;
    stomp_at(studio, source, 100, 100);
    assert_true(texel_at(studio, 2, 2).bend > 0.99F);
    sward_stomp_source crowd[14];
    for (size_t i = 0; i < COUNT_OF(crowd); i++) {
        crowd[i] = source;
        crowd[i].position[0] = crowd[i].position[2] = 200 + 100 * (double)i;
    }
    const sward_stomp_counters full = studio_stomp(studio, crowd, COUNT_OF(crowd), 0);
    assert_true(full.tiles_awake == 4096 && full.tiles_evicted > 0);
    assert_true(texel_at(studio, 2, 2).bend == 0 && texel_at(studio, 200, 200).bend > 0.99F);
}

static void a_host_supplies_its_own_stamp_shader_and_asks_which_is_in_use(void **state)
{
    static const char half_plane[] =
        "Press press(Stamp stamp, vec2 place) { return Press(step(stamp.to.x, place.x), vec2(0, -2)); }";
    studio *studio = stomping_on(state, 8);
    bool is_built_in;
    sward_error refusal;
    MUST(sward_stomps_set_shader(studio->stomps, half_plane, &error));
    assert_int_equal(sward_stomps_set_shader(studio->stomps, "nonsense", &refusal), SWARD_UNSUPPORTED);
    assert_non_null(strstr(refusal.message, "the stamp shader"));
    assert_string_equal(sward_stomps_shader(studio->stomps, &is_built_in), half_plane);
    assert_false(is_built_in);
    stomp_at(studio, source_at(0, 0), 2, 2);
    assert_true(texel_at(studio, 1.75, 2).bend == 0 && texel_at(studio, 2.25, 2).z == -1);
    assert_true(texel_at(studio, 3.5, 2).bend == 0);

    MUST(sward_stomps_set_shader(studio->stomps, NULL, &error));
    sward_stomps_shader(studio->stomps, &is_built_in);
    assert_true(is_built_in);
}

static void stomps_lower_the_grass_in_the_picture_and_are_no_edit(void **state)
{
    studio *studio = *state;
    const rect tips = {60, PICTURE_HEIGHT / 2 + 4, 100, PICTURE_HEIGHT};
    studio_look(studio, (double[]){4, 0, 12}, (double[]){4, 0, 0});
    studio_stomp_with(studio, sward_stomp_defaults());
    const level *level = studio->scene.level;
    const picture standing = studio_shoot_pass(studio, SWARD_PASS_DEPTH);
    sward_stomp_source source = source_at(4, 4);
    source.radii_m[0] = source.radii_m[1] = 20;
    int covered = pixels_covered(standing, tips);
    for (int flatten = 0; flatten < 2; flatten++) {
        source.flatten = (float)flatten;
        studio_stomp(studio, &source, 1, 0);
        const int lower = pixels_covered(studio_shoot(studio), tips);
        assert_true(lower < covered * 2 / 3);
        covered = lower;
    }
    assert_int_equal(studio->counters.bytes_uploaded, 0);
    assert_ptr_equal(studio->scene.level, level);
    studio_stomp(studio, NULL, 0, 20);
    assert_int_equal(pixels_apart(studio_shoot(studio), standing, 0), 0);
}

static void an_outline_is_the_bounds_and_the_ellipse(void **state)
{
    (void)state;
    sward_stomp_source source = source_at(10, 20);
    source.radii_m[1] = 2;
    double lines[SWARD_STOMP_OUTLINE_LINES][2][3];
    assert_true(sward_stomp_outline(&source, lines));
    for (int i = 0; i < SWARD_STOMP_OUTLINE_LINES; i++) {
        const double x = lines[i][1][0] - 10, y = lines[i][1][1], z = lines[i][1][2] - 20;
        const double off = i < 12 ? fabs(x) + fabs(y - 0.9) + fabs(z) - 1.5 : hypot(x / 0.6, z / 2) + y - 1;
        assert_true(fabs(off) < 1e-5);
    }
    source.contact = SWARD_CONTACT_COLLIDER;
    assert_false(sward_stomp_outline(&source, lines));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        studio_test(a_stamp_is_its_ellipse_at_once_however_large_the_collider),
        studio_test(contact_bounds_come_from_the_collider_or_the_box),
        studio_test(a_small_source_stays_strong_and_steady_on_a_large_terrain),
        studio_test(a_capsule_clears_tips_and_leaves_the_rest_of_the_pose),
        studio_test(each_source_is_counted_as_accepted_or_by_why_it_was_not),
        studio_test(stacked_terrains_are_independent),
        studio_test(a_sweep_joins_positions_unless_the_trail_is_broken),
        studio_test(recovery_is_exponential_and_the_same_at_30_and_240_frames_a_second),
        studio_test(bend_and_flatten_recover_separately_and_rate_0_keeps_the_marks),
        studio_test(grass_under_the_contact_bounds_is_held_while_the_source_stays),
        studio_test(recovery_is_the_same_after_a_source_has_stayed_for_hours),
        studio_test(a_texel_keeps_its_first_direction_until_it_is_at_rest),
        studio_test(only_tiles_that_are_not_at_rest_are_worked_on),
        studio_test(a_host_supplies_its_own_stamp_shader_and_asks_which_is_in_use),
        studio_test(stomps_lower_the_grass_in_the_picture_and_are_no_edit),
        cmocka_unit_test(an_outline_is_the_bounds_and_the_ellipse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
