#include "soups.h"
#include "testing.h"

static const xyz origin = {0, 0, 0};

static double area_in(const pot *pot)
{
    const soup soup = pot_soup(pot);
    double area_m2 = 0;
    for (const soup_vertex *at = soup.vertices; at < soup.vertices + soup.vertex_count; at += 3) {
        const double own_m2 =
            xyz_length(xyz_facing(xyz_of(at[0].position), xyz_of(at[1].position), xyz_of(at[2].position)));
        area_m2 += isfinite(own_m2) ? own_m2 : 0;
    }
    return area_m2;
}

static atlas_outcome build(const pot *pot, atlas_wish wish, buffer *geometry)
{
    const soup soup = pot_soup(pot);
    atlas_outcome outcome;
    sward_error error;
    must(geometry_build(&soup, wish, geometry, &outcome, &error), &error);
    assert_sound(geometry, area_in(pot));
    return outcome;
}

/* Builds, checks and frees. */
static atlas_outcome outcome_of(pot *pot, double texel_m)
{
    buffer geometry = {0};
    const atlas_outcome outcome = build(pot, (atlas_wish){texel_m, false}, &geometry);
    buffer_free(&geometry);
    pot_free(pot);
    return outcome;
}

static xyz roll_place(pot *pot, double reach_m)
{
    const double x = pot_roll(pot, -reach_m, reach_m), y = pot_roll(pot, -reach_m, reach_m);
    return (xyz){x, y, pot_roll(pot, -reach_m, reach_m)};
}

static void add_loose_triangles(pot *pot, int count, double spread_m, double size_m)
{
    for (int i = 0; i < count; i++) {
        const xyz at = roll_place(pot, spread_m), b = roll_place(pot, size_m), c = roll_place(pot, size_m);
        soup_vertex *vertices = pot_add(pot, at, xyz_step(at, b, 1), xyz_step(at, c, 1));
        for (int part = 0; part < 6; part++)
            vertices[part / 2].lightmap[part % 2] = (float)pot_roll(pot, -2, 3);
    }
}

/* Spoils one triangle in twenty, each in one of the ways that exporters do. */
static void spoil(pot *pot)
{
    for (size_t first = 0; first < pot_soup(pot).vertex_count; first += 3) {
        soup_vertex *vertices = (soup_vertex *)pot->vertices.data + first;
        const soup_vertex a = vertices[0], b = vertices[1], c = vertices[2];
        switch ((int)pot_roll(pot, 0, 140)) {
        case 0:
            vertices[0] = b;
            vertices[1] = a;
            break;
        case 1:
            vertices[1] = a;
            break;
        case 2:
            vertices[2].position[1] = NAN;
            break;
        case 3:
            vertices[0].lightmap[0] = vertices[1].normal[2] = INFINITY;
            break;
        case 4:
            vertices[1].lightmap[1] += 7;
            break;
        case 5:
            vertices[0].position[0] += 1e-4F;
            break;
        case 6:
            memcpy(pot_add(pot, origin, origin, origin), (soup_vertex[]){a, b, c}, 3 * sizeof a);
            break;
        }
    }
}

static pot random_pot(uint64_t seed)
{
    static shape *const shapes[] = {shape_floor, shape_ball,    shape_tube,
                                    shape_ramp,  shape_crumple, shape_ribbon};
    pot pot = {.seed = seed, .has_lightmap = seed % 2};
    for (size_t i = 0; i <= seed % 3; i++) {
        shape *shape = shapes[(size_t)pot_roll(&pot, 0, 6)];
        const double size_m = exp2(pot_roll(&pot, -2, 4));
        const int columns = (int)exp2(pot_roll(&pot, 2, 6.5)), rows = (int)exp2(pot_roll(&pot, 1, 5.5));
        pot_add_shape(&pot, shape, size_m, roll_place(&pot, 5), columns, rows);
    }
    if (seed % 5 == 0)
        add_loose_triangles(&pot, 100, 3, exp2(pot_roll(&pot, -6, 1)));
    if (seed % 7 < 3)
        spoil(&pot);
    return pot;
}

TEST(any_mesh_gets_a_sound_geometry)
{
    for (uint64_t seed = 0; seed < 120; seed++) {
        pot pot = random_pot(seed);
        outcome_of(&pot, exp2(pot_roll(&pot, -4.5, 2)));
    }
}

static pot pot_of(shape *shape, double size_m, int cuts, bool has_lightmap)
{
    pot pot = {.has_lightmap = has_lightmap};
    pot_add_shape(&pot, shape, size_m, origin, cuts, cuts);
    return pot;
}

TEST(good_lightmap_uvs_are_used)
{
    pot with = pot_of(shape_tube, 4, 16, true), without = pot_of(shape_tube, 4, 16, false);
    const atlas_outcome unrolled = outcome_of(&with, 0), projected = outcome_of(&without, 0);
    assert_int_equal(unrolled.chart_count, 1);
    assert_near(unrolled.lightmap_share, 1, 1e-6);
    assert_null(unrolled.lightmap_fault);
    assert_between(projected.chart_count, 4, 8);
    assert_near(projected.lightmap_share, 0, 0);
}

TEST(islands_that_lie_on_each_other_or_outside_the_square_get_texels_of_their_own)
{
    pot pot = pot_of(shape_floor, 2, 1, true);
    pot_add_shape(&pot, shape_floor, 3, (xyz){0, 1, 0}, 1, 1);
    for (size_t i = 0; i < pot_soup(&pot).vertex_count; i++)
        ((soup_vertex *)pot.vertices.data)[i].lightmap[0] -= 5;
    const atlas_outcome outcome = outcome_of(&pot, 0);
    assert_int_equal(outcome.chart_count, 2);
    assert_near(outcome.lightmap_share, 1, 1e-6);
}

TEST(stretched_lightmap_uvs_are_replaced)
{
    pot pot = pot_of(shape_ribbon, 1, 2, true);
    const atlas_outcome outcome = outcome_of(&pot, 0);
    assert_near(outcome.lightmap_share, 0, 0);
    assert_string_equal(outcome.lightmap_fault, "are stretched");
}

TEST(triangles_without_an_area_are_dropped_and_counted)
{
    pot pot = pot_of(shape_floor, 1, 1, false);
    pot_add(&pot, origin, (xyz){1, 1, 1}, (xyz){2, 2, 2});
    pot_add(&pot, origin, origin, origin);
    pot_add(&pot, origin, (xyz){1, 0, 0}, (xyz){0, INFINITY, 0});
    const atlas_outcome outcome = outcome_of(&pot, 0);
    assert_int_equal(outcome.triangle_count, 2);
    assert_int_equal(outcome.degenerate, 2);
    assert_int_equal(outcome.not_finite, 1);
}

TEST(texels_grow_until_the_mesh_fits_its_plot)
{
    pot pot = pot_of(shape_floor, 21, 1, false);
    buffer geometry = {0};
    assert_between(build(&pot, (atlas_wish){0.01, false}, &geometry).texel_m, 0.011, 0.016);
    assert_between(
        max_i32((int32_t)header_in(&geometry)->plot_width, (int32_t)header_in(&geometry)->plot_height),
        ATLAS_USUAL_SIDE / 2.0, ATLAS_USUAL_SIDE);
    buffer_free(&geometry);
    pot_free(&pot);
}

TEST(what_cannot_be_built_is_refused_with_the_way_out)
{
    static const struct {
        double size_m, texel_m;
        const char *words;
    } cases[] = {{3000, 0, "scale="}, {1e5, 0, "scale="}, {1e-7, 0, "scale"}, {1, 1e-4, "texel-size"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        pot pot = pot_of(shape_floor, cases[i].size_m, 1, false);
        const soup soup = pot_soup(&pot);
        buffer geometry = {0};
        sward_error error;
        assert_int_not_equal(
            geometry_build(&soup, (atlas_wish){cases[i].texel_m, false}, &geometry, NULL, &error), SWARD_OK);
        assert_mentions(error, cases[i].words);
        buffer_free(&geometry);
        pot_free(&pot);
    }
}

/* On a floor of 4 m by 4 m that is painted all over. */
static meadow meadow_on_floor(int cuts, double texel_m)
{
    pot pot = pot_of(shape_floor, 4, cuts, false);
    buffer geometry = {0};
    build(&pot, (atlas_wish){texel_m, false}, &geometry);
    pot_free(&pot);
    scene scene;
    scene_start(&scene, 1, 1);
    const uint32_t sector = scene_add_sector(&scene, "yard");
    scene_add_mesh(&scene, sector, "floor", &geometry, NULL);
    scene_sphere(&scene, sector, brush_for(SWARD_CHANNEL_DENSITY, 1, 100), 0, 0, 0);
    const meadow meadow = meadow_of(&scene, level_surface(scene.level, sector));
    scene_end(&scene);
    return meadow;
}

TEST(a_quad_grows_as_many_blades_in_two_triangles_as_in_twenty_thousand)
{
    const meadow coarse = meadow_on_floor(1, 0), fine = meadow_on_floor(100, 0);
    assert_true(coarse.count > 500);
    assert_near((double)fine.count / (double)coarse.count, 1, 0.05);
    assert_near((double)blades_within(fine, 0, -4, 2, 0) / (double)blades_within(coarse, 0, -4, 2, 0), 1,
                0.05);
    free(coarse.blades);
    free(fine.blades);
}

TEST(another_texel_size_moves_no_blade)
{
    const meadow usual = meadow_on_floor(40, 0), coarse = meadow_on_floor(40, 0.3);
    assert_int_equal(usual.count, coarse.count);
    for (size_t i = 0; i < usual.count; i++)
        assert_memory_equal(usual.blades[i].root, coarse.blades[i].root, sizeof usual.blades[i].root);
    free(usual.blades);
    free(coarse.blades);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_mesh_gets_a_sound_geometry),
        cmocka_unit_test(good_lightmap_uvs_are_used),
        cmocka_unit_test(islands_that_lie_on_each_other_or_outside_the_square_get_texels_of_their_own),
        cmocka_unit_test(stretched_lightmap_uvs_are_replaced),
        cmocka_unit_test(triangles_without_an_area_are_dropped_and_counted),
        cmocka_unit_test(texels_grow_until_the_mesh_fits_its_plot),
        cmocka_unit_test(what_cannot_be_built_is_refused_with_the_way_out),
        cmocka_unit_test(a_quad_grows_as_many_blades_in_two_triangles_as_in_twenty_thousand),
        cmocka_unit_test(another_texel_size_moves_no_blade),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
