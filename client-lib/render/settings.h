/* A scene's settings, as shaders want them. */
#ifndef SWARD_RENDER_SETTINGS_H
#define SWARD_RENDER_SETTINGS_H

#include "sward/looks.h"

#include <math.h>

/* The level, a surface or a species. */
typedef struct settings {
    const sward_scene *scene;
    sward_kind kind;
    uint32_t id;
} settings;

static inline settings level_settings(const sward_scene *scene)
{
    return (settings){scene, SWARD_KIND_LEVEL, 1};
}

/* All zero if the setting is "none". */
static inline void setting_numbers(settings of, const char *name, double numbers[3])
{
    numbers[0] = numbers[1] = numbers[2] = 0;
    sward_scene_setting(of.scene, of.kind, of.id, name, numbers);
}

static inline float setting_or(settings of, const char *name, float if_none)
{
    double numbers[3];
    return sward_scene_setting(of.scene, of.kind, of.id, name, numbers) ? (float)numbers[0] : if_none;
}

static inline float setting_number(settings of, const char *name)
{
    return setting_or(of, name, 0);
}

/* From sRGB to linear light. */
static inline void setting_colour(settings of, const char *name, float linear[3])
{
    double srgb[3];
    setting_numbers(of, name, srgb);
    for (int i = 0; i < 3; i++)
        linear[i] = (float)(srgb[i] <= 0.04045 ? srgb[i] / 12.92 : pow((srgb[i] + 0.055) / 1.055, 2.4));
}

#endif
