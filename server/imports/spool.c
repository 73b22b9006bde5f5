#include "imports/spool.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

sward_status spool_open(spool *spool, uv_loop_t *loop, const char *data_folder, sward_error *error)
{
    *spool = (struct spool){.loop = loop};
    list_init(&spool->unclaimed);
    snprintf(spool->folder, sizeof spool->folder, "%s/spool", data_folder);
    DIR *listing = mkdir(spool->folder, 0700) == 0 || errno == EEXIST ? opendir(spool->folder) : NULL;
    if (!listing)
        return failure(error, SWARD_IO, "cannot use %s: %s", spool->folder, strerror(errno));
    hash128 id;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
        if (hash_from_text(entry->d_name, &id))
            unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
    return SWARD_OK;
}

static void discard_offered_before(spool *spool, uint64_t time_ms)
{
    list_for_each (link, &spool->unclaimed)
        if (CONTAINER_OF(link, spool_file, link)->offered_ms < time_ms)
            spool_discard(CONTAINER_OF(link, spool_file, link));
}

void spool_clear(spool *spool)
{
    discard_offered_before(spool, UINT64_MAX);
}

sward_status spool_reserve(spool *spool, uint64_t size, spool_file **file, sward_error *error)
{
    const uint64_t kept_ms = UINT64_C(60000) * UPLOAD_KEPT_MINUTES;
    discard_offered_before(spool, uv_now(spool->loop) > kept_ms ? uv_now(spool->loop) - kept_ms : 0);
    if (size > UPLOAD_MAX_BYTES)
        return failure(error, SWARD_TOO_LARGE, "an upload may have at most %d GB",
                       (int)(UPLOAD_MAX_BYTES >> 30));
    if (spool->bytes + size > SPOOL_MAX_BYTES || spool->file_count == SPOOL_MAX_FILES)
        return failure(error, SWARD_NOT_READY,
                       "too many uploads are waiting to be imported; try again shortly");

    hash128 id;
    if (getentropy(&id, sizeof id) != 0)
        return failure(error, SWARD_IO, "the system gave no random bytes: %s", strerror(errno));
    spool_file *made = malloc(sizeof *made);
    if (!made)
        return out_of_memory(error);
    *made = (spool_file){.spool = spool, .id = hash_to_text(id), .size = size};
    list_init(&made->link);
    snprintf(made->path, sizeof made->path, "%s/%s", spool->folder, made->id.digits);
    spool->bytes += size;
    spool->file_count++;
    *file = made;
    return SWARD_OK;
}

void spool_offer(spool_file *file)
{
    file->offered_ms = uv_now(file->spool->loop);
    list_append(&file->spool->unclaimed, &file->link);
}

sward_status spool_claim(spool *spool, const char *id, spool_file **file, sward_error *error)
{
    list_for_each (link, &spool->unclaimed) {
        if (strcmp(CONTAINER_OF(link, spool_file, link)->id.digits, id) == 0) {
            list_remove(link);
            *file = CONTAINER_OF(link, spool_file, link);
            return SWARD_OK;
        }
    }
    return failure(error, SWARD_NOT_FOUND,
                   "there is no upload \"%.40s\"; one is kept for %d minutes, and can be used once", id,
                   UPLOAD_KEPT_MINUTES);
}

static void on_removed(uv_fs_t *removal)
{
    uv_fs_req_cleanup(removal);
    free(CONTAINER_OF(removal, spool_file, removal));
}

void spool_discard(spool_file *file)
{
    if (!file)
        return;
    list_remove(&file->link);
    file->spool->bytes -= file->size;
    file->spool->file_count--;
    if (uv_fs_unlink(file->spool->loop, &file->removal, file->path, on_removed) != 0)
        free(file);
}
