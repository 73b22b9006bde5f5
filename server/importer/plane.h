/* A plane: one channel of an image, whole and in memory, row by row. */
#ifndef SWARD_IMPORTER_PLANE_H
#define SWARD_IMPORTER_PLANE_H

#include "model/layer.h"

/* Zeroed stands for a size that was not given. */
typedef struct plane_size {
    int32_t width, height;
} plane_size;

typedef struct plane {
    plane_size size;
    sample_type type;
    uint8_t *samples; /* from malloc */
} plane;

static inline bool plane_size_equal(plane_size a, plane_size b)
{
    return a.width == b.width && a.height == b.height;
}

static inline plane_size plane_size_or(plane_size size, plane_size otherwise)
{
    return size.width > 0 ? size : otherwise;
}

static inline size_t plane_count(const plane *plane)
{
    return (size_t)plane->size.width * (size_t)plane->size.height;
}

static inline size_t plane_bytes(const plane *plane)
{
    return plane_count(plane) * sample_size(plane->type);
}

static inline size_t plane_row_bytes(const plane *plane)
{
    return (size_t)plane->size.width * sample_size(plane->type);
}

static inline uint8_t *plane_row(const plane *plane, int32_t y)
{
    return plane->samples + (size_t)y * plane_row_bytes(plane);
}

/* Every byte starts as `fill`. */
sward_status plane_create(plane *plane, plane_size size, sample_type type, uint8_t fill, sward_error *error);
void plane_free(plane *plane);

/* Whether every byte of every sample is `byte`. */
bool plane_is_all(const plane *plane, uint8_t byte);

void plane_flip_rows(plane *plane);

#endif
