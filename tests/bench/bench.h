/* sward-bench: each figure beside its baseline, measured in the same run. docs/performance.md has the
 * methods. */
#ifndef SWARD_BENCH_BENCH_H
#define SWARD_BENCH_BENCH_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct bench {
    bool quick;           /* small sizes, to check that it runs; the figures mean nothing */
    const char *programs; /* the folder of swardd and sward */
    const char *scratch;
    int missed;
} bench;

typedef void benchmark(bench *bench);

benchmark bench_placement, bench_species;        /* placement.c */
benchmark bench_workers, bench_import;           /* throughput.c */
benchmark bench_dab, bench_scale, bench_volumes; /* dabs.c */

benchmark bench_bakes, bench_farm, bench_frames, bench_page,
    bench_sectors; /* each in the file of that name */

benchmark bench_team, bench_undo, bench_return; /* team.c, history.c */

/* Ends the run, and the daemons that it started. */
_Noreturn void bench_fail(const char *format, ...) PRINTF_LIKE(1, 2);

void report_figure(const char *what, double value, const char *unit);

typedef enum bound {
    AT_LEAST,
    AT_MOST
} bound;

void report_target(bench *bench, const char *what, double value, const char *unit, bound bound,
                   double target);

double wall_seconds(void);
double cpu_seconds(void);

/* Sorts the values. */
double percentile(double *values, size_t count, double share);

#endif
