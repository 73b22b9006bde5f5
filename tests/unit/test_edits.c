#include "edit/changes.h"
#include "edit/describe.h"
#include "unit/random_edits.h"
#include "unit/testing.h"

#include <stdio.h>

static void start_light_scene(scene *scene)
{
    scene_start_with_everything(scene);
    scene_set(scene, ENTITY_SURFACE, GROUND, "density", VALUE(4));
}

typedef struct dirt {
    bool dirty[256];
    size_t count;
} dirt;

static void note_dirty(void *context, const surface *surface, chunk_rect chunks)
{
    dirt *dirt = context;
    for (int32_t z = chunks.z0; z < chunks.z1 && surface->entity.id == GROUND; z++) {
        for (int32_t x = chunks.x0; x < chunks.x1; x++) {
            bool *dirty = &dirt->dirty[rect_index(terrain_chunks(surface), x, z)];
            dirt->count += !*dirty;
            *dirty = true;
        }
    }
}

static dirt dirtied_since(level *before, const scene *scene)
{
    dirt dirt = {0};
    changed_chunks(before, scene->level, note_dirty, &dirt);
    level_release(before);
    return dirt;
}

TEST(every_chunk_whose_blades_change_is_dirtied)
{
    scene scene;
    start_light_scene(&scene);
    dice dice = {21};
    hash128 hashes[256] = {0};
    for (int round = 0; round < 400; round++) {
        level *before = level_retain(scene.level);
        buffer edit = {0};
        put_random_edit(&edit, scene.level, &dice);
        scene_apply(&scene, &edit);
        const dirt dirt = dirtied_since(before, &scene);
        for (uint32_t number = 0; number < rect_area(terrain_chunks(scene_ground(&scene))); number++) {
            chunk *placed = scene_place(&scene, number);
            if (round > 0 && !dirt.dirty[number])
                assert_hash_equal(placed->hash, hashes[number]);
            hashes[number] = placed->hash;
            free(placed);
        }
    }
    scene_end(&scene);
}

static size_t dirtied_by_dab(scene *scene, sward_channel channel, double x, double z)
{
    level *before = level_retain(scene->level);
    scene_dab(scene, brush_for(channel, 0.3F, 4), x, z);
    return dirtied_since(before, scene).count;
}

TEST(an_edit_dirties_only_the_chunks_that_it_reaches)
{
    scene scene;
    scene_start(&scene, 256, 256);
    assert_int_equal(dirtied_by_dab(&scene, SWARD_CHANNEL_DENSITY, 40, 40), 1);
    assert_int_equal(dirtied_by_dab(&scene, SWARD_CHANNEL_HEIGHT, 43, 40), 1);
    assert_int_equal(dirtied_by_dab(&scene, SWARD_CHANNEL_HEIGHT, 44.2, 40), 2);
    assert_int_equal(dirtied_by_dab(&scene, SWARD_CHANNEL_DRYNESS, 64, 64), 4);
    assert_int_equal(dirtied_by_dab(&scene, SWARD_CHANNEL_WIND, 64, 64), 0);

    const uint32_t id = scene_add_volume(
        &scene, (const setting[]){{"at", {{24, 0, 24}}}, {"size", {{6, 6, 6}}}, {"density", {{0}}}, {0}},
        NULL, 0);
    level *before = level_retain(scene.level);
    scene_set(&scene, ENTITY_VOLUME, id, "at", VALUE(200, 0, 200));
    assert_int_equal(dirtied_since(before, &scene).count, 2);

    scene_raise_hills(&scene, 257, 257);
    before = level_retain(scene.level);
    buffer edit = {0};
    memset(edit_put_texels(&edit, GROUND, SWARD_CHANNEL_TERRAIN, (texel_rect){35, 35, 45, 45}, SAMPLE_U16),
           0xee, 200);
    scene_apply(&scene, &edit);
    assert_int_equal(dirtied_since(before, &scene).count, 1);
    scene_end(&scene);
}

static hash128 whole_description(const level *level)
{
    struct level *empty = level_new(level->pool);
    buffer edit = {0};
    describe_level(&edit, empty, level, NULL);
    const hash128 hash = hash_bytes(edit.data, edit.size);
    buffer_free(&edit);
    level_release(empty);
    return hash;
}

TEST(a_description_takes_one_level_to_another_with_its_open_strokes)
{
    scene scene;
    start_light_scene(&scene);
    level *described = level_new(&scene.pool);
    level *copy = level_new(&scene.pool);
    dice dice = {22};
    for (int round = 0; round < 120; round++) {
        buffer edit = {0};
        describe_level(&edit, described, scene.level, NULL);
        assert_int_equal(edit_advance(&copy, buffer_span(&edit), EDIT_FROM_DAEMON, NULL), SWARD_OK);
        assert_hash_equal(whole_description(copy), whole_description(scene.level));
        level_release(described);
        described = level_retain(scene.level);

        /* A stroke that was open must go on in the copy just as in the original. */
        level *fork = level_retain(copy);
        for (uint32_t count = 1 + roll(&dice, 5); count > 0; count--) {
            buffer_clear(&edit);
            put_random_edit(&edit, scene.level, &dice);
            assert_int_equal(edit_advance(&fork, buffer_span(&edit), EDIT_FROM_DAEMON, NULL), SWARD_OK);
            scene_apply(&scene, &edit);
        }
        assert_hash_equal(whole_description(fork), whole_description(scene.level));
        level_release(fork);
    }
    level_release(described);
    level_release(copy);
    scene_end(&scene);
}

TEST(an_edit_that_is_cut_short_or_damaged_is_refused_or_gives_a_level_that_can_be_placed)
{
    scene scene;
    start_light_scene(&scene);
    const hash128 untouched = whole_description(scene.level);
    dice dice = {23};
    size_t refused = 0;
    for (int round = 0; round < 4000; round++) {
        buffer edit = {0};
        put_random_edit(&edit, scene.level, &dice);
        const bool cut = round % 4 == 0;
        const size_t at = roll(&dice, (uint32_t)edit.size);
        edit.data[at] = (uint8_t)(roll(&dice, 2) ? 255 : roll(&dice, 256));

        level *after = NULL;
        sward_error error = {0};
        const sward_status status = edit_apply(scene.level, (span){edit.data, cut ? at : edit.size},
                                               EDIT_FROM_DAEMON, &after, NULL, &error);
        refused += status != SWARD_OK;
        assert_true(status == SWARD_OK || *error.message);
        chunk placed;
        if (after && level_surface(after, GROUND))
            assert_int_equal(
                placer_place_chunk(&scene.placer, after, level_surface(after, GROUND), 0, &placed, NULL),
                SWARD_OK);
        level_release(after);
        buffer_free(&edit);
    }
    assert_between(refused, 1500, 3900);
    assert_hash_equal(whole_description(scene.level), untouched);
    scene_end(&scene);
}

static sward_error refusal_of(const scene *scene, buffer *edit, edit_source source)
{
    level *after;
    sward_error error;
    assert_int_not_equal(edit_apply(scene->level, buffer_span(edit), source, &after, NULL, &error), SWARD_OK);
    buffer_free(edit);
    return error;
}

TEST(an_artist_may_only_paint_within_limits_and_not_a_linked_map)
{
    scene scene;
    scene_start(&scene, 8000, 8000);
    buffer edit = {0};
    edit_put_remove(&edit, ENTITY_SURFACE, GROUND);
    assert_int_equal(refusal_of(&scene, &edit, EDIT_FROM_ARTIST).status, SWARD_FORBIDDEN);

    double points[2 * 200];
    for (size_t i = 0; i < COUNT_OF(points); i++)
        points[i] = 4000 + (double)i / 100;
    put_stroke(&edit, GROUND, 1, brush_for(SWARD_CHANNEL_DENSITY, 0, 1000), points, 200, true);
    assert_int_equal(refusal_of(&scene, &edit, EDIT_FROM_ARTIST).status, SWARD_TOO_LARGE);

    scene_flood(&scene, SWARD_CHANNEL_DENSITY, 100);
    scene_set(&scene, ENTITY_SURFACE, GROUND, "map-linked", VALUE(1));
    put_stroke(&edit, EVERY_TERRAIN, 1, brush_for(SWARD_CHANNEL_DENSITY, 0, 1), points, 1, true);
    const sward_error error = refusal_of(&scene, &edit, EDIT_FROM_ARTIST);
    assert_mentions(error, "sward map copy");
    scene_end(&scene);
}

static void put_single_species_preset(buffer *edit, uint32_t id)
{
    char name[16];
    snprintf(name, sizeof name, "kind %u", id);
    const preset_share share = {id, 1};
    edit_put_create(edit, ENTITY_SPECIES, id, name);
    edit_put_create(edit, ENTITY_PRESET, id, name);
    edit_put_attach(edit, ENTITY_PRESET, id, PRESET_SHARES, (span){(const uint8_t *)&share, sizeof share});
}

TEST(a_seventeenth_species_is_refused_until_another_is_erased)
{
    scene scene;
    scene_start(&scene, 64, 8);
    buffer edit = {0};
    for (uint32_t id = 10; id < 26; id++)
        put_single_species_preset(&edit, id);
    scene_apply(&scene, &edit);
    for (int id = 10; id < 25; id++)
        scene_dab(&scene, brush_for(SWARD_CHANNEL_PRESETS, (float)id, 0.4F), id - 9, 4);
    chunk *placed = scene_place(&scene, 0);
    assert_int_equal(placed->run_count, SPECIES_PER_SURFACE);
    free(placed);

    put_stroke(&edit, GROUND, 1, brush_for(SWARD_CHANNEL_PRESETS, 25, 1), (const double[]){50, 4}, 1, true);
    const sward_error error = refusal_of(&scene, &edit, EDIT_FROM_ARTIST);
    assert_mentions(error, "more than 16 species");
    edit_put_remove(&edit, ENTITY_PRESET, 10);
    assert_int_equal(refusal_of(&scene, &edit, EDIT_FROM_DAEMON).status, SWARD_CONFLICT);

    scene_dab(&scene, brush_for(SWARD_CHANNEL_PRESETS, PRESET_MEADOW, 0.5F), 1, 4);
    scene_dab(&scene, brush_for(SWARD_CHANNEL_PRESETS, 25, 1), 50, 4);
    assert_int_equal(texel_of(scene_ground(&scene), SWARD_CHANNEL_PRESETS, 400, 256), 25);
    scene_end(&scene);
}

TEST(a_stroke_lists_the_tiles_that_it_covered_even_where_no_texel_changed)
{
    scene scene;
    scene_start(&scene, 256, 256);
    buffer edit = {0};
    marks touched = {0};
    put_stroke(&edit, GROUND, 1, brush_for(SWARD_CHANNEL_DENSITY, 1, 2), (const double[]){80, 48}, 1, true);
    level *after;
    assert_int_equal(edit_apply(scene.level, buffer_span(&edit), EDIT_FROM_ARTIST, &after, &touched, NULL),
                     SWARD_OK);
    assert_int_equal(marks_count(&touched), 1);
    const mark *reached = marks_find(&touched, ENTITY_SURFACE, GROUND, SWARD_CHANNEL_DENSITY);
    assert_memory_equal(&reached->tiles, &((tile_rect){2, 1, 3, 2}), sizeof(tile_rect));
    level_release(after);
    buffer_free(&edit);
    marks_free(&touched);
    scene_end(&scene);
}

TEST(a_preset_that_an_open_stroke_may_yet_show_cannot_be_removed)
{
    scene scene;
    scene_start(&scene, 32, 32);
    sward_brush eraser = brush_for(SWARD_CHANNEL_PRESETS, 0, 2);
    sward_brush filler = brush_for(SWARD_CHANNEL_PRESETS, PRESET_LAWN, 2);
    eraser.tool = SWARD_TOOL_RESTORE;
    filler.tool = SWARD_TOOL_EMPTY_ONLY;
    buffer edit = {0};
    put_stroke(&edit, GROUND, 1, eraser, (const double[]){4, 4}, 1, false);
    put_stroke(&edit, GROUND, 2, filler, (const double[]){20, 20}, 1, true);
    scene_apply(&scene, &edit);
    edit_put_remove(&edit, ENTITY_PRESET, PRESET_LAWN);
    assert_int_equal(refusal_of(&scene, &edit, EDIT_FROM_DAEMON).status, SWARD_CONFLICT);

    edit_put_end_stroke(&edit, 1);
    edit_put_remove(&edit, ENTITY_PRESET, PRESET_LAWN);
    scene_apply(&scene, &edit);
    assert_null(scene_ground(&scene)->washes[SWARD_CHANNEL_PRESETS]);
    scene_end(&scene);
}

TEST(an_upload_may_only_describe_and_a_map_holds_only_bytes)
{
    scene scene;
    scene_start(&scene, 32, 32);
    buffer edit = {0};
    put_stroke(&edit, GROUND, 1, brush_for(SWARD_CHANNEL_DENSITY, 0, 2), (const double[]){4, 4}, 1, true);
    assert_int_equal(refusal_of(&scene, &edit, EDIT_FROM_UPLOAD).status, SWARD_FORBIDDEN);
    edit_put_layer(&edit, GROUND, SWARD_CHANNEL_DENSITY, (layer_shape){64, 64, SAMPLE_F32, 255});
    put_stroke(&edit, GROUND, 1, brush_for(SWARD_CHANNEL_DENSITY, 0, 2), (const double[]){4, 4}, 1, true);
    assert_int_equal(refusal_of(&scene, &edit, EDIT_FROM_DAEMON).status, SWARD_INVALID);
    scene_end(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_chunk_whose_blades_change_is_dirtied),
        cmocka_unit_test(an_edit_dirties_only_the_chunks_that_it_reaches),
        cmocka_unit_test(a_description_takes_one_level_to_another_with_its_open_strokes),
        cmocka_unit_test(an_edit_that_is_cut_short_or_damaged_is_refused_or_gives_a_level_that_can_be_placed),
        cmocka_unit_test(an_artist_may_only_paint_within_limits_and_not_a_linked_map),
        cmocka_unit_test(a_seventeenth_species_is_refused_until_another_is_erased),
        cmocka_unit_test(a_stroke_lists_the_tiles_that_it_covered_even_where_no_texel_changed),
        cmocka_unit_test(a_preset_that_an_open_stroke_may_yet_show_cannot_be_removed),
        cmocka_unit_test(an_upload_may_only_describe_and_a_map_holds_only_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
