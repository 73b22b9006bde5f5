/* The viewer's camera: it circles a pivot, which on foot is the head of a body. */
#ifndef SWARD_VIEWER_RIG_H
#define SWARD_VIEWER_RIG_H

#include "apps/viewer/window.h"
#include "sward/render.h"

typedef struct rig {
    bool walks;
    double pivot[3];
    double heading, pitch; /* radians: from +X toward +Z, and upward */
    double distance_m;
} rig;

rig rig_of(const sward_frame *frame);

/* Stepping down puts a body on the ground under the pivot, and fails if there is none. */
bool rig_set_walking(rig *rig, const sward_scene *scene, bool walks);

void rig_steer(rig *rig, const sward_scene *scene, const input *input, double elapsed_s);

/* Sets the frame's eye and target. The eye stays over terrains. */
void rig_aim(const rig *rig, const sward_scene *scene, sward_frame *frame);

void rig_feet(const rig *rig, double feet[3]);

#endif
