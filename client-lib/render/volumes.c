#include "render/volumes.h"

#include "render/detail.h"

#include <stdlib.h>

/* As shaders/influences.glsl reads it. */
typedef struct packed_volume {
    float to_own[3][4]; /* from the surface's coordinates */
    float half_m[3], blend_m;
    float dryness, wind, acts_on_dryness, acts_on_wind;
    float wind_direction[2], shape, mode;
} packed_volume;

static packed_volume packed(const sward_shader_volume *volume, const double origin[3])
{
    packed_volume made = {
        .blend_m = (float)fmax(volume->blend_m, 1e-6),
        .dryness = isnan(volume->dryness) ? 0 : (float)volume->dryness,
        .wind = isnan(volume->wind) ? 0 : (float)volume->wind,
        .acts_on_dryness = isnan(volume->dryness) ? 0.0F : 1.0F,
        .acts_on_wind = isnan(volume->wind) ? 0.0F : 1.0F,
        .wind_direction = {(float)volume->wind_direction[0], (float)volume->wind_direction[1]},
        .shape = (float)volume->shape,
        .mode = (float)volume->mode,
    };
    for (int own = 0; own < 3; own++) {
        double shift_m = 0;
        for (int i = 0; i < 3; i++) {
            made.to_own[own][i] = (float)volume->axes[own][i];
            shift_m += volume->axes[own][i] * (origin[i] - volume->centre[i]);
        }
        made.to_own[own][3] = (float)shift_m;
        made.half_m[own] = (float)volume->half_m[own];
    }
    return made;
}

sward_status volume_list_gather(volume_list *list, const sward_scene *scene, const double origin[3],
                                const box *local, sward_error *error)
{
    double low[3], high[3];
    for (int i = 0; i < 3; i++) {
        low[i] = origin[i] + local->low[i];
        high[i] = origin[i] + local->high[i];
    }
    sward_shader_volume found[MOST_VOLUMES];
    found[0].size = sizeof found[0];
    size_t count = MOST_VOLUMES;
    TRY(sward_scene_shader_volumes(scene, low, high, found, &count, error));

    volume_list_free(list);
    if (count == 0)
        return SWARD_OK;
    list->volumes = malloc(count * sizeof(packed_volume));
    if (!list->volumes)
        return out_of_memory(error);
    for (; list->count < count; list->count++)
        list->volumes[list->count] = packed(&found[list->count], origin);
    return SWARD_OK;
}

void volume_list_free(volume_list *list)
{
    free(list->volumes);
    *list = (volume_list){0};
}

sward_status drawing_use_with(drawing *drawing, subject subject, unsigned features, const volume_list *list,
                              sward_error *error)
{
    if (list->count == 0)
        return drawing_use(drawing, subject, features, error);
    TRY(drawing_use(drawing, subject, features | FEATURE_VOLUMES, error));
    const GLint *uniforms = drawing->program->uniforms;
    const size_t vectors = list->count * sizeof(packed_volume) / sizeof(vec4);
    glUniform4fv(uniforms[UNIFORM_VOLUMES], (GLsizei)vectors, (const void *)list->volumes);
    glUniform1i(uniforms[UNIFORM_VOLUME_COUNT], (GLint)list->count);
    return SWARD_OK;
}
