/* The painter's size, and how soon it shows grass. */
#include "bench/rig.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define RUNS 5

enum figure {
    BYTES,
    ASKED_S,
    DRAWN_S,
    FIGURE_COUNT
};

void bench_page(bench *bench)
{
    static const char prefix[] = "figures:";
    char index[PATH_MAX];
    snprintf(index, sizeof index, "%s/../share/sward/painter/index.html", bench->programs);
    if (bench->quick || access(index, R_OK) != 0) {
        puts("  left out: it needs a full run, and deploy/build-painter");
        return;
    }

    double figures[FIGURE_COUNT][RUNS];
    for (int run = 0; run < RUNS; run++) {
        char line[256] = "";
        const process script =
            process_start(WORDS("/usr/bin/python3", "-B", PAGE_FIGURES, bench->programs, bench->scratch));
        if (!process_finish(script, prefix, line, sizeof line) || !*line)
            bench_fail("Chromium did not show the demo; deploy/install-packages test installs it");
        char *next = line + strlen(prefix);
        for (int figure = 0; figure < FIGURE_COUNT; figure++)
            figures[figure][run] = strtod(next, &next);
    }
    report_target(bench, "the page, compressed", figures[BYTES][0] / 1e6, "MB", AT_MOST, 1);
    report_figure("until a frame of grass is handed to the GPU", percentile(figures[ASKED_S], RUNS, 0.5),
                  "s");
    report_target(bench, "until it is drawn, in software", percentile(figures[DRAWN_S], RUNS, 0.5), "s",
                  AT_MOST, 2);
}
