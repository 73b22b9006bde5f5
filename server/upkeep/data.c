/* What there is in a data folder. */
#include "bakes/vault.h"
#include "files/files.h"
#include "store/database.h"
#include "upkeep/upkeep.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

bool data_has(const char *folder, const char *name)
{
    return access(path_in(folder, name).text, F_OK) == 0 || errno == EACCES;
}

sward_status data_require(const char *folder, sward_error *error)
{
    return data_has(folder, level_schema.file)
               ? SWARD_OK
               : failure(error, SWARD_NOT_FOUND,
                         "%s has no %s, so it is neither a daemon's data nor a whole backup", folder,
                         level_schema.file);
}

sward_status data_refuse_orphaned_bakes(const char *folder, sward_error *error)
{
    struct stat levels;
    const bool lost =
        stat(path_in(folder, level_schema.file).text, &levels) == 0 ? levels.st_size == 0 : errno == ENOENT;
    if (!lost || access(path_in(path_in(folder, VAULT_FOLDER).text, bake_schema.file).text, F_OK) != 0)
        return SWARD_OK;
    return failure(
        error, SWARD_NOT_FOUND,
        "%s has bakes, but its %s is missing or empty, and starting would delete them; put that file "
        "back, restore a backup to a new folder, or move " VAULT_FOLDER "/ away to start with no levels",
        folder, level_schema.file);
}

bool data_is_served(const char *folder)
{
    const int lock = open(path_in(folder, level_schema.lock_file).text, O_RDONLY | O_CLOEXEC);
    const bool held = lock >= 0 && flock(lock, LOCK_SH | LOCK_NB) != 0;
    if (lock >= 0)
        close(lock);
    return held;
}
