/* One short scenario, run again for every write, sync and allocation in it, with that one failing. */
#include "level/internal.h"
#include "level/undo.h"
#include "unit/faults.h"
#include "unit/studio.h"

#define STROKES 3

typedef struct trial {
    studio studio;
    client *client;
    bool durable[STROKES + 1], refused[STROKES + 1]; /* by batch */
    bool undoing;
    uint64_t undone; /* the batch whose undo is durable */
} trial;

static void on_event(void *user, const sward_scene *scene, const sward_event *event)
{
    (void)scene;
    trial *trial = user;
    if (event->type == SWARD_EVENT_DURABLE || event->type == SWARD_EVENT_REFUSED) {
        assert_false(trial->durable[event->batch] || trial->refused[event->batch]);
        (event->type == SWARD_EVENT_DURABLE ? trial->durable : trial->refused)[event->batch] = true;
    }
}

static void on_undone(void *context, const action *action, uint64_t sequence, const sward_error *error)
{
    (void)action;
    (void)sequence;
    trial *trial = context;
    trial->undoing = false;
    if (!error)
        trial->undone = trial->durable[1] ? 1 : 2;
}

/* As a link would: any failure ends the connection, and there is a new one. */
static void carry(trial *trial)
{
    client *client = trial->client;
    span sent;
    buffer out = {0};
    sent.data = sward_replica_take_outgoing(client->replica, &sent.size);
    if (sent.data)
        peer_receive(client->peer, sent);
    if (peer_has_output(client->peer))
        peer_send(client->peer, 1 << 20, &out);
    if (out.failed || sward_replica_receive(client->replica, out.data, out.size, NULL) != SWARD_OK)
        reconnect(&trial->studio, client);
    buffer_free(&out);
}

/* A full disk is mended once the daemon has noticed it. */
static void run_until_quiet(trial *trial)
{
    const sward_replica *replica = trial->client->replica;
    do {
        carry(trial);
        if (replica->greeted && !peer_has_output(trial->client->peer))
            run_once(&trial->studio);
        if (store_trouble(trial->studio.store))
            fault_disarm();
    } while (!replica->synced || replica->outbox.unsaved > 0 || trial->undoing ||
             peer_has_output(trial->client->peer));
}

static sward_brush brush_of(uint64_t batch)
{
    sward_brush brush = brush_for(SWARD_CHANNEL_DENSITY, 0.2F * (float)batch, 3);
    brush.strength = 0.5F;
    return brush;
}

static void paint(trial *trial, uint64_t batch)
{
    const sward_brush brush = brush_of(batch);
    while (sward_replica_paint(trial->client->replica, GROUND, &brush,
                               &(sward_point){.x = 6 + (double)batch, .z = 8}, 1, NULL) != SWARD_OK)
        continue;
}

/* Two strokes, a checkpoint, an undo of the first, a lost connection, a third stroke, and another checkpoint.
 */
static void play(trial *trial)
{
    live_level *live = trial->studio.room->live;
    look(trial->client, 8, 8, 1);
    paint(trial, 1);
    paint(trial, 2);
    run_until_quiet(trial);
    checkpoint_now(live);
    trial->undoing = true;
    live_level_undo(
        live,
        &(undo_request){.provenance = {.author = "anonymous", .action = "undo", .source = EDIT_FROM_DAEMON},
                        .action = 2,
                        .finished = on_undone,
                        .context = trial});
    run_until_quiet(trial);
    paint(trial, 3);
    carry(trial);
    reconnect(&trial->studio, trial->client);
    run_until_quiet(trial);
    checkpoint_now(live);
    run_out(&trial->studio);
}

/* What was answered as durable is there, once, and what was refused is not. */
static void check(trial *trial)
{
    studio *studio = &trial->studio;
    for (uint64_t batch = 1; batch <= STROKES; batch++) {
        assert_true(trial->durable[batch] != trial->refused[batch]);
        if (trial->durable[batch] && batch != trial->undone)
            scene_dab(&studio->oracle, brush_of(batch), 6 + (double)batch, 8);
    }
    assert_levels_alike(studio->room->live->current, studio->oracle.level);
    run_until_quiet(trial);
    chunk *expected = scene_place(&studio->oracle, 0);
    assert_hash_equal(scene_chunk(&trial->client->replica->scene, (chunk_id){GROUND, 0})->hash,
                      expected->hash);
    free(expected);

    close_daemon(studio, false);
    assert_stored_whole(studio);
    open_daemon(studio, 1, 0);
    assert_levels_alike(studio->room->live->current, studio->oracle.level);
}

/* Returns how many different failures there were to try. */
static long try_each(fault kind)
{
    for (long nth = 1;; nth++) {
        trial trial = {.client = trial.studio.clients};
        studio_start(&trial.studio, 1, 0);
        run_out(&trial.studio);
        trial.client->replica->scene.on_event = on_event;
        trial.client->replica->scene.user = &trial;
        fault_arm(kind, nth);
        play(&trial);
        fault_disarm();
        check(&trial);
        studio_end(&trial.studio);
        if (!fault_has_struck()) {
            assert_true(trial.undone == 1 && trial.durable[2] && trial.durable[3]);
            print_message("%ld failures tried\n", nth - 1);
            return nth - 1;
        }
    }
}

TEST(any_one_write_or_sync_may_fail)
{
    assert_between(try_each(FAULT_WRITE), 30, 1000);
}

TEST(the_disk_may_fill_at_any_point)
{
    assert_between(try_each(FAULT_DISK_FULL), 30, 1000);
}

TEST(any_one_allocation_may_fail)
{
    assert_between(try_each(FAULT_ALLOCATION), 300, 10000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_one_write_or_sync_may_fail),
        cmocka_unit_test(the_disk_may_fill_at_any_point),
        cmocka_unit_test(any_one_allocation_may_fail),
    };
    faults_install();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
