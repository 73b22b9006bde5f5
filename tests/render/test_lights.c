/* The host's lights, and its shadow maps. */
#include "studio.h"

#include <epoxy/gl.h>
#include <math.h>

#define SIZE sizeof(sward_light)
#define LEFT ((rect){30, 45, 50, 75})
#define RIGHT ((rect){110, 45, 130, 75})

/* From above, at night, with 3 m of the field across a third of the picture. */
static void light_with(studio *studio, const sward_light *lights, uint32_t count)
{
    studio_set(studio, ENTITY_WORLD, WORLD_ID, "sun-elevation", -10);
    studio_look(studio, (double[]){4, 7, 4}, (double[]){4, 0, 4});
    studio->frame.lights = lights;
    studio->frame.light_count = count;
}

static void a_point_light_lights_grass_and_ground_within_its_range(void **state)
{
    studio *studio = *state;
    const sward_light lamp = {SIZE, SWARD_LIGHT_POINT, {4, 0, 0}, {2, 1.2, 4}, .range_m = 2.5F};
    light_with(studio, &lamp, 0);
    for (uint32_t part = SWARD_PART_GRASS; part <= SWARD_PART_GROUND; part++) {
        studio->pass.parts = part;
        studio->frame.light_count = 0;
        const picture dark = studio_shoot(studio);
        studio->frame.light_count = 1;
        const picture lit = studio_shoot(studio);
        assert_true(mean_of(lit, LEFT, RED) > mean_of(dark, LEFT, RED) + 25);
        assert_int_equal(mean_of(lit, RIGHT, RED), mean_of(dark, RIGHT, RED));
    }
}

static void a_spot_light_lights_its_cone_alone(void **state)
{
    studio *studio = *state;
    sward_light spot = {SIZE, SWARD_LIGHT_SPOT, {30, 30, 30}, {4, 4, 4}, {-1, -2, 0}, 20, 8, 12, NULL};
    light_with(studio, &spot, 1);
    const picture leftward = studio_shoot(studio);
    spot.direction[0] = 1;
    const picture rightward = studio_shoot(studio);
    assert_true(mean_of(leftward, LEFT, GREEN) > mean_of(leftward, RIGHT, GREEN) + 60);
    assert_true(mean_of(rightward, RIGHT, GREEN) > mean_of(rightward, LEFT, GREEN) + 60);
}

static void a_directional_light_takes_the_suns_place_and_a_second_adds(void **state)
{
    studio *studio = *state;
    const sward_light lights[] = {{SIZE, SWARD_LIGHT_DIRECTIONAL, {0, 0, 0}, .direction = {0, -1, 0.3F}},
                                  {SIZE, SWARD_LIGHT_DIRECTIONAL, {3, 0, 0}, .direction = {0, -1, 0}}};
    studio->frame.lights = lights;
    const picture sunny = studio_shoot(studio);
    studio->frame.light_count = 1;
    const picture sunless = studio_shoot(studio);
    assert_true(mean_of(sunless, MIDDLE_OF_PICTURE, GREEN) < mean_of(sunny, MIDDLE_OF_PICTURE, GREEN) - 20);
    studio->frame.light_count = 2;
    assert_true(mean_of(studio_shoot(studio), MIDDLE_OF_PICTURE, RED) >
                mean_of(sunless, MIDDLE_OF_PICTURE, RED) + 40);
}

#define MAP_SIZE 256

/* The host's map has a roof of its own over the left half of the field, and the grass's shadow pass. */
static GLuint draw_hosts_map(studio *studio, const float to_clip[16])
{
    GLint canvas;
    GLuint map, framebuffer;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &canvas);
    glGenTextures(1, &map);
    glBindTexture(GL_TEXTURE_2D, map);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_DEPTH_COMPONENT24, MAP_SIZE, MAP_SIZE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, map, 0);
    glClearBufferfv(GL_DEPTH, 0, &(GLfloat){1});
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, MAP_SIZE / 2, MAP_SIZE);
    glClearBufferfv(GL_DEPTH, 0, &(GLfloat){0.1F});
    glDisable(GL_SCISSOR_TEST);

    sward_pass pass = sward_pass_defaults(SWARD_PASS_SHADOW);
    pass.to_clip = to_clip;
    pass.fills_frame = false;
    glViewport(0, 0, MAP_SIZE, MAP_SIZE);
    MUST(sward_renderer_draw(studio->renderer, &pass, &error));
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)canvas);
    return map;
}

static void grass_casts_into_the_hosts_map_and_is_shaded_by_it(void **state)
{
    /* Straight down from the eye, 10 m across and 10 m deep. */
    static const float to_clip[16] = {[0] = 0.2F, [6] = -0.2F, [9] = 0.2F, [14] = -1, [15] = 1};
    static const float to_map[16] = {[0] = 0.1F, [6] = -0.1F, [9] = 0.1F, [12] = 0.5F, [13] = 0.5F, [15] = 1};
    studio *studio = *state;
    sward_light spot = {SIZE, SWARD_LIGHT_SPOT, {200, 200, 200}, {4, 9, 4}, {0, -1, 0}, 30, 40, 50, NULL};
    light_with(studio, &spot, 1);
    studio->pass.parts = SWARD_PART_GROUND;
    const picture open_ground = studio_shoot(studio);
    studio->frame.shadow_map = draw_hosts_map(studio, to_clip);
    spot.to_shadow_map = to_map;
    const picture ground = studio_shoot(studio);
    assert_in_range(mean_of(ground, RIGHT, GREEN), 40, mean_of(open_ground, RIGHT, GREEN) - 10);

    studio->pass.parts = SWARD_PART_GRASS;
    for (int i = 0; i < 2; i++, spot = (sward_light){SIZE, .colour = {2, 2, 2}, .direction = {0, -1, 0},
                                                           .to_shadow_map = to_map}) {
        const picture grass = studio_shoot(studio);
        assert_true(mean_of(grass, RIGHT, GREEN) > mean_of(grass, LEFT, GREEN) + 15);
    }
}

static void a_light_that_makes_no_sense_is_refused_by_number(void **state)
{
    static const sward_light lights[SWARD_MOST_LIGHTS + 1] = {
        {SIZE, SWARD_LIGHT_POINT, .range_m = 0},
        {SIZE, SWARD_LIGHT_DIRECTIONAL, .colour = {1, 1, 1}},
        {SIZE, SWARD_LIGHT_SPOT, .direction = {1}, .range_m = 1, .inner_degrees = 9, .outer_degrees = 8},
        {SIZE, SWARD_LIGHT_POINT, .colour = {NAN}, .range_m = 1},
    };
    studio *studio = *state;
    sward_error error;
    for (int i = 0; i < 4; i++) {
        light_with(studio, &lights[i], 1);
        assert_int_equal(sward_renderer_begin(studio->renderer, &studio->frame, &error), SWARD_INVALID);
        assert_memory_equal(error.message, "light 0 needs", 13);
    }
    light_with(studio, lights, COUNT_OF(lights));
    assert_int_equal(sward_renderer_begin(studio->renderer, &studio->frame, NULL), SWARD_TOO_LARGE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        studio_test(a_point_light_lights_grass_and_ground_within_its_range),
        studio_test(a_spot_light_lights_its_cone_alone),
        studio_test(a_directional_light_takes_the_suns_place_and_a_second_adds),
        studio_test(grass_casts_into_the_hosts_map_and_is_shaded_by_it),
        studio_test(a_light_that_makes_no_sense_is_refused_by_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
