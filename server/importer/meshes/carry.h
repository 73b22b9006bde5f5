/* Carrying what was painted on one geometry over to another. */
#ifndef SWARD_IMPORTER_MESHES_CARRY_H
#define SWARD_IMPORTER_MESHES_CARRY_H

#include "importer/pack.h"
#include "importer/request.h"

/* Writes each layer of `former` for the plot of `to`, which is `factors` times as large as `from`. A spot
 * takes the nearest former one, as if the two were of one scale, or the layer's fill if none is near. */
sward_status carry_painting(const former_pack *former, span from, span to, const double factors[3],
                            pack_writer *pack, sward_error *error);

#endif
