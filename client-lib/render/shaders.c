#include "render/shaders.h"

#include "base/array.h"
#include "base/embedded.h"
#include "render/detail.h"
#include "sward/render.h"

extern const embedded_file shader_files[];

#define QUOTED(text) #text
#define SHARED(name) "#define " #name " " QUOTED(name) "\n"

/* clang-format off */
static const char prelude[] =
    "#version 300 es\n"
    SHARED(THINNING_POWER) SHARED(THINNING_BAND) SHARED(MOST_WIDENING) SHARED(PATCH_CELLS) SHARED(PATCH_BORDER)
    SHARED(HOLE_M) SHARED(MOST_VOLUMES) SHARED(GUST_PERIOD_M) SHARED(CLOUD_PERIOD_M) SHARED(STOMP_TILE_SIDE)
    SHARED(STOMP_TILES_ACROSS) SHARED(CLEARANCE_BEHIND_M) SHARED(SWARD_MOST_LIGHTS) SHARED(SWARD_MOST_STOMP_SOURCES)
    SHARED(MAP_PLACE_STEPS) SHARED(BEAT_REACH_M);

typedef struct binding {
    const char *name;
    GLint number;
} binding;

static const binding samplers[] = {
    {"density_map", UNIT_DENSITY}, {"dryness_map", UNIT_DRYNESS}, {"wind_map", UNIT_WIND},
    {"preset_map", UNIT_PRESETS}, {"cover_map", UNIT_COVER}, {"layer_map", UNIT_LAYERS},
    {"clearing_map", UNIT_CLEARINGS}, {"palette", UNIT_PALETTE}, {"heights", UNIT_HEIGHTS}, {"noise", UNIT_NOISE},
    {"shadow_maps", UNIT_SHADOWS}, {"host_shadow_map", UNIT_HOST_SHADOWS}, {"leaf", UNIT_LEAF},
    {"stomp_pages", UNIT_STOMP_PAGES}, {"stomp_tiles", UNIT_STOMP_TILES},
    {"stomp_tiles_before", UNIT_STOMP_TILES_BEFORE}, {"barren_image", UNIT_BARREN}, {"enriched_image", UNIT_ENRICHED}};

static const binding blocks[] = {
    {"Frame", BLOCK_FRAME}, {"View", BLOCK_VIEW}, {"Lights", BLOCK_LIGHTS}, {"Land", BLOCK_LAND},
    {"Plant", BLOCK_PLANT}, {"Mesh", BLOCK_MESH}, {"Stamps", BLOCK_STAMPS}};
/* clang-format on */

const char *shader_file(const char *name)
{
    return embedded_text(shader_files, name);
}

const char *sward_shader_source(const char *name)
{
    return strcmp(name, "deform.glsl") == 0 || strcmp(name, "stomp_map.glsl") == 0 ? shader_file(name) : NULL;
}

static sward_status attach_shader(GLuint program, GLenum stage, const char *const *parts, const char *defines,
                                  const char *host_part, sward_error *error)
{
    const char *texts[2 + 2 * MOST_SHADER_PARTS] = {prelude, defines};
    const char *blamed = NULL;
    GLsizei count = 2;
    for (; *parts; parts++) {
        const bool is_hosts = strcmp(*parts, HOST_PART) == 0;
        texts[count++] = "\n#line 1\n";
        texts[count++] = is_hosts ? host_part : shader_file(*parts);
        blamed = blamed && strcmp(blamed, HOST_PART) == 0 ? blamed : *parts;
    }
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, count, texts, NULL);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    char log[400] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled
               ? SWARD_OK
               : failure(error, SWARD_UNSUPPORTED, "the graphics driver cannot compile %s: %s", blamed, log);
}

static sward_status link_program(GLuint program, const shader_recipe *recipe, const char *defines,
                                 const char *host_part, sward_error *error)
{
    TRY(attach_shader(program, GL_VERTEX_SHADER, recipe->stages[0], defines, host_part, error));
    TRY(attach_shader(program, GL_FRAGMENT_SHADER, recipe->stages[1], defines, host_part, error));
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    char log[400] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return linked ? SWARD_OK
                  : failure(error, SWARD_UNSUPPORTED, "the graphics driver cannot link a shader: %s", log);
}

sward_status program_build(const shader_recipe *recipe, const char *defines, const char *host_part,
                           GLuint *program, sward_error *error)
{
    const GLuint name = glCreateProgram();
    const sward_status status = link_program(name, recipe, defines, host_part, error);
    if (status != SWARD_OK) {
        glDeleteProgram(name);
        return status;
    }
    glUseProgram(name);
    for (size_t i = 0; i < COUNT_OF(samplers); i++)
        glUniform1i(glGetUniformLocation(name, samplers[i].name), samplers[i].number);
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        const GLuint index = glGetUniformBlockIndex(name, blocks[i].name);
        if (index != GL_INVALID_INDEX)
            glUniformBlockBinding(name, index, (GLuint)blocks[i].number);
    }
    *program = name;
    return SWARD_OK;
}
