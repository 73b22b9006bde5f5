/* The camera, and the way between the screen and the world. */
#ifndef SWARD_PAINTER_CAMERA_H
#define SWARD_PAINTER_CAMERA_H

#include "apps/painter/core/vector.h"
#include "sward/render.h"

#define CAMERA_FOV_DEGREES 45
#define CAMERA_NEAR_M 0.1
#define HEAD_HEIGHT_M 1.6

typedef enum camera_mode {
    CAMERA_FREE,
    CAMERA_MAP, /* straight down, without perspective */
    CAMERA_WALK /* the pivot is the head of a body */
} camera_mode;

typedef enum camera_gesture {
    GESTURE_ORBIT,
    GESTURE_LOOK,
    GESTURE_PAN,
    GESTURE_ZOOM
} camera_gesture;

typedef struct camera {
    camera_mode mode;
    vector pivot;
    double heading, pitch; /* radians: from +X toward +Z, and upward */
    double distance_m,
        other_distance_m; /* the second, of the map or the free camera while the other is in use */
    double width, height;
    bool mirrored;

    /* camera_aim finds these from the above. */
    vector eye, forward, right, up;
} camera;

camera camera_defaults(void);

/* Keeps the eye over the ground. */
void camera_aim(camera *camera, const sward_scene *scene);

/* `to_clip` is room for a matrix that the frame may point to. */
sward_frame camera_frame(const camera *camera, float to_clip[16]);

/* How many metres a pixel spans at the pivot. */
double camera_pixel_m(const camera *camera);

/* How far ahead of the eye a point is. A map has every point ahead. */
double camera_depth(const camera *camera, vector point);

/* For a point whose depth is positive. */
void camera_project(const camera *camera, vector point, double pixel[2]);

typedef struct ray {
    vector from, direction; /* of length 1 */
} ray;

ray camera_ray(const camera *camera, double x, double y);

/* False if the ray points away from that height, or all but level with it. */
bool ray_meets_level(ray ray, double y, vector *point);

typedef struct ground_hit {
    uint32_t surface; /* 0 for none */
    vector at;
} ground_hit;

ground_hit ray_meets_ground(ray ray, const sward_scene *scene);

/* The point, moved up or down onto the ground if there is any. */
vector draped(const sward_scene *scene, vector point);

#endif
