/* The settings of a level as a whole. Every level has exactly one of these, with id WORLD_ID. */
#ifndef SWARD_MODEL_WORLD_H
#define SWARD_MODEL_WORLD_H

#include "model/entity.h"

#define WORLD_ID 1

/* No position is further than this from the world's origin, on any axis. */
#define WORLD_REACH_M 250000.0

typedef struct world {
    entity entity;
    bool left_handed;
    double sun_azimuth, sun_elevation, sun_colour[3], sun_intensity;
    double fog_distance_m, clouds;
    int64_t last_id; /* the highest that a surface, volume or map has had, so that none is used again */
} world;

extern const entity_class world_class;

#endif
