#include "apps/viewer/canvas.h"

#include "base/rect.h"

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <errno.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#define MOST_DEVICES 16

struct canvas {
    EGLDisplay display;
    EGLContext context;
    int32_t width, height;
    GLuint drawn, resolved; /* framebuffers, which go with the context */
    uint8_t pixels[];
};

static bool start_on(canvas *canvas, EGLenum platform, void *device)
{
    EGLDisplay display = eglGetPlatformDisplayEXT(platform, device, NULL);
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL))
        return false;
    static const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                    EGL_OPENGL_ES3_BIT, EGL_NONE};
    static const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE};
    EGLConfig config;
    EGLint count = 0;
    EGLContext context = EGL_NO_CONTEXT;
    if (eglBindAPI(EGL_OPENGL_ES_API) && eglChooseConfig(display, wanted, &config, 1, &count) && count > 0)
        context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
    if (context == EGL_NO_CONTEXT || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
        eglTerminate(display);
        return false;
    }
    canvas->display = display;
    canvas->context = context;
    return true;
}

static bool start_context(canvas *canvas)
{
    if (!epoxy_has_egl())
        return false;
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless") &&
        start_on(canvas, EGL_PLATFORM_SURFACELESS_MESA, NULL))
        return true;

    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count = 0;
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device"))
        eglQueryDevicesEXT(MOST_DEVICES, devices, &count);
    for (EGLint i = 0; i < count; i++)
        if (start_on(canvas, EGL_PLATFORM_DEVICE_EXT, devices[i]))
            return true;
    return false;
}

static void attach(const canvas *canvas, GLenum attachment, GLenum format, GLint samples)
{
    GLuint storage;
    glGenRenderbuffers(1, &storage);
    glBindRenderbuffer(GL_RENDERBUFFER, storage);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, canvas->width, canvas->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, storage);
}

static bool make_framebuffers(canvas *canvas, int32_t most_samples)
{
    GLint samples = 0;
    glGetIntegerv(GL_MAX_SAMPLES, &samples);
    samples = min_i32(samples, most_samples);
    glGenFramebuffers(1, &canvas->resolved);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->resolved);
    attach(canvas, GL_COLOR_ATTACHMENT0, GL_RGBA8, 0);
    glGenFramebuffers(1, &canvas->drawn);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->drawn);
    attach(canvas, GL_COLOR_ATTACHMENT0, GL_RGBA8, samples);
    attach(canvas, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, samples);
    return glGetError() == GL_NO_ERROR && glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

sward_status canvas_open(int32_t width, int32_t height, int32_t most_samples, canvas **canvas,
                         sward_error *error)
{
    struct canvas *made = calloc(1, sizeof *made + 4 * (size_t)width * (size_t)height);
    if (!made)
        return out_of_memory(error);
    made->width = width;
    made->height = height;
    if (!start_context(made)) {
        free(made);
        return failure(error, SWARD_UNSUPPORTED,
                       "no EGL driver here offers OpenGL ES 3; without a GPU, install libegl1, libegl-mesa0, "
                       "libgles2 and libgl1-mesa-dri");
    }
    if (!make_framebuffers(made, most_samples)) {
        canvas_close(made);
        return failure(error, SWARD_TOO_LARGE,
                       "the graphics driver cannot make a picture of %d x %d; pass a smaller --size", width,
                       height);
    }
    *canvas = made;
    return SWARD_OK;
}

/* The display stays open: EGL has one for the whole process, which other canvases may be using. */
void canvas_close(canvas *canvas)
{
    if (!canvas)
        return;
    eglMakeCurrent(canvas->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(canvas->display, canvas->context);
    eglReleaseThread();
    free(canvas);
}

const char *canvas_device(const canvas *canvas)
{
    (void)canvas;
    return (const char *)glGetString(GL_RENDERER);
}

sward_status canvas_read(canvas *canvas, const uint8_t **pixels, sward_error *error)
{
    const int32_t width = canvas->width, height = canvas->height;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, canvas->resolved);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas->resolved);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, canvas->pixels);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->drawn);

    *pixels = canvas->pixels;
    const GLenum fault = glGetError();
    if (fault == GL_OUT_OF_MEMORY)
        return failure(error, SWARD_NO_MEMORY,
                       "the graphics driver ran out of memory; lower --size or the surface's draw-distance");
    return fault == GL_NO_ERROR
               ? SWARD_OK
               : failure(error, SWARD_UNSUPPORTED, "the graphics driver failed with error 0x%x", fault);
}

sward_status canvas_write_png(canvas *canvas, const char *path, sward_error *error)
{
    const uint8_t *rgba;
    TRY(canvas_read(canvas, &rgba, error));
    uint8_t *rgb = canvas->pixels;
    for (size_t i = 0; i < (size_t)canvas->width * (size_t)canvas->height; i++)
        memmove(rgb + 3 * i, rgba + 4 * i, 3);

    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)canvas->width,
                       .height = (png_uint_32)canvas->height,
                       .format = PNG_FORMAT_RGB};
    FILE *file = fopen(path, "wb");
    const bool written = file && png_image_write_to_stdio(&image, file, 0, rgb, -3 * canvas->width, NULL);
    if ((file && fclose(file) != 0) || !written)
        return failure(error, SWARD_IO, "cannot write %s: %s", path, strerror(errno));
    return SWARD_OK;
}
