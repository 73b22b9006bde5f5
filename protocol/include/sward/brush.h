/* What can be painted, and what it is painted with. */
#ifndef SWARD_BRUSH_H
#define SWARD_BRUSH_H

#include "sward/error.h"

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One grid of samples that spans a surface. On a terrain, column 0 is local x = 0, and row 0 is local z = 0.
 */
typedef enum sward_channel {
    /* The control map. */
    SWARD_CHANNEL_DENSITY = 0, /* bytes 0..255 are 0..1; neutral is 255, or 0 on a sector */
    SWARD_CHANNEL_HEIGHT = 1,  /* 0..128 are 0..1x and 128..255 are 1..2x; neutral is 128 */
    SWARD_CHANNEL_DRYNESS = 2, /* 0..255 are 0..1; neutral is 0 */
    SWARD_CHANNEL_WIND = 3,    /* as height, but 127, 128 and 129 all mean 1x */

    SWARD_CHANNEL_PRESETS = 4,  /* the byte of the preset that grows there; 0 is empty */
    SWARD_CHANNEL_TERRAIN = 5,  /* a terrain's height samples, on the corners of its cells */
    SWARD_CHANNEL_COVER = 6,    /* the share of the ground that is grass, living or dead */
    SWARD_CHANNEL_GROUND_0 = 7, /* the first of the imported ground layers; the others follow */
    SWARD_CHANNEL_COUNT = 23
} sward_channel;

typedef enum sward_tool {
    SWARD_TOOL_PAINT = 0,         /* toward `value` */
    SWARD_TOOL_RESTORE = 1,       /* toward neutral; on the preset map, erase */
    SWARD_TOOL_EMPTY_ONLY = 2,    /* preset map: paint only where it is empty */
    SWARD_TOOL_ERASE_SELECTED = 3 /* preset map: erase only where it holds `value` */
} sward_tool;

/* A disc on a terrain, and a sphere on a sector. A texel's coverage is `strength` out to `hardness *
 * radius_m` from the path, and falls smoothly to 0 at `radius_m`. The preset map has no soft edge: it takes
 * the whole disc. */
typedef struct sward_brush {
    uint32_t size; /* of this struct */
    sward_channel channel;
    sward_tool tool;
    float value; /* 0..1; 0..2 for height and wind; a preset's byte */
    float radius_m;
    float strength; /* 0..1 */
    float hardness; /* 0..1 */
    bool pressure_scales_radius;
    bool pressure_scales_strength;
} sward_brush;

/* A point of a stroke, in world metres. A terrain ignores `y`. */
typedef struct sward_point {
    double x, y, z;
    float pressure; /* 0..1; read only if the brush says so */
} sward_point;

/* Full density over 2 m, at strength 1 and hardness 0.5. */
SWARD_API sward_brush sward_brush_defaults(void);

#ifdef __cplusplus
}
#endif

#endif
