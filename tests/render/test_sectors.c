/* The meshes of sectors, their two looks, and their grass. */
#include "sward/sector.h"
#include "yard.h"

#include <math.h>

#define HUT 22
#define COPY 23
#define VOLUME 30

static void the_passes_agree_on_a_sectors_silhouette(void **state)
{
    studio *studio = *state;
    yard_put_hut(studio, WALL);
    studio_set(studio, ENTITY_MESH, WALL, "rotate", 10, 30, 0);
    studio_set(studio, ENTITY_SURFACE, YARD, "density", 40);
    studio_set(studio, ENTITY_SURFACE, YARD, "wind-speed", 9);
    studio_look(studio, (double[]){4, 2.5, 8}, (double[]){0, 1.5, 1});
    studio->pass.parts = SWARD_PART_GRASS | SWARD_PART_MESHES;
    const silhouette barren = studio_silhouette(studio, SWARD_PASS_DEPTH);

    yard_fill(studio, SWARD_CHANNEL_DENSITY, 1);
    yard_paint(studio, SWARD_CHANNEL_WIND, 2, (double[]){2, 2, 1}, 2);
    studio->frame.time_s = 2.5;
    studio->frame.beat = 0.3;
    studio->frame.beat_strength = 1;
    const silhouette depth = studio_silhouette(studio, SWARD_PASS_DEPTH);
    assert_in_range(barren.count, 800, 8000);
    assert_in_range(depth.count - barren.count, 200, 2000);
    studio_assert_passes_agree(studio, &depth);
}

static void each_kind_of_light_lights_wall_grass_from_its_own_side(void **state)
{
    studio *studio = *state;
    yard_fill(studio, SWARD_CHANNEL_DENSITY, 1);
    studio_set(studio, ENTITY_WORLD, WORLD_ID, "sun-elevation", -10);
    sward_light lights[2] = {sward_light_defaults(SWARD_LIGHT_DIRECTIONAL)};
    lights[0].colour[0] = lights[0].colour[1] = lights[0].colour[2] = 0;
    studio->frame.lights = lights;
    studio->frame.light_count = 2;
    for (sward_light_type type = SWARD_LIGHT_DIRECTIONAL; type <= SWARD_LIGHT_SPOT; type++) {
        for (int i = 0; i < 2; i++) {
            studio->pass.parts = i ? SWARD_PART_MESHES : SWARD_PART_GRASS;
            lights[1] =
                (sward_light){sizeof *lights, type, {9, 0, 0}, {0, 1.5, -2}, {0, 0, 1}, 9, 30, 40, NULL};
            const int from_behind = mean_of(studio_shoot(studio), MIDDLE_OF_PICTURE, RED);
            lights[1].position[2] = 2;
            lights[1].direction[2] = -1;
            assert_true(mean_of(studio_shoot(studio), MIDDLE_OF_PICTURE, RED) > from_behind + 25);
        }
    }
}

static void meshes_shade_terrains_grass_and_each_other(void **state)
{
    studio *studio = *state;
    edit_put_flat_terrain(&studio->edit, FIELD, "field", FIELD_M, FIELD_M);
    studio_set(studio, ENTITY_SURFACE, FIELD, "origin", -4, 0, -4);
    studio_set(studio, ENTITY_WORLD, WORLD_ID, "sun-azimuth", 90);
    studio_set(studio, ENTITY_WORLD, WORLD_ID, "sun-elevation", 40);
    studio_set(studio, ENTITY_MESH, WALL, "at", -2, 0, 2);
    yard_put_hut(studio, HUT);
    studio_set(studio, ENTITY_MESH, HUT, "rotate", -90, 0, 0);
    studio_set(studio, ENTITY_MESH, HUT, "at", 0, -90, 0);
    buffer floor = {0};
    put_panel_geometry(&floor, &(panel){{-4, 0.01, -4}, {0, 0, 8}, {8, 0, 0}, 1}, 1, 0.25);
    yard_put_mesh(studio, COPY, &floor);
    studio_look(studio, (double[]){0, 5, 0}, (double[]){0, 0, 0});
    static const uint32_t parts[] = {SWARD_PART_GRASS, SWARD_PART_GROUND, SWARD_PART_MESHES};
    for (size_t i = 0; i < 2 * COUNT_OF(parts); i++) {
        /* The hut, far below, calls for the map that follows the eye. */
        if (i == COUNT_OF(parts))
            edit_put_remove(&studio->edit, ENTITY_MESH, HUT);
        studio->pass.parts = parts[i % COUNT_OF(parts)];
        const picture shot = studio_shoot(studio);
        assert_true(mean_of(shot, LEFT, GREEN) < mean_of(shot, RIGHT, GREEN) - 8);
    }
}

static void show_looks_alone(studio *studio)
{
    studio_set(studio, ENTITY_SURFACE, YARD, "density", 0);
    studio->pass.parts = SWARD_PART_MESHES;
}

static bool is_mostly(picture shot, rect within, int channel)
{
    const int own = mean_of(shot, within, channel);
    return own > mean_of(shot, within, (channel + 1) % 3) + 15 &&
           own > mean_of(shot, within, (channel + 2) % 3) + 15;
}

static void the_looks_blend_by_the_mask(void **state)
{
    studio *studio = *state;
    show_looks_alone(studio);
    const picture barren = studio_shoot(studio);
    yard_paint(studio, SWARD_CHANNEL_DENSITY, 1, ON_THE_LEFT, 1);
    picture shot = studio_shoot(studio);
    assert_true(is_mostly(shot, LEFT, GREEN));
    assert_int_equal(mean_of(shot, RIGHT, RED), mean_of(barren, RIGHT, RED));

    studio_set(studio, ENTITY_MESH, WALL, "barren-colour", 0.8, 0, 0);
    studio_set(studio, ENTITY_MESH, WALL, "enriched-colour", 0, 0, 0.8);
    shot = studio_shoot(studio);
    assert_true(is_mostly(shot, LEFT, BLUE) && is_mostly(shot, RIGHT, RED));

    int enriched = 0;
    for (int step = 0; step <= 4; step++) {
        yard_fill(studio, SWARD_CHANNEL_DENSITY, 0.15F * (float)step);
        const int more = pixels_of_hue(studio_shoot(studio), BLUE);
        assert_true(step == 0 ? more == 0 : more >= enriched + (step > 1));
        enriched = more;
    }
    yard_fill(studio, SWARD_CHANNEL_DRYNESS, 1);
    assert_int_equal(pixels_of_hue(studio_shoot(studio), BLUE), 0);
    studio_set(studio, ENTITY_MESH, WALL, "paintable", 0);
    assert_true(is_mostly(studio_shoot(studio), LEFT, RED));
}

/* The same wall as one chart is the reference. */
static void no_seam_shows_between_charts(void **state)
{
    studio *studio = *state;
    show_looks_alone(studio);
    studio_look(studio, (double[]){0.3, 1.5, 1}, (double[]){0, 1.5, 0});
    studio_set(studio, ENTITY_MESH, WALL, "enriched-colour", 0.3, 0.3, 0.8);
    picture shots[2];
    for (int i = 0; i < 2; i++) {
        sward_brush brush = brush_for(SWARD_CHANNEL_DENSITY, 1, 1.6F);
        brush.hardness = 0;
        put_spheres(&studio->edit, YARD, 1, brush, (double[]){0.2, 2.4, 0}, 1, true);
        shots[i] = studio_shoot(studio);
        buffer whole = {0};
        put_panel_geometry(&whole, &(panel){{-2, 0, 0}, {4, 0, 0}, {0, 3, 0}, 1}, 1, 0.11);
        yard_put_mesh(studio, WALL, &whole);
    }
    assert_in_range(pixels_of_hue(shots[0], BLUE), 3000, 16000);
    assert_int_equal(pixels_apart(shots[0], shots[1], 20), 0);
}

static void images_are_laid_on_by_uvs_or_by_the_worlds_axes(void **state)
{
    static const uint8_t stripes[][4] = {
        {255, 0, 0, 255}, {255, 0, 0, 255}, {0, 0, 255, 255}, {0, 0, 255, 255}};
    studio *studio = *state;
    show_looks_alone(studio);
    yard_put_image(studio, WALL, MESH_BARREN, stripes, 4);
    picture shot = studio_shoot(studio);
    assert_true(is_mostly(shot, (rect){28, 45, 45, 75}, RED) &&
                is_mostly(shot, (rect){58, 45, 75, 75}, BLUE));

    studio_set(studio, ENTITY_MESH, WALL, "texture-size", 4);
    shot = studio_shoot(studio);
    assert_true(is_mostly(shot, LEFT, BLUE) && is_mostly(shot, RIGHT, RED));

    yard_put_image(studio, WALL, MESH_ENRICHED, (const uint8_t[][4]){{255, 0, 0, 255}}, 1);
    yard_paint(studio, SWARD_CHANNEL_DENSITY, 1, ON_THE_LEFT, 1);
    assert_true(is_mostly(studio_shoot(studio), LEFT, RED));
}

static void no_blade_shows_through_its_own_surface(void **state)
{
    studio *studio = *state;
    yard_fill(studio, SWARD_CHANNEL_DENSITY, 1);
    studio_set(studio, ENTITY_SPECIES, MEADOW_GRASS, "width", 0.3);
    studio_set(studio, ENTITY_SURFACE, YARD, "upright", 1);
    studio_set(studio, ENTITY_SURFACE, YARD, "wind-speed", 30);
    studio_set(studio, ENTITY_SURFACE, YARD, "wind-direction", 0, -1);
    studio->frame.fov_degrees = 20;

    /* A wall, and then a ceiling. */
    for (int degrees = 0; degrees <= 90; degrees += 90) {
        studio_set(studio, ENTITY_MESH, WALL, "rotate", degrees, 0, 0);
        const double middle[] = {0, degrees ? 0 : 1.5, degrees ? 1.5 : 0};
        for (int side = -1; side <= 1; side += 2) {
            studio_look(studio, (double[]){0, degrees ? -4 * side : 1.5, degrees ? 1.5 : 4 * side}, middle);
            studio->pass = sward_pass_defaults(SWARD_PASS_NORMALS);
            const picture overgrown = studio_shoot(studio);
            studio->pass.parts = SWARD_PART_MESHES;
            const int blade_pixels = pixels_apart(overgrown, studio_shoot(studio), 64);
            assert_true(side > 0 ? blade_pixels > 3000 : blade_pixels == 0);
        }
    }
}

static void the_back_of_a_shell_is_drawn_and_faces_the_eye(void **state)
{
    studio *studio = *state;
    for (int side = -1; side <= 1; side += 2) {
        studio_look(studio, (double[]){0, 1.5, 5 * side}, (double[]){0, 1.5, 0});
        assert_float_equal((*studio_shoot_raw(studio, SWARD_PASS_NORMALS))[60][70][2], side, 1e-3);
    }
}

static void blades_take_dryness_and_wind_from_their_own_texels_and_from_volumes(void **state)
{
    studio *studio = *state;
    yard_fill(studio, SWARD_CHANNEL_DENSITY, 1);
    yard_paint(studio, SWARD_CHANNEL_DRYNESS, 1, ON_THE_LEFT, 1.2F);
    studio->pass.parts = SWARD_PART_GRASS;
    for (int far = 0; far < 2; far++) {
        studio->frame.detail = far ? 0.05 : 1;
        const picture shot = studio_shoot(studio);
        assert_true(mean_of(shot, LEFT, RED) > mean_of(shot, LEFT, GREEN));
        assert_true(mean_of(shot, RIGHT, RED) < mean_of(shot, RIGHT, GREEN));
        assert_int_equal(studio->counters.draw_calls, far ? 1 : 2);
    }

    studio->frame.detail = 1;
    yard_fill(studio, SWARD_CHANNEL_DRYNESS, 0);
    edit_put_create(&studio->edit, ENTITY_VOLUME, VOLUME, "");
    studio_set(studio, ENTITY_VOLUME, VOLUME, "at", 2, 1.5, 0);
    studio_set(studio, ENTITY_VOLUME, VOLUME, "size", 4, 9, 9);
    studio_set(studio, ENTITY_VOLUME, VOLUME, "blend", 0);
    studio_set(studio, ENTITY_VOLUME, VOLUME, "mode", 2);
    studio_set(studio, ENTITY_VOLUME, VOLUME, "dryness", 1);
    const picture shot = studio_shoot(studio);
    assert_true(mean_of(shot, RIGHT, RED) > mean_of(shot, RIGHT, GREEN));
    assert_true(mean_of(shot, LEFT, RED) < mean_of(shot, LEFT, GREEN));

    yard_paint(studio, SWARD_CHANNEL_WIND, 0, ON_THE_LEFT, 1.4F);
    studio_shoot_pass(studio, SWARD_PASS_MOTION);
    studio->frame.time_s = 1;
    studio_shoot_raw(studio, SWARD_PASS_MOTION);
    assert_true(studio_pixels_moved(studio, LEFT) == 0 && studio_pixels_moved(studio, RIGHT) > 50);
}

static void a_patched_sector_equals_one_loaded_fresh(void **state)
{
    studio *studio = *state;
    studio_set(studio, ENTITY_SURFACE, YARD, "density", 20);
    studio_look(studio, (double[]){5, 4, 8}, (double[]){0, 1.5, 0});
    studio->frame.beat_strength = 1;
    picture last = studio_shoot(studio);
    yard_put_hut(studio, HUT);
    studio_set(studio, ENTITY_MESH, HUT, "at", -3, 0, 1);
    yard_paint(studio, SWARD_CHANNEL_DENSITY, 1, (double[]){-1, 2, 1}, 3);
    yard_paint(studio, SWARD_CHANNEL_DRYNESS, 1, (double[]){-2, 3, 1}, 2);
    studio_assert_change_is_followed(studio, &last);

    studio_set(studio, ENTITY_MESH, HUT, "rotate", 0, 40, 10);
    studio_set(studio, ENTITY_SURFACE, YARD, "origin", 1, 0, 0);
    studio_assert_change_is_followed(studio, &last);

    yard_put_hut(studio, WALL);
    studio_assert_change_is_followed(studio, &last);

    edit_put_remove(&studio->edit, ENTITY_MESH, WALL);
    studio_assert_change_is_followed(studio, &last);

    edit_put_remove(&studio->edit, ENTITY_MESH, HUT);
    edit_put_remove(&studio->edit, ENTITY_SURFACE, YARD);
    assert_int_equal(pixels_covered(studio_shoot_pass(studio, SWARD_PASS_DEPTH), WHOLE_PICTURE), 0);
}

static void a_mesh_that_is_placed_again_is_not_uploaded_again_and_is_culled_on_its_own(void **state)
{
    studio *studio = *state;
    yard_put_hut(studio, HUT);
    studio_shoot_pass(studio, SWARD_PASS_DEPTH);
    const sward_render_counters before = studio->counters;
    sward_mesh hut = {.size = sizeof hut};
    assert_true(sward_scene_mesh(&studio->scene, HUT, &hut));

    yard_put_hut(studio, COPY);
    studio_shoot(studio);
    assert_true(studio->counters.bytes_uploaded < hut.vertex_count * sizeof(sward_mesh_vertex));
    assert_int_equal(studio->counters.triangles_drawn, before.triangles_drawn + hut.triangle_count);

    studio_set(studio, ENTITY_MESH, COPY, "at", 30, 0, 0);
    studio_shoot(studio);
    assert_int_equal(studio->counters.triangles_drawn, before.triangles_drawn);
}

static void a_sector_takes_no_marks_from_the_terrain_under_it(void **state)
{
    studio *studio = *state;
    edit_put_flat_terrain(&studio->edit, FIELD, "field", FIELD_M, FIELD_M);
    studio_set(studio, ENTITY_SURFACE, FIELD, "density", 0);
    studio_set(studio, ENTITY_MESH, WALL, "rotate", -90, 0, 0);
    studio_set(studio, ENTITY_MESH, WALL, "at", 4, 0.01, 5.5);
    yard_fill(studio, SWARD_CHANNEL_DENSITY, 1);
    studio_look(studio, (double[]){4, 4, 4}, (double[]){4, 0, 4});
    const picture untrodden = studio_shoot_pass(studio, SWARD_PASS_NORMALS);

    studio_stomp_with(studio, sward_stomp_defaults());
    const sward_stomp_source source = source_at(4, 4);
    assert_int_equal(studio_stomp(studio, &source, 1, 0.1).accepted, 1);
    assert_int_equal(pixels_apart(studio_shoot(studio), untrodden, 0), 0);
    assert_true(studio->counters.blades_drawn > 500);

    edit_put_remove(&studio->edit, ENTITY_SURFACE, FIELD);
    studio_apply(studio);
    assert_int_equal(studio_stomp(studio, &source, 1, 0.1).outside, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        yard_test(the_passes_agree_on_a_sectors_silhouette),
        yard_test(each_kind_of_light_lights_wall_grass_from_its_own_side),
        yard_test(meshes_shade_terrains_grass_and_each_other),
        yard_test(the_looks_blend_by_the_mask),
        yard_test(no_seam_shows_between_charts),
        yard_test(images_are_laid_on_by_uvs_or_by_the_worlds_axes),
        yard_test(no_blade_shows_through_its_own_surface),
        yard_test(the_back_of_a_shell_is_drawn_and_faces_the_eye),
        yard_test(blades_take_dryness_and_wind_from_their_own_texels_and_from_volumes),
        yard_test(a_patched_sector_equals_one_loaded_fresh),
        yard_test(a_mesh_that_is_placed_again_is_not_uploaded_again_and_is_culled_on_its_own),
        yard_test(a_sector_takes_no_marks_from_the_terrain_under_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
