/* A window with an OpenGL ES 3 context, and what its user does. Nothing else knows GLFW. */
#ifndef SWARD_VIEWER_WINDOW_H
#define SWARD_VIEWER_WINDOW_H

#include "base/error.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct window window;

/* Since the last call of window_listen. Drags are in heights of the window, rightward and downward. */
typedef struct input {
    bool closes;
    bool is_stirred; /* anything happened that calls for a new picture */
    int32_t width, height;
    double turn[2], pan[2], wheel;
    double ahead, rightward; /* of keys that are held, -1..1 */
    bool hurries;
    char keys[16]; /* that went down: capitals, digits, ' ' and '\t'; then 0 */
} input;

/* Leaves the context current. There is one window at a time. */
sward_status window_open(int32_t width, int32_t height, window **window, sward_error *error);

/* Accepts NULL. */
void window_close(window *window);

/* Waits up to `timeout_s` for something to happen. */
input window_listen(window *window, double timeout_s);

void window_show(window *window);
void window_set_title(window *window, const char *title);
double window_seconds(void);

#endif
