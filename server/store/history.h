/* Reading history: actions, and the edits that they are made of. */
#ifndef SWARD_STORE_HISTORY_H
#define SWARD_STORE_HISTORY_H

#include "store/journal.h"

/* A whole stroke, or any other edit. It is known by the sequence of its first edit. */
typedef struct action {
    uint64_t sequence, last;
    int64_t time_ms;
    char author[NAME_SIZE], what[WHAT_SIZE], subject[NAME_SIZE];
    region region;
    bool open, undoable, undone;
    uint64_t stroke; /* while it is open */
    uint64_t target; /* of an undo or redo */
} action;

/* Each of these leaves `found->sequence` 0 if there is none. */
sward_status database_read_action(database *database, int64_t level, uint64_t sequence, action *found,
                                  sward_error *error);

/* What an artist's undo or redo means, if they asked for it after edit `sequence`. A new action of theirs
 * leaves nothing to redo. */
sward_status database_find_toggle(database *database, int64_t level, const char *author, bool redo,
                                  uint64_t sequence, action *found, sward_error *error);

typedef struct action_filter {
    uint64_t before;
    char author[NAME_SIZE]; /* empty for all */
    region region;          /* nowhere for anywhere */
    size_t limit;
} action_filter;

/* Appends actions, newest first. */
sward_status database_list_actions(database *database, int64_t level, const action_filter *filter,
                                   buffer *actions, sward_error *error);

typedef struct past_edit {
    uint64_t sequence, action;
    bool undone;
    uint64_t target;
    const char *author;
    span edit, touched;
} past_edit;

typedef sward_status past_edit_visitor(void *context, const past_edit *edit, sward_error *error);

typedef enum past_edits {
    PAST_EDITS,   /* all after `from`, in order */
    PAST_TOGGLES, /* the undos and redos after `from`, with only their targets and marks */
    PAST_PARTS    /* those of action `from`, with only their marks */
} past_edits;

sward_status database_read_past(database *database, int64_t level, past_edits which, uint64_t from,
                                uint64_t last, past_edit_visitor *visit, void *context, sward_error *error);

#endif
