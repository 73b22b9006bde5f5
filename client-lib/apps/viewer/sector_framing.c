#include "apps/viewer/sector_framing.h"

#include "sward/sector.h"

#include <math.h>
#include <string.h>

#define HEADINGS 12
#define PITCH (-0.45)
#define RAYS_A_SIDE 24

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

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Stands back until every corner, with a tuft of grass on it, is in the picture. */
static outlook outlook_toward(const extent *subject, const double middle[3], double heading,
                              const double half_view[2])
{
    outlook made = {.forward = {cos(heading) * cos(PITCH), sin(PITCH), sin(heading) * cos(PITCH)},
                    .right = {-sin(heading), 0, cos(heading)},
                    .up = {-cos(heading) * sin(PITCH), cos(PITCH), -sin(heading) * sin(PITCH)}};
    for (int corner = 0; corner < 8; corner++) {
        double at[3];
        for (int i = 0; i < 3; i++)
            at[i] = corner >> i & 1 ? subject->high[i] + 0.2 - middle[i] : subject->low[i] - 0.2 - middle[i];
        const double back_m =
            fmax(fabs(dot(at, made.right)) / half_view[0], fabs(dot(at, made.up)) / half_view[1]);
        made.distance_m = fmax(made.distance_m, back_m - dot(at, made.forward));
    }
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

/* Grass counts for more than bare stone, and that for more than the back of a shell. */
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
        if (!sward_scene_cast(scene, 0, outlook->eye, way, 4 * outlook->distance_m, &hit))
            continue;
        const bool is_front = dot(hit.normal, way) < 0;
        const double mask = is_front ? mask_at(scene, &hit) : 0, lush = mask / (1 + hypot(x, y));
        outlook->merit += is_front ? 1 + 2 * mask : 0.1;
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
    const double share = fmin(1, CLOSE_UP_M / sqrt(dot(back, back)));
    for (int i = 0; i < 3; i++) {
        frame->target[i] = outlook->lush_at[i];
        frame->eye[i] = outlook->lush_at[i] + back[i] * share;
    }
}

sward_status frame_sectors(visit *visit, sward_frame *frame, sward_error *error)
{
    extent subject = {0};
    if (!find_subject(visit->scene, &subject))
        return SWARD_OK;
    double middle[3], sun[3] = {0};
    for (int i = 0; i < 3; i++)
        middle[i] = (subject.low[i] + subject.high[i]) / 2;
    TRY(visit_look(visit, middle[0], middle[2], -1, error));
    sward_scene_setting(visit->scene, SWARD_KIND_LEVEL, 1, "sun-azimuth", sun);
    const double half_height = tan(frame->fov_degrees * M_PI / 360);
    const double half_view[2] = {half_height * frame->width / frame->height, half_height};

    /* With the sun over a shoulder, the walls that are seen are lit. */
    outlook best = {.merit = -1};
    for (int i = 0; i < HEADINGS; i++) {
        const double turn = 2 * M_PI * i / HEADINGS;
        outlook each = outlook_toward(&subject, middle, (sun[0] + 205) * M_PI / 180 + turn, half_view);
        survey(&each, visit->scene, half_view);
        each.merit = (each.merit * each.distance_m * each.distance_m + 1e-9) * (4 + cos(turn));
        best = each.merit > best.merit ? each : best;
    }
    memcpy(frame->eye, best.eye, sizeof frame->eye);
    memcpy(frame->target, middle, sizeof frame->target);
    if (best.distance_m > FURTHEST_WHOLE_M && best.lushest > 0)
        go_close(&best, frame);
    return SWARD_OK;
}
