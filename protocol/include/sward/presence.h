/* What an artist shows of themselves to the others on a level. Nothing of it is saved. */
#ifndef SWARD_PRESENCE_H
#define SWARD_PRESENCE_H

#include "sward/brush.h"

/* Each may do all that those before it may. Where a daemon has no tokens, everybody is an admin. */
typedef enum sward_role {
    SWARD_ROLE_VIEWER = 0,
    SWARD_ROLE_BUILDER = 1,
    SWARD_ROLE_PAINTER = 2,
    SWARD_ROLE_ADMIN = 3
} sward_role;

/* In world metres. sward/team.h has its defaults. */
typedef struct sward_presence {
    uint32_t size; /* of this struct */

    double brush_at[3];
    double brush_radius_m; /* 0 for no brush */
    sward_channel channel;
    bool painting;

    /* An upright capsule that stomps the grass, by the middle of its foot. */
    double body_at[3];
    double body_radius_m, body_height_m; /* 0 for no body */
} sward_presence;

#endif
