/* Several artists painting terrains and the sector "yard", importing and dragging the volume "road" at once
 * through the shared libsward, for test_convergence.py.
 *
 *     crowd SERVER LEVEL ARTISTS SEED
 *
 * It prints "painted" when its strokes are durable, and goes on listening until standard input ends. Then
 * each artist catches up and prints its surfaces' content hashes on a line. It fails if the GPU records that
 * an artist kept up through events are not those of its scene.
 *
 *     crowd SERVER LEVEL ARTISTS SEED storm
 *
 * goes on until standard input ends, and also undoes, redoes and drops its connections. It prints "durable
 * ARTIST BATCH" or "refused ARTIST BATCH" as each batch ends. */
#include "sward/sward.h"

#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_ARTISTS 8
#define MOST_RUNS 1024
#define ROUNDS 150
#define SIDE_M 64
#define MOST_UNSAVED 40

typedef struct kept_run {
    uint32_t surface, chunk, species, total;
    sward_gpu_blade *records;
} kept_run;

typedef struct artist {
    char name[8];
    bool in_storm;
    sward_replica *replica;
    sward_link *link; /* NULL while it is away */
    bool drawing;
    sward_point pen;
    kept_run runs[MOST_RUNS];
    size_t run_count;
    char reply[128]; /* the start of the last */
} artist;

typedef struct crowd {
    artist artists[MOST_ARTISTS];
    int count;
    const char *server, *level;
    bool in_storm;
    uint64_t dice;
    sward_error error;
} crowd;

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "crowd: %s\n", what);
    exit(EXIT_FAILURE);
}

static void must(crowd *crowd, sward_status status)
{
    require(status == SWARD_OK, crowd->error.message);
}

static double roll(crowd *crowd)
{
    crowd->dice = crowd->dice * 6364136223846793005U + 1442695040888963407U;
    return (double)(crowd->dice >> 11) * 0x1p-53;
}

static void on_event(void *user, const sward_scene *scene, const sward_event *event)
{
    artist *artist = user;
    const bool refused = event->type == SWARD_EVENT_REFUSED;
    require(!refused || artist->in_storm, event->error ? event->error->message : "");
    if (artist->in_storm &&
        (refused || event->type == SWARD_EVENT_DURABLE || event->type == SWARD_EVENT_REPLY))
        printf("%s %s %llu %s\n", refused ? "refused" : "durable", artist->name,
               (unsigned long long)event->batch, refused ? event->error->message : "");
    if (event->type == SWARD_EVENT_REPLY)
        snprintf(artist->reply, sizeof artist->reply, "%s", event->reply);
    if (event->type != SWARD_EVENT_BLADES)
        return;
    kept_run *run = artist->runs;
    while (run < artist->runs + artist->run_count &&
           (run->surface != event->surface || run->chunk != event->chunk || run->species != event->species))
        run++;
    if (run == artist->runs + artist->run_count) {
        require(artist->run_count++ < MOST_RUNS, "too many runs");
        *run = (kept_run){event->surface, event->chunk, event->species, 0, NULL};
    }
    sward_gpu_blade *resized = realloc(run->records, (event->total + 1) * sizeof *resized);
    require(resized, "out of memory");
    run->records = resized;
    run->total = event->total;
    require(sward_scene_read_blades(scene, run->surface, run->chunk, run->species, event->first, event->count,
                                    resized + event->first, NULL) == SWARD_OK,
            "an event named blades that the scene lacks");
}

static sward_replica_state state_of(const artist *artist)
{
    sward_replica_state state = {.size = sizeof state};
    sward_replica_get_state(artist->replica, &state);
    return state;
}

static void look(crowd *crowd, artist *artist, double radius_m)
{
    sward_view view = sward_view_around(artist->pen.x, artist->pen.z, radius_m);
    view.derive = roll(crowd) < 0.3;
    if (isfinite(radius_m) && roll(crowd) < 0.5)
        view.whole_radius_m = radius_m / 8;
    must(crowd, sward_replica_subscribe(artist->replica, &view, &crowd->error));
}

static void leave(artist *artist)
{
    sward_link_close(artist->link);
    artist->link = NULL;
}

/* In a storm, a link may be opened while the daemon is down. */
static void serve(crowd *crowd, artist *artist, int timeout_ms)
{
    sward_link_options where = sward_link_defaults();
    where.server = crowd->server;
    where.level = crowd->level;
    if (!artist->link)
        must(crowd, sward_link_open(artist->replica, &where, &artist->link, &crowd->error));
    const sward_status status = sward_link_poll(artist->link, timeout_ms, &crowd->error);
    if (status == SWARD_NETWORK && crowd->in_storm)
        leave(artist);
    else
        must(crowd, status);
}

static void catch_up(crowd *crowd, artist *artist)
{
    while (!artist->link || !state_of(artist).synced || state_of(artist).unsaved_edits > 0)
        serve(crowd, artist, 100);
}

static void join(crowd *crowd, artist *artist)
{
    sward_replica_options options = sward_replica_defaults();
    snprintf(artist->name, sizeof artist->name, "%c", (int)('A' + (artist - crowd->artists)));
    artist->in_storm = crowd->in_storm;
    options.artist = artist->name;
    options.predict = roll(crowd) < 0.5;
    options.on_event = on_event;
    options.user = artist;
    must(crowd, sward_replica_create(&options, &artist->replica, &crowd->error));
    look(crowd, artist, INFINITY);
    catch_up(crowd, artist);
}

static void begin_stroke(crowd *crowd, artist *artist)
{
    sward_brush brush = sward_brush_defaults();
    brush.channel = (sward_channel)(roll(crowd) * (SWARD_CHANNEL_PRESETS + 1));
    brush.value = (float)(brush.channel == SWARD_CHANNEL_PRESETS ? 1 + floor(roll(crowd) * 5) : roll(crowd));
    brush.radius_m = (float)(0.5 + 6 * roll(crowd));
    brush.strength = (float)(0.3 + 0.7 * roll(crowd));
    brush.pressure_scales_radius = roll(crowd) < 0.3;
    artist->pen.x = SIDE_M * roll(crowd);
    artist->pen.z = SIDE_M * roll(crowd);
    uint32_t surface = SWARD_EVERY_TERRAIN;
    if (roll(crowd) < 0.3) {
        must(crowd, sward_scene_find(sward_replica_scene(artist->replica), SWARD_KIND_SURFACE, "yard",
                                     &surface, &crowd->error));
        artist->pen.x = 26 + artist->pen.x / 8;
        artist->pen.z = 26 + artist->pen.z / 8;
    }
    must(crowd, sward_replica_begin_stroke(artist->replica, surface, &brush, &crowd->error));
    artist->drawing = true;
}

static void write_texels(crowd *crowd, artist *artist)
{
    uint8_t samples[8 * 8 * sizeof(float)];
    memset(samples, (int)(60 + 4 * roll(crowd)), sizeof samples);
    const int32_t at = (int32_t)(roll(crowd) * 20);
    const sward_channel channel = roll(crowd) < 0.5 ? SWARD_CHANNEL_TERRAIN : SWARD_CHANNEL_HEIGHT;
    const uint32_t surface = sward_scene_id(sward_replica_scene(artist->replica), SWARD_KIND_SURFACE, 0);
    must(crowd, sward_replica_write_texels(artist->replica, surface, channel,
                                           (sward_rect){at, at, at + 8, at + 8}, samples, &crowd->error));
}

static void drag_volume(crowd *crowd, const artist *artist)
{
    char arguments[128];
    snprintf(arguments, sizeof arguments, "{\"name\": \"road\", \"settings\": {\"at\": [%d, 0, 0]}}",
             (int)artist->pen.x - SIDE_M / 2);
    must(crowd, sward_replica_request(artist->replica, "volume.set", arguments, &crowd->error));
}

/* Large enough to go in several pieces. */
static void import_heights(crowd *crowd, artist *artist)
{
    static uint16_t samples[1025][1025];
    for (size_t row = 0; row < 1025; row++)
        samples[row][row] = 300;
    must(crowd, sward_replica_upload(artist->replica, samples, sizeof samples, &crowd->error));
    catch_up(crowd, artist);
    char arguments[512];
    snprintf(arguments, sizeof arguments,
             "{\"surface\": \"uploaded\", \"settings\": {\"size\": [16, 16]}, \"raw-type\": \"u16\", "
             "\"files\": [%s]}",
             artist->reply);
    must(crowd, sward_replica_request(artist->replica, "terrain.add", arguments, &crowd->error));
    catch_up(crowd, artist);
    uint32_t surface;
    sward_grid grid;
    must(crowd, sward_scene_find(sward_replica_scene(artist->replica), SWARD_KIND_SURFACE, "uploaded",
                                 &surface, &crowd->error));
    require(sward_scene_grid(sward_replica_scene(artist->replica), surface, SWARD_CHANNEL_TERRAIN, &grid) &&
                grid.width == 1025,
            "the upload did not arrive whole");
}

static void act(crowd *crowd, artist *artist)
{
    const double choice = roll(crowd);
    if (crowd->in_storm && state_of(artist).unsaved_edits > MOST_UNSAVED) {
        serve(crowd, artist, 2);
    } else if (crowd->in_storm && !artist->drawing && choice < 0.5) {
        must(crowd,
             sward_replica_request(artist->replica, choice < 0.35 ? "undo" : "redo", "{}", &crowd->error));
    } else if (crowd->in_storm && choice > 0.995) {
        leave(artist);
    } else if (!artist->drawing) {
        begin_stroke(crowd, artist);
    } else if (choice < 0.1) {
        must(crowd, sward_replica_end_stroke(artist->replica, &crowd->error));
        artist->drawing = false;
    } else if (choice < 0.15) {
        write_texels(crowd, artist);
    } else if (choice < 0.18) {
        drag_volume(crowd, artist);
    } else if (choice < 0.23) {
        look(crowd, artist, 50 * roll(crowd));
    } else {
        artist->pen.x += 4 * roll(crowd) - 2;
        artist->pen.z += 4 * roll(crowd) - 2;
        artist->pen.pressure = (float)roll(crowd);
        must(crowd, sward_replica_add_points(artist->replica, &artist->pen, 1, &crowd->error));
    }
    serve(crowd, artist, roll(crowd) < 0.5);
}

static void report(crowd *crowd, artist *artist)
{
    look(crowd, artist, INFINITY);
    catch_up(crowd, artist);
    const sward_scene *scene = sward_replica_scene(artist->replica);
    uint64_t blades = 0;
    for (kept_run *run = artist->runs; run < artist->runs + artist->run_count; run++) {
        sward_gpu_blade *fresh = malloc((run->total + 1) * sizeof *fresh);
        require(fresh, "out of memory");
        must(crowd, sward_scene_read_blades(scene, run->surface, run->chunk, run->species, 0, run->total,
                                            fresh, &crowd->error));
        require(memcmp(fresh, run->records, run->total * sizeof *fresh) == 0,
                "the events left a GPU record out of date");
        blades += run->total;
        free(fresh);
        free(run->records);
    }
    require(blades == sward_scene_blade_count(scene), "the events left the wrong number of blades");
    for (size_t i = 0; sward_scene_id(scene, SWARD_KIND_SURFACE, i); i++) {
        char content[33];
        sward_scene_content(scene, sward_scene_id(scene, SWARD_KIND_SURFACE, i), content);
        printf("%s ", content);
    }
    putchar('\n');
    sward_link_close(artist->link);
    sward_replica_destroy(artist->replica);
}

static bool input_ended(int timeout_ms)
{
    return poll(&(struct pollfd){.fd = 0, .events = POLLIN}, 1, timeout_ms) != 0;
}

int main(int argc, char **argv)
{
    static crowd crowd;
    require(argc == 5 || argc == 6, "usage: crowd SERVER LEVEL ARTISTS SEED [storm]");
    crowd.server = argv[1];
    crowd.level = argv[2];
    crowd.count = (int)strtol(argv[3], NULL, 10);
    crowd.dice = strtoull(argv[4], NULL, 10);
    crowd.in_storm = argc == 6;
    require(crowd.count >= 1 && crowd.count <= MOST_ARTISTS, "too many artists");
    for (int i = 0; i < crowd.count; i++)
        join(&crowd, &crowd.artists[i]);
    if (!crowd.in_storm)
        import_heights(&crowd, &crowd.artists[0]);
    for (int round = 0; crowd.in_storm ? !input_ended(0) : round < ROUNDS; round++)
        for (int i = 0; i < crowd.count; i++)
            act(&crowd, &crowd.artists[i]);
    for (int i = 0; i < crowd.count; i++)
        catch_up(&crowd, &crowd.artists[i]);
    puts("painted");
    fflush(stdout);

    while (!input_ended(5))
        serve(&crowd, &crowd.artists[0], 0);
    for (int i = 0; i < crowd.count; i++)
        report(&crowd, &crowd.artists[i]);
    return EXIT_SUCCESS;
}
