#include "access/caller.h"

const char *const role_names[] = {"viewer", "builder", "painter", "admin", NULL};

sward_status caller_require(const caller *caller, role least, const char *action, sward_error *error)
{
    if (caller->role >= least)
        return SWARD_OK;
    return failure(error, SWARD_FORBIDDEN, "%s is a %s, who may not %s; that needs the role %s", caller->name,
                   role_names[caller->role], action, role_names[least]);
}
