#include "render/grass.h"

/* A plant takes the first level of detail whose pixels it is as tall as. */
static const float least_pixels[DETAIL_LEVELS] = {90, 32, 12, 0};

typedef struct step {
    const gpu_run *run;
    const land *land;
    const plant *plant;
    box bounds;     /* around every pose that its plants can take */
    uint32_t count; /* of leading blades; 0 beyond the draw distance */
    int level;      /* of detail */
    float order;    /* how far the middle of its chunk is */
    uint64_t chunk; /* names the chunk among all surfaces */
} step;

static float kept_share(const land *land, float distance_m)
{
    return powf(land->looks.detail_distance_m / fmaxf(distance_m, 0.01F), (float)THINNING_POWER);
}

/* No point of a spine is further from its root than the plant's height, whatever the wind. */
static box bent_bounds(const step *step, float farthest_m)
{
    const gpu_run *run = step->run;
    const float widening = glm_clamp(1 / kept_share(step->land, farthest_m), 1, (float)MOST_WIDENING);
    const float unit_m = step->plant->form == SWARD_FORM_MESH ? run->tallest_m : run->widest_m;
    const float reach_m = run->tallest_m + step->plant->reach * unit_m * widening;
    box bounds = run->roots;
    glm_vec3_subs(bounds.low, reach_m, bounds.low);
    glm_vec3_adds(bounds.high, reach_m, bounds.high);
    return bounds;
}

static float chunk_distance(const step *step)
{
    const land_block *looks = &step->land->looks;
    const uint32_t across = (uint32_t)ceil(step->land->patches.layout.size_m[0] / step->land->chunk_m);
    const uint32_t column = step->run->chunk % across, row = step->run->chunk / across;
    return hypotf(looks->offset[0] + ((float)column + 0.5F) * (float)step->land->chunk_m,
                  looks->offset[2] + ((float)row + 0.5F) * (float)step->land->chunk_m);
}

static step plan_run(const gpu_run *run, const land *land, const plant *plant, const camera *camera)
{
    step step = {
        .run = run, .land = land, .plant = plant, .chunk = (uint64_t)run->surface << 32 | run->chunk};
    step.order = chunk_distance(&step);
    box roots = run->roots;
    const float nearest_m = box_distance(&roots, land->looks.offset);
    if (nearest_m >= land->looks.draw_distance_m)
        return step;

    const float share = fminf(1, kept_share(land, nearest_m) * (float)THINNING_BAND);
    step.count = (uint32_t)ceilf((float)run->count * share);
    step.bounds = bent_bounds(&step, nearest_m + glm_vec3_distance(roots.low, roots.high));
    while (run->tallest_m * camera->focal_pixels < least_pixels[step.level] * nearest_m)
        step.level++;
    return step;
}

/* Near chunks come first, to hide what is behind them. A chunk's runs stay together. */
static bool comes_before(const step *a, const step *b)
{
    if (a->order != b->order)
        return a->order < b->order;
    return a->chunk != b->chunk ? a->chunk < b->chunk : a->run->species < b->run->species;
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

sward_status grass_plan_make(grass_plan *plan, const gpu_runs *runs, const lands *lands, const plants *plants,
                             const camera *camera, sward_error *error)
{
    buffer_clear(&plan->steps);
    for (const gpu_run *run = gpu_runs_next(runs, NULL); run; run = gpu_runs_next(runs, run)) {
        /* Blades can outlast their surface or species by a few messages. */
        const land *land = lands_find(lands, run->surface);
        const plant *plant = plants_find(plants, run->species);
        if (land && plant) {
            const step step = plan_run(run, land, plant, camera);
            put_bytes(&plan->steps, &step, sizeof step);
        }
    }
    if (plan->steps.failed)
        return out_of_memory(error);
    sort_steps((void *)plan->steps.data, plan->steps.size / sizeof(step));
    return SWARD_OK;
}

void grass_plan_free(grass_plan *plan)
{
    buffer_free(&plan->steps);
}

static sward_status draw_step(const step *step, unsigned land_features, drawing *drawing, sward_error *error)
{
    const unsigned features = land_features | plant_bind(step->plant, step->run->buffer);
    TRY(drawing_use_with(drawing, SUBJECT_PLANT, features, &step->run->volumes, error));
    const struct index_range indices = step->plant->levels[step->level];
    glUniform1f(drawing->program->uniforms[UNIFORM_RUN_LENGTH], (float)step->run->count);
    glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)indices.count, GL_UNSIGNED_SHORT,
                            buffer_offset(indices.first * sizeof(uint16_t)), (GLsizei)step->count);
    drawing->counters.blades_drawn += step->count;
    drawing->counters.triangles_drawn += step->count * (indices.count / 3);
    return SWARD_OK;
}

sward_status grass_draw(const grass_plan *plan, drawing *drawing, sward_error *error)
{
    const step *steps = (const void *)plan->steps.data;
    const step *drawn = NULL;
    unsigned land_features = 0;
    for (size_t i = 0; i < plan->steps.size / sizeof *steps; i++) {
        const step *step = &steps[i];
        drawing->counters.chunks_considered += i == 0 || step->chunk != steps[i - 1].chunk;
        drawing->counters.blades_considered += step->run->count;
        if (step->count == 0 || !view_sees(&drawing->view, &step->bounds, step->land->looks.offset))
            continue;
        if (!drawn || step->land != drawn->land)
            land_features = land_bind(step->land);
        drawing->counters.chunks_drawn += !drawn || step->chunk != drawn->chunk;
        TRY(draw_step(step, land_features, drawing, error));
        drawn = step;
    }
    return SWARD_OK;
}
