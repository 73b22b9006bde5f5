#include "model/wash.h"

#include <stdlib.h>

wash_stack *wash_stack_own(wash_stack **slot, const layer *channel)
{
    wash_stack *old = *slot;
    const size_t count = old ? old->count : 0;
    wash_stack *own = malloc(sizeof *own + (count + 1) * sizeof(wash));
    if (!own)
        return NULL;
    *own = (wash_stack){.references = 1, .count = count, .base = layer_copy(old ? &old->base : channel)};
    for (size_t i = 0; i < count; i++) {
        own->washes[i] = old->washes[i];
        own->washes[i].coverage = layer_copy(&old->washes[i].coverage);
    }
    wash_stack_release(old);
    *slot = own;
    return own;
}

void wash_stack_release(wash_stack *stack)
{
    if (!stack || --stack->references > 0)
        return;
    for (size_t i = 0; i < stack->count; i++)
        layer_free(&stack->washes[i].coverage);
    layer_free(&stack->base);
    free(stack);
}

wash *wash_stack_push(wash_stack *stack, uint64_t stroke, uint8_t tool, uint8_t value)
{
    const layer_shape shape = {stack->base.shape.width, stack->base.shape.height, SAMPLE_U16, 0};
    stack->washes[stack->count] =
        (wash){.stroke = stroke, .tool = tool, .value = value, .coverage.shape = shape};
    return &stack->washes[stack->count++];
}
