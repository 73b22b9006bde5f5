/* A shelf: the files that came with a mesh, and the only ones that it can open. A name in a mesh is looked up
 * among theirs, and is never used as a path. */
#ifndef SWARD_IMPORTER_MESHES_SHELF_H
#define SWARD_IMPORTER_MESHES_SHELF_H

#include "importer/request.h"

#include <assimp/cfileio.h>

typedef struct shelf {
    const import_request *request;
    char alias[32];   /* what assimp knows the mesh as, since it goes by the extension */
    char missed[160]; /* the first name that assimp asked for in vain, or "" */
} shelf;

/* By its path from the mesh, or else its last part. Letter case, the kind of slash and the escapes of a URI
 * make no difference. NULL if it was not given. */
const input_file *shelf_find(const shelf *shelf, const char *name);

/* For assimp. It borrows the shelf. */
struct aiFileIO shelf_io(shelf *shelf);

#endif
