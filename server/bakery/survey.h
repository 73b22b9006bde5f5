/* A survey places and hashes every chunk of one moment of a level, and keeps nothing but the totals. It reads
 * no cache, so it is the measure that patched copies are held against. Artists go on painting meanwhile. */
#ifndef SWARD_BAKERY_SURVEY_H
#define SWARD_BAKERY_SURVEY_H

#include "bakery/bakery.h"
#include "level/live_level.h"

typedef struct surface_totals {
    uint64_t blades, chunks;
    hash128 content;
} surface_totals;

typedef struct survey {
    /* On the loop, once, and never from within survey_start. Then call survey_free. */
    void (*finished)(struct survey *survey, const sward_error *error);

    level *level;
    uint64_t sequence;
    surface_totals *totals; /* for each surface of `level`, in its order */
    uint64_t chunks_done, chunk_count;

    /* The survey's own. */
    bakery *bakery;
    live_level *live;
    level_observer observer;
    alarm_call alarm;
    size_t next_surface, jobs_out;
    uint32_t next_chunk;
    sward_error error;
} survey;

/* Set `finished` first. */
sward_status survey_start(survey *survey, bakery *bakery, live_level *live, sward_error *error);

/* Makes it finish early, with `reason`. */
void survey_cancel(survey *survey, const sward_error *reason);
void survey_free(survey *survey);

#endif
