/* Filling a folder with a bake: as a game has it, or as a mirror does. */
#include "bake/level_reader.h"
#include "bake/validation.h"
#include "download/fetch.h"
#include "files/bake_folder.h"

#include <unistd.h>

#define EARLIER_SUFFIX ".earlier" /* a partial file of a bake that is no longer the one wanted */

typedef struct filling {
    fetch *fetch;
    bool inputs_only, for_mirror;
    stage stage;
    sward_files present, partial;
    const sward_files *relative; /* another bake, which may have the same pieces; or NULL */
    tile_pool pool;
    level *level; /* the folder's, and then the bake's */
    buffer bytes;
} filling;

/* Leaves the whole file among the stage's partial ones. */
static sward_status assemble_partial(filling *filling, const manifest_file *wanted, sward_error *error)
{
    const char *name = wanted->name.text;
    const file_path path = stage_partial(&filling->stage, name);
    const bake_name earlier = bake_name_of(name, EARLIER_SUFFIX);
    bake_file begun, donors[3] = {0};
    if (bake_file_open(&filling->partial, name, &begun, NULL) == SWARD_OK &&
        !file_begins_as(&begun, wanted)) {
        bake_file_close(&begun);
        if (rename(path.text, stage_partial(&filling->stage, earlier.text).text) != 0)
            return system_failure(error, "rename", path.text);
    }
    bake_file_open(&filling->present, name, &donors[0], NULL);
    bake_file_open(&filling->partial, earlier.text, &donors[1], NULL);
    if (filling->relative)
        bake_file_open(filling->relative, name, &donors[2], NULL);

    open_file output;
    assembly assembly = fetch_assembly(filling->fetch, wanted);
    assembly.begun = &begun;
    assembly.donors = donors;
    assembly.donor_count = COUNT_OF(donors);
    assembly.tiles = &filling->pool;
    assembly.output = file_sink(&output);
    sward_status status = file_open(path.text, FILE_TO_CONTINUE, &output, error);
    if (status == SWARD_OK) {
        status = assembly_write(&assembly, error);
        status = file_close(&output,
                            status == SWARD_OK ? file_set_size(&output, wanted->size, error) : status, error);
    }
    bake_file_close(&begun);
    for (size_t i = 0; i < COUNT_OF(donors); i++)
        bake_file_close(&donors[i]);
    return status;
}

static bool level_is(const level *level, const manifest_file *wanted)
{
    level_file file;
    const bool same = level_file_build(level, &file, NULL) == SWARD_OK &&
                      hash_equal(file.header.checksum, wanted->checksum);
    level_file_free(&file);
    return same;
}

static sward_status get_level(filling *filling, const manifest_file *wanted, sward_error *error)
{
    if (baked_level_read(&filling->present, &filling->pool, SAMPLES_KEPT, &filling->level, NULL) ==
            SWARD_OK &&
        level_is(filling->level, wanted))
        return fetch_advance(filling->fetch, wanted->size, error);
    TRY(assemble_partial(filling, wanted, error));
    level_release(filling->level);
    filling->level = NULL;
    bake_file file;
    TRY(bake_file_open(&filling->partial, wanted->name.text, &file, error));
    const sward_status status = level_file_read(&file, &filling->pool, SAMPLES_KEPT, &filling->level, error);
    bake_file_close(&file);
    return status;
}

static bool has_level_file(filling *filling, const manifest_file *wanted)
{
    bake_file file;
    const bool has =
        bake_file_open(&filling->present, wanted->name.text, &file, NULL) == SWARD_OK &&
        file_begins_as(&file, wanted) &&
        level_file_read(&file, &filling->pool, SAMPLES_CHECKED, &filling->level, NULL) == SWARD_OK;
    bake_file_close(&file);
    return has;
}

static bool bytes_are(const buffer *bytes, const manifest_file *wanted)
{
    return hash_equal(hash_bytes(bytes->data, bytes->size), wanted->checksum);
}

static sward_status get_metadata(filling *filling, const manifest_file *wanted, sward_error *error)
{
    const char *name = wanted->name.text;
    buffer *text = &filling->bytes;
    if (bake_file_read_whole(&filling->present, name, METADATA_MAX_BYTES, text, NULL) != SWARD_OK ||
        !bytes_are(text, wanted)) {
        const url url = url_with(filling->fetch->base.text, name);
        TRY(transfer_whole(&filling->fetch->transfer, &url, METADATA_MAX_BYTES, text, error));
        if (!bytes_are(text, wanted))
            return failure(error, SWARD_CORRUPT, "%s arrived damaged; nothing was replaced", name);
        TRY(stage_put(&filling->stage, name, buffer_span(text), error));
    }
    return fetch_advance(filling->fetch, wanted->size, error);
}

static sward_status get_head(filling *filling, const manifest_file *wanted, sward_error *error)
{
    const bake_name name = bake_name_of(wanted->surface, HEAD_SUFFIX);
    bake_file donors[2];
    bake_file_open(&filling->present, name.text, &donors[0], NULL);
    bake_file_open(&filling->present, wanted->name.text, &donors[1], NULL);
    assembly assembly = fetch_assembly(filling->fetch, wanted);
    assembly.donors = donors;
    assembly.donor_count = COUNT_OF(donors);
    const sward_status status = assembly_get_head(&assembly, &filling->bytes, error);
    for (size_t i = 0; i < COUNT_OF(donors); i++)
        bake_file_close(&donors[i]);
    TRY(status);
    TRY(stage_put(&filling->stage, name.text, buffer_span(&filling->bytes), error));
    return fetch_advance(filling->fetch, wanted->size, error);
}

/* A payload, or a mirror's level file. */
static sward_status get_as_served(filling *filling, const manifest_file *wanted, sward_error *error)
{
    const file_path partial = stage_partial(&filling->stage, wanted->name.text);
    if (filling->inputs_only ||
        (wanted->kind == BAKE_FILE_LEVEL
             ? has_level_file(filling, wanted)
             : bake_folder_has_payload(&filling->stage, wanted->name.text, wanted->checksum))) {
        TRY(file_remove(partial.text, error));
        return filling->inputs_only ? get_head(filling, wanted, error)
                                    : fetch_advance(filling->fetch, wanted->size, error);
    }
    TRY(assemble_partial(filling, wanted, error));
    return path_sync(partial.text, error);
}

static bool is_kept_as_served(const filling *filling, const manifest_file *file)
{
    return file->kind == BAKE_FILE_PAYLOAD || (file->kind == BAKE_FILE_LEVEL && filling->for_mirror);
}

/* Large files are adopted last, so that all of them can be resumed for as long as possible. */
static sward_status fill(filling *filling, sward_error *error)
{
    fetch *fetch = filling->fetch;
    const manifest_file *files = fetch->manifest.files, *end = files + fetch->manifest.file_count;
    const span manifest_text = buffer_span(&fetch->manifest_text);
    fetch->done = fetch->total = 0;
    for (const manifest_file *file = files; file < end; file++)
        fetch->total += file->size;
    for (const manifest_file *file = files; file < end; file++)
        TRY(is_kept_as_served(filling, file) ? get_as_served(filling, file, error)
            : file->kind == BAKE_FILE_LEVEL  ? get_level(filling, file, error)
                                             : get_metadata(filling, file, error));
    TRY(filling->for_mirror ? stage_put(&filling->stage, MANIFEST_NAME, manifest_text, error)
                            : bake_folder_finish(&filling->stage, manifest_text, filling->level,
                                                 filling->inputs_only, error));
    for (const manifest_file *file = files; file < end; file++)
        if (is_kept_as_served(filling, file) &&
            access(stage_partial(&filling->stage, file->name.text).text, F_OK) == 0)
            TRY(stage_adopt(&filling->stage, file->name.text, error));
    return SWARD_OK;
}

/* Takes a filling whose stage is open. */
static sward_status fill_and_close(filling filling, sward_error *error)
{
    folder_reader present, partial;
    filling.present = folder_files(filling.stage.folder.text, &present);
    filling.partial = folder_files(stage_partial(&filling.stage, ".").text, &partial);
    tile_pool_init(&filling.pool);
    const sward_status status = fill(&filling, error);
    level_release(filling.level);
    tile_pool_free(&filling.pool);
    buffer_free(&filling.bytes);
    return stage_close(&filling.stage, status, error);
}

sward_status fetch_into_folder(fetch *fetch, const char *folder, bool inputs_only, sward_error *error)
{
    filling filling = {.fetch = fetch, .inputs_only = inputs_only};
    TRY(bake_folder_open(folder, &filling.stage, error));
    return fill_and_close(filling, error);
}

sward_status fetch_into_mirror(fetch *fetch, const char *folder, const char *relative, sward_error *error)
{
    folder_reader reader;
    const sward_files files = folder_files(relative, &reader);
    filling filling = {.fetch = fetch, .for_mirror = true, .relative = &files};
    TRY(stage_open(folder, &filling.stage, error));
    return fill_and_close(filling, error);
}
