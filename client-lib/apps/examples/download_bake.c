/* A bake from a URL, converted straight into one array of GPU records.
 *
 *     example-download-bake http://HOST:PORT/v1/levels/LEVEL/bakes/TAG */
#include "sward/download.h"
#include "sward/runtime.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct pool {
    sward_gpu_blade *records;
    size_t count, capacity;
} pool;

static sward_gpu_blade *room_for(void *user, sward_run *run)
{
    pool *pool = user;
    if (run->count > pool->capacity - pool->count)
        return NULL;
    pool->count += run->count;
    return pool->records + pool->count - run->count;
}

static sward_status load(const char *folder, sward_error *error)
{
    sward_runtime *runtime;
    sward_runtime_options options = sward_runtime_defaults();
    options.folder = folder;
    sward_status status = sward_runtime_open(&options, &runtime, error);
    if (status != SWARD_OK)
        return status;

    sward_runtime_state state = {.size = sizeof state};
    sward_runtime_get_state(runtime, &state);
    pool pool = {.records = calloc(state.baked_blades + 1, sizeof *pool.records)};
    pool.capacity = pool.records ? state.baked_blades : 0;
    status = sward_runtime_stream(runtime, NULL, room_for, &pool, error);
    printf("%zu records from %s\n", pool.count, folder);
    free(pool.records);
    sward_runtime_close(runtime);
    return status;
}

int main(int argc, char **argv)
{
    sward_download_options from = sward_download_defaults();
    from.url = argc > 1 ? argv[1] : NULL;
    from.token = getenv("SWARD_TOKEN");

    sward_error error;
    sward_download *download = NULL;
    sward_status status = sward_download_open(&from, &download, &error);
    if (status == SWARD_OK)
        status = load(sward_download_folder(download), &error);
    if (status != SWARD_OK)
        fprintf(stderr, "%s\n", error.message);
    sward_download_close(download);
    return status != SWARD_OK;
}
