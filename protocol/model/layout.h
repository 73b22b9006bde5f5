/* How a surface of either kind lies in the world and is cut into chunks. Whatever deals in chunks asks here,
 * so that terrains and sectors share one pipeline. */
#ifndef SWARD_MODEL_LAYOUT_H
#define SWARD_MODEL_LAYOUT_H

#include "model/sector.h"
#include "model/terrain.h"

/* All of its chunks. A chunk's number is its rect_index in this; a sector's are one row. */
chunk_rect surface_chunks(const surface *surface);

static inline uint32_t surface_chunk_count(const surface *surface)
{
    return (uint32_t)rect_area(surface_chunks(surface));
}

/* The most blades that one chunk can have. */
uint32_t surface_candidates(const surface *surface);

/* Where in the world its roots can be, and those of one chunk. */
bounds surface_bounds(const surface *surface);
bounds surface_chunk_bounds(const surface *surface, uint32_t number);

/* The samples of a channel that are in use, or will be once it is painted. */
texel_rect surface_texels(const surface *surface, sward_channel channel);

typedef void chunks_visitor(void *context, const surface *surface, chunk_rect chunks);

/* Visits, once each, the chunks that can have a root within a box of the world. */
void surface_chunks_in(const surface *surface, bounds box, chunks_visitor *visit, void *context);

/* One rectangle around those, which on a sector can hold others too. */
chunk_rect surface_chunks_around(const surface *surface, bounds box);

/* Visits the chunks whose blades can change when `texels` do. */
void surface_chunks_under(const surface *surface, sward_channel channel, texel_rect texels,
                          chunks_visitor *visit, void *context);

#endif
