/* An edit's way from being submitted to being durable. */
#include "level/internal.h"

#include <stdlib.h>

typedef struct submission {
    store_task task;
    list link;
    live_level *live;
    editor *editor; /* NULL once forgotten */
    size_t size;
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
    live_level_release(submission->live);
    free(submission);
}

static sward_status run_save(store_task *task, database *database, sward_error *error)
{
    const submission *saving = CONTAINER_OF(task, submission, task);
    return database_add_edit(database, saving->live->id, &saving->entry, error);
}

static void on_saved(store_task *task, const sward_error *error)
{
    submission *saved = CONTAINER_OF(task, submission, task);
    live_level *live = saved->live;
    if (!error) {
        live->durable_sequence = saved->entry.sequence;
        list_for_each (link, &live->observers) {
            level_observer *observer = CONTAINER_OF(link, level_observer, link);
            if (observer->saved)
                observer->saved(observer);
        }
    }
    finish(saved, error);
}

static sward_status try_edit(live_level *live, submission *submission, level **after, sward_error *error)
{
    const sward_error *trouble = store_trouble(live->services->store);
    TRY(error_pass_on(&live->ending, error));
    if (trouble)
        return failure(error, SWARD_IO, "the daemon takes no edits while it cannot save: %s",
                       trouble->message);

    journal_entry *entry = &submission->entry;
    if (submission->editor && submission->editor->compose) {
        buffer_clear(&entry->edit);
        TRY(submission->editor->compose(submission->editor, live->current, &entry->edit, error));
    }
    if (entry->edit.failed)
        return out_of_memory(error);
    buffer_clear(&entry->touched);
    return edit_apply(live->current, buffer_span(&entry->edit), entry->provenance.source, after,
                      &entry->touched, error);
}

static int64_t time_now_ms(void)
{
    uv_timeval64_t now;
    return uv_gettimeofday(&now) == 0 ? now.tv_sec * 1000 + now.tv_usec / 1000 : 0;
}

static void adopt(live_level *live, submission *submission, level *after)
{
    level *before = live->current;
    live->current = after;
    submission->entry.sequence = ++live->sequence;
    submission->entry.time_ms = time_now_ms();
    list_append(&live->saving, &submission->link);
    store_write(live->services->store, &submission->task);

    list_for_each (link, &live->observers) {
        level_observer *observer = CONTAINER_OF(link, level_observer, link);
        if (observer->changed)
            observer->changed(observer, before, after);
    }
    level_release(before);
    report(submission, EDIT_APPLIED, NULL);
    checkpoint_if_due(live);
}

void submissions_apply(live_level *live)
{
    /* A report may submit another edit, which then simply joins the queue. */
    if (live->applying)
        return;
    live_level_retain(live)->applying = true;

    while (!list_is_empty(&live->queued)) {
        submission *next = CONTAINER_OF(live->queued.next, submission, link);
        level *after = NULL;
        sward_error refusal;
        const sward_status status = try_edit(live, next, &after, &refusal);
        if (status == SWARD_NOT_READY && live_level_fetch_tiles(live, &refusal) == SWARD_OK)
            break;
        list_pop(&live->queued);
        if (status == SWARD_OK)
            adopt(live, next, after);
        else
            finish(next, &refusal);
    }
    live->applying = false;
    live_level_release(live);
}

void live_level_submit(live_level *live, editor *editor, const provenance *provenance, span edit)
{
    submission *made = malloc(sizeof *made);
    if (!made) {
        sward_error error;
        error_set(&error, SWARD_NO_MEMORY, "out of memory");
        if (editor)
            editor->report(editor, &(edit_report){EDIT_FAILED, provenance->batch, 0, edit.size, &error});
        return;
    }
    *made = (submission){.task = {.run = run_save, .done = on_saved},
                         .live = live_level_retain(live),
                         .editor = editor,
                         .size = edit.size,
                         .entry.provenance = *provenance};
    put_bytes(&made->entry.edit, edit.data, edit.size);
    const bool waiting_for_tiles = !list_is_empty(&live->queued);
    list_init(&made->link);
    list_append(&live->queued, &made->link);
    if (!waiting_for_tiles)
        submissions_apply(live);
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
