#include "placement/placer.h"

#include "placement/kernel/kernel.h"

#include <stdlib.h>
#include <string.h>

struct kernel {
    const char *name;
    kernel_function *run;
    bool (*usable)(void); /* NULL if every processor that runs this build can */
};

#if defined(__x86_64__)
static bool has_avx2(void)
{
    return __builtin_cpu_supports("avx2");
}

static bool has_avx512(void)
{
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
}
#endif

static const kernel kernels[] = {
    {"scalar", kernel_1, NULL},
#if defined(__x86_64__)
    {"sse2", kernel_4, NULL},
    {"avx2", kernel_8, has_avx2},
    {"avx512", kernel_16, has_avx512},
#elif defined(__aarch64__)
    {"neon", kernel_4, NULL},
#elif defined(__wasm__)
    {"simd128", kernel_4, NULL},
#endif
};

const kernel *kernel_at(size_t index)
{
    const bool usable = index < COUNT_OF(kernels) && (!kernels[index].usable || kernels[index].usable());
    return usable ? &kernels[index] : NULL;
}

const char *kernel_name(const kernel *kernel)
{
    return kernel->name;
}

sward_status kernel_choose(const char *name, const kernel **chosen, sward_error *error)
{
    const char *names[COUNT_OF(kernels) + 1] = {0};
    unsigned index = 0;
    for (unsigned i = 0; kernel_at(i); i++) {
        names[i] = kernels[i].name;
        index = i;
    }
    if (name && *name)
        TRY(choice_find(names, name, "the kernel for this processor", &index, error));
    *chosen = &kernels[index];
    return SWARD_OK;
}

void placer_free(placer *placer)
{
    buffer_free(&placer->tables);
    buffer_free(&placer->triangles);
    buffer_free(&placer->records);
}

static size_t row_length(const window *window)
{
    return window->samples.count == 1 ? 1 : rect_width(window->texels);
}

/* No root is in a cell of the last row or column, so those are left with their one sample. */
static void fill_heights(const chunk_inputs *inputs, cell *cells)
{
    const uint8_t *samples = inputs_items(inputs, inputs->heights.samples);
    const size_t count = inputs->heights.samples.count;
    const size_t width = row_length(&inputs->heights);
    for (size_t i = 0; i < count; i++)
        cells[i].metres[0] =
            terrain_height(inputs->height_scale, sample_value(inputs->sample_type, samples, i));

    const size_t mirror = inputs->diagonal;
    for (size_t i = 0; i + width + 1 < count; i++)
        cells[i] =
            (cell){.metres = {cells[i + mirror].metres[0], cells[i + 1 - mirror].metres[0],
                              cells[i + width + mirror].metres[0], cells[i + width + 1 - mirror].metres[0]}};
}

/* Writes a quad to every `stride` words. The far edges are repeated. */
static void fill_quads(const chunk_inputs *inputs, const window *window, uint32_t *quads, size_t stride)
{
    const uint8_t *samples = inputs_items(inputs, window->samples);
    const size_t width = row_length(window);
    for (size_t row = 0; row < window->samples.count; row += width) {
        const uint8_t *upper = samples + row;
        const uint8_t *lower = row + width < window->samples.count ? upper + width : upper;
        uint32_t right = upper[width - 1] | (uint32_t)lower[width - 1] << 16;
        for (size_t x = width; x-- > 0;) {
            const uint32_t left = upper[x] | (uint32_t)lower[x] << 16;
            quads[(row + x) * stride] = left | right << 8;
            right = left;
        }
    }
}

static bool make_tables(placer *placer, const chunk_inputs *inputs, kernel_job *job)
{
    const window *cover = &inputs->influences[INFLUENCE_COVER];
    job->control_window = &inputs->influences[0];
    for (influence which = 0; which < INFLUENCE_COVER; which++)
        if (inputs->influences[which].samples.count > 1)
            job->control_window = &inputs->influences[which];

    const size_t cell_count = (size_t)inputs->heights.samples.count + job->control_window->samples.count;
    const size_t quad_count = (size_t)cover->samples.count + inputs->presets.samples.count;
    buffer_clear(&placer->tables);
    cell *heights =
        (void *)buffer_extend(&placer->tables, cell_count * sizeof(cell) + quad_count * sizeof(uint32_t));
    if (!heights)
        return false;
    cell *control = heights + inputs->heights.samples.count;
    uint32_t *quads = (void *)(heights + cell_count);
    fill_heights(inputs, heights);
    for (influence which = 0; which < INFLUENCE_COVER; which++)
        fill_quads(inputs, &inputs->influences[which], (uint32_t *)(void *)control + which,
                   COUNT_OF(control->words));
    fill_quads(inputs, cover, quads, 1);
    fill_quads(inputs, &inputs->presets, quads + cover->samples.count, 1);
    job->heights = heights;
    job->control = control;
    job->cover = quads;
    job->presets = quads + cover->samples.count;
    return inputs->facet.count == 0 || triangle_table_make(inputs, &placer->triangles, &job->triangles);
}

sward_status placer_place(placer *placer, const chunk_inputs *inputs, chunk *placed, sward_error *error)
{
    *placed = (chunk){.candidates = inputs->candidates};
    if (inputs->species.count == 0)
        return SWARD_OK;

    /* Any species might get every candidate. Only the part of its room that it uses is ever touched. */
    const size_t room = (size_t)inputs->candidates + KERNEL_SPARE_RECORDS;
    const size_t line = 64;
    kernel_job job = {.inputs = inputs};
    buffer_clear(&placer->records);
    uint8_t *memory = buffer_extend(&placer->records, inputs->species.count * room * sizeof(blade) + line);
    if (!memory || !make_tables(placer, inputs, &job))
        return out_of_memory(error);
    blade *records = (void *)(memory + -(uintptr_t)memory % line);
    for (uint32_t i = 0; i < inputs->species.count; i++)
        job.ends[i] = records + i * room;

    placer->kernel->run(&job);

    const species_input *species = inputs_items(inputs, inputs->species);
    for (uint32_t i = 0; i < inputs->species.count; i++) {
        blade *first = records + i * room;
        if (job.ends[i] > first)
            placed->runs[placed->run_count++] =
                (run){.species = species[i].id, .count = (uint32_t)(job.ends[i] - first), .blades = first};
    }
    return SWARD_OK;
}

sward_status placer_place_chunk(placer *placer, const level *level, const surface *surface,
                                uint32_t chunk_number, chunk *placed, sward_error *error)
{
    chunk_inputs *inputs;
    TRY(chunk_inputs_gather(level, surface, chunk_number, &inputs, error));
    const sward_status status = placer_place(placer, inputs, placed, error);
    free(inputs);
    if (status == SWARD_OK)
        chunk_seal(placed);
    return status;
}
