/* The camera, and the way between the screen and the world. */
#ifndef SWARD_PAINTER_CAMERA_H
#define SWARD_PAINTER_CAMERA_H

#include "apps/painter/core/ground.h"
#include "sward/render.h"

#define CAMERA_FOV_DEGREES 45
#define CAMERA_NEAR_M 0.1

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

/* Keeps the eye over the terrains, but lets it look at a mesh from any side. */
void camera_aim(camera *camera, const sward_scene *scene);

/* `to_clip` is room for a matrix that the frame may point to. */
sward_frame camera_frame(const camera *camera, float to_clip[16]);

/* How many metres a pixel spans at the pivot. */
double camera_pixel_m(const camera *camera);

/* How far ahead of the eye a point is. A map has every point ahead. */
double camera_depth(const camera *camera, vector point);

/* For a point whose depth is positive. */
void camera_project(const camera *camera, vector point, double pixel[2]);

bool camera_sees(const camera *camera, vector point);

ray camera_ray(const camera *camera, double x, double y);

/* The last stretch of the line of sight to a point. */
ray camera_ray_to(const camera *camera, vector point, double before_m);

#endif
