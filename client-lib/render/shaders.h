/* From the GLSL files to a linked program. */
#ifndef SWARD_RENDER_SHADERS_H
#define SWARD_RENDER_SHADERS_H

#include "render/gpu.h"

#define MOST_SHADER_PARTS 12

/* What is joined to make the vertex and the fragment shader. */
typedef struct shader_recipe {
    const char *stages[2][MOST_SHADER_PARTS]; /* names of files, or HOST_PART; then NULL */
} shader_recipe;

#define HOST_PART "the stamp shader"

/* NULL if there is no such file. */
const char *shader_file(const char *name);

/* Both stages start with the numbers of detail.h and `defines`. The program is left in use, with its samplers
 * and blocks connected as gpu.h numbers them. */
sward_status program_build(const shader_recipe *recipe, const char *defines, const char *host_part,
                           GLuint *program, sward_error *error);

#endif
