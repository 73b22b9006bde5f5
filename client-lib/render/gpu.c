#include "render/gpu.h"

#ifdef __EMSCRIPTEN__
#include <emscripten/html5.h>
#endif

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
                    format == GL_R8 || format == GL_R32F ? GL_RED
                    : format == GL_RG8                   ? GL_RG
                                                         : GL_RGBA,
                    format == GL_R32F ? GL_FLOAT : GL_UNSIGNED_BYTE, samples);
    uploader->bytes += rect_area(texels) * texel_size(format);
}

GLuint upload_buffer(uploader *uploader, GLenum target, span bytes)
{
    GLuint name;
    glGenBuffers(1, &name);
    glBindBuffer(target, name);
    glBufferData(target, (GLsizeiptr)bytes.size, bytes.data, GL_STATIC_DRAW);
    uploader->bytes += bytes.size;
    return name;
}

void upload_tiling_texture(uploader *uploader, GLuint *texture, GLenum format, texel_rect texels,
                           const void *samples)
{
    texture_replace(texture, format, texels.x1, texels.z1, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_REPEAT);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_REPEAT);
    upload_texels(uploader, format, texels, samples);
    glGenerateMipmap(GL_TEXTURE_2D);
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

void vertices_reserve(GLuint *vertices, size_t size)
{
    if (!*vertices)
        glGenBuffers(1, vertices);
    glBindBuffer(GL_ARRAY_BUFFER, *vertices);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, NULL, GL_DYNAMIC_DRAW);
}

void attributes_point(const attribute *attributes, size_t count, size_t first_location, GLsizei stride)
{
    for (size_t i = 0; i < count; i++)
        glVertexAttribPointer((GLuint)(first_location + i), attributes[i].size, attributes[i].type, GL_FALSE,
                              stride, buffer_offset(attributes[i].offset));
}

void attributes_enable(const attribute *attributes, size_t count, size_t first_location, GLsizei stride,
                       GLuint divisor)
{
    attributes_point(attributes, count, first_location, stride);
    for (size_t i = 0; i < count; i++) {
        glEnableVertexAttribArray((GLuint)(first_location + i));
        glVertexAttribDivisor((GLuint)(first_location + i), divisor);
    }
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

#ifdef __EMSCRIPTEN__
static bool has_context(void)
{
    return emscripten_webgl_get_current_context() != 0;
}

bool gpu_has_float_targets(void)
{
    return emscripten_webgl_enable_extension(emscripten_webgl_get_current_context(),
                                             "EXT_color_buffer_float");
}
#else
static bool has_context(void)
{
    return epoxy_gl_version() >= 30;
}

bool gpu_has_float_targets(void)
{
    return epoxy_is_desktop_gl() || epoxy_has_gl_extension("GL_EXT_color_buffer_float");
}
#endif

sward_status gpu_check_context(sward_error *error)
{
    return has_context()
               ? SWARD_OK
               : failure(error, SWARD_UNSUPPORTED, "drawing needs a current context of OpenGL ES 3");
}
