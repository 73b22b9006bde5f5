/* Frames, and the part of the level that they need. */
#include "apps/painter/core/chart.h"
#include "apps/painter/core/painter.h"
#include "model/layout.h"

#include <math.h>
#include <string.h>

/* Ground further away than this is lost in all but the thinnest haze. */
#define GROUND_RADIUS_M 16000

/* Enough to find the camera a place. */
#define FIRST_GROUND_RADIUS_M 64

/* A view is renewed when the eye has gone this far, and reaches this much further than it must. */
#define ROAMING_M 8

/* A bake's chunks are all whole, so fewer of them are kept than of a live level's. */
#define BAKE_RADIUS_M 120

void painter_gain_context(painter *painter, bool shadows)
{
    painter->has_context = painter->stirred = true;
    painter->shadows = shadows;
}

/* It is made once the blades have been asked for, while the daemon places them. */
static sward_status need_renderer(painter *painter, sward_error *error)
{
    if (painter->renderer || !painter->has_context)
        return SWARD_OK;
    sward_renderer_options options = sward_renderer_defaults();
    options.restores_state = false;
    options.shadow_map_size = painter->shadows ? options.shadow_map_size : 0;
    const sward_status status = sward_renderer_create(painter->scene, &options, &painter->renderer, error);
    painter->has_context = status == SWARD_OK;
    return status;
}

void painter_lose_context(painter *painter)
{
    sward_stomps_destroy(painter->walkers.stomps);
    sward_renderer_destroy(painter->renderer);
    painter->walkers.stomps = NULL;
    painter->renderer = NULL;
    painter->has_context = false;
    still_drop_renderer(painter->bake);
    still_drop_renderer(painter->sample);
    tint_forget(&painter->tint);
}

void painter_set_looks(painter *painter, grass_preview preview, int tinted_channel, double beats_per_minute)
{
    painter->stirred |= preview != painter->preview || tinted_channel != painter->tint.channel ||
                        beats_per_minute != painter->beats_per_minute;
    painter->beats_per_minute = beats_per_minute;
    painter->preview = preview;
    tint_set_channel(&painter->tint, tinted_channel);
}

bool painter_load_bake(painter *painter)
{
    sward_error error;
    still_destroy(painter->bake);
    painter->bake = NULL;
    painter->stirred = true;
    const sward_status status = still_create(buffer_span(&painter->bytes), &painter->bake, &error);
    buffer_free(&painter->bytes);
    return painter_check(painter, status, &error);
}

/* NULL unless that is what the picture is of. */
static still *shown_bake(const painter *painter)
{
    return painter->preview == PREVIEW_BAKE && painter->camera.mode != CAMERA_MAP ? painter->bake : NULL;
}

static double longest_draw_distance_m(const level *level)
{
    double longest_m = 0;
    for (size_t i = 0; i < level_count(level, ENTITY_SURFACE); i++)
        longest_m = fmax(longest_m, level_surface_at(level, i)->draw_distance_m);
    return longest_m;
}

static sward_status follow_camera(painter *painter, double detail, sward_error *error)
{
    const vector eye = painter->camera.eye;
    /* Thinning saves little on far chunks, so low detail does without them. */
    const double reach_m = longest_draw_distance_m(painter->scene->level) * fmin(1, 2.5 * detail) + ROAMING_M;
    sward_view view =
        sward_view_around(eye.x, eye.z, painter->arrived && painter->preview == PREVIEW_LIVE ? reach_m : -1);
    view.ground_radius_m = painter->arrived ? GROUND_RADIUS_M : FIRST_GROUND_RADIUS_M;
    view.whole_radius_m = sward_render_whole_radius(painter->scene, detail) + ROAMING_M;
    const sward_view *last = &painter->view;
    if (!painter->framed ||
        (view.blades_radius_m == last->blades_radius_m && view.ground_radius_m == last->ground_radius_m &&
         view.whole_radius_m == last->whole_radius_m &&
         hypot(view.x - last->x, view.z - last->z) < ROAMING_M))
        return SWARD_OK;
    painter->view = view;
    return sward_replica_subscribe(painter->replica, &view, error);
}

void painter_subscribe(painter *painter, double detail)
{
    sward_error error;
    painter_check(painter, follow_camera(painter, detail, &error), &error);
}

bool painter_prepare(painter *painter)
{
    sward_error error;
    if (painter->arrived)
        painter_check(painter, need_renderer(painter, &error), &error);
    const bool stomping = walkers_gather(painter);
    const still *bake = shown_bake(painter);
    /* A frame before the camera has found its place would only delay the first good one. */
    return painter->renderer && painter->arrived &&
           (painter->stirred || stomping || (bake && bake->unfinished) ||
            sward_renderer_is_behind(painter->renderer));
}

bool painter_sees_grass(const painter *painter)
{
    const camera *camera = &painter->camera;
    const sward_scene *scene = painter->scene;
    for (table_entry *entry = table_next(&scene->chunks, NULL); entry;
         entry = table_next(&scene->chunks, entry)) {
        const chunk_id id = CONTAINER_OF(entry, held_chunk, entry)->id;
        const surface *surface = level_surface(scene->level, id.surface);
        if (!surface || id.number >= surface_chunk_count(surface))
            continue;
        const bounds box = surface_chunk_bounds(surface, id.number);
        const vector middle = {(box.low[0] + box.high[0]) / 2, camera->pivot.y,
                               (box.low[2] + box.high[2]) / 2};
        if (camera_sees(camera, draped(scene, middle)))
            return true;
    }
    return false;
}

/* The live renderer begins every frame, whatever is shown, so that it is never behind for long. */
static sward_status draw(painter *painter, sward_frame *frame, double elapsed_s, const sward_renderer **drawn,
                         sward_error *error)
{
    const camera *camera = &painter->camera;
    still *bake = shown_bake(painter);
    TRY(walkers_stomp(painter, elapsed_s, error));
    frame->stomps = painter->walkers.stomps;
    TRY(sward_renderer_begin(painter->renderer, frame, error));
    if (bake) {
        const double radius_m = fmin(BAKE_RADIUS_M, longest_draw_distance_m(bake->scene.level));
        TRY(still_fill(bake, camera->eye.x, camera->eye.z, radius_m, error));
        TRY(still_need_renderer(bake, painter->shadows, error));
        frame->stomps = NULL;
        TRY(sward_renderer_begin(bake->renderer, frame, error));
    }

    sward_renderer *renderer = bake ? bake->renderer : painter->renderer;
    sward_pass pass = sward_pass_defaults(SWARD_PASS_FORWARD);
    if (camera->mode == CAMERA_MAP)
        pass.parts &= ~(uint32_t)(SWARD_PART_GRASS | SWARD_PART_SKY);
    else if (!bake && painter->preview != PREVIEW_LIVE)
        pass.parts &= ~(uint32_t)SWARD_PART_GRASS;
    *drawn = renderer;
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    TRY(sward_renderer_draw(renderer, &pass, error));
    glViewport(0, 0, frame->width, frame->height);
    return tint_draw(&painter->tint, painter->scene, camera, renderer, error);
}

double painter_draw(painter *painter, int width, int height, double detail, double time_s, double elapsed_s)
{
    float to_clip[16];
    sward_frame frame = camera_frame(&painter->camera, to_clip);
    frame.width = width;
    frame.height = height;
    frame.detail = detail;
    frame.time_s = time_s;
    frame.beat = time_s * painter->beats_per_minute / 60;
    frame.beat_strength = painter->beats_per_minute > 0;
    painter->stirred = false;

    const sward_renderer *drawn = NULL;
    sward_error error;
    if (!painter->renderer ||
        !painter_check(painter, draw(painter, &frame, elapsed_s, &drawn, &error), &error))
        return -1;
    sward_render_counters counters = {.size = sizeof counters};
    sward_renderer_get_counters(drawn, &counters);
    return (double)counters.blades_drawn;
}

const void *painter_chart(painter *painter, uint32_t surface_id, sward_channel channel, int side)
{
    const surface *terrain = level_surface(painter->scene->level, surface_id);
    buffer *out = reply_begin(painter);
    return terrain && chart_paint(painter->scene, terrain, channel, (double[]){0, 0, 1, 1}, side, false, out)
               ? out->data
               : NULL;
}

const void *painter_atlas(painter *painter, uint32_t sector_id, int channel, int32_t x, int32_t z,
                          int32_t texels, int side)
{
    const surface *sector = level_surface(painter->scene->level, sector_id);
    const texel_rect part = {x, z, x + texels, z + texels};
    buffer *out = reply_begin(painter);
    return sector && surface_is_sector(sector) &&
                   chart_atlas(painter->scene, sector, channel, part, side, out)
               ? out->data
               : NULL;
}

static sward_status draw_thumbnail(painter *painter, sward_kind kind, uint32_t id, int side)
{
    sward_frame frame = sward_frame_defaults();
    const sward_pass pass = sward_pass_defaults(SWARD_PASS_FORWARD);
    frame.width = frame.height = side;
    frame.detail = 8;
    if (!painter->sample)
        TRY(still_create((span){0}, &painter->sample, NULL));
    TRY(still_sow(painter->sample, painter->scene, (entity_kind)kind, id, &frame, NULL));
    TRY(still_need_renderer(painter->sample, false, NULL));
    TRY(sward_renderer_begin(painter->sample->renderer, &frame, NULL));
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    painter->stirred = true;
    return sward_renderer_draw(painter->sample->renderer, &pass, NULL);
}

const void *painter_thumbnail(painter *painter, sward_kind kind, uint32_t id, int side)
{
    const size_t row_bytes = (size_t)side * 4, size = row_bytes * (size_t)side;
    uint8_t *pixels = buffer_extend(reply_begin(painter), 2 * size);
    if (!pixels || !painter->has_context || draw_thumbnail(painter, kind, id, side) != SWARD_OK)
        return NULL;
    glReadPixels(0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE, pixels + size);
    for (size_t row = 0; row < (size_t)side; row++)
        memcpy(pixels + row * row_bytes, pixels + 2 * size - (row + 1) * row_bytes, row_bytes);
    return pixels;
}
