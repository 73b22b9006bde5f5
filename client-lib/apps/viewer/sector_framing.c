#include "apps/viewer/sector_framing.h"

#include "apps/viewer/props.h"
#include "model/axes.h"
#include "sward/sector.h"

#include <math.h>
#include <string.h>

#define HEADINGS 12
#define RAYS_A_SIDE 24
#define GROUND_PROBES 12
#define TUFT_M 0.3

/* In a landscape the camera looks down less, so that the horizon is in the picture. */
#define PITCH_ALONE (-0.45)
#define PITCH_IN_LANDSCAPE (-0.25)

/* From further than the first, a painted sector is seen from the second instead. */
#define FURTHEST_WHOLE_M 70
#define CLOSE_UP_M 20

/* Sectors are shown with the largest if that leaves it this share of the picture. */
#define LEAST_SHARE 0.4

typedef struct extent {
    double low[3], high[3];
} extent;

static double diagonal_m(const extent *box)
{
    return hypot(hypot(box->high[0] - box->low[0], box->high[1] - box->low[1]), box->high[2] - box->low[2]);
}

static bool sector_extent(const sward_scene *scene, uint32_t surface, extent *box)
{
    return sward_scene_is_sector(scene, surface) && sward_scene_bounds(scene, surface, box->low, box->high);
}

static bool find_subject(const sward_scene *scene, extent *subject)
{
    double largest_m = 0;
    extent each;
    uint32_t surface;
    for (size_t i = 0; (surface = sward_scene_id(scene, SWARD_KIND_SURFACE, i)); i++) {
        if (sector_extent(scene, surface, &each) && diagonal_m(&each) > largest_m) {
            largest_m = diagonal_m(&each);
            *subject = each;
        }
    }
    for (size_t i = 0; largest_m > 0 && (surface = sward_scene_id(scene, SWARD_KIND_SURFACE, i)); i++) {
        if (!sector_extent(scene, surface, &each))
            continue;
        for (int axis = 0; axis < 3; axis++) {
            each.low[axis] = fmin(each.low[axis], subject->low[axis]);
            each.high[axis] = fmax(each.high[axis], subject->high[axis]);
        }
        *subject = LEAST_SHARE * diagonal_m(&each) <= largest_m ? each : *subject;
    }
    return largest_m > 0;
}

/* A way of looking at the subject, and what rays from there find. */
typedef struct outlook {
    double forward[3], right[3], up[3];
    double eye[3], distance_m;
    double merit;
    double lushest, lush_at[3]; /* the best place for a close-up; 0 if none is painted */
} outlook;

/* Stands back until every corner of a mesh, with a tuft of grass on it, is in the picture. */
static void take_in(outlook *outlook, const sward_mesh *mesh, const double middle[3],
                    const double half_view[2])
{
    for (int corner = 0; corner < 8; corner++) {
        double at[3];
        for (int i = 0; i < 3; i++)
            at[i] = (corner >> i & 1 ? mesh->high[i] + TUFT_M : mesh->low[i] - TUFT_M) - middle[i];
        const double back_m =
            fmax(fabs(dot3(at, outlook->right)) / half_view[0], fabs(dot3(at, outlook->up)) / half_view[1]);
        outlook->distance_m = fmax(outlook->distance_m, back_m - dot3(at, outlook->forward));
    }
}

static bool holds(const extent *box, const sward_mesh *mesh)
{
    bool inside = true;
    for (int i = 0; i < 3; i++)
        inside &= mesh->low[i] > box->low[i] - TUFT_M && mesh->high[i] < box->high[i] + TUFT_M;
    return inside;
}

static outlook outlook_toward(const sward_scene *scene, const extent *subject, const double middle[3],
                              double heading, double pitch, const double half_view[2])
{
    outlook made = {.forward = {cos(heading) * cos(pitch), sin(pitch), sin(heading) * cos(pitch)},
                    .right = {-sin(heading), 0, cos(heading)},
                    .up = {-cos(heading) * sin(pitch), cos(pitch), -sin(heading) * sin(pitch)}};
    sward_mesh mesh = {.size = sizeof mesh};
    for (size_t i = 0; sward_scene_mesh(scene, sward_scene_id(scene, SWARD_KIND_MESH, i), &mesh); i++)
        if (holds(subject, &mesh))
            take_in(&made, &mesh, middle, half_view);
    for (int i = 0; i < 3; i++)
        made.eye[i] = middle[i] - made.forward[i] * made.distance_m;
    return made;
}

static double mask_at(const sward_scene *scene, const sward_hit *hit)
{
    const int32_t x = (int32_t)hit->texel[0], z = (int32_t)hit->texel[1];
    uint8_t byte = 0;
    sward_scene_read_texels(scene, hit->sector, SWARD_CHANNEL_DENSITY, (sward_rect){x, z, x + 1, z + 1},
                            &byte, NULL);
    return byte / 255.0;
}

static bool is_behind_terrain(const sward_scene *scene, const double eye[3], const double place[3])
{
    for (int probe = 0; probe < GROUND_PROBES; probe++) {
        double at[3], ground;
        for (int i = 0; i < 3; i++)
            at[i] = eye[i] + (place[i] - eye[i]) * probe / GROUND_PROBES;
        if (terrain_near(scene, at[0], at[1], at[2], &ground) && at[1] < ground)
            return true;
    }
    return false;
}

/* Sums the area that is seen. Grass counts for more than bare stone, and that for more than the back of a
 * shell. */
static void survey(outlook *outlook, const sward_scene *scene, const double half_view[2])
{
    for (int ray = 0; ray < RAYS_A_SIDE * RAYS_A_SIDE; ray++) {
        const int column = ray % RAYS_A_SIDE, row = ray / RAYS_A_SIDE;
        const double x = (2.0 * column + 1) / RAYS_A_SIDE - 1, y = (2.0 * row + 1) / RAYS_A_SIDE - 1;
        double way[3];
        for (int i = 0; i < 3; i++)
            way[i] = outlook->forward[i] + outlook->right[i] * x * half_view[0] +
                     outlook->up[i] * y * half_view[1];
        sward_hit hit = {.size = sizeof hit};
        if (!sward_scene_cast(scene, 0, outlook->eye, way, 4 * outlook->distance_m, &hit) ||
            is_behind_terrain(scene, outlook->eye, hit.position))
            continue;
        const bool is_front = dot3(hit.normal, way) < 0;
        const double mask = is_front ? mask_at(scene, &hit) : 0, lush = mask / (1 + hypot(x, y));
        outlook->merit += hit.distance_m * hit.distance_m * (is_front ? 1 + 2 * mask : 0.1);
        if (lush > outlook->lushest) {
            outlook->lushest = lush;
            memcpy(outlook->lush_at, hit.position, sizeof outlook->lush_at);
        }
    }
}

/* Along the ray that found the place, so nothing is in the way. */
static void go_close(const outlook *outlook, sward_frame *frame)
{
    double back[3];
    for (int i = 0; i < 3; i++)
        back[i] = outlook->eye[i] - outlook->lush_at[i];
    const double share = fmin(1, CLOSE_UP_M / sqrt(dot3(back, back)));
    for (int i = 0; i < 3; i++) {
        frame->target[i] = outlook->lush_at[i];
        frame->eye[i] = outlook->lush_at[i] + back[i] * share;
    }
}

sward_status frame_sectors(visit *visit, sward_frame *frame, bool *aimed, bool *shows_grass,
                           sward_error *error)
{
    extent subject = {0};
    *shows_grass = false;
    *aimed = find_subject(visit->scene, &subject);
    if (!*aimed)
        return SWARD_OK;
    double middle[3], sun[3] = {0};
    for (int i = 0; i < 3; i++)
        middle[i] = (subject.low[i] + subject.high[i]) / 2;
    TRY(visit_look(visit, middle[0], middle[2], -1, error));
    sward_scene_setting(visit->scene, SWARD_KIND_LEVEL, 1, "sun-azimuth", sun);
    const double half_height = tan(frame->fov_degrees * M_PI / 360);
    const double half_view[2] = {half_height * frame->width / frame->height, half_height};

    double ground;
    const double pitch = terrain_near(visit->scene, middle[0], middle[1], middle[2], &ground)
                             ? PITCH_IN_LANDSCAPE
                             : PITCH_ALONE;

    /* With the sun over a shoulder, the walls that are seen are lit. */
    outlook best = {.merit = -1};
    for (int i = 0; i < HEADINGS; i++) {
        const double turn = 2 * M_PI * i / HEADINGS;
        outlook each = outlook_toward(visit->scene, &subject, middle, (sun[0] + 205) * M_PI / 180 + turn,
                                      pitch, half_view);
        survey(&each, visit->scene, half_view);
        each.merit = (each.merit + 1e-9) * (3 + cos(turn));
        best = each.merit > best.merit ? each : best;
    }
    memcpy(frame->eye, best.eye, sizeof frame->eye);
    memcpy(frame->target, middle, sizeof frame->target);
    *shows_grass = best.lushest > 0;
    if (best.distance_m > FURTHEST_WHOLE_M && *shows_grass)
        go_close(&best, frame);
    return SWARD_OK;
}
