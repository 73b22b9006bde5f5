#include "apps/viewer/panel.h"

#include "apps/viewer/request.h"
#include "base/array.h"

#include <inttypes.h>

void switches_press(switches *switches, char key)
{
    const struct {
        char key;
        bool *value;
    } toggles[] = {{' ', &switches->is_still},
                   {'T', &switches->stomps},
                   {'B', &switches->shows_outlines},
                   {'L', &switches->has_lamps},
                   {'H', &switches->shows_panel}};
    for (size_t i = 0; i < COUNT_OF(toggles); i++)
        if (toggles[i].key == key)
            *toggles[i].value = !*toggles[i].value;
    if (key >= '1' && key <= '1' + SWARD_PASS_MOTION)
        switches->pass = (sward_pass_type)(key - '1');
}

static const char *on_or_off(bool on)
{
    return on ? "on" : "off";
}

void panel_draw(overlay *overlay, const switches *switches, bool walks, const readings *readings)
{
    const sward_render_counters *drawn = &readings->drawn;
    const sward_stomp_counters *stomped = &readings->stomped;
    const uint64_t *levels = drawn->blades_at_level;
    char text[640];
    snprintf(text, sizeof text,
             "%.1f ms, %" PRIu64 " draws, %" PRIu64 " triangles, %" PRIu64 " bytes uploaded\n"
             "chunks: %" PRIu64 " of %" PRIu64 "\n"
             "blades: %" PRIu64 " of %" PRIu64 "\n"
             "by detail: %" PRIu64 ", %" PRIu64 ", %" PRIu64 ", %" PRIu64 "\n"
             "stomps: %u accepted, %u tiles awake\n"
             "rejected: %u inactive, %u outside, %u above, %u below, %u invalid, %u over the cap",
             1000 * readings->frame_s, drawn->draw_calls, drawn->triangles_drawn, drawn->bytes_uploaded,
             drawn->chunks_drawn, drawn->chunks_considered, drawn->blades_drawn, drawn->blades_considered,
             levels[0], levels[1], levels[2], levels[3], stomped->accepted, stomped->tiles_awake,
             stomped->inactive, stomped->outside, stomped->above, stomped->below, stomped->invalid,
             stomped->over_cap);
    overlay_text(overlay, text, true);

    snprintf(text, sizeof text,
             "Tab: %s    drag: turn    wheel: zoom    WASD: move    Shift: hurry    F: back to the start\n"
             "Space: wind (%s)    T: stomping (%s)    C: clear    B: bounds (%s)    L: lamps (%s)\n"
             "1 to 5: pass (%s)    H: hide this    Esc: quit",
             walks ? "orbit" : "walk", on_or_off(!switches->is_still), on_or_off(switches->stomps),
             on_or_off(switches->shows_outlines), on_or_off(switches->has_lamps), pass_names[switches->pass]);
    overlay_text(overlay, text, false);
}
