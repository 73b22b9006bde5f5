#include "base/array.h"
#include "bench/bench.h"

#include <ftw.h>
#include <limits.h>
#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const struct {
    const char *name, *title;
    benchmark *run;
} benchmarks[] = {
    {"placement", "Placement on one core: a hilly 512 m terrain at 64 per m2, with a painted map",
     bench_placement},
    {"species", "Placement of four species against one", bench_species},
    {"workers", "A dry-run bake through the daemon, on one worker and on two", bench_workers},
    {"dab", "A dab of 4 m radius, from being sent until another client has patched its blades", bench_dab},
    {"scale", "The same dab on a 4 km terrain and a 256 m one, with 0.5 m texels and a 64 m view",
     bench_scale},
    {"volumes", "The same dab with 1,000 volumes in the level, none near it", bench_volumes},
    {"import", "Importing an 8193 x 8193 16-bit heightmap", bench_import},
    {"sectors", "Sectors: dabs of 4 m radius on one core, sowing, and adding a large mesh", bench_sectors},
    {"team", "16 painters and 32 subscribers on a 1 km level", bench_team},
    {"undo", "Undo and start-up after 1,000 strokes and after 100,000", bench_undo},
    {"return", "Coming back after missing one stroke", bench_return},
    {"bakes", "Baking, fetching, validating and loading", bench_bakes},
    {"farm", "Painting while 32 farm clients fetch a bake", bench_farm},
    {"frames", "Drawing a 512 m field at 64 per m2 from eye height, at 1920 x 1080", bench_frames},
    {"page", "The painter: its size, and the demo in headless Chromium at 1280 x 720", bench_page},
};

void bench_fail(const char *format, ...)
{
    char message[1024] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "sward-bench: %s\n", message);
    exit(EXIT_FAILURE);
}

void report_figure(const char *what, double value, const char *unit)
{
    printf("  %-52s %9.2f %s\n", what, value, unit);
    fflush(stdout);
}

void report_target(bench *bench, const char *what, double value, const char *unit, bound bound, double target)
{
    const bool met = bound == AT_LEAST ? value >= target : value <= target;
    bench->missed += !met;
    printf("  %-52s %9.3f %-6s target: at %s %g, %s\n", what, value, unit,
           bound == AT_LEAST ? "least" : "most", target,
           bench->quick ? "not judged"
           : met        ? "met"
                        : "MISSED");
    fflush(stdout);
}

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double wall_seconds(void)
{
    return seconds_on(CLOCK_MONOTONIC);
}

double cpu_seconds(void)
{
    return seconds_on(CLOCK_THREAD_CPUTIME_ID);
}

static int compare_values(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double percentile(double *values, size_t count, double share)
{
    qsort(values, count, sizeof *values, compare_values);
    return values[(size_t)(share * (double)(count - 1) + 0.5)];
}

static int remove_entry(const char *path, const struct stat *facts, int type, struct FTW *walk)
{
    (void)facts;
    (void)type;
    (void)walk;
    return remove(path);
}

static int usage(FILE *out)
{
    fputs("Usage: sward-bench [--quick] [NAME ...]\n\nRuns the named benchmarks, or all. --quick only checks "
          "that they run.\n"
          "Scratch files, up to 17 GB for bakes and 2 GB for the rest, go under TMPDIR or /var/tmp.\n\n",
          out);
    for (size_t i = 0; i < COUNT_OF(benchmarks); i++)
        fprintf(out, "  %-10s %s\n", benchmarks[i].name, benchmarks[i].title);
    return out == stdout ? EXIT_SUCCESS : 2;
}

int main(int argc, char **argv)
{
    char programs[PATH_MAX] = "", scratch[PATH_MAX];
    bench bench = {.programs = programs, .scratch = scratch};
    unsigned chosen = 0;
    for (int at = 1; at < argc; at++) {
        size_t i = 0;
        while (i < COUNT_OF(benchmarks) && strcmp(benchmarks[i].name, argv[at]) != 0)
            i++;
        if (i < COUNT_OF(benchmarks))
            chosen |= 1U << i;
        else if (strcmp(argv[at], "--quick") == 0)
            bench.quick = true;
        else
            return usage(strcmp(argv[at], "--help") == 0 ? stdout : stderr);
    }

    const char *temporary = getenv("TMPDIR");
    snprintf(scratch, sizeof scratch, "%s/sward-bench-XXXXXX", temporary ? temporary : "/var/tmp");
    char *slash =
        readlink("/proc/self/exe", programs, sizeof programs - 1) > 0 ? strrchr(programs, '/') : NULL;
    if (!slash || !mkdtemp(scratch))
        bench_fail("cannot find its own folder, or make %s", scratch);
    *slash = '\0';

    for (size_t i = 0; i < COUNT_OF(benchmarks); i++) {
        if (chosen && !(chosen >> i & 1))
            continue;
        printf("%s\n", benchmarks[i].title);
        benchmarks[i].run(&bench);
        putchar('\n');

        /* Forking a large heap would add tens of milliseconds to each program that the next one times. */
        malloc_trim(0);
    }
    nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    if (!bench.quick)
        printf("Targets missed: %d\n", bench.missed);
    return EXIT_SUCCESS;
}
