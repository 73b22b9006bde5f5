/* sward export: its flags, and reading from a level or from a bake. */
#include "apps/cli/export.h"

#include "apps/cli/live.h"
#include "bake/names.h"

#include <math.h>

typedef struct job {
    export_choice choice;
    const export_format *format;
    export_file file;
} job;

static sward_status choose_format(const char *path, const export_format **chosen, sward_error *error)
{
    static const export_format *const formats[] = {&export_glb, &export_gltf, &export_ply};
    const char *extension = path ? strrchr(path, '.') : NULL;
    for (size_t i = 0; extension && i < COUNT_OF(formats); i++) {
        *chosen = formats[i];
        if (text_equal_any_case(extension, formats[i]->extension))
            return SWARD_OK;
    }
    return failure(error, SWARD_INVALID,
                   "name the file to write with -o FILE, ending in .glb, .gltf or .ply");
}

static sward_status read_choice(const invocation *call, export_choice *choice, sward_error *error)
{
    double corners[] = {-UNBOUNDED, -UNBOUNDED, UNBOUNDED, UNBOUNDED}, share = 1, coarseness = 1;
    TRY(arguments_numbers(&call->arguments, "region", 4, corners, error));
    TRY(arguments_numbers(&call->arguments, "share", 1, &share, error));
    TRY(arguments_numbers(&call->arguments, "coarseness", 1, &coarseness, error));
    if (corners[0] == corners[2] || corners[1] == corners[3])
        return failure(error, SWARD_INVALID,
                       "--region has no area; give two opposite corners, as X0,Z0,X1,Z1");
    if (share <= 0 || share > 1)
        return failure(error, SWARD_INVALID, "--share must be above 0 and at most 1");
    if (coarseness < 0 || coarseness > SWARD_MODEL_COARSEST || coarseness != floor(coarseness))
        return failure(error, SWARD_INVALID, "--coarseness must be 0, 1, 2 or 3");
    *choice = (export_choice){
        .surface = flag_value(call, "surface"), .share = share, .coarseness = (uint32_t)coarseness};
    choice->region = (bounds){{fmin(corners[0], corners[2]), -UNBOUNDED, fmin(corners[1], corners[3])},
                              {fmax(corners[0], corners[2]), UNBOUNDED, fmax(corners[1], corners[3])}};
    return SWARD_OK;
}

static sward_status look_at_level(void *live, double x, double z, double radius_m, sward_error *error)
{
    sward_view view = sward_view_around(x, z, radius_m);
    view.ground_radius_m = -1;
    return live_look(live, view, error);
}

static sward_status export_level(invocation *call, live *live, void *user, sward_error *error)
{
    (void)call;
    job *job = user;
    return export_region(&(export_source){live->scene, look_at_level, live}, &job->choice, job->format,
                         &job->file, error);
}

static sward_status look_at_bake(void *runtime, double x, double z, double radius_m, sward_error *error)
{
    const sward_area area = sward_area_around(x, z, radius_m);
    return sward_runtime_load(runtime, &area, error);
}

static sward_status export_bake(invocation *call, const char *folder, job *job, sward_error *error)
{
    sward_runtime *runtime;
    sward_runtime_options options = sward_runtime_defaults();
    options.folder = folder;
    TRY(sward_runtime_open(&options, &runtime, error));
    sward_status status = look_at_bake(runtime, 0, 0, -1, error);
    if (status == SWARD_OK)
        status = export_region(&(export_source){sward_runtime_scene(runtime), look_at_bake, runtime},
                               &job->choice, job->format, &job->file, error);
    sward_runtime_state state = {.size = sizeof state};
    sward_runtime_get_state(runtime, &state);
    call->state = state.bake;
    sward_runtime_close(runtime);
    return status;
}

/* A level's name has no slash. A word that could be either is a folder only if a bake is in it. */
static bool names_a_bake(const char *word)
{
    return strchr(word, '/') || word[0] == '.' || path_exists(path_in(word, MANIFEST_NAME).text);
}

static sward_status run_export(invocation *call, sward_error *error)
{
    const char *subject = call->arguments.words[0], *path = flag_value(call, "output");
    const bool is_bake = names_a_bake(subject);
    job job;
    TRY(as_misuse(call, choose_format(path, &job.format, error)));
    TRY(as_misuse(call, read_choice(call, &job.choice, error)));
    if (is_bake && !path_exists(subject))
        return failure(error, SWARD_NOT_FOUND,
                       "there is no folder %s; for one surface of a level, pass L --surface S", subject);
    if (!is_bake)
        TRY(as_misuse(call, target_parse(subject, TARGET_LEVEL, call->level, call->surface, error)));

    TRY(export_file_open(path, &job.file, error));
    const sward_status status =
        is_bake ? export_bake(call, subject, &job, error) : with_live(call, NULL, export_level, &job, error);
    TRY(export_file_close(&job.file, job.format, status, error));
    call->reply = json_pack("{so sI}", "file", json_from_word(path), "blades", (json_int_t)job.file.blades);
    return call->reply ? SWARD_OK : out_of_memory(error);
}

static void print_export(const invocation *call)
{
    printf("wrote %.0f blades to %s\n", number_at(call->reply, "blades"), flag_value(call, "output"));
}

/* clang-format off */
static const flag export_flags[] = {
    {"output", "FILE", ".glb or .gltf for instanced plants; .ply for a point at each root", 'o'},
    {"region", "X0,Z0,X1,Z1", "two opposite corners; everywhere by default", 0},
    {"surface", "S", "only the grass of this one", 0},
    {"share", "0..1", "thin the grass evenly to this share of it", 0},
    {"coarseness", "0..3", "of glTF's plants: a blade has 15, 7 (the default), 3 or 1 triangles", 0},
    {0},
};

const command export_commands[] = {
    {"export", "(L | DIR) -o FILE", "Write the grass of a level or a bake as glTF, or as a PLY point cloud.",
     "export valley -o meadow.glb --region 0,0,80,60",
     TARGET_NONE, 1, 1, export_flags, run_export, print_export, NULL, 0},
    {0},
};
/* clang-format on */
