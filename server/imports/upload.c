#include "imports/upload.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BACKLOG_MAX_BYTES (4 << 20)

struct upload {
    spool_file *file;
    upload_listener listener; /* zeroed once abandoned */
    uint64_t written;
    buffer waiting;
    bool busy;

    /* The thread pool's while busy. */
    uv_work_t work;
    buffer writing;
    int fault; /* an errno */
};

static void write_some(uv_work_t *work)
{
    upload *upload = CONTAINER_OF(work, struct upload, work);
    const int file = open(upload->file->path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    upload->fault = file < 0 ? errno : 0;
    for (size_t done = 0; upload->fault == 0 && done < upload->writing.size;) {
        const ssize_t count = write(file, upload->writing.data + done, upload->writing.size - done);
        upload->fault = count < 0 && errno != EINTR ? errno : 0;
        done += count > 0 ? (size_t)count : 0;
    }
    if (file >= 0)
        close(file);
}

static void end(upload *upload, const sward_error *error)
{
    const upload_listener listener = upload->listener;
    const hash_text id = upload->file->id;
    if (listener.finished && !error)
        spool_offer(upload->file);
    else
        spool_discard(upload->file);
    buffer_free(&upload->waiting);
    buffer_free(&upload->writing);
    free(upload);
    if (listener.finished)
        listener.finished(listener.context, id.digits, error);
}

static void start_writing(upload *upload);

static void on_written(uv_work_t *work, int status)
{
    (void)status;
    upload *upload = CONTAINER_OF(work, struct upload, work);
    upload->busy = false;
    upload->written += upload->writing.size;
    if (upload->fault || upload->writing.failed) {
        sward_error error;
        error_set(&error, SWARD_IO, "the daemon cannot keep the upload: %s",
                  strerror(upload->fault ? upload->fault : ENOMEM));
        end(upload, &error);
    } else if (!upload->listener.finished || upload->written >= upload->file->size) {
        end(upload, NULL);
    } else {
        if (upload->waiting.size > 0 || upload->waiting.failed)
            start_writing(upload);
        upload->listener.drained(upload->listener.context);
    }
}

static void start_writing(upload *upload)
{
    const buffer spare = upload->writing;
    upload->writing = upload->waiting;
    upload->waiting = spare;
    buffer_clear(&upload->waiting);
    upload->busy = true;
    uv_queue_work(upload->file->spool->loop, &upload->work, write_some, on_written);
}

sward_status upload_start(spool *spool, uint64_t size, upload_listener listener, upload **started,
                          sward_error *error)
{
    spool_file *file;
    TRY(spool_reserve(spool, size, &file, error));
    *started = malloc(sizeof **started);
    if (!*started) {
        spool_discard(file);
        return out_of_memory(error);
    }
    **started = (upload){.file = file, .listener = listener};
    start_writing(*started); /* makes the file, even an empty one */
    return SWARD_OK;
}

bool upload_add(upload *upload, span bytes)
{
    put_bytes(&upload->waiting, bytes.data, bytes.size);
    if (!upload->busy)
        start_writing(upload);
    return upload->waiting.size < BACKLOG_MAX_BYTES;
}

void upload_abandon(upload *upload)
{
    upload->listener = (upload_listener){0};
    if (!upload->busy)
        end(upload, NULL);
}
