/* The file that an export writes: a body that grows, and at last a head in front of it. */
#include "apps/cli/export.h"

#include <sys/stat.h>

#define COPY_BYTES (1 << 16)

file_path export_body_path(const export_file *file)
{
    file_path path;
    snprintf(path.text, sizeof path.text, "%.*s.bin", (int)(strrchr(file->path, '.') - file->path),
             file->path);
    return path;
}

sward_status export_file_open(const char *path, export_file *file, sward_error *error)
{
    struct stat facts;
    if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode))
        return failure(error, SWARD_IO, "%s is not a file; name one to write", path);
    *file = (export_file){.path = path};
    TRY(file_open(file_draft_path(export_body_path(file).text).text, FILE_TO_REPLACE, &file->body, error));
    file->notes = json_object();
    return SWARD_OK;
}

sward_status export_file_append(export_file *file, const buffer *bytes, sward_error *error)
{
    TRY(bytes->failed ? out_of_memory(error)
                      : file_write_at(&file->body, file->body.size, buffer_span(bytes), error));
    file->body.size += bytes->size;
    return SWARD_OK;
}

static sward_status put_in_place(const char *draft, const char *path, sward_error *error)
{
    return rename(draft, path) == 0 ? SWARD_OK : system_failure(error, "write", path);
}

static sward_status join(span head, const open_file *body, const open_file *whole, sward_error *error)
{
    TRY(file_write_at(whole, 0, head, error));
    uint8_t piece[COPY_BYTES];
    for (uint64_t done = 0; done < body->size; done += sizeof piece) {
        const size_t size = body->size - done < sizeof piece ? (size_t)(body->size - done) : sizeof piece;
        TRY(file_read_at(body, done, piece, size, error));
        TRY(file_write_at(whole, head.size + done, (span){piece, size}, error));
    }
    return SWARD_OK;
}

/* Nothing old is replaced until all is written. */
static sward_status write_out(const export_file *file, span head, bool body_apart, sward_error *error)
{
    open_file whole;
    TRY(file_open(file_draft_path(file->path).text, FILE_TO_REPLACE, &whole, error));
    sward_status status =
        body_apart ? file_write_at(&whole, 0, head, error) : join(head, &file->body, &whole, error);
    status = file_close(&whole, status, error);
    if (status == SWARD_OK && body_apart)
        status = put_in_place(file->body.path.text, export_body_path(file).text, error);
    if (status == SWARD_OK)
        status = put_in_place(whole.path.text, file->path, error);
    file_remove(whole.path.text, NULL);
    return status;
}

static sward_status finish(export_file *file, const export_format *format, buffer *head, sward_error *error)
{
    TRY(format->put_head(file, head, error));
    return head->failed ? out_of_memory(error)
                        : write_out(file, buffer_span(head), format->body_apart, error);
}

sward_status export_file_close(export_file *file, const export_format *format, sward_status status,
                               sward_error *error)
{
    buffer head = {0};
    status = file_close(&file->body, status == SWARD_OK ? finish(file, format, &head, error) : status, error);
    buffer_free(&head);
    file_remove(file->body.path.text, NULL);
    json_decref(file->notes);
    return status;
}

void put_escaped(buffer *out, const char *text)
{
    for (; *text; text++) {
        char escaped[4];
        snprintf(escaped, sizeof escaped, "%%%02X", (unsigned char)*text);
        if (strchr("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-.", *text))
            put_bytes(out, text, 1);
        else
            put_bytes(out, escaped, 3);
    }
}
