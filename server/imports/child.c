#include "imports/child.h"

#include "loop/log.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* Each may use all of its cap on memory. */
#define MOST_RUNNING 2
#define REPORT_MAX_BYTES (1 << 20)

typedef struct child {
    list link;
    importers *importers;
    child_finished *finished;
    void *context;
    char file_name[128]; /* for errors */
    char *request;
    buffer output;
    sward_error ending; /* set if the daemon is what ends it */

    uv_process_t process;
    uv_pipe_t input_pipe, output_pipe;
    uv_write_t write;
    alarm_call deadline;
    int open_handles;
    int64_t exit_status;
    int signal;
    char piece[4096];
} child;

static void start_waiting(importers *importers);

sward_status importers_init(importers *importers, alarm_clock *clock, uint64_t memory_bytes, unsigned seconds,
                            sward_error *error)
{
    *importers = (struct importers){.clock = clock, .memory_bytes = memory_bytes, .seconds = seconds};
    list_init(&importers->waiting);
    list_init(&importers->running);
    char own[PATH_MAX];
    size_t size = sizeof own;
    const char *slash = uv_exepath(own, &size) == 0 ? strrchr(own, '/') : NULL;
    if (!slash)
        return failure(error, SWARD_IO, "cannot tell where swardd is, and so where swardd-import is");
    snprintf(importers->program, sizeof importers->program, "%.*s/swardd-import", (int)(slash - own), own);
    return SWARD_OK;
}

static sward_status judge(const child *child, json_t **report, sward_error *error)
{
    TRY(error_pass_on(&child->ending, error));
    if (child->signal == 0 && json_parse(buffer_span(&child->output), "", report, NULL) == SWARD_OK) {
        TRY(error_from_json(*report, error));
        if (child->exit_status == 0)
            return SWARD_OK;
    }
    const char *how = child->signal ? strsignal(child->signal) : "it gave no report";
    log_error("swardd-import died on \"%s\": %s", child->file_name, how);
    return failure(error, SWARD_IO,
                   "%s: the importer died (%s), so the file is damaged or too large; nothing was changed",
                   child->file_name, how);
}

static void finish(child *child)
{
    json_t *report = NULL;
    sward_error error;
    const bool good = judge(child, &report, &error) == SWARD_OK;
    list_remove(&child->link);
    child->finished(child->context, good ? report : NULL, good ? NULL : &error);
    json_decref(report);
    buffer_free(&child->output);
    free(child->request);
    free(child);
}

static void on_closed(uv_handle_t *handle)
{
    child *child = handle->data;
    if (--child->open_handles > 0)
        return;
    importers *importers = child->importers;
    importers->running_count--;
    finish(child);
    start_waiting(importers);
}

static void close_once(void *handle)
{
    if (!uv_is_closing(handle))
        uv_close(handle, on_closed);
}

static void kill_for(child *child, const sward_error *reason)
{
    child->ending = *reason;
    if (!uv_is_closing((uv_handle_t *)&child->process))
        uv_process_kill(&child->process, SIGKILL);
    close_once(&child->output_pipe);
}

static void on_deadline(alarm_call *alarm)
{
    child *child = CONTAINER_OF(alarm, struct child, deadline);
    sward_error reason;
    error_set(&reason, SWARD_TOO_LARGE,
              "%s: the import took more than the %u s that swardd's --import-seconds allows",
              child->file_name, child->importers->seconds);
    kill_for(child, &reason);
}

static void on_exit_of(uv_process_t *process, int64_t exit_status, int signal)
{
    child *child = process->data;
    child->exit_status = exit_status;
    child->signal = signal;
    alarm_cancel(&child->deadline);
    close_once(process);
    close_once(&child->input_pipe);
}

static void on_request_written(uv_write_t *write, int status)
{
    (void)status;
    close_once(write->handle);
}

static void lend_piece(uv_handle_t *pipe, size_t suggested, uv_buf_t *piece)
{
    (void)suggested;
    child *child = pipe->data;
    *piece = uv_buf_init(child->piece, sizeof child->piece);
}

static void on_output(uv_stream_t *pipe, ssize_t size, const uv_buf_t *piece)
{
    child *child = pipe->data;
    if (size < 0 || child->output.size > REPORT_MAX_BYTES)
        close_once(pipe);
    else
        put_bytes(&child->output, piece->base, (size_t)size);
}

static void spawn(child *child)
{
    importers *importers = child->importers;
    uv_loop_t *loop = importers->clock->timer.loop;
    uv_pipe_init(loop, &child->input_pipe, 0);
    uv_pipe_init(loop, &child->output_pipe, 0);
    child->process.data = child->input_pipe.data = child->output_pipe.data = child;
    child->open_handles = 3;

    uv_stdio_container_t streams[] = {
        {UV_CREATE_PIPE | UV_READABLE_PIPE, {.stream = (uv_stream_t *)&child->input_pipe}},
        {UV_CREATE_PIPE | UV_WRITABLE_PIPE, {.stream = (uv_stream_t *)&child->output_pipe}},
        {UV_INHERIT_FD, {.fd = 2}},
    };
    const uv_process_options_t options = {.exit_cb = on_exit_of,
                                          .file = importers->program,
                                          .args = (char *[]){importers->program, NULL},
                                          .stdio_count = COUNT_OF(streams),
                                          .stdio = streams};
    const int result = uv_spawn(loop, &child->process, &options);
    if (result != 0) {
        error_set(&child->ending, SWARD_IO, "the daemon cannot run %s: %s", importers->program,
                  uv_strerror(result));
        close_once(&child->output_pipe);
        on_exit_of(&child->process, -1, 0);
        return;
    }
    const uv_buf_t request = uv_buf_init(child->request, (unsigned)strlen(child->request));
    if (uv_write(&child->write, (uv_stream_t *)&child->input_pipe, &request, 1, on_request_written) != 0)
        close_once(&child->input_pipe);
    uv_read_start((uv_stream_t *)&child->output_pipe, lend_piece, on_output);
    alarm_set(&child->deadline, importers->seconds * UINT64_C(1000));
}

static void start_waiting(importers *importers)
{
    while (importers->running_count < MOST_RUNNING && !list_is_empty(&importers->waiting)) {
        child *next = CONTAINER_OF(importers->waiting.next, child, link);
        list_append(&importers->running, &next->link);
        importers->running_count++;
        spawn(next);
    }
}

sward_status child_start(importers *importers, json_t *request, child_finished *finished, void *context,
                         sward_error *error)
{
    const bool capped = json_object_set_new(request, "memory-limit",
                                            json_integer((json_int_t)importers->memory_bytes)) == 0 &&
                        json_object_set_new(request, "seconds", json_integer(importers->seconds)) == 0;
    char *text = capped ? json_dumps(request, JSON_COMPACT) : NULL;
    child *made = text ? malloc(sizeof *made) : NULL;
    if (!made) {
        free(text);
        return out_of_memory(error);
    }
    *made = (child){.importers = importers, .finished = finished, .context = context, .request = text};
    const char *name =
        json_string_value(json_object_get(json_array_get(json_object_get(request, "files"), 0), "name"));
    snprintf(made->file_name, sizeof made->file_name, "%s", name ? name : "the file");
    alarm_init(&made->deadline, importers->clock, on_deadline);
    list_init(&made->link);
    list_append(&importers->waiting, &made->link);
    start_waiting(importers);
    return SWARD_OK;
}

void importers_cancel(importers *importers, const sward_error *reason)
{
    while (!list_is_empty(&importers->waiting)) {
        child *next = CONTAINER_OF(list_pop(&importers->waiting), child, link);
        next->ending = *reason;
        finish(next);
    }
    list_for_each (link, &importers->running)
        kill_for(CONTAINER_OF(link, child, link), reason);
}
