#include "render/programs.h"

#include "base/array.h"
#include "base/embedded.h"
#include "render/detail.h"
#include "sward/blade.h"

extern const embedded_file shader_files[];

#define QUOTED(text) #text
#define SHARED(name) "#define " #name " " QUOTED(name) "\n"

/* clang-format off */
static const char prelude[] =
    "#version 300 es\n"
    SHARED(THINNING_POWER) SHARED(THINNING_BAND) SHARED(MOST_WIDENING) SHARED(PATCH_CELLS) SHARED(PATCH_BORDER)
    SHARED(HOLE_M) SHARED(MOST_VOLUMES) SHARED(GUST_PERIOD_M) SHARED(SWARD_HEIGHT_STEPS_PER_M)
    SHARED(SWARD_WIDTH_STEPS_PER_M) SHARED(SWARD_LEAN_STEPS_PER_DEGREE);
/* clang-format on */

static const char *const shading_defines[SHADING_COUNT] = {"#define LIT\n", "", "#define DISTANCE\n",
                                                           "#define SUN_DEPTH\n", "#define NORMALS\n"};
static const char *const feature_defines[] = {"#define DRYNESS_MAP\n", "#define WIND_MAP\n",
                                              "#define VOLUMES\n", "#define TEXTURE\n"};

#define MOST_FILES 6

/* The files that are joined to make the vertex and the fragment shader. */
static const char *const recipes[SUBJECT_COUNT][2][MOST_FILES] = {
    [SUBJECT_PLANT] = {{"blocks.glsl", "influences.glsl", "meadow.glsl", "light.glsl", "deform.glsl",
                        "plant.vert.glsl"},
                       {"blocks.glsl", "light.glsl", "passes.glsl", "plant.frag.glsl"}},
    [SUBJECT_GROUND] = {{"blocks.glsl", "ground.vert.glsl"},
                        {"blocks.glsl", "influences.glsl", "meadow.glsl", "light.glsl", "passes.glsl",
                         "ground.frag.glsl"}},
    [SUBJECT_SKY] = {{"blocks.glsl", "sky.vert.glsl"}, {"blocks.glsl", "light.glsl", "sky.frag.glsl"}},
};

static const char *const uniform_names[UNIFORM_COUNT] = {"to_clip",     "run_length", "patch_samples",
                                                         "patch_morph", "volumes",    "volume_count"};
static const char *const sampler_names[UNIT_COUNT] = {"density_map", "dryness_map", "wind_map", "preset_map",
                                                      "cover_map",   "palette",     "heights",  "noise",
                                                      "shadow_maps", "leaf"};
static const char *const block_names[BLOCK_COUNT] = {"Frame", "Land", "Plant"};

static sward_status attach_shader(GLuint program, GLenum stage, const char *const *files, shading shading,
                                  unsigned features, sward_error *error)
{
    const char *texts[2 + COUNT_OF(feature_defines) + MOST_FILES] = {prelude, shading_defines[shading]};
    GLsizei count = 2;
    for (size_t i = 0; i < COUNT_OF(feature_defines); i++)
        if (features >> i & 1)
            texts[count++] = feature_defines[i];
    size_t used = 0;
    while (used < MOST_FILES && files[used])
        texts[count++] = embedded_text(shader_files, files[used++]);

    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, count, texts, NULL);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    char log[400] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled ? SWARD_OK
                    : failure(error, SWARD_UNSUPPORTED, "the graphics driver cannot compile %s: %s",
                              files[used - 1], log);
}

static sward_status link_program(GLuint program, subject subject, shading shading, unsigned features,
                                 sward_error *error)
{
    TRY(attach_shader(program, GL_VERTEX_SHADER, recipes[subject][0], shading, features, error));
    TRY(attach_shader(program, GL_FRAGMENT_SHADER, recipes[subject][1], shading, features, error));
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    char log[400] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return linked ? SWARD_OK
                  : failure(error, SWARD_UNSUPPORTED, "the graphics driver cannot link a shader: %s", log);
}

static void connect_program(program *program)
{
    glUseProgram(program->name);
    for (int i = 0; i < UNIFORM_COUNT; i++)
        program->uniforms[i] = glGetUniformLocation(program->name, uniform_names[i]);
    for (GLint unit = 0; unit < UNIT_COUNT; unit++)
        glUniform1i(glGetUniformLocation(program->name, sampler_names[unit]), unit);
    for (GLuint binding = 0; binding < BLOCK_COUNT; binding++) {
        const GLuint index = glGetUniformBlockIndex(program->name, block_names[binding]);
        if (index != GL_INVALID_INDEX)
            glUniformBlockBinding(program->name, index, binding);
    }
}

sward_status drawing_use(drawing *drawing, subject subject, unsigned features, sward_error *error)
{
    const shading shading = drawing->view.shading;
    /* Unlit, only what changes a plant's outline matters. */
    if (shading != SHADING_LIT)
        features &= subject == SUBJECT_PLANT ? ~(unsigned)FEATURE_DRYNESS_MAP : 0;

    program *program = &drawing->programs->variants[subject][shading][features];
    if (!program->name) {
        const GLuint name = glCreateProgram();
        const sward_status status = link_program(name, subject, shading, features, error);
        if (status != SWARD_OK) {
            glDeleteProgram(name);
            return status;
        }
        program->name = name;
        connect_program(program);
    }
    if (program != drawing->program) {
        drawing->program = program;
        glUseProgram(program->name);
        glUniformMatrix4fv(program->uniforms[UNIFORM_TO_CLIP], 1, GL_FALSE, drawing->view.to_clip[0]);
    }
    return SWARD_OK;
}

void programs_free(programs *programs)
{
    for (subject subject = 0; subject < SUBJECT_COUNT; subject++)
        for (shading shading = 0; shading < SHADING_COUNT; shading++)
            for (unsigned features = 0; features < FEATURE_SETS; features++)
                glDeleteProgram(programs->variants[subject][shading][features].name);
}
