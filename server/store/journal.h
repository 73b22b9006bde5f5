/* Recording edits: in the journal, as parts of actions, and as batches that a replica need not send again. */
#ifndef SWARD_STORE_JOURNAL_H
#define SWARD_STORE_JOURNAL_H

#include "edit/region.h"
#include "store/database.h"

#define WHAT_SIZE 32

/* Who made an edit. */
typedef struct provenance {
    char author[NAME_SIZE];
    char action[WHAT_SIZE];  /* what history calls it; empty for painting, which is named by its channel */
    char subject[NAME_SIZE]; /* if empty, the name of what it touched */
    bool continues;          /* its artist's last action, if that is the same command on the same subject */
    hash128 client;
    uint64_t batch;
    edit_source source;
} provenance;

typedef struct journal_entry {
    uint64_t sequence;
    int64_t time_ms;
    provenance provenance;
    buffer edit, touched;
    buffer tiles; /* those that it names and storage lacks, each in a section */

    /* For its action. */
    region region;
    bool undoable;
    bool in_stroke, ends_stroke;
    uint64_t stroke;
    uint64_t target; /* the action that it undoes or redoes; or 0 */
    bool undoes;
} journal_entry;

sward_status database_add_edit(database *database, int64_t level, const journal_entry *entry,
                               sward_error *error);

/* Each is in a section. */
sward_status database_add_tiles(database *database, int64_t level, span tiles, sward_error *error);

/* Appends a u64 for each stroke that has not ended. */
sward_status database_list_strokes(database *database, int64_t level, buffer *strokes, sward_error *error);

typedef struct batch_run {
    uint64_t first, last;
} batch_run;

/* Appends the runs of a client's batches that were applied, from `first` on, in order. */
sward_status database_read_batches(database *database, int64_t level, hash128 client, uint64_t first,
                                   buffer *runs, sward_error *error);

#endif
