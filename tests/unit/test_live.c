/* The daemon's insides and real replicas, joined by function calls in place of sockets, so that a test
 * decides exactly who is slow. The store, its SQLite file and the workers are the real ones. */
#include "bakery/survey.h"
#include "peers/peer.h"
#include "replica/replica.h"
#include "rooms.h"
#include "unit/random_edits.h"
#include "unit/testing.h"

#include <stdio.h>
#include <unistd.h>

#define CLIENTS 4

typedef struct client {
    peer *peer;
    sward_replica *replica;
} client;

typedef struct studio {
    char folder[64];
    uv_loop_t loop;
    alarm_clock clock;
    store *store;
    bakery bakery;
    rooms rooms;
    room *room;
    peer_commons commons;
    client clients[CLIENTS];

    scene oracle; /* takes the same edits, with every tile in memory */
    editor editor;
    size_t unsaved;
} studio;

static void on_report(editor *editor, const edit_report *report)
{
    must(report->error ? report->error->status : SWARD_OK, report->error);
    CONTAINER_OF(editor, studio, editor)->unsaved -= report->stage == EDIT_DURABLE;
}

/* Frees `edit`. */
static void submit(studio *studio, buffer *edit)
{
    studio->unsaved++;
    live_level_submit(studio->room->live, &studio->editor,
                      &(provenance){.author = "test", .source = EDIT_FROM_DAEMON}, buffer_span(edit));
    scene_apply(&studio->oracle, edit);
}

static void ignore(void *context)
{
    (void)context;
}

static void open_daemon(studio *studio, size_t workers, size_t cache_bytes)
{
    sward_error error;
    uv_loop_init(&studio->loop);
    alarm_clock_init(&studio->clock, &studio->loop);
    must(store_open(&studio->loop, &studio->clock, studio->folder, &level_schema, &studio->store, &error),
         &error);
    must(bakery_start(&studio->bakery, &studio->loop, studio->oracle.placer.kernel, workers, cache_bytes,
                      &error),
         &error);
    must(rooms_load(&studio->rooms, (level_services){studio->store, &studio->clock, 0, 0}, &studio->bakery,
                    &error),
         &error);
    if (rooms_find(&studio->rooms, "test", &studio->room, NULL) != SWARD_OK)
        must(rooms_add(&studio->rooms, "test", &studio->room, &error), &error);
    for (client *client = studio->clients; client < studio->clients + CLIENTS; client++) {
        const sward_replica_options options = sward_replica_defaults();
        must(sward_replica_create(&options, &client->replica, &error), &error);
        client->peer = peer_new(&studio->commons, ignore, NULL);
        peer_enter(client->peer, studio->room->live, studio->room->feed, &CALLER_WITHOUT_LOGIN);
    }
}

/* Without `checkpoint`, it leaves the file as a crash would. */
static void close_daemon(studio *studio, bool checkpoint)
{
    for (client *client = studio->clients; client < studio->clients + CLIENTS; client++) {
        peer_free(client->peer);
        sward_replica_destroy(client->replica);
    }
    uv_run(&studio->loop, UV_RUN_DEFAULT);
    if (!checkpoint)
        studio->room->live->checkpoint.sequence = studio->room->live->sequence;
    rooms_close(&studio->rooms, &(sward_error){SWARD_NETWORK, "closing"});
    uv_run(&studio->loop, UV_RUN_DEFAULT);
    bakery_stop(&studio->bakery);
    store_close(studio->store);
    alarm_clock_close(&studio->clock);
    peer_commons_free(&studio->commons);
    uv_run(&studio->loop, UV_RUN_DEFAULT);
    assert_int_equal(uv_loop_close(&studio->loop), 0);
}

/* No tile stays in memory once it is stored. */
static void studio_start(studio *studio, size_t workers, size_t cache_bytes)
{
    *studio = (struct studio){.folder = "/tmp/sward-test-XXXXXX", .editor.report = on_report};
    assert_non_null(mkdtemp(studio->folder));
    scene_start(&studio->oracle, 1, 1);
    level_release(studio->oracle.level);
    studio->oracle.level = level_new(&studio->oracle.pool);
    open_daemon(studio, workers, cache_bytes);

    buffer edit = {0};
    edit_put_starter_set(&edit);
    edit_put_flat_terrain(&edit, GROUND, "ground", 50, 40);
    edit_put_set(&edit, ENTITY_SURFACE, GROUND, "density", VALUE(6));
    edit_put_set(&edit, ENTITY_SURFACE, GROUND, "map-size", VALUE(200, 150));
    edit_put_set(&edit, ENTITY_SURFACE, GROUND, "height-range", VALUE(0, 4));
    edit_put_layer(&edit, GROUND, SWARD_CHANNEL_TERRAIN, (layer_shape){70, 66, SAMPLE_U16, 0});
    submit(studio, &edit);
}

static void studio_end(studio *studio)
{
    static const char *const files[] = {"lock", "sward.db"};
    close_daemon(studio, true);
    scene_end(&studio->oracle);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        char path[128];
        snprintf(path, sizeof path, "%s/%s", studio->folder, files[i]);
        unlink(path);
    }
    assert_int_equal(rmdir(studio->folder), 0);
}

/* Returns the bytes that the client was sent. */
static size_t exchange(client *client, size_t budget)
{
    span sent;
    sent.data = sward_replica_take_outgoing(client->replica, &sent.size);
    if (sent.data)
        peer_receive(client->peer, sent);
    buffer out = {0};
    if (peer_has_output(client->peer))
        peer_send(client->peer, budget, &out);
    sward_error error;
    must(sward_replica_receive(client->replica, out.data, out.size, &error), &error);
    const size_t size = out.size;
    buffer_free(&out);
    return size;
}

static void look(client *client, double x, double z, double radius_m)
{
    const sward_view view = sward_view_around(x, z, radius_m);
    must(sward_replica_subscribe(client->replica, &view, NULL), NULL);
}

static size_t catch_up(studio *studio, client *client)
{
    size_t bytes = 0;
    while (studio->unsaved > 0)
        uv_run(&studio->loop, UV_RUN_ONCE);
    do {
        bytes += exchange(client, 20000);
        uv_run(&studio->loop,
               peer_has_output(client->peer) || client->replica->synced ? UV_RUN_NOWAIT : UV_RUN_ONCE);
    } while (!client->replica->synced || peer_has_output(client->peer) || uv_loop_alive(&studio->loop));
    return bytes;
}

static void assert_equals_oracle(studio *studio, client *client)
{
    look(client, 0, 0, INFINITY);
    catch_up(studio, client);
    const level *expected = studio->oracle.level;
    const sward_scene *held = &client->replica->scene;
    uint64_t blades = 0;
    assert_int_equal(level_count(held->level, ENTITY_SURFACE), level_count(expected, ENTITY_SURFACE));
    for (size_t i = 0; i < level_count(expected, ENTITY_SURFACE); i++) {
        const surface *surface = level_surface_at(expected, i);
        char digits[33];
        sward_scene_content(held, surface->entity.id, digits);
        assert_string_equal(digits,
                            hash_to_text(content_of(&studio->oracle.placer, expected, surface)).digits);

        /* The replica's own inputs give the same blades, so its maps and settings are right too. */
        const struct surface *copy = level_surface_at(held->level, i);
        assert_string_equal(digits,
                            hash_to_text(content_of(&studio->oracle.placer, held->level, copy)).digits);
        assert_hash_equal(layer_hash(&copy->channels[SWARD_CHANNEL_WIND]),
                          layer_hash(&surface->channels[SWARD_CHANNEL_WIND]));
        const meadow grown = meadow_of(&studio->oracle, surface);
        blades += grown.count;
        free(grown.blades);
    }
    assert_int_equal(sward_scene_blade_count(held), blades);
}

static void edit_at_random(studio *studio, dice *dice, int count)
{
    for (int round = 0; round < count; round++) {
        buffer edit = {0};
        put_random_edit(&edit, studio->oracle.level, dice);
        submit(studio, &edit);
        uv_run(&studio->loop, roll(dice, 3) ? UV_RUN_NOWAIT : UV_RUN_ONCE);
        if (roll(dice, 50) == 0)
            tile_pool_trim(&studio->room->live->pool, 0);

        /* Each client is slower than the one before. */
        for (uint32_t i = 0; i < CLIENTS; i++) {
            if (roll(dice, 40) == 0) {
                const double x = roll_between(dice, 0, 50);
                look(&studio->clients[i], x, 20, roll_between(dice, -5, 60));
            }
            if (roll(dice, 1 + i * i * i) == 0)
                exchange(&studio->clients[i], 1 + roll(dice, 30000));
        }
    }
}

TEST(fast_and_slow_clients_all_end_with_a_bake_from_nothing_whatever_the_cache_and_workers)
{
    static const size_t cache_bytes[] = {0, 100000, 64 << 20};
    for (size_t i = 0; i < COUNT_OF(cache_bytes); i++) {
        studio studio;
        studio_start(&studio, 1 + i, cache_bytes[i]);
        dice dice = {41 + i};
        for (int phase = 0; phase < 3; phase++) {
            edit_at_random(&studio, &dice, 200);
            for (size_t j = 0; j < CLIENTS; j++)
                assert_equals_oracle(&studio, &studio.clients[j]);
            assert_true(studio.bakery.results.bytes + studio.bakery.inputs.bytes <= cache_bytes[i]);
        }
        studio_end(&studio);
    }
}

TEST(a_level_comes_back_from_checkpoints_and_journal_with_its_strokes_still_open)
{
    studio studio;
    studio_start(&studio, 2, 64 << 20);
    dice dice = {51};
    for (int restart = 0; restart < 6; restart++) {
        edit_at_random(&studio, &dice, restart == 2 ? 600 : 60);
        close_daemon(&studio, restart % 2);
        open_daemon(&studio, 2, 64 << 20);
        assert_equals_oracle(&studio, &studio.clients[0]);
    }
    studio_end(&studio);
}

static void dab_often(studio *studio, client *follower, int count)
{
    for (int i = 0; i < count; i++) {
        buffer edit = {0};
        put_stroke(&edit, GROUND, 9, brush_for(SWARD_CHANNEL_HEIGHT, (float)(i % 4 + 1) / 2.5F, 4),
                   (const double[]){24, 24}, 1, true);
        submit(studio, &edit);
        catch_up(studio, follower);
    }
}

TEST(a_stalled_client_is_owed_no_more_after_many_edits_than_after_few)
{
    studio studio;
    studio_start(&studio, 2, 64 << 20);
    client *quick = &studio.clients[0], *stalled = &studio.clients[1];
    assert_equals_oracle(&studio, quick);
    assert_equals_oracle(&studio, stalled);
    dab_often(&studio, quick, 3);
    const size_t after_few = catch_up(&studio, stalled);
    dab_often(&studio, quick, 40);
    assert_between(catch_up(&studio, stalled), 1, 1.5 * (double)after_few);
    assert_equals_oracle(&studio, stalled);
    studio_end(&studio);
}

TEST(a_client_holds_only_what_is_in_view_and_gets_a_wrong_chunk_again_whole)
{
    studio studio;
    studio_start(&studio, 1, 64 << 20);
    client *client = &studio.clients[0];
    look(client, 8, 8, 2);
    catch_up(&studio, client);
    assert_int_equal(client->replica->scene.chunks.count, 1);
    look(client, 24, 24, 2);
    catch_up(&studio, client);
    assert_null(scene_chunk(&client->replica->scene, (chunk_id){GROUND, 0}));

    scene_chunk(&client->replica->scene, (chunk_id){GROUND, 5})->runs[0].blades[0].tint ^= 1;
    dab_often(&studio, client, 1);
    assert_equals_oracle(&studio, client);
    studio_end(&studio);
}

static void on_surveyed(survey *survey, const sward_error *error)
{
    (void)survey;
    assert_null(error);
}

TEST(a_survey_is_of_one_moment_whatever_the_number_of_workers)
{
    for (size_t workers = 1; workers <= 5; workers += 2) {
        studio studio;
        studio_start(&studio, workers, 0);
        dice dice = {61};
        edit_at_random(&studio, &dice, 40);
        catch_up(&studio, &studio.clients[0]);
        const hash128 expected = ground_content(&studio.oracle);

        survey survey = {.finished = on_surveyed};
        must(survey_start(&survey, &studio.bakery, studio.room->live, NULL), NULL);
        edit_at_random(&studio, &dice, 20);
        uv_run(&studio.loop, UV_RUN_DEFAULT);
        assert_int_equal(survey.chunks_done, survey.chunk_count);
        assert_hash_equal(survey.totals[0].content, expected);
        survey_free(&survey);
        studio_end(&studio);
    }
}

TEST(a_burst_of_edits_waits_for_the_disk_and_a_stroke_ends_when_its_artist_leaves)
{
    studio studio;
    studio_start(&studio, 1, 0);
    client *client = &studio.clients[0];
    catch_up(&studio, client);
    const sward_brush brush = brush_for(SWARD_CHANNEL_WIND, 0, 1);
    must(sward_replica_begin_stroke(client->replica, GROUND, &brush, NULL), NULL);
    for (int i = 0; i < 3000; i++)
        must(sward_replica_add_points(client->replica, &(sward_point){.x = i % 50, .z = 9}, 1, NULL), NULL);
    const live_level *live = studio.room->live;
    exchange(client, 1000);
    assert_true(peer_is_congested(client->peer));
    assert_between(live->sequence, 2, 1 + 1024);
    catch_up(&studio, client);
    assert_int_equal(live->sequence, 1 + 3000);

    assert_non_null(level_surface(live->current, GROUND)->washes[SWARD_CHANNEL_WIND]);
    peer_free(client->peer);
    client->peer = NULL;
    assert_null(level_surface(live->current, GROUND)->washes[SWARD_CHANNEL_WIND]);
    studio_end(&studio);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            fast_and_slow_clients_all_end_with_a_bake_from_nothing_whatever_the_cache_and_workers),
        cmocka_unit_test(a_level_comes_back_from_checkpoints_and_journal_with_its_strokes_still_open),
        cmocka_unit_test(a_stalled_client_is_owed_no_more_after_many_edits_than_after_few),
        cmocka_unit_test(a_client_holds_only_what_is_in_view_and_gets_a_wrong_chunk_again_whole),
        cmocka_unit_test(a_survey_is_of_one_moment_whatever_the_number_of_workers),
        cmocka_unit_test(a_burst_of_edits_waits_for_the_disk_and_a_stroke_ends_when_its_artist_leaves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
