/* Ending the strokes that their artists have left open. Such a stroke keeps all later ones on its channel
 * from drying, which slows them; so it matters only while others paint, and that is when it is looked at. */
#include "level/internal.h"

#include <string.h>

/* Long enough for a client to come back, or for the daemon to be restarted under it. */
#define PATIENCE_MS 60000
#define MOST_OPEN_STROKES 256

typedef struct open_stroke {
    uint64_t stroke, painted_ms;
} open_stroke;

static void add(live_level *live, uint64_t stroke)
{
    put_bytes(&live->strokes, &(open_stroke){stroke, alarm_clock_now_ms(live->services->clock)},
              sizeof(open_stroke));
    live->strokes.failed = false; /* it then stays open until its artist ends or undoes it */
}

static void forget(live_level *live, uint64_t stroke)
{
    open_stroke *all = (void *)live->strokes.data;
    const size_t count = live->strokes.size / sizeof *all;
    for (size_t i = 0; i < count; i++) {
        if (all[i].stroke == stroke) {
            memmove(all + i, all + i + 1, (count - i - 1) * sizeof *all);
            live->strokes.size -= sizeof *all;
            return;
        }
    }
}

sward_status strokes_load(live_level *live, database *database, sward_error *error)
{
    buffer strokes = {0};
    const sward_status status = database_list_strokes(database, live->id, &strokes, error);
    for (reader in = reader_of(buffer_span(&strokes)); in.left > 0;)
        add(live, take_u64(&in));
    buffer_free(&strokes);
    return status;
}

void strokes_end(live_level *live, uint64_t stroke)
{
    buffer edit = {0};
    edit_put_end_stroke(&edit, stroke);
    forget(live, stroke);
    if (!edit.failed)
        live_level_submit(live, NULL, &(provenance){.author = "swardd", .source = EDIT_FROM_DAEMON},
                          buffer_span(&edit));
    buffer_free(&edit);
}

void strokes_note(live_level *live, const journal_entry *entry)
{
    stroke_part part;
    for (reader in = reader_of(buffer_span(&entry->edit)); edit_next_stroke(&in, &part);) {
        forget(live, part.stroke);
        if (!part.ends)
            add(live, part.stroke);
    }
    while (live->strokes.size > 0) {
        const open_stroke *oldest = (const void *)live->strokes.data;
        if (live->strokes.size <= MOST_OPEN_STROKES * sizeof *oldest &&
            alarm_clock_now_ms(live->services->clock) - oldest->painted_ms < PATIENCE_MS)
            return;
        strokes_end(live, oldest->stroke);
    }
}
