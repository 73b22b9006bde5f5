/* Volumes: shapes in the world that alter the grass whose roots are inside them. */
#ifndef SWARD_MODEL_VOLUME_H
#define SWARD_MODEL_VOLUME_H

#include "model/bounds.h"
#include "model/entity.h"

#define VOLUME_MAX_POINTS 4096

typedef enum volume_shape {
    SHAPE_BOX,
    SHAPE_SPHERE,
    SHAPE_CAPSULE,
    /* These two are outlines on the ground, and turn about Y only. */
    SHAPE_PATH,
    SHAPE_POLYGON
} volume_shape;

typedef enum volume_mode {
    MODE_MULTIPLY,
    MODE_ADD,
    MODE_OVERRIDE
} volume_mode;

enum volume_attachment {
    VOLUME_POINTS /* of an outline: ground_points, before scale, rotation and position */
};

typedef struct ground_point {
    double x, z;
} ground_point;

typedef struct volume {
    entity entity;
    uint32_t shape, mode;
    double at[3], size_m[3], rotate_degrees[3], scale[3], width_m, thickness_m, blend_m;
    int64_t priority;
    double density, height, dryness, wind, wind_direction[2]; /* each FIELD_NONE if it is left alone */
} volume;

extern const entity_class volume_class;

static inline bool volume_is_outline(const volume *volume)
{
    return volume->shape >= SHAPE_PATH;
}

/* Whether it can change blade records, and whether shaders must read it. Dryness is both. */
bool volume_places(const volume *volume);
bool volume_renders(const volume *volume);

/* The volume's own axes in the world. */
typedef struct volume_frame {
    double axes[3][3];
    double half_m[3]; /* scaled; for an outline, half of its width and thickness */
} volume_frame;

volume_frame volume_frame_of(const volume *volume);

size_t volume_point_count(const volume *volume);

/* A point of an outline, scaled and turned, from the volume's position. */
ground_point volume_point(const volume *volume, const volume_frame *frame, size_t index);

bounds volume_bounds(const volume *volume);

#endif
