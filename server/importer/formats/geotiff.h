/* The tags that make a TIFF an elevation file. */
#ifndef SWARD_IMPORTER_GEOTIFF_H
#define SWARD_IMPORTER_GEOTIFF_H

#include "importer/image.h"
#include "importer/report.h"

#include <tiffio.h>

/* Notes what the current directory says of units, cell size and holes. A plain TIFF says nothing. */
void geotiff_survey(TIFF *tiff, survey *survey, report *report);

#endif
