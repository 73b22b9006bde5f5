/* Drawing one pass of the frame that has begun. */
#include "base/sized.h"
#include "render/guest.h"
#include "render/renderer.h"

/* The View block of shaders/blocks.glsl. */
typedef struct view_block {
    mat4 to_clip, to_clip_before;
} view_block;

sward_pass sward_pass_defaults(sward_pass_type type)
{
    return (sward_pass){.size = sizeof(sward_pass),
                        .type = type,
                        .parts = type == SWARD_PASS_SHADOW ? SWARD_PART_GRASS | SWARD_PART_MESHES
                                                           : SWARD_PART_GRASS | SWARD_PART_MESHES |
                                                                 SWARD_PART_GROUND | SWARD_PART_SKY,
                        .fills_frame = true};
}

static drawing start_drawing(sward_renderer *renderer, view view, sward_pass_type pass, unsigned features)
{
    view_block block;
    vec3 moved;
    for (int i = 0; i < 3; i++)
        moved[i] = (float)(renderer->now.camera.eye[i] - renderer->before.camera.eye[i]);
    glm_mat4_copy(view.to_clip, block.to_clip);
    glm_translate_to(renderer->before.camera.to_clip, moved, block.to_clip_before);
    block_write(&renderer->view_block, &block, sizeof block);
    glBindBufferBase(GL_UNIFORM_BUFFER, BLOCK_VIEW, renderer->view_block);
    return (drawing){&renderer->programs, &renderer->now.camera, view, pass, features, NULL, NULL, {0}};
}

/* The costlier a pixel is, the later it comes, when more of it is hidden. */
static sward_status draw_parts(sward_renderer *renderer, drawing *drawing, uint32_t parts, sward_error *error)
{
    if (parts & SWARD_PART_GRASS)
        TRY(grass_draw(&renderer->plan, drawing, error));
    if (parts & SWARD_PART_MESHES)
        TRY(meshes_draw(&renderer->meshes, drawing, error));
    if (parts & SWARD_PART_GROUND)
        TRY(ground_draw(&renderer->grid, &renderer->lands, drawing, error));
    if (parts & SWARD_PART_SKY && drawing->pass == SWARD_PASS_FORWARD) {
        TRY(drawing_use(drawing, SUBJECT_SKY, 0, error));
        glBindVertexArray(renderer->grid.vertex_array);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        drawing->counters.draw_calls++;
    }
    return SWARD_OK;
}

static sward_status draw_cascades(sward_renderer *renderer, sward_error *error)
{
    static const uint32_t casters[CASCADE_COUNT] = {SWARD_PART_GRASS, SWARD_PART_GROUND, SWARD_PART_MESHES,
                                                    SWARD_PART_MESHES};
    const sun *sun = &renderer->sun;
    texture_bind(UNIT_SHADOWS, 0);
    glViewport(0, 0, sun->map_size, sun->map_size);
    glDisable(GL_SCISSOR_TEST);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(2, 4);
    for (cascade cascade = 0; cascade < CASCADE_COUNT; cascade++) {
        if (sun->radii_m[cascade] == 0)
            continue;
        drawing drawing =
            start_drawing(renderer, sun_view(sun, cascade, &renderer->now.camera), SWARD_PASS_SHADOW, 0);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, sun->framebuffers[cascade]);
        glClearBufferfv(GL_DEPTH, 0, &(GLfloat){1});
        TRY(draw_parts(renderer, &drawing, casters[cascade], error));
    }
    renderer->has_shadows = true;
    return SWARD_OK;
}

/* The sun's own maps wait for the first pass that needs them, which still needs the host's target after. */
static sward_status draw_own_shadows(sward_renderer *renderer, sward_error *error)
{
    guest_target target;
    guest_target_save(&target);
    const sward_status status = draw_cascades(renderer, error);
    guest_target_restore(&target);
    return status;
}

static void fill_frame(const sward_renderer *renderer, const sward_pass *pass)
{
    const bool shows_motion = pass->type == SWARD_PASS_MOTION && !pass->raw;
    const GLfloat empty = shows_motion ? 0.5F : 0;
    glViewport(0, 0, renderer->width, renderer->height);
    glScissor(0, 0, renderer->width, renderer->height);
    glEnable(GL_SCISSOR_TEST);
    glClearBufferfv(GL_COLOR, 0, (GLfloat[]){empty, empty, empty, 1});
    glClearBufferfv(GL_DEPTH, 0, &(GLfloat){1});
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_POLYGON_OFFSET_FILL);
}

static sward_status view_of(sward_renderer *renderer, const sward_pass *pass, view *view, sward_error *error)
{
    mat4 to_clip;
    if (pass->type != SWARD_PASS_SHADOW) {
        *view = view_through(renderer->now.camera.to_clip);
    } else if (pass->to_clip) {
        TRY(matrix_of(pass->to_clip, "the pass's to_clip", to_clip, error));
        *view = view_through(to_clip);
    } else {
        *view = sun_view(&renderer->sun, CASCADE_NEAR, &renderer->now.camera);
    }
    return SWARD_OK;
}

static sward_status draw_pass(sward_renderer *renderer, const sward_pass *pass, sward_error *error)
{
    view view;
    TRY(view_of(renderer, pass, &view, error));

    /* A block must have a buffer even in a program that does not read it. */
    for (GLuint binding = 0; binding < BLOCK_COUNT; binding++)
        glBindBufferBase(GL_UNIFORM_BUFFER, binding, renderer->lights.block);
    glBindBufferBase(GL_UNIFORM_BUFFER, BLOCK_FRAME, renderer->frame_block);
    texture_bind(UNIT_NOISE, renderer->noise);

    unsigned features = pass->raw ? FEATURE_RAW : 0;
    if (pass->type == SWARD_PASS_FORWARD) {
        const bool casts = renderer->sun.maps && glm_vec3_max(renderer->sun.light) > 0;
        if (casts && !renderer->has_shadows)
            TRY(draw_own_shadows(renderer, error));
        features |= renderer->lights.features | (casts ? FEATURE_OWN_SHADOWS : 0U);
        texture_bind(UNIT_SHADOWS, renderer->sun.maps);
        texture_bind(UNIT_PALETTE, renderer->plants.palette);
        lights_bind(&renderer->lights);
    }
    if (pass->fills_frame)
        fill_frame(renderer, pass);
    drawing drawing = start_drawing(renderer, view, pass->type, features);
    struct view mesh_shade;
    if (features & FEATURE_OWN_SHADOWS && renderer->meshes.count > 0) {
        mesh_shade = sun_view(&renderer->sun, CASCADE_MESHES_FAR, &renderer->now.camera);
        drawing.mesh_shade = &mesh_shade;
    }
    TRY(draw_parts(renderer, &drawing, pass->parts, error));
    renderer->counters = drawing.counters;
    return SWARD_OK;
}

sward_status sward_renderer_draw(sward_renderer *renderer, const sward_pass *pass, sward_error *error)
{
    sward_pass known = sward_pass_defaults(SWARD_PASS_FORWARD);
    if (!take_sized(&known, pass))
        return failure(error, SWARD_INVALID, "a pass must start from sward_pass_defaults");
    if ((unsigned)known.type > SWARD_PASS_MOTION)
        return failure(error, SWARD_UNSUPPORTED, "this library has no pass %d", (int)known.type);
    if (!renderer->has_begun)
        return failure(error, SWARD_NOT_READY, "no frame has begun; call sward_renderer_begin first");
    guest guest;
    guest_arrive(&guest, renderer->restores_state);
    const sward_status status = draw_pass(renderer, &known, error);
    guest_leave(&guest);
    return status;
}
