/* Finding a camera for a level's sectors. */
#ifndef SWARD_VIEWER_SECTOR_FRAMING_H
#define SWARD_VIEWER_SECTOR_FRAMING_H

#include "apps/viewer/visit.h"

/* Shows the largest sector and those around it, from the side that has most grass. If that is too far off for
 * blades to be seen, it goes up to some. Leaves the frame alone if no sector has a mesh. */
sward_status frame_sectors(visit *visit, sward_frame *frame, sward_error *error);

#endif
