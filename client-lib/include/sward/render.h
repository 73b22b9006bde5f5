/* libsward-render: draws a scene with OpenGL ES 3 or WebGL 2, into the host's own framebuffer.
 *
 *     static void on_event(void *user, const sward_scene *scene, const sward_event *event)
 *     {
 *         sward_renderer_note(*(sward_renderer **)user, event);
 *     }
 *
 *     sward_error error;
 *     sward_replica *replica;
 *     sward_renderer *renderer;
 *     sward_replica_options listening = sward_replica_defaults();
 *     listening.on_event = on_event;
 *     listening.user = &renderer;
 *     sward_renderer_options options = sward_renderer_defaults();
 *     if (sward_replica_create(&listening, &replica, &error) != SWARD_OK ||
 *         sward_renderer_create(sward_replica_scene(replica), &options, &renderer, &error) != SWARD_OK)
 *         return complain(error.message);
 *
 *     sward_link *link = my_open_and_subscribe(replica); // as in sward/sward.h
 *
 *     sward_frame frame = sward_frame_defaults();
 *     while (sward_link_poll(link, 0, &error) == SWARD_OK) {
 *         my_camera(frame.eye, frame.target, &frame.width, &frame.height);
 *         frame.time_s = my_clock();
 *         if (sward_renderer_draw(renderer, &frame, &error) != SWARD_OK)
 *             break;
 *         my_swap_buffers();
 *     }
 *
 *     sward_link_close(link);
 *     sward_renderer_destroy(renderer);
 *     sward_replica_destroy(replica);
 *
 * A renderer belongs to its scene's thread and to one context, which must be current while it is created,
 * draws or is destroyed.
 *
 * The framebuffer needs a depth buffer of 24 bits. Colours are written tone-mapped and in sRGB, so it must
 * not encode them again. Edges are anti-aliased if it is multisampled, which grass is much the better for.
 *
 * Creating and drawing leave the framebuffer bindings as they were. They may change any of these, and do not
 * depend on how they find them: the viewport, program and vertex array; buffer bindings, with uniform buffers
 * 0 to 2; textures and samplers of units 0 to 9; unpacking; clear values and write masks; and the switches
 * for depth, stencil, scissor, blending, culling, dithering and polygon offset. */
#ifndef SWARD_RENDER_H
#define SWARD_RENDER_H

#include "sward/looks.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sward_renderer sward_renderer;

typedef struct sward_renderer_options {
    uint32_t size;           /* of this struct */
    int32_t shadow_map_size; /* texels along a side, from 16 to what the context allows; 2048 by default */
} sward_renderer_options;

SWARD_API sward_renderer_options sward_renderer_defaults(void);

/* The scene must outlive the renderer, and may hold anything already. */
SWARD_API sward_status sward_renderer_create(const sward_scene *scene, const sward_renderer_options *options,
                                             sward_renderer **renderer, sward_error *error);

/* Accepts NULL. */
SWARD_API void sward_renderer_destroy(sward_renderer *renderer);

/* Pass every event of the scene. This only notes what changed, and needs no context: the next frame uploads
 * it, once, however many events told of it. */
SWARD_API void sward_renderer_note(sward_renderer *renderer, const sward_event *event);

/* --- Drawing --- */

/* A blade has the same shape in every pass. */
typedef enum sward_pass {
    SWARD_PASS_FORWARD = 0, /* the lit picture */
    SWARD_PASS_SHADOW = 1,  /* the plants near the eye as the sun sees them, on black; nearer is lighter */
    SWARD_PASS_DEPTH = 2,   /* grey is 1 - log2(1 + metres from the eye) / 12; the sky is black */
    SWARD_PASS_NORMALS = 3  /* in the world, turned to the eye, as normal / 2 + 1/2; the sky is black */
} sward_pass;

typedef struct sward_frame {
    uint32_t size; /* of this struct */
    sward_pass pass;
    int32_t width, height;    /* the pixels to fill, from the framebuffer's origin */
    double eye[3], target[3]; /* in the world; +Y is up in the picture, or -Z when looking straight down */
    double fov_degrees;       /* from the bottom of the picture to its top */
    double time_s;            /* moves the wind; equal frames of equal scenes give equal pictures */
} sward_frame;

/* The forward pass at 1280 x 720 and 45 degrees, looking along -Z from 2 m above the origin. */
SWARD_API sward_frame sward_frame_defaults(void);

/* Brings the GPU's copies up to date, and draws over all of the frame's pixels and their depth. While the
 * scene and the camera stay as they are, it allocates and uploads nothing. After a failure, the next call
 * takes up what this one left. */
SWARD_API sward_status sward_renderer_draw(sward_renderer *renderer, const sward_frame *frame,
                                           sward_error *error);

/* Of the last frame. What was drawn only for its shadow is not counted. */
typedef struct sward_render_counters {
    uint32_t size; /* set this to the size of the struct */
    uint64_t chunks_considered, chunks_drawn;
    uint64_t blades_considered, blades_drawn;
    uint64_t triangles_drawn;
    uint64_t bytes_uploaded; /* of blades, heights, maps and meshes */
} sward_render_counters;

SWARD_API void sward_renderer_get_counters(const sward_renderer *renderer, sward_render_counters *counters);

#ifdef __cplusplus
}
#endif

#endif
