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
} caller;

/* Anybody on loopback, while there are no tokens. */
#define CALLER_WITHOUT_LOGIN ((caller){.role = ROLE_ADMIN})

/* `action` completes "... may not". */
sward_status caller_require(const caller *caller, role least, const char *action, sward_error *error);

#endif
