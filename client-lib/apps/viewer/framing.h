/* Finding a camera for a level: on its sectors, if grass shows there; or else a few steps from thick grass,
 * as near the middle of its largest grassy terrain as can be, with nothing in the way. */
#ifndef SWARD_VIEWER_FRAMING_H
#define SWARD_VIEWER_FRAMING_H

#include "apps/viewer/visit.h"

/* Sets the frame's eye and target. If nothing has grass, it shows the sectors, or else the ground. */
sward_status frame_level(visit *visit, sward_frame *frame, sward_error *error);

#endif
