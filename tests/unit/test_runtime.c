#include "replica/scene.h"
#include "sward/runtime.h"
#include "unit/shelf.h"
#include "unit/testing.h"

#define PAYLOAD "ground" PAYLOAD_SUFFIX

/* A game with a bake of 4 x 4 chunks in its archive. The terrain's corner is at (100, 200). */
typedef struct game {
    scene scene;
    shelf shelf;
    sward_runtime *runtime;
    uint32_t last_chunk;
    size_t chunk_events, synced_events;
} game;

static void on_event(void *user, const sward_scene *scene, const sward_event *event)
{
    (void)scene;
    game *game = user;
    game->synced_events += event->type == SWARD_EVENT_SYNCED;
    if (event->type == SWARD_EVENT_CHUNK) {
        game->chunk_events++;
        game->last_chunk = event->chunk;
    }
}

static void game_start(game *game, payload_format format)
{
    *game = (struct game){0};
    scene_start(&game->scene, 64, 64);
    scene_set(&game->scene, ENTITY_SURFACE, GROUND, "density", VALUE(8));
    scene_set(&game->scene, ENTITY_SURFACE, GROUND, "origin", VALUE(100, 0, 200));
    scene_raise_hills(&game->scene, 33, 33);
    scene_paint_all_over(&game->scene, 64, 64);
    if (format != FORMAT_PLAIN)
        scene_dab(&game->scene, brush_for(SWARD_CHANNEL_PRESETS, PRESET_WILDFLOWERS, 20), 120, 220);
    shelf_bake(&game->shelf, &game->scene, format);
}

static void game_open(game *game, sward_runtime_options options)
{
    const sward_files files = shelf_files(&game->shelf);
    options.files = &files;
    options.on_event = on_event;
    options.user = game;
    sward_runtime_close(game->runtime);
    sward_error error;
    must(sward_runtime_open(&options, &game->runtime, &error), &error);
}

static sward_runtime_options with_fallback(void)
{
    sward_runtime_options options = sward_runtime_defaults();
    options.fallback = true;
    return options;
}

static void game_end(game *game)
{
    sward_runtime_close(game->runtime);
    assert_int_equal(game->shelf.open_files, 0);
    shelf_free(&game->shelf);
    scene_end(&game->scene);
}

static sward_runtime_state state_of(const game *game)
{
    sward_runtime_state state = {.size = sizeof state};
    sward_runtime_get_state(game->runtime, &state);
    return state;
}

static hash128 held_content(const game *game)
{
    hash_text text;
    hash128 content;
    sward_scene_content(sward_runtime_scene(game->runtime), GROUND, text.digits);
    assert_true(hash_from_text(text.digits, &content));
    return content;
}

static void assert_loads_the_level(game *game)
{
    assert_int_equal(sward_runtime_load(game->runtime, NULL, NULL), SWARD_OK);
    assert_hash_equal(held_content(game), ground_content(&game->scene));
}

static sward_gpu_blade *append_run(void *records, sward_run *run)
{
    return (void *)buffer_extend(records, run->count * sizeof(sward_gpu_blade));
}

static sward_gpu_blade *append_one(void *records, sward_run *run)
{
    run->count = 1;
    return run->species == 1 ? append_run(records, run) : NULL;
}

TEST(every_format_loads_into_the_same_gpu_records_as_placement_gives)
{
    for (payload_format format = FORMAT_FITTING; format <= FORMAT_PLAIN; format++) {
        game game;
        game_start(&game, format);
        game_open(&game, sward_runtime_defaults());
        buffer records = {0};
        assert_int_equal(sward_runtime_stream(game.runtime, NULL, append_run, &records, NULL), SWARD_OK);
        assert_int_equal(game.chunk_events, 0);

        const meadow meadow = meadow_of(&game.scene, scene_ground(&game.scene));
        sward_gpu_blade *expected = calloc(meadow.count, sizeof *expected);
        blades_to_gpu(meadow.blades, meadow.count, expected);
        assert_int_equal(records.size, meadow.count * sizeof *expected);
        assert_memory_equal(records.data, expected, records.size);
        assert_int_equal(state_of(&game).baked_blades, meadow.count);

        buffer_clear(&records);
        assert_int_equal(sward_runtime_stream(game.runtime, NULL, append_one, &records, NULL), SWARD_OK);
        assert_int_equal(records.size, 16 * sizeof *expected);
        assert_loads_the_level(&game);
        assert_int_equal(state_of(&game).chunks_placed, 0);
        free(expected);
        free(meadow.blades);
        buffer_free(&records);
        game_end(&game);
    }
}

TEST(only_the_chunks_near_a_point_are_read_nearest_first_and_others_are_dropped)
{
    game game;
    game_start(&game, FORMAT_FITTING);
    game_open(&game, sward_runtime_defaults());
    game.shelf.bytes_read = 0;
    sward_area area = sward_area_around(124, 224, 9);
    area.most_chunks = 1;
    assert_int_equal(sward_runtime_load(game.runtime, &area, NULL), SWARD_OK);
    assert_true(game.last_chunk == 5 && state_of(&game).chunks_left == 4 && game.synced_events == 0);
    for (int i = 0; i < 10; i++)
        assert_int_equal(sward_runtime_load(game.runtime, &area, NULL), SWARD_OK);
    assert_true(state_of(&game).chunks_read == 5 && game.synced_events == 1);
    const sward_scene *scene = sward_runtime_scene(game.runtime);
    assert_int_equal(game.shelf.bytes_read, sward_scene_blade_count(scene) * sizeof(blade));

    area = sward_area_around(124, 224, 1);
    assert_int_equal(sward_runtime_load(game.runtime, &area, NULL), SWARD_OK);
    assert_int_equal(sward_scene_blade_count(scene),
                     chunk_blade_count(scene_chunk(scene, (chunk_id){GROUND, 5})));
    area.radius_m = -1;
    assert_int_equal(sward_runtime_load(game.runtime, &area, NULL), SWARD_OK);
    assert_int_equal(sward_scene_blade_count(scene), 0);
    area.x = NAN;
    assert_int_equal(sward_runtime_load(game.runtime, &area, NULL), SWARD_INVALID);
    game_end(&game);
}

static void assert_falls_back_from(game *game, sward_runtime_options options, sward_bake_state expected)
{
    sward_error error;
    game_open(game, options);
    assert_true(state_of(game).bake == expected && !state_of(game).ready);
    assert_int_not_equal(sward_runtime_load(game->runtime, NULL, &error), SWARD_OK);
    assert_string_equal(error.message, state_of(game).message);
    assert_int_equal(sward_scene_blade_count(sward_runtime_scene(game->runtime)), 0);

    options.fallback = true;
    game_open(game, options);
    assert_true(state_of(game).bake == expected && state_of(game).ready);
    assert_loads_the_level(game);
    assert_int_equal(state_of(game).chunks_read, 0);
}

TEST(an_invalid_bake_is_not_ready_unless_it_may_fall_back_to_its_inputs)
{
    game game;
    game_start(&game, FORMAT_FITTING);
    sward_runtime_options options = sward_runtime_defaults();
    options.gpu_stride = 32;
    assert_falls_back_from(&game, options, SWARD_BAKE_GPU_STRIDE_MISMATCH);

    options = sward_runtime_defaults();
    scene_dab(&game.scene, brush_for(SWARD_CHANNEL_DENSITY, 0, 5), 130, 230);
    shelf_put_level(&game.shelf, game.scene.level);
    assert_falls_back_from(&game, options, SWARD_BAKE_STALE);

    options.full_check = true;
    shelf_find(&game.shelf, PAYLOAD)->data[100000]++;
    assert_falls_back_from(&game, options, SWARD_BAKE_CORRUPT);

    shelf_make(&game.shelf, LEVEL_FILE_NAME);
    game_open(&game, with_fallback());
    assert_true(state_of(&game).bake == SWARD_BAKE_CORRUPT && !state_of(&game).ready);
    game_end(&game);
}

TEST(a_read_that_fails_at_any_point_is_reported_and_gives_no_wrong_blade)
{
    game game;
    game_start(&game, FORMAT_FITTING);
    const hash128 expected = ground_content(&game.scene);
    for (long failing = 1; game.shelf.reads_left == 0; failing++) {
        game.shelf.reads_left = failing;
        game_open(&game, with_fallback());
        const bool loaded = sward_runtime_load(game.runtime, NULL, NULL) == SWARD_OK;
        assert_int_equal(loaded, state_of(&game).ready);
        assert_hash_equal(held_content(&game), loaded ? expected : (hash128){0});
        assert_true(game.shelf.reads_left > 0 || strstr(state_of(&game).message, "scratched"));
    }
    game_end(&game);
}

TEST(inputs_and_hashes_alone_give_the_baked_blades_or_say_that_they_do_not)
{
    game game;
    game_start(&game, FORMAT_FITTING);
    payload_header *header = (void *)shelf_find(&game.shelf, PAYLOAD)->data;
    shelved *file = CONTAINER_OF(shelf_find(&game.shelf, PAYLOAD), shelved, bytes);
    snprintf(file->name, sizeof file->name, "ground" HEAD_SUFFIX);
    file->bytes.size = header->head_size;
    game_open(&game, sward_runtime_defaults());
    assert_loads_the_level(&game);
    assert_true(state_of(&game).bake == SWARD_BAKE_VALID && state_of(&game).chunks_placed == 16);

    /* As a machine that placed other blades would have baked it. */
    payload_basis basis;
    payload_header other;
    buffer head = {0};
    run_entry *runs = (run_entry *)payload_head_runs(header);
    runs[3].hash.low++;
    must(payload_basis_of(game.scene.level, scene_ground(&game.scene), &basis, NULL), NULL);
    must(payload_head_build(&basis, FORMAT_FITTING, runs, header->run_count, &other, &head, NULL), NULL);
    const metadata described = metadata_of(&basis, &other);
    must(metadata_write(&described, shelf_make(&game.shelf, "ground" METADATA_SUFFIX), NULL), NULL);
    shelf_put(&game.shelf, "ground" HEAD_SUFFIX, buffer_span(&head), NULL);
    buffer_free(&head);
    game_open(&game, sward_runtime_defaults());
    assert_int_equal(sward_runtime_load(game.runtime, NULL, NULL), SWARD_CORRUPT);
    assert_non_null(strstr(state_of(&game).message, "does not match its baked hash"));
    game_end(&game);
}

TEST(a_surface_that_needs_no_bake_is_placed)
{
    game game;
    game_start(&game, FORMAT_FITTING);
    scene_set(&game.scene, ENTITY_SURFACE, GROUND, "needs-bake", VALUE(0));
    shelf_free(&game.shelf);
    shelf_put_level(&game.shelf, game.scene.level);
    game_open(&game, sward_runtime_defaults());
    assert_loads_the_level(&game);
    assert_int_equal(state_of(&game).bake, SWARD_BAKE_VALID);
    game_end(&game);
}

static uint64_t lay(game *game, sward_footprint footprint)
{
    uint64_t id;
    sward_error error;
    must(sward_runtime_lay(game->runtime, &footprint, &id, &error), &error);
    return id;
}

static sward_footprint rectangle(double x, double z, double size_x_m, double size_z_m)
{
    sward_footprint footprint = sward_footprint_defaults();
    footprint.x = x;
    footprint.z = z;
    footprint.size_m[0] = size_x_m;
    footprint.size_m[1] = size_z_m;
    return footprint;
}

static void add_clearing(game *game, double x, double z, double size_x_m, double size_z_m, double degrees)
{
    const setting box[] = {{"at", {{x, 0, z}}},
                           {"size", {{size_x_m, 1000, size_z_m}}},
                           {"rotate", {{0, degrees, 0}}},
                           {"blend", {{0}}},
                           {"density", {{0}}},
                           {0}};
    scene_add_volume(&game->scene, box, NULL, 0);
}

TEST(a_footprint_clears_what_a_volume_would_and_lifting_it_restores_the_same_blades)
{
    game game;
    game_start(&game, FORMAT_FITTING);
    game_open(&game, sward_runtime_defaults());
    assert_loads_the_level(&game);
    const hash128 authored = held_content(&game);
    game.chunk_events = 0;
    sward_footprint house = rectangle(116, 224, 9, 4);
    house.degrees = 30;
    const uint64_t id = lay(&game, house);
    assert_true(game.chunk_events == 2 && state_of(&game).chunks_read == 18);
    add_clearing(&game, 116, 224, 9, 4, 30);
    assert_hash_equal(held_content(&game), ground_content(&game.scene));

    assert_int_equal(sward_runtime_lift(game.runtime, id, NULL), SWARD_OK);
    assert_hash_equal(held_content(&game), authored);
    assert_int_equal(sward_runtime_lift(game.runtime, id, NULL), SWARD_NOT_FOUND);
    game_end(&game);
}

TEST(polygons_and_masks_cover_their_shapes_also_in_chunks_that_load_later)
{
    game game;
    game_start(&game, FORMAT_FITTING);
    game_open(&game, sward_runtime_defaults());
    sward_footprint ell = rectangle(110, 210, 0, 0);
    ell.shape = SWARD_FOOTPRINT_POLYGON;
    ell.points = (const double[]){0, 0, 20, 0, 20, 4, 4, 4, 4, 10, 0, 10};
    ell.point_count = 6;
    lay(&game, ell);
    add_clearing(&game, 120, 212, 20, 4, 0);
    add_clearing(&game, 112, 215, 4, 10, 0);

    sward_footprint stencil = rectangle(150, 250, 12, 8);
    stencil.shape = SWARD_FOOTPRINT_MASK;
    stencil.mask = (const uint8_t[]){0, 127, 128, 255, 0, 0};
    stencil.mask_width = 3;
    stencil.mask_height = 2;
    lay(&game, stencil);
    add_clearing(&game, 154, 248, 4, 4, 0);
    add_clearing(&game, 146, 252, 4, 4, 0);
    assert_loads_the_level(&game);
    game_end(&game);
}

TEST(a_replacement_preset_grows_what_painting_it_would_and_the_last_laid_wins)
{
    game game;
    game_start(&game, FORMAT_FITTING);
    game_open(&game, sward_runtime_defaults());
    assert_loads_the_level(&game);
    lay(&game, rectangle(116, 216, 8, 8));
    sward_footprint garden = rectangle(116, 216, 16, 16);
    garden.preset = PRESET_UNDERGROWTH;
    lay(&game, garden);

    const layer_shape map = scene_ground(&game.scene)->channels[SWARD_CHANNEL_PRESETS].shape;
    const texel_rect texels = {map.width / 8, map.height / 8, map.width * 3 / 8, map.height * 3 / 8};
    buffer edit = {0};
    memset(edit_put_texels(&edit, GROUND, SWARD_CHANNEL_PRESETS, texels, SAMPLE_U8), PRESET_UNDERGROWTH,
           rect_area(texels));
    scene_apply(&game.scene, &edit);
    assert_hash_equal(held_content(&game), ground_content(&game.scene));
    game_end(&game);
}

TEST(a_footprint_that_makes_no_sense_is_refused_and_changes_nothing)
{
    game game;
    game_start(&game, FORMAT_FITTING);
    game_open(&game, sward_runtime_defaults());
    sward_footprint bad[7];
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        bad[i] = rectangle(120, 220, 5, 5);
    bad[0].x = NAN;
    bad[1].size_m[1] = 0;
    bad[2].shape = SWARD_FOOTPRINT_POLYGON;
    bad[3].shape = SWARD_FOOTPRINT_MASK;
    bad[4].preset = 256 + PRESET_LAWN;
    bad[5].surface = GROUND + 50;
    bad[6].size = 0;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_int_not_equal(sward_runtime_lay(game.runtime, &bad[i], &(uint64_t){0}, NULL), SWARD_OK);
    assert_loads_the_level(&game);
    game_end(&game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_loads_into_the_same_gpu_records_as_placement_gives),
        cmocka_unit_test(only_the_chunks_near_a_point_are_read_nearest_first_and_others_are_dropped),
        cmocka_unit_test(an_invalid_bake_is_not_ready_unless_it_may_fall_back_to_its_inputs),
        cmocka_unit_test(a_read_that_fails_at_any_point_is_reported_and_gives_no_wrong_blade),
        cmocka_unit_test(inputs_and_hashes_alone_give_the_baked_blades_or_say_that_they_do_not),
        cmocka_unit_test(a_surface_that_needs_no_bake_is_placed),
        cmocka_unit_test(a_footprint_clears_what_a_volume_would_and_lifting_it_restores_the_same_blades),
        cmocka_unit_test(polygons_and_masks_cover_their_shapes_also_in_chunks_that_load_later),
        cmocka_unit_test(a_replacement_preset_grows_what_painting_it_would_and_the_last_laid_wins),
        cmocka_unit_test(a_footprint_that_makes_no_sense_is_refused_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
