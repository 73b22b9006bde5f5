/* The other files that a mesh's file names: a glTF's buffers and images, an OBJ's materials and theirs, and
 * an FBX's images. */
#ifndef SWARD_CLI_COMPANIONS_H
#define SWARD_CLI_COMPANIONS_H

#include "document/json.h"

#define COMPANIONS_MAX 63

/* Adds the path of each one that exists to `found`, under the name that the mesh knows it by. What is missing
 * or unreadable is left for the importer to report.
 *
 * A mesh from anywhere must not get any file uploaded. So only images, and .bin and .mtl files in or under
 * the mesh's own folder, are taken. */
void companions_find(const char *mesh_path, json_t *found);

#endif
