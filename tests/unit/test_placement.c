#include "unit/testing.h"

static double degrees_between(uint16_t a, uint16_t b)
{
    return fabs((int16_t)(a - b) * 360.0 / 65536);
}

static meadow ground_meadow(scene *scene)
{
    return meadow_of(scene, scene_ground(scene));
}

/* The blades of a one-chunk terrain whose channel has one value everywhere. */
static meadow flooded(sward_channel channel, uint8_t value)
{
    scene scene;
    scene_start(&scene, 16, 16);
    scene_flood(&scene, channel, value);
    const meadow grown = ground_meadow(&scene);
    scene_end(&scene);
    return grown;
}

TEST(no_map_and_a_neutral_map_give_the_same_blades)
{
    scene scene;
    scene_start(&scene, 20, 20);
    const hash128 without = ground_content(&scene);
    scene_dab(&scene, brush_for(SWARD_CHANNEL_WIND, 2, 5), 8, 8);
    scene_dab(&scene, brush_for(SWARD_CHANNEL_PRESETS, PRESET_MEADOW, 5), 8, 8);
    assert_hash_equal(ground_content(&scene), without);
    scene_end(&scene);
}

TEST(blades_far_from_a_dab_keep_their_bytes_though_their_chunk_now_reads_a_map)
{
    scene scene;
    scene_start(&scene, 16, 16);
    const meadow before = ground_meadow(&scene);
    for (sward_channel channel = 0; channel < 3; channel++)
        scene_dab(&scene, brush_for(channel, 0.5F, 1), 1, 1);
    const meadow after = ground_meadow(&scene);
    for (const blade *blade = after.blades; blade < after.blades + after.count; blade++)
        if (blade->root[0] > 3)
            assert_memory_equal(blade, &before.blades[blade->id], sizeof *blade);
    assert_int_equal(blades_within(after, 3, 0, 17, 17), blades_within(before, 3, 0, 17, 17));
    free(before.blades);
    free(after.blades);
    scene_end(&scene);
}

TEST(density_thins_linearly_and_changes_no_survivor)
{
    meadow denser = flooded(SWARD_CHANNEL_DENSITY, 255);
    assert_int_equal(denser.count, 16 * 16 * 64);
    for (int byte = 204; byte >= 0; byte -= 51) {
        const meadow thinner = flooded(SWARD_CHANNEL_DENSITY, (uint8_t)byte);
        assert_near(thinner.count, 16384.0 * byte / 255, byte ? 200 : 0);
        for (size_t i = 0, j = 0; i < thinner.count; i++) {
            while (j < denser.count && denser.blades[j].id < thinner.blades[i].id)
                j++;
            assert_true(j < denser.count);
            assert_memory_equal(&thinner.blades[i], &denser.blades[j], sizeof(blade));
        }
        free(denser.blades);
        denser = thinner;
    }
    free(denser.blades);
}

TEST(any_number_of_blades_per_square_metre_is_met)
{
    static const double densities[] = {0.01, 0.7, 13.3, 200};
    for (size_t i = 0; i < COUNT_OF(densities); i++) {
        const double side_m = sqrt(20000 / densities[i]);
        scene scene;
        scene_start(&scene, side_m, side_m);
        scene_set(&scene, ENTITY_SURFACE, GROUND, "density", VALUE(densities[i]));
        const meadow grown = ground_meadow(&scene);
        assert_near(grown.count, 20000, 200);
        free(grown.blades);
        scene_end(&scene);
    }
}

TEST(height_scales_blades_and_only_zero_removes_them)
{
    static const struct {
        uint8_t byte;
        double times;
    } cases[] = {{1, 1 / 128.0}, {64, 0.5}, {255, 2}};
    const meadow natural = flooded(SWARD_CHANNEL_HEIGHT, 128);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const meadow scaled = flooded(SWARD_CHANNEL_HEIGHT, cases[i].byte);
        assert_int_equal(scaled.count, natural.count);
        for (size_t j = 0; j < scaled.count; j++)
            assert_near(scaled.blades[j].height, natural.blades[j].height * cases[i].times, 1.5);
        free(scaled.blades);
    }
    const meadow none = flooded(SWARD_CHANNEL_HEIGHT, 0);
    assert_int_equal(none.count, 0);
    free(none.blades);
    free(natural.blades);
}

TEST(dry_blades_are_shorter_narrower_and_lean_each_in_its_own_way)
{
    const meadow natural = flooded(SWARD_CHANNEL_DRYNESS, 0);
    const meadow dry = flooded(SWARD_CHANNEL_DRYNESS, 255);
    assert_int_equal(dry.count, natural.count);
    double shortest = 1, tallest = 0;
    for (size_t i = 0; i < dry.count; i++) {
        const double height = (double)dry.blades[i].height / natural.blades[i].height;
        assert_between(height, 0.34, 0.52);
        assert_between((double)dry.blades[i].width / natural.blades[i].width, 0.80, 0.98);
        assert_between((double)dry.blades[i].lean / SWARD_LEAN_STEPS_PER_DEGREE, 45, 58);
        shortest = fmin(shortest, height);
        tallest = fmax(tallest, height);
    }
    assert_true(shortest < 0.35 && tallest > 0.51);
    free(natural.blades);
    free(dry.blades);
}

TEST(drying_is_smooth)
{
    meadow before = flooded(SWARD_CHANNEL_DRYNESS, 0);
    for (int byte = 5; byte <= 255; byte += 5) {
        const meadow after = flooded(SWARD_CHANNEL_DRYNESS, (uint8_t)byte);
        for (size_t i = 0; i < after.count; i += 37) {
            assert_between((double)after.blades[i].height / before.blades[i].height, 0.95, 1);
            assert_near(after.blades[i].lean, before.blades[i].lean, 3);
            assert_between(degrees_between(after.blades[i].lean_direction, before.blades[i].lean_direction),
                           0, 4);
        }
        free(before.blades);
        before = after;
    }
    free(before.blades);
}

/* The mean of `difference` over pairs of blades that stand between `near_m` and `far_m` apart. */
static double over_pairs(meadow meadow, double near_m, double far_m,
                         double (*difference)(const blade *, const blade *), double *most)
{
    double sum = 0, count = 0;
    *most = 0;
    for (const blade *a = meadow.blades; a < meadow.blades + 300; a++) {
        for (const blade *b = a + 1; b < meadow.blades + meadow.count; b++) {
            const double dx = a->root[0] - b->root[0], dz = a->root[2] - b->root[2];
            if (dx * dx + dz * dz < near_m * near_m || dx * dx + dz * dz > far_m * far_m)
                continue;
            sum += difference(a, b);
            *most = fmax(*most, difference(a, b));
            count++;
        }
    }
    assert_true(count > 50);
    return sum / count;
}

static double lean_difference(const blade *a, const blade *b)
{
    return degrees_between(a->lean_direction, b->lean_direction);
}

static double facing_difference(const blade *a, const blade *b)
{
    return degrees_between(a->facing, b->facing);
}

static double height_difference(const blade *a, const blade *b)
{
    return abs(a->height - b->height);
}

static double tint_difference(const blade *a, const blade *b)
{
    return abs(a->tint - b->tint);
}

TEST(dry_blades_lie_along_a_field_with_features_of_a_few_metres)
{
    const meadow dry = flooded(SWARD_CHANNEL_DRYNESS, 255);
    double most;
    over_pairs(dry, 0, 0.05, lean_difference, &most);
    assert_between(most, 6, 2 * 6 + 0.05 * 280); /* each departs by 6 degrees, and the field itself turns */
    assert_between(over_pairs(dry, 0.45, 0.5, lean_difference, &most), 8, 35);
    assert_between(over_pairs(dry, 5, 5.1, lean_difference, &most), 60, 110);
    free(dry.blades);
}

TEST(neighbours_share_height_facing_and_tint)
{
    double (*const differences[])(const blade *, const blade *) = {height_difference, facing_difference,
                                                                   tint_difference};
    const meadow grown = flooded(SWARD_CHANNEL_DRYNESS, 0);
    double most;
    for (size_t i = 0; i < COUNT_OF(differences); i++)
        assert_between(over_pairs(grown, 0, 0.12, differences[i], &most) /
                           over_pairs(grown, 3, 3.05, differences[i], &most),
                       0, 0.85);
    free(grown.blades);
}

TEST(any_prefix_covers_the_chunk_evenly)
{
    const meadow grown = flooded(SWARD_CHANNEL_DENSITY, 255);
    for (size_t count = 64; count <= grown.count; count = count * 3 / 2) {
        /* Random points would be off by about the root of the mean. */
        const double mean = (double)count / 16;
        for (int cell = 0; cell < 16; cell++) {
            const double x = 4 * (cell & 3), z = 4 * (cell >> 2);
            assert_near(blades_within((meadow){grown.blades, count}, x, z, x + 4, z + 4), mean,
                        1.5 + 1.2 * sqrt(mean));
        }
    }
    free(grown.blades);
}

/* A grid of any spacing and angle is a peak in the spectrum of the roots. For random points the power is
 * exponential with a mean of 1. */
static double strongest_wave(meadow meadow, double side_m, int harmonics)
{
    double strongest = 0;
    for (int kx = -harmonics; kx <= harmonics; kx++) {
        for (int kz = kx <= 0; kz <= harmonics; kz++) {
            double real = 0, imaginary = 0;
            for (const blade *blade = meadow.blades; blade < meadow.blades + meadow.count; blade++) {
                const double phase =
                    2 * M_PI * (kx * (double)blade->root[0] + kz * (double)blade->root[2]) / side_m;
                real += cos(phase);
                imaginary += sin(phase);
            }
            strongest = fmax(strongest, (real * real + imaginary * imaginary) / (double)meadow.count);
        }
    }
    return strongest;
}

TEST(no_grid_shows_in_the_roots_or_in_a_prefix_of_them)
{
    scene scene;
    scene_start(&scene, 4, 4);
    scene_set(&scene, ENTITY_SURFACE, GROUND, "chunk-size", VALUE(4));
    const meadow grown = ground_meadow(&scene);
    assert_between(strongest_wave(grown, 4, 40), 0, 25);
    assert_between(strongest_wave((meadow){grown.blades, 256}, 4, 40), 0, 25);
    free(grown.blades);
    scene_end(&scene);
}

TEST(borders_have_no_gap_double_row_or_repeat)
{
    scene scene;
    scene_start(&scene, 32, 160);
    buffer edit = {0};
    edit_put_flat_terrain(&edit, GROUND + 1, "east", 32, 160);
    scene_apply(&scene, &edit);
    const meadow west = ground_meadow(&scene);
    const meadow east = meadow_of(&scene, level_surface(scene.level, GROUND + 1));
    const double strip_m = 0.05, expected = strip_m * 160 * 64;
    for (int i = -4; i < 4; i++)
        assert_near(blades_within(west, 16 + i * strip_m, 0, 16 + (i + 1) * strip_m, 161), expected,
                    0.2 * expected);
    for (int i = 0; i < 4; i++) {
        assert_near(blades_within(west, 32 - (i + 1) * strip_m, 0, 32 - i * strip_m, 161), expected,
                    0.2 * expected);
        assert_near(blades_within(east, i * strip_m, 0, (i + 1) * strip_m, 161), expected, 0.2 * expected);
    }
    assert_int_equal(blades_within(west, 0, 0, 32.00001, 160.0001), west.count);

    size_t repeats = 0;
    for (size_t i = 0; i < 16384; i++) {
        const float *root = west.blades[i].root;
        repeats += hypotf(root[0] + 16 - west.blades[16384 + i].root[0],
                          root[2] - west.blades[16384 + i].root[2]) < 0.03;
        repeats += hypotf(root[0] - east.blades[i].root[0], root[2] - east.blades[i].root[2]) < 0.03;
    }
    assert_between(repeats, 0, 50);
    free(west.blades);
    free(east.blades);
    scene_end(&scene);
}

TEST(roots_lie_on_the_triangles_of_coarse_steep_heights)
{
    float heights[4][5];
    dice dice = {5};
    for (int i = 0; i < 20; i++)
        heights[i / 5][i % 5] = (float)roll_between(&dice, -20, 20);
    for (int other = 0; other < 2; other++) {
        scene scene;
        scene_start(&scene, 40, 21);
        scene_set(&scene, ENTITY_SURFACE, GROUND, "diagonal", VALUE(other));
        scene_fill(&scene, SWARD_CHANNEL_TERRAIN, (layer_shape){5, 4, SAMPLE_F32, 0}, heights);
        const meadow grown = ground_meadow(&scene);
        assert_near(grown.count, 40 * 21 * 64, 50);
        for (const blade *blade = grown.blades; blade < grown.blades + grown.count; blade++) {
            const int i = (int)fmin(blade->root[0] / 10, 3), j = (int)fmin(blade->root[2] / 7, 2);
            const double u = blade->root[0] / 10.0 - i, v = blade->root[2] / 7.0 - j;
            const double a = heights[j][i], b = heights[j][i + 1], c = heights[j + 1][i],
                         d = heights[j + 1][i + 1];
            const double main = u > v ? a * (1 - u) + b * (u - v) + d * v : a * (1 - v) + c * (v - u) + d * u;
            const double crossed =
                u + v < 1 ? a * (1 - u - v) + b * u + c * v : d * (u + v - 1) + b * (1 - v) + c * (1 - u);
            assert_near(blade->root[1], other ? crossed : main, 1e-4);
        }
        free(grown.blades);
        scene_end(&scene);
    }
}

TEST(nothing_grows_on_holes_or_past_the_limits_of_slope_and_altitude)
{
    /* Along X, in cells of 4 m: flat, a hole on both sides of one sample, flat, 45 degrees up, flat. */
    const float row[] = {0, 0, -9999, 0, 0, 4, 4};
    float heights[2][7];
    memcpy(heights[0], row, sizeof row);
    memcpy(heights[1], row, sizeof row);
    static const struct {
        const char *setting;
        double value, share[6];
    } cases[] = {
        {"max-slope", 46, {1, 0, 0, 1, 1, 1}},
        {"max-slope", 44, {1, 0, 0, 1, 0, 1}},
        {"max-altitude", 1, {1, 0, 0, 1, 0.25, 0}},
        {"min-altitude", 2, {0, 0, 0, 0, 0.5, 1}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scene scene;
        scene_start(&scene, 24, 16);
        scene_fill(&scene, SWARD_CHANNEL_TERRAIN, (layer_shape){7, 2, SAMPLE_F32, 0}, heights);
        scene_set(&scene, ENTITY_SURFACE, GROUND, "nodata", VALUE(-9999));
        scene_set(&scene, ENTITY_SURFACE, GROUND, cases[i].setting, VALUE(cases[i].value));
        const meadow grown = ground_meadow(&scene);
        for (int cell = 0; cell < 6; cell++)
            assert_near((double)blades_within(grown, 4 * cell + 0.001, 0, 4 * cell + 3.999, 17) / 4096,
                        cases[i].share[cell], cases[i].share[cell] > 0 ? 0.03 : 0);
        free(grown.blades);
        scene_end(&scene);
    }
}

TEST(maps_span_the_footprint_with_texel_centres_half_a_texel_in)
{
    scene scene;
    scene_start(&scene, 32, 8);
    scene_raise_hills(&scene, 3, 3);
    scene_fill(&scene, SWARD_CHANNEL_DRYNESS, (layer_shape){2, 2, SAMPLE_U8, 0},
               (const uint8_t[]){0, 200, 50, 250});
    const meadow grown = ground_meadow(&scene);
    for (const blade *blade = grown.blades; blade < grown.blades + grown.count; blade++) {
        const double u = fmin(fmax((blade->root[0] - 8) / 16, 0), 1),
                     v = fmin(fmax((blade->root[2] - 2) / 4, 0), 1);
        assert_near(blade->dryness, 200 * u + 50 * v, 0.51);
    }
    free(grown.blades);
    scene_end(&scene);
}

TEST(moving_a_terrain_changes_no_record_and_a_new_seed_or_density_sows_afresh)
{
    scene scene;
    scene_start(&scene, 16, 16);
    const meadow before = ground_meadow(&scene);
    const hash128 content = ground_content(&scene);
    scene_set(&scene, ENTITY_SURFACE, GROUND, "origin", VALUE(1000.1, -30, 77));
    assert_hash_equal(ground_content(&scene), content);

    static const setting changes[] = {{"density", {{65}}}, {"seed", {{1}}}};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        scene_set(&scene, ENTITY_SURFACE, GROUND, changes[i].name, changes[i].value);
        const meadow after = ground_meadow(&scene);
        size_t unmoved = 0;
        for (size_t j = 0; j < before.count; j++)
            unmoved += memcmp(before.blades[j].root, after.blades[j].root, sizeof before.blades->root) == 0;
        assert_int_equal(unmoved, 0);
        free(after.blades);
    }
    free(before.blades);
    scene_end(&scene);
}

TEST(species_grow_by_their_weights_where_their_preset_is_and_in_proportion_to_cover)
{
    scene scene;
    scene_start(&scene, 16, 16);
    scene_fill(&scene, SWARD_CHANNEL_PRESETS, (layer_shape){4, 1, SAMPLE_U8, 0},
               (const uint8_t[]){0, PRESET_LAWN, PRESET_MARSH, PRESET_MARSH});
    scene_fill(&scene, SWARD_CHANNEL_COVER, (layer_shape){1, 1, SAMPLE_U8, 0}, (const uint8_t[]){204});
    chunk *placed = scene_place(&scene, 0);
    static const struct {
        uint32_t species;
        double x0, x1, share;
    } expected[] = {{1, 8, 16.001, 0.8}, {2, 4, 8, 1}, {5, 8, 16.001, 0.2}};
    assert_int_equal(placed->run_count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const run *run = &placed->runs[i];
        assert_int_equal(run->species, expected[i].species);
        assert_int_equal(
            blades_within((meadow){run->blades, run->count}, expected[i].x0, 0, expected[i].x1, 17),
            run->count);
        assert_near(run->count, (expected[i].x1 - expected[i].x0) * 16 * 64 * 0.8 * expected[i].share, 130);
    }
    free(placed);
    scene_end(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_map_and_a_neutral_map_give_the_same_blades),
        cmocka_unit_test(blades_far_from_a_dab_keep_their_bytes_though_their_chunk_now_reads_a_map),
        cmocka_unit_test(density_thins_linearly_and_changes_no_survivor),
        cmocka_unit_test(any_number_of_blades_per_square_metre_is_met),
        cmocka_unit_test(height_scales_blades_and_only_zero_removes_them),
        cmocka_unit_test(dry_blades_are_shorter_narrower_and_lean_each_in_its_own_way),
        cmocka_unit_test(drying_is_smooth),
        cmocka_unit_test(dry_blades_lie_along_a_field_with_features_of_a_few_metres),
        cmocka_unit_test(neighbours_share_height_facing_and_tint),
        cmocka_unit_test(any_prefix_covers_the_chunk_evenly),
        cmocka_unit_test(no_grid_shows_in_the_roots_or_in_a_prefix_of_them),
        cmocka_unit_test(borders_have_no_gap_double_row_or_repeat),
        cmocka_unit_test(roots_lie_on_the_triangles_of_coarse_steep_heights),
        cmocka_unit_test(nothing_grows_on_holes_or_past_the_limits_of_slope_and_altitude),
        cmocka_unit_test(maps_span_the_footprint_with_texel_centres_half_a_texel_in),
        cmocka_unit_test(moving_a_terrain_changes_no_record_and_a_new_seed_or_density_sows_afresh),
        cmocka_unit_test(species_grow_by_their_weights_where_their_preset_is_and_in_proportion_to_cover),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
