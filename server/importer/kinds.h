/* The kinds of import. Each reads the request's files, writes layers to `pack` and fills in `report`.
 * Their errors leave out the file's name, which is the report's subject. */
#ifndef SWARD_IMPORTER_KINDS_H
#define SWARD_IMPORTER_KINDS_H

#include "importer/pack.h"
#include "importer/request.h"

typedef sward_status importer(const import_request *request, pack_writer *pack, report *report,
                              sward_error *error);

importer import_heights; /* a terrain's samples */
importer import_control; /* a whole control map, or a mask for one of its channels */
importer import_presets; /* a preset map */
importer import_ground;  /* splat maps, and the cover and dryness that follow from them */
importer import_resized; /* the layers of a tile pack, at another size */

/* These write pages of what model/geometry.h lays out. */
importer import_mesh; /* and the tiles of the painting that is carried over to it */
importer import_mesh_texture;

/* In place of tiles, these write the bytes that model/plant.h lays out. */
importer import_plant_mesh;
importer import_plant_texture;

#endif
