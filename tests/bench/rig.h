/* A real daemon, and the real command line, for benchmarks to drive. */
#ifndef SWARD_BENCH_RIG_H
#define SWARD_BENCH_RIG_H

#include "bench/bench.h"

#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct process {
    pid_t id;
    FILE *output;
} process;

/* It is ended if the benchmark is. */
process process_start(const char *const *words);

/* Reads its output to the end, keeping the last line that starts with `prefix`. Returns whether it exited 0.
 */
bool process_finish(process process, const char *prefix, char *line, size_t size);

/* The most that a running process has had resident; 0 if it is gone. */
double peak_megabytes(pid_t id);
double resident_megabytes(pid_t id);

typedef struct rig {
    const bench *bench;
    process daemon;
    char url[128];
    char data[PATH_MAX];
    const char *threads;
} rig;

/* With a level named "bench". `threads` may be NULL. */
void rig_start(rig *rig, const bench *bench, const char *threads);
void rig_stop(rig *rig);

/* Kills the daemon, and returns the seconds that the next takes to listen, on another port. */
double rig_crash(rig *rig);

process rig_begin_command(const rig *rig, const char *const *words);
void rig_command(const rig *rig, const char *const *words);

typedef struct scratch_file {
    char path[PATH_MAX];
} scratch_file;

scratch_file scratch_named(const bench *bench, const char *name);

/* The shared scenes' hills as a square 16-bit RAW. */
scratch_file write_hills(const bench *bench, double size_m, int32_t side);

/* A GLB of boulders with lightmap UVs, the first of which is at the origin and 4 m across. */
scratch_file write_boulders(const bench *bench, uint32_t least_triangles);

/* Adds bench/ground: hills with a sample each metre, under a control map of 0.5 m texels that is painted all
 * over. */
void rig_add_painted_terrain(const rig *rig, int32_t size_m);

#endif
