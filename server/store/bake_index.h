/* The bake store's database: where each piece lies, and which bakes, files and tags there are. */
#ifndef SWARD_STORE_BAKE_INDEX_H
#define SWARD_STORE_BAKE_INDEX_H

#include "base/text.h"
#include "store/connection.h"

extern const schema bake_schema;

typedef struct piece_place {
    hash128 hash;
    uint32_t pack, size;
    uint64_t start;
} piece_place;

/* `place->size` is 0 if there is no such piece. */
sward_status bake_index_find_piece(database *index, hash128 hash, piece_place *place, sward_error *error);

/* Appends a piece_place for each, in the order in which they lie. */
sward_status bake_index_list_pieces(database *index, buffer *places, sward_error *error);
sward_status bake_index_set_piece(database *index, const piece_place *place, sward_error *error);
sward_status bake_index_delete_piece(database *index, hash128 hash, sward_error *error);

#define LATEST_BAKE "latest"
#define EVERY_LEVEL 0

typedef struct stored_bake {
    int64_t number; /* never used again; 0 for no bake */
    int64_t level;
    hash128 id;
    uint64_t sequence, blades, bytes;
    int64_t time_ms;
    char author[NAME_SIZE];
    bool followed, pinned, damaged, tagged, latest;
} stored_bake;

/* `name` is LATEST_BAKE, an id or a tag. `bake->number` is 0 if there is none. */
sward_status bake_index_find(database *index, int64_t level, const char *name, stored_bake *bake,
                             sward_error *error);

/* Appends a stored_bake for each, newest first. */
sward_status bake_index_list(database *index, int64_t level, buffer *bakes, sward_error *error);

/* Makes it the level's latest, and sets its number. One that is there already keeps its flags and tags. */
sward_status bake_index_add(database *index, stored_bake *bake, sward_error *error);

/* Stores `pinned` and `damaged`. */
sward_status bake_index_flag(database *index, const stored_bake *bake, sward_error *error);

/* With its files and tags, but not its pieces. */
sward_status bake_index_delete(database *index, const stored_bake *bake, sward_error *error);

/* For a tag, `recipe` is empty. */
typedef sward_status name_visitor(void *context, const char *name, span recipe, sward_error *error);

sward_status bake_index_set_file(database *index, const stored_bake *bake, const char *name, span recipe,
                                 sward_error *error);

/* Replaces what `recipe` holds; it is empty if there is no such file. */
sward_status bake_index_find_file(database *index, const stored_bake *bake, const char *name, buffer *recipe,
                                  sward_error *error);
sward_status bake_index_list_files(database *index, const stored_bake *bake, name_visitor *visit,
                                   void *context, sward_error *error);

sward_status bake_index_set_tag(database *index, const stored_bake *bake, const char *tag,
                                sward_error *error);
sward_status bake_index_delete_tag(database *index, int64_t level, const char *tag, sward_error *error);
sward_status bake_index_list_tags(database *index, const stored_bake *bake, name_visitor *visit,
                                  void *context, sward_error *error);

#endif
