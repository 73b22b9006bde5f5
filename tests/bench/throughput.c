/* Large jobs, through real daemons. */
#include "bench/rig.h"

#include <poll.h>
#include <stdlib.h>

#define ROUNDS 7

static double time_command(const rig *rig, const char *const *words)
{
    const double start = wall_seconds();
    rig_command(rig, words);
    return wall_seconds() - start;
}

void bench_workers(bench *bench)
{
    const char *const *bake = WORDS("bake", "bench", "--dry-run", "--full");
    rig rigs[2];
    double seconds[2][ROUNDS];
    for (int i = 0; i < 2; i++) {
        rig_start(&rigs[i], bench, i == 0 ? "1" : "2");
        rig_add_painted_terrain(&rigs[i], bench->quick ? 32 : 1024);
        rig_command(&rigs[i], bake);
    }
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < 2; i++)
            seconds[i][round] = time_command(&rigs[i], bake);
    const double one = percentile(seconds[0], ROUNDS, 0.5);
    const double two = percentile(seconds[1], ROUNDS, 0.5);
    report_figure("1 km terrain, one worker", one * 1e3, "ms");
    report_figure("1 km terrain, two workers", two * 1e3, "ms");
    report_target(bench, "two workers against one", one / two, "x", AT_LEAST, 1.8);
    rig_stop(&rigs[0]);
    rig_stop(&rigs[1]);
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
