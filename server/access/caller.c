#include "access/caller.h"

#include <string.h>

const char *const role_names[] = {"viewer", "builder", "painter", "admin", NULL};

sward_status caller_require(const caller *caller, role least, const char *action, sward_error *error)
{
    if (caller->role >= least)
        return SWARD_OK;
    return failure(error, SWARD_FORBIDDEN, "%s is a %s, who may not %s; that needs the role %s", caller->name,
                   role_names[caller->role], action, role_names[least]);
}

bool caller_may_enter(const caller *caller, const char *level)
{
    for (const char *at = caller->levels; *at; at += *at == '/') {
        const size_t length = strcspn(at, "/");
        if (length == strlen(level) && memcmp(at, level, length) == 0)
            return true;
        at += length;
    }
    return !*caller->levels;
}

sward_status caller_require_level(const caller *caller, const char *level, sward_error *error)
{
    if (caller_may_enter(caller, level))
        return SWARD_OK;
    return failure(error, SWARD_FORBIDDEN,
                   "the token of %s is not for level \"%.100s\"; ask an admin for one that is", caller->name,
                   level);
}
