/* Finding a camera for a level's sectors. */
#ifndef SWARD_VIEWER_SECTOR_FRAMING_H
#define SWARD_VIEWER_SECTOR_FRAMING_H

#include "apps/viewer/visit.h"

/* Shows the largest sector and those around it, from the side with the most to see; or, if that is far, the
 * lushest place on them. With no meshes, it leaves the camera alone and `*aimed` false. */
sward_status frame_sectors(visit *visit, sward_frame *frame, bool *aimed, bool *shows_grass,
                           sward_error *error);

#endif
