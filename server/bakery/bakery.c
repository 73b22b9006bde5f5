#include "bakery/bakery.h"

#include <stdlib.h>
#include <string.h>

typedef struct chunk_version chunk_version;

sward_status bakery_start(bakery *bakery, uv_loop_t *loop, const kernel *kernel, size_t worker_count,
                          size_t cache_bytes, sward_error *error)
{
    *bakery = (struct bakery){.benches = calloc(worker_count, sizeof(workbench))};
    cache_init(&bakery->results, cache_bytes - cache_bytes / 8);
    cache_init(&bakery->inputs, cache_bytes / 8);
    if (!bakery->benches)
        return out_of_memory(error);
    for (; bakery->worker_count < worker_count; bakery->worker_count++)
        bakery->benches[bakery->worker_count].placer.kernel = kernel;
    return workers_start(loop, worker_count, &bakery->workers, error);
}

void bakery_stop(bakery *bakery)
{
    workers_stop(bakery->workers);
    for (size_t i = 0; i < bakery->worker_count; i++) {
        placer_free(&bakery->benches[i].placer);
        patcher_free(&bakery->benches[i].patcher);
        buffer_free(&bakery->benches[i].patch);
    }
    free(bakery->benches);
    cache_free(&bakery->results);
    cache_free(&bakery->inputs);
}

sward_status bakery_gather(bakery *bakery, const level *level, const surface *surface, uint32_t chunk_number,
                           cached **inputs, sward_error *error)
{
    chunk_inputs *gathered;
    TRY(chunk_inputs_gather(level, surface, chunk_number, &gathered, error));
    chunk_inputs *fitted = realloc(gathered, gathered->size);
    gathered = fitted ? fitted : gathered;
    *inputs = cache_add(&bakery->inputs, chunk_inputs_key(gathered), gathered, gathered->size);
    return *inputs ? SWARD_OK : out_of_memory(error);
}

hash128 patch_wish_key(patch_wish wish, hash128 to_key)
{
    const hash128 manner = {(uint64_t)wish.from_cut << 8 | wish.to_cut, wish.hash_only};
    return hash_pair(hash_pair(wish.from_key, to_key), manner);
}

cached *bakery_find_patch(bakery *bakery, patch_wish wish, hash128 to_key)
{
    return cache_find(&bakery->results, patch_wish_key(wish, to_key));
}

/* NULL if nothing is known of the version, or memory ran out. */
static const chunk *blades_of(chunk_version *version, placer *placer)
{
    if (version->blades)
        return version->blades->data;
    chunk placed;
    if (!version->inputs || placer_place(placer, version->inputs->data, &placed, NULL) != SWARD_OK)
        return NULL;
    chunk_seal(&placed);
    version->placed = chunk_copy(&placed);
    return version->placed;
}

static void run_order(job *job, size_t worker)
{
    patch_order *order = CONTAINER_OF(job, patch_order, job);
    workbench *bench = &order->bakery->benches[worker];
    const patch_wish wish = order->wish;
    const chunk *before = wish.hash_only ? NULL : blades_of(&order->from, &bench->placer);
    const chunk *after = blades_of(&order->to, &bench->placer);
    if (!after)
        return;
    buffer_clear(&bench->patch);
    const chunk held = before ? chunk_prefix(before, wish.from_cut) : (chunk){0};
    const chunk wanted = chunk_prefix(after, wish.to_cut);
    if (wish.hash_only)
        put_hash_patch(&bench->patch, &wanted);
    else
        put_patch(&bench->patch, &bench->patcher, before ? &held : NULL, &wanted);
    uint8_t *bytes = bench->patch.failed ? NULL : malloc(bench->patch.size);
    if (bytes)
        order->patch = (span){memcpy(bytes, bench->patch.data, bench->patch.size), bench->patch.size};
}

static void put_away(bakery *bakery, chunk_version *version, hash128 key)
{
    if (version->placed) {
        const size_t size = sizeof(chunk) + chunk_blade_count(version->placed) * sizeof(blade);
        cached_release(cache_add(&bakery->results, key, version->placed, size));
    }
    cached_release(version->inputs);
    cached_release(version->blades);
}

static void on_order_done(job *job)
{
    patch_order *order = CONTAINER_OF(job, patch_order, job);
    bakery *bakery = order->bakery;

    /* A stroke makes many versions of a few chunks. They must not push out the chunks that others look at. */
    const hash128 from_key = order->wish.from_key;
    put_away(bakery, &order->from, from_key);
    if (!hash_equal(from_key, order->to_key)) {
        cache_demote(&bakery->results, from_key);
        cache_demote(&bakery->inputs, from_key);
    }
    put_away(bakery, &order->to, order->to_key);

    const hash128 key = patch_wish_key(order->wish, order->to_key);
    cached *patch = order->patch.data
                        ? cache_add(&bakery->results, key, (void *)order->patch.data, order->patch.size)
                        : NULL;
    order->delivered(order, patch);
    cached_release(patch);
}

void bakery_order_patch(bakery *bakery, patch_order *order, patch_wish wish, cached *inputs)
{
    const hash128 from_key = wish.from_key;
    const bool painted = !hash_is_zero(from_key) && !hash_equal(from_key, inputs->entry.key);
    *order = (patch_order){
        .wish = wish,
        .to_key = inputs->entry.key,
        .delivered = order->delivered,
        .job = {.run = run_order, .done = on_order_done},
        .bakery = bakery,
        .from = {cache_find(&bakery->inputs, from_key), cache_find(&bakery->results, from_key), NULL},
        .to = {inputs, cache_find(&bakery->results, inputs->entry.key), NULL},
    };
    workers_submit(bakery->workers, &order->job, painted ? URGENCY_PAINTING : URGENCY_LOOKING);
}
