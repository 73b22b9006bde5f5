#include "apps/cli/progress.h"

#include <stdio.h>
#include <unistd.h>

#define BAR_WIDTH 30
#define QUIET_S 0.4
#define REDRAW_S 0.1

progress progress_start(const char *label)
{
    return (progress){.label = label, .started_s = seconds_now()};
}

bool progress_is_due(const progress *progress)
{
    const double now_s = seconds_now();
    return now_s - progress->started_s >= QUIET_S && now_s - progress->drawn_s >= REDRAW_S &&
           isatty(STDERR_FILENO);
}

void progress_show(progress *progress, double done, double total)
{
    if (!progress_is_due(progress))
        return;
    progress->drawn = true;
    progress->drawn_s = seconds_now();
    const double elapsed_s = progress->drawn_s - progress->started_s;
    const int moving = (int)(elapsed_s / REDRAW_S) % BAR_WIDTH;
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = (total > 0 ? i < done / total * BAR_WIDTH : i == moving) ? '#' : '.';
    if (total > 0)
        fprintf(stderr, "\r%s [%s] %3.0f %%\033[K", progress->label, bar, done / total * 100);
    else
        fprintf(stderr, "\r%s [%s] %.0f s\033[K", progress->label, bar, elapsed_s);
}

void progress_end(progress *progress)
{
    if (progress->drawn)
        fputs("\r\033[K", stderr);
    progress->drawn = false;
}
