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
    uint32_t count, passed; /* chunks to place; those and the ones that were left out */
    uint32_t numbers[CHUNKS_PER_JOB];
    chunk_inputs *inputs[CHUNKS_PER_JOB];
    surface_totals totals;
    harvest harvest;
    bool failed;
} survey_job;

static void advance(survey *survey);

static void run_job(job *job, size_t worker)
{
    survey_job *work = CONTAINER_OF(job, survey_job, job);
    const survey *survey = work->survey;
    placer *placer = &survey->bakery->benches[worker].placer;
    for (uint32_t i = 0; i < work->count; i++) {
        chunk placed;
        work->failed = placer_place(placer, work->inputs[i], &placed, NULL) != SWARD_OK;
        if (work->failed)
            return;
        chunk_seal(&placed);
        work->totals.blades += chunk_blade_count(&placed);
        work->totals.content = content_add(work->totals.content, work->numbers[i], placed.hash);
        if (survey->plan)
            survey->plan->keep(survey, &work->harvest, work->numbers[i], work->inputs[i], &placed);
    }
    work->failed = work->harvest.notes.failed || work->harvest.records.failed;
}

void survey_release(harvest *harvest, const sward_error *error)
{
    survey_job *work = CONTAINER_OF(harvest, survey_job, harvest);
    survey *survey = work->survey;
    surface_totals *totals = &survey->totals[harvest->surface_index];
    totals->blades += work->totals.blades;
    totals->chunks += work->count;
    totals->content = hash_add(totals->content, work->totals.content);
    survey->chunks_done += work->passed;
    survey->jobs_out--;
    if (error && survey->error.status == SWARD_OK)
        survey->error = *error;
    buffer_free(&harvest->notes);
    buffer_free(&harvest->records);
    free(work);
    advance(survey);
}

static void on_job_done(job *job)
{
    survey_job *work = CONTAINER_OF(job, survey_job, job);
    survey *survey = work->survey;
    for (uint32_t i = 0; i < work->count; i++)
        free(work->inputs[i]);
    if (work->failed)
        survey_release(&work->harvest, &(sward_error){SWARD_NO_MEMORY, "out of memory"});
    else if (survey->plan && survey->error.status == SWARD_OK)
        survey->plan->deliver(survey, &work->harvest);
    else
        survey_release(&work->harvest, NULL);
}

static bool wants(survey *survey, uint32_t number, const chunk_inputs *inputs)
{
    return !survey->plan || survey->plan->wants(survey, survey->next_surface, number, inputs);
}

static uint64_t chunks_of(const level *level, size_t surface_index)
{
    return surface_chunk_count(level_surface_at(level, surface_index));
}

/* Past a chunk that wants tiles, the next few are still tried, so that one fetch serves them all. */
static sward_status gather_job(survey *survey, survey_job *work, sward_error *error)
{
    const surface *surface = level_surface_at(survey->level, survey->next_surface);
    const uint64_t end = chunks_of(survey->level, survey->next_surface);
    const uint32_t most = survey->stride.candidates_per_job / (surface_candidates(surface) + 1) + 1;
    sward_status status = SWARD_OK;
    size_t bytes = 0, tried = 0;
    for (uint32_t number = survey->next_chunk;
         number < end && tried < CHUNKS_PER_JOB && work->count < most && bytes < INPUT_BYTES_PER_JOB;
         number++) {
        chunk_inputs *inputs = NULL;
        if (wants(survey, number, NULL)) {
            const sward_status gathered = chunk_inputs_gather(survey->level, surface, number, &inputs, error);
            status = gathered == SWARD_OK ? status : gathered;
            bytes += inputs ? inputs->size : 0;
            tried++;
        }
        work->passed += status == SWARD_OK;
        if (status == SWARD_OK && inputs && wants(survey, number, inputs)) {
            work->numbers[work->count] = number;
            work->inputs[work->count++] = inputs;
        } else {
            free(inputs);
        }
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
                         .harvest.surface_index = survey->next_surface};
    const sward_status status = gather_job(survey, work, error);
    if (work->passed == 0) {
        free(work);
        return status;
    }
    survey->next_chunk += work->passed;
    survey->jobs_out++;
    workers_submit(survey->bakery->workers, &work->job, URGENCY_BACKGROUND);
    return status;
}

/* Goes on to the next surface that has chunks left, which a sector without meshes never has. */
static bool find_next_chunk(survey *survey)
{
    for (; survey->next_surface < level_count(survey->level, ENTITY_SURFACE); survey->next_surface++) {
        if (survey->next_chunk < chunks_of(survey->level, survey->next_surface))
            return true;
        survey->next_chunk = 0;
    }
    return false;
}

static void advance(survey *survey)
{
    while (survey->error.status == SWARD_OK && find_next_chunk(survey) &&
           survey->jobs_out < survey->stride.jobs_per_worker * survey->bakery->worker_count) {
        /* A sector may have no meshes. */
        if (chunks_of(survey->level, survey->next_surface) == 0) {
            survey->next_surface++;
            continue;
        }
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
    level *moment = survey->level ? survey->level : live->current;
    const size_t surface_count = level_count(moment, ENTITY_SURFACE);
    surface_totals *totals = calloc(surface_count + 1, sizeof *totals);
    if (!totals)
        return out_of_memory(error);
    *survey = (struct survey){
        .finished = survey->finished,
        .plan = survey->plan,
        .stride = survey->stride.jobs_per_worker ? survey->stride
                                                 : (survey_stride){CANDIDATES_PER_JOB, JOBS_PER_WORKER},
        .level = level_retain(moment),
        .totals = totals,
        .bakery = bakery,
        .live = live_level_retain(live),
        .observer = {.tiles_arrived = on_tiles_arrived, .closed = on_closed},
    };
    for (size_t i = 0; i < surface_count; i++)
        survey->chunk_count += chunks_of(moment, i);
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
