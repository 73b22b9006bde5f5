/* What the commands on maps share. Private to commands/. */
#ifndef SWARD_COMMANDS_MAPS_H
#define SWARD_COMMANDS_MAPS_H

#include "commands/call_import.h"

/* By the arguments "surface" and "layer". */
sward_status find_map(call *call, const level *level, const surface **surface, map_kind *kind,
                      sward_error *error);

bool has_map(const surface *surface, map_kind kind);

/* Replaces a map's layers, passing over any that is the very one that the surface has. */
void put_layers(buffer *edit, const surface *surface, map_kind kind, const layer *layers);

static inline void put_number(buffer *edit, const surface *surface, const char *name, double number)
{
    edit_put_set(edit, ENTITY_SURFACE, surface->entity.id, name, (field_value){{number}});
}

#endif
