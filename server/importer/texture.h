/* Pictures as the colour textures of plants and meshes. */
#ifndef SWARD_IMPORTER_TEXTURE_H
#define SWARD_IMPORTER_TEXTURE_H

#include "importer/report.h"

#include <stdio.h>

/* Appends an image as model/geometry.h lays it out, scaled down if need be. It closes `stream`, which may be
 * the NULL of a failure to open it. */
sward_status texture_read(FILE *stream, const char *name, buffer *out, report *report, sward_error *error);

#endif
