/* The five passes show one and the same blade. */
#include "studio.h"

#include <epoxy/gl.h>
#include <math.h>
#include <string.h>

#define VOLUME 7

static void the_passes_agree_on_the_silhouette_under_wind_and_stomps(void **state)
{
    studio *studio = *state;
    studio_set(studio, ENTITY_SURFACE, FIELD, "density", 12);
    studio_set(studio, ENTITY_SURFACE, FIELD, "wind-speed", 9);
    studio_paint(studio, SWARD_CHANNEL_WIND, 2, 3, 5, 2);
    studio_paint(studio, SWARD_CHANNEL_DRYNESS, 1, 5, 4, 2);
    edit_put_create(&studio->edit, ENTITY_VOLUME, VOLUME, "");
    studio_set(studio, ENTITY_VOLUME, VOLUME, "size", 9, 9, 20);
    studio_set(studio, ENTITY_VOLUME, VOLUME, "wind-direction", 0, 1);
    studio_look(studio, (double[]){4, 1.5, 9}, (double[]){4, 0, 5});
    studio->pass.parts = SWARD_PART_GRASS;
    studio->frame.time_s = 2.5;
    const silhouette unstomped = studio_silhouette(studio, SWARD_PASS_DEPTH);

    studio_stomp_with(studio, sward_stomp_defaults());
    sward_stomp_source source = source_at(4, 6);
    source.collider = (sward_collider){SWARD_COLLIDER_CAPSULE, .centre = {0, 1, 0}, .size = {1, 2}};
    studio_stomp(studio, &source, 1, 0);
    const silhouette depth = studio_silhouette(studio, SWARD_PASS_DEPTH);
    assert_true(depth.count > 1500);
    assert_memory_not_equal(&depth, &unstomped, sizeof depth);

    studio_assert_passes_agree(studio, &depth);
}

/* One broad, flat blade, seen from the side through a long lens. */
static void grow_one_blade(studio *studio)
{
    studio_set(studio, ENTITY_SURFACE, FIELD, "density", 0.5);
    studio_set(studio, ENTITY_SPECIES, MEADOW_GRASS, "width", 0.2);
    studio_apply(studio);
    const chunk *first = scene_chunk(&studio->scene, (chunk_id){FIELD, 0});
    chunk *lone = chunk_copy(first);
    lone->runs[0].count = 1;
    lone->runs[0].blades[0] = (blade){.root = {2, 0, 2},
                                      .height = SWARD_HEIGHT_STEPS_PER_M,
                                      .width = SWARD_WIDTH_STEPS_PER_M / 5,
                                      .facing = 1 << 14};
    for (uint32_t number = 0; number < 4; number++)
        MUST(scene_set_chunk(&studio->scene, (chunk_id){FIELD, number}, number ? NULL : lone, 1, &error));
    studio->pass.parts = SWARD_PART_GRASS;
    studio->frame.fov_degrees = 8;
    studio_look(studio, (double[]){2, 0.5, 12}, (double[]){2, 0.5, 2});
}

static void motion_vectors_match_what_wind_stomps_and_the_camera_move(void **state)
{
    studio *studio = *state;
    studio_set(studio, ENTITY_SURFACE, FIELD, "wind-speed", 4);
    grow_one_blade(studio);
    silhouette before = studio_silhouette(studio, SWARD_PASS_DEPTH);
    studio->frame.time_s = 3;
    studio_assert_motion_is_traced(studio, &before);

    before = studio_silhouette(studio, SWARD_PASS_DEPTH);
    studio_look(studio, (double[]){2.4, 0.6, 12}, (double[]){2.2, 0.7, 2});
    studio_assert_motion_is_traced(studio, &before);

    studio_stomp_with(studio, sward_stomp_defaults());
    sward_stomp_source source = source_at(2.2, 2);
    source.bend = 0.5F;
    source.flatten = 0;
    before = studio_silhouette(studio, SWARD_PASS_DEPTH);
    studio_stomp(studio, &source, 1, 0.1);
    studio_assert_motion_is_traced(studio, &before);

    studio_stomp(studio, &source, 1, 0.1);
    const picture still = studio_shoot_pass(studio, SWARD_PASS_MOTION);
    studio->pass.parts = 0;
    assert_int_equal(pixels_apart(studio_shoot(studio), still, 1), 0);
}

static void the_ground_moves_with_the_camera_alone(void **state)
{
    studio *studio = *state;
    studio->pass.parts = SWARD_PART_GROUND;
    studio->frame.fov_degrees = 90;
    studio_look(studio, (double[]){4, 2, 4}, (double[]){4, 0, 4});
    assert_float_equal((*studio_shoot_raw(studio, SWARD_PASS_DEPTH))[60][80][0], 2, 0.001);
    studio_look(studio, (double[]){4, 2, 4.5}, (double[]){4, 0, 4.5});
    const float *moved = (*studio_shoot_raw(studio, SWARD_PASS_MOTION))[60][80];
    assert_float_equal(moved[0], 0, 1e-5);
    assert_float_equal(moved[1], 0.5 / 4, 1e-5);
}

/* Of the program that drew the grass last. */
static bool grass_reads(studio *studio, sward_pass_type type, const char *uniform)
{
    studio->pass = sward_pass_defaults(type);
    studio->pass.parts = SWARD_PART_GRASS;
    studio_shoot(studio);
    GLint program;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    return glGetUniformLocation((GLuint)program, uniform) >= 0;
}

static studio *leaving_its_program_bound(void **state)
{
    studio *studio = *state;
    sward_renderer_options options = sward_renderer_defaults();
    options.shadow_map_size = 0;
    options.restores_state = false;
    sward_renderer_destroy(studio->renderer);
    MUST(sward_renderer_create(&studio->scene, &options, &studio->renderer, &error));
    studio_set(studio, ENTITY_SURFACE, FIELD, "density", 1);
    return studio;
}

static void shaders_read_only_what_the_level_uses(void **state)
{
    static const char *const optional[] = {"dryness_map", "wind_map", "volumes", "stomp_pages"};
    studio *studio = leaving_its_program_bound(state);
    studio_paint(studio, SWARD_CHANNEL_HEIGHT, 2, 4, 4, 2);
    edit_put_create(&studio->edit, ENTITY_VOLUME, VOLUME, "");
    studio_set(studio, ENTITY_VOLUME, VOLUME, "at", 100, 0, 0);
    studio_set(studio, ENTITY_VOLUME, VOLUME, "wind", 0);
    studio_stomp_with(studio, sward_stomp_defaults());
    for (size_t i = 0; i < COUNT_OF(optional); i++)
        assert_false(grass_reads(studio, SWARD_PASS_FORWARD, optional[i]));

    studio_paint(studio, SWARD_CHANNEL_DRYNESS, 1, 4, 4, 2);
    assert_true(grass_reads(studio, SWARD_PASS_FORWARD, "dryness_map"));
    assert_false(grass_reads(studio, SWARD_PASS_FORWARD, "wind_map"));
    assert_false(grass_reads(studio, SWARD_PASS_NORMALS, "dryness_map"));
}

static void put_texel(studio *studio, sward_channel channel, int32_t x, int32_t z, uint8_t byte)
{
    *edit_put_texels(&studio->edit, FIELD, channel, (texel_rect){x, z, x + 1, z + 1}, SAMPLE_U8) = byte;
}

static void a_channel_is_no_longer_read_once_its_last_paint_is_gone(void **state)
{
    static const struct {
        sward_channel channel;
        uint8_t neutral;
        sward_pass_type pass;
        const char *sampler;
    } cases[] = {{SWARD_CHANNEL_DRYNESS, 0, SWARD_PASS_FORWARD, "dryness_map"},
                 {SWARD_CHANNEL_WIND, 128, SWARD_PASS_DEPTH, "wind_map"}};
    static const struct {
        int32_t x, z;
        bool paints, is_read_after;
    } steps[] = {{9, 3, true, true},     {63, 99, true, true}, {9, 3, false, true},
                 {63, 99, false, false}, {0, 0, true, true},   {0, 0, false, false}};
    studio *studio = leaving_its_program_bound(state);
    studio_set(studio, ENTITY_SURFACE, FIELD, "map-size", 64, 100);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (size_t step = 0; step < COUNT_OF(steps); step++) {
            put_texel(studio, cases[i].channel, steps[step].x, steps[step].z,
                      steps[step].paints ? 200 : cases[i].neutral);
            assert_int_equal(grass_reads(studio, cases[i].pass, cases[i].sampler), steps[step].is_read_after);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        studio_test(the_passes_agree_on_the_silhouette_under_wind_and_stomps),
        studio_test(motion_vectors_match_what_wind_stomps_and_the_camera_move),
        studio_test(the_ground_moves_with_the_camera_alone),
        studio_test(shaders_read_only_what_the_level_uses),
        studio_test(a_channel_is_no_longer_read_once_its_last_paint_is_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
