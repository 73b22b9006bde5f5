#include "render/renderer.h"

#include "base/sized.h"
#include "render/guest.h"
#include "render/noise.h"
#include "render/settings.h"

#include <stdlib.h>
#include <string.h>

/* At this, a metre of detail-distance reaches further than any blade is drawn. */
#define MOST_DETAIL 1e4

/* Over 30,000 years, and still exact to a fraction of a frame. */
#define LATEST_S 1e12

#define CLOUD_PACE_M_PER_S 4

/* The Frame block of shaders/blocks.glsl. */
typedef struct frame_block {
    mat4 to_shadow[CASCADE_COUNT];
    float eye[3], detail;
    float sun_direction[3], haze_per_m;
    float sun_light[3], daylight;
    float shadow_texel_m[CASCADE_COUNT];
    float flutter_phases[2], clouds, cloud_drift_m;
    float beat_phases[2], beat_strengths[2];
} frame_block;

sward_renderer_options sward_renderer_defaults(void)
{
    return (sward_renderer_options){
        .size = sizeof(sward_renderer_options), .shadow_map_size = 2048, .restores_state = true};
}

sward_frame sward_frame_defaults(void)
{
    return (sward_frame){.size = sizeof(sward_frame),
                         .width = 1280,
                         .height = 720,
                         .eye = {0, 2, 0},
                         .target = {0, 2, -1},
                         .fov_degrees = 45,
                         .detail = 1};
}

void sward_renderer_note(sward_renderer *renderer, const sward_event *event)
{
    const bool is_review = event->type == SWARD_EVENT_SETTINGS || event->type == SWARD_EVENT_MESH;
    if (is_review)
        renderer->settings_stale = true;
    else if (event->type == SWARD_EVENT_TEXELS)
        lands_note_texels(&renderer->lands, event);
    else if (event->type == SWARD_EVENT_BLADES && !gpu_runs_note(&renderer->runs, event))
        renderer->event_lost = true;
    renderer->is_behind |=
        is_review || event->type == SWARD_EVENT_TEXELS || event->type == SWARD_EVENT_BLADES;
}

bool sward_renderer_is_behind(const sward_renderer *renderer)
{
    return renderer->is_behind;
}

static void note_replayed(void *renderer, const sward_scene *scene, const sward_event *event)
{
    (void)scene;
    sward_renderer_note(renderer, event);
}

static sward_status make_fixtures(sward_renderer *renderer, const sward_renderer_options *options,
                                  sward_error *error)
{
    ground_grid_init(&renderer->grid);
    TRY(noise_texture_make(&renderer->noise, &renderer->uploader, error));
    return sun_init(&renderer->sun, options->shadow_map_size, error);
}

sward_status sward_renderer_create(const sward_scene *scene, const sward_renderer_options *options,
                                   sward_renderer **renderer, sward_error *error)
{
    *renderer = NULL;
    sward_renderer_options known = sward_renderer_defaults();
    if (!take_sized(&known, options))
        return failure(error, SWARD_INVALID, "the options must start from sward_renderer_defaults");
    TRY(gpu_check_context(error));

    sward_renderer *made = calloc(1, sizeof *made);
    if (!made)
        return out_of_memory(error);
    made->uploader.scene = scene;
    made->restores_state = known.restores_state;
    gpu_runs_init(&made->runs);

    guest guest;
    guest_arrive(&guest, known.restores_state);
    const sward_status status = make_fixtures(made, &known, error);
    guest_leave(&guest);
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
    glDeleteBuffers(2, (GLuint[]){renderer->frame_block, renderer->view_block});
    glDeleteTextures(1, &renderer->noise);
    ground_grid_free(&renderer->grid);
    programs_free(&renderer->programs);
    batches_free(&renderer->batches);
    gpu_runs_free(&renderer->runs);
    plants_free(&renderer->plants);
    meshes_free(&renderer->meshes);
    lands_free(&renderer->lands);
    lights_free(&renderer->lights);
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
    if (renderer->settings_stale) {
        TRY(lands_review(&renderer->lands, uploader, error));
        meshes *meshes = &renderer->meshes;
        TRY(meshes_review(meshes, &renderer->lands, uploader, error));
        TRY(sun_cover_meshes(&renderer->sun, meshes->count ? meshes->low : NULL, meshes->high, error));
        TRY(plants_review(&renderer->plants, uploader, error));
        TRY(gpu_runs_review(&renderer->runs, uploader->scene, error));
    }
    TRY(batches_review(&renderer->batches, &renderer->runs, &renderer->lands, uploader->scene,
                       renderer->settings_stale, error));
    renderer->settings_stale = false;
    return SWARD_OK;
}

static void write_frame_block(sward_renderer *renderer, float detail)
{
    const settings level = level_settings(renderer->uploader.scene);
    const camera *camera = &renderer->now.camera;
    sun *sun = &renderer->sun;
    /* Shaders take whole multiples of a phase, so it can wrap. */
    frame_block block = {.eye = {(float)camera->eye[0], (float)camera->eye[1], (float)camera->eye[2]},
                         .detail = detail,
                         .haze_per_m = 1 / setting_or(level, "fog-distance", INFINITY),
                         .daylight = sun->daylight,
                         .flutter_phases = {(float)fmod(renderer->now.time_s / 8, 2 * M_PI),
                                            (float)fmod(renderer->before.time_s / 8, 2 * M_PI)},
                         .clouds = setting_number(level, "clouds"),
                         .cloud_drift_m =
                             (float)fmod(CLOUD_PACE_M_PER_S * renderer->now.time_s, 10 * CLOUD_PERIOD_M)};
    glm_vec3_copy(sun->direction, block.sun_direction);
    glm_vec3_copy(sun->light, block.sun_light);
    for (cascade cascade = 0; cascade < CASCADE_COUNT; cascade++) {
        if (sun->radii_m[cascade] == 0)
            continue;
        view view = sun_view(sun, cascade, camera);
        glm_mat4_copy(view.to_clip, block.to_shadow[cascade]);
        block.shadow_texel_m[cascade] = sun_texel_m(sun, cascade);
    }
    for (int i = 0; i < 2; i++) {
        const moment *moment = i == 0 ? &renderer->now : &renderer->before;
        block.beat_phases[i] = (float)(M_PI * fmod(moment->beat, 2));
        block.beat_strengths[i] = (float)moment->beat_strength;
    }
    block_write(&renderer->frame_block, &block, sizeof block);
}

static sward_status check_frame(const sward_frame *frame, sward_error *error)
{
    if (!(fabs(frame->time_s) <= LATEST_S))
        return failure(error, SWARD_INVALID, "a frame's time must be within %g s of 0, not %g", LATEST_S,
                       frame->time_s);
    if (!(frame->detail > 0))
        return failure(error, SWARD_INVALID, "a frame's detail must be over 0, not %g", frame->detail);
    if (!isfinite(frame->beat))
        return failure(error, SWARD_INVALID, "a frame's beat must be a finite number, not %g", frame->beat);
    if (!(frame->beat_strength >= 0 && frame->beat_strength <= 1))
        return failure(error, SWARD_INVALID, "a frame's beat_strength is from 0 to 1, not %g",
                       frame->beat_strength);
    return SWARD_OK;
}

static sward_status begin(sward_renderer *renderer, const sward_frame *frame, bool follows_a_frame,
                          sward_error *error)
{
    const sward_scene *scene = renderer->uploader.scene;
    TRY(check_frame(frame, error));
    moment now = {.time_s = frame->time_s, .beat = frame->beat, .beat_strength = frame->beat_strength};
    TRY(camera_of(frame, setting_number(level_settings(scene), "left-handed") != 0, &now.camera, error));
    TRY(lights_update(&renderer->lights, frame, error));
    sun_review(&renderer->sun, scene, renderer->lights.has_sun ? &renderer->lights.sun : NULL);

    renderer->before = follows_a_frame ? renderer->now : now;
    renderer->now = now;
    renderer->width = frame->width;
    renderer->height = frame->height;
    renderer->uploader.bytes = 0;
    TRY(follow_scene(renderer, error));
    const bool has_beat = now.beat_strength > 0 || renderer->before.beat_strength > 0;
    TRY(lands_update(&renderer->lands, &renderer->uploader, frame, renderer->before.time_s, has_beat, error));
    TRY(meshes_update(&renderer->meshes, &renderer->uploader, error));
    const planning planning = {&renderer->uploader, &renderer->batches,
                               &renderer->lands,    &renderer->meshes,
                               &renderer->plants,   &renderer->now.camera,
                               frame->stomps,       (float)fmin(frame->detail, MOST_DETAIL)};
    write_frame_block(renderer, planning.detail);
    return grass_plan_make(&renderer->plan, &planning, error);
}

sward_status sward_renderer_begin(sward_renderer *renderer, const sward_frame *frame, sward_error *error)
{
    sward_frame known = sward_frame_defaults();
    if (!take_sized(&known, frame))
        return failure(error, SWARD_INVALID, "a frame must start from sward_frame_defaults");
    guest guest;
    guest_arrive(&guest, renderer->restores_state);
    const sward_status status = begin(renderer, &known, renderer->has_begun, error);
    guest_leave(&guest);
    renderer->has_begun = status == SWARD_OK;
    renderer->has_shadows = false;
    renderer->is_behind = status != SWARD_OK;
    return status;
}

void sward_renderer_get_camera(const sward_renderer *renderer, float to_clip[16])
{
    memcpy(to_clip, renderer->now.camera.to_clip, sizeof(mat4));
}

void sward_renderer_get_counters(const sward_renderer *renderer, sward_render_counters *counters)
{
    sward_render_counters known = renderer->counters;
    known.bytes_uploaded = renderer->uploader.bytes;
    copy_sized(counters, counters->size, &known, sizeof known);
}
