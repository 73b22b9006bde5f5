/* The game: a ball rolls over the floors of a sector, and grass grows where it has been. It needs the runtime
 * alone. */
#ifndef BALL_GAME_H
#define BALL_GAME_H

#include "sward/runtime.h"

#define BALL_RADIUS_M 0.4
#define STEPS_PER_BEAT 15
#define STEP_S (1.0 / 30) /* which makes 120 beats a minute */

typedef struct game {
    sward_runtime *runtime;
    const sward_scene *scene;
    uint32_t sector;
    long steps;
    double floor[3]; /* under the ball */
    double heading;  /* radians from +X toward +Z */
    double rolled_m;
} game;

/* Puts the ball on the barest floor of the bake's first sector. */
sward_status game_start(game *game, sward_runtime *runtime, sward_error *error);

/* `turn` is from -1, left, to 1. With 0 the ball seeks bare stone by itself. */
sward_status game_step(game *game, double turn, sward_error *error);

/* Of the whole sector, 0..1. */
double game_enrichment(const game *game);

/* A file that is not there is a new game. */
sward_status game_restore(sward_runtime *runtime, const char *path, sward_error *error);
sward_status game_save(sward_runtime *runtime, const char *path, sward_error *error);

/* Fills in `error`, and returns `status`. */
sward_status game_failure(sward_error *error, sward_status status, const char *what, const char *why);

#endif
