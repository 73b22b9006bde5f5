#include "render/gpu.h"

#include "base/array.h"

void *uploader_stage(uploader *uploader, size_t size)
{
    buffer_clear(&uploader->staging);
    return buffer_extend(&uploader->staging, size);
}

void upload_range(uploader *uploader, GLenum target, size_t offset, size_t size, const void *bytes)
{
    glBufferSubData(target, (GLintptr)offset, (GLsizeiptr)size, bytes);
    uploader->bytes += size;
}

void upload_texels(uploader *uploader, GLenum format, texel_rect texels, const void *samples)
{
    glTexSubImage2D(GL_TEXTURE_2D, 0, texels.x0, texels.z0, texels.x1 - texels.x0, texels.z1 - texels.z0,
                    format == GL_R8 || format == GL_R32F ? GL_RED : GL_RGBA,
                    format == GL_R32F ? GL_FLOAT : GL_UNSIGNED_BYTE, samples);
    uploader->bytes += rect_area(texels) * (format == GL_R8 ? 1 : 4);
}

void texture_replace(GLuint *texture, GLenum format, int32_t width, int32_t height, GLint filter)
{
    GLsizei levels = 1;
    while (filter == GL_LINEAR_MIPMAP_LINEAR && max_i32(width, height) >> levels)
        levels++;
    glDeleteTextures(1, texture);
    glGenTextures(1, texture);
    glBindTexture(GL_TEXTURE_2D, *texture);
    glTexStorage2D(GL_TEXTURE_2D, levels, format, width, height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter == GL_NEAREST ? GL_NEAREST : GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void texture_bind(texture_unit unit, GLuint texture)
{
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(unit == UNIT_SHADOWS ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D, texture);
}

void block_write(GLuint *block, const void *bytes, size_t size)
{
    const bool is_new = !*block;
    if (is_new)
        glGenBuffers(1, block);
    glBindBuffer(GL_UNIFORM_BUFFER, *block);
    if (is_new)
        glBufferData(GL_UNIFORM_BUFFER, (GLsizeiptr)size, bytes, GL_DYNAMIC_DRAW);
    else
        glBufferSubData(GL_UNIFORM_BUFFER, 0, (GLsizeiptr)size, bytes);
}

void gpu_claim_state(void)
{
    static const GLenum switched_off[] = {GL_BLEND,        GL_CULL_FACE,   GL_DITHER, GL_POLYGON_OFFSET_FILL,
                                          GL_SCISSOR_TEST, GL_STENCIL_TEST};
    for (size_t i = 0; i < COUNT_OF(switched_off); i++)
        glDisable(switched_off[i]);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glClearColor(0, 0, 0, 1);
    glClearDepthf(1);

    glBindVertexArray(0);
    glActiveTexture(GL_TEXTURE0);
    for (GLuint unit = 0; unit < UNIT_COUNT; unit++)
        glBindSampler(unit, 0);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 0);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 0);
}
