/* The edit that takes one level to another. A checkpoint, a copy and a replica's update are all this. */
#ifndef SWARD_EDIT_DESCRIBE_H
#define SWARD_EDIT_DESCRIBE_H

#include "edit/edit.h"

/* Appends the steps that give `before` the entities and layer shapes of `after`, but none of its samples.
 * A layer whose shape changes comes out empty. */
void describe_structure(buffer *edit, const level *before, const level *after);

/* The same for one entity. Either may be NULL. */
void describe_entity(buffer *edit, const entity *was, const entity *is);

/* Told of each tile that a description names, perhaps more than once. */
typedef struct tile_listener {
    void (*named)(void *context, tile *tile);
    void *context;
} tile_listener;

/* Appends the steps that make `before` equal to `after` in everything, open strokes too. Tiles are given by
 * name only. `listener` may be NULL. */
void describe_level(buffer *edit, const level *before, const level *after, const tile_listener *listener);

/* Appends the steps that replace a channel of surface `id` with `layer`. They name every tile, so that they
 * give the same whatever came before them is undone. */
void describe_layer(buffer *edit, uint32_t id, sward_channel channel, const layer *layer);

/* Appends the steps that make `before` equal to `after`, which has no open strokes, replacing each layer and
 * setting so. */
void describe_replacement(buffer *edit, const level *before, const level *after);

/* The surface of `before` that describe_structure keeps as `surface`; NULL if it makes a new one. */
const surface *surface_predecessor(const level *before, const surface *surface);

#endif
