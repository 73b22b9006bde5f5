/* Washes: the strokes on one channel that can still change.
 *
 * A stroke must not build up on itself, and strokes that are open together apply in the order they began.
 * So each keeps its coverage apart, and the channel is the base with every wash laid over it in turn:
 *
 *      wash 2  (ended, but wash 1 may yet paint under it)
 *      wash 1  (open)
 *      base    (the channel before wash 1 began)
 *
 * A wash that has ended and has none below it dries into the base. edit/stroke.c does the painting. */
#ifndef SWARD_MODEL_WASH_H
#define SWARD_MODEL_WASH_H

#include "model/layer.h"

/* Past this, the lowest wash dries even if its stroke is open, and that stroke goes on as a new one. */
#define WASHES_MAX 512

typedef struct wash {
    uint64_t stroke;
    uint8_t tool; /* a sward_tool */
    uint8_t value;
    bool ended;
    texel_rect texels; /* around all coverage */
    layer coverage;    /* u16, 0..65535 for 0..1 */
} wash;

typedef struct wash_stack {
    size_t references, count;
    layer base;
    wash washes[]; /* lowest first */
} wash_stack;

/* Makes `*slot` unshared, with room for one more wash. If it is NULL, it starts with `channel` as its base.
 * NULL if memory ran out. */
wash_stack *wash_stack_own(wash_stack **slot, const layer *channel);
void wash_stack_release(wash_stack *stack);

/* Puts an empty wash on top, in the room that wash_stack_own made. */
wash *wash_stack_push(wash_stack *stack, uint64_t stroke, uint8_t tool, uint8_t value);

#endif
