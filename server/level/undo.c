#include "level/undo.h"

#include "edit/describe.h"
#include "level/retracing.h"

#include <stdlib.h>
#include <string.h>

/* A long rehearsal lets others have a turn this often. */
#define EDITS_AT_ONCE 4096

/* The queue is held once the rehearsal is this near the present. */
#define NEAR_EDITS 256

#define MOST_ATTEMPTS 8
#define MOST_WAITING 256

typedef struct undo {
    list link;
    live_level *live;
    undo_request request;
    uint64_t asked_after; /* the artist means an action up to this edit; 0 until that is known */
    int attempts;

    editor editor;
    store_task task;
    bool task_is_out;
    uint64_t goal; /* the edit that the task rehearses up to */
    action action;
    retracing retracing;
    level *amended;      /* keeps the edit's tiles until it is applied */
    sward_error failure; /* of a task while the queue is held, or of the edit while a task is out */
    bool refused;
} undo;

static void start(undo *undo);

static undo *first_of(const live_level *live, const char *author)
{
    list_for_each (link, &live->undos)
        if (strcmp(CONTAINER_OF(link, undo, link)->request.provenance.author, author) == 0)
            return CONTAINER_OF(link, undo, link);
    return NULL;
}

static void end(undo *undo, uint64_t sequence, const sward_error *error)
{
    const bool again = error && undo->retracing.overtaken && undo->attempts < MOST_ATTEMPTS;
    retracing_free(&undo->retracing);
    level_release(undo->amended);
    undo->amended = NULL;
    if (again) {
        start(undo);
        return;
    }
    sward_error told;
    if (error && undo->action.sequence)
        error_set(&told, error->status, "cannot %s action %llu (%s): %s",
                  undo->request.redo ? "redo" : "undo", (unsigned long long)undo->action.sequence,
                  undo->action.what, error->message);
    const bool was_first = first_of(undo->live, undo->request.provenance.author) == undo;
    list_remove(&undo->link);
    struct undo *next = was_first ? first_of(undo->live, undo->request.provenance.author) : NULL;
    const bool next_waits = next && next->asked_after > 0;
    undo->request.finished(undo->request.context, &undo->action, sequence,
                           error && undo->action.sequence ? &told : error);
    live_level_release(undo->live);
    free(undo);
    if (next_waits)
        start(next);
}

/* --- The edit --- */

static sward_status run_advance(store_task *task, database *database, sward_error *error)
{
    undo *undo = CONTAINER_OF(task, struct undo, task);
    return retracing_advance(&undo->retracing, database, undo->goal, error);
}

static void on_caught_up(store_task *task, const sward_error *error)
{
    undo *undo = CONTAINER_OF(task, struct undo, task);
    undo->task_is_out = false;
    if (undo->refused) {
        end(undo, 0, &undo->failure);
        return;
    }
    if (error)
        undo->failure = *error;
    submissions_apply(undo->live);
}

static sward_status run_nothing(store_task *task, database *database, sward_error *error)
{
    (void)task;
    (void)database;
    (void)error;
    return SWARD_OK;
}

/* No slow read may be ahead of this one, since painters are waiting. */
static void on_present_saved(store_task *task, const sward_error *error)
{
    if (error) {
        on_caught_up(task, error);
        return;
    }
    *task = (store_task){.run = run_advance, .done = on_caught_up};
    store_read(CONTAINER_OF(task, undo, task)->live->services->store, task);
}

static sward_status compose(editor *editor, const level *level, buffer *edit, sward_error *error)
{
    undo *undo = CONTAINER_OF(editor, struct undo, editor);
    live_level *live = undo->live;
    TRY(error_pass_on(&undo->failure, error));
    if (!undo->task_is_out && undo->retracing.reached < live->sequence) {
        undo->task_is_out = true;
        undo->goal = live->sequence;
        undo->task = (store_task){.run = run_nothing, .done = on_present_saved, .optional = true};
        store_write(live->services->store, &undo->task);
    }
    editor->holds_queue = undo->task_is_out;
    if (undo->task_is_out)
        return failure(error, SWARD_NOT_READY, "the rehearsal is catching up");
    if (!undo->amended)
        TRY(rehearsal_amend(&undo->retracing.rehearsal, level, &undo->amended, error));
    describe_level(edit, level, undo->amended, NULL);
    return SWARD_OK;
}

static void on_edit_report(editor *editor, const edit_report *report)
{
    undo *undo = CONTAINER_OF(editor, struct undo, editor);
    if (report->stage == EDIT_APPLIED)
        return;
    undo->refused = undo->task_is_out;
    if (undo->refused)
        undo->failure = *report->error;
    else
        end(undo, report->sequence, report->error);
}

/* --- The rehearsal --- */

static void on_advanced(store_task *task, const sward_error *error)
{
    undo *undo = CONTAINER_OF(task, struct undo, task);
    live_level *live = undo->live;
    const uint64_t behind = live->durable_sequence - undo->retracing.reached;
    if (error || live->ending.status != SWARD_OK) {
        end(undo, 0, error ? error : &live->ending);
    } else if (!undo->retracing.begun) {
        strokes_end(live, undo->action.stroke);
        start(undo);
    } else if (behind > NEAR_EDITS) {
        undo->goal = undo->retracing.reached + (behind < EDITS_AT_ONCE ? behind : EDITS_AT_ONCE);
        *task = (store_task){.run = run_advance, .done = on_advanced};
        store_study(live->services->store, task);
    } else {
        undo->editor =
            (editor){.report = on_edit_report, .compose = compose, .toggle = &undo->retracing.toggle};
        live_level_submit(live, &undo->editor, &undo->request.provenance, (span){0});
    }
}

static sward_status choose(undo *undo, database *database, sward_error *error)
{
    const undo_request *request = &undo->request;
    const char *author = request->provenance.author;
    action *action = &undo->action;
    if (request->action == 0) {
        TRY(database_find_toggle(database, undo->live->id, author, request->redo, undo->asked_after, action,
                                 error));
        return action->sequence ? SWARD_OK
                                : failure(error, SWARD_NOT_FOUND, "%s has nothing to %s", author,
                                          request->redo ? "redo" : "undo");
    }
    TRY(database_read_action(database, undo->live->id, request->action, action, error));
    if (!action->sequence)
        return failure(error, SWARD_NOT_FOUND, "the level has no action %llu; \"sward history\" lists them",
                       (unsigned long long)request->action);
    if (strcmp(action->author, author) != 0)
        return failure(error, SWARD_FORBIDDEN, "it is by %s, and each artist undoes only their own",
                       action->author);
    if (!action->undoable)
        return failure(error, SWARD_INVALID,
                       action->target ? "name the action that it is about instead"
                                      : "it made the level, or changed nothing");
    if (action->undone != request->redo)
        return failure(error, SWARD_CONFLICT, action->undone ? "it is undone already" : "it is not undone");
    return SWARD_OK;
}

/* A stroke that is still open is not begun on; it is ended first. */
static sward_status run_beginning(store_task *task, database *database, sward_error *error)
{
    undo *undo = CONTAINER_OF(task, struct undo, task);
    retracing *retracing = &undo->retracing;
    TRY(choose(undo, database, error));
    if (undo->action.open)
        return undo->attempts < MOST_ATTEMPTS ? SWARD_OK
                                              : failure(error, SWARD_CONFLICT, "it is still being painted");
    TRY(retracing_begin(retracing, database, &undo->action, undo->goal, error));
    const uint64_t furthest = retracing->reached + EDITS_AT_ONCE;
    return retracing_advance(retracing, database, undo->goal < furthest ? undo->goal : furthest, error);
}

static void on_past_saved(editor *editor, const edit_report *report)
{
    undo *undo = CONTAINER_OF(editor, struct undo, editor);
    if (report->error) {
        end(undo, 0, report->error);
        return;
    }
    undo->asked_after = undo->asked_after ? undo->asked_after : report->sequence;
    if (first_of(undo->live, undo->request.provenance.author) != undo)
        return;
    undo->goal = report->sequence;
    undo->task = (store_task){.run = run_beginning, .done = on_advanced};
    store_study(undo->live->services->store, &undo->task);
}

static void start(undo *undo)
{
    undo->attempts++;
    undo->failure.status = SWARD_OK;
    undo->refused = false;
    undo->editor = (editor){.report = on_past_saved};
    live_level_await(undo->live, &undo->editor);
}

static size_t length_of(const list *head)
{
    size_t length = 0;
    list_for_each (link, head)
        length++;
    return length;
}

void live_level_undo(live_level *live, const undo_request *request)
{
    const bool crowded = length_of(&live->undos) >= MOST_WAITING;
    undo *made = crowded ? NULL : malloc(sizeof *made);
    if (!made) {
        sward_error error = {SWARD_NO_MEMORY, "out of memory"};
        if (crowded)
            error_set(&error, SWARD_NOT_READY, "%d undos are waiting on this level; try again", MOST_WAITING);
        request->finished(request->context, NULL, 0, &error);
        return;
    }
    *made = (undo){.live = live_level_retain(live),
                   .request = *request,

                   .retracing.source.level = live->id};

    list_init(&made->link);
    list_append(&live->undos, &made->link);
    start(made);
}
