/* A level while the daemon has it open: the one order of its edits, and their way to the disk. */
#ifndef SWARD_LEVEL_LIVE_LEVEL_H
#define SWARD_LEVEL_LIVE_LEVEL_H

#include "store/journal.h"
#include "store/store.h"

/* How many of a level's last actions can be undone, unless the daemon is told otherwise. */
#define HISTORY_DEPTH 20000

/* What all open levels share. */
typedef struct level_services {
    store *store;
    alarm_clock *clock;
    size_t tile_bytes; /* for all of them together, beyond tiles that are not yet stored */
    size_t open_count;
    size_t history_depth; /* 0 for HISTORY_DEPTH */
} level_services;

typedef struct live_level {
    size_t references;
    level_services *services;
    int64_t id;
    char name[NAME_SIZE];
    sward_error ending; /* SWARD_OK while it is open */

    tile_pool pool;
    level *current;
    uint64_t sequence;         /* of the last edit applied */
    uint64_t durable_sequence; /* of the last that is safe on disk */

    const marks *touched; /* by that edit, while observers are told of it */

    /* The rest is level/'s own. */
    list observers;
    list queued, saving; /* submissions, before and after they are applied */
    bool applying;
    alarm_call fetch_alarm, trim_alarm;
    size_t fetch_count; /* under way */
    struct {
        level *level;
        uint64_t sequence, begun; /* of the last that was written, and of the last that may yet be */
        size_t whole_bytes, bytes_since_whole;
        size_t left_unstored; /* old tiles that only clients' mirrors keep, which no checkpoint will store */
        bool writing, outdated;
    } checkpoint;
    buffer strokes; /* those that are open, least recently painted first */
    list undos;
    struct {
        size_t actions_until_due;
        bool running;
    } compaction;
    struct {
        buffer all;
        uint32_t last_id;
        alarm_call expiry;
    } locks;
} live_level;

/* A new level, which is stored ahead of its first edit. NULL if memory ran out. */
live_level *live_level_create(level_services *services, int64_t id, const char *name);

/* Reads a stored level, blocking. One that is damaged comes back closed, with the cause as its `ending`. */
sward_status live_level_load(level_services *services, int64_t id, const char *name, live_level **loaded,
                             sward_error *error);

live_level *live_level_retain(live_level *live);
void live_level_release(live_level *live);

/* Refuses queued and later edits for `reason`, and tells the observers. With `keep`, writes a checkpoint so
 * that the next start has nothing to replay. */
void live_level_close(live_level *live, const sward_error *reason, bool keep);

/* --- Editing --- */

typedef enum edit_stage {
    EDIT_APPLIED,
    EDIT_DURABLE, /* the last report of an edit that was applied */
    EDIT_FAILED /* the last report of one that was refused, or could not be saved before the daemon stopped */
} edit_stage;

typedef struct edit_report {
    edit_stage stage;
    uint64_t batch, sequence;
    size_t size; /* of the edit as submitted */
    const sward_error *error;
} edit_report;

/* Who hears of an edit. */
typedef struct editor {
    void (*report)(struct editor *editor, const edit_report *report);

    /* Unless NULL, writes the edit when its turn comes, against the very level that it will apply to. It may
     * be asked again if tiles have to be fetched. */
    sward_status (*compose)(struct editor *editor, const level *level, buffer *edit, sward_error *error);

    /* level/'s own, for an undo or redo. */
    const struct toggle *toggle;
    bool holds_queue; /* it is not ready, and will go on by itself */
} editor;

/* Queues a copy of `edit`. Reports may come before this returns. `editor` may be NULL. */
void live_level_submit(live_level *live, editor *editor, const provenance *provenance, span edit);

/* Takes a place in the queue, and changes nothing. The one report is EDIT_DURABLE, once every edit ahead of
 * it is durable or refused; or EDIT_FAILED. */
void live_level_await(live_level *live, editor *editor);

/* Whether an edit of a client is queued, or applied and not yet durable. */
bool live_level_has_unsaved(const live_level *live, hash128 client);

/* The editor hears no more. Its edits go ahead, so it must not be one that composes. */
void live_level_forget(live_level *live, const editor *editor);

/* Appends a section with the bytes of each tile that an edit names and storage lacks. */
void live_level_put_unstored_tiles(const live_level *live, span edit, buffer *tiles);

/* --- Observing --- */

/* An observer may leave in any of its calls, but must not make another leave. Any call may be NULL. */
typedef struct level_observer {
    list link;
    void (*changed)(struct level_observer *observer, const level *before, const level *after);

    /* `durable_sequence` has risen. */
    void (*saved)(struct level_observer *observer);

    void (*locks_changed)(struct level_observer *observer);

    /* It is worth trying again whatever wanted tiles. */
    void (*tiles_arrived)(struct level_observer *observer);
    void (*closed)(struct level_observer *observer, const sward_error *reason);
} level_observer;

/* Leave with list_remove(&observer->link). */
void live_level_observe(live_level *live, level_observer *observer);

/* Call this after anything gave SWARD_NOT_READY for want of tiles. It fails if one of them is known to be
 * unreadable. */
sward_status live_level_fetch_tiles(live_level *live, sward_error *error);

#endif
