/* A survey places and hashes the chunks of one moment of a level. It reads no cache, so it is the measure
 * that patched copies are held against. Artists go on painting meanwhile. */
#ifndef SWARD_BAKERY_SURVEY_H
#define SWARD_BAKERY_SURVEY_H

#include "bakery/bakery.h"
#include "level/live_level.h"

typedef struct survey survey;

/* Of the chunks that were placed. */
typedef struct surface_totals {
    uint64_t blades, chunks;
    hash128 content;
} surface_totals;

/* What was kept of a few chunks of one surface. */
typedef struct harvest {
    size_t surface_index;
    buffer notes, records;
} harvest;

/* For a survey that is to leave out some chunks, and keep more than totals of the others. */
typedef struct survey_plan {
    /* Asked first without `inputs`, which spares gathering them, and then with. */
    bool (*wants)(survey *survey, size_t surface_index, uint32_t number, const chunk_inputs *inputs);

    /* On a worker. */
    void (*keep)(const survey *survey, harvest *harvest, uint32_t number, const chunk_inputs *inputs,
                 const chunk *placed);

    /* Then on the loop. The survey runs only a little ahead of survey_release. */
    void (*deliver)(survey *survey, harvest *harvest);
} survey_plan;

/* How far a survey runs ahead. Zeroed is best for one that keeps no records. */
typedef struct survey_stride {
    uint32_t candidates_per_job, jobs_per_worker;
} survey_stride;

struct survey {
    /* On the loop, once, and never from within survey_start. Then call survey_free. */
    void (*finished)(survey *survey, const sward_error *error);
    const survey_plan *plan; /* may be NULL */
    survey_stride stride;

    level *level;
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
};

/* Set `finished`, `plan` and `stride` first, and `level` for any moment but the present. */
sward_status survey_start(survey *survey, bakery *bakery, live_level *live, sward_error *error);

/* An `error` ends the survey. It may finish before this returns. */
void survey_release(harvest *harvest, const sward_error *error);

/* Makes it finish early, with `reason`. */
void survey_cancel(survey *survey, const sward_error *reason);
void survey_free(survey *survey);

#endif
