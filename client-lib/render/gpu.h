/* The way from a scene to the GPU. Every upload goes through here, and is counted. */
#ifndef SWARD_RENDER_GPU_H
#define SWARD_RENDER_GPU_H

#include "base/bytes.h"
#include "base/error.h"
#include "base/rect.h"
#include "sward/looks.h"

#ifdef __EMSCRIPTEN__
#include <GLES3/gl3.h>
#else
#include <epoxy/gl.h>
#endif

/* Each is the sampler of that name in the shaders. The maps come first. */
typedef enum texture_unit {
    UNIT_DENSITY,
    UNIT_DRYNESS,
    UNIT_WIND,
    UNIT_PRESETS,
    UNIT_COVER,
    UNIT_LAYERS,
    UNIT_CLEARINGS,
    UNIT_PALETTE,
    UNIT_HEIGHTS,
    UNIT_NOISE,
    UNIT_SHADOWS,
    UNIT_HOST_SHADOWS,
    UNIT_LEAF,
    UNIT_STOMP_PAGES,
    UNIT_STOMP_TILES,
    UNIT_STOMP_TILES_BEFORE,
    UNIT_COUNT,

    /* WebGL promises no more units than those, so a mesh has two that it has no other use for. */
    UNIT_BARREN = UNIT_LEAF,
    UNIT_ENRICHED = UNIT_HEIGHTS
} texture_unit;

/* The uniform blocks of the shaders. */
typedef enum block_binding {
    BLOCK_FRAME,
    BLOCK_VIEW,
    BLOCK_LIGHTS,
    BLOCK_LAND,
    BLOCK_PLANT,
    BLOCK_STAMPS,
    BLOCK_COUNT,
    BLOCK_MESH = BLOCK_PLANT
} block_binding;

typedef struct uploader {
    const sward_scene *scene;
    buffer staging;
    uint64_t bytes;
} uploader;

/* Memory that lasts until the next call; NULL if there is none. */
void *uploader_stage(uploader *uploader, size_t size);

/* Replaces part of the buffer, or of the 2D texture, that is bound. `format` is GL_R8, GL_RG8, GL_R32F
 * or one of four bytes. */
void upload_range(uploader *uploader, GLenum target, size_t offset, size_t size, const void *bytes);
void upload_texels(uploader *uploader, GLenum format, texel_rect texels, const void *samples);

/* Makes a buffer that will not change, and leaves it bound. */
GLuint upload_buffer(uploader *uploader, GLenum target, span bytes);

/* Replaces `*texture`, which may be 0, with one that repeats and has mipmaps. */
void upload_tiling_texture(uploader *uploader, GLuint *texture, GLenum format, texel_rect texels,
                           const void *samples);

static inline size_t texel_size(GLenum format)
{
    return format == GL_R8 ? 1 : format == GL_RG8 ? 2 : 4;
}

/* Replaces `*texture`, which may be 0, with a clamped 2D texture that is left bound. It has room for mipmaps
 * if `filter` uses them. */
void texture_replace(GLuint *texture, GLenum format, int32_t width, int32_t height, GLint filter);
void texture_bind(texture_unit unit, GLuint texture);

/* Gives a vertex buffer new room for `size` bytes, making it first if it is 0. */
void vertices_reserve(GLuint *vertices, size_t size);

/* Integers reach the shader as floats of the same value. */
typedef struct attribute {
    GLint size;
    GLenum type;
    size_t offset;
} attribute;

/* Points locations of the bound vertex array into the bound buffer. */
void attributes_point(const attribute *attributes, size_t count, size_t first_location, GLsizei stride);

/* The same, and enables them. `divisor` is 1 for those of an instance, and 0 for those of a vertex. */
void attributes_enable(const attribute *attributes, size_t count, size_t first_location, GLsizei stride,
                       GLuint divisor);

/* Fills a uniform buffer, making it first if it is 0. */
void block_write(GLuint *block, const void *bytes, size_t size);

/* OpenGL takes a place in a buffer as a pointer. */
static inline const void *buffer_offset(size_t bytes)
{
    return (const void *)bytes; /* NOLINT(performance-no-int-to-ptr) */
}

/* Refuses to go on without a current context that is new enough. */
sward_status gpu_check_context(sward_error *error);
bool gpu_has_float_targets(void);

#endif
