/* The handles by which a volume is dragged. */
#ifndef SWARD_PAINTER_HANDLES_H
#define SWARD_PAINTER_HANDLES_H

#include "apps/painter/core/camera.h"
#include "model/volume.h"

enum handle {
    HANDLE_MOVE,
    HANDLE_LIFT,
    HANDLE_TURN,
    HANDLE_SIZE,                   /* along its own X; Y and Z follow. A path has the first, for its width. */
    HANDLE_POINT = HANDLE_SIZE + 3 /* an outline's first; the others follow */
};

/* A handle that is held, and its volume as that was then. */
typedef struct grip {
    uint32_t handle;
    volume volume; /* its settings alone */
    volume_frame frame;
    vector middle, place;
    vector axis; /* that the handle slides along; 0 if it moves level */
    vector from; /* where the pointer was, on that axis or level */
} grip;

/* NULL if there is none. */
const volume *volume_of(const sward_scene *scene, uint32_t id);

/* An outline's lies on the ground, as do its points. */
vector volume_middle(const sward_scene *scene, const volume *volume);
vector outline_point(const sward_scene *scene, const volume *volume, const volume_frame *frame, size_t index);

/* False if the volume has no such handle. */
bool handle_place(const sward_scene *scene, const camera *camera, const volume *volume, uint32_t handle,
                  vector *place);

#endif
