/* Reading a mesh's file, with assimp. */
#ifndef SWARD_IMPORTER_MESHES_MESH_FILE_H
#define SWARD_IMPORTER_MESHES_MESH_FILE_H

#include "importer/meshes/shelf.h"
#include "importer/report.h"

struct aiScene;

/* From a file's first bytes, or else its name, as an extension; NULL if it is no format that is taken. */
const char *mesh_format_of(span bytes, const char *name);

/* Reads the first file of the shelf's request, in metres and with its polygons cut into triangles. Free the
 * scene with aiReleaseImport. */
sward_status mesh_file_read(shelf *shelf, const struct aiScene **scene, report *report, sward_error *error);

#endif
