#include "render/stomp/contact.h"

#include "base/array.h"
#include "base/sized.h"
#include "render/settings.h"

#include <cglm/cglm.h>

#define MOST_RADIUS_M 32
#define MOST_SIZE_M 1000
#define FURTHEST_M 1e7

#define BOX_EDGES 12

sward_stomp_source sward_stomp_source_defaults(void)
{
    return (sward_stomp_source){.size = sizeof(sward_stomp_source),
                                .active = true,
                                .rotation = {0, 0, 0, 1},
                                .box_centre = {0, 0.9F, 0},
                                .box_size = {0.6F, 1.8F, 0.6F},
                                .radii_m = {0.6F, 0.6F},
                                .bend = 1,
                                .flatten = 0.6F,
                                .tip_clearance = true,
                                .sweep = true};
}

static bool all_within(const float *numbers, int count, float least, float most)
{
    for (int i = 0; i < count; i++)
        if (!(numbers[i] >= least && numbers[i] <= most))
            return false;
    return true;
}

static sward_collider collider_of(const sward_stomp_source *source)
{
    if (source->contact == SWARD_CONTACT_COLLIDER ||
        (source->contact == SWARD_CONTACT_AUTOMATIC && source->collider.shape != SWARD_COLLIDER_NONE))
        return source->collider;
    const float *centre = source->box_centre, *size = source->box_size;
    return (sward_collider){
        SWARD_COLLIDER_BOX, {centre[0], centre[1], centre[2]}, {size[0], size[1], size[2]}};
}

static bool is_valid(const sward_stomp_source *source, const sward_collider *collider)
{
    static const int sizes_used[] = {
        [SWARD_COLLIDER_BOX] = 3, [SWARD_COLLIDER_SPHERE] = 1, [SWARD_COLLIDER_CAPSULE] = 2};
    const double *at = source->position;
    const float *turn = source->rotation;
    const float norm = hypotf(hypotf(turn[0], turn[1]), hypotf(turn[2], turn[3]));
    return (unsigned)source->contact <= SWARD_CONTACT_BOX && collider->shape != SWARD_COLLIDER_NONE &&
           (unsigned)collider->shape <= SWARD_COLLIDER_CAPSULE &&
           all_within(collider->size, sizes_used[collider->shape], FLT_MIN, MOST_SIZE_M) &&
           all_within(collider->centre, 3, -MOST_SIZE_M, MOST_SIZE_M) && all_within(&norm, 1, 1e-3F, 1e3F) &&
           all_within(source->radii_m, 2, FLT_MIN, MOST_RADIUS_M) && all_within(&source->bend, 1, 0, 1) &&
           all_within(&source->flatten, 1, 0, 1) && fabs(at[0]) + fabs(at[1]) + fabs(at[2]) < FURTHEST_M;
}

bool contact_of(const sward_stomp_source *source, contact *contact)
{
    const sward_collider collider = collider_of(source);
    if (!is_valid(source, &collider))
        return false;
    versor turn = {source->rotation[0], source->rotation[1], source->rotation[2], source->rotation[3]};
    mat3 axes;
    glm_quat_normalize(turn);
    glm_quat_mat3(turn, axes);

    /* Every shape is a box with a radius around it. */
    const bool is_box = collider.shape == SWARD_COLLIDER_BOX;
    const bool is_capsule = collider.shape == SWARD_COLLIDER_CAPSULE;
    const float radius_m = is_box ? 0 : collider.size[0] / 2;
    vec3 core = {0, is_capsule ? fmaxf(0, collider.size[1] / 2 - radius_m) : 0, 0};
    for (int own = 0; own < 3 && is_box; own++)
        core[own] = collider.size[own] / 2;

    const float heading = atan2f(axes[0][2] - axes[2][0], axes[0][0] + axes[2][2]);
    *contact = (struct contact){.across = {cosf(heading), sinf(heading)},
                                .capsule_m = is_capsule && source->tip_clearance ? radius_m : 0,
                                .capsule_axis = {axes[1][0] * core[1], axes[1][2] * core[1]}};
    for (int i = 0; i < 3; i++) {
        contact->centre[i] = source->position[i];
        contact->half_m[i] = radius_m;
        for (int own = 0; own < 3; own++) {
            contact->centre[i] += axes[own][i] * collider.centre[own];
            contact->half_m[i] += fabsf(axes[own][i]) * core[own];
        }
    }
    return true;
}

footprint footprint_of(const sward_scene *scene, uint32_t surface)
{
    footprint terrain = {.surface = surface};
    setting_numbers((settings){scene, SWARD_KIND_SURFACE, surface}, "origin", terrain.origin);
    setting_numbers((settings){scene, SWARD_KIND_SURFACE, surface}, "size", terrain.size_m);
    return terrain;
}

verdict terrain_verdict(const sward_scene *scene, const footprint *terrain, const contact *contact)
{
    /* The part of the bounds that is over the terrain, kept a hair inside it against rounding. */
    double low[2], high[2];
    for (int axis = 0; axis < 2; axis++) {
        const double start = terrain->origin[2 * axis];
        low[axis] = fmax(contact->centre[2 * axis] - contact->half_m[2 * axis], start);
        high[axis] =
            fmin(contact->centre[2 * axis] + contact->half_m[2 * axis], start + terrain->size_m[axis] - 1e-6);
        if (low[axis] > high[axis])
            return VERDICT_OUTSIDE;
    }
    static const double probes[][2] = {{0.5, 0.5}, {0, 0}, {1, 0}, {0, 1}, {1, 1}};
    double lowest = INFINITY, highest = -INFINITY, y;
    for (size_t i = 0; i < COUNT_OF(probes); i++) {
        if (sward_scene_ground(scene, terrain->surface, low[0] + (high[0] - low[0]) * probes[i][0],
                               low[1] + (high[1] - low[1]) * probes[i][1], &y)) {
            lowest = fmin(lowest, y);
            highest = fmax(highest, y);
        }
    }
    if (lowest > highest)
        return VERDICT_OUTSIDE;
    if (contact->centre[1] + contact->half_m[1] < lowest)
        return VERDICT_BELOW;
    const double gap_m = contact->centre[1] - contact->half_m[1] - highest;
    return gap_m > 0 && gap_m > sward_scene_tallest(scene, terrain->surface) ? VERDICT_ABOVE
                                                                             : VERDICT_ACCEPTED;
}

static void ellipse_point(const contact *contact, const float radii_m[2], int step, double point[3])
{
    const double angle = 2 * M_PI * step / (SWARD_STOMP_OUTLINE_LINES - BOX_EDGES);
    const double x = radii_m[0] * cos(angle), z = radii_m[1] * sin(angle);
    point[0] = contact->centre[0] + x * contact->across[0] - z * contact->across[1];
    point[1] = contact->centre[1] - contact->half_m[1];
    point[2] = contact->centre[2] + x * contact->across[1] + z * contact->across[0];
}

bool sward_stomp_outline(const sward_stomp_source *source, double lines[SWARD_STOMP_OUTLINE_LINES][2][3])
{
    sward_stomp_source known = sward_stomp_source_defaults();
    copy_sized(&known, sizeof known, source, source->size);
    contact contact;
    if (!contact_of(&known, &contact))
        return false;
    for (int end = 0; end < 2; end++) {
        for (int edge = 0; edge < BOX_EDGES; edge++) {
            const int sides[3] = {end, edge & 1, edge >> 1 & 1};
            for (int i = 0; i < 3; i++) {
                const int axis = (edge / 4 + i) % 3;
                lines[edge][end][axis] =
                    contact.centre[axis] + (sides[i] ? 1.0 : -1.0) * contact.half_m[axis];
            }
        }
        for (int line = BOX_EDGES; line < SWARD_STOMP_OUTLINE_LINES; line++)
            ellipse_point(&contact, known.radii_m, line + end, lines[line][end]);
    }
    return true;
}
