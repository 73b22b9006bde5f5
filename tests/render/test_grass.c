/* What plants look like. */
#include "studio.h"

#include <stdlib.h>

#define VOLUME 7
#define UPPER_HALF ((rect){0, PICTURE_HEIGHT / 2 + 1, PICTURE_WIDTH, PICTURE_HEIGHT})

/* From the level of the ground, so that all above the middle of the picture is plants against the sky. */
static void look_along_the_ground(studio *studio)
{
    studio_look(studio, (double[]){4, 0, 10}, (double[]){4, 0, 0});
}

static void add_volume(studio *studio, const char *influence, double value)
{
    edit_put_create(&studio->edit, ENTITY_VOLUME, VOLUME, "");
    studio_set(studio, ENTITY_VOLUME, VOLUME, "at", 4, 0, 4);
    studio_set(studio, ENTITY_VOLUME, VOLUME, "size", 20, 20, 20);
    studio_set(studio, ENTITY_VOLUME, VOLUME, "mode", MODE_OVERRIDE);
    studio_set(studio, ENTITY_VOLUME, VOLUME, influence, value);
}

static int pixels_moved_in_a_second(studio *studio)
{
    const picture before = studio_shoot(studio);
    studio->frame.time_s += 1;
    return pixels_apart(before, studio_shoot(studio), 0);
}

static void wind_moves_blades_in_every_pass(void **state)
{
    studio *studio = *state;
    for (sward_pass_type pass = SWARD_PASS_FORWARD; pass <= SWARD_PASS_NORMALS; pass++) {
        studio->pass = sward_pass_defaults(pass);
        assert_true(pixels_moved_in_a_second(studio) > 100);
    }
}

static void wind_response_0_stills_blades(void **state)
{
    studio *studio = *state;
    studio_fill(studio, SWARD_CHANNEL_WIND, 0);
    assert_int_equal(pixels_moved_in_a_second(studio), 0);

    studio_fill(studio, SWARD_CHANNEL_WIND, 2);
    assert_true(pixels_moved_in_a_second(studio) > 100);
    add_volume(studio, "wind", 0);
    assert_int_equal(pixels_moved_in_a_second(studio), 0);
}

/* Straight down on the air beside the field, which only tips blown that way reach. */
static int tips_beside(studio *studio, double x, double z)
{
    studio_set(studio, ENTITY_SPECIES, MEADOW_GRASS, "height", 3);
    studio_set(studio, ENTITY_SURFACE, FIELD, "wind-speed", 40);
    studio->frame.fov_degrees = 4;
    studio_look(studio, (double[]){x, 20, z}, (double[]){x, 0, z});
    return pixels_covered(studio_shoot_pass(studio, SWARD_PASS_DEPTH), WHOLE_PICTURE);
}

static void a_volume_turns_the_wind(void **state)
{
    studio *studio = *state;
    studio_set(studio, ENTITY_SURFACE, FIELD, "wind-direction", -1, 0);
    assert_true(tips_beside(studio, -2.5, 4) > 1000);
    assert_int_equal(tips_beside(studio, 4, -2.5), 0);

    add_volume(studio, "wind-direction", 5);
    studio_set(studio, ENTITY_VOLUME, VOLUME, "wind", 2);
    studio_set(studio, ENTITY_VOLUME, VOLUME, "rotate", 0, 90, 0);
    assert_int_equal(tips_beside(studio, -2.5, 4), 0);
    assert_true(tips_beside(studio, 4, -2.5) > 200);
}

static void dry_blades_are_paler(void **state)
{
    studio *studio = *state;
    const rect blades = {40, PICTURE_HEIGHT / 2 + 1, 120, PICTURE_HEIGHT / 2 + 4};
    look_along_the_ground(studio);
    const picture living = studio_shoot(studio);
    assert_true(mean_of(living, blades, GREEN) > mean_of(living, blades, RED));

    studio_fill(studio, SWARD_CHANNEL_DRYNESS, 1);
    const picture painted = studio_shoot(studio);
    assert_true(mean_of(painted, blades, RED) > mean_of(painted, blades, GREEN));
    assert_true(mean_of(painted, blades, GREEN) > mean_of(living, blades, GREEN) + 20);

    studio_fill(studio, SWARD_CHANNEL_DRYNESS, 0);
    add_volume(studio, "dryness", 1);
    assert_true(abs(mean_of(studio_shoot(studio), blades, RED) - mean_of(painted, blades, RED)) <= 1);
}

static void tips_just_outside_the_view_are_drawn(void **state)
{
    studio *studio = *state;
    studio_set(studio, ENTITY_SURFACE, FIELD, "wind-direction", 1, 0);
    assert_true(tips_beside(studio, FIELD_M + 2.5, 4) > 1000);
}

static void chunks_out_of_view_are_culled(void **state)
{
    studio *studio = *state;
    studio_shoot_pass(studio, SWARD_PASS_DEPTH);
    assert_int_equal(studio->counters.chunks_drawn, 4);
    assert_int_equal(studio->counters.blades_drawn, studio->scene.blade_count);

    studio_look(studio, (double[]){4, 2, 2}, (double[]){4, 2, -10});
    studio_shoot(studio);
    assert_int_equal(studio->counters.chunks_considered, 4);
    assert_int_equal(studio->counters.chunks_drawn, 2);
    assert_int_equal(studio->counters.blades_considered, studio->scene.blade_count);
}

static void thinned_grass_keeps_its_coverage(void **state)
{
    studio *studio = *state;
    const rect field = {30, 10, 130, 110};
    studio->frame.fov_degrees = 15;
    studio_look(studio, (double[]){4, 30, 4}, (double[]){4, 0, 4});
    studio_set(studio, ENTITY_SURFACE, FIELD, "detail-distance", 100);
    const picture full = studio_shoot_pass(studio, SWARD_PASS_NORMALS);
    studio_set(studio, ENTITY_SURFACE, FIELD, "detail-distance", 8);
    const picture thinned = studio_shoot(studio);
    assert_true(studio->counters.blades_drawn < studio->scene.blade_count / 3);

    /* The ground's normal is pure green, so what is missing from that measures the blades over it. */
    const int full_cover = 255 - mean_of(full, field, GREEN);
    assert_true(full_cover > 5);
    assert_in_range(255 - mean_of(thinned, field, GREEN), full_cover * 8 / 10, full_cover * 12 / 10);
}

static float steep_slope(int32_t x, int32_t z)
{
    (void)z;
    return 1.5F * FIELD_M * (float)x;
}

static void no_blade_is_buried_in_a_slope(void **state)
{
    studio *studio = *state;
    studio_shape(studio, 2, 2, steep_slope);
    studio_set(studio, ENTITY_SPECIES, MEADOW_GRASS, "width", 0.01);
    studio_set(studio, ENTITY_SURFACE, FIELD, "wind-direction", 1, 0);
    studio_set(studio, ENTITY_SURFACE, FIELD, "wind-speed", 40);
    studio_fill(studio, SWARD_CHANNEL_DRYNESS, 1);
    studio_look(studio, (double[]){7, 4, 4}, (double[]){4, 6, 4});
    const picture from_beneath = studio_shoot_pass(studio, SWARD_PASS_NORMALS);

    studio_set(studio, ENTITY_SURFACE, FIELD, "density", 0);
    assert_in_range(pixels_apart(studio_shoot(studio), from_beneath, 8), 0, 100);
}

static void blades_cast_shadows(void **state)
{
    studio *studio = *state;
    studio_set(studio, ENTITY_WORLD, WORLD_ID, "sun-azimuth", 0);
    studio_set(studio, ENTITY_WORLD, WORLD_ID, "sun-elevation", 30);
    studio_set(studio, ENTITY_SPECIES, MEADOW_GRASS, "height", 2);
    studio_set(studio, ENTITY_SURFACE, FIELD, "wind-speed", 0);
    studio_fill(studio, SWARD_CHANNEL_DENSITY, 0);
    studio_look(studio, (double[]){3, 2, 4}, (double[]){3, 0, 4});
    const int sunny = mean_of(studio_shoot(studio), MIDDLE_OF_PICTURE, RED);

    studio_paint(studio, SWARD_CHANNEL_DENSITY, 1, 6, 4, 2);
    assert_true(mean_of(studio_shoot(studio), MIDDLE_OF_PICTURE, RED) < sunny - 20);
}

static void each_form_draws_its_own_shape(void **state)
{
    studio *studio = *state;
    look_along_the_ground(studio);
    studio_set(studio, ENTITY_SURFACE, FIELD, "density", 8);
    studio_set(studio, ENTITY_SPECIES, MEADOW_GRASS, "width", 0.15);
    studio_set(studio, ENTITY_SPECIES, MEADOW_GRASS, "bloom-colour", 1, 0, 0);
    for (plant_form form = FORM_BLADE; form < FORM_MESH; form++) {
        const picture other = studio_shoot_pass(studio, SWARD_PASS_DEPTH);
        studio_set(studio, ENTITY_SPECIES, MEADOW_GRASS, "form", (form + 1) % FORM_MESH);
        assert_true(pixels_covered(other, UPPER_HALF) > 500);
        assert_true(pixels_apart(studio_shoot(studio), other, 20) > 200);

        const bool blooms = form + 1 == FORM_FLOWER || form + 1 == FORM_REED;
        assert_int_equal(pixels_of_hue(studio_shoot_pass(studio, SWARD_PASS_FORWARD), RED) > 10, blooms);
    }
}

/* An upright card, whose texture is red below and `top_alpha` above. */
static void attach_card(studio *studio, uint8_t top_alpha)
{
    static const struct {
        uint32_t vertex_count, triangle_count;
        plant_vertex vertices[4];
        uint16_t indices[6];
    } card = {4,
              2,
              {{{-0.3F, 0, 0}, {0, 0, 1}, {0, 1}},
               {{0.3F, 0, 0}, {0, 0, 1}, {1, 1}},
               {{-0.3F, 1, 0}, {0, 0, 1}, {0, 0}},
               {{0.3F, 1, 0}, {0, 0, 1}, {1, 0}}},
              {0, 1, 2, 2, 1, 3}};
    const uint8_t texture[] = {1, 0, 0, 0, 2, 0, 0, 0, 255, 0, 0, top_alpha, 255, 0, 0, 255};
    edit_put_attach(&studio->edit, ENTITY_SPECIES, MEADOW_GRASS, SPECIES_MESH,
                    (span){(const uint8_t *)&card, sizeof card});
    edit_put_attach(&studio->edit, ENTITY_SPECIES, MEADOW_GRASS, SPECIES_TEXTURE,
                    (span){texture, sizeof texture});
    studio_set(studio, ENTITY_SPECIES, MEADOW_GRASS, "form", FORM_MESH);
}

static void a_mesh_draws_with_its_texture_cut_out(void **state)
{
    studio *studio = *state;
    look_along_the_ground(studio);
    studio_set(studio, ENTITY_SURFACE, FIELD, "density", 4);
    attach_card(studio, 255);
    assert_true(pixels_of_hue(studio_shoot(studio), RED) > 500);
    assert_true(pixels_moved_in_a_second(studio) > 100);
    const int whole = pixels_covered(studio_shoot_pass(studio, SWARD_PASS_DEPTH), UPPER_HALF);

    attach_card(studio, 0);
    assert_in_range(pixels_covered(studio_shoot(studio), UPPER_HALF), whole / 3, whole * 9 / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        studio_test(wind_moves_blades_in_every_pass),
        studio_test(wind_response_0_stills_blades),
        studio_test(a_volume_turns_the_wind),
        studio_test(dry_blades_are_paler),
        studio_test(tips_just_outside_the_view_are_drawn),
        studio_test(chunks_out_of_view_are_culled),
        studio_test(thinned_grass_keeps_its_coverage),
        studio_test(no_blade_is_buried_in_a_slope),
        studio_test(blades_cast_shadows),
        studio_test(each_form_draws_its_own_shape),
        studio_test(a_mesh_draws_with_its_texture_cut_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
