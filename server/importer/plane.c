#include "importer/plane.h"

#include <stdlib.h>
#include <string.h>

sward_status plane_create(plane *plane, plane_size size, sample_type type, uint8_t fill, sward_error *error)
{
    *plane = (struct plane){size, type, NULL};
    /* Zeroed pages cost nothing until they are written, so a header that lies about its size is cheap. */
    plane->samples = calloc(plane_count(plane), sample_size(type));
    if (!plane->samples)
        return out_of_memory(error);
    if (fill != 0)
        memset(plane->samples, fill, plane_bytes(plane));
    return SWARD_OK;
}

void plane_free(plane *plane)
{
    free(plane->samples);
    plane->samples = NULL;
}

bool plane_is_all(const plane *plane, uint8_t byte)
{
    return plane->samples[0] == byte &&
           memcmp(plane->samples, plane->samples + 1, plane_bytes(plane) - 1) == 0;
}

static void swap_bytes(uint8_t *a, uint8_t *b, size_t size)
{
    uint8_t held[4096];
    for (size_t at = 0; at < size; at += sizeof held) {
        const size_t part = size - at < sizeof held ? size - at : sizeof held;
        memcpy(held, a + at, part);
        memcpy(a + at, b + at, part);
        memcpy(b + at, held, part);
    }
}

void plane_flip_rows(plane *plane)
{
    for (int32_t top = 0, bottom = plane->size.height - 1; top < bottom; top++, bottom--)
        swap_bytes(plane_row(plane, top), plane_row(plane, bottom), plane_row_bytes(plane));
}
