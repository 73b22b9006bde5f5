#include "apps/viewer/company.h"

#include "apps/viewer/props.h"
#include "base/array.h"
#include "sward/team.h"

#include <string.h>

/* Returns whether that changed it. */
static bool place(sward_stomp_source *body, uint64_t id, const double feet[3], double radius_m,
                  double height_m)
{
    const sward_stomp_source placed = person(id, feet, (float)radius_m, (float)height_m);
    const bool changed = body->id != id || memcmp(body->position, feet, sizeof body->position) != 0 ||
                         memcmp(&body->collider, &placed.collider, sizeof placed.collider) != 0;
    *body = placed;
    return changed;
}

static sward_status show_user(sward_replica *replica, const double feet[3], bool walks, sward_error *error)
{
    const sward_presence presence = {.size = sizeof presence,
                                     .body_at = {feet[0], feet[1], feet[2]},
                                     .body_radius_m = walks ? BODY_RADIUS_M : 0,
                                     .body_height_m = walks ? BODY_HEIGHT_M : 0};
    return sward_replica_show(replica, &presence, error);
}

sward_status company_update(company *company, const visit *visit, const double feet[3], bool walks,
                            bool stomps, bool *changed, sward_error *error)
{
    const bool moved = place(&company->bodies[0], 0, feet, BODY_RADIUS_M, BODY_HEIGHT_M);
    *changed = (moved && walks) || walks != company->walks || company->count == 0;
    if (*changed && visit->replica)
        TRY(show_user(visit->replica, walks ? feet : (double[3]){0}, walks, error));

    size_t count = 1;
    const sward_colleague *colleague;
    for (size_t i = 0; visit->replica && (colleague = sward_replica_colleague(visit->replica, i)); i++) {
        const sward_presence *shown = colleague->presence;
        if (shown->body_radius_m > 0 && count < COUNT_OF(company->bodies))
            *changed |= place(&company->bodies[count++], 1 + (uint64_t)colleague->id, shown->body_at,
                              shown->body_radius_m, shown->body_height_m);
    }
    *changed |= count != company->count;
    company->count = count;
    company->walks = walks;
    for (size_t i = 0; i < count; i++)
        company->bodies[i].active = stomps && (i > 0 || walks);
    return SWARD_OK;
}
