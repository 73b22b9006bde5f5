/* The artists' database: levels, their journals, checkpoints and tiles. */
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

/* Who made an edit. */
typedef struct provenance {
    char author[NAME_SIZE];
    char action[32]; /* the name of a command; empty for painting */
    hash128 client;
    uint64_t batch;
    edit_source source;
} provenance;

typedef struct journal_entry {
    uint64_t sequence;
    int64_t time_ms;
    provenance provenance;
    buffer edit, touched;
} journal_entry;

sward_status database_add_edit(database *database, int64_t level, const journal_entry *entry,
                               sward_error *error);
sward_status database_add_checkpoint(database *database, int64_t level, uint64_t sequence, bool whole,
                                     span edit, sward_error *error);

typedef struct stored_edit {
    uint64_t sequence;
    span edit;
    edit_source source; /* of a journal entry */
    bool whole;         /* of a checkpoint */
} stored_edit;

typedef sward_status edit_visitor(void *context, const stored_edit *edit, sward_error *error);

/* From the last whole checkpoint on. */
sward_status database_read_checkpoints(database *database, int64_t level, edit_visitor *visit, void *context,
                                       sward_error *error);
sward_status database_read_edits(database *database, int64_t level, uint64_t after_sequence,
                                 edit_visitor *visit, void *context, sward_error *error);

/* Adding a tile that is there is harmless. The second form takes it compressed, and checks it. */
sward_status database_add_tile(database *database, int64_t level, hash128 hash, span samples,
                               sward_error *error);
sward_status database_add_packed_tile(database *database, int64_t level, hash128 hash, span frame,
                                      size_t *size, sward_error *error);

/* Sets `*samples` to `size` bytes from malloc, checked against the hash. */
sward_status database_read_tile(database *database, int64_t level, hash128 hash, size_t size,
                                uint8_t **samples, sward_error *error);

#endif
