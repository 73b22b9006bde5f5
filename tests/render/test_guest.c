/* The renderer in an engine's context, and its shader source in an engine's renderer. */
#include "base/embedded.h"
#include "render/stomp/stomps.h"
#include "studio.h"

#include <epoxy/gl.h>
#include <stdlib.h>

extern const embedded_file engine_files[];

#define UNITS 18
#define BLOCKS 8

/* Everything that the library could disturb, and some that it should not touch. */
typedef struct snapshot {
    GLint numbers[512];
} snapshot;

static snapshot take_snapshot(void)
{
    /* clang-format off */
    static const GLenum names[] = {
        GL_ACTIVE_TEXTURE, GL_ARRAY_BUFFER_BINDING, GL_BLEND, GL_BLEND_SRC_RGB, GL_COLOR_CLEAR_VALUE, GL_COLOR_WRITEMASK,
        GL_CULL_FACE, GL_CURRENT_PROGRAM, GL_DEPTH_CLEAR_VALUE, GL_DEPTH_FUNC, GL_DEPTH_TEST, GL_DEPTH_WRITEMASK, GL_DITHER,
        GL_DRAW_FRAMEBUFFER_BINDING, GL_ELEMENT_ARRAY_BUFFER_BINDING, GL_PACK_ROW_LENGTH, GL_PIXEL_PACK_BUFFER_BINDING,
        GL_PIXEL_UNPACK_BUFFER_BINDING, GL_POLYGON_OFFSET_FACTOR, GL_POLYGON_OFFSET_FILL, GL_POLYGON_OFFSET_UNITS,
        GL_READ_BUFFER, GL_READ_FRAMEBUFFER_BINDING, GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SCISSOR_BOX, GL_SCISSOR_TEST,
        GL_STENCIL_TEST, GL_UNIFORM_BUFFER_BINDING, GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS,
        GL_VERTEX_ARRAY_BINDING, GL_VIEWPORT};
    /* clang-format on */
    snapshot taken = {0};
    GLint *next = taken.numbers;
    for (size_t i = 0; i < COUNT_OF(names); i++, next += 4)
        glGetIntegerv(names[i], next);
    for (GLenum unit = 0; unit < UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glGetIntegerv(GL_TEXTURE_BINDING_2D, next++);
        glGetIntegerv(GL_TEXTURE_BINDING_2D_ARRAY, next++);
        glGetIntegerv(GL_SAMPLER_BINDING, next++);
    }
    glActiveTexture((GLenum)taken.numbers[0]);
    for (GLuint block = 0; block < BLOCKS; block++) {
        glGetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, block, next++);
        glGetIntegeri_v(GL_UNIFORM_BUFFER_START, block, next++);
    }
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return taken;
}

static GLuint build_engine_program(void)
{
    const char *const version = "#version 300 es\n";
    const char *const stages[2][4] = {{version, sward_shader_source("deform.glsl"),
                                       sward_shader_source("stomp_map.glsl"),
                                       embedded_text(engine_files, "engine.vert.glsl")},
                                      {version, "", "", embedded_text(engine_files, "engine.frag.glsl")}};
    const GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        const GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 4, stages[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return program;
}

static void set_awkward_state(void)
{
    static const GLenum switches[] = {GL_BLEND,        GL_CULL_FACE,           GL_SCISSOR_TEST,
                                      GL_STENCIL_TEST, GL_POLYGON_OFFSET_FILL, GL_SAMPLE_ALPHA_TO_COVERAGE};
    GLuint buffer, vertex_array, sampler, textures[2];
    glGenBuffers(1, &buffer);
    glGenVertexArrays(1, &vertex_array);
    glGenSamplers(1, &sampler);
    glGenTextures(2, textures);
    build_engine_program();
    glBindVertexArray(vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, 4096, NULL, GL_STATIC_DRAW);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    for (GLuint block = 0; block < BLOCKS; block++)
        glBindBufferRange(GL_UNIFORM_BUFFER, block, buffer, 256 * block, 256);
    for (GLuint unit = 0; unit < UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, textures[0]);
        glBindTexture(GL_TEXTURE_2D_ARRAY, textures[1]);
        glBindSampler(unit, sampler);
    }
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        glEnable(switches[i]);
    glBlendFunc(GL_ZERO, GL_ONE);
    glViewport(1, 2, 3, 4);
    glScissor(0, 0, 1, 1);
    glPolygonOffset(50, 50);
    glDepthFunc(GL_NEVER);
    glDepthMask(GL_FALSE);
    glClearDepthf(0);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 7);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 3);
}

static picture read_canvas(studio *studio)
{
    const uint8_t *pixels;
    picture read;
    glDisable(GL_SCISSOR_TEST);
    MUST(canvas_read(studio->canvas, &pixels, &error));
    memcpy(read.pixels, pixels, sizeof read.pixels);
    return read;
}

static void stomp_the_middle(studio *studio)
{
    studio_stomp_with(studio, sward_stomp_defaults());
    sward_stomp_source source = source_at(4, 4);
    source.radii_m[0] = source.radii_m[1] = 3;
    studio_stomp(studio, &source, 1, 0);
}

static void the_hosts_state_makes_no_difference_and_is_given_back(void **state)
{
    studio *studio = *state;
    studio_paint(studio, SWARD_CHANNEL_DRYNESS, 1, 4, 4, 2);
    stomp_the_middle(studio);
    const picture plain = studio_shoot(studio);

    set_awkward_state();
    const snapshot before = take_snapshot();
    sward_renderer_options options = sward_renderer_defaults();
    options.shadow_map_size = 512;
    sward_renderer *renderer;
    stomp_the_middle(studio);
    stomps_read(studio->stomps, FIELD, 4, 4, (float[4]){0});
    MUST(sward_renderer_create(&studio->scene, &options, &renderer, &error));
    MUST(sward_renderer_begin(renderer, &studio->frame, &error));
    MUST(sward_renderer_draw(renderer, &studio->pass, &error));
    sward_renderer_destroy(renderer);
    const snapshot after = take_snapshot();
    assert_memory_equal(&before, &after, sizeof before);
    assert_int_equal(pixels_apart(read_canvas(studio), plain, 0), 0);
}

static void an_engine_brings_its_matrix_viewport_and_depth(void **state)
{
    studio *studio = *state;
    const picture own = studio_shoot(studio);
    float to_clip[16];
    sward_renderer_get_camera(studio->renderer, to_clip);
    studio->frame.to_clip = to_clip;
    studio->frame.fov_degrees = 0;
    assert_int_equal(pixels_apart(studio_shoot(studio), own, 0), 0);

    /* The engine has drawn a red wall, right in front of the eye, over the left half. */
    const rect left = {0, 0, PICTURE_WIDTH / 2, PICTURE_HEIGHT},
               right = {left.x1, 0, PICTURE_WIDTH, PICTURE_HEIGHT};
    glClearBufferfv(GL_DEPTH, 0, &(GLfloat){1});
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, left.x1, left.z1);
    glClearBufferfv(GL_COLOR, 0, (GLfloat[]){1, 0, 0, 1});
    glClearBufferfv(GL_DEPTH, 0, &(GLfloat){0});
    glDisable(GL_SCISSOR_TEST);
    glViewport(0, 0, PICTURE_WIDTH, PICTURE_HEIGHT);
    studio->pass.fills_frame = false;
    const picture shared = studio_shoot(studio);
    assert_int_equal(pixels_of_hue(shared, RED), rect_area(left));
    assert_int_equal(mean_of(shared, right, GREEN), mean_of(own, right, GREEN));
}

static void an_orthographic_camera_sees_the_grass(void **state)
{
    static const float from_above[16] = {[0] = 0.25F, [6] = -0.01F, [9] = -0.25F, [15] = 1};
    studio *studio = *state;
    studio_look(studio, (double[]){4, 10, 4}, (double[]){0, 0, 0});
    studio->frame.to_clip = from_above;
    studio->pass = sward_pass_defaults(SWARD_PASS_DEPTH);
    studio->pass.parts = SWARD_PART_GRASS;
    assert_true(pixels_covered(studio_shoot(studio), WHOLE_PICTURE) > PICTURE_WIDTH * PICTURE_HEIGHT / 4);
}

static void draw_chunk_as_an_engine(studio *studio, uint32_t number)
{
    static const struct {
        GLint size;
        GLenum type;
        size_t offset;
    } layout[] = {{3, GL_FLOAT, 0}, {2, GL_UNSIGNED_SHORT, 12}, {4, GL_UNSIGNED_BYTE, 16}, {4, GL_BYTE, 20}};
    sward_gpu_blade records[256];
    uint32_t ends[4];
    sward_scene_run_tiers(&studio->scene, FIELD, number, MEADOW_GRASS, ends);
    assert_in_range(ends[3], 1, COUNT_OF(records));
    MUST(sward_scene_read_blades(&studio->scene, FIELD, number, MEADOW_GRASS, 0, ends[3], records, &error));
    for (GLuint i = 0; i < COUNT_OF(layout); i++) {
        glVertexAttribPointer(i, layout[i].size, layout[i].type, GL_FALSE, 24,
                              (char *)records + layout[i].offset);
        glVertexAttribDivisor(i, 1);
        glEnableVertexAttribArray(i);
    }
    glDrawArraysInstanced(GL_TRIANGLES, 0, 3, (GLsizei)ends[3]);
}

static void an_engine_draws_the_same_blades_from_the_records_and_the_source(void **state)
{
    studio *studio = *state;
    studio_set(studio, ENTITY_SURFACE, FIELD, "density", 8);
    studio_set(studio, ENTITY_SURFACE, FIELD, "wind-speed", 0);
    studio_set(studio, ENTITY_SPECIES, MEADOW_GRASS, "width", 0.15);
    stomp_the_middle(studio);
    studio->pass = sward_pass_defaults(SWARD_PASS_DEPTH);
    studio->pass.parts = SWARD_PART_GRASS;
    studio->frame.detail = 0.6;
    const picture library = studio_shoot(studio);
    assert_int_equal(studio->counters.blades_at_level[3], studio->scene.blade_count);

    float to_clip[16];
    sward_stomp_map map = {.size = sizeof map};
    sward_renderer_get_camera(studio->renderer, to_clip);
    assert_true(sward_stomps_map(studio->stomps, FIELD, NULL, &map));
    const GLuint program = build_engine_program();
    glUniformMatrix4fv(glGetUniformLocation(program, "to_clip"), 1, GL_FALSE, to_clip);
    glUniform3f(glGetUniformLocation(program, "eye"), 4, 4, 13);
    glUniform1f(glGetUniformLocation(program, "texel_m"), map.texel_m);
    glUniform1i(glGetUniformLocation(program, "tiles"), 1);
    glBindTexture(GL_TEXTURE_2D, map.pages);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, map.tiles);
    glViewport(0, 0, PICTURE_WIDTH, PICTURE_HEIGHT);
    glClear(GL_COLOR_BUFFER_BIT);
    for (uint32_t number = 0; number < 4; number++)
        draw_chunk_as_an_engine(studio, number);

    const picture engine = read_canvas(studio);
    int apart = 0;
    for (int row = 0; row < PICTURE_HEIGHT; row++)
        for (int column = 0; column < PICTURE_WIDTH; column++)
            apart += (engine.pixels[row][column][RED] > 0) != (library.pixels[row][column][RED] > 0);
    assert_true(pixels_covered(engine, WHOLE_PICTURE) > 1500);
    assert_in_range(apart, 0, 60);
    assert_null(sward_shader_source("pose.glsl"));
}

/* A program that was built for another version has shorter or longer structs. */
static void structs_of_other_sizes_are_read_and_written_as_far_as_both_sides_know(void **state)
{
    studio *studio = *state;
    sward_error error;
    studio->frame.size = offsetof(sward_frame, beat);
    studio->frame.beat_strength = -1;
    assert_int_equal(sward_renderer_begin(studio->renderer, &studio->frame, &error), SWARD_OK);
    studio->frame.size = sizeof studio->frame;
    assert_int_equal(sward_renderer_begin(studio->renderer, &studio->frame, &error), SWARD_INVALID);
    studio->frame.size = 0;
    assert_int_equal(sward_renderer_begin(studio->renderer, &studio->frame, &error), SWARD_INVALID);
    assert_non_null(strstr(error.message, "sward_frame_defaults"));

    for (uint32_t id = 2; id <= 3; id++) {
        edit_put_create(&studio->edit, ENTITY_VOLUME, id, "");
        studio_set(studio, ENTITY_VOLUME, id, "wind", id);
    }
    studio_apply(studio);
    struct {
        sward_shader_volume known;
        double later;
    } volumes[3] = {{.known.size = sizeof volumes[0]}};
    size_t count = COUNT_OF(volumes);
    assert_int_equal(sward_scene_shader_volumes(&studio->scene, (double[]){-1, -1, -1}, (double[]){1, 1, 1},
                                                &volumes[0].known, &count, &error),
                     SWARD_OK);
    assert_int_equal(count, 2);
    assert_true(volumes[0].known.wind == 2 && volumes[1].known.wind == 3 && volumes[0].later == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        studio_test(the_hosts_state_makes_no_difference_and_is_given_back),
        studio_test(an_engine_brings_its_matrix_viewport_and_depth),
        studio_test(an_orthographic_camera_sees_the_grass),
        studio_test(an_engine_draws_the_same_blades_from_the_records_and_the_source),
        studio_test(structs_of_other_sizes_are_read_and_written_as_far_as_both_sides_know),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
