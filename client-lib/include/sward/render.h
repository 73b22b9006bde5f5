/* libsward-render: draws a scene with OpenGL ES 3 or WebGL 2, in the host's context and framebuffer.
 * Link libsward after it, or libsward-runtime in a game that needs no daemon.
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
 *     const sward_pass picture = sward_pass_defaults(SWARD_PASS_FORWARD);
 *     while (sward_link_poll(link, 0, &error) == SWARD_OK) {
 *         my_camera(frame.eye, frame.target, &frame.width, &frame.height);
 *         frame.time_s = my_clock();
 *         if (sward_renderer_begin(renderer, &frame, &error) != SWARD_OK ||
 *             sward_renderer_draw(renderer, &picture, &error) != SWARD_OK)
 *             break;
 *         my_swap_buffers();
 *     }
 *
 *     sward_link_close(link);
 *     sward_renderer_destroy(renderer);
 *     sward_replica_destroy(replica);
 *
 * A renderer belongs to its scene's thread and to one context, which must be current while it is created,
 * begins a frame, draws or is destroyed. The framebuffer needs a depth buffer of 24 bits. Edges are
 * anti-aliased if it is multisampled, which grass is much the better for.
 *
 * Every call gives back the GL state that it found. docs/engines.md lists that state, and shows an engine
 * that brings its own matrices, lights, shadow maps and ground.
 *
 * Matrices are column-major, and take positions that count from the frame's eye along the world's axes, so
 * that a level far from the origin draws as steadily as one at it. */
#ifndef SWARD_RENDER_H
#define SWARD_RENDER_H

#include "sward/looks.h"
#include "sward/stomp.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sward_renderer sward_renderer;

typedef struct sward_renderer_options {
    uint32_t size;           /* of this struct */
    int32_t shadow_map_size; /* of the sun's own maps: 0 for none, or 16 and up; 2048 by default */
    bool restores_state;     /* true by default; false saves the queries for a host that sets all it needs */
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

/* Whether the scene has changed since the last frame began. An editor need not draw while this is false, its
 * camera and clock stand still, and its stomps are at rest. */
SWARD_API bool sward_renderer_is_behind(const sward_renderer *renderer);

/* --- Frames --- */

typedef enum sward_light_type {
    SWARD_LIGHT_DIRECTIONAL = 0,
    SWARD_LIGHT_POINT = 1,
    SWARD_LIGHT_SPOT = 2
} sward_light_type;

#define SWARD_MOST_LIGHTS 16

typedef struct sward_light {
    uint32_t size; /* of this struct */
    sward_light_type type;
    float colour[3];    /* linear; 1 is as bright as the afternoon sun, for a point or spot at 1 m */
    double position[3]; /* of a point or spot, in the world */
    float direction[3]; /* that a directional or spot light shines in */
    float range_m;      /* where a point or spot has faded to nothing */
    float inner_degrees, outer_degrees; /* from a spot's axis to where it starts to fade, and has */

    /* NULL, or the matrix to this light's place in the frame's `shadow_map`. After division by w, x and y are
     * texture coordinates and z is depth, all in 0..1. */
    const float *to_shadow_map;
} sward_light;

/* White and shining down, at the origin, with a range of 10 m and a cone that fades from 20 to 30 degrees. */
SWARD_API sward_light sward_light_defaults(sward_light_type type);

typedef struct sward_frame {
    uint32_t size;         /* of this struct */
    int32_t width, height; /* of the camera's picture, in pixels */
    double eye[3];         /* in the world */

    /* +Y is up in the picture, or -Z when looking straight down. A left-handed level is mirrored. */
    double target[3];
    double fov_degrees;   /* from the bottom of the picture to its top */
    const float *to_clip; /* NULL, or an engine's own matrix, which replaces those two */

    double time_s; /* within 1e12; moves wind and clouds; equal frames of equal scenes give equal pictures */
    double detail; /* multiplies the distances at which grass thins and coarsens; may be INFINITY */

    /* These add to the level's sun, except that the first directional light takes its place. All have
     * the first's `size`. */
    const sward_light *lights;
    uint32_t light_count;
    uint32_t shadow_map; /* 0, or the host's 2D depth texture, with GL_COMPARE_REF_TO_TEXTURE */

    const sward_stomps *stomps; /* may be NULL; not to be updated or destroyed until the last pass is drawn */

    /* Enriched ground and its grass sway to a beat: one way on the even beats, and back on the odd. `beat`
     * counts them, with a fraction in between, and so is seconds x beats a minute / 60. */
    double beat;
    double beat_strength; /* from 0, the default, which costs nothing, to 1, which moves the ground by 8 cm */
} sward_frame;

/* 1280 x 720 and 45 degrees at detail 1, looking along -Z from 2 m above the origin. */
SWARD_API sward_frame sward_frame_defaults(void);

/* Brings the GPU's copies up to date, and settles the shape of every blade for all the frame's passes. While
 * the scene and the camera stay as they are, a frame allocates nothing and uploads no blades, heights, meshes
 * or maps. After a failure, the next call takes up what this one left. */
SWARD_API sward_status sward_renderer_begin(sward_renderer *renderer, const sward_frame *frame,
                                            sward_error *error);

/* The matrix of the camera of the last frame that began, for a host that draws things of its own in it. */
SWARD_API void sward_renderer_get_camera(const sward_renderer *renderer, float to_clip[16]);

/* --- Passes --- */

/* Each writes depth, and a colour that is either for showing or `raw`. */
typedef enum sward_pass_type {
    SWARD_PASS_FORWARD = 0, /* tone-mapped sRGB; raw, linear light */
    SWARD_PASS_SHADOW = 1,  /* 1 - depth, as a light sees it */
    SWARD_PASS_DEPTH = 2,   /* 1 - log2(1 + metres from the eye) / 12; raw, the metres */
    SWARD_PASS_NORMALS = 3, /* in the world, turned to the eye, as normal / 2 + 1/2; raw, the normal */

    /* Raw, red and green are how far the point has moved right and up since the frame before, in widths and
     * heights of the picture. For showing, that is 1/2 + 3 x the signed root of raw, with a blue of 1/2. */
    SWARD_PASS_MOTION = 4
} sward_pass_type;

enum sward_part {
    SWARD_PART_GRASS = 1,
    SWARD_PART_GROUND = 2, /* of terrains */
    SWARD_PART_SKY = 4,    /* in the forward pass, wherever depth is still 1 */
    SWARD_PART_MESHES = 8  /* of sectors */
};

typedef struct sward_pass {
    uint32_t size; /* of this struct */
    sward_pass_type type;
    uint32_t parts; /* a sum of sward_parts */
    bool raw;       /* for a floating-point target */

    /* If true, the pass takes the frame's width and height from the framebuffer's origin, and clears them to
     * black and depth 1. If false, it draws into the host's viewport and scissor, among what is there. */
    bool fills_frame;

    /* For the shadow pass: a light's matrix, or NULL for the sun's view of what is near the eye. */
    const float *to_clip;
} sward_pass;

/* For showing, filling the frame, and with every part; the shadow pass has only grass and meshes. */
SWARD_API sward_pass sward_pass_defaults(sward_pass_type type);

/* Draws one pass of the frame that last began, into the bound framebuffer. Passes may come in any order, and
 * any number of times. A blade has the same shape in all of them. */
SWARD_API sward_status sward_renderer_draw(sward_renderer *renderer, const sward_pass *pass,
                                           sward_error *error);

#define SWARD_DETAIL_LEVELS 4

/* Of the last pass. What the forward pass drew into the sun's own maps is not counted. */
typedef struct sward_render_counters {
    uint32_t size; /* set this to the size of the struct */
    uint64_t chunks_considered, chunks_drawn;
    uint64_t blades_considered, blades_drawn;
    uint64_t blades_at_level[SWARD_DETAIL_LEVELS]; /* of those drawn; finest first */
    uint64_t triangles_drawn, draw_calls;
    uint64_t bytes_uploaded; /* of blades, heights, maps and meshes, when its frame began */
} sward_render_counters;

SWARD_API void sward_renderer_get_counters(const sward_renderer *renderer, sward_render_counters *counters);

/* How far from the eye frames of this `detail` draw more than a quarter of any chunk: the `whole_radius_m` of
 * a view that brings all that they draw. */
SWARD_API double sward_render_whole_radius(const sward_scene *scene, double detail);

/* For engines with a renderer of their own: the text of "deform.glsl" or "stomp_map.glsl", which need nothing
 * else and are what this library itself draws with. NULL for any other name. */
SWARD_API const char *sward_shader_source(const char *name);

#ifdef __cplusplus
}
#endif

#endif
