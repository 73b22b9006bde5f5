/* Being a guest in the host's context: each public call that uses it arrives and leaves through here. */
#ifndef SWARD_RENDER_GUEST_H
#define SWARD_RENDER_GUEST_H

#include "render/gpu.h"

#define GUEST_SWITCHES 7
#define GUEST_INTEGERS 15

/* Where the host's drawing goes. */
typedef struct guest_target {
    GLint draw_framebuffer, read_framebuffer, viewport[4], scissor[4];
    GLboolean is_scissored, is_offset;
    GLfloat polygon_offset[2];
} guest_target;

void guest_target_save(guest_target *target);
void guest_target_restore(const guest_target *target);

/* The host's state. */
typedef struct guest {
    guest_target target;
    bool restores; /* the rest as well */
    GLboolean switches[GUEST_SWITCHES], colour_mask[4], depth_mask;
    GLint integers[GUEST_INTEGERS];
    GLint textures[UNIT_COUNT], samplers[UNIT_COUNT];
    struct {
        GLint buffer;
        GLint64 start, size;
    } blocks[BLOCK_COUNT];
} guest;

/* Puts the context in the state that all drawing and uploading here starts from. The target is still the
 * host's. */
void guest_arrive(guest *guest, bool restores);

void guest_leave(const guest *guest);

#endif
