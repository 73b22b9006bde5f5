/* What a build farm costs the artists: the same painting with and without 32 clients fetching a bake. */
#include "bench/rig.h"
#include "scenes/scenes.h"
#include "sward/sward.h"

#include <curl/curl.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#define FARM_CLIENTS 32
#define PAINTERS 4
#define VIEW_M 32
#define RADIUS_M 4
#define DABS_PER_SECOND 60 /* of each painter */
#define ROUNDS 6
#define DABS_PER_ROUND 600

/* --- The farm. Its clients throw the bytes away: their own disks would be on other machines. --- */

typedef struct farm {
    char url[256];
    pthread_t thread;
    atomic_bool stopping;
    uint64_t bytes;
} farm;

static size_t count_bytes(char *bytes, size_t size, size_t count, void *total)
{
    (void)bytes;
    *(uint64_t *)total += size * count;
    return size * count;
}

static void fetch_again(CURLM *all)
{
    int left;
    for (const CURLMsg *ended = curl_multi_info_read(all, &left); ended;
         ended = curl_multi_info_read(all, &left)) {
        CURL *client = ended->easy_handle;
        if (ended->data.result != CURLE_OK)
            bench_fail("a fetch failed: %s", curl_easy_strerror(ended->data.result));
        curl_multi_remove_handle(all, client);
        curl_multi_add_handle(all, client);
    }
}

static void *run_farm(void *context)
{
    farm *farm = context;
    CURLM *all = curl_multi_init();
    CURL *clients[FARM_CLIENTS];
    for (size_t i = 0; i < FARM_CLIENTS; i++) {
        clients[i] = curl_easy_init();
        curl_easy_setopt(clients[i], CURLOPT_URL, farm->url);
        curl_easy_setopt(clients[i], CURLOPT_PROXY, "");
        curl_easy_setopt(clients[i], CURLOPT_FAILONERROR, 1L);
        curl_easy_setopt(clients[i], CURLOPT_BUFFERSIZE, 256L << 10);
        curl_easy_setopt(clients[i], CURLOPT_WRITEFUNCTION, count_bytes);
        curl_easy_setopt(clients[i], CURLOPT_WRITEDATA, &farm->bytes);
        curl_multi_add_handle(all, clients[i]);
    }
    for (int running; !farm->stopping; fetch_again(all)) {
        curl_multi_poll(all, NULL, 0, 20, NULL);
        curl_multi_perform(all, &running);
    }
    for (size_t i = 0; i < FARM_CLIENTS; i++) {
        curl_multi_remove_handle(all, clients[i]);
        curl_easy_cleanup(clients[i]);
    }
    curl_multi_cleanup(all);
    return NULL;
}

static void farm_start(farm *farm)
{
    farm->stopping = false;
    if (pthread_create(&farm->thread, NULL, run_farm, farm) != 0)
        bench_fail("cannot start a thread");
}

static void farm_stop(farm *farm)
{
    farm->stopping = true;
    pthread_join(farm->thread, NULL);
}

/* --- The painters, each of whom looks at the place where they paint --- */

typedef struct timings {
    size_t count;
    double ms[ROUNDS * DABS_PER_ROUND];
} timings;

typedef struct painter {
    sward_replica *replica;
    sward_link *link;
    double x, z;
    bool synced;

    /* The dabs of this round, in order. */
    size_t sent, applied, patched;
    double due[DABS_PER_ROUND];
    uint64_t sequences[DABS_PER_ROUND];
    timings *timings;
} painter;

static void on_event(void *user, const sward_scene *scene, const sward_event *event)
{
    (void)scene;
    painter *painter = user;
    if (event->type == SWARD_EVENT_REFUSED)
        bench_fail("a dab was refused: %s", event->error->message);
    if (event->type == SWARD_EVENT_APPLIED)
        painter->sequences[painter->applied++] = event->sequence;
    if (event->type != SWARD_EVENT_SYNCED)
        return;
    painter->synced = true;
    while (painter->patched < painter->applied && painter->sequences[painter->patched] <= event->sequence)
        painter->timings->ms[painter->timings->count++] =
            (wall_seconds() - painter->due[painter->patched++]) * 1e3;
}

static void serve(painter *painters, int timeout_ms)
{
    sward_error error;
    struct pollfd links[PAINTERS];
    for (size_t i = 0; i < PAINTERS; i++)
        links[i] = (struct pollfd){sward_link_descriptor(painters[i].link), POLLIN, 0};
    poll(links, PAINTERS, timeout_ms);
    for (size_t i = 0; i < PAINTERS; i++)
        must(sward_link_poll(painters[i].link, 0, &error), &error);
}

static void seat_painters(painter *painters, const rig *rig, double size_m)
{
    sward_error error;
    sward_link_options where = sward_link_defaults();
    where.server = rig->url;
    where.level = "bench";
    for (size_t i = 0; i < PAINTERS; i++) {
        sward_replica_options options = sward_replica_defaults();
        options.on_event = on_event;
        options.user = &painters[i];
        painters[i].x = painters[i].z = size_m * ((double)i + 0.5) / PAINTERS;
        const sward_view view = sward_view_around(painters[i].x, painters[i].z, VIEW_M);
        must(sward_replica_create(&options, &painters[i].replica, &error), &error);
        must(sward_link_open(painters[i].replica, &where, &painters[i].link, &error), &error);
        must(sward_replica_subscribe(painters[i].replica, &view, &error), &error);
    }
    for (size_t i = 0; i < PAINTERS; i++)
        while (!painters[i].synced)
            serve(painters, 1000);
}

/* Dabs go out by the clock, however late the ones before them are. */
static void paint_round(painter *painters, dice *dice, size_t count, double reach_m, timings *timings)
{
    sward_error error;
    const size_t goal = timings->count + count;
    const double start = wall_seconds();
    for (size_t i = 0; i < PAINTERS; i++) {
        painters[i].sent = painters[i].applied = painters[i].patched = 0;
        painters[i].timings = timings;
    }
    for (size_t i = 0; i < count; i++) {
        painter *next = &painters[i % PAINTERS];
        const double due = start + (double)i / (PAINTERS * DABS_PER_SECOND);
        while (wall_seconds() < due)
            serve(painters, 1);
        const sward_brush brush =
            brush_for((sward_channel)(i % 3), (float)roll_between(dice, 0.1, 1), RADIUS_M);
        const sward_point point = {next->x + roll_between(dice, -reach_m, reach_m), 0,
                                   next->z + roll_between(dice, -reach_m, reach_m), 1};
        next->due[next->sent++] = due;
        must(sward_replica_paint(next->replica, SWARD_EVERY_TERRAIN, &brush, &point, 1, &error), &error);
        serve(painters, 0);
    }
    while (timings->count < goal) {
        if (wall_seconds() - start > 60)
            bench_fail("a round of dabs was not patched within a minute");
        serve(painters, 1000);
    }
}

static double report_latency(const char *median, const char *p99, timings *timings)
{
    report_figure(median, percentile(timings->ms, timings->count, 0.5), "ms");
    report_figure(p99, percentile(timings->ms, timings->count, 0.99), "ms");
    return percentile(timings->ms, timings->count, 0.99);
}

static double megabytes_per_second_alone(farm *farm, int milliseconds)
{
    const double start = wall_seconds();
    farm_start(farm);
    poll(NULL, 0, milliseconds);
    farm_stop(farm);
    return (double)farm->bytes / 1e6 / (wall_seconds() - start);
}

/* The rounds take turns, so that a change in the machine's speed touches both kinds alike. */
void bench_farm(bench *bench)
{
    const int32_t size_m = bench->quick ? 32 : 512;
    const size_t dabs = bench->quick ? 8 : DABS_PER_ROUND;
    painter *painters = calloc(PAINTERS, sizeof *painters);
    timings *alone = calloc(1, sizeof *alone), *beside = calloc(1, sizeof *beside);
    if (!painters || !alone || !beside)
        bench_fail("out of memory");
    rig rig;
    farm farm = {0};
    dice dice = {32};
    rig_start(&rig, bench, NULL);
    rig_add_painted_terrain(&rig, size_m);
    rig_command(&rig, WORDS("set", "bench/ground", "follow=off"));
    rig_command(&rig, WORDS("bake", "bench", "--tag", "build"));
    snprintf(farm.url, sizeof farm.url, "%s/v1/levels/bench/bakes/build/ground.swardbake", rig.url);
    seat_painters(painters, &rig, size_m);

    double farm_seconds = 0;
    for (int round = 0; round < (bench->quick ? 1 : ROUNDS); round++) {
        paint_round(painters, &dice, dabs, size_m / 32.0, alone);
        farm_seconds -= wall_seconds();
        farm_start(&farm);
        paint_round(painters, &dice, dabs, size_m / 32.0, beside);
        farm_stop(&farm);
        farm_seconds += wall_seconds();
    }
    const double alone_ms = report_latency("a dab, with no farm, median", "a dab, with no farm, p99", alone);
    const double beside_ms =
        report_latency("a dab, beside the farm, median", "a dab, beside the farm, p99", beside);
    report_figure("the farm got, meanwhile", (double)farm.bytes / 1e6 / farm_seconds, "MB/s");
    report_target(bench, "the second p99 against the first", beside_ms / alone_ms, "x", AT_MOST, 2);

    for (size_t i = 0; i < PAINTERS; i++) {
        sward_link_close(painters[i].link);
        sward_replica_destroy(painters[i].replica);
    }
    /* The daemon holds a farm back until painting has paused for this long. */
    poll(NULL, 0, bench->quick ? 0 : 10000);
    farm.bytes = 0;
    report_figure("the farm gets, with nobody painting",
                  megabytes_per_second_alone(&farm, bench->quick ? 50 : 2000), "MB/s");
    rig_stop(&rig);
    free(painters);
    free(alone);
    free(beside);
}
