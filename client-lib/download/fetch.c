#include "download/fetch.h"

#include "bake/level_reader.h"
#include "bake/validation.h"
#include "download/assembly.h"
#include "files/bake_folder.h"

#include <unistd.h>

#define EARLIER_SUFFIX ".earlier" /* a partial file of a bake that is no longer the one wanted */

void fetch_free(fetch *fetch)
{
    transfer_close(&fetch->transfer);
    buffer_free(&fetch->manifest_text);
    manifest_free(&fetch->manifest);
}

static sward_bake_state refused_state(const transfer *transfer)
{
    json_t *body = NULL;
    json_parse(buffer_span(&transfer->refusal), "", &body, NULL);
    const char *name = json_string_value(json_object_get(body, "state"));
    sward_bake_state state = SWARD_BAKE_VALID;
    if (name)
        bake_state_from_name(name, &state);
    json_decref(body);
    return state;
}

sward_status fetch_manifest(fetch *fetch, const char *address, sward_error *error)
{
    const char *slash = strrchr(address, '/');
    if (!slash || strlen(address) > sizeof(url) - 512 || strpbrk(address, "?#") ||
        (strncmp(address, "http://", 7) != 0 && strncmp(address, "https://", 8) != 0))
        return failure(error, SWARD_INVALID,
                       "the URL of a bake starts with http:// or https://, and has no query");
    const url whole = url_with(address, "");
    const sward_status status =
        transfer_whole(&fetch->transfer, &whole, MANIFEST_MAX_BYTES, &fetch->manifest_text, error);
    fetch->state = refused_state(&fetch->transfer);
    TRY(status);
    manifest_free(&fetch->manifest);
    TRY(manifest_parse(buffer_span(&fetch->manifest_text), &fetch->manifest, error));

    const hash_text id = hash_to_text(fetch->manifest.id);
    hash128 asked;
    if (hash_from_text(slash + 1, &asked) && !hash_equal(asked, fetch->manifest.id))
        return failure(error, SWARD_CORRUPT, "the server answered with bake %s, not %s", id.digits,
                       slash + 1);
    const bool beside = strcmp(slash + 1, MANIFEST_NAME) == 0;
    snprintf(fetch->base.text, sizeof fetch->base.text, "%.*s/%s%s", (int)(slash - address), address,
             beside ? "" : id.digits, beside ? "" : "/");
    return SWARD_OK;
}

static sward_status advance(void *context, uint64_t bytes, sward_error *error)
{
    fetch *fetch = context;
    fetch->done += bytes;
    return !fetch->on_progress || fetch->on_progress(fetch->user, fetch->done, fetch->total)
               ? SWARD_OK
               : failure(error, SWARD_NOT_READY, "the download was stopped");
}

static assembly assembly_for(fetch *fetch, const manifest_file *wanted)
{
    static const bake_file nothing;
    return (assembly){.transfer = &fetch->transfer,
                      .url = url_with(fetch->base.text, wanted->name.text),
                      .wanted = wanted,
                      .begun = &nothing,
                      .advance = advance,
                      .context = fetch};
}

static sward_status append(void *bytes, uint64_t offset, span more, sward_error *error)
{
    (void)offset;
    return transfer_append(bytes, more, error);
}

sward_status fetch_level(fetch *fetch, tile_pool *pool, level **fetched, sward_error *error)
{
    buffer bytes = {0};
    assembly assembly = assembly_for(fetch, manifest_find(&fetch->manifest, LEVEL_FILE_NAME));
    assembly.output = (byte_sink){append, &bytes};
    fetch->total = assembly.wanted->size;
    sward_status status = assembly_write(&assembly, error);
    const bake_file file = bake_file_in_memory(LEVEL_FILE_NAME, buffer_span(&bytes));
    if (status == SWARD_OK)
        status = level_file_read(&file, pool, SAMPLES_KEPT, fetched, error);
    buffer_free(&bytes);
    return status;
}

typedef struct filling {
    fetch *fetch;
    bool inputs_only;
    stage stage;
    sward_files present, partial;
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
    bake_file begun, donors[2];
    if (bake_file_open(&filling->partial, name, &begun, NULL) == SWARD_OK &&
        !file_begins_as(&begun, wanted)) {
        bake_file_close(&begun);
        if (rename(path.text, stage_partial(&filling->stage, earlier.text).text) != 0)
            return system_failure(error, "rename", path.text);
    }
    bake_file_open(&filling->present, name, &donors[0], NULL);
    bake_file_open(&filling->partial, earlier.text, &donors[1], NULL);

    open_file output;
    assembly assembly = assembly_for(filling->fetch, wanted);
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
        return advance(filling->fetch, wanted->size, error);
    TRY(assemble_partial(filling, wanted, error));
    level_release(filling->level);
    filling->level = NULL;
    bake_file file;
    TRY(bake_file_open(&filling->partial, wanted->name.text, &file, error));
    const sward_status status = level_file_read(&file, &filling->pool, SAMPLES_KEPT, &filling->level, error);
    bake_file_close(&file);
    return status;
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
    return advance(filling->fetch, wanted->size, error);
}

static sward_status get_head(filling *filling, const manifest_file *wanted, sward_error *error)
{
    const bake_name name = bake_name_of(wanted->surface, HEAD_SUFFIX);
    bake_file donors[2];
    bake_file_open(&filling->present, name.text, &donors[0], NULL);
    bake_file_open(&filling->present, wanted->name.text, &donors[1], NULL);
    assembly assembly = assembly_for(filling->fetch, wanted);
    assembly.donors = donors;
    assembly.donor_count = COUNT_OF(donors);
    const sward_status status = assembly_get_head(&assembly, &filling->bytes, error);
    for (size_t i = 0; i < COUNT_OF(donors); i++)
        bake_file_close(&donors[i]);
    TRY(status);
    TRY(stage_put(&filling->stage, name.text, buffer_span(&filling->bytes), error));
    return advance(filling->fetch, wanted->size, error);
}

static sward_status get_payload(filling *filling, const manifest_file *wanted, sward_error *error)
{
    const file_path partial = stage_partial(&filling->stage, wanted->name.text);
    if (filling->inputs_only ||
        bake_folder_has_payload(&filling->stage, wanted->name.text, wanted->checksum)) {
        TRY(file_remove(partial.text, error));
        return filling->inputs_only ? get_head(filling, wanted, error)
                                    : advance(filling->fetch, wanted->size, error);
    }
    TRY(assemble_partial(filling, wanted, error));
    return path_sync(partial.text, error);
}

/* Payloads are adopted last, so that all of them can be resumed for as long as possible. */
static sward_status fill(filling *filling, sward_error *error)
{
    static sward_status (*const getters[])(struct filling *, const manifest_file *,
                                           sward_error *) = {[BAKE_FILE_METADATA] = get_metadata,
                                                             [BAKE_FILE_PAYLOAD] = get_payload,
                                                             [BAKE_FILE_LEVEL] = get_level};
    fetch *fetch = filling->fetch;
    const manifest_file *files = fetch->manifest.files, *end = files + fetch->manifest.file_count;
    for (const manifest_file *file = files; file < end; file++)
        fetch->total += file->size;
    for (const manifest_file *file = files; file < end; file++)
        TRY(getters[file->kind](filling, file, error));
    TRY(bake_folder_finish(&filling->stage, buffer_span(&fetch->manifest_text), filling->level,
                           filling->inputs_only, error));
    for (const manifest_file *file = files; file < end; file++)
        if (file->kind == BAKE_FILE_PAYLOAD &&
            access(stage_partial(&filling->stage, file->name.text).text, F_OK) == 0)
            TRY(stage_adopt(&filling->stage, file->name.text, error));
    return SWARD_OK;
}

sward_status fetch_into_folder(fetch *fetch, const char *folder, bool inputs_only, sward_error *error)
{
    filling filling = {.fetch = fetch, .inputs_only = inputs_only};
    TRY(bake_folder_open(folder, &filling.stage, error));
    folder_reader present, partial;
    filling.present = folder_files(folder, &present);
    filling.partial = folder_files(stage_partial(&filling.stage, ".").text, &partial);
    tile_pool_init(&filling.pool);
    const sward_status status = fill(&filling, error);
    level_release(filling.level);
    tile_pool_free(&filling.pool);
    buffer_free(&filling.bytes);
    return stage_close(&filling.stage, status, error);
}
