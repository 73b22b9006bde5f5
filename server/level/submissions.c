/* An edit's way from being submitted to being durable. */
#include "level/internal.h"
#include "loop/wall_clock.h"

#include <stdlib.h>

typedef struct submission {
    store_task task;
    list link;
    live_level *live;
    editor *editor; /* NULL once forgotten */
    size_t size;
    bool only_awaits;
    journal_entry entry;
} submission;

static void report(const submission *submission, edit_stage stage, const sward_error *error)
{
    const journal_entry *entry = &submission->entry;
    if (submission->editor)
        submission->editor->report(
            submission->editor,
            &(edit_report){stage, entry->provenance.batch, entry->sequence, submission->size, error});
}

static void finish(submission *submission, const sward_error *error)
{
    list_remove(&submission->link);
    report(submission, error ? EDIT_FAILED : EDIT_DURABLE, error);
    buffer_free(&submission->entry.edit);
    buffer_free(&submission->entry.touched);
    buffer_free(&submission->entry.tiles);
    live_level_release(submission->live);
    free(submission);
}

static sward_status run_save(store_task *task, database *database, sward_error *error)
{
    const submission *saving = CONTAINER_OF(task, submission, task);
    return saving->only_awaits ? SWARD_OK
                               : database_add_edit(database, saving->live->id, &saving->entry, error);
}

static void on_saved(store_task *task, const sward_error *error)
{
    submission *saved = CONTAINER_OF(task, submission, task);
    live_level *live = saved->live;
    if (!error && !saved->only_awaits) {
        live->durable_sequence = saved->entry.sequence;
        list_for_each (link, &live->observers) {
            level_observer *observer = CONTAINER_OF(link, level_observer, link);
            if (observer->saved)
                observer->saved(observer);
        }
    }
    finish(saved, error);
}

static sward_status check_open(const live_level *live, sward_error *error)
{
    const sward_error *trouble = store_trouble(live->services->store);
    TRY(error_pass_on(&live->ending, error));
    return trouble ? failure(error, SWARD_IO, "the daemon takes no edits while it cannot save: %s",
                             trouble->message)
                   : SWARD_OK;
}

/* Sets `*after` if the edit applies, even if it is then refused. */
static sward_status try_edit(live_level *live, submission *submission, level **after, marks *touched,
                             sward_error *error)
{
    journal_entry *entry = &submission->entry;
    editor *editor = submission->editor;
    TRY(check_open(live, error));
    if (editor && editor->compose) {
        buffer_clear(&entry->edit);
        TRY(editor->compose(editor, live->current, &entry->edit, error));
    }
    if (entry->edit.failed)
        return out_of_memory(error);

    TRY(edit_apply(live->current, buffer_span(&entry->edit), entry->provenance.source, after, touched,
                   error));
    TRY(entry_describe(entry, live, *after, touched, editor ? editor->toggle : NULL, error));
    return locks_check(live, entry, *after, error);
}

static void save(live_level *live, submission *submission)
{
    submission->entry.sequence = live->sequence;
    submission->entry.time_ms = wall_clock_ms();
    list_append(&live->saving, &submission->link);
    store_write(live->services->store, &submission->task);
}

static void adopt(live_level *live, submission *submission, level *after, const marks *touched)
{
    level *before = live->current;
    live->current = level_retain(after);
    live->sequence++;
    live->touched = touched;
    save(live, submission);

    list_for_each (link, &live->observers) {
        level_observer *observer = CONTAINER_OF(link, level_observer, link);
        if (observer->changed)
            observer->changed(observer, before, after);
    }
    live->touched = NULL;
    level_release(before);
    report(submission, EDIT_APPLIED, NULL);
    strokes_note(live, &submission->entry);
    /* An older checkpoint holds what was just undone, so later undos here would have to go back that far. */
    live->checkpoint.outdated |=
        submission->entry.target > 0 && submission->entry.target <= live->checkpoint.begun;
    checkpoint_if_due(live);
    if (!submission->entry.in_stroke || submission->entry.ends_stroke)
        compact_if_due(live);
}

/* False if it has to wait, and stays at the head of the queue. */
static bool take_turn(live_level *live, submission *next)
{
    level *after = NULL;
    marks touched = {0};
    sward_error refusal;
    const sward_status status = next->only_awaits ? error_pass_on(&live->ending, &refusal)
                                                  : try_edit(live, next, &after, &touched, &refusal);
    const bool waits = status == SWARD_NOT_READY && ((next->editor && next->editor->holds_queue) ||
                                                     live_level_fetch_tiles(live, &refusal) == SWARD_OK);
    if (!waits)
        list_pop(&live->queued);
    if (status == SWARD_OK && next->only_awaits)
        save(live, next);
    else if (status == SWARD_OK)
        adopt(live, next, after, &touched);
    else if (!waits)
        finish(next, &refusal);
    level_release(after);
    marks_free(&touched);
    return !waits;
}

void submissions_apply(live_level *live)
{
    /* A report may submit another edit, which then simply joins the queue. */
    if (live->applying)
        return;
    live_level_retain(live)->applying = true;

    while (!list_is_empty(&live->queued) &&
           take_turn(live, CONTAINER_OF(live->queued.next, submission, link)))
        continue;
    live->applying = false;
    live_level_release(live);
}

static void enqueue(live_level *live, editor *editor, const provenance *provenance, span edit,
                    bool only_awaits)
{
    submission *made = malloc(sizeof *made);
    if (!made) {
        sward_error error;
        error_set(&error, SWARD_NO_MEMORY, "out of memory");
        if (editor)
            editor->report(editor, &(edit_report){EDIT_FAILED, provenance->batch, 0, edit.size, &error});
        return;
    }
    *made = (submission){.task = {.run = run_save,
                                  .done = on_saved,
                                  .patient = provenance->source == EDIT_FROM_ARTIST && !only_awaits},
                         .live = live_level_retain(live),
                         .editor = editor,
                         .size = edit.size,
                         .only_awaits = only_awaits,
                         .entry.provenance = *provenance};
    put_bytes(&made->entry.edit, edit.data, edit.size);
    const bool held_up = !list_is_empty(&live->queued);
    list_init(&made->link);
    list_append(&live->queued, &made->link);
    if (!held_up)
        submissions_apply(live);
}

void live_level_submit(live_level *live, editor *editor, const provenance *provenance, span edit)
{
    enqueue(live, editor, provenance, edit, false);
}

void live_level_await(live_level *live, editor *editor)
{
    enqueue(live, editor, &(provenance){0}, (span){0}, true);
}

bool live_level_has_unsaved(const live_level *live, hash128 client)
{
    const list *const lists[] = {&live->queued, &live->saving};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        list_for_each (link, lists[i])
            if (hash_equal(CONTAINER_OF(link, submission, link)->entry.provenance.client, client))
                return true;
    return false;
}

void live_level_forget(live_level *live, const editor *editor)
{
    list *const lists[] = {&live->queued, &live->saving};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        list_for_each (link, lists[i]) {
            submission *each = CONTAINER_OF(link, submission, link);
            if (each->editor == editor)
                each->editor = NULL;
        }
    }
}
