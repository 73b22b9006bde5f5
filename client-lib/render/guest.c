#include "render/guest.h"

#include "base/array.h"

#include <string.h>

static const GLenum switches[GUEST_SWITCHES] = {
    GL_DEPTH_TEST,     GL_BLEND, GL_CULL_FACE, GL_DITHER, GL_STENCIL_TEST, GL_SAMPLE_ALPHA_TO_COVERAGE,
    GL_SAMPLE_COVERAGE};

static void set_store(GLenum name, GLuint value)
{
    glPixelStorei(name, (GLint)value);
}

static void set_buffer(GLenum target, GLuint value)
{
    glBindBuffer(target, value);
}

enum {
    PROGRAM,
    VERTEX_ARRAY,
    ACTIVE_TEXTURE,
    DEPTH_FUNCTION,
    FIRST_WITH_SETTER
};

/* clang-format off */
static const struct {
    GLenum query, name;
    void (*set)(GLenum name, GLuint value);
    GLuint claimed;
} integers[GUEST_INTEGERS] = {
    [PROGRAM] = {.query = GL_CURRENT_PROGRAM},
    [VERTEX_ARRAY] = {.query = GL_VERTEX_ARRAY_BINDING},
    [ACTIVE_TEXTURE] = {.query = GL_ACTIVE_TEXTURE},
    [DEPTH_FUNCTION] = {.query = GL_DEPTH_FUNC},
    {GL_ARRAY_BUFFER_BINDING, GL_ARRAY_BUFFER, set_buffer, 0},
    {GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER, set_buffer, 0},
    {GL_PIXEL_UNPACK_BUFFER_BINDING, GL_PIXEL_UNPACK_BUFFER, set_buffer, 0},
    {GL_PIXEL_PACK_BUFFER_BINDING, GL_PIXEL_PACK_BUFFER, set_buffer, 0},
    {GL_UNPACK_ALIGNMENT, GL_UNPACK_ALIGNMENT, set_store, 1},
    {GL_UNPACK_ROW_LENGTH, GL_UNPACK_ROW_LENGTH, set_store, 0},
    {GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_ROWS, set_store, 0},
    {GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_PIXELS, set_store, 0},
    {GL_PACK_ROW_LENGTH, GL_PACK_ROW_LENGTH, set_store, 0},
    {GL_PACK_SKIP_ROWS, GL_PACK_SKIP_ROWS, set_store, 0},
    {GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_PIXELS, set_store, 0},
};
/* clang-format on */

static void set_switch(GLenum name, bool on)
{
    if (on)
        glEnable(name);
    else
        glDisable(name);
}

void guest_target_save(guest_target *target)
{
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &target->draw_framebuffer);
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &target->read_framebuffer);
    glGetIntegerv(GL_VIEWPORT, target->viewport);
    glGetIntegerv(GL_SCISSOR_BOX, target->scissor);
    target->is_scissored = glIsEnabled(GL_SCISSOR_TEST);
    target->is_offset = glIsEnabled(GL_POLYGON_OFFSET_FILL);
    glGetFloatv(GL_POLYGON_OFFSET_FACTOR, &target->polygon_offset[0]);
    glGetFloatv(GL_POLYGON_OFFSET_UNITS, &target->polygon_offset[1]);
}

void guest_target_restore(const guest_target *target)
{
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)target->draw_framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)target->read_framebuffer);
    glViewport(target->viewport[0], target->viewport[1], target->viewport[2], target->viewport[3]);
    glScissor(target->scissor[0], target->scissor[1], target->scissor[2], target->scissor[3]);
    set_switch(GL_SCISSOR_TEST, target->is_scissored);
    set_switch(GL_POLYGON_OFFSET_FILL, target->is_offset);
    glPolygonOffset(target->polygon_offset[0], target->polygon_offset[1]);
}

static void save(guest *guest)
{
    for (size_t i = 0; i < GUEST_SWITCHES; i++)
        guest->switches[i] = glIsEnabled(switches[i]);
    for (size_t i = 0; i < GUEST_INTEGERS; i++)
        glGetIntegerv(integers[i].query, &guest->integers[i]);
    glGetBooleanv(GL_COLOR_WRITEMASK, guest->colour_mask);
    glGetBooleanv(GL_DEPTH_WRITEMASK, &guest->depth_mask);
    for (GLuint unit = 0; unit < UNIT_COUNT; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glGetIntegerv(unit == UNIT_SHADOWS ? GL_TEXTURE_BINDING_2D_ARRAY : GL_TEXTURE_BINDING_2D,
                      &guest->textures[unit]);
        glGetIntegerv(GL_SAMPLER_BINDING, &guest->samplers[unit]);
    }
    for (GLuint i = 0; i < BLOCK_COUNT; i++) {
        glGetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, i, &guest->blocks[i].buffer);
        glGetInteger64i_v(GL_UNIFORM_BUFFER_START, i, &guest->blocks[i].start);
        glGetInteger64i_v(GL_UNIFORM_BUFFER_SIZE, i, &guest->blocks[i].size);
    }
}

void guest_arrive(guest *guest, bool restores)
{
    guest->restores = restores;
    guest_target_save(&guest->target);
    if (restores)
        save(guest);

    for (size_t i = 0; i < GUEST_SWITCHES; i++)
        set_switch(switches[i], switches[i] == GL_DEPTH_TEST);
    for (size_t i = FIRST_WITH_SETTER; i < GUEST_INTEGERS; i++)
        integers[i].set(integers[i].name, integers[i].claimed);
    for (GLuint unit = 0; unit < UNIT_COUNT; unit++)
        glBindSampler(unit, 0);
    glBindVertexArray(0);
    glActiveTexture(GL_TEXTURE0);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

static void restore_bindings(const guest *guest)
{
    for (texture_unit unit = 0; unit < UNIT_COUNT; unit++) {
        texture_bind(unit, (GLuint)guest->textures[unit]);
        glBindSampler(unit, (GLuint)guest->samplers[unit]);
    }
    for (GLuint i = 0; i < BLOCK_COUNT; i++) {
        const GLuint buffer = (GLuint)guest->blocks[i].buffer;
        if (buffer && guest->blocks[i].size > 0)
            glBindBufferRange(GL_UNIFORM_BUFFER, i, buffer, (GLintptr)guest->blocks[i].start,
                              (GLsizeiptr)guest->blocks[i].size);
        else
            glBindBufferBase(GL_UNIFORM_BUFFER, i, buffer);
    }
    glUseProgram((GLuint)guest->integers[PROGRAM]);
    glBindVertexArray((GLuint)guest->integers[VERTEX_ARRAY]);
    glActiveTexture((GLenum)guest->integers[ACTIVE_TEXTURE]);
}

void guest_leave(const guest *guest)
{
    guest_target_restore(&guest->target);
    if (!guest->restores)
        return;
    restore_bindings(guest);
    for (size_t i = FIRST_WITH_SETTER; i < GUEST_INTEGERS; i++)
        integers[i].set(integers[i].name, (GLuint)guest->integers[i]);
    for (size_t i = 0; i < GUEST_SWITCHES; i++)
        set_switch(switches[i], guest->switches[i]);
    const GLboolean *mask = guest->colour_mask;
    glColorMask(mask[0], mask[1], mask[2], mask[3]);
    glDepthMask(guest->depth_mask);
    glDepthFunc((GLenum)guest->integers[DEPTH_FUNCTION]);
}
