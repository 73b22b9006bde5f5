/* A file's whole scene as one set of triangles. */
#ifndef SWARD_IMPORTER_MESHES_FLATTEN_H
#define SWARD_IMPORTER_MESHES_FLATTEN_H

#include "importer/meshes/stock.h"
#include "importer/report.h"
#include "importer/request.h"

/* Fills an empty stock from the request's files, at its scale. A file's second UV set is its lightmap's. */
sward_status flatten(const import_request *request, stock *stock, report *report, sward_error *error);

#endif
