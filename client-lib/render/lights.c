#include "render/lights.h"

#include "base/sized.h"

/* The Lights block of shaders/blocks.glsl. */
typedef struct lights_block {
    mat4 sun_to_map;
    int32_t sun_has_map, count, unused[2];
    struct lamp {
        mat4 to_map;
        float position[3], range_m; /* 0 for a directional light */
        float colour[3], has_map;
        float direction[3], unused;
        float cone[2], also_unused[2]; /* the cosines of its outer and inner angles */
    } lamps[SWARD_MOST_LIGHTS];
} lights_block;

sward_light sward_light_defaults(sward_light_type type)
{
    return (sward_light){.size = sizeof(sward_light),
                         .type = type,
                         .colour = {1, 1, 1},
                         .direction = {0, -1, 0},
                         .range_m = 10,
                         .inner_degrees = 20,
                         .outer_degrees = 30};
}

static const char *fault_of(const sward_light *light, const sward_frame *frame)
{
    const float *way = light->direction, *colour = light->colour;
    const float length = hypotf(hypotf(way[0], way[1]), way[2]);
    const bool is_placed = light->type != SWARD_LIGHT_DIRECTIONAL;
    if ((unsigned)light->type > SWARD_LIGHT_SPOT)
        return "a type of directional, point or spot";
    if (!(colour[0] >= 0 && colour[1] >= 0 && colour[2] >= 0 && isfinite(colour[0] + colour[1] + colour[2])))
        return "a finite colour that is not negative";
    if (light->type != SWARD_LIGHT_POINT && !(length > 1e-6F && isfinite(length)))
        return "a direction";
    if (is_placed && !(light->range_m > 0 && isfinite(light->position[0] + light->position[1] +
                                                      light->position[2] + light->range_m)))
        return "a finite position, and a range over 0";
    if (light->type == SWARD_LIGHT_SPOT &&
        !(light->inner_degrees >= 0 && light->inner_degrees <= light->outer_degrees &&
          light->outer_degrees <= 180))
        return "angles with 0 <= inner <= outer <= 180";
    return light->to_shadow_map && !frame->shadow_map ? "the frame's shadow_map, since it has a matrix to one"
                                                      : NULL;
}

static void pack(const sward_light *light, const double eye[3], struct lamp *lamp)
{
    const bool is_spot = light->type == SWARD_LIGHT_SPOT;
    for (int i = 0; i < 3; i++) {
        lamp->position[i] = light->type == SWARD_LIGHT_DIRECTIONAL ? 0 : (float)(light->position[i] - eye[i]);
        lamp->colour[i] = light->colour[i];
        lamp->direction[i] = light->type == SWARD_LIGHT_POINT ? 0 : light->direction[i];
    }
    glm_vec3_normalize(lamp->direction);
    lamp->range_m = light->type == SWARD_LIGHT_DIRECTIONAL ? 0 : light->range_m;
    lamp->has_map = light->to_shadow_map != NULL;
    lamp->cone[0] = is_spot ? cosf(glm_rad(light->outer_degrees)) - 1e-5F : -3;
    lamp->cone[1] = is_spot ? cosf(glm_rad(light->inner_degrees)) : -2;
}

sward_status lights_update(lights *lights, const sward_frame *frame, sward_error *error)
{
    if (frame->light_count > SWARD_MOST_LIGHTS)
        return failure(error, SWARD_TOO_LARGE, "a frame takes %d lights, not %u; pass those nearest the eye",
                       SWARD_MOST_LIGHTS, frame->light_count);
    if (frame->light_count > 0 && !frame->lights)
        return failure(error, SWARD_INVALID, "the frame's light_count is %u, but its lights are NULL",
                       frame->light_count);
    lights_block block = {0};
    lights->has_sun = false;
    lights->features = 0;
    for (uint32_t i = 0; i < frame->light_count; i++) {
        const uint32_t size = frame->lights->size;
        sward_light known = sward_light_defaults(SWARD_LIGHT_POINT), *light = &known;
        if (size < offsetof(sward_light, to_shadow_map))
            return failure(error, SWARD_INVALID, "a light must start from sward_light_defaults");
        copy_sized(light, sizeof known, (const char *)frame->lights + i * size, size);
        const char *fault = fault_of(light, frame);
        if (fault)
            return failure(error, SWARD_INVALID, "light %u needs %s", i, fault);
        const bool is_sun = light->type == SWARD_LIGHT_DIRECTIONAL && !lights->has_sun;
        if (light->to_shadow_map) {
            lights->features |= FEATURE_HOST_SHADOWS;
            TRY(matrix_of(light->to_shadow_map, "a light's to_shadow_map",
                          is_sun ? block.sun_to_map : block.lamps[block.count].to_map, error));
        }
        if (is_sun) {
            lights->has_sun = true;
            lights->sun = known;
            block.sun_has_map = light->to_shadow_map != NULL;
        } else {
            lights->features |= FEATURE_LAMPS;
            pack(light, frame->eye, &block.lamps[block.count++]);
        }
    }
    lights->shadow_map = frame->shadow_map;
    if (lights->features || !lights->block)
        block_write(&lights->block, &block, sizeof block);
    return SWARD_OK;
}

void lights_bind(const lights *lights)
{
    glBindBufferBase(GL_UNIFORM_BUFFER, BLOCK_LIGHTS, lights->block);
    if (lights->features & FEATURE_HOST_SHADOWS)
        texture_bind(UNIT_HOST_SHADOWS, lights->shadow_map);
}

void lights_free(lights *lights)
{
    glDeleteBuffers(1, &lights->block);
}
