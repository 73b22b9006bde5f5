#include "apps/viewer/window.h"

#include "base/array.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <stdlib.h>
#include <string.h>

struct window {
    GLFWwindow *handle;
    input input;
    double cursor[2];
    char title[256];
};

static window *window_of(GLFWwindow *handle)
{
    return glfwGetWindowUserPointer(handle);
}

static void on_key(GLFWwindow *handle, int key, int scan_code, int action, int modifiers)
{
    (void)scan_code;
    (void)modifiers;
    input *input = &window_of(handle)->input;
    const size_t count = strlen(input->keys);
    if (action != GLFW_PRESS)
        return;
    input->closes |= key == GLFW_KEY_ESCAPE;
    key = key == GLFW_KEY_TAB ? '\t' : key;
    if (key > 0 && key <= 'Z' && count + 1 < sizeof input->keys) {
        input->keys[count] = (char)key;
        input->is_stirred = true;
    }
}

static bool is_down(GLFWwindow *handle, int button)
{
    return glfwGetMouseButton(handle, button) == GLFW_PRESS;
}

static void on_cursor(GLFWwindow *handle, double x, double y)
{
    window *window = window_of(handle);
    int height;
    glfwGetWindowSize(handle, NULL, &height);
    const bool turns = is_down(handle, GLFW_MOUSE_BUTTON_LEFT) || is_down(handle, GLFW_MOUSE_BUTTON_RIGHT);
    if (height > 0 && (turns || is_down(handle, GLFW_MOUSE_BUTTON_MIDDLE))) {
        double *drag = turns ? window->input.turn : window->input.pan;
        drag[0] += (x - window->cursor[0]) / height;
        drag[1] += (y - window->cursor[1]) / height;
        window->input.is_stirred = true;
    }
    window->cursor[0] = x;
    window->cursor[1] = y;
}

static void on_wheel(GLFWwindow *handle, double across, double along)
{
    (void)across;
    window_of(handle)->input.wheel += along;
    window_of(handle)->input.is_stirred = true;
}

static void on_refresh(GLFWwindow *handle)
{
    window_of(handle)->input.is_stirred = true;
}

static sward_status refusal(const char *way_out, sward_error *error)
{
    const char *cause = NULL;
    glfwGetError(&cause);
    return failure(error, SWARD_UNSUPPORTED, "cannot open a window: %s; %s",
                   cause ? cause : "no reason given", way_out);
}

static GLFWwindow *create(int32_t width, int32_t height)
{
    static const int interfaces[] = {GLFW_NATIVE_CONTEXT_API, GLFW_EGL_CONTEXT_API};
    glfwWindowHint(GLFW_CLIENT_API, GLFW_OPENGL_ES_API);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_SAMPLES, 4);
    GLFWwindow *handle = NULL;
    for (size_t i = 0; i < COUNT_OF(interfaces) && !handle; i++) {
        glfwWindowHint(GLFW_CONTEXT_CREATION_API, interfaces[i]);
        handle = glfwCreateWindow(width, height, "sward view", NULL, NULL);
    }
    return handle;
}

sward_status window_open(int32_t width, int32_t height, window **window, sward_error *error)
{
    if (!glfwInit())
        return refusal("without a display, use sward render", error);
    struct window *made = *window = calloc(1, sizeof *made);
    if (!made)
        return out_of_memory(error);
    made->handle = create(width, height);
    if (!made->handle)
        return refusal("it needs a driver with OpenGL ES 3", error);
    glfwSetWindowUserPointer(made->handle, made);
    glfwSetKeyCallback(made->handle, on_key);
    glfwSetCursorPosCallback(made->handle, on_cursor);
    glfwSetScrollCallback(made->handle, on_wheel);
    glfwSetWindowRefreshCallback(made->handle, on_refresh);
    glfwGetCursorPos(made->handle, &made->cursor[0], &made->cursor[1]);

    /* A key that goes down and up within one slow frame still counts as held once. */
    glfwSetInputMode(made->handle, GLFW_STICKY_KEYS, GLFW_TRUE);
    glfwMakeContextCurrent(made->handle);
    glfwSwapInterval(1);
    return SWARD_OK;
}

/* GLFW stays up until the process ends. Ending it would unload the driver, and leave what that keeps as
 * leaks. */
void window_close(window *window)
{
    if (window && window->handle)
        glfwDestroyWindow(window->handle);
    free(window);
}

static int either_held(const window *window, int key, int other)
{
    /* Asking lets go of a sticky key, so both are asked. */
    const int first = glfwGetKey(window->handle, key), second = glfwGetKey(window->handle, other);
    return first == GLFW_PRESS || second == GLFW_PRESS;
}

input window_listen(window *window, double timeout_s)
{
    if (timeout_s > 0)
        glfwWaitEventsTimeout(timeout_s);
    else
        glfwPollEvents();
    input input = window->input;
    window->input = (struct input){0};
    input.closes |= glfwWindowShouldClose(window->handle);
    input.ahead =
        either_held(window, GLFW_KEY_W, GLFW_KEY_UP) - either_held(window, GLFW_KEY_S, GLFW_KEY_DOWN);
    input.rightward =
        either_held(window, GLFW_KEY_D, GLFW_KEY_RIGHT) - either_held(window, GLFW_KEY_A, GLFW_KEY_LEFT);
    input.hurries = either_held(window, GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT);
    input.is_stirred |= input.ahead != 0 || input.rightward != 0;
    if (!glfwGetWindowAttrib(window->handle, GLFW_ICONIFIED))
        glfwGetFramebufferSize(window->handle, &input.width, &input.height);
    return input;
}

void window_show(window *window)
{
    glfwSwapBuffers(window->handle);
}

void window_set_title(window *window, const char *title)
{
    if (strncmp(title, window->title, sizeof window->title - 1) == 0)
        return;
    strncpy(window->title, title, sizeof window->title - 1);
    glfwSetWindowTitle(window->handle, title);
}

double window_seconds(void)
{
    return glfwGetTime();
}
