#include "bakery/survey.h"

#include <stdlib.h>

/* Enough that handing over a job costs little, and few enough that a patch never waits long for a worker. */
#define CHUNKS_PER_JOB 16
#define CANDIDATES_PER_JOB (1 << 18)
#define INPUT_BYTES_PER_JOB (1 << 20)
#define JOBS_PER_WORKER 12

typedef struct survey_job {
    job job;
    survey *survey;
    size_t surface_index;
    uint32_t first_chunk, count;
    chunk_inputs *inputs[CHUNKS_PER_JOB];
    surface_totals totals;
    bool failed;
} survey_job;

static void advance(survey *survey);

static void run_job(job *job, size_t worker)
{
    survey_job *work = CONTAINER_OF(job, survey_job, job);
    placer *placer = &work->survey->bakery->benches[worker].placer;
    for (uint32_t i = 0; i < work->count && !work->failed; i++) {
        chunk placed;
        work->failed = placer_place(placer, work->inputs[i], &placed, NULL) != SWARD_OK;
        chunk_seal(&placed);
        work->totals.blades += chunk_blade_count(&placed);
        work->totals.content = content_add(work->totals.content, work->first_chunk + i, placed.hash);
    }
}

static void on_job_done(job *job)
{
    survey_job *work = CONTAINER_OF(job, survey_job, job);
    survey *survey = work->survey;
    surface_totals *totals = &survey->totals[work->surface_index];
    totals->blades += work->totals.blades;
    totals->content = hash_add(totals->content, work->totals.content);
    survey->chunks_done += work->count;
    survey->jobs_out--;
    if (work->failed)
        error_set(&survey->error, SWARD_NO_MEMORY, "out of memory");
    for (uint32_t i = 0; i < work->count; i++)
        free(work->inputs[i]);
    free(work);
    advance(survey);
}

/* Past a chunk that wants tiles, the job's other chunks are still tried, so that one fetch serves them all.
 */
static sward_status gather_job(const survey *survey, survey_job *work, sward_error *error)
{
    const surface *surface = level_surface_at(survey->level, work->surface_index);
    const uint64_t left = survey->totals[work->surface_index].chunks - work->first_chunk;
    const uint32_t most = (uint32_t)min_i32(
        CHUNKS_PER_JOB, (int32_t)(CANDIDATES_PER_JOB / (terrain_candidates(surface) + 1) + 1));
    sward_status status = SWARD_OK;
    size_t bytes = 0;
    for (uint32_t i = 0; i < most && i < left && bytes < INPUT_BYTES_PER_JOB; i++) {
        chunk_inputs *inputs = NULL;
        const sward_status gathered =
            chunk_inputs_gather(survey->level, surface, work->first_chunk + i, &inputs, error);
        status = gathered == SWARD_OK ? status : gathered;
        bytes += inputs ? inputs->size : 0;
        if (status == SWARD_OK)
            work->inputs[work->count++] = inputs;
        else
            free(inputs);
    }
    return status;
}

static sward_status start_job(survey *survey, sward_error *error)
{
    survey_job *work = malloc(sizeof *work);
    if (!work)
        return out_of_memory(error);
    *work = (survey_job){.job = {.run = run_job, .done = on_job_done},
                         .survey = survey,
                         .surface_index = survey->next_surface,
                         .first_chunk = survey->next_chunk};
    const sward_status status = gather_job(survey, work, error);
    if (work->count == 0) {
        free(work);
        return status;
    }
    survey->next_chunk += work->count;
    if (survey->next_chunk == survey->totals[survey->next_surface].chunks) {
        survey->next_surface++;
        survey->next_chunk = 0;
    }
    survey->jobs_out++;
    workers_submit(survey->bakery->workers, &work->job, URGENCY_BACKGROUND);
    return status;
}

static void advance(survey *survey)
{
    while (survey->error.status == SWARD_OK &&
           survey->next_surface < level_count(survey->level, ENTITY_SURFACE) &&
           survey->jobs_out < JOBS_PER_WORKER * survey->bakery->worker_count) {
        sward_error error;
        const sward_status status = start_job(survey, &error);
        if (status == SWARD_NOT_READY && live_level_fetch_tiles(survey->live, &error) == SWARD_OK)
            return;
        if (status != SWARD_OK)
            survey->error = error;
    }
    if (survey->jobs_out == 0) {
        alarm_cancel(&survey->alarm);
        list_remove(&survey->observer.link);
        survey->finished(survey, survey->error.status == SWARD_OK ? NULL : &survey->error);
    }
}

static void on_alarm(alarm_call *alarm)
{
    advance(CONTAINER_OF(alarm, survey, alarm));
}

void survey_cancel(survey *survey, const sward_error *reason)
{
    survey->error = *reason;
    alarm_set(&survey->alarm, 0);
}

static void on_tiles_arrived(level_observer *observer)
{
    alarm_set(&CONTAINER_OF(observer, survey, observer)->alarm, 0);
}

static void on_closed(level_observer *observer, const sward_error *reason)
{
    survey_cancel(CONTAINER_OF(observer, survey, observer), reason);
}

sward_status survey_start(survey *survey, bakery *bakery, live_level *live, sward_error *error)
{
    const size_t surface_count = level_count(live->current, ENTITY_SURFACE);
    surface_totals *totals = calloc(surface_count + 1, sizeof *totals);
    if (!totals)
        return out_of_memory(error);
    *survey = (struct survey){
        .finished = survey->finished,
        .level = level_retain(live->current),
        .sequence = live->sequence,
        .totals = totals,
        .bakery = bakery,
        .live = live_level_retain(live),
        .observer = {.tiles_arrived = on_tiles_arrived, .closed = on_closed},
    };
    for (size_t i = 0; i < surface_count; i++) {
        totals[i].chunks = rect_area(terrain_chunks(level_surface_at(survey->level, i)));
        survey->chunk_count += totals[i].chunks;
    }
    live_level_observe(live, &survey->observer);
    alarm_init(&survey->alarm, live->services->clock, on_alarm);
    alarm_set(&survey->alarm, 0);
    return SWARD_OK;
}

void survey_free(survey *survey)
{
    free(survey->totals);
    level_release(survey->level);
    live_level_release(survey->live);
}
