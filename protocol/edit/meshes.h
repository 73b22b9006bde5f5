/* Writing the steps that make sectors, and put meshes in them and take them out. */
#ifndef SWARD_EDIT_MESHES_H
#define SWARD_EDIT_MESHES_H

#include "edit/edit.h"
#include "model/sector.h"

/* The meshes of one sector that an edit is about. */
typedef struct sector_edit {
    buffer *edit;
    uint32_t id;
    const char *name;
    bool has_map[PAINTED_CHANNELS];
    plot_ledger plots;
} sector_edit;

/* Appends a new sector, which is barren and has no meshes; or takes up one that there is. */
void sector_edit_create(sector_edit *sector, buffer *edit, uint32_t id, const char *name);
void sector_edit_open(sector_edit *sector, buffer *edit, const surface *surface);

/* Appends a new mesh, which needs sector_edit_put_geometry too. */
void sector_edit_add_mesh(sector_edit *sector, uint32_t id, const char *name);

/* Gives a mesh a geometry, whose pages must be kept until the edit is applied, and a new, blank plot.
 * SWARD_NOT_READY means that pages are wanted. */
sward_status sector_edit_put_geometry(sector_edit *sector, uint32_t id, const attachment *geometry,
                                      texel_rect *plot, sward_error *error);

/* Gives a plot the samples of a layer of its size, whose fill is the map's; NULL is all fill. */
void sector_edit_put_layer(sector_edit *sector, texel_rect plot, sward_channel channel, const layer *layer);

/* Gives each plot of a sector its part of a layer over the atlas. What lies between plots is left out, since
 * paint there would be on no mesh. */
void edit_put_atlas(buffer *edit, const surface *surface, sward_channel channel, const layer *atlas);

/* Makes a plot neutral in every map. Do so for a mesh that goes, or gets another geometry. */
void sector_edit_clear(sector_edit *sector, texel_rect plot);

#endif
