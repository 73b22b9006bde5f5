#include "download/fetch.h"

#include "bake/level_reader.h"
#include "base/array.h"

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

static sward_status check_address(const char *address, sward_error *error)
{
    static const char *const schemes[] = {"http://", "https://", FILE_SCHEME};
    const bool plain = strlen(address) <= sizeof(url) - 512 && !strpbrk(address, "?#");
    for (size_t i = 0; plain && i < COUNT_OF(schemes); i++)
        if (strncmp(address, schemes[i], strlen(schemes[i])) == 0)
            return SWARD_OK;
    return failure(error, SWARD_INVALID,
                   "the URL of a bake starts with http://, https:// or file://, and has no query");
}

sward_status fetch_manifest(fetch *fetch, const char *address, sward_error *error)
{
    TRY(check_address(address, error));
    const char *name = strrchr(address, '/') + 1;
    hash128 asked;
    const bool by_id = hash_from_text(name, &asked);

    /* In a mirror, an id names a folder. */
    url whole;
    snprintf(whole.text, sizeof whole.text, "%s%s", address, by_id ? "/" MANIFEST_NAME : "");
    const sward_status status =
        transfer_whole(&fetch->transfer, &whole, MANIFEST_MAX_BYTES, &fetch->manifest_text, error);
    fetch->state = refused_state(&fetch->transfer);
    TRY(status);
    manifest_free(&fetch->manifest);
    TRY(manifest_parse(buffer_span(&fetch->manifest_text), &fetch->manifest, error));

    const hash_text id = hash_to_text(fetch->manifest.id);
    if (by_id && !hash_equal(asked, fetch->manifest.id))
        return failure(error, SWARD_CORRUPT, "the server answered with bake %s, not %s", id.digits, name);
    const bool beside = strcmp(name, MANIFEST_NAME) == 0;
    snprintf(fetch->base.text, sizeof fetch->base.text, "%.*s%s%s", (int)(name - address), address,
             beside ? "" : id.digits, beside ? "" : "/");
    return SWARD_OK;
}

sward_status fetch_advance(void *context, uint64_t bytes, sward_error *error)
{
    fetch *fetch = context;
    fetch->done += bytes;
    return !fetch->on_progress || fetch->on_progress(fetch->user, fetch->done, fetch->total)
               ? SWARD_OK
               : failure(error, SWARD_NOT_READY, "the download was stopped");
}

assembly fetch_assembly(fetch *fetch, const manifest_file *wanted)
{
    static const bake_file nothing;
    return (assembly){.transfer = &fetch->transfer,
                      .url = url_with(fetch->base.text, wanted->name.text),
                      .wanted = wanted,
                      .begun = &nothing,
                      .advance = fetch_advance,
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
    assembly assembly = fetch_assembly(fetch, manifest_find(&fetch->manifest, LEVEL_FILE_NAME));
    assembly.output = (byte_sink){append, &bytes};
    fetch->total = assembly.wanted->size;
    sward_status status = assembly_write(&assembly, error);
    const bake_file file = bake_file_in_memory(LEVEL_FILE_NAME, buffer_span(&bytes));
    if (status == SWARD_OK)
        status = level_file_read(&file, pool, SAMPLES_KEPT, fetched, error);
    buffer_free(&bytes);
    return status;
}
