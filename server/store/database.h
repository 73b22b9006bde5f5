/* The artists' database: levels, and the checkpoints, journal and tiles that they are loaded from. */
#ifndef SWARD_STORE_DATABASE_H
#define SWARD_STORE_DATABASE_H

#include "edit/edit.h"
#include "store/connection.h"

extern const schema level_schema;

typedef sward_status level_visitor(void *context, int64_t id, const char *name, sward_error *error);

sward_status database_list_levels(database *database, level_visitor *visit, void *context,
                                  sward_error *error);
sward_status database_add_level(database *database, int64_t id, const char *name, sward_error *error);

/* With all that it has stored. */
sward_status database_delete_level(database *database, int64_t id, sward_error *error);

/* The checkpoint after which the journal is whole; 0 while nothing has been forgotten. */
sward_status database_read_horizon(database *database, int64_t level, uint64_t *horizon, sward_error *error);

sward_status database_add_checkpoint(database *database, int64_t level, uint64_t sequence, bool whole,
                                     span edit, sward_error *error);

typedef struct stored_edit {
    uint64_t sequence;
    span edit;
    edit_source source; /* of a journal entry */
    bool whole;         /* of a checkpoint */
} stored_edit;

typedef sward_status edit_visitor(void *context, const stored_edit *edit, sward_error *error);

#define LATEST ((uint64_t)INT64_MAX)

/* Those that build the level as of the last checkpoint up to `sequence`: a whole one, and those after it. */
sward_status database_read_checkpoints(database *database, int64_t level, uint64_t sequence,
                                       edit_visitor *visit, void *context, sward_error *error);

/* The one at `sequence`, if there is one. */
sward_status database_read_checkpoint(database *database, int64_t level, uint64_t sequence,
                                      edit_visitor *visit, void *context, sward_error *error);

/* The sequence of the last up to `sequence`; 0 if there is none. */
sward_status database_find_checkpoint(database *database, int64_t level, uint64_t sequence, bool whole,
                                      uint64_t *found, sward_error *error);

sward_status database_read_edits(database *database, int64_t level, uint64_t after_sequence,
                                 edit_visitor *visit, void *context, sward_error *error);

/* Adding a tile that is there is harmless. The second form takes it compressed, and checks it. */
sward_status database_add_tile(database *database, int64_t level, hash128 hash, span samples,
                               sward_error *error);
sward_status database_add_packed_tile(database *database, int64_t level, hash128 hash, span frame,
                                      size_t *size, sward_error *error);

/* From another level. Like a packed tile, it is spared from collection until an edit can have named it. */
sward_status database_copy_tile(database *database, int64_t from_level, int64_t level, hash128 hash,
                                sward_error *error);

/* Lets a pool read a level's evicted tiles on the spot, through whichever connection `database` is set to. */
typedef struct tile_source {
    database *database;
    int64_t level;
    sward_error error; /* the first */
} tile_source;

void tile_source_attach(tile_source *source, tile_pool *pool);

/* Whether it is there, and matches its hash. */
sward_status database_check_tile(database *database, int64_t level, hash128 hash, sward_error *error);

/* Sets `*samples` to `size` bytes from malloc, checked against the hash. */
sward_status database_read_tile(database *database, int64_t level, hash128 hash, size_t size,
                                uint8_t **samples, sward_error *error);

#endif
