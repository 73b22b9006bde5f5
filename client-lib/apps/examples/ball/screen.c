#include "screen.h"

#include <epoxy/gl.h>

#include <GLFW/glfw3.h>
#include <math.h>
#include <string.h>

#define BALL_VERTICES (6 * 32 * 16)

/* In this file, so that the example builds with a compiler alone. The vertices come from their numbers. */
static const char ball_vertex_shader[] =
    "#version 300 es\n"
    "uniform mat4 to_clip;\n"
    "uniform vec4 ball; // its centre from the eye, and its radius\n"
    "out vec3 normal, position;\n"
    "void main() {\n"
    "    int quad = gl_VertexID / 6, corner = int[](0, 1, 2, 2, 1, 3)[gl_VertexID % 6];\n"
    "    vec2 angles = vec2(quad % 32 + corner % 2, quad / 32 + corner / 2) * radians(180.0 / 16.0);\n"
    "    normal = vec3(cos(angles.x) * sin(angles.y), cos(angles.y), sin(angles.x) * sin(angles.y));\n"
    "    position = ball.xyz + ball.w * normal;\n"
    "    gl_Position = to_clip * vec4(position, 1);\n"
    "}\n";

static const char ball_fragment_shader[] =
    "#version 300 es\n"
    "precision highp float;\n"
    "uniform vec3 pose; // heading, roll and glow\n"
    "in vec3 normal, position;\n"
    "out vec4 colour;\n"
    "void main() {\n"
    "    vec3 n = normalize(normal);\n"
    "    float ahead = dot(n.xz, vec2(cos(pose.x), sin(pose.x)));\n"
    "    float stripe = smoothstep(-0.1, 0.1, sin(3.0 * (atan(n.y, ahead) + pose.y)));\n"
    "    float facing = max(-dot(n, normalize(position)), 0.0);\n"
    "    vec3 paint = mix(vec3(1.0, 0.36, 0.1), vec3(1.0, 0.92, 0.72), stripe);\n"
    "    colour = vec4(paint * (0.55 + 0.3 * facing + 0.2 * n.y + 0.15 * pose.z), 1);\n"
    "}\n";

static void attach(GLuint program, GLenum stage, const char *source)
{
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static sward_status build_ball(screen *screen, sward_error *error)
{
    const GLuint program = screen->ball_program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, ball_vertex_shader);
    attach(program, GL_FRAGMENT_SHADER, ball_fragment_shader);
    glLinkProgram(program);
    GLint linked;
    char log[256] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return linked ? SWARD_OK : game_failure(error, SWARD_UNSUPPORTED, "the ball's shader", log);
}

sward_status screen_open(screen *screen, const game *game, sward_error *error)
{
    if (glfwInit()) {
        glfwWindowHint(GLFW_CLIENT_API, GLFW_OPENGL_ES_API);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
        glfwWindowHint(GLFW_SAMPLES, 4);
        const GLFWvidmode *display = glfwGetVideoMode(glfwGetPrimaryMonitor());
        screen->window =
            glfwCreateWindow(display->width * 3 / 4, display->height * 3 / 4, "ball", NULL, NULL);
    }
    if (!screen->window)
        return game_failure(error, SWARD_UNSUPPORTED, "cannot open a window with OpenGL ES 3",
                            "pass --no-window");
    glfwSetInputMode(screen->window, GLFW_STICKY_KEYS, GLFW_TRUE);
    glfwMakeContextCurrent(screen->window);
    glfwSwapInterval(1);
    memcpy(screen->watched, game->floor, sizeof screen->watched);

    const sward_renderer_options options = sward_renderer_defaults();
    const sward_status status = sward_renderer_create(game->scene, &options, &screen->renderer, error);
    glfwSetTime(0);
    return status == SWARD_OK ? build_ball(screen, error) : status;
}

void screen_close(screen *screen)
{
    sward_renderer_destroy(screen->renderer);
    if (screen->window)
        glfwDestroyWindow(screen->window);
    *screen = (struct screen){0};
}

double screen_seconds(void)
{
    return glfwGetTime();
}

bool screen_listen(screen *screen, double *turn)
{
    glfwPollEvents();
    *turn = glfwGetKey(screen->window, GLFW_KEY_RIGHT) - glfwGetKey(screen->window, GLFW_KEY_LEFT);
    return !glfwWindowShouldClose(screen->window) && !glfwGetKey(screen->window, GLFW_KEY_ESCAPE);
}

static void follow_ball(screen *screen, const game *game, sward_frame *frame)
{
    static const double to_eye_m[] = {6.5, 5, 7.5};
    const double lag = exp(-1.5 * STEP_S * (double)(game->steps - screen->drawn_steps));
    screen->drawn_steps = game->steps;
    for (int i = 0; i < 3; i++) {
        frame->target[i] = screen->watched[i] = game->floor[i] + (screen->watched[i] - game->floor[i]) * lag;
        frame->eye[i] = frame->target[i] + to_eye_m[i];
    }
    frame->target[1] += 2 * BALL_RADIUS_M;
}

/* The renderer's matrix takes positions that count from the eye, and its depth is still in the framebuffer.
 */
static void draw_ball(const screen *screen, const game *game, const sward_frame *frame, float glow)
{
    const GLuint program = screen->ball_program;
    float to_clip[16];
    sward_renderer_get_camera(screen->renderer, to_clip);
    glViewport(0, 0, frame->width, frame->height);
    glEnable(GL_DEPTH_TEST);
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "to_clip"), 1, GL_FALSE, to_clip);
    glUniform4f(glGetUniformLocation(program, "ball"), (float)(game->floor[0] - frame->eye[0]),
                (float)(game->floor[1] + BALL_RADIUS_M - frame->eye[1]),
                (float)(game->floor[2] - frame->eye[2]), (float)BALL_RADIUS_M);
    glUniform3f(glGetUniformLocation(program, "pose"), (float)game->heading,
                (float)(game->rolled_m / BALL_RADIUS_M), glow);
    glDrawArrays(GL_TRIANGLES, 0, BALL_VERTICES);
}

static sward_light light_of_ball(const game *game, float glow)
{
    sward_light light = sward_light_defaults(SWARD_LIGHT_POINT);
    memcpy(light.position, game->floor, sizeof light.position);
    light.position[1] += 2 * BALL_RADIUS_M;
    memcpy(light.colour, (float[]){0.9F * glow, 0.45F * glow, 0.12F * glow}, sizeof light.colour);
    light.range_m = 4;
    return light;
}

sward_status screen_draw(screen *screen, const game *game, sward_error *error)
{
    sward_frame frame = sward_frame_defaults();
    glfwGetFramebufferSize(screen->window, &frame.width, &frame.height);
    if (frame.width == 0 || frame.height == 0)
        return SWARD_OK;
    follow_ball(screen, game, &frame);
    frame.time_s = STEP_S * (double)game->steps;
    frame.beat = (double)game->steps / STEPS_PER_BEAT;
    frame.beat_strength = 1;

    const float glow = (float)(1 - 0.7 * (frame.beat - floor(frame.beat)));
    const sward_light light = light_of_ball(game, glow);
    frame.lights = &light;
    frame.light_count = 1;

    const sward_pass picture = sward_pass_defaults(SWARD_PASS_FORWARD);
    sward_status status = sward_renderer_begin(screen->renderer, &frame, error);
    if (status == SWARD_OK)
        status = sward_renderer_draw(screen->renderer, &picture, error);
    if (status != SWARD_OK)
        return status;
    draw_ball(screen, game, &frame, glow);
    glfwSwapBuffers(screen->window);
    return SWARD_OK;
}
