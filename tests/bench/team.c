/* A whole team at once. Every painter draws without pause, and two subscribers follow each. */
#include "bench/client.h"
#include "scenes/scenes.h"

#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#define PAINTERS 16
#define SUBSCRIBERS (2 * PAINTERS)
#define POINTS_PER_S 60
#define SPEED_M_PER_S 5
#define RADIUS_M 4
#define VIEW_M 64
#define VIEWS_PER_S 4
#define STROKE_POINTS 120

/* A warm-up, two phases in which all keep up, and two in which one is stalled. */
#define PHASES 5
#define PHASE_POINTS (8 * POINTS_PER_S)
#define POINTS (PHASES * PHASE_POINTS)

typedef struct point {
    double due_s, durable_s;
    uint64_t batch;
    _Atomic uint64_t sequence;
} point;

typedef struct painter {
    client client;
    int drawn, applied, durable;
    point points[POINTS];
} painter;

typedef struct progress {
    double at_s;
    uint64_t sequence;
} progress;

typedef struct subscriber {
    client client;
    buffer progress;
} subscriber;

typedef struct team {
    rig rig;
    double size_m, start_s;
    int phase_points;
    painter painters[PAINTERS];
    subscriber subscribers[SUBSCRIBERS];
    atomic_bool done;
    double megabytes[PHASES];
} team;

static bool is_stalling(int phase)
{
    return phase >= 3;
}

/* Each walks a circle in its own part of the level. */
static sward_point place_of(const team *team, int painter, double time_s)
{
    const double cell_m = team->size_m / 4;
    const double angle = painter + time_s * SPEED_M_PER_S / (cell_m / 4);
    const int column = painter % 4, row = painter / 4;
    return (sward_point){(column + 0.5 + cos(angle) / 4) * cell_m, 0, (row + 0.5 + sin(angle) / 4) * cell_m,
                         1};
}

static double due_s(const team *team, int painter, int point)
{
    return team->start_s + (point + (double)painter / PAINTERS) / POINTS_PER_S;
}

/* --- Painters --- */

static void on_painter_event(client *client, const sward_event *event)
{
    painter *painter = (struct painter *)client;
    if (event->type == SWARD_EVENT_APPLIED && painter->applied < painter->drawn &&
        painter->points[painter->applied].batch == event->batch)
        painter->points[painter->applied++].sequence = event->sequence;
    if (event->type == SWARD_EVENT_DURABLE && painter->durable < painter->drawn &&
        painter->points[painter->durable].batch == event->batch)
        painter->points[painter->durable++].durable_s = wall_seconds();
}

/* Strokes take the control map's channels in turn, toward values that are not there already. */
static void draw_next(team *team, int index)
{
    painter *painter = &team->painters[index];
    sward_replica *replica = painter->client.replica;
    const int stroke = (painter->drawn + 7 * index) / STROKE_POINTS;
    if (painter->drawn > 0 && (painter->drawn + 7 * index) % STROKE_POINTS == 0)
        must(sward_replica_end_stroke(replica, NULL), NULL);
    if (painter->drawn == 0 || (painter->drawn + 7 * index) % STROKE_POINTS == 0) {
        const sward_brush brush =
            brush_for((sward_channel)((index + stroke) % 4), 0.3F + 0.1F * (float)(stroke % 7), RADIUS_M);
        must(sward_replica_begin_stroke(replica, SWARD_EVERY_TERRAIN, &brush, NULL), NULL);
    }
    point *next = &painter->points[painter->drawn];
    next->due_s = due_s(team, index, painter->drawn++);
    const sward_point at = place_of(team, index, next->due_s - team->start_s);
    must(sward_replica_add_points(replica, &at, 1, NULL), NULL);
    must(sward_replica_show(replica,
                            &(sward_presence){.size = sizeof(sward_presence),
                                              .brush_at = {at.x, 0, at.z},
                                              .brush_radius_m = RADIUS_M,
                                              .painting = true},
                            NULL),
         NULL);
    next->batch = client_state(&painter->client).last_batch;
}

static void poll_client(client *client)
{
    sward_error error;
    must(sward_link_poll(client->link, 0, &error), &error);
}

static void *paint(void *context)
{
    team *team = context;
    struct pollfd bells[PAINTERS];
    for (int i = 0; i < PAINTERS; i++)
        bells[i] = (struct pollfd){sward_link_descriptor(team->painters[i].client.link), POLLIN, 0};
    for (int turn = 0; turn < PHASES * team->phase_points * PAINTERS;) {
        const int index = turn % PAINTERS;
        const double wait_s = due_s(team, index, turn / PAINTERS) - wall_seconds();
        poll(bells, PAINTERS, wait_s > 0 ? (int)ceil(wait_s * 1e3) : 0);
        for (int i = 0; i < PAINTERS; i++)
            if (bells[i].revents)
                poll_client(&team->painters[i].client);
        if (wait_s > 0)
            continue;
        draw_next(team, index);
        poll_client(&team->painters[index].client);
        if (++turn % (team->phase_points * PAINTERS) == 0)
            team->megabytes[turn / (team->phase_points * PAINTERS) - 1] =
                resident_megabytes(team->rig.daemon.id);
    }
    for (int i = 0; i < PAINTERS; i++)
        client_settle(&team->painters[i].client);
    poll(NULL, 0, 200);
    team->done = true;
    return NULL;
}

/* --- Subscribers --- */

static void on_subscriber_event(client *client, const sward_event *event)
{
    if (event->type == SWARD_EVENT_SYNCED || event->type == SWARD_EVENT_PROGRESS)
        put_bytes(&((subscriber *)client)->progress, &(progress){wall_seconds(), event->sequence},
                  sizeof(progress));
}

static void look_at_painter(team *team, int index, double time_s)
{
    const sward_point at = place_of(team, index / 2, time_s);
    const sward_view view = sward_view_around(at.x, at.z, VIEW_M);
    must(sward_replica_subscribe(team->subscribers[index].client.replica, &view, NULL), NULL);
}

/* The first is the one that stalls. */
static void follow(team *team)
{
    struct pollfd bells[SUBSCRIBERS];
    for (int looks = 0; !team->done;) {
        const double time_s = wall_seconds() - team->start_s;
        const int first = is_stalling((int)(time_s * POINTS_PER_S) / team->phase_points);
        for (int i = 0; i < SUBSCRIBERS; i++)
            bells[i] = (struct pollfd){
                i < first ? -1 : sward_link_descriptor(team->subscribers[i].client.link), POLLIN, 0};
        poll(bells, SUBSCRIBERS, 5);
        for (; looks < time_s * VIEWS_PER_S * SUBSCRIBERS; looks++) {
            look_at_painter(team, looks % SUBSCRIBERS, time_s);
            bells[looks % SUBSCRIBERS].revents = POLLIN;
        }
        for (int i = first; i < SUBSCRIBERS; i++)
            if (bells[i].revents)
                poll_client(&team->subscribers[i].client);
    }
}

/* --- Figures --- */

static void add_latencies(const team *team, int index, bool stalling, buffer *patched, buffer *durable)
{
    const painter *painter = &team->painters[index / 2];
    const progress *seen = (const void *)team->subscribers[index].progress.data;
    const progress *end = seen + team->subscribers[index].progress.size / sizeof *seen;
    for (int i = team->phase_points; i < painter->drawn; i++) {
        const point *each = &painter->points[i];
        while (seen < end && seen->sequence < each->sequence)
            seen++;
        if (is_stalling(i / team->phase_points) != stalling)
            continue;
        put_f64(patched, ((seen < end ? seen->at_s : wall_seconds()) - each->due_s) * 1e3);
        put_f64(durable, (each->durable_s - each->due_s) * 1e3);
    }
}

static double share_of(buffer *values, double share)
{
    return percentile((void *)values->data, values->size / sizeof(double), share);
}

static void report(bench *bench, const team *team)
{
    buffer patched[2] = {{0}}, durable[2] = {{0}};
    for (int stalling = 0; stalling < 2; stalling++)
        for (int i = 1; i < SUBSCRIBERS; i++)
            add_latencies(team, i, stalling, &patched[stalling], &durable[stalling]);
    report_figure("from due to patched, median", share_of(&patched[0], 0.5), "ms");
    report_target(bench, "from due to patched, p99", share_of(&patched[0], 0.99), "ms", AT_MOST, 33);
    report_figure("from due to durable, median", share_of(&durable[0], 0.5), "ms");
    report_target(bench, "from due to durable, p99", share_of(&durable[0], 0.99), "ms", AT_MOST, 100);
    report_target(bench, "to patched, p99, with one stalled against none",
                  share_of(&patched[1], 0.99) / share_of(&patched[0], 0.99), "x", AT_MOST, 1.2);
    report_figure("the daemon's memory before the stall", team->megabytes[2], "MB");
    report_figure("halfway through it", team->megabytes[3], "MB");
    report_target(bench, "at its end, against before it", team->megabytes[4] / team->megabytes[2], "x",
                  AT_MOST, 1.1);
    for (int i = 0; i < 2; i++) {
        buffer_free(&patched[i]);
        buffer_free(&durable[i]);
    }
}

static void gather(team *team)
{
    for (int i = 0; i < PAINTERS; i++) {
        client_connect(&team->painters[i].client, &team->rig, "painter");
        team->painters[i].client.on_event = on_painter_event;
        client_settle(&team->painters[i].client);
    }
    for (int i = 0; i < SUBSCRIBERS; i++) {
        client_connect(&team->subscribers[i].client, &team->rig, "subscriber");
        team->subscribers[i].client.on_event = on_subscriber_event;
        look_at_painter(team, i, 0);
        client_settle(&team->subscribers[i].client);
    }
}

void bench_team(bench *bench)
{
    team *team = calloc(1, sizeof *team);
    if (!team)
        bench_fail("out of memory");
    team->size_m = bench->quick ? 32 : 1024;
    team->phase_points = bench->quick ? 3 : PHASE_POINTS;
    rig_start(&team->rig, bench, NULL);
    rig_add_painted_terrain(&team->rig, (int32_t)team->size_m);
    gather(team);

    pthread_t painting;
    team->start_s = wall_seconds();
    if (pthread_create(&painting, NULL, paint, team) != 0)
        bench_fail("cannot start a thread");
    follow(team);
    pthread_join(painting, NULL);
    report(bench, team);

    for (int i = 0; i < PAINTERS; i++)
        client_close(&team->painters[i].client);
    for (int i = 0; i < SUBSCRIBERS; i++) {
        client_close(&team->subscribers[i].client);
        buffer_free(&team->subscribers[i].progress);
    }
    rig_stop(&team->rig);
    free(team);
}
