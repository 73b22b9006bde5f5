/* What the commands on meshes share: asking the importer for a geometry, and naming. Private to commands/. */
#ifndef SWARD_COMMANDS_CHARTING_H
#define SWARD_COMMANDS_CHARTING_H

#include "commands/call_import.h"
#include "edit/meshes.h"

/* The settings of a mesh that its geometry is made for. */
typedef struct charting {
    double scale[3];
    double texel_m; /* FIELD_NONE takes its sector's */
} charting;

/* Checks all of a mesh's `settings`, and lays them over those of `was`, or over the defaults if it is NULL.
 */
sward_status charting_read(const level *level, const mesh *was, json_t *settings, charting *wished,
                           sward_error *error);

bool charting_is_of(const charting *charting, const mesh *mesh);

/* As the importer takes it. Files are right-handed, so a left-handed level mirrors X, as Unity does. */
json_t *scale_to_json(const level *level, const double scale[3]);

/* Completes a request of the kind "mesh". `sector_texel_m` may be FIELD_NONE. */
sward_status charting_request(json_t *request, const level *level, const charting *charting,
                              double sector_texel_m, sward_error *error);

/* The mesh that the argument "name" names, which must be of the sector "surface" if that is given. */
sward_status call_find_mesh(call *call, const level *level, const mesh **found, sward_error *error);

/* The name that was given, unless it is NULL; or else one like `stem`, which neither the level nor the keys
 * of `taken` have. `taken` may be NULL. */
sward_status mesh_choose_name(const level *level, const json_t *given, const char *stem, json_t *taken,
                              char name[NAME_SIZE], sward_error *error);

#endif
