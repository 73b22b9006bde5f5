/* The viewer's switches, and the text that tells of them and of the last frame. */
#ifndef SWARD_VIEWER_PANEL_H
#define SWARD_VIEWER_PANEL_H

#include "apps/viewer/overlay.h"

/* All are the user's own; none is an edit to the level. */
typedef struct switches {
    sward_pass_type pass;
    bool is_still, stomps, shows_outlines, has_lamps, shows_panel;
} switches;

/* Ignores keys that are not switches. */
void switches_press(switches *switches, char key);

typedef struct readings {
    double frame_s;
    sward_render_counters drawn;
    sward_stomp_counters stomped;
} readings;

void panel_draw(overlay *overlay, const switches *switches, bool walks, const readings *readings);

#endif
