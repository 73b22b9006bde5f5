#include "files/bake_folder.h"

#include "bake/payload_reader.h"
#include "files/level_folder.h"

sward_status bake_folder_open(const char *path, stage *stage, sward_error *error)
{
    TRY(stage_open(path, stage, error));
    if (path_exists(path_in(path, MANIFEST_NAME).text))
        return SWARD_OK;
    const sward_status status = level_folder_check(path_in(path, LEVEL_FOLDER_NAME).text, error);
    return status == SWARD_OK ? SWARD_OK : stage_close(stage, status, error);
}

static sward_status write_to_file(void *file, uint64_t offset, span bytes, sward_error *error)
{
    return file_write_at(file, offset, bytes, error);
}

byte_sink file_sink(open_file *file)
{
    return (byte_sink){write_to_file, file};
}

bool bake_folder_has_payload(const stage *stage, const char *name, hash128 checksum)
{
    folder_reader reader;
    const sward_files files = folder_files(stage->folder.text, &reader);
    payload_reader payload;
    const bool has = bake_file_open(&files, name, &payload.file, NULL) == SWARD_OK &&
                     payload_open(&payload, NULL) == SWARD_OK &&
                     hash_equal(payload.header.checksum, checksum) &&
                     payload_check_runs(&payload, NULL) == SWARD_OK;
    bake_file_close(&payload.file);
    return has;
}

/* A surface has its payload or the head alone, and the level is a folder and not a file. */
static sward_status remove_other_forms(stage *stage, const manifest *new, bool inputs_only,
                                       sward_error *error)
{
    for (const manifest_file *file = new->files; file < new->files + new->file_count; file++)
        if (file->kind == BAKE_FILE_PAYLOAD)
            TRY(stage_remove(
                stage, bake_name_of(file->surface, inputs_only ? PAYLOAD_SUFFIX : HEAD_SUFFIX).text, error));
    return stage_remove(stage, LEVEL_FILE_NAME, error);
}

static sward_status remove_other_surfaces(stage *stage, const manifest *old, const manifest *new,
                                          sward_error *error)
{
    for (const manifest_file *file = old->files; file < old->files + old->file_count; file++) {
        if (manifest_find(new, file->name.text))
            continue;
        TRY(stage_remove(stage, file->name.text, error));
        if (file->kind == BAKE_FILE_PAYLOAD)
            TRY(stage_remove(stage, bake_name_of(file->surface, HEAD_SUFFIX).text, error));
    }
    return SWARD_OK;
}

sward_status bake_folder_finish(stage *stage, span manifest_text, const level *level, bool inputs_only,
                                sward_error *error)
{
    size_t file_count;
    TRY(level_folder_stage(stage, LEVEL_FOLDER_NAME "/", level, &file_count, error));
    TRY(stage_put(stage, MANIFEST_NAME, manifest_text, error));

    manifest new, old = {0};
    buffer old_text = {0};
    sward_status status = manifest_parse(manifest_text, &new, error);
    if (status == SWARD_OK)
        status = remove_other_forms(stage, &new, inputs_only, error);
    if (status == SWARD_OK &&
        file_read(path_in(stage->folder.text, MANIFEST_NAME).text, MANIFEST_MAX_BYTES, &old_text, NULL) ==
            SWARD_OK &&
        manifest_parse(buffer_span(&old_text), &old, NULL) == SWARD_OK)
        status = remove_other_surfaces(stage, &old, &new, error);
    manifest_free(&new);
    manifest_free(&old);
    buffer_free(&old_text);
    return status;
}
