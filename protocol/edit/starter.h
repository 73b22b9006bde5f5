/* The species and presets that a new level comes with. */
#ifndef SWARD_EDIT_STARTER_H
#define SWARD_EDIT_STARTER_H

#include "edit/edit.h"

enum starter_preset {
    PRESET_MEADOW = 1,
    PRESET_LAWN,
    PRESET_WILDFLOWERS,
    PRESET_UNDERGROWTH,
    PRESET_MARSH
};

void edit_put_starter_set(buffer *edit);

/* Appends the steps that add a flat terrain, seeded from its name. */
void edit_put_flat_terrain(buffer *edit, uint32_t id, const char *name, double size_x_m, double size_z_m);

#endif
