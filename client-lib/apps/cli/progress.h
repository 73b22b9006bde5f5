/* A progress bar on standard error. It shows only on a terminal, and only once the work has proved long. */
#ifndef SWARD_CLI_PROGRESS_H
#define SWARD_CLI_PROGRESS_H

#include "link/seconds.h"

#include <stdbool.h>

typedef struct progress {
    const char *label;
    double started_s, drawn_s;
    bool drawn;
} progress;

progress progress_start(const char *label);

/* Whether it is time to draw again. */
bool progress_is_due(const progress *progress);

/* With a `total` of 0, the bar only shows that something is going on. */
void progress_show(progress *progress, double done, double total);
void progress_end(progress *progress);

#endif
