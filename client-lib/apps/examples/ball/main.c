/* A ball that spreads grass as it rolls through a barren yard, to a beat. It plays a bake, with no daemon.
 *
 *     example-ball FOLDER SAVE_FILE [BEATS [--no-window]]
 *
 * The arrow keys steer, and Esc saves and leaves. By itself it builds with:
 *
 *     cc main.c game.c screen.c $(pkg-config --cflags --libs sward-render glfw3 epoxy) -lm */
#include "screen.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* After a stall, the game falls behind the clock and does not leap. */
#define MOST_STEPS_PER_FRAME 15

static void on_event(void *user, const sward_scene *scene, const sward_event *event)
{
    (void)scene;
    const screen *screen = user;
    if (screen->renderer)
        sward_renderer_note(screen->renderer, event);
}

/* A game would fade the tracks of its music in by this. */
static void call_the_band(const game *game)
{
    static const char *const bands[] = {"drums", "drums and bass", "drums, bass and strings",
                                        "the whole band"};
    const double enrichment = game_enrichment(game);
    printf("beat %ld: %.2f %% enriched, %llu blades; %s\n", game->steps / STEPS_PER_BEAT, 100 * enrichment,
           (unsigned long long)sward_scene_blade_count(game->scene), bands[(int)fmin(5 * enrichment, 3)]);
    fflush(stdout);
}

static sward_status play_until(game *game, long last_step, double turn, sward_error *error)
{
    sward_status status = SWARD_OK;
    while (status == SWARD_OK && game->steps < last_step) {
        status = game_step(game, turn, error);
        if (game->steps % (4L * STEPS_PER_BEAT) == 0)
            call_the_band(game);
    }
    return status;
}

static sward_status play_on_screen(game *game, screen *screen, long last_step, sward_error *error)
{
    sward_status status = screen_open(screen, game, error);
    double turn, played_s = 0;
    while (status == SWARD_OK && game->steps < last_step && screen_listen(screen, &turn)) {
        const double due = floor((screen_seconds() - played_s) / STEP_S);
        const long next_step = game->steps + (long)fmin(due, MOST_STEPS_PER_FRAME);
        played_s += due * STEP_S;
        status = play_until(game, next_step < last_step ? next_step : last_step, turn, error);
        if (status == SWARD_OK)
            status = screen_draw(screen, game, error);
    }
    return status;
}

/* `screen` is NULL for no window. */
static sward_status play(sward_runtime *runtime, screen *screen, const char *save_path, long last_step,
                         sward_error *error)
{
    game game;
    sward_status status = game_restore(runtime, save_path, error);
    if (status == SWARD_OK)
        status = game_start(&game, runtime, error);
    if (status != SWARD_OK)
        return status;
    call_the_band(&game);
    status =
        screen ? play_on_screen(&game, screen, last_step, error) : play_until(&game, last_step, 0, error);
    return status == SWARD_OK ? game_save(runtime, save_path, error) : status;
}

int main(int argc, char **argv)
{
    char *end = "";
    const long most_beats = LONG_MAX / STEPS_PER_BEAT,
               beats = argc > 3 ? strtol(argv[3], &end, 10) : most_beats;
    if (argc < 3 || argc > 5 || *end || beats < 0 || beats > most_beats ||
        (argc == 5 && strcmp(argv[4], "--no-window") != 0)) {
        fputs("Usage: example-ball FOLDER SAVE_FILE [BEATS [--no-window]]\n", stderr);
        return 2;
    }
    screen screen = {0};
    sward_runtime_options options = sward_runtime_defaults();
    options.folder = argv[1];
    options.on_event = on_event;
    options.user = &screen;

    sward_error error;
    sward_runtime *runtime = NULL;
    sward_status status = sward_runtime_open(&options, &runtime, &error);
    if (status == SWARD_OK)
        status = play(runtime, argc == 5 ? NULL : &screen, argv[2], beats * STEPS_PER_BEAT, &error);
    if (status != SWARD_OK)
        fprintf(stderr, "%s\n", error.message);
    screen_close(&screen);
    sward_runtime_close(runtime);
    return status == SWARD_OK ? 0 : 1;
}
