#include "files/folder_reader.h"

#include <stdlib.h>

file_path stage_gone_marker(const char *name)
{
    file_path marker;
    snprintf(marker.text, sizeof marker.text, "%s" STAGE_GONE, name);
    return marker;
}

static sward_status open_newest(const folder_reader *reader, const char *name, open_file *file,
                                sward_error *error)
{
    if (reader->has_ready) {
        const file_path path = path_in(reader->ready.text, name);
        if (path_exists(stage_gone_marker(path.text).text))
            return failure(error, SWARD_NOT_FOUND, "%s has no %s", reader->folder.text, name);
        const sward_status status = file_open(path.text, FILE_TO_READ, file, error);
        if (status != SWARD_NOT_FOUND)
            return status;
    }
    return file_open(path_in(reader->folder.text, name).text, FILE_TO_READ, file, error);
}

static sward_status open_in_folder(void *reader, const char *name, void **handle, uint64_t *size,
                                   sward_error *error)
{
    open_file *file = malloc(sizeof *file);
    const sward_status status = file ? open_newest(reader, name, file, error) : out_of_memory(error);
    if (status != SWARD_OK) {
        free(file);
        return status;
    }
    *handle = file;
    *size = file->size;
    return SWARD_OK;
}

static sward_status read_in_folder(void *reader, void *file, uint64_t offset, void *bytes, size_t size,
                                   sward_error *error)
{
    (void)reader;
    return file_read_at(file, offset, bytes, size, error);
}

static void close_in_folder(void *reader, void *file)
{
    (void)reader;
    file_close(file, SWARD_OK, NULL);
    free(file);
}

sward_files folder_files(const char *folder, folder_reader *reader)
{
    snprintf(reader->folder.text, sizeof reader->folder.text, "%s", folder);
    reader->ready = path_in(folder, STAGE_READY);
    reader->has_ready = path_exists(reader->ready.text);
    return (sward_files){reader, open_in_folder, read_in_folder, close_in_folder};
}
