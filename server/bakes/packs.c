#include "bakes/packs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* Writing out as it goes keeps the disk busy while chunks are placed, and keeps a stroke's commit from
 * queueing behind a whole pack. */
#define FLUSH_BYTES (1 << 20)

#define RESERVE_MAX_BYTES (UINT64_C(256) << 20)

typedef struct pack_name {
    char text[24];
} pack_name;

static pack_name name_of(uint32_t number)
{
    pack_name name;
    snprintf(name.text, sizeof name.text, "%08u.pack", number);
    return name;
}

static sward_status pack_failure(const packs *packs, const char *verb, uint32_t number, sward_error *error)
{
    return failure(error, SWARD_IO, "cannot %s %s/%s: %s", verb, packs->path, name_of(number).text,
                   strerror(errno));
}

static void forget(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

sward_status packs_list(const packs *packs, buffer *files, sward_error *error)
{
    DIR *folder = opendir(packs->path);
    if (!folder)
        return failure(error, SWARD_IO, "cannot list %s: %s", packs->path, strerror(errno));
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        const uint32_t number = (uint32_t)strtoul(entry->d_name, NULL, 10);
        struct stat facts;
        if (strcmp(entry->d_name, name_of(number).text) == 0 &&
            fstatat(packs->folder, entry->d_name, &facts, 0) == 0)
            put_bytes(files, &(pack_file){number, (uint64_t)facts.st_size}, sizeof(pack_file));
    }
    closedir(folder);
    return files->failed ? out_of_memory(error) : SWARD_OK;
}

static uint64_t least_of(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* Collecting a pack first takes room for what it keeps, so one must be small beside the reserve and the
 * budget. */
static void measure_disk(packs *packs, uint64_t budget)
{
    struct statvfs disk;
    const bool known = fstatvfs(packs->folder, &disk) == 0 && disk.f_blocks > 0;
    packs->reserve =
        least_of(RESERVE_MAX_BYTES, known ? (uint64_t)disk.f_blocks * disk.f_frsize / 20 : UINT64_MAX);
    packs->pack_bytes = least_of(packs->reserve / 4, budget / 16) + 1;
}

sward_status packs_open(packs *packs, const char *path, uint64_t budget, sward_error *error)
{
    *packs = (struct packs){
        .folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC), .appending = -1, .reading = -1};
    if (packs->folder < 0)
        return failure(error, SWARD_IO, "cannot open %s: %s", path, strerror(errno));
    snprintf(packs->path, sizeof packs->path, "%s", path);
    measure_disk(packs, budget);

    buffer files = {0};
    const sward_status status = packs_list(packs, &files, error);
    const pack_file *each = (void *)files.data;
    for (size_t i = 0; i < files.size / sizeof *each; i++) {
        packs->bytes += each[i].size;
        if (each[i].number >= packs->last.number)
            packs->last = each[i];
    }
    packs->flushed = packs->last.size;
    buffer_free(&files);
    return status;
}

void packs_close(packs *packs)
{
    forget(&packs->appending);
    forget(&packs->reading);
    forget(&packs->folder);
}

sward_status packs_sync(packs *packs, sward_error *error)
{
    const bool needed = packs->unsynced;
    packs->unsynced = false;
    return !needed || fdatasync(packs->appending) == 0
               ? SWARD_OK
               : pack_failure(packs, "sync", packs->last.number, error);
}

sward_status packs_turn(packs *packs, sward_error *error)
{
    TRY(packs_sync(packs, error));
    forget(&packs->appending);
    packs->last = (pack_file){packs->last.number + 1, 0};
    packs->flushed = 0;
    return SWARD_OK;
}

static sward_status open_last(packs *packs, sward_error *error)
{
    packs->appending =
        openat(packs->folder, name_of(packs->last.number).text, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (packs->appending >= 0 && (packs->last.size > 0 || fsync(packs->folder) == 0))
        return SWARD_OK;
    const sward_status status = pack_failure(packs, "create", packs->last.number, error);
    forget(&packs->appending);
    return status;
}

sward_status packs_append(packs *packs, span bytes, piece_place *place, sward_error *error)
{
    pack_file *last = &packs->last;
    if (last->size >= packs->pack_bytes)
        TRY(packs_turn(packs, error));
    if (packs->appending < 0)
        TRY(open_last(packs, error));
    *place = (piece_place){place->hash, last->number, (uint32_t)bytes.size, last->size};
    packs->unsynced = true;
    for (size_t done = 0; done < bytes.size;) {
        const ssize_t count =
            pwrite(packs->appending, bytes.data + done, bytes.size - done, (off_t)last->size);
        if (count < 0)
            return pack_failure(packs, "write", last->number, error);
        done += (size_t)count;
        last->size += (uint64_t)count;
        packs->bytes += (uint64_t)count;
    }
    const uint64_t whole_blocks = last->size / FLUSH_BYTES * FLUSH_BYTES;
    if (whole_blocks > packs->flushed) {
        sync_file_range(packs->appending, (off_t)packs->flushed, (off_t)(whole_blocks - packs->flushed),
                        SYNC_FILE_RANGE_WRITE);
        packs->flushed = whole_blocks;
    }
    return SWARD_OK;
}

sward_status packs_read(packs *packs, const piece_place *place, buffer *out, sward_error *error)
{
    if (packs->reading < 0 || packs->read_last != place->pack) {
        forget(&packs->reading);
        packs->read_last = place->pack;
        packs->reading = openat(packs->folder, name_of(place->pack).text, O_RDONLY | O_CLOEXEC);
        if (packs->reading < 0 && errno != ENOENT)
            return pack_failure(packs, "open", place->pack, error);
    }
    uint8_t *bytes = buffer_extend(out, place->size);
    if (!bytes)
        return out_of_memory(error);
    const ssize_t count =
        packs->reading < 0 ? 0 : pread(packs->reading, bytes, place->size, (off_t)place->start);
    if (count < 0)
        return pack_failure(packs, "read", place->pack, error);
    if ((size_t)count == place->size && hash_equal(hash_bytes(bytes, place->size), place->hash))
        return SWARD_OK;
    return failure(error, SWARD_CORRUPT, "piece %s in %s/%s is damaged", hash_to_text(place->hash).digits,
                   packs->path, name_of(place->pack).text);
}

sward_status packs_remove(packs *packs, pack_file file, sward_error *error)
{
    /* An open file would keep its space. */
    forget(&packs->reading);
    if (unlinkat(packs->folder, name_of(file.number).text, 0) != 0)
        return pack_failure(packs, "remove", file.number, error);
    packs->bytes -= least_of(file.size, packs->bytes);
    return SWARD_OK;
}

uint64_t packs_disk_room(const packs *packs)
{
    struct statvfs disk;
    if (fstatvfs(packs->folder, &disk) != 0 || disk.f_blocks == 0)
        return UINT64_MAX / 2;
    const uint64_t available = (uint64_t)disk.f_bavail * disk.f_frsize;
    return available > packs->reserve ? available - packs->reserve : 0;
}

bool packs_try_lock(const packs *packs)
{
    return flock(packs->folder, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void packs_unlock(const packs *packs)
{
    flock(packs->folder, LOCK_UN);
}

void packs_share_lock(const packs *packs)
{
    flock(packs->folder, LOCK_SH);
}
