#include "render/programs.h"

#include "render/shaders.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const pass_defines[] = {"LIT", "SUN_DEPTH", "DISTANCE", "NORMALS", "MOTION"};
static const char *const feature_defines[] = {
    "DRYNESS_MAP", "WIND_MAP",  "VOLUMES",      "TEXTURE",         "STOMPS",       "BATCH",
    "LAYERS",      "CLEARINGS", "LAMPS",        "OWN_SHADOWS",     "HOST_SHADOWS", "RAW",
    "SECTOR",      "BEAT",      "MESH_SHADOWS", "ENRICHED_TEXTURE"};
static const char *const uniform_names[UNIFORM_COUNT] = {"tier_ends",   "coarsening", "patch_samples",
                                                         "patch_morph", "volumes",    "volume_count"};

/* What changes a plant's outline. */
#define SHAPING                                                                              \
    (FEATURE_WIND_MAP | FEATURE_VOLUMES | FEATURE_TEXTURE | FEATURE_STOMPS | FEATURE_BATCH | \
     FEATURE_SECTOR | FEATURE_BEAT)
#define LIGHTING \
    (FEATURE_DRYNESS_MAP | FEATURE_LAMPS | FEATURE_OWN_SHADOWS | FEATURE_HOST_SHADOWS | FEATURE_MESH_SHADOWS)

/* clang-format off */
static const struct {
    shader_recipe recipe;
    unsigned lit_features, unlit_features; /* those that make a difference to it */
} subjects[SUBJECT_COUNT] = {
    [SUBJECT_PLANT] = {
        {{{"blocks.glsl", "influences.glsl", "meadow.glsl", "light.glsl", "deform.glsl", "stomp_map.glsl",
           "beat.glsl", "pose.glsl", "plant.vert.glsl"},
          {"blocks.glsl", "light.glsl", "lamps.glsl", "passes.glsl", "plant.frag.glsl"}}},
        SHAPING | LIGHTING, SHAPING},
    [SUBJECT_GROUND] = {
        {{{"blocks.glsl", "ground.vert.glsl"},
          {"blocks.glsl", "influences.glsl", "meadow.glsl", "light.glsl", "lamps.glsl", "passes.glsl",
           "turf.glsl", "ground.frag.glsl"}}},
        LIGHTING | FEATURE_WIND_MAP | FEATURE_VOLUMES | FEATURE_LAYERS | FEATURE_CLEARINGS, 0},
    [SUBJECT_MESH] = {
        {{{"blocks.glsl", "mesh.glsl", "beat.glsl", "mesh.vert.glsl"},
          {"blocks.glsl", "mesh.glsl", "influences.glsl", "meadow.glsl", "light.glsl", "lamps.glsl", "passes.glsl",
           "turf.glsl", "mesh.frag.glsl"}}},
        LIGHTING | FEATURE_WIND_MAP | FEATURE_VOLUMES | FEATURE_TEXTURE | FEATURE_ENRICHED_TEXTURE |
            FEATURE_SECTOR | FEATURE_BEAT,
        FEATURE_BEAT},
    [SUBJECT_SKY] = {
        {{{"blocks.glsl", "sky.vert.glsl"}, {"blocks.glsl", "light.glsl", "sky.frag.glsl"}}}, 0, 0},
};
/* clang-format on */

static sward_status add_variant(drawing *drawing, subject subject, unsigned features, hash128 key,
                                program **added, sward_error *error)
{
    char defines[512];
    int length = snprintf(defines, sizeof defines, "#define %s\n", pass_defines[drawing->pass]);
    for (size_t i = 0; i < COUNT_OF(feature_defines); i++)
        if (features >> i & 1)
            length += snprintf(defines + length, sizeof defines - (size_t)length, "#define %s\n",
                               feature_defines[i]);
    /* Drivers that finish a program only when it first draws can then do so while this one compiles. */
    glFlush();
    GLuint name;
    TRY(program_build(&subjects[subject].recipe, defines, NULL, &name, error));

    program *program = *added = malloc(sizeof *program);
    if (!program) {
        glDeleteProgram(name);
        return out_of_memory(error);
    }
    *program = (struct program){.entry.key = key, .name = name};
    for (int i = 0; i < UNIFORM_COUNT; i++)
        program->uniforms[i] = glGetUniformLocation(name, uniform_names[i]);
    table_add(&drawing->programs->variants, &program->entry);
    return SWARD_OK;
}

sward_status drawing_use(drawing *drawing, subject subject, unsigned features, sward_error *error)
{
    features |= drawing->features;
    features &= FEATURE_RAW | (drawing->pass == SWARD_PASS_FORWARD ? subjects[subject].lit_features
                                                                   : subjects[subject].unlit_features);
    const hash128 key = {features, (uint64_t)drawing->pass * SUBJECT_COUNT + subject};
    table_entry *found = table_find(&drawing->programs->variants, key);
    program *program = found ? CONTAINER_OF(found, struct program, entry) : NULL;
    if (!program)
        TRY(add_variant(drawing, subject, features, key, &program, error));
    if (program != drawing->program)
        glUseProgram(program->name);
    drawing->program = program;
    return SWARD_OK;
}

void programs_free(programs *programs)
{
    table *variants = &programs->variants;
    for (table_entry *entry = table_next(variants, NULL), *next; entry; entry = next) {
        next = table_next(variants, entry);
        program *program = CONTAINER_OF(entry, struct program, entry);
        glDeleteProgram(program->name);
        free(program);
    }
    table_free(variants);
}
