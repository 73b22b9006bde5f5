/* Where a source touches the world, and whether a terrain accepts it. Nothing here uses the GPU. */
#ifndef SWARD_RENDER_STOMP_CONTACT_H
#define SWARD_RENDER_STOMP_CONTACT_H

#include "sward/stomp.h"

/* In the world. */
typedef struct contact {
    double centre[3];
    float half_m[3];
    float across[2];       /* the source's own X, seen from above; of length 1 */
    float capsule_m;       /* the radius that tips are cleared from; 0 for none */
    float capsule_axis[2]; /* from the centre to one end of its shaft, seen from above */
} contact;

/* False if the source is invalid. */
bool contact_of(const sward_stomp_source *source, contact *contact);

typedef struct footprint {
    uint32_t surface;
    double origin[3], size_m[3];
} footprint;

footprint footprint_of(const sward_scene *scene, uint32_t surface);

/* Of several terrains' verdicts, the last in this order is the source's. */
typedef enum verdict {
    VERDICT_OUTSIDE,
    VERDICT_BELOW,
    VERDICT_ABOVE,
    VERDICT_ACCEPTED
} verdict;

verdict terrain_verdict(const sward_scene *scene, const footprint *terrain, const contact *contact);

#endif
