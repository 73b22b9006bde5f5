/* The one edit type.
 *
 * An edit is its bytes: a list of steps, which apply together or not at all. The same bytes carry a stroke
 * from a client, fill the journal, make up a checkpoint and keep a replica current. docs/protocol.md has the
 * layout. Build an edit by appending steps to a buffer, and check the buffer once at the end. */
#ifndef SWARD_EDIT_EDIT_H
#define SWARD_EDIT_EDIT_H

#include "edit/brush.h"
#include "edit/marks.h"
#include "model/level.h"

/* The numbers are stored. */
typedef enum step_type {
    STEP_STROKE = 1,
    STEP_TEXELS = 2,
    STEP_CREATE = 3,
    STEP_SET = 4,
    STEP_ATTACH = 5,
    STEP_REMOVE = 6,
    STEP_LAYER = 7,
    STEP_TILES = 8,
    STEP_WASHES = 9,
    STEP_END_STROKE = 10,
    STEP_MAP = 11,
    STEP_PAGE = 12,
    STEP_TYPE_END
} step_type;

typedef enum edit_source {
    EDIT_FROM_ARTIST, /* may only paint, only what is not linked, and only so much at once */
    EDIT_FROM_REPLAY, /* an artist's, from the journal: it was accepted once, whatever the limit is now */
    EDIT_FROM_UPLOAD, /* may only describe a level, naming its tiles */
    EDIT_FROM_DAEMON
} edit_source;

/* How many texels one artist's edit may visit, so that none holds up the level for long. */
#define EDIT_MAX_WORK (UINT64_C(1) << 25)

/* Makes the level that follows `before`. SWARD_NOT_READY means that tiles are wanted: fetch them and apply
 * the edit again.
 *
 * Where the edit reached is added to `touched`, unless that is NULL. */
sward_status edit_apply(const level *before, span edit, edit_source source, level **after, marks *touched,
                        sward_error *error);

/* As edit_apply, replacing `*current` on success. */
sward_status edit_advance(level **current, span edit, edit_source source, sward_error *error);

typedef struct step {
    step_type type;
    reader body;
} step;

/* Moves on to the next step. False at the end; and at one that is cut short, with `edit->failed` set. */
bool edit_next_step(reader *edit, step *step);

typedef void tile_name_visitor(void *context, hash128 hash);

/* Visits the tiles that an edit names, which must be in storage for it to be replayed. */
void edit_visit_tile_names(span edit, tile_name_visitor *visit, void *context);

/* For stroke_part.surface: every terrain that the stroke passes over. */
#define EVERY_TERRAIN 0

#define STROKE_PART_MAX_POINTS 1024

/* A piece of a stroke. Each piece after the first starts with the last point of the one before. */
typedef struct stroke_part {
    uint32_t surface;
    uint64_t stroke; /* chosen by the client, at random */
    brush brush;
    bool ends;
    size_t point_count;
    const stroke_point *points;
    reader rest; /* its points, unread, from edit_next_stroke */
} stroke_part;

void edit_put_stroke(buffer *edit, const stroke_part *part);

/* Ends a stroke wherever it is open, for an artist who left without doing so. */
void edit_put_end_stroke(buffer *edit, uint64_t stroke);

/* Moves on to the next part of a stroke in an edit, and reads all of it but its points. A step that ends a
 * stroke reads as a part with that stroke and nothing else. False at the end, or at a step that is malformed.
 */
bool edit_next_stroke(reader *edit, stroke_part *part);

/* Returns where the caller must put the samples, row by row; NULL if memory ran out. */
uint8_t *edit_put_texels(buffer *edit, uint32_t surface, sward_channel channel, texel_rect texels,
                         sample_type type);

void edit_put_create(buffer *edit, entity_kind kind, uint32_t id, const char *name);
void edit_put_remove(buffer *edit, entity_kind kind, uint32_t id);
void edit_put_attach(buffer *edit, entity_kind kind, uint32_t id, unsigned slot, span bytes);

/* `name` must be a field of the kind. */
void edit_put_set(buffer *edit, entity_kind kind, uint32_t id, const char *name, field_value value);

/* Replaces a channel with an empty layer of `shape`, or with none. */
void edit_put_layer(buffer *edit, uint32_t surface, sward_channel channel, layer_shape shape);

/* Makes the neutral map that a painted channel is part of, as a first stroke does but at a given size. Unlike
 * a layer step, it spares a map that a redo has made beneath it. */
void edit_put_map(buffer *edit, uint32_t surface, sward_channel channel, layer_shape shape);

/* Gives the bytes of a page that the level names already. It changes nothing, and is for replicas. */
void edit_put_page(buffer *edit, const uint8_t page[PAGE_BYTES]);

/* Starts a step of any length. Append its items, then pass what was returned to section_close. */
size_t edit_open_set(buffer *edit, entity_kind kind, uint32_t id);             /* assignments */
size_t edit_open_tiles(buffer *edit, uint32_t surface, sward_channel channel); /* tile names */
size_t edit_open_washes(buffer *edit, uint32_t surface, sward_channel channel);

/* Names a tile that is in storage; a zero hash removes the one there. */
void put_tile_name(buffer *edit, int32_t x, int32_t z, hash128 hash);

typedef struct tile_name {
    int32_t x, z;
    hash128 hash;
} tile_name;

tile_name take_tile_name(reader *in);

#endif
