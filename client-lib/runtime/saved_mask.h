/* A saved mask: the texels of its sectors that a game has changed. docs/runtime.md has the layout.
 *
 * It knows a mesh by name and geometry, and counts texels from the corner of the mesh's plot. Ids, plots and
 * places may therefore all differ in the bake that it is laid over. */
#ifndef SWARD_RUNTIME_SAVED_MASK_H
#define SWARD_RUNTIME_SAVED_MASK_H

#include "model/level.h"

#define SAVED_MASK_MAGIC "SWARDMSK"
#define SAVED_MASK_FORMAT 1

/* Replaces what `saved` holds. `painted` is `baked` but for the control maps of its sectors. Every tile of
 * both must be in memory. */
sward_status saved_mask_write(const level *baked, const level *painted, buffer *saved, sward_error *error);

/* Replaces `*level` with one that has the saved texels, and adds to `*skipped` the saved meshes that it has
 * no match for. After a failure it may have some of them. */
sward_status saved_mask_lay(level **level, span saved, uint32_t *skipped, sward_error *error);

/* Copies out `texels` of a control channel, which is neutral while there is no map. */
void read_control(const surface *surface, sward_channel channel, texel_rect texels, uint8_t *samples);

#endif
