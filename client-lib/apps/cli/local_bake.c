/* sward bake --from: baking an exported level, whole or in shards.
 *
 * A shard is a payload that has only every Nth chunk. Merging is an ordinary bake whose chunks are read from
 * the shards instead of being placed, so it cannot come out differently. */
#include "apps/cli/bakes.h"
#include "apps/cli/progress.h"
#include "bake/estimate.h"
#include "bake/payload_writer.h"
#include "bake/validation.h"
#include "files/bake_folder.h"
#include "files/level_folder.h"

#include <stdlib.h>
#include <unistd.h>

#define SHARDS_MAX 512

typedef struct shard {
    payload_reader payload;
    buffer index;
} shard;

typedef struct baking {
    invocation *call;
    file_path out;
    payload_format format;
    uint32_t shard, shard_count; /* this run's, from 1, or 0 for all; and of how many, or 0 without shards */
    bool dry_run;

    level *level;
    stage stage;
    metadata *baked;
    size_t baked_count;
    progress progress;
    uint64_t chunks_done, chunk_count, chunks_written;

    const surface *surface; /* in hand */
    shard *shards;          /* its shards, while merging */
    placer placer;
    buffer head, bytes;
} baking;

static bake_name shard_name(const baking *baking, const char *surface, uint32_t shard)
{
    char suffix[32];
    snprintf(suffix, sizeof suffix, ".%u-of-%u.swardshard", shard, baking->shard_count);
    return bake_name_of(surface, suffix);
}

static uint32_t shard_of(const baking *baking, uint32_t chunk_number)
{
    return chunk_number % baking->shard_count + 1;
}

static sward_status provide(void *context, uint32_t number, chunk *provided, sward_error *error)
{
    baking *baking = context;
    progress_show(&baking->progress, (double)baking->chunks_done++,
                  (double)baking->chunk_count * (baking->dry_run ? 1 : 2));
    if (baking->shards) {
        const shard *shard = &baking->shards[shard_of(baking, number) - 1];
        stored_chunk stored;
        payload_index_find(&shard->index, number, &stored);
        return payload_read_chunk(&shard->payload, &stored, &baking->bytes, provided, error);
    }
    *provided = (chunk){0};
    return baking->shard && shard_of(baking, number) != baking->shard
               ? SWARD_OK
               : placer_place_chunk(&baking->placer, baking->level, baking->surface, number, provided, error);
}

static sward_status open_shard(baking *baking, const sward_files *files, const payload_basis *basis,
                               uint32_t number, sward_error *error)
{
    shard *shard = &baking->shards[number - 1];
    const bake_name name = shard_name(baking, basis->surface, number);
    const sward_status status = bake_file_open(files, name.text, &shard->payload.file, error);
    if (status == SWARD_NOT_FOUND)
        return failure(error, status, "%s has no %s; bake --shard %u/%u, and gather its files there",
                       baking->out.text, name.text, number, baking->shard_count);
    TRY(status);
    TRY(payload_open(&shard->payload, error));
    TRY(payload_index_read(&shard->payload, &shard->index, error));
    bool fits = hash_equal(shard->payload.header.placement, basis->prints.placement);
    const stored_run *runs = (const void *)shard->index.data;
    for (size_t i = 0; i < shard->index.size / sizeof *runs; i++)
        fits = fits && shard_of(baking, runs[i].entry.chunk) == number;
    return fits ? SWARD_OK
                : failure(error, SWARD_CONFLICT, "%s is not shard %u/%u of this export; bake it again",
                          name.text, number, baking->shard_count);
}

static sward_status write_payload(baking *baking, const char *path, sward_error *error)
{
    open_file file;
    TRY(file_open(path, FILE_TO_REPLACE, &file, error));
    return file_close(
        &file,
        payload_write(buffer_span(&baking->head), (chunk_provider){provide, baking}, file_sink(&file), error),
        error);
}

/* Shards may share a folder, so none waits for its lock. */
static sward_status write_shard(baking *baking, const char *surface, sward_error *error)
{
    const file_path path = path_in(baking->out.text, shard_name(baking, surface, baking->shard).text);
    const file_path draft = file_draft_path(path.text);
    sward_status status = write_payload(baking, draft.text, error);
    if (status == SWARD_OK && rename(draft.text, path.text) != 0)
        status = system_failure(error, "write", path.text);
    unlink(draft.text);
    return status;
}

static sward_status bake_surface(baking *baking, const sward_files *out, sward_error *error)
{
    payload_basis basis;
    payload_header header;
    TRY(payload_basis_of(baking->level, baking->surface, &basis, error));
    for (uint32_t number = 1; baking->shards && number <= baking->shard_count; number++)
        TRY(open_shard(baking, out, &basis, number, error));
    TRY(payload_head_survey(&basis, baking->shard ? FORMAT_FITTING : baking->format,
                            (chunk_provider){provide, baking}, &header, &baking->head, error));
    metadata *baked = &baking->baked[baking->baked_count++];
    *baked = metadata_of(&basis, &header);
    if (baking->dry_run)
        return SWARD_OK;
    if (baking->shard) {
        baking->chunks_written +=
            (basis.chunk_count + baking->shard_count - baking->shard) / baking->shard_count;
        return write_shard(baking, basis.surface, error);
    }

    if (!bake_folder_has_payload(&baking->stage, baked->payload.text, header.checksum)) {
        TRY(write_payload(baking, stage_partial(&baking->stage, baked->payload.text).text, error));
        TRY(stage_adopt(&baking->stage, baked->payload.text, error));
        baking->chunks_written += basis.chunk_count;
    }
    for (uint32_t number = 1; baking->shards && number <= baking->shard_count; number++)
        TRY(stage_remove(&baking->stage, shard_name(baking, basis.surface, number).text, error));
    TRY(metadata_write(baked, &baking->bytes, error));
    return stage_put(&baking->stage, bake_name_of(basis.surface, METADATA_SUFFIX).text,
                     buffer_span(&baking->bytes), error);
}

static sward_status bake_surfaces(baking *baking, sward_error *error)
{
    folder_reader reader;
    const sward_files out = folder_files(baking->out.text, &reader);
    for (size_t i = 0; i < level_count(baking->level, ENTITY_SURFACE); i++) {
        baking->surface = level_surface_at(baking->level, i);
        const sward_status status =
            baking->surface->needs_bake ? bake_surface(baking, &out, error) : SWARD_OK;
        for (uint32_t j = 0; baking->shards && j < baking->shard_count; j++) {
            bake_file_close(&baking->shards[j].payload.file);
            buffer_free(&baking->shards[j].index);
        }
        TRY(status);
    }
    return SWARD_OK;
}

/* The reply is the manifest's summary, which is left in `bytes`. */
static sward_status summarise(baking *baking, sward_error *error)
{
    level_file file;
    hash128 id;
    sward_status status = level_file_build(baking->level, &file, error);
    if (status == SWARD_OK)
        status = manifest_write(baking->baked, baking->baked_count, &file.header, &baking->bytes, &id, error);
    level_file_free(&file);
    TRY(status);
    json_t **reply = &baking->call->reply;
    TRY(json_parse(buffer_span(&baking->bytes), MANIFEST_NAME, reply, error));
    json_object_del(*reply, "files");
    json_object_del(*reply, "format");
    if (baking->shard) {
        json_object_set_new(*reply, "id", json_null());
        json_object_set_new(*reply, "shard", json_sprintf("%u/%u", baking->shard, baking->shard_count));
    }
    return json_object_update_new(*reply, json_pack("{so sI}", "folder", json_from_word(baking->out.text),
                                                    "chunks_written", (json_int_t)baking->chunks_written)) ==
                   0
               ? SWARD_OK
               : out_of_memory(error);
}

static sward_status bake_level(baking *baking, sward_error *error)
{
    bake_estimate estimate;
    TRY(kernel_choose(getenv("SWARD_ISA"), &baking->placer.kernel, error));
    TRY(bake_estimate_of(baking->level, baking->placer.kernel, baking->format, &estimate, error));
    baking->chunk_count = estimate.chunks;
    const double share = baking->shard ? 1.0 / baking->shard_count : 1;
    if (!baking->dry_run)
        announce_bake((double)estimate.blades * share,
                      (double)estimate.bytes * share + (double)estimate.level_bytes);

    const bool staged = !baking->dry_run && !baking->shard;
    if (staged)
        TRY(bake_folder_open(baking->out.text, &baking->stage, error));
    sward_status status = bake_surfaces(baking, error);
    if (status == SWARD_OK)
        status = summarise(baking, error);
    if (status == SWARD_OK && staged)
        status = bake_folder_finish(&baking->stage, buffer_span(&baking->bytes), baking->level, false, error);
    return staged ? stage_close(&baking->stage, status, error) : status;
}

/* False unless `*text` starts with a whole number from 1 to `most`. */
static bool take_count(const char **text, uint32_t most, uint32_t *count)
{
    const size_t digits = strspn(*text, "0123456789");
    *count = digits > 0 && digits < 9 ? (uint32_t)strtoul(*text, NULL, 10) : 0;
    *text += digits;
    return *count >= 1 && *count <= most;
}

static sward_status take_shard_flags(baking *baking, sward_error *error)
{
    invocation *call = baking->call;
    const char *shard = flag_value(call, "shard"), *merge = flag_value(call, "merge");
    if (shard && merge)
        return misuse(call, error, "pass --shard on each machine, and then --merge on one");
    if (shard && !(take_count(&shard, SHARDS_MAX, &baking->shard) && *shard++ == '/' &&
                   take_count(&shard, SHARDS_MAX, &baking->shard_count) && !*shard &&
                   baking->shard <= baking->shard_count))
        return misuse(call, error, "--shard takes I/N, from 1/N to N/N, with N at most %d", SHARDS_MAX);
    if (merge && !(take_count(&merge, SHARDS_MAX, &baking->shard_count) && !*merge))
        return misuse(call, error, "--merge takes the number of shards, from 1 to %d", SHARDS_MAX);
    return SWARD_OK;
}

static sward_status take_flags(baking *baking, sward_error *error)
{
    invocation *call = baking->call;
    if (call->arguments.word_count > 0)
        return misuse(call, error, "--from needs no level; -o DIR says where the bake goes");
    if (flag_value(call, "tag") || flag_value(call, "force"))
        return misuse(call, error, "only a daemon keeps tags, and --from uses none");
    baking->dry_run = flag_value(call, "dry-run") != NULL;
    TRY(format_flag(call, &baking->format, error));
    TRY(take_shard_flags(baking, error));

    const char *out = flag_value(call, "out");
    file_path from;
    if (out && !*out)
        return misuse(call, error, "--out needs the name of a folder");
    if (!realpath(flag_value(call, "from"), from.text))
        return system_failure(error, "read", flag_value(call, "from"));
    snprintf(baking->out.text, sizeof baking->out.text, "%s%s", out ? out : from.text, out ? "" : ".bake");
    return SWARD_OK;
}

/* The folder may also be a bake, which has its level with it. */
static sward_status read_level(const char *path, tile_pool *pool, level **loaded, sward_error *error)
{
    const sward_status status = level_folder_read(path, pool, SAMPLES_KEPT, loaded, error);
    if (status != SWARD_NOT_FOUND)
        return status;
    folder_reader reader;
    const sward_files files = folder_files(path, &reader);
    sward_error cause;
    if (baked_level_read(&files, pool, SAMPLES_KEPT, loaded, &cause) == SWARD_OK)
        return SWARD_OK;
    return cause.status == SWARD_NOT_FOUND ? status : error_pass_on(&cause, error);
}

sward_status run_local_bake(invocation *call, sward_error *error)
{
    baking baking = {.call = call, .progress = progress_start("bake")};
    TRY(take_flags(&baking, error));
    tile_pool pool;
    tile_pool_init(&pool);
    sward_status status = read_level(flag_value(call, "from"), &pool, &baking.level, error);
    if (status == SWARD_OK) {
        const bool merges = baking.shard_count > 0 && !baking.shard;
        baking.baked = calloc(level_count(baking.level, ENTITY_SURFACE) + 1, sizeof *baking.baked);
        baking.shards = merges ? calloc(baking.shard_count, sizeof *baking.shards) : NULL;
        status =
            baking.baked && (baking.shards || !merges) ? bake_level(&baking, error) : out_of_memory(error);
    }
    progress_end(&baking.progress);
    free(baking.baked);
    free(baking.shards);
    buffer_free(&baking.head);
    buffer_free(&baking.bytes);
    placer_free(&baking.placer);
    level_release(baking.level);
    tile_pool_free(&pool);
    return status;
}
