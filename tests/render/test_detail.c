/* Distance takes blades and segments away, and nobody sees it happen. */
#include "studio.h"

#include <stdlib.h>
#include <string.h>

static void shoot_grass_alone(studio *studio)
{
    studio->pass = sward_pass_defaults(SWARD_PASS_DEPTH);
    studio->pass.parts = SWARD_PART_GRASS;
    studio_set(studio, ENTITY_SURFACE, FIELD, "density", 24);
    studio_set(studio, ENTITY_SURFACE, FIELD, "detail-distance", 20);
    studio->frame.fov_degrees = 20;
    studio_look(studio, (double[]){4, 14, 22}, (double[]){4, 0, 4});
}

static int sum_of(picture picture)
{
    int sum = 0;
    for (int row = 0; row < PICTURE_HEIGHT; row++)
        for (int column = 0; column < PICTURE_WIDTH; column++)
            sum += picture.pixels[row][column][RED];
    return sum;
}

/* Detail scales every distance, so lowering it a little at a time is walking away with the picture held
 * still. */
static void nothing_pops_and_coverage_holds_through_every_level(void **state)
{
    studio *studio = *state;
    shoot_grass_alone(studio);
    studio->frame.detail = 15;
    picture last = studio_shoot(studio);
    const int full_cover = sum_of(last), covered = pixels_covered(last, WHOLE_PICTURE);
    assert_int_equal(studio->counters.blades_at_level[0], studio->scene.blade_count);

    unsigned levels_seen = 0;
    while (studio->counters.draw_calls > 1 || studio->frame.detail > 0.25) {
        studio->frame.detail *= 0.95;
        const picture next = studio_shoot(studio);
        assert_in_range(abs(sum_of(next) - sum_of(last)), 0, full_cover * 4 / 100);
        assert_in_range(sum_of(next), full_cover * 88 / 100, full_cover * 106 / 100);
        assert_in_range(pixels_apart(next, last, 100), 0, covered / 100);
        for (int level = 0; level < SWARD_DETAIL_LEVELS; level++)
            levels_seen |= (unsigned)(studio->counters.blades_at_level[level] > 0) << level;
        last = next;
    }
    assert_int_equal(levels_seen, 0xf);
    assert_true(studio->counters.blades_drawn < studio->scene.blade_count / 4);
}

static void the_farthest_chunks_are_one_draw(void **state)
{
    studio *studio = *state;
    shoot_grass_alone(studio);
    studio_shoot(studio);
    assert_int_equal(studio->counters.draw_calls, 4);
    studio->frame.detail = 0.2;
    studio_shoot(studio);
    assert_int_equal(studio->counters.chunks_drawn, 4);
    assert_int_equal(studio->counters.draw_calls, 1);
    studio_shoot(studio);
    assert_int_equal(studio->counters.bytes_uploaded, 0);

    /* What changes while they are batched is there when they are drawn apart again. */
    for (int dab = 0; dab < 2; dab++) {
        studio_paint(studio, SWARD_CHANNEL_HEIGHT, 2, 1 + 2 * dab, 2, 0.5F);
        studio_shoot(studio);
    }
    studio->frame.detail = 1;
    assert_int_equal(pixels_apart(studio_shoot(studio), studio_shoot_fresh(studio), 0), 0);
}

static void keep_leading_quarter(studio *studio, uint32_t number)
{
    const chunk_id id = {FIELD, number};
    chunk *thinned = chunk_copy(scene_chunk(&studio->scene, id));
    run *run = &thinned->runs[0];
    while (run->blades[run->count - 1].id >= thinned->candidates / 4)
        run->count--;
    MUST(scene_set_chunk(&studio->scene, id, thinned, 1, &error));
}

static void a_thinned_chunk_draws_as_the_whole_one_does(void **state)
{
    studio *studio = *state;
    shoot_grass_alone(studio);
    studio_paint(studio, SWARD_CHANNEL_DENSITY, 0.3F, 3, 3, 3);
    studio->frame.detail = 0.25;
    const picture whole = studio_shoot(studio);
    assert_true(pixels_covered(whole, WHOLE_PICTURE) > 500);
    assert_true(sward_render_whole_radius(&studio->scene, studio->frame.detail) < 19.8);

    for (uint32_t number = 0; number < 4; number++)
        keep_leading_quarter(studio, number);
    assert_int_equal(pixels_apart(studio_shoot(studio), whole, 0), 0);
}

#define GRID 24

static void a_mesh_has_fewer_triangles_from_afar_and_covers_as_much(void **state)
{
    static struct {
        uint32_t vertex_count, triangle_count;
        plant_vertex vertices[(GRID + 1) * (GRID + 1)];
        uint16_t indices[6 * GRID * GRID];
    } card = {(GRID + 1) * (GRID + 1), 2 * GRID * GRID, {{{0}, {0}, {0}}}, {0}};
    static const int corners[] = {0, 1, GRID + 1, GRID + 1, 1, GRID + 2};
    for (int i = 0; i < (GRID + 1) * (GRID + 1); i++) {
        const div_t place = div(i, GRID + 1);
        card.vertices[i] =
            (plant_vertex){{(float)place.rem / GRID - 0.5F, (float)place.quot / GRID}, {0, 0, 1}, {0}};
    }
    for (int i = 0; i < 6 * GRID * GRID; i++)
        card.indices[i] = (uint16_t)(i / 6 + i / 6 / GRID + corners[i % 6]);

    studio *studio = *state;
    shoot_grass_alone(studio);
    edit_put_attach(&studio->edit, ENTITY_SPECIES, MEADOW_GRASS, SPECIES_MESH,
                    (span){(const uint8_t *)&card, sizeof card});
    studio_set(studio, ENTITY_SPECIES, MEADOW_GRASS, "form", FORM_MESH);
    studio_set(studio, ENTITY_SURFACE, FIELD, "density", 1);
    studio_set(studio, ENTITY_SURFACE, FIELD, "detail-distance", 100);
    const int coarse = sum_of(studio_shoot(studio));
    const uint64_t coarse_triangles = studio->counters.triangles_drawn;
    studio->frame.detail = 100;
    const int fine = sum_of(studio_shoot(studio));
    assert_true(coarse_triangles * 3 < studio->counters.triangles_drawn * 2);
    assert_in_range(coarse, fine * 75 / 100, fine * 110 / 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        studio_test(nothing_pops_and_coverage_holds_through_every_level),
        studio_test(the_farthest_chunks_are_one_draw),
        studio_test(a_thinned_chunk_draws_as_the_whole_one_does),
        studio_test(a_mesh_has_fewer_triangles_from_afar_and_covers_as_much),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
