/* A stroke's points from a text file, as people type it and spreadsheets save it. */
#ifndef SWARD_CLI_POINTS_FILE_H
#define SWARD_CLI_POINTS_FILE_H

#include "base/bytes.h"
#include "base/error.h"

/* Appends a sward_point for each line. Cells are split at commas, semicolons or tabs, and may be quoted. A
 * header says which columns are x, y and z, and the others are passed over; without one there must be just
 * X,Z or X,Y,Z. A point's `y` is NaN if it has none. */
sward_status points_file_read(const char *path, buffer *points, sward_error *error);

#endif
