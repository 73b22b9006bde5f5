/* The sway of enriched ground and its grass. */
#include "yard.h"

#include <string.h>

static void start_the_beat(studio *studio, double beat)
{
    studio_set(studio, ENTITY_SURFACE, YARD, "wind-speed", 0);
    studio_set(studio, ENTITY_SURFACE, YARD, "wind-direction", 1, 1);
    studio->frame.beat_strength = 1;
    studio->frame.beat = beat;
}

static void the_beat_moves_only_what_is_enriched(void **state)
{
    studio *studio = *state;
    start_the_beat(studio, 0);
    edit_put_flat_terrain(&studio->edit, FIELD, "field", FIELD_M, FIELD_M);
    studio_set(studio, ENTITY_SURFACE, FIELD, "wind-speed", 0);
    studio_set(studio, ENTITY_SURFACE, FIELD, "origin", 0.5, 0, -4);
    yard_paint(studio, SWARD_CHANNEL_DENSITY, 1, ON_THE_LEFT, 0.8F);
    for (int i = 0; i < 2; i++) {
        studio->pass.parts = i ? SWARD_PART_MESHES : SWARD_PART_GRASS;
        studio_shoot_raw(studio, SWARD_PASS_MOTION);
        studio->frame.beat += 0.7;
        studio_shoot_raw(studio, SWARD_PASS_MOTION);
        assert_true(studio_pixels_moved(studio, LEFT) > 100);
        assert_int_equal(studio_pixels_moved(studio, (rect){95, 0, PICTURE_WIDTH, PICTURE_HEIGHT}), 0);
    }
    studio->frame.beat_strength = 1.5;
    assert_int_equal(sward_renderer_begin(studio->renderer, &studio->frame, NULL), SWARD_INVALID);
}

static void motion_vectors_match_what_the_beat_moves(void **state)
{
    studio *studio = *state;
    start_the_beat(studio, 0);
    buffer tile = {0};
    put_panel_geometry(&tile, &(panel){{-0.1, 1.4, 0}, {0.2, 0, 0}, {0, 0.2, 0}, 1}, 1, 0.05);
    yard_put_mesh(studio, WALL, &tile);
    yard_fill(studio, SWARD_CHANNEL_DENSITY, 1);
    studio->frame.fov_degrees = 14;
    for (int i = 0; i < 2; i++) {
        studio->pass.parts = i ? SWARD_PART_GRASS : SWARD_PART_MESHES;
        studio_set(studio, ENTITY_SPECIES, MEADOW_GRASS, "width", 0.15);
        const silhouette before = studio_silhouette(studio, SWARD_PASS_DEPTH);
        studio->frame.beat += i ? 0.3 : 0.6;
        studio_assert_motion_is_traced(studio, &before);
    }
}

static void the_beat_opens_no_crack_between_charts(void **state)
{
    studio *studio = *state;
    start_the_beat(studio, 0);
    yard_paint(studio, SWARD_CHANNEL_DENSITY, 1, (double[]){-0.5, 1.5, 0}, 0.52F);
    studio_look(studio, (double[]){0, 1.5, 2}, (double[]){0, 1.5, 0});
    studio->frame.fov_degrees = 20;
    studio->pass.parts = SWARD_PART_MESHES;
    for (int beat = 0; beat < 2; beat++) {
        studio->frame.beat = beat;
        assert_int_equal(studio_silhouette(studio, SWARD_PASS_DEPTH).count, PICTURE_WIDTH * PICTURE_HEIGHT);
    }
}

/* Blades that lie on the wall, as short as a coat of paint, show wherever their roots have gone. */
static void roots_stay_on_the_ground_that_the_beat_moves(void **state)
{
    studio *studio = *state;
    start_the_beat(studio, 0);
    studio_set(studio, ENTITY_SURFACE, YARD, "wind-direction", 0, 1);
    studio_set(studio, ENTITY_SURFACE, YARD, "upright", 1);
    studio_set(studio, ENTITY_SURFACE, YARD, "density", 4000);
    studio_set(studio, ENTITY_SPECIES, MEADOW_GRASS, "height", 0.02);
    yard_paint(studio, SWARD_CHANNEL_DENSITY, 1, (double[]){0.1, 1.6, 0}, 0.5F);
    studio_look(studio, (double[]){0, 1.5, 1.5}, (double[]){0, 1.5, 0});
    static raw_picture ground;
    for (int beat = 0; beat < 2; beat++) {
        studio->frame.beat = beat;
        studio->pass.parts = SWARD_PART_MESHES;
        memcpy(ground, studio_shoot_raw(studio, SWARD_PASS_DEPTH), sizeof ground);
        assert_float_equal(ground[70][90][0], (beat ? 1.58F : 1.42F), 0.03);
        studio->pass.parts = SWARD_PART_GRASS;
        assert_true(studio_silhouette(studio, SWARD_PASS_DEPTH).count > 300);
        for (int row = 0; row < PICTURE_HEIGHT; row++)
            for (int column = 0; column < PICTURE_WIDTH; column++)
                if (studio->raw[row][column][0] > 0)
                    assert_float_equal(studio->raw[row][column][0], ground[row][column][0], 0.03);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        yard_test(the_beat_moves_only_what_is_enriched),
        yard_test(motion_vectors_match_what_the_beat_moves),
        yard_test(the_beat_opens_no_crack_between_charts),
        yard_test(roots_stay_on_the_ground_that_the_beat_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
