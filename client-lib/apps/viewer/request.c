#include "apps/viewer/request.h"

#include "bake/names.h"
#include "base/text.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#define MOST_PIXELS_A_SIDE 8192
#define FURTHEST_M 1e6
#define FASTEST_BEAT 1000
#define LONGEST_TRAIL_M 200

const char *const pass_names[] = {"forward", "shadow", "depth", "normals", "motion", NULL};

static const flag frame_flags[] = {
    {"eye", "X,Y,Z", "where the camera is; without it, a view of the grass is found", 0},
    {"target", "X,Y,Z", "what the camera looks at", 0},
    {"fov", "DEGREES", "from the bottom of the picture to its top (45)", 0},
    {"size", "W,H", "in pixels (1280,720)", 0},
    {"time", "SECONDS", "moves wind and clouds (0)", 0},
    {"beat", "BPM", "sways what is painted on sectors, to so many beats a minute", 0},
    {"pass", "NAME", "forward, shadow, depth, normals or motion; forward by default", 0},
    {"detail", "FACTOR", "multiplies the distances at which grass thins and coarsens (1)", 0},
    {0},
};

static const flag render_flags[] = {
    {"output", "FILE.png", "the picture to write", 'o'},
    {"lantern", "X,Y,Z", "adds a warm point light there", 0},
    {"trail", "X0,Z0,X1,Z1", "shows the grass just after someone has run through it", 0},
    {"torch", NULL, "adds a spot light from beside the eye to the target", 0},
    {0},
};

static const flag view_flags[] = {
    {"walk", NULL, "start on foot, at the target", 0},
    {"still", NULL, "start with the wind paused", 0},
    {"no-stomp", NULL, "start with stomping off", 0},
    {0},
};

static const struct {
    const char *name, *usage, *help, *example;
    const flag *flags;
} purposes[] = {
    [PURPOSE_RENDER] = {"render", "-o FILE.png [--eye X,Y,Z --target X,Y,Z] [FLAGS]",
                        "Draws a picture of a level, or of a bake's folder. It needs no display and no GPU.",
                        "sward render demo -o demo.png --eye 100,30,128 --target 140,10,128", render_flags},
    [PURPOSE_VIEW] = {"view", "[FLAGS]",
                      "Shows a live level, or a bake's folder, in a window. The window lists its keys.",
                      "sward view demo --walk", view_flags},
};

void request_print_help(purpose purpose)
{
    printf("usage: sward %s (LEVEL | DIR) %s\n\n%s\n\n", purposes[purpose].name, purposes[purpose].usage,
           purposes[purpose].help);
    flags_print(stdout, purposes[purpose].flags);
    flags_print(stdout, frame_flags);
    flags_print(stdout, client_flags);
    printf("\nexample:\n  %s\n", purposes[purpose].example);
}

void request_keep_beat(const request *request, sward_frame *frame)
{
    frame->beat = frame->time_s * request->beats_per_minute / 60;
    frame->beat_strength = request->beats_per_minute > 0;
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

static sward_status parse_picture(const arguments *arguments, request *request, sward_error *error)
{
    sward_frame *frame = &request->frame;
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
    request->pass = (sward_pass_type)pass;

    TRY(arguments_numbers(arguments, "detail", 1, &frame->detail, error));
    if (!(frame->detail >= 0.05 && frame->detail <= 100))
        return failure(error, SWARD_INVALID, "--detail is from 0.05 to 100, not %g", frame->detail);
    TRY(arguments_numbers(arguments, "beat", 1, &request->beats_per_minute, error));
    if (!(request->beats_per_minute >= 0 && request->beats_per_minute <= FASTEST_BEAT))
        return failure(error, SWARD_INVALID, "--beat is from 0 to %d beats a minute, not %g", FASTEST_BEAT,
                       request->beats_per_minute);
    TRY(arguments_numbers(arguments, "lantern", 3, request->lantern, error));
    double *trail = request->trail;
    TRY(arguments_numbers(arguments, "trail", 4, trail, error));
    if (!(hypot(trail[2] - trail[0], trail[3] - trail[1]) <= LONGEST_TRAIL_M))
        return failure(error, SWARD_INVALID, "--trail is at most %d m long; bring its ends closer",
                       LONGEST_TRAIL_M);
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

static bool holds(const char *folder, const char *name, mode_t type)
{
    char path[PATH_MAX];
    struct stat facts;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return stat(path, &facts) == 0 && (facts.st_mode & S_IFMT) == type;
}

/* A level's name has no slash. A word that could be either is a folder only if a bake is in it. */
static bool names_a_folder(const char *word)
{
    return strchr(word, '/') || word[0] == '.' || holds(word, LEVEL_FOLDER_NAME, S_IFDIR) ||
           holds(word, LEVEL_FILE_NAME, S_IFREG) || holds(word, MANIFEST_NAME, S_IFREG);
}

sward_status request_parse(purpose purpose, int count, char **values, request *request, sward_error *error)
{
    arguments arguments;
    const sward_status status = arguments_parse(
        count, values, (const flag *[]){purposes[purpose].flags, frame_flags, client_flags, NULL}, &arguments,
        error);
    *request = (struct request){.wants_help = arguments_value(&arguments, "help") != NULL,
                                .wants_json = arguments_value(&arguments, "json") != NULL,
                                .server = arguments_server(&arguments),
                                .token = arguments_token(&arguments),
                                .ca_file = arguments_ca_file(&arguments),
                                .artist = arguments_artist(&arguments),
                                .frame = sward_frame_defaults(),
                                .path = arguments_value(&arguments, "output"),
                                .has_torch = arguments_value(&arguments, "torch") != NULL,
                                .has_lantern = arguments_value(&arguments, "lantern") != NULL,
                                .has_trail = arguments_value(&arguments, "trail") != NULL,
                                .walks = arguments_value(&arguments, "walk") != NULL,
                                .stomps = arguments_value(&arguments, "no-stomp") == NULL,
                                .is_still = arguments_value(&arguments, "still") != NULL};
    TRY(status);
    if (arguments.word_count != 1)
        return failure(error, SWARD_INVALID, "sward %s takes one level or one folder, as in: %s",
                       purposes[purpose].name, purposes[purpose].example);
    request->subject = arguments.words[0];
    request->is_folder = names_a_folder(request->subject);
    if (request->is_folder && !strchr("./", *request->subject) &&
        stat(request->subject, &(struct stat){0}) != 0)
        return failure(error, SWARD_NOT_FOUND,
                       "there is no folder %.200s; to draw a live level, name it without a surface",
                       request->subject);
    if (purpose == PURPOSE_RENDER)
        TRY(check_path(request->path, error));
    TRY(parse_camera(&arguments, request, error));
    return parse_picture(&arguments, request, error);
}
