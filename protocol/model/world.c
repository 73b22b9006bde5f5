#include "model/world.h"

#define AT(member) offsetof(world, member)

/* clang-format off */
static const field fields[] = {
    {"left-handed", AT(left_handed), FIELD_SWITCH, 1, FIELD_RENDERS, 0, 1, {{0}},
     "keep the numbers of a left-handed engine such as Unity, and view the level mirrored", NULL},
    {"sun-azimuth", AT(sun_azimuth), FIELD_NUMBER, 1, FIELD_RENDERS, -360, 360, {{35}},
     "where the sun stands, in degrees from +X toward +Z", NULL},
    {"sun-elevation", AT(sun_elevation), FIELD_NUMBER, 1, FIELD_RENDERS, -10, 90, {{28}},
     "degrees above the horizon", NULL},
    {"sun-colour", AT(sun_colour), FIELD_NUMBER, 3, FIELD_RENDERS, 0, 1, {{1, 0.94, 0.82}},
     "sRGB", NULL},
    {"sun-intensity", AT(sun_intensity), FIELD_NUMBER, 1, FIELD_RENDERS, 0, 16, {{1}},
     "1 is a clear afternoon", NULL},
    {"fog-distance", AT(fog_distance_m), FIELD_NUMBER, 1, FIELD_RENDERS | FIELD_OPTIONAL, 1, 1e6, {{3000}},
     "metres at which haze hides half of a colour", NULL},
    {"last-id", AT(last_id), FIELD_INTEGER, 1, FIELD_INTERNAL, 0, UINT32_MAX, {{0}},
     "the highest id given out", NULL},
    {"clouds", AT(clouds), FIELD_NUMBER, 1, FIELD_RENDERS, 0, 1, {{0.4}},
     "the share of the sky that they cover, and of the ground that they shade", NULL},
    {0},
};
/* clang-format on */

const entity_class world_class = {
    .noun = "level",
    .plural = "levels",
    .size = sizeof(world),
    .fields = fields,
    .most = 1,
    .most_id = WORLD_ID,
    .name_optional = true,
};
