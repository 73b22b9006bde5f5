#include "apps/viewer/rig.h"

#include "apps/viewer/props.h"

#include <math.h>

#define EYE_HEIGHT_M 1.6
#define WALKING_M_PER_S 2.2
#define HURRYING 3

#define RADIANS_PER_DRAG 2.4
#define STEEPEST 1.55
#define ZOOM_PER_NOTCH 0.85
#define NEAREST_M 0.05
#define FURTHEST_M 20000

rig rig_of(const sward_frame *frame)
{
    const double *eye = frame->eye, *target = frame->target;
    const double x = target[0] - eye[0], y = target[1] - eye[1], z = target[2] - eye[2];
    return (rig){.pivot = {target[0], target[1], target[2]},
                 .heading = x == 0 && z == 0 ? -M_PI / 2 : atan2(z, x),
                 .pitch = atan2(y, hypot(x, z)),
                 .distance_m = hypot(hypot(x, y), z)};
}

static bool step_to(rig *rig, const sward_scene *scene, double x, double z)
{
    double ground;
    if (!ground_near(scene, x, rig->pivot[1], z, &ground))
        return false;
    rig->pivot[0] = x;
    rig->pivot[1] = ground + EYE_HEIGHT_M;
    rig->pivot[2] = z;
    return true;
}

bool rig_set_walking(rig *rig, const sward_scene *scene, bool walks)
{
    if (walks && !step_to(rig, scene, rig->pivot[0], rig->pivot[2]))
        return false;
    rig->walks = walks;
    rig->distance_m = walks ? 5.5 : 14;
    rig->pitch = walks ? -0.24 : -0.45;
    return true;
}

void rig_steer(rig *rig, const sward_scene *scene, const input *input, double elapsed_s)
{
    double left_handed[3] = {0};
    sward_scene_setting(scene, SWARD_KIND_LEVEL, 1, "left-handed", left_handed);
    const double mirror = left_handed[0] != 0 ? -1 : 1;
    rig->heading += mirror * RADIANS_PER_DRAG * input->turn[0];
    rig->pitch = fmax(-STEEPEST, fmin(rig->pitch - RADIANS_PER_DRAG * input->turn[1], STEEPEST));
    rig->distance_m = fmax(NEAREST_M, fmin(rig->distance_m * pow(ZOOM_PER_NOTCH, input->wheel), FURTHEST_M));

    const double pace = rig->walks ? WALKING_M_PER_S : fmax(WALKING_M_PER_S, rig->distance_m);
    const double stride_m =
        pace * elapsed_s * (input->hurries ? HURRYING : 1) / fmax(1, hypot(input->ahead, input->rightward));
    const double pan_m = rig->walks ? 0 : rig->distance_m;
    const double ahead_m = stride_m * input->ahead + pan_m * input->pan[1];
    const double right_m = mirror * (stride_m * input->rightward - pan_m * input->pan[0]);
    const double x = rig->pivot[0] + ahead_m * cos(rig->heading) - right_m * sin(rig->heading);
    const double z = rig->pivot[2] + ahead_m * sin(rig->heading) + right_m * cos(rig->heading);
    if (rig->walks) {
        step_to(rig, scene, x, z);
        return;
    }
    /* The pivot keeps its height over the ground. */
    double from, to;
    if (ground_near(scene, rig->pivot[0], rig->pivot[1], rig->pivot[2], &from) &&
        ground_near(scene, x, rig->pivot[1] + EYE_HEIGHT_M, z, &to) && (ahead_m != 0 || right_m != 0))
        rig->pivot[1] += to - from;
    rig->pivot[0] = x;
    rig->pivot[2] = z;
}

void rig_aim(const rig *rig, const sward_scene *scene, sward_frame *frame)
{
    const double forward[3] = {cos(rig->heading) * cos(rig->pitch), sin(rig->pitch),
                               sin(rig->heading) * cos(rig->pitch)};
    for (int i = 0; i < 3; i++) {
        frame->target[i] = rig->pivot[i];
        frame->eye[i] = rig->pivot[i] - forward[i] * rig->distance_m;
    }
    double ground;
    if (ground_near(scene, frame->eye[0], frame->eye[1], frame->eye[2], &ground))
        frame->eye[1] = fmax(frame->eye[1], ground + (rig->walks ? 0.9 : 0.2));
}

void rig_feet(const rig *rig, double feet[3])
{
    for (int i = 0; i < 3; i++)
        feet[i] = rig->pivot[i] - (i == 1 ? EYE_HEIGHT_M : 0);
}
