#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for syncfs */
#include "files/stage.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#define WORK ".sward"
#define PARTIAL WORK "/partial"
#define DRAFT WORK "/draft"
#define SYNCED_ONE_BY_ONE 64
#define COPY_MAX_BYTES (256 << 20)

static file_path path_under(const stage *stage, const char *part, const char *name)
{
    return path_in(path_in(stage->folder.text, part).text, name);
}

/* For a subfolder that is a link or a mount onto another disk. Only small files go into subfolders. */
static sward_status move_by_copying(const char *from, const char *to, sward_error *error)
{
    buffer bytes = {0};
    sward_status status = file_read(from, COPY_MAX_BYTES, &bytes, error);
    if (status == SWARD_OK)
        status = file_write(to, buffer_span(&bytes), error);
    buffer_free(&bytes);
    return status == SWARD_OK ? path_sync(to, error) : status;
}

static sward_status move(const char *from, const char *to, sward_error *error)
{
    if (rename(from, to) == 0)
        return SWARD_OK;
    TRY(folders_make(to, error));
    if (rename(from, to) == 0)
        return SWARD_OK;
    return errno == EXDEV ? move_by_copying(from, to, error) : system_failure(error, "write", to);
}

/* With it go the folders that it leaves empty. */
static sward_status remove_file(const stage *stage, const char *name, size_t length, sward_error *error)
{
    file_path path;
    snprintf(path.text, sizeof path.text, "%s/%.*s", stage->folder.text, (int)length, name);
    TRY(file_remove(path.text, error));
    for (char *slash; (slash = strrchr(path.text + strlen(stage->folder.text) + 1, '/'));) {
        *slash = '\0';
        rmdir(path.text);
    }
    return SWARD_OK;
}

static sward_status move_into_place(void *context, const char *name, bool is_folder, sward_error *error)
{
    const stage *stage = context;
    const file_path from = path_under(stage, STAGE_READY, name), to = path_in(stage->folder.text, name);
    const size_t length = strlen(name), tail = strlen(STAGE_GONE);
    if (is_folder)
        return path_exists(to.text) ? path_sync(to.text, error) : SWARD_OK;
    if (length > tail && strcmp(name + length - tail, STAGE_GONE) == 0)
        return remove_file(stage, name, length - tail, error);
    return move(from.text, to.text, error);
}

static sward_status finish_moving(stage *stage, sward_error *error)
{
    const file_path ready = path_in(stage->folder.text, STAGE_READY);
    TRY(folder_walk(ready.text, move_into_place, stage, error));
    return folder_remove(ready.text, error);
}

sward_status stage_open(const char *folder, stage *stage, sward_error *error)
{
    *stage = (struct stage){0};
    if (!*folder || strlen(folder) > PATH_MAX - 256)
        return failure(error, SWARD_INVALID, "the folder's name is empty or too long");
    snprintf(stage->folder.text, sizeof stage->folder.text, "%s", folder);
    TRY(folders_make(path_in(folder, "").text, error));
    stage->lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (stage->lock < 0)
        return system_failure(error, "write in", folder);

    /* On a file system without locks, writers must take turns by themselves. */
    while (flock(stage->lock, LOCK_EX) != 0 && errno == EINTR)
        continue;
    sward_status status = finish_moving(stage, error);
    if (status == SWARD_OK)
        status = folder_remove(path_in(folder, DRAFT).text, error);
    if (status != SWARD_OK)
        close(stage->lock);
    return status;
}

static sward_status sync_drafted(void *context, const char *name, bool is_folder, sward_error *error)
{
    (void)is_folder;
    return path_sync(path_under(context, DRAFT, name).text, error);
}

/* Each sync waits for the disk, so past a few files it is quicker to sync the whole file system once. */
static sward_status sync_draft(stage *stage, const char *draft, sward_error *error)
{
    if (stage->written + stage->removed <= SYNCED_ONE_BY_ONE)
        return folder_walk(draft, sync_drafted, stage, error);
    return syncfs(stage->lock) == 0 ? SWARD_OK : system_failure(error, "write", draft);
}

static sward_status commit(stage *stage, sward_error *error)
{
    const file_path draft = path_in(stage->folder.text, DRAFT);
    TRY(sync_draft(stage, draft.text, error));
    TRY(move(draft.text, path_in(stage->folder.text, STAGE_READY).text, error));
    TRY(path_sync(path_in(stage->folder.text, WORK).text, error));
    return finish_moving(stage, error);
}

sward_status stage_close(stage *stage, sward_status status, sward_error *error)
{
    if (status == SWARD_OK && stage->written + stage->removed > 0)
        status = commit(stage, error);
    folder_remove(path_in(stage->folder.text, DRAFT).text, NULL);
    if (status == SWARD_OK || status == SWARD_IO)
        folder_remove(path_in(stage->folder.text, PARTIAL).text, NULL);
    rmdir(path_in(stage->folder.text, WORK).text);
    close(stage->lock);
    return status;
}

static sward_status draft_file(const stage *stage, const char *name, span bytes, sward_error *error)
{
    open_file file;
    TRY(file_open(path_under(stage, DRAFT, name).text, FILE_TO_REPLACE, &file, error));
    return file_close(&file, file_write_at(&file, 0, bytes, error), error);
}

sward_status stage_put(stage *stage, const char *name, span bytes, sward_error *error)
{
    if (file_holds(path_in(stage->folder.text, name).text, bytes))
        return SWARD_OK;
    stage->written++;
    return draft_file(stage, name, bytes, error);
}

sward_status stage_remove(stage *stage, const char *name, sward_error *error)
{
    if (!path_exists(path_in(stage->folder.text, name).text))
        return SWARD_OK;
    stage->removed++;
    return draft_file(stage, stage_gone_marker(name).text, (span){0}, error);
}

file_path stage_partial(const stage *stage, const char *name)
{
    return path_under(stage, PARTIAL, name);
}

sward_status stage_adopt(stage *stage, const char *name, sward_error *error)
{
    stage->written++;
    return move(stage_partial(stage, name).text, path_under(stage, DRAFT, name).text, error);
}
