/* sward export: what walks a region and what writes each format have in common.
 *
 * A format appends to a body on the disk as patches of grass come, and makes its head last, once it knows
 * what the body holds. So memory does not grow with the region. */
#ifndef SWARD_CLI_EXPORT_H
#define SWARD_CLI_EXPORT_H

#include "apps/cli/cli.h"
#include "files/open_file.h"
#include "replica/scene.h"
#include "sward/instances.h"

typedef struct exported_blade {
    uint32_t chunk;
    blade record;
    sward_instance instance;
} exported_blade;

/* The blades of one species in one square of one surface. */
typedef struct export_patch {
    const entity *surface, *species;
    const double *origin; /* of the surface */
    const sward_model *model;
    const exported_blade *blades;
    size_t count; /* never 0 */
} export_patch;

typedef struct export_file {
    const char *path;
    bool left_handed;
    uint64_t blades;
    open_file body; /* its `size` is kept up */
    json_t *notes;  /* an object, for the format to keep what its head will need */
} export_file;

typedef struct export_format {
    const char *extension;
    sward_status (*add)(export_file *file, const export_patch *patch, sward_error *error);
    sward_status (*put_head)(export_file *file, buffer *head, sward_error *error);
    bool body_apart; /* in export_body_path, and not after the head */
} export_format;

extern const export_format export_glb, export_gltf, export_ply;

/* --- export_file.c --- */

sward_status export_file_open(const char *path, export_file *file, sward_error *error);
sward_status export_file_append(export_file *file, const buffer *bytes, sward_error *error);

/* Puts the file in place if `status` is SWARD_OK, and leaves nothing behind otherwise. */
sward_status export_file_close(export_file *file, const export_format *format, sward_status status,
                               sward_error *error);

/* The file's path with .bin for its extension. */
file_path export_body_path(const export_file *file);

/* Percent-encoded, down to ASCII letters, digits, "-" and ".". */
void put_escaped(buffer *out, const char *text);

/* --- export_region.c --- */

typedef struct export_choice {
    bounds region;
    const char *surface; /* NULL for all */
    double share;
    uint32_t coarseness;
} export_choice;

/* A level or a bake. */
typedef struct export_source {
    const sward_scene *scene;
    sward_status (*look)(void *context, double x, double z, double radius_m, sward_error *error);
    void *context;
} export_source;

sward_status export_region(const export_source *source, const export_choice *choice,
                           const export_format *format, export_file *file, sward_error *error);

#endif
