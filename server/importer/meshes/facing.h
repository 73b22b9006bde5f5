/* Which side of a file's triangles grows grass, where their own order cannot be what was meant. */
#ifndef SWARD_IMPORTER_MESHES_FACING_H
#define SWARD_IMPORTER_MESHES_FACING_H

#include "importer/meshes/stock.h"
#include "importer/report.h"

/* Turns a stock that is wound against its normals, and then each object that is a solid turned inside out. */
void face_outward(stock *stock, report *report);

#endif
