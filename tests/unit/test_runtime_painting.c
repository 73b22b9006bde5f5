#include "files/files.h"
#include "replica/scene.h"
#include "runtime/saved_mask.h"
#include "sward/runtime.h"
#include "unit/shelf.h"
#include "unit/testing.h"

#define SHED_X 20

/* A game whose bake has a hut and a shed in one sector, and a tower over the hut in another. Its scene is
 * the level that was baked, which a test goes on editing as a daemon would. */
typedef struct game {
    scene scene;
    shelf shelf;
    uint32_t yard, keep, hut, shed;
    sward_runtime *runtime;
    size_t events[SWARD_EVENT_MESH + 1];
} game;

static void on_event(void *game, const sward_scene *scene, const sward_event *event)
{
    (void)scene;
    ((struct game *)game)->events[event->type]++;
}

static void load(game *game, double x, double radius_m)
{
    const sward_area area = sward_area_around(x, 1, radius_m);
    assert_int_equal(sward_runtime_load(game->runtime, &area, NULL), SWARD_OK);
    memset(game->events, 0, sizeof game->events);
}

static void reopen(game *game)
{
    const sward_files files = shelf_files(&game->shelf);
    sward_runtime_options options = sward_runtime_defaults();
    options.files = &files;
    options.on_event = on_event;
    options.user = game;
    sward_runtime_close(game->runtime);
    assert_int_equal(sward_runtime_open(&options, &game->runtime, NULL), SWARD_OK);
}

static void ship(game *game)
{
    shelf_bake(&game->shelf, &game->scene, FORMAT_FITTING);
    reopen(game);
    load(game, 0, INFINITY);
}

static uint32_t add_hut(game *game, uint32_t sector, const char *name, double x, double y)
{
    return scene_add_hut(&game->scene, sector, name, (const setting[]){{"at", {{x, y, 0}}}, {0}});
}

static void game_start(game *game)
{
    *game = (struct game){0};
    scene_start(&game->scene, 1, 1);
    game->yard = scene_add_sector(&game->scene, "yard");
    game->keep = scene_add_sector(&game->scene, "keep");
    game->shed = add_hut(game, game->yard, "shed", SHED_X, 0);
    game->hut = add_hut(game, game->yard, "hut", 0, 0);
    add_hut(game, game->keep, "tower", 0, 4);
    scene_sphere(&game->scene, game->yard, brush_for(SWARD_CHANNEL_DENSITY, 0.6F, 2), SHED_X, 0, 1);
    ship(game);
}

static void game_end(game *game)
{
    sward_runtime_close(game->runtime);
    shelf_free(&game->shelf);
    scene_end(&game->scene);
}

static sward_runtime_state state_of(const game *game)
{
    sward_runtime_state state = {.size = sizeof state};
    sward_runtime_get_state(game->runtime, &state);
    return state;
}

static void dab(game *game, uint32_t sector, sward_brush brush, double x, double y, double z)
{
    assert_int_equal(sward_runtime_paint(game->runtime, sector, &brush, &(sward_point){x, y, z, 1}, 1, NULL),
                     SWARD_OK);
}

static void dab_both(game *game, uint32_t sector, sward_brush brush, double x, double y, double z)
{
    dab(game, sector, brush, x, y, z);
    scene_sphere(&game->scene, sector, brush, x, y, z);
}

static sward_brush grass(float radius_m)
{
    return brush_for(SWARD_CHANNEL_DENSITY, 1, radius_m);
}

static void assert_shows(game *game, const level *expected)
{
    const sward_scene *scene = sward_runtime_scene(game->runtime);
    for (size_t i = 0; i < level_count(expected, ENTITY_SURFACE); i++) {
        const surface *each = level_surface_at(expected, i);
        hash_text held;
        sward_scene_content(scene, each->entity.id, held.digits);
        assert_string_equal(held.digits,
                            hash_to_text(content_of(&game->scene.placer, expected, each)).digits);
        for (sward_channel channel = 0; channel < CONTROL_CHANNELS; channel++)
            assert_hash_equal(layer_hash(&level_surface_at(scene->level, i)->channels[channel]),
                              layer_hash(&each->channels[channel]));
    }
}

static buffer save(game *game)
{
    size_t size;
    buffer copy = {0};
    const void *bytes;
    assert_int_equal(sward_runtime_save_mask(game->runtime, &bytes, &size, NULL), SWARD_OK);
    put_bytes(&copy, bytes, size);
    return copy;
}

/* Returns how many meshes were skipped. */
static uint32_t restore(game *game, span saved)
{
    uint32_t skipped = UINT32_MAX;
    sward_error error;
    must(sward_runtime_restore_mask(game->runtime, saved.data, saved.size, &skipped, &error), &error);
    return skipped;
}

TEST(painting_gives_the_very_blades_of_the_same_strokes_as_ordinary_edits)
{
    game game;
    game_start(&game);
    dice dice = {8};
    for (int i = 0; i < 40; i++) {
        sward_brush brush = brush_for(i % 2 ? roll(&dice, CONTROL_CHANNELS) : SWARD_CHANNEL_DENSITY,
                                      (float)roll_between(&dice, 0, 1), (float)roll_between(&dice, 0.05, 2));
        brush.strength = (float)roll_between(&dice, 0.2, 1);
        brush.tool = roll(&dice, 6) ? SWARD_TOOL_PAINT : SWARD_TOOL_RESTORE;
        double path[3][3];
        sward_point points[3];
        for (int p = 0; p < 3; p++) {
            for (int axis = 0; axis < 3; axis++)
                path[p][axis] =
                    roll_between(&dice, -1, axis == 1 ? 6 : 3) + (axis == 0 && i % 5 == 0) * SHED_X;
            points[p] = (sward_point){path[p][0], path[p][1], path[p][2], 1};
        }
        const uint32_t sector = (uint32_t[]){0, game.yard, game.keep}[roll(&dice, 3)];
        const size_t count = 1 + roll(&dice, 3);
        assert_int_equal(sward_runtime_paint(game.runtime, sector, &brush, points, count, NULL), SWARD_OK);
        buffer edit = {0};
        put_spheres(&edit, sector ? sector : game.yard, 7, brush, *path, count, true);
        if (sector == 0)
            put_spheres(&edit, game.keep, 7, brush, *path, count, true);
        scene_apply(&game.scene, &edit);
        assert_shows(&game, game.scene.level);
    }
    assert_true(state_of(&game).chunks_placed > 40);
    game_end(&game);
}

TEST(a_stroke_of_thousands_of_points_is_one_stroke)
{
    game game;
    game_start(&game);
    sward_brush faint = grass(0.4F);
    faint.strength = 0.3F;
    static sward_point points[2 * STROKE_PART_MAX_POINTS];
    for (size_t i = 0; i < COUNT_OF(points); i++)
        points[i] = (sward_point){i < STROKE_PART_MAX_POINTS ? -1 : 1, 0, 2, 1};
    assert_int_equal(sward_runtime_paint(game.runtime, 0, &faint, points, COUNT_OF(points), NULL), SWARD_OK);
    buffer edit = {0};
    put_spheres(&edit, game.yard, 7, faint, (double[]){-1, 0, 2, 1, 0, 2}, 2, true);
    scene_apply(&game.scene, &edit);
    assert_shows(&game, game.scene.level);
    game_end(&game);
}

TEST(only_the_chunks_that_were_painted_are_placed_also_when_they_load_again)
{
    game game;
    game_start(&game);
    const uint64_t all = state_of(&game).chunks_read;
    dab_both(&game, game.yard, grass(0.5F), 0, 0, 2);
    assert_true(game.events[SWARD_EVENT_TEXELS] == 1 && game.events[SWARD_EVENT_BLADES] == 1 &&
                game.events[SWARD_EVENT_CHUNK] == 1 && game.events[SWARD_EVENT_SETTINGS] == 0);
    assert_true(state_of(&game).chunks_placed == 1 && state_of(&game).chunks_read == all);
    dab_both(&game, game.yard, brush_for(SWARD_CHANNEL_WIND, 2, 9), 0, 0, 2);
    assert_int_equal(state_of(&game).chunks_placed, 1);

    load(&game, 0, -1);
    dab_both(&game, game.yard, grass(0.5F), SHED_X, 1, 0);
    assert_true(game.events[SWARD_EVENT_CHUNK] == 0 && state_of(&game).chunks_placed == 1);
    load(&game, 0, INFINITY);
    assert_true(state_of(&game).chunks_placed == 3 && state_of(&game).chunks_read == 2 * all - 2);
    assert_shows(&game, game.scene.level);

    sward_brush eraser = grass(1.5F);
    eraser.tool = SWARD_TOOL_RESTORE;
    dab_both(&game, game.yard, eraser, 0, 0, 2);
    assert_true(state_of(&game).chunks_placed == 3 && state_of(&game).chunks_read == 2 * all - 1);
    assert_shows(&game, game.scene.level);
    game_end(&game);
}

TEST(a_bake_of_inputs_alone_is_painted_without_seeming_damaged)
{
    game game;
    game_start(&game);
    buffer *payload = shelf_find(&game.shelf, "yard" PAYLOAD_SUFFIX);
    payload->size -= ((const payload_header *)payload->data)->blades * sizeof(blade);
    snprintf(CONTAINER_OF(payload, shelved, bytes)->name, sizeof game.shelf.files->name, "yard" HEAD_SUFFIX);
    reopen(&game);
    dab_both(&game, game.yard, grass(0.5F), SHED_X, 0, 2);
    load(&game, 0, INFINITY);
    assert_int_equal(state_of(&game).bake, SWARD_BAKE_VALID);
    assert_shows(&game, game.scene.level);
    game_end(&game);
}

TEST(footprints_lie_over_what_is_painted)
{
    game game;
    game_start(&game);
    const sward_scene *scene = sward_runtime_scene(game.runtime);
    sward_footprint plot = sward_footprint_defaults();
    plot.size_m[0] = plot.size_m[1] = 8;
    plot.surface = game.yard;
    uint64_t id;
    assert_int_equal(sward_runtime_lay(game.runtime, &plot, &id, NULL), SWARD_OK);
    const uint64_t before = sward_scene_blade_count(scene);
    dab_both(&game, game.yard, grass(2), 0, 0, 2);
    assert_int_equal(sward_scene_blade_count(scene), before);
    assert_int_equal(sward_runtime_lift(game.runtime, id, NULL), SWARD_OK);
    assert_shows(&game, game.scene.level);
    game_end(&game);
}

TEST(enrichment_follows_what_the_game_paints)
{
    game game;
    game_start(&game);
    const sward_scene *scene = sward_runtime_scene(game.runtime);
    const double floor[] = {0, 4, 2};
    assert_true(sward_scene_enrichment(scene, game.keep, floor, INFINITY) == 0);
    sward_brush brush = grass(1);
    brush.hardness = 1;
    dab(&game, 0, brush, 0, 4, 2);
    assert_true(sward_scene_enrichment(scene, 0, floor, 0.5) == 1);
    assert_near(sward_scene_enrichment(scene, game.keep, floor, INFINITY), M_PI / 48.65, 0.003);
    game_end(&game);
}

TEST(a_stroke_that_makes_no_sense_is_refused_and_changes_nothing)
{
    game game;
    game_start(&game);
    const struct {
        uint32_t sector;
        sward_brush brush;
        double x;
        const char *words;
    } cases[] = {{GROUND, grass(1), 0, "no sector"},
                 {9999, grass(1), 0, "no sector"},
                 {0, grass(0), 0, "radius"},
                 {0, brush_for(SWARD_CHANNEL_PRESETS, PRESET_LAWN, 1), 0, "footprint"},
                 {0, {0}, 0, "sward_brush_defaults"},
                 {0, grass(1), NAN, "nan"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sward_error error;
        const sward_point points[] = {{0, 0, 1, 1}, {cases[i].x, 0, 2, 1}};
        assert_int_not_equal(
            sward_runtime_paint(game.runtime, cases[i].sector, &cases[i].brush, points, 2, &error), SWARD_OK);
        assert_mentions(error, cases[i].words);
    }
    assert_int_equal(sward_runtime_paint(game.runtime, 0, &cases->brush, NULL, 0, NULL), SWARD_OK);
    assert_shows(&game, game.scene.level);
    game_end(&game);
}

static void play(game *game)
{
    dab_both(game, game->yard, grass(1), 0, 0, 0.5);
    dab_both(game, game->yard, brush_for(SWARD_CHANNEL_DENSITY, 0, 0.6F), SHED_X, 0, 1);
    dab_both(game, game->keep, brush_for(SWARD_CHANNEL_DRYNESS, 1, 0.4F), 1, 6, 2);
}

TEST(a_restored_mask_replaces_all_painting_and_saves_to_the_same_bytes)
{
    game game;
    game_start(&game);
    level *baked = level_retain(game.scene.level);
    buffer blank = save(&game);
    play(&game);
    buffer saved = save(&game);
    assert_true(blank.size == 32 && saved.size < 800);

    dab(&game, 0, grass(30), 0, 0, 0);
    assert_int_equal(restore(&game, buffer_span(&saved)), 0);
    assert_shows(&game, game.scene.level);

    reopen(&game);
    restore(&game, buffer_span(&saved));
    load(&game, 0, INFINITY);
    assert_shows(&game, game.scene.level);
    buffer again = save(&game);
    assert_int_equal(again.size, saved.size);
    assert_memory_equal(again.data, saved.data, saved.size);

    const uint64_t placed = state_of(&game).chunks_placed;
    restore(&game, buffer_span(&blank));
    assert_shows(&game, baked);
    assert_int_equal(state_of(&game).chunks_placed, placed);
    assert_true(game.events[SWARD_EVENT_TEXELS] >= 3);
    level_release(baked);
    buffer_free(&blank);
    buffer_free(&saved);
    buffer_free(&again);
    game_end(&game);
}

TEST(a_saved_mask_fits_a_later_bake_whose_meshes_came_went_and_moved)
{
    game game;
    game_start(&game);
    play(&game);
    buffer saved = save(&game);
    game_end(&game);

    /* The shed is gone, the tower is another mesh, and the hut has another id, sector, plot and place. */
    game = (struct game){0};
    scene_start(&game.scene, 1, 1);
    const uint32_t town = scene_add_sector(&game.scene, "town");
    buffer slab = {0};
    put_panel_geometry(&slab, &(panel){{0, 9, 0}, {0, 0, 9}, {9, 0, 0}, 1}, 1, 0.125);
    scene_add_mesh(&game.scene, town, "tower", &slab, NULL);
    add_hut(&game, town, "barn", 0, 0);
    add_hut(&game, town, "hut", 8, 0);
    scene_sphere(&game.scene, town, grass(0.5F), 9, 2, 2);
    ship(&game);

    assert_int_equal(restore(&game, buffer_span(&saved)), 2);
    scene_sphere(&game.scene, town, grass(1), 8, 0, 0.5);
    assert_shows(&game, game.scene.level);
    buffer_free(&saved);
    game_end(&game);
}

TEST(a_saved_mask_is_refused_at_every_truncation_and_with_any_byte_changed)
{
    game game;
    game_start(&game);
    play(&game);
    buffer saved = save(&game);
    dab_both(&game, game.keep, grass(1), 0, 4, 1);
    sward_error error;
    for (size_t i = 0; i < saved.size; i++) {
        uint8_t *cut = memcpy(malloc(i + 1), saved.data, i);
        assert_int_equal(sward_runtime_restore_mask(game.runtime, cut, i, NULL, NULL), SWARD_MALFORMED);
        free(cut);
        saved.data[i] ^= 1U << i % 8;
        assert_int_equal(sward_runtime_restore_mask(game.runtime, saved.data, saved.size, NULL, NULL),
                         i < 8 || i / 4 == 3 ? SWARD_MALFORMED : SWARD_CORRUPT);
        saved.data[i] ^= 1U << i % 8;
    }
    saved.data[8] = SAVED_MASK_FORMAT + 1;
    saved.size -= sizeof(hash128);
    put_hash(&saved, hash_bytes(saved.data, saved.size));
    assert_int_equal(sward_runtime_restore_mask(game.runtime, saved.data, saved.size, NULL, &error),
                     SWARD_UNSUPPORTED);
    assert_mentions(error, "upgrade");
    assert_shows(&game, game.scene.level);
    buffer_free(&saved);
    game_end(&game);
}

/* It was saved after play(), and must never be made again. */
TEST(the_frozen_mask_of_format_1_is_restored)
{
    game game;
    game_start(&game);
    buffer frozen = {0};
    assert_int_equal(file_read(SWARD_FROZEN "/format-1.swardmask", 4096, &frozen, NULL), SWARD_OK);
    play(&game);
    reopen(&game);
    assert_int_equal(restore(&game, buffer_span(&frozen)), 0);
    load(&game, 0, INFINITY);
    assert_shows(&game, game.scene.level);
    buffer_free(&frozen);
    game_end(&game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(painting_gives_the_very_blades_of_the_same_strokes_as_ordinary_edits),
        cmocka_unit_test(a_stroke_of_thousands_of_points_is_one_stroke),
        cmocka_unit_test(only_the_chunks_that_were_painted_are_placed_also_when_they_load_again),
        cmocka_unit_test(a_bake_of_inputs_alone_is_painted_without_seeming_damaged),
        cmocka_unit_test(footprints_lie_over_what_is_painted),
        cmocka_unit_test(enrichment_follows_what_the_game_paints),
        cmocka_unit_test(a_stroke_that_makes_no_sense_is_refused_and_changes_nothing),
        cmocka_unit_test(a_restored_mask_replaces_all_painting_and_saves_to_the_same_bytes),
        cmocka_unit_test(a_saved_mask_fits_a_later_bake_whose_meshes_came_went_and_moved),
        cmocka_unit_test(a_saved_mask_is_refused_at_every_truncation_and_with_any_byte_changed),
        cmocka_unit_test(the_frozen_mask_of_format_1_is_restored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
