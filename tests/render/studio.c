#include "studio.h"

#include "model/layout.h"

#include <epoxy/gl.h>
#include <stdlib.h>
#include <string.h>

static void forward_event(void *user, const sward_scene *scene, const sward_event *event)
{
    (void)scene;
    sward_renderer_note(((studio *)user)->renderer, event);
}

static sward_renderer *new_renderer(const studio *studio)
{
    sward_renderer_options options = sward_renderer_defaults();
    options.shadow_map_size = 512;
    sward_renderer *renderer;
    MUST(sward_renderer_create(&studio->scene, &options, &renderer, &error));
    return renderer;
}

int studio_set_up(void **state)
{
    studio *studio = *state = calloc(1, sizeof *studio);
    if (!studio)
        return -1;
    MUST(canvas_open(PICTURE_WIDTH, PICTURE_HEIGHT, 4, &studio->canvas, &error));
    MUST(kernel_choose(NULL, &studio->placer.kernel, &error));
    MUST(scene_init(&studio->scene, forward_event, studio, &error));
    studio->renderer = new_renderer(studio);

    edit_put_starter_set(&studio->edit);
    edit_put_flat_terrain(&studio->edit, FIELD, "field", FIELD_M, FIELD_M);
    studio_set(studio, ENTITY_SURFACE, FIELD, "chunk-size", 4);
    studio_set(studio, ENTITY_SURFACE, FIELD, "map-size", 64, 64);
    studio_set(studio, ENTITY_WORLD, WORLD_ID, "clouds", 0);

    studio->pass = sward_pass_defaults(SWARD_PASS_FORWARD);
    studio->frame = sward_frame_defaults();
    studio->frame.width = PICTURE_WIDTH;
    studio->frame.height = PICTURE_HEIGHT;
    studio_look(studio, (double[]){4, 4, 13}, (double[]){4, 0, 4});
    return 0;
}

int studio_tear_down(void **state)
{
    studio *studio = *state;
    sward_stomps_destroy(studio->stomps);
    sward_renderer_destroy(studio->renderer);
    scene_free(&studio->scene);
    placer_free(&studio->placer);
    buffer_free(&studio->edit);
    canvas_close(studio->canvas);
    free(studio);
    return 0;
}

void studio_paint(studio *studio, sward_channel channel, float value, double x, double z, float radius_m)
{
    sward_brush brush = sward_brush_defaults();
    brush.channel = channel;
    brush.tool = channel == SWARD_CHANNEL_PRESETS && value == 0 ? SWARD_TOOL_RESTORE : SWARD_TOOL_PAINT;
    brush.value = value;
    brush.radius_m = radius_m;
    stroke_point point;
    stroke_part dab = {.surface = FIELD, .stroke = 1, .ends = true, .point_count = 1, .points = &point};
    MUST(brush_from_public(&brush, &dab.brush, &error));
    MUST(stroke_point_from_public((sward_point){.x = x, .z = z}, &point, &error));
    edit_put_stroke(&studio->edit, &dab);
}

void studio_fill(studio *studio, sward_channel channel, float value)
{
    studio_paint(studio, channel, value, 0, 0, 1000);
}

void studio_shape(studio *studio, int32_t columns, int32_t rows, float (*height_at)(int32_t, int32_t))
{
    const texel_rect all = {0, 0, columns, rows};
    edit_put_layer(&studio->edit, FIELD, SWARD_CHANNEL_TERRAIN, (layer_shape){columns, rows, SAMPLE_F32, 0});
    uint8_t *samples = edit_put_texels(&studio->edit, FIELD, SWARD_CHANNEL_TERRAIN, all, SAMPLE_F32);
    for (int32_t z = 0; z < rows; z++)
        for (int32_t x = 0; x < columns; x++)
            memcpy(samples + rect_index(all, x, z) * sizeof(float), &(float){height_at(x, z)}, sizeof(float));
}

void studio_apply(studio *studio)
{
    MUST(scene_edit(&studio->scene, buffer_span(&studio->edit), &error));
    buffer_clear(&studio->edit);
    const level *level = studio->scene.level;
    for (size_t i = 0; i < level_count(level, ENTITY_SURFACE); i++) {
        const surface *surface = level_surface_at(level, i);
        for (uint32_t number = 0; number < surface_chunk_count(surface); number++) {
            chunk placed;
            MUST(placer_place_chunk(&studio->placer, level, surface, number, &placed, &error));
            MUST(scene_set_chunk(&studio->scene, (chunk_id){surface->entity.id, number}, chunk_copy(&placed),
                                 1, &error));
        }
        for (chunk_id gone = {surface->entity.id, surface_chunk_count(surface)};
             scene_chunk(&studio->scene, gone); gone.number++)
            MUST(scene_set_chunk(&studio->scene, gone, NULL, 0, &error));
    }
}

void studio_look(studio *studio, const double eye[3], const double target[3])
{
    memcpy(studio->frame.eye, eye, sizeof studio->frame.eye);
    memcpy(studio->frame.target, target, sizeof studio->frame.target);
}

static picture shoot_with(studio *studio, sward_renderer *renderer)
{
    MUST(sward_renderer_begin(renderer, &studio->frame, &error));
    MUST(sward_renderer_draw(renderer, &studio->pass, &error));
    studio->counters.size = sizeof studio->counters;
    sward_renderer_get_counters(renderer, &studio->counters);
    const uint8_t *pixels;
    MUST(canvas_read(studio->canvas, &pixels, &error));
    picture picture;
    memcpy(picture.pixels, pixels, sizeof picture.pixels);
    return picture;
}

picture studio_shoot(studio *studio)
{
    if (studio->edit.size > 0)
        studio_apply(studio);
    return shoot_with(studio, studio->renderer);
}

picture studio_shoot_pass(studio *studio, sward_pass_type type)
{
    studio->pass = sward_pass_defaults(type);
    return studio_shoot(studio);
}

picture studio_shoot_fresh(studio *studio)
{
    sward_renderer *fresh = new_renderer(studio);
    const picture picture = shoot_with(studio, fresh);
    sward_renderer_destroy(fresh);
    return picture;
}

raw_picture *studio_shoot_raw(studio *studio, sward_pass_type type)
{
    if (studio->edit.size > 0)
        studio_apply(studio);
    GLint canvas_framebuffer;
    GLuint framebuffer, storage[2];
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &canvas_framebuffer);
    glGenFramebuffers(1, &framebuffer);
    glGenRenderbuffers(2, storage);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, storage[i]);
        glRenderbufferStorage(GL_RENDERBUFFER, i ? GL_DEPTH_COMPONENT24 : GL_RGBA32F, PICTURE_WIDTH,
                              PICTURE_HEIGHT);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, i ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                  GL_RENDERBUFFER, storage[i]);
    }
    sward_pass pass = studio->pass;
    pass.type = type;
    pass.raw = true;
    MUST(sward_renderer_begin(studio->renderer, &studio->frame, &error));
    MUST(sward_renderer_draw(studio->renderer, &pass, &error));
    glReadPixels(0, 0, PICTURE_WIDTH, PICTURE_HEIGHT, GL_RGBA, GL_FLOAT, studio->raw);
    glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)canvas_framebuffer);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteRenderbuffers(2, storage);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return &studio->raw;
}

void studio_stomp_with(studio *studio, sward_stomp_options options)
{
    if (studio->edit.size > 0)
        studio_apply(studio);
    sward_stomps_destroy(studio->stomps);
    MUST(sward_stomps_create(&studio->scene, &options, &studio->stomps, &error));
    studio->frame.stomps = studio->stomps;
}

sward_stomp_counters studio_stomp(studio *studio, const sward_stomp_source *sources, size_t count,
                                  double elapsed_s)
{
    MUST(sward_stomps_update(studio->stomps, sources, count, elapsed_s, &error));
    assert_int_equal(glGetError(), GL_NO_ERROR);
    sward_stomp_counters counters = {.size = sizeof counters};
    sward_stomps_get_counters(studio->stomps, &counters);
    return counters;
}

sward_stomp_source source_at(double x, double z)
{
    sward_stomp_source source = sward_stomp_source_defaults();
    source.position[0] = x;
    source.position[2] = z;
    return source;
}
