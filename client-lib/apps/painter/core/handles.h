/* The handles by which a volume or a mesh is dragged. */
#ifndef SWARD_PAINTER_HANDLES_H
#define SWARD_PAINTER_HANDLES_H

#include "apps/painter/core/camera.h"
#include "model/mesh.h"
#include "model/volume.h"

enum handle {
    HANDLE_MOVE,
    HANDLE_LIFT,
    HANDLE_TURN,
    HANDLE_SIZE, /* along a volume's own X; Y and Z follow. A path has the first, for its width, and a mesh
                    for all of it. */
    HANDLE_SLIDE = HANDLE_SIZE + 3, /* a mesh along the world's X; Z follows */
    HANDLE_POINT = HANDLE_SLIDE + 2 /* an outline's first; the others follow */
};

/* A volume or a mesh, as its handles see it. */
typedef struct movable {
    const volume *volume; /* NULL for a mesh */
    const char *name;
    double at[3], rotate_degrees[3], scale[3]; /* its settings */
    vector position;                           /* `at`, in the world */
    vector middle;                             /* an outline's lies on the ground, as do its points */
    volume_frame frame;                        /* a mesh's is the box around it */
} movable;

/* A handle that is held, and what it moves as that was then. */
typedef struct grip {
    uint32_t handle;
    movable held;
    volume volume; /* the settings that `held` points to */
    vector place;
    vector axis;   /* that the handle slides along; 0 if it moves level */
    vector from;   /* where the pointer was, on that axis or level */
    double growth; /* of a mesh that is being scaled; else 0 */
} grip;

/* NULL if there is none. */
const mesh *mesh_of(const sward_scene *scene, uint32_t id);

/* False if there is none, or it is of another kind. */
bool movable_of(const sward_scene *scene, sward_kind kind, uint32_t id, movable *movable);

vector outline_point(const sward_scene *scene, const volume *volume, const volume_frame *frame, size_t index);

/* Where the move handle is, about which it turns: the middle of a volume, and of the foot of a mesh. */
vector movable_hub(const movable *movable);

/* A mesh as it would be, so many times as large about its hub. */
movable movable_grown(const movable *mesh, double times);

/* False if it has no such handle. */
bool handle_place(const sward_scene *scene, const camera *camera, const movable *movable, uint32_t handle,
                  vector *place);

#endif
