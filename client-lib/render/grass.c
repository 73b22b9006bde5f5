#include "render/grass.h"

#include "render/settings.h"

/* A plant takes the first level of detail whose pixels it is as tall as. From this many times as tall down to
 * that, it turns into the next. */
static const float least_pixels[DETAIL_LEVELS] = {110, 44, 16, 0};
#define COARSENING_FROM 1.6F

/* One draw: of a run, or else of a whole batch. */
typedef struct step {
    const batch *batch;
    const gpu_run *run;
    const land *land;
    const plant *plant;
    box bounds;       /* around every pose that its plants can take */
    float nearest_m;  /* of its roots */
    float rank;       /* that no blade is drawn beyond */
    uint32_t count;   /* of leading blades */
    int level;        /* of detail */
    float coarsening; /* toward the next level, 0..1 */
    bool is_stomped;
    uint32_t chunks; /* a bit for each chunk of the batch's square that it draws in */
    float order;     /* how far the middle of its square is */
    uint64_t square; /* names that among all surfaces */
} step;

static float kept_rank(const land *land, float detail, float distance_m)
{
    return powf(detail * land->looks.detail_distance_m / fmaxf(distance_m, 0.01F), (float)THINNING_POWER);
}

double sward_render_whole_radius(const sward_scene *scene, double detail)
{
    double longest_m = 0;
    uint32_t surface;
    for (size_t i = 0; (surface = sward_scene_id(scene, SWARD_KIND_SURFACE, i)); i++)
        longest_m = fmax(longest_m,
                         setting_number((settings){scene, SWARD_KIND_SURFACE, surface}, "detail-distance"));
    return longest_m > 0 ? detail * longest_m * pow(4 * THINNING_BAND, 1 / THINNING_POWER) : 0;
}

/* No point of a spine is further from its root than the plant's height, whatever bends it. */
static box bent_bounds(const step *step, const extent *extent, float detail)
{
    box bounds = extent->roots;
    const float farthest_m = step->nearest_m + glm_vec3_distance(bounds.low, bounds.high);
    const float widening = glm_clamp(1 / kept_rank(step->land, detail, farthest_m), 1, (float)MOST_WIDENING);
    const float unit_m = step->plant->form == SWARD_FORM_MESH ? extent->tallest_m : extent->widest_m;
    const float reach_m = extent->tallest_m + step->plant->reach * unit_m * widening;
    box_widen(&bounds, reach_m + (step->land->sways ? (float)BEAT_REACH_M : 0));
    return bounds;
}

/* Settles all that follows from where the blades are. False beyond the draw distance. */
static bool size_up(step *step, const extent *extent, const planning *planning)
{
    const land *land = step->land;
    const box *roots = &extent->roots;
    step->nearest_m = box_distance(roots, land->looks.offset);
    if (step->nearest_m >= land->looks.draw_distance_m)
        return false;
    step->rank = fminf(1, kept_rank(land, planning->detail, step->nearest_m) * (float)THINNING_BAND);
    step->bounds = bent_bounds(step, extent, planning->detail);

    const camera *camera = planning->camera;
    const float pixels = planning->detail * extent->tallest_m * camera->focal_pixels /
                         (camera->is_flat ? 1 : fmaxf(step->nearest_m, 0.01F));
    for (step->level = 0; pixels < least_pixels[step->level];)
        step->level++;
    const float over = step->level + 1 < DETAIL_LEVELS ? pixels / least_pixels[step->level] : COARSENING_FROM;
    step->coarsening = glm_clamp_zo((COARSENING_FROM - over) / (COARSENING_FROM - 1));

    sward_stomp_map unused = {0};
    step->is_stomped =
        land->stomps.pages &&
        sward_stomps_map(planning->stomps, step->batch->surface,
                         (float[]){roots->low[0], roots->low[2], roots->high[0], roots->high[2]}, &unused);
    return true;
}

static float square_distance(const batch *batch, const land *land)
{
    const float *offset = land->looks.offset, *middle = batch->middle;
    return hypotf(hypotf(offset[0] + middle[0], offset[2] + middle[2]),
                  land->is_sector ? offset[1] + middle[1] : 0);
}

/* A step with no blades to draw is kept too, since it counts among those considered. */
static sward_status plan_batch(grass_plan *plan, batch *batch, const plant *plant, const planning *planning,
                               sward_error *error)
{
    const land *land = lands_find(planning->lands, batch->surface);
    const root_source source = {planning->uploader, planning->meshes, land};
    step whole = {.batch = batch,
                  .land = land,
                  .plant = plant,
                  .order = square_distance(batch, land),
                  .square = (uint64_t)batch->surface << 32 | batch->square};
    for (size_t i = 0; i < COUNT_OF(batch->runs); i++)
        whole.chunks |= (uint32_t)(batch->runs[i] != NULL) << i;
    plan->blades_considered += batch->blade_count;

    const bool in_reach = size_up(&whole, &batch->extent, planning);
    const bool as_one = whole.level == DETAIL_LEVELS - 1 && whole.rank <= BATCH_MOST_RANK &&
                        batch->volumes.count < MOST_VOLUMES;
    if (in_reach && as_one)
        TRY(batch_fill(batch, &source, whole.rank, &whole.count, error));
    put_bytes(&plan->steps, &whole, sizeof whole);

    for (size_t i = 0; in_reach && !as_one && i < COUNT_OF(batch->runs); i++) {
        step part = whole;
        part.run = batch->runs[i];
        part.chunks = 1U << i;
        if (part.run && size_up(&part, &part.run->extent, planning)) {
            TRY(gpu_run_upload(batch->runs[i], &source, error));
            part.count = gpu_run_prefix(part.run, part.rank);
            put_bytes(&plan->steps, &part, sizeof part);
        }
    }
    return SWARD_OK;
}

/* Near blades come first, to hide what is behind them. A square's steps stay together. */
static bool comes_before(const step *a, const step *b)
{
    if (a->order != b->order)
        return a->order < b->order;
    if (a->square != b->square)
        return a->square < b->square;
    if (a->nearest_m != b->nearest_m)
        return a->nearest_m < b->nearest_m;
    return a->batch != b->batch ? a->batch->species < b->batch->species : a->chunks < b->chunks;
}

/* Shell's sort, because qsort may allocate. */
static void sort_steps(step *steps, size_t count)
{
    for (size_t gap = count; gap > 1;) {
        gap = gap < 5 ? 1 : gap * 5 / 11;
        for (size_t i = gap; i < count; i++) {
            const step moved = steps[i];
            size_t at = i;
            for (; at >= gap && comes_before(&moved, &steps[at - gap]); at -= gap)
                steps[at] = steps[at - gap];
            steps[at] = moved;
        }
    }
}

/* Counts each chunk once, however many species it has, given steps in their order. */
typedef struct chunk_tally {
    uint64_t square;
    uint32_t seen;
} chunk_tally;

static uint64_t new_chunks(chunk_tally *tally, const step *step)
{
    const uint32_t seen = tally->square == step->square ? tally->seen : 0;
    *tally = (chunk_tally){step->square, seen | step->chunks};
    return (uint64_t)__builtin_popcount(step->chunks & ~seen);
}

sward_status grass_plan_make(grass_plan *plan, const planning *planning, sward_error *error)
{
    buffer_clear(&plan->steps);
    plan->chunks_considered = plan->blades_considered = 0;
    const batches *batches = planning->batches;
    for (batch *batch = batches_next(batches, NULL); batch; batch = batches_next(batches, batch)) {
        /* Blades can outlast their species by a few messages. */
        const plant *plant = plants_find(planning->plants, batch->species);
        if (plant)
            TRY(plan_batch(plan, batch, plant, planning, error));
    }
    if (plan->steps.failed)
        return out_of_memory(error);
    step *steps = (void *)plan->steps.data;
    const size_t count = plan->steps.size / sizeof *steps;
    sort_steps(steps, count);
    chunk_tally tally = {0};
    for (size_t i = 0; i < count; i++)
        plan->chunks_considered += new_chunks(&tally, &steps[i]);
    return SWARD_OK;
}

void grass_plan_free(grass_plan *plan)
{
    buffer_free(&plan->steps);
}

static sward_status draw_step(const step *step, unsigned features, drawing *drawing, sward_error *error)
{
    const gpu_run *run = step->run;
    features |= plant_bind(step->plant, run ? run->buffer : step->batch->buffer, !run);
    features |= step->is_stomped ? FEATURE_STOMPS : 0U;
    features |= drawing_shade(drawing, &step->bounds, step->land->looks.offset);
    TRY(drawing_use_with(drawing, SUBJECT_PLANT, features, run ? &run->volumes : &step->batch->volumes,
                         error));
    const GLint *uniforms = drawing->program->uniforms;
    glUniform1f(uniforms[UNIFORM_COARSENING], step->coarsening);
    if (run)
        glUniform4uiv(uniforms[UNIFORM_TIER_ENDS], 1, run->tier_ends);
    const struct index_range indices = step->plant->levels[step->level];
    const bool has_roots = land_needs_roots(step->land);
    if (has_roots)
        root_buffer_attach(run ? &run->roots : &step->batch->roots);
    glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)indices.count, GL_UNSIGNED_SHORT,
                            buffer_offset(indices.first * sizeof(uint16_t)), (GLsizei)step->count);
    if (has_roots)
        root_buffer_detach();

    sward_render_counters *counters = &drawing->counters;
    counters->draw_calls++;
    counters->blades_drawn += step->count;
    counters->blades_at_level[step->level] += step->count;
    counters->triangles_drawn += step->count * (indices.count / 3);
    return SWARD_OK;
}

sward_status grass_draw(const grass_plan *plan, drawing *drawing, sward_error *error)
{
    const step *steps = (const void *)plan->steps.data;
    const land *bound = NULL;
    unsigned land_features = 0;
    chunk_tally tally = {0};
    drawing->counters.chunks_considered = plan->chunks_considered;
    drawing->counters.blades_considered = plan->blades_considered;
    for (size_t i = 0; i < plan->steps.size / sizeof *steps; i++) {
        const step *step = &steps[i];
        if (step->count == 0 || !view_sees(&drawing->view, &step->bounds, step->land->looks.offset))
            continue;
        if (!bound || step->land != bound)
            land_features = land_bind(step->land);
        bound = step->land;
        drawing->counters.chunks_drawn += new_chunks(&tally, step);
        TRY(draw_step(step, land_features, drawing, error));
    }
    return SWARD_OK;
}
