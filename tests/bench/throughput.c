/* Large jobs, through real daemons. */
#include "bench/rig.h"

#include <poll.h>
#include <stdlib.h>

#define ROUNDS 15

/* Bakes on `count` daemons at once. */
static double time_bakes(const rig *rigs, int count)
{
    process bakes[2];
    char complaint[512] = "";
    const double start = wall_seconds();
    for (int i = 0; i < count; i++)
        bakes[i] = rig_begin_command(&rigs[i], WORDS("bake", "bench", "--dry-run", "--full"));
    for (int i = 0; i < count; i++)
        if (!process_finish(bakes[i], "sward:", complaint, sizeof complaint))
            bench_fail("a bake failed: %s", complaint);
    return wall_seconds() - start;
}

void bench_workers(bench *bench)
{
    rig rigs[3];
    for (int i = 0; i < 3; i++) {
        rig_start(&rigs[i], bench, i == 0 ? "2" : "1");
        rig_add_painted_terrain(&rigs[i], bench->quick ? 32 : 1024);
        time_bakes(&rigs[i], 1);
    }
    double alone_s[ROUNDS], speedups[ROUNDS], ceilings[ROUNDS];
    const size_t rounds = bench->quick ? 1 : ROUNDS;
    for (size_t round = 0; round < rounds; round++) {
        const double two_s = time_bakes(&rigs[0], 1);
        alone_s[round] = time_bakes(&rigs[1], 1);
        speedups[round] = alone_s[round] / two_s;
        ceilings[round] = 2 * alone_s[round] / time_bakes(&rigs[1], 2);
    }
    report_figure("1 km terrain, one worker", percentile(alone_s, rounds, 0.5) * 1e3, "ms");
    report_figure("two daemons of one worker each, against one", percentile(ceilings, rounds, 0.5), "x");
    report_target(bench, "two workers against one", percentile(speedups, rounds, 0.5), "x", AT_LEAST, 1.8);
    for (int i = 0; i < 3; i++)
        rig_stop(&rigs[i]);
}

static pid_t first_child(pid_t parent)
{
    char path[64], line[64] = "0";
    snprintf(path, sizeof path, "/proc/%d/task/%d/children", (int)parent, (int)parent);
    FILE *children = fopen(path, "r");
    if (!children)
        bench_fail("cannot read %s", path);
    const bool has_one = fgets(line, sizeof line, children) != NULL;
    fclose(children);
    return has_one ? (pid_t)strtol(line, NULL, 10) : 0;
}

void bench_import(bench *bench)
{
    const int32_t side = bench->quick ? 513 : 8193;
    const scratch_file heights = write_hills(bench, 4096, side);
    rig rig;
    rig_start(&rig, bench, NULL);

    const double start = wall_seconds();
    const process import =
        rig_begin_command(&rig, WORDS("terrain", "add", "bench/ground", "--heights", heights.path, "--size",
                                      "4096,4096", "--height-range", "0,30"));
    double child_mb = 0;
    while (poll(&(struct pollfd){.fd = fileno(import.output), .events = POLLIN}, 1, 2) == 0) {
        const double peak_mb = peak_megabytes(first_child(rig.daemon.id));
        child_mb = peak_mb > child_mb ? peak_mb : child_mb;
    }
    char complaint[512] = "";
    if (!process_finish(import, "sward:", complaint, sizeof complaint))
        bench_fail("the import failed: %s", complaint);

    const double raw_mb = 2e-6 * side * side;
    const double daemon_mb = peak_megabytes(rig.daemon.id);
    report_figure("until durable", wall_seconds() - start, "s");
    report_figure("its samples", raw_mb, "MB");
    report_figure("the daemon's peak", daemon_mb, "MB");
    report_figure("the importer's peak", child_mb, "MB");
    report_target(bench, "both peaks against the samples", (daemon_mb + child_mb) / raw_mb, "x", AT_MOST, 3);
    rig_stop(&rig);
    remove(heights.path);
}
