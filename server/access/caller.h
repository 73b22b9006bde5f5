/* Who is asking, and what they may do. */
#ifndef SWARD_ACCESS_CALLER_H
#define SWARD_ACCESS_CALLER_H

#include "base/text.h"

/* Each may do all that those before it may. */
typedef enum role {
    ROLE_VIEWER,  /* looks */
    ROLE_BUILDER, /* bakes, tags and fetches */
    ROLE_PAINTER, /* edits */
    ROLE_ADMIN    /* deletes levels, makes tokens, and breaks locks */
} role;

/* By role, then NULL. */
extern const char *const role_names[];

typedef struct caller {
    role role;
    char name[NAME_SIZE]; /* its token's; empty where there are no tokens, and callers name themselves */
    char levels[2048];    /* that it is for, with "/" between their names; empty for all */
} caller;

/* Anybody on loopback, while there are no tokens. */
#define CALLER_WITHOUT_LOGIN ((struct caller){.role = ROLE_ADMIN})

/* `action` completes "... may not". */
sward_status caller_require(const caller *caller, role least, const char *action, sward_error *error);

bool caller_may_enter(const caller *caller, const char *level);
sward_status caller_require_level(const caller *caller, const char *level, sward_error *error);

#endif
