#include "apps/viewer/request.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

#define MOST_PIXELS_A_SIDE 8192
#define FURTHEST_M 1e6

const char *const pass_names[] = {"forward", "shadow", "depth", "normals", NULL};

static const flag render_flags[] = {
    {"output", "FILE.png", "the picture to write", 'o'},
    {"eye", "X,Y,Z", "where the camera is; without it, a view of the grass is found", 0},
    {"target", "X,Y,Z", "what the camera looks at", 0},
    {"fov", "DEGREES", "from the bottom of the picture to its top (45)", 0},
    {"size", "W,H", "in pixels (1280,720)", 0},
    {"time", "SECONDS", "moves the wind (0)", 0},
    {"pass", "NAME", "forward, shadow, depth or normals (forward)", 0},
    {0},
};

void request_print_help(void)
{
    puts("usage: sward render LEVEL -o FILE.png [--eye X,Y,Z --target X,Y,Z] [FLAGS]\n\n"
         "Draws a picture of a level. It needs no display and no GPU.\n");
    flags_print(stdout, render_flags);
    flags_print(stdout, client_flags);
    puts("\nexample:\n  sward render demo -o demo.png --eye 100,30,128 --target 140,10,128");
}

static sward_status parse_camera(const arguments *arguments, request *request, sward_error *error)
{
    sward_frame *frame = &request->frame;
    request->has_camera = arguments_value(arguments, "eye") != NULL;
    if (request->has_camera != (arguments_value(arguments, "target") != NULL))
        return failure(error, SWARD_INVALID, "--eye and --target go together; pass both, or neither");
    TRY(arguments_numbers(arguments, "eye", 3, frame->eye, error));
    TRY(arguments_numbers(arguments, "target", 3, frame->target, error));
    double apart_m = 0;
    for (int i = 0; i < 3; i++) {
        if (!(fabs(frame->eye[i]) <= FURTHEST_M && fabs(frame->target[i]) <= FURTHEST_M))
            return failure(error, SWARD_INVALID, "--eye and --target must be within %.0f m of the origin",
                           FURTHEST_M);
        apart_m = hypot(apart_m, frame->target[i] - frame->eye[i]);
    }
    if (apart_m < 1e-3)
        return failure(error, SWARD_INVALID, "--eye and --target are the same point; move one of them");

    TRY(arguments_numbers(arguments, "fov", 1, &frame->fov_degrees, error));
    if (!(frame->fov_degrees >= 1 && frame->fov_degrees <= 170))
        return failure(error, SWARD_INVALID, "--fov is from 1 to 170 degrees, not %g", frame->fov_degrees);
    return SWARD_OK;
}

static sward_status parse_picture(const arguments *arguments, sward_frame *frame, sward_error *error)
{
    double size[2] = {frame->width, frame->height};
    TRY(arguments_numbers(arguments, "size", 2, size, error));
    for (int i = 0; i < 2; i++)
        if (!(size[i] >= 1 && size[i] <= MOST_PIXELS_A_SIDE) || size[i] != floor(size[i]))
            return failure(error, SWARD_INVALID, "--size is W,H in whole pixels from 1 to %d, not %s",
                           MOST_PIXELS_A_SIDE, arguments_value(arguments, "size"));
    frame->width = (int32_t)size[0];
    frame->height = (int32_t)size[1];

    const char *pass_name = arguments_value(arguments, "pass");
    unsigned pass = SWARD_PASS_FORWARD;
    if (pass_name)
        TRY(choice_find(pass_names, pass_name, "pass", &pass, error));
    frame->pass = (sward_pass)pass;
    return arguments_numbers(arguments, "time", 1, &frame->time_s, error);
}

static sward_status check_path(const char *path, sward_error *error)
{
    if (!path || !*path)
        return failure(error, SWARD_INVALID, "sward render needs a file to write; pass -o FILE.png");
    const char *extension = strrchr(path, '.');
    if (extension && !strchr(extension, '/') && !text_equal_any_case(extension, ".png"))
        return failure(error, SWARD_INVALID, "sward render writes PNG, so %s should end in .png", path);
    return SWARD_OK;
}

sward_status request_parse(int count, char **values, request *request, sward_error *error)
{
    arguments arguments;
    const sward_status status =
        arguments_parse(count, values, (const flag *[]){render_flags, client_flags, NULL}, &arguments, error);
    *request = (struct request){.wants_help = arguments_value(&arguments, "help") != NULL,
                                .wants_json = arguments_value(&arguments, "json") != NULL,
                                .path = arguments_value(&arguments, "output"),
                                .server = arguments_server(&arguments),
                                .token = arguments_token(&arguments),
                                .artist = arguments_artist(&arguments),
                                .frame = sward_frame_defaults()};
    TRY(status);
    if (arguments.word_count != 1 || strchr(arguments.words[0], '/'))
        return failure(error, SWARD_INVALID,
                       "sward render takes one level, as in: sward render demo -o demo.png");
    request->level = arguments.words[0];
    TRY(check_path(request->path, error));
    TRY(parse_camera(&arguments, request, error));
    return parse_picture(&arguments, &request->frame, error);
}
