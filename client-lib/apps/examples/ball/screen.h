/* The window: libsward-render draws the yard and its grass, and the game draws its ball among them. */
#ifndef BALL_SCREEN_H
#define BALL_SCREEN_H

#include "game.h"
#include "sward/render.h"

/* Zeroed is closed. */
typedef struct screen {
    struct GLFWwindow *window;
    sward_renderer *renderer;
    uint32_t ball_program;
    double watched[3]; /* the camera's target, which trails the ball */
    long drawn_steps;
} screen;

sward_status screen_open(screen *screen, const game *game, sward_error *error);
void screen_close(screen *screen);

/* Since it opened. */
double screen_seconds(void);

/* Sets `turn` from the arrow keys. False once the player has left. */
bool screen_listen(screen *screen, double *turn);

sward_status screen_draw(screen *screen, const game *game, sward_error *error);

#endif
