/* The public calls, and the order of a frame. */
#include "sward/render.h"

#include "render/grass.h"
#include "render/ground.h"
#include "render/noise.h"
#include "render/settings.h"
#include "render/sun.h"

#include <stdlib.h>
#include <string.h>

/* The Frame block of shaders/blocks.glsl. */
typedef struct frame_block {
    mat4 to_shadow[CASCADE_COUNT];
    float eye[3], flutter_phase;
    float sun_direction[3], haze_per_m;
    float sun_light[3], daylight;
    float shadow_texel_m[CASCADE_COUNT], unused[2];
} frame_block;

struct sward_renderer {
    uploader uploader;
    bool settings_stale;
    bool event_lost; /* for want of memory */

    bool left_handed;
    float haze_per_m;
    sun sun;
    lands lands;
    plants plants;
    gpu_runs runs;

    programs programs;
    ground_grid grid;
    GLuint noise, block;
    grass_plan plan;
    sward_render_counters counters;
};

/* Copies as much of a struct that begins with its size as both sides know, and leaves that size alone. */
static void copy_known(void *to, const void *from, uint32_t their_size, size_t own_size)
{
    const size_t size = their_size < own_size ? their_size : own_size;
    if (size > sizeof their_size)
        memcpy((char *)to + sizeof their_size, (const char *)from + sizeof their_size,
               size - sizeof their_size);
}

static GLuint draw_framebuffer(void)
{
    GLint framebuffer = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &framebuffer);
    return (GLuint)framebuffer;
}

sward_renderer_options sward_renderer_defaults(void)
{
    return (sward_renderer_options){.size = sizeof(sward_renderer_options), .shadow_map_size = 2048};
}

sward_frame sward_frame_defaults(void)
{
    return (sward_frame){.size = sizeof(sward_frame),
                         .width = 1280,
                         .height = 720,
                         .eye = {0, 2, 0},
                         .target = {0, 2, -1},
                         .fov_degrees = 45};
}

void sward_renderer_note(sward_renderer *renderer, const sward_event *event)
{
    if (event->type == SWARD_EVENT_SETTINGS)
        renderer->settings_stale = true;
    else if (event->type == SWARD_EVENT_TEXELS)
        lands_note_texels(&renderer->lands, event);
    else if (event->type == SWARD_EVENT_BLADES && !gpu_runs_note(&renderer->runs, event))
        renderer->event_lost = true;
}

static void note_replayed(void *renderer, const sward_scene *scene, const sward_event *event)
{
    (void)scene;
    sward_renderer_note(renderer, event);
}

static sward_status make_fixtures(sward_renderer *renderer, const sward_renderer_options *options,
                                  sward_error *error)
{
    gpu_claim_state();
    ground_grid_init(&renderer->grid);
    TRY(noise_texture_make(&renderer->noise, &renderer->uploader, error));
    return sun_init(&renderer->sun, options->shadow_map_size, error);
}

sward_status sward_renderer_create(const sward_scene *scene, const sward_renderer_options *options,
                                   sward_renderer **renderer, sward_error *error)
{
    *renderer = NULL;
    sward_renderer_options known = sward_renderer_defaults();
    copy_known(&known, options, options->size, sizeof known);
    if (epoxy_gl_version() < 30)
        return failure(error, SWARD_UNSUPPORTED, "drawing needs a current context of OpenGL ES 3");

    sward_renderer *made = calloc(1, sizeof *made);
    if (!made)
        return out_of_memory(error);
    made->uploader.scene = scene;
    gpu_runs_init(&made->runs);

    const GLuint host_framebuffer = draw_framebuffer();
    const sward_status status = make_fixtures(made, &known, error);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, host_framebuffer);
    if (status != SWARD_OK) {
        sward_renderer_destroy(made);
        return status;
    }
    sward_scene_replay(scene, note_replayed, made);
    *renderer = made;
    return SWARD_OK;
}

void sward_renderer_destroy(sward_renderer *renderer)
{
    if (!renderer)
        return;
    grass_plan_free(&renderer->plan);
    glDeleteBuffers(1, &renderer->block);
    glDeleteTextures(1, &renderer->noise);
    ground_grid_free(&renderer->grid);
    programs_free(&renderer->programs);
    gpu_runs_free(&renderer->runs);
    plants_free(&renderer->plants);
    lands_free(&renderer->lands);
    sun_free(&renderer->sun);
    buffer_free(&renderer->uploader.staging);
    free(renderer);
}

static sward_status follow_scene(sward_renderer *renderer, sward_error *error)
{
    uploader *uploader = &renderer->uploader;
    if (renderer->event_lost) {
        renderer->event_lost = false;
        sward_scene_replay(uploader->scene, note_replayed, renderer);
    }
    TRY(gpu_runs_update(&renderer->runs, uploader, error));
    if (!renderer->settings_stale)
        return SWARD_OK;

    const settings level = level_settings(uploader->scene);
    const float fog_distance_m = setting_number(level, "fog-distance");
    renderer->haze_per_m = fog_distance_m > 0 ? 1 / fog_distance_m : 0;
    renderer->left_handed = setting_number(level, "left-handed") != 0;
    sun_review(&renderer->sun, uploader->scene);
    TRY(lands_review(&renderer->lands, uploader, error));
    TRY(plants_review(&renderer->plants, uploader, error));
    TRY(gpu_runs_review(&renderer->runs, uploader->scene, error));
    renderer->settings_stale = false;
    return SWARD_OK;
}

static void bind_frame(sward_renderer *renderer, const camera *camera, double time_s)
{
    sun *sun = &renderer->sun;
    /* Shaders take whole multiples of the phase, so it can wrap. */
    frame_block block = {.eye = {(float)camera->eye[0], (float)camera->eye[1], (float)camera->eye[2]},
                         .flutter_phase = (float)fmod(time_s / 8, 2 * M_PI),
                         .haze_per_m = renderer->haze_per_m,
                         .daylight = sun->daylight};
    glm_vec3_copy(sun->direction, block.sun_direction);
    glm_vec3_copy(sun->light, block.sun_light);
    for (cascade cascade = 0; cascade < CASCADE_COUNT; cascade++) {
        view view = sun_view(sun, cascade, camera, SHADING_NONE);
        glm_mat4_copy(view.to_clip, block.to_shadow[cascade]);
        block.shadow_texel_m[cascade] = sun_texel_m(sun, cascade);
    }
    block_write(&renderer->block, &block, sizeof block);

    /* A block must have a buffer even in a program that does not read it. */
    for (GLuint binding = 0; binding < BLOCK_COUNT; binding++)
        glBindBufferBase(GL_UNIFORM_BUFFER, binding, renderer->block);
    texture_bind(UNIT_NOISE, renderer->noise);
    texture_bind(UNIT_PALETTE, renderer->plants.palette);
}

static sward_status draw_shadow_maps(sward_renderer *renderer, const camera *camera, sward_error *error)
{
    const sun *sun = &renderer->sun;
    texture_bind(UNIT_SHADOWS, 0);
    glViewport(0, 0, sun->map_size, sun->map_size);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(2, 4);
    for (cascade cascade = 0; cascade < CASCADE_COUNT; cascade++) {
        drawing drawing = {&renderer->programs, camera, .view = sun_view(sun, cascade, camera, SHADING_NONE)};
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, sun->framebuffers[cascade]);
        glClear(GL_DEPTH_BUFFER_BIT);
        TRY(cascade == CASCADE_NEAR ? grass_draw(&renderer->plan, &drawing, error)
                                    : ground_draw(&renderer->grid, &renderer->lands, &drawing, error));
    }
    glDisable(GL_POLYGON_OFFSET_FILL);
    texture_bind(UNIT_SHADOWS, sun->maps);
    return SWARD_OK;
}

static sward_status draw_picture(sward_renderer *renderer, const sward_frame *frame, camera *camera,
                                 sward_error *error)
{
    static const shading shadings[] = {[SWARD_PASS_FORWARD] = SHADING_LIT,
                                       [SWARD_PASS_DEPTH] = SHADING_DISTANCE,
                                       [SWARD_PASS_NORMALS] = SHADING_NORMALS};
    drawing drawing = {&renderer->programs, camera,
                       .view = frame->pass == SWARD_PASS_SHADOW
                                   ? sun_view(&renderer->sun, CASCADE_NEAR, camera, SHADING_SUN_DEPTH)
                                   : view_through(camera->to_clip, shadings[frame->pass])};
    glViewport(0, 0, frame->width, frame->height);
    glScissor(0, 0, frame->width, frame->height);
    glEnable(GL_SCISSOR_TEST);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);

    /* The costlier a pixel is, the later it comes, when more of it is hidden. */
    TRY(grass_draw(&renderer->plan, &drawing, error));
    if (frame->pass != SWARD_PASS_SHADOW)
        TRY(ground_draw(&renderer->grid, &renderer->lands, &drawing, error));
    if (frame->pass == SWARD_PASS_FORWARD) {
        TRY(drawing_use(&drawing, SUBJECT_SKY, 0, error));
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    renderer->counters = drawing.counters;
    renderer->counters.bytes_uploaded = renderer->uploader.bytes;
    return SWARD_OK;
}

static sward_status prepare(sward_renderer *renderer, const sward_frame *frame, camera *camera,
                            sward_error *error)
{
    if ((unsigned)frame->pass > SWARD_PASS_NORMALS)
        return failure(error, SWARD_UNSUPPORTED, "this library has no pass %d", (int)frame->pass);
    if (!isfinite(frame->time_s))
        return failure(error, SWARD_INVALID, "a frame's time must be finite");
    gpu_claim_state();
    renderer->uploader.bytes = 0;
    TRY(follow_scene(renderer, error));
    TRY(camera_of(frame, renderer->left_handed, camera, error));
    TRY(lands_update(&renderer->lands, &renderer->uploader, camera, frame->time_s, error));
    TRY(grass_plan_make(&renderer->plan, &renderer->runs, &renderer->lands, &renderer->plants, camera,
                        error));
    bind_frame(renderer, camera, frame->time_s);
    return frame->pass == SWARD_PASS_FORWARD ? draw_shadow_maps(renderer, camera, error) : SWARD_OK;
}

sward_status sward_renderer_draw(sward_renderer *renderer, const sward_frame *frame, sward_error *error)
{
    sward_frame known = sward_frame_defaults();
    copy_known(&known, frame, frame->size, sizeof known);
    const GLuint host_framebuffer = draw_framebuffer();
    camera camera;
    const sward_status status = prepare(renderer, &known, &camera, error);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, host_framebuffer);
    return status == SWARD_OK ? draw_picture(renderer, &known, &camera, error) : status;
}

void sward_renderer_get_counters(const sward_renderer *renderer, sward_render_counters *counters)
{
    copy_known(counters, &renderer->counters, counters->size, sizeof *counters);
}
