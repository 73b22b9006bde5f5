#include "apps/viewer/rig.h"

#include "apps/viewer/props.h"
#include "sward/sector.h"

#include <math.h>

#define EYE_HEIGHT_M 1.6
#define HIGHEST_STEP_M 0.6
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

/* Whether a mesh that is too high to step onto is in the way of a stride. */
static bool is_barred(const rig *rig, const sward_scene *scene, double x_m, double z_m)
{
    static const double under_eyes_m[] = {0, EYE_HEIGHT_M - HIGHEST_STEP_M};
    sward_hit hit = {.size = sizeof hit};
    bool barred = false;
    for (int i = 0; i < 2 && (x_m != 0 || z_m != 0); i++)
        barred |= sward_scene_cast(scene, 0,
                                   (double[]){rig->pivot[0], rig->pivot[1] - under_eyes_m[i], rig->pivot[2]},
                                   (double[]){x_m, 0, z_m}, hypot(x_m, z_m) + BODY_RADIUS_M, &hit);
    return barred;
}

/* A body that meets a wall slides along it. */
static void walk(rig *rig, const sward_scene *scene, double x_m, double z_m)
{
    const double strides[][2] = {{x_m, z_m}, {x_m, 0}, {0, z_m}};
    for (int i = 0; i < 3; i++) {
        const double *stride = strides[i];
        if (!is_barred(rig, scene, stride[0], stride[1])) {
            step_to(rig, scene, rig->pivot[0] + stride[0], rig->pivot[2] + stride[1]);
            return;
        }
    }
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
        walk(rig, scene, x - rig->pivot[0], z - rig->pivot[2]);
        return;
    }
    /* The pivot keeps its height over a terrain. */
    double from, to;
    if (terrain_near(scene, rig->pivot[0], rig->pivot[1], rig->pivot[2], &from) &&
        terrain_near(scene, x, rig->pivot[1] + EYE_HEIGHT_M, z, &to) && (ahead_m != 0 || right_m != 0))
        rig->pivot[1] += to - from;
    rig->pivot[0] = x;
    rig->pivot[2] = z;
}

void rig_aim(const rig *rig, const sward_scene *scene, sward_frame *frame)
{
    const double forward[3] = {cos(rig->heading) * cos(rig->pitch), sin(rig->pitch),
                               sin(rig->heading) * cos(rig->pitch)};

    /* On foot, the eye comes in front of a wall that would hide the body. */
    sward_hit hit = {.size = sizeof hit};
    const bool is_walled = rig->walks && sward_scene_cast(scene, 0, rig->pivot,
                                                          (double[]){-forward[0], -forward[1], -forward[2]},
                                                          rig->distance_m, &hit);
    const double distance_m = is_walled ? fmax(NEAREST_M, hit.distance_m - BODY_RADIUS_M) : rig->distance_m;
    for (int i = 0; i < 3; i++) {
        frame->target[i] = rig->pivot[i];
        frame->eye[i] = rig->pivot[i] - forward[i] * distance_m;
    }
    double ground;
    if (terrain_near(scene, frame->eye[0], frame->eye[1], frame->eye[2], &ground))
        frame->eye[1] = fmax(frame->eye[1], ground + (rig->walks ? 0.9 : 0.2));
}

void rig_feet(const rig *rig, double feet[3])
{
    for (int i = 0; i < 3; i++)
        feet[i] = rig->pivot[i] - (i == 1 ? EYE_HEIGHT_M : 0);
}
