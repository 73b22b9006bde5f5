/* What a long history costs: undo, starting up, and coming back. */
#include "bench/client.h"
#include "scenes/scenes.h"

#include <stdlib.h>

#define SIZE_M 256
#define PAINTERS 4
#define STROKES_AT_ONCE 64
#define UNDO_DEPTH 20000

/* One stroke in this many crosses the middle of one tile. */
#define BUSY_SHARE 10
#define BUSY_M 112

/* Between them, these spread the timed undos over the time from one checkpoint to the next. */
#define UNDOS 32
#define STROKES_BETWEEN_UNDOS 6
#define STARTS 7
#define STROKES_BETWEEN_STARTS 36

typedef struct past {
    client painters[PAINTERS]; /* the first paints the busy tile */
    rig rig;
    dice dice;
    size_t strokes;
    buffer busy; /* sequence numbers */
    double undo_ms[UNDOS], start_ms[STARTS];
} past;

static void note_busy_stroke(client *first, const sward_event *event)
{
    if (event->type == SWARD_EVENT_APPLIED)
        put_u64(&((past *)first)->busy, event->sequence);
}

/* Of about 8 m, in five points. */
static void paint_stroke(past *past, client *painter)
{
    const bool busy = painter == past->painters;
    sward_point points[5];
    points[0] = (sward_point){busy ? BUSY_M : roll_between(&past->dice, 0, SIZE_M), 0, BUSY_M, 1};
    points[0].z = busy ? BUSY_M : roll_between(&past->dice, 0, SIZE_M);
    for (size_t i = 1; i < COUNT_OF(points); i++) {
        points[i] = points[i - 1];
        points[i].x += roll_between(&past->dice, -2.5, 2.5);
        points[i].z += roll_between(&past->dice, -2.5, 2.5);
    }
    const sward_channel channel = busy ? SWARD_CHANNEL_DENSITY : roll(&past->dice, 4);
    sward_brush brush = brush_for(channel, (float)roll_between(&past->dice, 0, 1), 2);
    brush.strength = 0.5F;
    must(sward_replica_paint(painter->replica, SWARD_EVERY_TERRAIN, &brush, points, COUNT_OF(points), NULL),
         NULL);
    past->strokes++;
}

static void paint_more(past *past, size_t count)
{
    for (const size_t end = past->strokes + count; past->strokes < end;) {
        for (int i = 0; i < STROKES_AT_ONCE * PAINTERS && past->strokes < end; i++)
            paint_stroke(past, &past->painters[past->strokes % BUSY_SHARE == 0 ? 0 : 1 + i % (PAINTERS - 1)]);
        for (int i = 0; i < PAINTERS; i++)
            sward_link_poll(past->painters[i].link, 0, NULL);
        for (int i = 0; i < PAINTERS; i++)
            client_settle(&past->painters[i]);
    }
}

static void past_open(past *past, const bench *bench, size_t strokes)
{
    static const char *const names[PAINTERS] = {"ana", "bob", "cy", "dee"};
    *past = (struct past){0};
    rig_start(&past->rig, bench, NULL);
    rig_add_painted_terrain(&past->rig, SIZE_M);
    for (int i = 0; i < PAINTERS; i++) {
        client_connect(&past->painters[i], &past->rig, names[i]);
        client_settle(&past->painters[i]);
    }
    past->painters[0].on_event = note_busy_stroke;
    paint_more(past, strokes);
}

static void past_close(past *past)
{
    for (int i = 0; i < PAINTERS; i++)
        client_close(&past->painters[i]);
    rig_stop(&past->rig);
    buffer_free(&past->busy);
}

static double time_undo(client *painter, const char *arguments)
{
    const double start = wall_seconds();
    must(sward_replica_request(painter->replica, "undo", arguments, NULL), NULL);
    client_settle(painter);
    return (wall_seconds() - start) * 1e3;
}

static double time_last_undo(past *past)
{
    paint_more(past, STROKES_BETWEEN_UNDOS);
    paint_stroke(past, &past->painters[1]);
    client_settle(&past->painters[1]);
    return time_undo(&past->painters[1], "{}");
}

static double time_start(past *past)
{
    paint_more(past, STROKES_BETWEEN_STARTS);
    for (int i = 0; i < PAINTERS; i++)
        sward_link_close(past->painters[i].link);
    const double ms = rig_crash(&past->rig) * 1e3;
    for (int i = 0; i < PAINTERS; i++)
        client_link(&past->painters[i], &past->rig);
    return ms;
}

static void time_oldest_undo(past *past)
{
    const uint64_t *busy = (const void *)past->busy.data;
    const size_t count = past->busy.size / sizeof *busy;
    size_t oldest = 0;
    while (busy[oldest] + UNDO_DEPTH - STROKES_AT_ONCE < busy[count - 1])
        oldest++;
    char arguments[64];
    snprintf(arguments, sizeof arguments, "{\"action\": %llu}", (unsigned long long)busy[oldest]);
    report_figure("later strokes over the oldest that can be undone", (double)(count - oldest - 1), "");
    report_figure("undoing that one", time_undo(&past->painters[0], arguments), "ms");
}

static void compare(bench *bench, const char *what, double *short_ms, double *long_ms, size_t count)
{
    char label[96];
    snprintf(label, sizeof label, "%s, after 1,000 strokes", what);
    report_figure(label, percentile(short_ms, count, 0.5), "ms");
    snprintf(label, sizeof label, "%s, after 100,000", what);
    report_target(bench, label, percentile(long_ms, count, 0.5) / percentile(short_ms, count, 0.5), "x",
                  AT_MOST, 2);
}

/* Both take turns, so that a change in the machine's speed touches both alike. */
void bench_undo(bench *bench)
{
    past pasts[2];
    const size_t undos = bench->quick ? 2 : UNDOS;
    const size_t starts = bench->quick ? 1 : STARTS;
    past_open(&pasts[1], bench, bench->quick ? 100 : 100000);
    past_open(&pasts[0], bench, bench->quick ? 10 : 1000);
    for (size_t i = 0; i < 2 * undos; i++)
        pasts[i % 2].undo_ms[i / 2] = time_last_undo(&pasts[i % 2]);
    for (size_t i = 0; i < 2 * starts; i++)
        pasts[i % 2].start_ms[i / 2] = time_start(&pasts[i % 2]);
    compare(bench, "undo of the last stroke", pasts[0].undo_ms, pasts[1].undo_ms, undos);
    compare(bench, "start-up after a kill", pasts[0].start_ms, pasts[1].start_ms, starts);
    time_oldest_undo(&pasts[1]);
    past_close(&pasts[0]);
    past_close(&pasts[1]);
}

static double bytes_to_settle(client *client)
{
    const uint64_t before = client_state(client).bytes_received;
    client_settle(client);
    return (double)(client_state(client).bytes_received - before);
}

/* Dryness changes the most bytes of each blade. */
static double bytes_to_return(client *away, rig *rig, const char *value, bool crash)
{
    sward_link_close(away->link);
    rig_command(rig, WORDS("paint", "bench", "--channel", "dryness", "--value", value, "--radius", "2",
                           "120,122", "136,134"));
    if (crash)
        rig_crash(rig);
    client_link(away, rig);
    return bytes_to_settle(away);
}

void bench_return(bench *bench)
{
    rig rig;
    client away, thin;
    sward_view view = sward_view_around(128, 128, bench->quick ? 16 : 64);
    rig_start(&rig, bench, NULL);
    rig_add_painted_terrain(&rig, SIZE_M);
    client_connect(&thin, &rig, "thin");
    client_connect(&away, &rig, "away");
    must(sward_replica_subscribe(away.replica, &view, NULL), NULL);
    view.derive = true;
    must(sward_replica_subscribe(thin.replica, &view, NULL), NULL);
    const double joining = bytes_to_settle(&away);
    report_figure("joining, with a view of 64 m", joining / 1e6, "MB");
    report_figure("joining by deriving", bytes_to_settle(&thin) / joining * 100, "%");
    client_close(&thin);
    report_target(bench, "coming back", bytes_to_return(&away, &rig, "1", false) / joining * 100, "%",
                  AT_MOST, 1);
    report_figure("coming back to a daemon that was restarted",
                  bytes_to_return(&away, &rig, "0.2", true) / joining * 100, "%");
    client_close(&away);
    rig_stop(&rig);
}
