/* The bodies in a viewer: its user's, and those of colleagues who walk on the same live level. */
#ifndef SWARD_VIEWER_COMPANY_H
#define SWARD_VIEWER_COMPANY_H

#include "apps/viewer/visit.h"

/* Zeroed is nobody yet. */
typedef struct company {
    sward_stomp_source bodies[SWARD_MOST_STOMP_SOURCES]; /* the user's is first, walking or not */
    size_t count;
    bool walks;
} company;

/* Shows the user's body to the others while it walks, and takes in theirs. `*changed` says whether any body
 * came, went or moved. */
sward_status company_update(company *company, const visit *visit, const double feet[3], bool walks,
                            bool stomps, bool *changed, sward_error *error);

#endif
