#include "unit/faults.h"

#include <sqlite3.h>
#include <stdatomic.h>
#include <stddef.h>

static _Atomic fault armed;
static atomic_long left = -1;
static atomic_bool struck;

void fault_arm(fault kind, long nth)
{
    armed = kind;
    struck = false;
    left = nth;
}

bool fault_has_struck(void)
{
    return struck;
}

void fault_disarm(void)
{
    left = -1;
}

static bool strikes(bool allocation)
{
    if (left < 0 || allocation != (armed == FAULT_ALLOCATION))
        return false;
    const bool now = left > 0 ? --left == 0 : armed == FAULT_DISK_FULL;
    if (now)
        struck = true;
    return now;
}

/* --- Memory. The linker sends sward's calls here. --- */

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names. */
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size), *__wrap_realloc(void *block, size_t size);

void *__wrap_malloc(size_t size)
{
    return strikes(true) ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return strikes(true) ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size)
{
    return strikes(true) ? NULL : __real_realloc(block, size);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static sqlite3_mem_methods real_memory;

static void *allocate(int size)
{
    return strikes(true) ? NULL : real_memory.xMalloc(size);
}

static void *reallocate(void *block, int size)
{
    return strikes(true) ? NULL : real_memory.xRealloc(block, size);
}

/* --- The disk. Files are the system's own, with three of their methods replaced. --- */

/* A database has other methods than its log does. */
typedef struct file_methods {
    sqlite3_io_methods own;
    const sqlite3_io_methods *real;
} file_methods;

static sqlite3_vfs *real_vfs;

static const sqlite3_io_methods *real_methods(const sqlite3_file *file)
{
    return ((const file_methods *)file->pMethods)->real;
}

static int write_bytes(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset)
{
    if (!strikes(false))
        return real_methods(file)->xWrite(file, bytes, size, offset);
    real_methods(file)->xWrite(file, bytes, size / 2, offset);
    return armed == FAULT_DISK_FULL ? SQLITE_FULL : SQLITE_IOERR_WRITE;
}

static int sync_file(sqlite3_file *file, int flags)
{
    return strikes(false) ? SQLITE_IOERR_FSYNC : real_methods(file)->xSync(file, flags);
}

static int truncate_file(sqlite3_file *file, sqlite3_int64 size)
{
    return strikes(false) ? SQLITE_IOERR_TRUNCATE : real_methods(file)->xTruncate(file, size);
}

static int open_file(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *opened_flags)
{
    (void)vfs;
    const int result = real_vfs->xOpen(real_vfs, name, file, flags, opened_flags);
    if (!file->pMethods)
        return result;
    file_methods *methods = (void *)((char *)file + real_vfs->szOsFile);
    *methods = (file_methods){*file->pMethods, file->pMethods};
    methods->own.xWrite = write_bytes;
    methods->own.xSync = sync_file;
    methods->own.xTruncate = truncate_file;
    file->pMethods = &methods->own;
    return result;
}

void faults_install(void)
{
    sqlite3_config(SQLITE_CONFIG_GETMALLOC, &real_memory);
    sqlite3_mem_methods memory = real_memory;
    memory.xMalloc = allocate;
    memory.xRealloc = reallocate;
    sqlite3_config(SQLITE_CONFIG_MALLOC, &memory);

    static sqlite3_vfs vfs;
    real_vfs = sqlite3_vfs_find(NULL);
    vfs = *real_vfs;
    vfs.zName = "faults";
    vfs.szOsFile += (int)sizeof(file_methods);
    vfs.xOpen = open_file;
    sqlite3_vfs_register(&vfs, 1);
}
