/* Marks: where an edit reached, whether or not that changed anything. A stroke of full density over full
 * density changes nothing, until somebody undoes the stroke beneath it. */
#ifndef SWARD_EDIT_MARKS_H
#define SWARD_EDIT_MARKS_H

#include "model/surface.h"

/* In place of a channel: the entity's own settings and attachments. */
#define MARK_SETTINGS UINT8_MAX

/* All the tiles of any layer. */
#define EVERY_TILE ((tile_rect){0, 0, UINT16_MAX, UINT16_MAX})

typedef struct mark {
    uint8_t kind; /* an entity_kind */
    uint8_t channel;
    uint32_t id;

    /* The entity was created or removed, or the mesh got another geometry; or the layer was replaced by one
     * of another shape, or by none. What came before and what came after cannot be laid over each other. A
     * neutral map that replaces none is no such break. */
    bool breaks;

    tile_rect tiles;
    layer_shape shape; /* that the edit left the layer with */
} mark;

/* Zeroed is empty. */
typedef struct marks {
    buffer items;
} marks;

static inline const mark *marks_begin(const marks *marks)
{
    return (const void *)marks->items.data;
}

static inline size_t marks_count(const marks *marks)
{
    return marks->items.size / sizeof(mark);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `each` is a name being declared. */
#define marks_for_each(each, marks)                                                                     \
    for (const mark *each = marks_begin(marks); each && each < marks_begin(marks) + marks_count(marks); \
         each++)
/* NOLINTEND(bugprone-macro-parentheses) */

void marks_free(marks *marks);
void marks_add(marks *marks, const mark *added);

/* Sorts them, and merges those of one channel. The two that follow need this. */
void marks_settle(marks *marks);

/* NULL if there is none. */
const mark *marks_find(const marks *marks, entity_kind kind, uint32_t id, unsigned channel);

/* Whether any channel of a surface is marked. */
bool marks_reach_samples(const marks *marks, uint32_t surface);

void put_marks(buffer *out, const marks *marks);

/* Adds to those that are there. */
sward_status take_marks(span bytes, marks *marks, sward_error *error);

#endif
