/* Reading a file of any format as an image. */
#ifndef SWARD_IMPORTER_FORMATS_H
#define SWARD_IMPORTER_FORMATS_H

#include "importer/report.h"
#include "importer/request.h"

#include <stdio.h>

/* Tells the format from the file's signature, or else from its extension, and refuses one that the request's
 * kind does not take. The file becomes the report's subject, and the first file gives the report its format
 * and size. Rows are flipped if the request says so. A palette is left unapplied.
 *
 * Call image_free whether or not this succeeds. */
sward_status image_read(const import_request *request, const input_file *file, image *image, report *report,
                        sward_error *error);

/* The same for a mesh's texture, which is in `stream` and is named `name`. It leaves the report's subject and
 * keys alone, and closes the stream, which may be the NULL of a failure to open it. */
sward_status image_read_texture(FILE *stream, const char *name, image *image, report *report,
                                sward_error *error);

#endif
