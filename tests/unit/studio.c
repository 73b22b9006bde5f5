#include "unit/studio.h"

#include "level/audit.h"
#include "model/fingerprint.h"
#include "unit/random_edits.h"

#include <sqlite3.h>
#include <stdio.h>
#include <unistd.h>

static void on_report(editor *editor, const edit_report *report)
{
    must(report->error ? report->error->status : SWARD_OK, report->error);
    CONTAINER_OF(editor, studio, editor)->unsaved -= report->stage == EDIT_DURABLE;
}

void submit(studio *studio, buffer *edit)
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

/* Tiles that were fetched must be left time to be used, so they are evicted only when all is done. */
void run_once(studio *studio)
{
    if (studio->room)
        alarm_cancel(&studio->room->live->trim_alarm);
    while (!list_is_empty(&studio->clock.alarms) &&
           CONTAINER_OF(studio->clock.alarms.previous, alarm_call, link)->due_ms >
               alarm_clock_now_ms(&studio->clock))
        alarm_set(CONTAINER_OF(studio->clock.alarms.previous, alarm_call, link), 0);
    uv_run(&studio->loop, UV_RUN_ONCE);
}

void run_out(studio *studio)
{
    while (uv_loop_alive(&studio->loop))
        run_once(studio);
    if (studio->room)
        tile_pool_trim(&studio->room->live->pool, 0);
}

void reconnect(studio *studio, client *client)
{
    peer_free(client->peer);
    while (sward_replica_disconnected(client->replica, &(sward_error){SWARD_NETWORK, "cut"}, NULL) !=
           SWARD_OK)
        continue;
    for (client->peer = NULL; !client->peer;)
        client->peer = peer_new(&studio->commons, ignore, NULL);
    peer_enter(client->peer, studio->room->live, studio->room->feed, &CALLER_WITHOUT_LOGIN);
}

void open_daemon(studio *studio, size_t workers, size_t cache_bytes)
{
    sward_error error;
    uv_loop_init(&studio->loop);
    alarm_clock_init(&studio->clock, &studio->loop);
    must(store_open(&studio->loop, &studio->clock, studio->folder, &level_schema, &studio->store, &error),
         &error);
    must(bakery_start(&studio->bakery, &studio->loop, studio->oracle.placer.kernel, workers, cache_bytes,
                      &error),
         &error);
    must(rooms_load(&studio->rooms,
                    (level_services){.store = studio->store,
                                     .clock = &studio->clock,
                                     .history_depth = studio->history_depth},
                    &studio->bakery, &error),
         &error);
    if (rooms_find(&studio->rooms, "test", &studio->room, NULL) != SWARD_OK)
        must(rooms_add(&studio->rooms, "test", &studio->room, &error), &error);
    for (client *client = studio->clients; client < studio->clients + CLIENTS; client++)
        reconnect(studio, client);
}

void close_daemon(studio *studio, bool checkpoint)
{
    for (client *client = studio->clients; client < studio->clients + CLIENTS; client++) {
        peer_free(client->peer);
        client->peer = NULL;
    }
    run_out(studio);
    if (!checkpoint)
        studio->room->live->checkpoint.sequence = studio->room->live->sequence;
    studio->room = NULL;
    rooms_close(&studio->rooms, &(sward_error){SWARD_NETWORK, "closing"});
    run_out(studio);
    bakery_stop(&studio->bakery);
    store_close(studio->store);
    alarm_clock_close(&studio->clock);
    peer_commons_free(&studio->commons);
    uv_run(&studio->loop, UV_RUN_DEFAULT);
    assert_int_equal(uv_loop_close(&studio->loop), 0);
}

void studio_start(studio *studio, size_t workers, size_t cache_bytes)
{
    *studio = (struct studio){.editor.report = on_report};

    /* These tests commit thousands of times, and none is about how long that takes. */
    snprintf(studio->folder, sizeof studio->folder, "%s/sward-test-XXXXXX",
             access("/dev/shm", W_OK) == 0 ? "/dev/shm" : "/tmp");
    assert_non_null(mkdtemp(studio->folder));
    scene_start(&studio->oracle, 1, 1);
    level_release(studio->oracle.level);
    studio->oracle.level = level_new(&studio->oracle.pool);
    const sward_replica_options options = sward_replica_defaults();
    for (size_t i = 0; i < CLIENTS; i++)
        must(sward_replica_create(&options, &studio->clients[i].replica, NULL), NULL);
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

void studio_add_yard(studio *studio)
{
    attachment *pages[4];
    yard_cut_pages(&studio->oracle.pool, pages);
    yard_cut_pages(&studio->room->live->pool, pages + 2);
    buffer edit = {0};
    put_yard(&edit, pages);
    submit(studio, &edit);
    run_out(studio);
    for (size_t i = 0; i < COUNT_OF(pages); i++)
        attachment_release(pages[i]);
}

void studio_end(studio *studio)
{
    static const char *const files[] = {"lock", "sward.db", "sward.db-wal", "sward.db-shm"};
    close_daemon(studio, true);
    scene_end(&studio->oracle);
    for (size_t i = 0; i < CLIENTS; i++)
        sward_replica_destroy(studio->clients[i].replica);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        char path[128];
        snprintf(path, sizeof path, "%s/%s", studio->folder, files[i]);
        unlink(path);
    }
    assert_int_equal(rmdir(studio->folder), 0);
}

size_t exchange(client *client, size_t budget)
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

void look(client *client, double x, double z, double radius_m)
{
    const sward_view view = sward_view_around(x, z, radius_m);
    must(sward_replica_subscribe(client->replica, &view, NULL), NULL);
}

size_t catch_up(studio *studio, client *client)
{
    size_t bytes = 0;
    while (studio->unsaved > 0)
        run_once(studio);
    do {
        bytes += exchange(client, 20000);
        if (peer_has_output(client->peer))
            uv_run(&studio->loop, UV_RUN_NOWAIT);
        else
            run_once(studio);
    } while (!client->replica->synced || peer_has_output(client->peer) || uv_loop_alive(&studio->loop));
    run_out(studio);
    return bytes;
}

void assert_equals_oracle(studio *studio, client *client)
{
    sward_view everything = sward_view_around(0, 0, INFINITY);
    everything.derive = client->replica->view.derives;
    must(sward_replica_subscribe(client->replica, &everything, NULL), NULL);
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

void assert_levels_alike(const level *actual, const level *expected)
{
    for (entity_kind kind = 0; kind < ENTITY_KIND_COUNT; kind++)
        assert_int_equal(level_count(actual, kind), level_count(expected, kind));
    for (size_t i = 0; i < level_count(expected, ENTITY_SURFACE); i++) {
        fingerprints is, should_be;
        for (sward_channel channel = 0; channel < SWARD_CHANNEL_COUNT; channel++)
            if (!hash_equal(channel_revision(level_surface_at(actual, i), channel),
                            channel_revision(level_surface_at(expected, i), channel)))
                fail_msg("the %s channel differs", channel_names[channel]);
        must(surface_fingerprints(actual, level_surface_at(actual, i), PLACEMENT_ALGORITHM, &is, NULL), NULL);
        must(surface_fingerprints(expected, level_surface_at(expected, i), PLACEMENT_ALGORITHM, &should_be,
                                  NULL),
             NULL);
        assert_hash_equal(is.placement, should_be.placement);
        assert_hash_equal(is.rendering, should_be.rendering);
    }
}

uint64_t assert_stored_whole(const studio *studio)
{
    database *database;
    audit_totals totals;
    sward_error error;
    must(database_open(studio->folder, &level_schema, false, &database, &error), &error);
    must(audit_level(database, 1, &totals, &error), &error);
    database_close(database);
    return totals.edits;
}

static int keep_number(void *number, int count, char **values, char **names)
{
    (void)names;
    *(int64_t *)number = values[count - 1] ? strtoll(values[count - 1], NULL, 10) : 0;
    return 0;
}

int64_t stored_number(const studio *studio, const char *sql)
{
    char path[128];
    sqlite3 *connection;
    int64_t number = 0;
    snprintf(path, sizeof path, "%s/sward.db", studio->folder);
    assert_int_equal(sqlite3_open(path, &connection), SQLITE_OK);
    assert_int_equal(sqlite3_exec(connection, sql, keep_number, &number, NULL), SQLITE_OK);
    sqlite3_close(connection);
    return number;
}
