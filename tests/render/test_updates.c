/* The renderer follows a scene that changes. */
#include "yard.h"

#include <epoxy/gl.h>
#include <math.h>
#include <string.h>

#define VOLUME 7
#define TERRACE 2

static float ripples(int32_t x, int32_t z)
{
    return 0.3F * sinf((float)x / 9) * cosf((float)z / 13);
}

static void raise_samples(studio *studio, texel_rect samples, float height_m)
{
    uint8_t *bytes = edit_put_texels(&studio->edit, FIELD, SWARD_CHANNEL_TERRAIN, samples, SAMPLE_F32);
    for (size_t i = 0; i < rect_area(samples); i++)
        memcpy(bytes + i * sizeof height_m, &height_m, sizeof height_m);
}

static void a_patched_frame_equals_one_loaded_fresh(void **state)
{
    studio *studio = *state;
    studio_shape(studio, 81, 81, ripples);
    studio_paint(studio, SWARD_CHANNEL_DENSITY, 0, 2, 6, 3);
    picture last = studio_shoot(studio);

    studio_paint(studio, SWARD_CHANNEL_DENSITY, 1, 2, 6, 2.5F);
    studio_paint(studio, SWARD_CHANNEL_DRYNESS, 1, 6, 6, 1.5F);
    studio_assert_change_is_followed(studio, &last);

    studio_paint(studio, SWARD_CHANNEL_DRYNESS, 1, 1, 1, 1);
    studio_paint(studio, SWARD_CHANNEL_WIND, 2, 4, 4, 2);
    studio_apply(studio);
    studio_paint(studio, SWARD_CHANNEL_PRESETS, PRESET_MARSH, 6, 2, 1);
    studio_apply(studio);
    raise_samples(studio, (texel_rect){30, 60, 36, 66}, 1);
    studio_assert_change_is_followed(studio, &last);

    studio_paint(studio, SWARD_CHANNEL_PRESETS, 0, 6, 2, 3);
    studio_set(studio, ENTITY_SURFACE, FIELD, "origin", 1, 0.5, 0);
    studio_set(studio, ENTITY_SPECIES, MEADOW_GRASS, "form", FORM_FERN);
    edit_put_create(&studio->edit, ENTITY_VOLUME, VOLUME, "");
    studio_set(studio, ENTITY_VOLUME, VOLUME, "size", 9, 9, 9);
    studio_set(studio, ENTITY_VOLUME, VOLUME, "wind", 0);
    studio_assert_change_is_followed(studio, &last);
}

static void surfaces_come_and_go(void **state)
{
    studio *studio = *state;
    const picture alone = studio_shoot(studio);
    picture last = alone;
    edit_put_flat_terrain(&studio->edit, TERRACE, "terrace", 2, 3);
    studio_set(studio, ENTITY_SURFACE, TERRACE, "origin", 3, 1.5, 3);
    studio_assert_change_is_followed(studio, &last);

    edit_put_remove(&studio->edit, ENTITY_SURFACE, TERRACE);
    assert_int_equal(pixels_apart(studio_shoot(studio), alone, 0), 0);

    edit_put_remove(&studio->edit, ENTITY_SURFACE, FIELD);
    assert_int_equal(pixels_covered(studio_shoot_pass(studio, SWARD_PASS_DEPTH), WHOLE_PICTURE), 0);
    assert_true(sward_render_whole_radius(&studio->scene, INFINITY) == 0);
}

/* The linker sends the library's allocations here, and epoxy's pointers its uploads. */
static int allocations, uploads;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker chooses these names. */
void *__real_malloc(size_t size), *__real_calloc(size_t count, size_t size),
    *__real_realloc(void *old, size_t size);
void *__wrap_malloc(size_t size), *__wrap_calloc(size_t count, size_t size),
    *__wrap_realloc(void *old, size_t size);

void *__wrap_malloc(size_t size)
{
    allocations++;
    return __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    allocations++;
    return __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size)
{
    allocations++;
    return __real_realloc(old, size);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void count_buffer_data(GLenum target, GLsizeiptr size, const void *bytes, GLenum usage)
{
    (void)target, (void)size, (void)bytes, (void)usage;
    uploads++;
}

/* Every frame writes its uniform blocks. */
static void count_buffer_range(GLenum target, GLintptr offset, GLsizeiptr size, const void *bytes)
{
    (void)offset, (void)size, (void)bytes;
    uploads += target != GL_UNIFORM_BUFFER;
}

static void count_texels(GLenum target, GLint level, GLint x, GLint y, GLsizei width, GLsizei height,
                         GLenum format, GLenum type, const void *samples)
{
    (void)target, (void)level, (void)x, (void)y, (void)width, (void)height, (void)format, (void)type;
    (void)samples;
    uploads++;
}

static void assert_next_frame_is_steady(studio *studio, const sward_stomp_source *source)
{
    const PFNGLBUFFERDATAPROC buffer_data = epoxy_glBufferData;
    const PFNGLBUFFERSUBDATAPROC buffer_range = epoxy_glBufferSubData;
    const PFNGLTEXSUBIMAGE2DPROC texels = epoxy_glTexSubImage2D;
    allocations = uploads = 0;
    epoxy_glBufferData = count_buffer_data;
    epoxy_glTexSubImage2D = count_texels;
    if (source)
        studio_stomp(studio, source, 1, 0.1); /* which does send its list of tiles */
    epoxy_glBufferSubData = count_buffer_range;
    studio->frame.time_s = studio->frame.beat = 1;
    studio_shoot(studio);
    epoxy_glBufferData = buffer_data;
    epoxy_glBufferSubData = buffer_range;
    epoxy_glTexSubImage2D = texels;
    assert_int_equal(allocations, 0);
    assert_int_equal(uploads, 0);
    assert_int_equal(studio->counters.bytes_uploaded, 0);
}

static void a_steady_frame_neither_allocates_nor_uploads(void **state)
{
    studio *studio = *state;
    studio_shape(studio, 81, 81, ripples);
    studio_paint(studio, SWARD_CHANNEL_DRYNESS, 1, 4, 4, 2);
    studio_stomp_with(studio, sward_stomp_defaults());
    const sward_stomp_source source = source_at(4, 4);
    studio_stomp(studio, &source, 1, 0.1);
    studio_shoot(studio);
    assert_true(studio->counters.bytes_uploaded > studio->scene.blade_count * sizeof(sward_gpu_blade));
    assert_true(allocations > 0);
    studio_stomp(studio, &source, 1, 0.1);

    assert_next_frame_is_steady(studio, &source);
}

static void a_steady_frame_of_a_sector_neither_allocates_nor_uploads(void **state)
{
    studio *studio = *state;
    yard_fill(studio, SWARD_CHANNEL_DENSITY, 1);
    yard_fill(studio, SWARD_CHANNEL_WIND, 2);
    studio->frame.beat_strength = 1;
    studio_shoot(studio);
    assert_true(studio->counters.bytes_uploaded > 0);
    assert_next_frame_is_steady(studio, NULL);
}

static void the_renderer_is_behind_only_after_a_change(void **state)
{
    studio *studio = *state;
    studio_shoot_pass(studio, SWARD_PASS_DEPTH);
    sward_renderer_note(studio->renderer, &(sward_event){.type = SWARD_EVENT_DURABLE});
    assert_false(sward_renderer_is_behind(studio->renderer));
    studio_paint(studio, SWARD_CHANNEL_WIND, 2, 4, 4, 2);
    studio_apply(studio);
    assert_true(sward_renderer_is_behind(studio->renderer));
}

static void patched_batches_and_clearings_equal_ones_loaded_fresh(void **state)
{
    studio *studio = *state;
    studio_set(studio, ENTITY_SURFACE, FIELD, "detail-distance", 3);
    studio_look(studio, (double[]){4, 14, 10}, (double[]){4, 0, 4});
    edit_put_create(&studio->edit, ENTITY_VOLUME, VOLUME, "");
    studio_set(studio, ENTITY_VOLUME, VOLUME, "size", 3, 3, 3);
    studio_set(studio, ENTITY_VOLUME, VOLUME, "density", 0);
    picture last = studio_shoot(studio);
    assert_int_equal(studio->counters.blades_at_level[3], studio->counters.blades_drawn);

    studio_set(studio, ENTITY_VOLUME, VOLUME, "at", 5, 0, 5);
    studio_assert_change_is_followed(studio, &last);
    studio_set(studio, ENTITY_SURFACE, FIELD, "origin", 1, 0, 0);
    studio_assert_change_is_followed(studio, &last);
    raise_samples(studio, (texel_rect){0, 0, 2, 2}, 1.6F);
    studio_assert_change_is_followed(studio, &last);
}

static void a_patch_uploads_only_its_range(void **state)
{
    studio *studio = *state;
    studio_shoot_pass(studio, SWARD_PASS_DEPTH);

    const chunk_id id = {FIELD, 1};
    chunk *patched = chunk_copy(scene_chunk(&studio->scene, id));
    patched->runs[0].blades[100].height *= 2;
    patched->runs[0].blades[109].height *= 2;
    assert_int_equal(scene_set_chunk(&studio->scene, id, patched, 1, NULL), SWARD_OK);
    studio_shoot(studio);
    assert_int_equal(studio->counters.bytes_uploaded, 10 * sizeof(sward_gpu_blade));
}

static void texels_upload_only_their_rectangle(void **state)
{
    studio *studio = *state;
    studio_set(studio, ENTITY_SURFACE, FIELD, "density", 0);
    studio_shape(studio, 25, 25, ripples);
    studio_fill(studio, SWARD_CHANNEL_WIND, 2);
    studio_shoot_pass(studio, SWARD_PASS_DEPTH);

    memset(edit_put_texels(&studio->edit, FIELD, SWARD_CHANNEL_WIND, (texel_rect){10, 20, 13, 25}, SAMPLE_U8),
           0, 15);
    studio_shoot(studio);
    assert_int_equal(studio->counters.bytes_uploaded, 15);

    raise_samples(studio, (texel_rect){5, 5, 7, 8}, 1);
    studio_shoot(studio);
    assert_int_equal(studio->counters.bytes_uploaded, 6 * sizeof(float));
}

static void a_frame_that_makes_no_picture_is_refused(void **state)
{
    studio *studio = *state;
    sward_frame frames[7];
    for (size_t i = 0; i < COUNT_OF(frames); i++)
        frames[i] = studio->frame;
    frames[0].width = 0;
    frames[1].eye[1] = NAN;
    frames[2].fov_degrees = 180;
    frames[3].detail = 0;
    memcpy(frames[4].target, frames[4].eye, sizeof frames[4].eye);
    frames[5].time_s = 1e308;
    frames[6].light_count = 1;
    for (size_t i = 0; i < COUNT_OF(frames); i++)
        assert_int_equal(sward_renderer_begin(studio->renderer, &frames[i], NULL), SWARD_INVALID);
    assert_int_equal(sward_renderer_draw(studio->renderer, &studio->pass, NULL), SWARD_NOT_READY);
    studio->pass.type = (sward_pass_type)99;
    assert_int_equal(sward_renderer_draw(studio->renderer, &studio->pass, NULL), SWARD_UNSUPPORTED);
    assert_true(pixels_covered(studio_shoot_pass(studio, SWARD_PASS_DEPTH), MIDDLE_OF_PICTURE) > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        studio_test(a_patched_frame_equals_one_loaded_fresh),
        studio_test(surfaces_come_and_go),
        studio_test(patched_batches_and_clearings_equal_ones_loaded_fresh),
        studio_test(a_steady_frame_neither_allocates_nor_uploads),
        yard_test(a_steady_frame_of_a_sector_neither_allocates_nor_uploads),
        studio_test(the_renderer_is_behind_only_after_a_change),
        studio_test(a_patch_uploads_only_its_range),
        studio_test(texels_upload_only_their_rectangle),
        studio_test(a_frame_that_makes_no_picture_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
