/* Keeping clients current. */
#include "bakery/survey.h"
#include "peers/internal.h"
#include "unit/random_edits.h"
#include "unit/studio.h"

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
                sward_view view = sward_view_around(x, 20, roll_between(dice, -5, 60));
                view.whole_radius_m = roll(dice, 2) ? INFINITY : roll_between(dice, 0, 10);
                view.derive = roll(dice, 3) == 0;
                view.ground_radius_m = roll(dice, 3) ? view.ground_radius_m : -1;
                must(sward_replica_subscribe(studio->clients[i].replica, &view, NULL), NULL);
            }
            if (roll(dice, 60) == 0)
                reconnect(studio, &studio->clients[i]);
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
        studio_add_yard(&studio);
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
    studio_add_yard(&studio);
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

/* How many patches a client is sent for more dabs, once a receipt would be overdue. It does not answer. */
static size_t receive_late_dab(studio *studio, client *follower, client *slow)
{
    uv_sleep((unsigned)slow->peer->pacing.quickest_ms + RECEIPT_GRACE_MS + 1);
    uv_update_time(&studio->loop);
    dab_often(studio, follower, 2);
    buffer out = {0};
    peer_send(slow->peer, 1 << 20, &out);
    assert_int_equal(sward_replica_receive(slow->replica, out.data, out.size, NULL), SWARD_OK);
    size_t patches = 0;
    message sent;
    for (reader in = reader_of(buffer_span(&out)); take_message(&in, &sent, NULL) == SWARD_OK;)
        patches += sent.type == MESSAGE_PATCH;
    buffer_free(&out);
    return patches;
}

TEST(patches_wait_while_a_receipt_is_overdue_though_the_socket_has_room)
{
    studio studio;
    studio_start(&studio, 2, 64 << 20);
    client *quick = &studio.clients[0], *slow = &studio.clients[1];
    assert_equals_oracle(&studio, quick);
    assert_equals_oracle(&studio, slow);
    exchange(slow, 0);
    assert_true(receive_late_dab(&studio, quick, slow) > 0);
    assert_int_equal(receive_late_dab(&studio, quick, slow), 0);
    assert_false(peer_has_output(slow->peer));
    assert_equals_oracle(&studio, slow);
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
        run_out(&studio);
        assert_int_equal(survey.chunks_done, survey.chunk_count);
        assert_hash_equal(survey.totals[0].content, expected);
        survey_free(&survey);
        studio_end(&studio);
    }
}

TEST(a_burst_of_edits_waits_for_the_disk_and_is_applied_once_however_often_the_line_is_cut)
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
    for (exchange(client, 1000); live->sequence == 1;)
        uv_run(&studio.loop, UV_RUN_ONCE);
    assert_true(peer_is_congested(client->peer));
    assert_between(live->sequence, 2, 1 + 1024);
    for (dice dice = {71}; client->replica->outbox.unsaved > 0; uv_run(&studio.loop, UV_RUN_NOWAIT)) {
        if (roll(&dice, 20) > 0)
            exchange(client, 1000);
        else
            reconnect(&studio, client);
    }
    assert_int_equal(live->sequence, 1 + 3000);
    assert_int_equal(stored_number(&studio, "SELECT count(DISTINCT batch) FROM journal WHERE batch > 0"),
                     3000);
    assert_int_equal(level_surface(live->current, GROUND)->washes[SWARD_CHANNEL_WIND]->count, 1);
    studio_end(&studio);
}

static size_t blades_in(const client *client, uint32_t number)
{
    return chunk_blade_count(scene_chunk(&client->replica->scene, (chunk_id){GROUND, number}));
}

TEST(far_chunks_come_as_prefixes_which_grow_as_the_camera_nears_and_outlast_its_swaying)
{
    studio studio;
    studio_start(&studio, 1, 64 << 20);
    client *client = &studio.clients[0];
    sward_view view = sward_view_around(15, 8, 100);
    view.whole_radius_m = 3;
    must(sward_replica_subscribe(client->replica, &view, NULL), NULL);
    catch_up(&studio, client);
    assert_int_equal(blades_in(client, 1), 1536);
    assert_int_equal(blades_in(client, 4), 1536 / 4);
    assert_int_equal(blades_in(client, 2), 1536 / 16);
    chunk *whole = scene_place(&studio.oracle, 2);
    const chunk *far = scene_chunk(&client->replica->scene, (chunk_id){GROUND, 2});
    assert_int_equal(far->cut, 2);
    assert_memory_equal(far->runs[0].blades, whole->runs[0].blades, far->runs[0].count * sizeof(blade));
    free(whole);

    static const struct {
        double x;
        size_t blades;
    } moves[] = {{30, 1536}, {28.7, 1536}, {27, 1536 / 4}, {-20, 1536 / 64}};
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        view.x = moves[i].x;
        must(sward_replica_subscribe(client->replica, &view, NULL), NULL);
        catch_up(&studio, client);
        assert_int_equal(blades_in(client, 2), moves[i].blades);
    }
    studio_end(&studio);
}

TEST(a_client_that_derives_takes_a_sliver_of_the_bytes_and_gets_blades_only_where_its_own_are_wrong)
{
    studio studio;
    studio_start(&studio, 1, 64 << 20);
    client *plain = &studio.clients[0], *thin = &studio.clients[1];
    sward_view view = sward_view_around(25, 20, 100);
    must(sward_replica_subscribe(plain->replica, &view, NULL), NULL);
    view.derive = true;
    view.ground_radius_m = -1;
    must(sward_replica_subscribe(thin->replica, &view, NULL), NULL);
    const size_t joining = catch_up(&studio, plain);
    assert_between(catch_up(&studio, thin), 1, 0.02 * (double)joining);

    ((surface *)level_surface(thin->replica->scene.level, GROUND))->seed++;
    dab_often(&studio, plain, 1);
    assert_between(catch_up(&studio, thin), 0.05 * (double)joining, 0.2 * (double)joining);
    char digits[33];
    sward_scene_content(&thin->replica->scene, GROUND, digits);
    assert_string_equal(digits, hash_to_text(ground_content(&studio.oracle)).digits);
    studio_end(&studio);
}

TEST(a_client_that_comes_back_takes_only_what_it_missed_even_from_another_run_of_the_daemon)
{
    studio studio;
    studio_start(&studio, 1, 64 << 20);
    client *away = &studio.clients[0];
    dice dice = {81};
    edit_at_random(&studio, &dice, 30);
    assert_equals_oracle(&studio, away);
    const size_t blade_bytes = sward_scene_blade_count(&away->replica->scene) * sizeof(blade);

    close_daemon(&studio, false);
    open_daemon(&studio, 1, 64 << 20);
    assert_between(catch_up(&studio, away), 1, 100);
    reconnect(&studio, away);
    dab_often(&studio, &studio.clients[1], 1);
    assert_between(catch_up(&studio, away), 100, 0.02 * (double)blade_bytes);
    assert_equals_oracle(&studio, away);
    studio_end(&studio);
}

TEST(an_edit_goes_on_when_it_has_itself_made_the_evicted_tile_that_it_wanted)
{
    studio studio;
    studio_start(&studio, 1, 0);
    const texel_rect first = tile_texels(0, 0), second = tile_texels(1, 0);
    buffer edit = {0};
    memset(edit_put_texels(&edit, GROUND, SWARD_CHANNEL_DENSITY, first, SAMPLE_U8), 7, TILE_SAMPLES);
    submit(&studio, &edit);
    close_daemon(&studio, true);
    open_daemon(&studio, 1, 0);

    /* Painting the first tile wants it, and painting the second then makes the same samples. */
    sward_brush brush = brush_for(SWARD_CHANNEL_DENSITY, 7 / 255.0F, 100);
    brush.hardness = 1;
    put_stroke(&edit, GROUND, 1, brush, (const double[]){second.x0 / 4.0, 8}, 1, true);
    submit(&studio, &edit);
    run_out(&studio);
    assert_int_equal(studio.unsaved, 0);
    studio_end(&studio);
}

static hash128 dryness_of(const level *level)
{
    return layer_hash(&level_surface(level, GROUND)->channels[SWARD_CHANNEL_DRYNESS]);
}

TEST(a_predicted_stroke_shows_at_once_never_builds_up_on_its_echo_and_goes_if_it_is_refused)
{
    studio studio;
    studio_start(&studio, 1, 64 << 20);
    client *client = &studio.clients[0];
    sward_replica *replica = client->replica;
    replica->predicts = true;
    assert_equals_oracle(&studio, client);
    sward_brush brush = brush_for(SWARD_CHANNEL_DRYNESS, 1, 4);
    brush.strength = 0.4F;
    must(sward_replica_begin_stroke(replica, GROUND, &brush, NULL), NULL);
    for (int i = 0; i < 12; i++) {
        buffer edit = {0};
        put_stroke(&edit, GROUND, 5, brush, (const double[]){i > 0 ? 9 + i : 10, 20, 10 + i, 20}, 2, i == 11);
        scene_apply(&studio.oracle, &edit);
        must(sward_replica_add_points(replica, &(sward_point){.x = 10 + i, .z = 20}, 1, NULL), NULL);
        assert_hash_equal(dryness_of(replica->scene.level), dryness_of(studio.oracle.level));
        if (i % 3 == 0)
            catch_up(&studio, client);
        if (i == 7)
            reconnect(&studio, client);
    }
    must(sward_replica_end_stroke(replica, NULL), NULL);
    assert_equals_oracle(&studio, client);
    assert_null(replica->prediction.confirmed);

    client->peer->caller.role = ROLE_VIEWER;
    must(sward_replica_paint(replica, GROUND, &brush, &(sward_point){.x = 30, .z = 9}, 1, NULL), NULL);
    assert_hash_differs(dryness_of(replica->scene.level), dryness_of(studio.oracle.level));
    assert_equals_oracle(&studio, client);
    assert_null(replica->prediction.confirmed);
    studio_end(&studio);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            fast_and_slow_clients_all_end_with_a_bake_from_nothing_whatever_the_cache_and_workers),
        cmocka_unit_test(a_level_comes_back_from_checkpoints_and_journal_with_its_strokes_still_open),
        cmocka_unit_test(a_stalled_client_is_owed_no_more_after_many_edits_than_after_few),
        cmocka_unit_test(patches_wait_while_a_receipt_is_overdue_though_the_socket_has_room),
        cmocka_unit_test(a_client_holds_only_what_is_in_view_and_gets_a_wrong_chunk_again_whole),
        cmocka_unit_test(far_chunks_come_as_prefixes_which_grow_as_the_camera_nears_and_outlast_its_swaying),
        cmocka_unit_test(
            a_client_that_derives_takes_a_sliver_of_the_bytes_and_gets_blades_only_where_its_own_are_wrong),
        cmocka_unit_test(
            a_client_that_comes_back_takes_only_what_it_missed_even_from_another_run_of_the_daemon),
        cmocka_unit_test(
            a_predicted_stroke_shows_at_once_never_builds_up_on_its_echo_and_goes_if_it_is_refused),
        cmocka_unit_test(an_edit_goes_on_when_it_has_itself_made_the_evicted_tile_that_it_wanted),
        cmocka_unit_test(a_survey_is_of_one_moment_whatever_the_number_of_workers),
        cmocka_unit_test(
            a_burst_of_edits_waits_for_the_disk_and_is_applied_once_however_often_the_line_is_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
