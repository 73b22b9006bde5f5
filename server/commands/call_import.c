/* The way from an upload, through the importer, to layers whose tiles are in storage. */
#include "commands/call_import.h"

#include "document/tile_pack.h"

#include <stdlib.h>

static size_t paged_count(const import *import)
{
    return import->paged.size / sizeof(attachment *);
}

static void free_import(void *state)
{
    import *import = state;
    while (!list_is_empty(&import->files))
        spool_discard(CONTAINER_OF(list_pop(&import->files), spool_file, link));
    spool_discard(import->pack);
    for (size_t i = 0; i < paged_count(import); i++)
        attachment_release(call_pages(import->call, i));
    buffer_free(&import->paged);
    json_decref(import->queue);
    for (int i = 0; i < SWARD_CHANNEL_COUNT; i++)
        layer_free(&import->layers[i]);
    for (int i = 0; i < SPECIES_ATTACHMENTS; i++)
        buffer_free(&import->attachments[i]);
    buffer_free(&import->description);
    buffer_free(&import->transfer.result);
    level_release(import->imported);
    json_decref(import->request);
    json_decref(import->report);
    free(import);
}

sward_status call_begin_import(call *call, sward_error *error)
{
    import *made = malloc(sizeof *made);
    if (!made)
        return out_of_memory(error);
    *made = (import){.call = call};
    list_init(&made->files);
    call->state = made;
    call->free_state = free_import;
    return SWARD_OK;
}

sward_status call_claim(call *call, const json_t *upload, spool_file **file, sward_error *error)
{
    const char *id = json_string_value(json_object_get(upload, "upload"));
    if (!id)
        return failure(error, SWARD_INVALID, "a file is given as {\"upload\": ID, \"name\": NAME}");
    TRY(spool_claim(&call->swardd->spool, id, file, error));
    list_append(&import_of(call)->files, &(*file)->link);
    return SWARD_OK;
}

sward_status call_scratch_file(call *call, spool_file **file, sward_error *error)
{
    TRY(spool_reserve(&call->swardd->spool, 0, file, error));
    list_append(&import_of(call)->files, &(*file)->link);
    return SWARD_OK;
}

sward_status call_request_for(call *call, const char *kind, const json_t *uploads, sward_error *error)
{
    import *import = import_of(call);
    json_decref(import->request);
    import->request = json_pack("{ss s[]}", "kind", kind, "files");
    if (!import->request)
        return out_of_memory(error);
    for (size_t i = 0; i < json_array_size(uploads); i++) {
        spool_file *file;
        TRY(call_claim(call, json_array_get(uploads, i), &file, error));
        const char *name = json_string_value(json_object_get(json_array_get(uploads, i), "name"));
        if (json_array_append_new(
                json_object_get(import->request, "files"),
                json_pack("{ss ss}", "path", file->path, "name", name ? name : "the upload")))
            return out_of_memory(error);
    }
    return SWARD_OK;
}

sward_status call_request(call *call, const char *kind, const char *argument, sward_error *error)
{
    if (json_array_size(call_argument(call, argument)) == 0)
        return failure(error, SWARD_INVALID, "the command needs \"%s\", as a list of uploads", argument);
    return call_request_for(call, kind, call_argument(call, argument), error);
}

json_t *layers_to_json(const surface *surface, sward_channel first, sward_channel end)
{
    json_t *layers = json_array();
    for (sward_channel channel = first; channel < end; channel++) {
        const layer_shape shape = surface->channels[channel].shape;
        if (shape.width > 0)
            json_array_append_new(layers, json_pack("{si si si ss si}", "channel", channel, "width",
                                                    shape.width, "height", shape.height, "type",
                                                    sample_type_names[shape.type], "fill", shape.fill));
    }
    return layers;
}

sward_status call_forward(const call *call, const char *name, size_t count, sward_error *error)
{
    json_t *value = call_argument(call, name);
    double numbers[2];
    if (!value)
        return SWARD_OK;
    if (count > 0)
        TRY(json_to_numbers(value, name, count, numbers, error));
    json_t *copy = count == 0 ? json_incref(value)
                   : count == 1
                       ? json_from_number(numbers[0])
                       : json_pack("[oo]", json_from_number(numbers[0]), json_from_number(numbers[1]));
    return json_object_set_new(import_of(call)->request, name, copy) == 0 ? SWARD_OK : out_of_memory(error);
}

#define importer_misbehaved(error) \
    failure((error), SWARD_MALFORMED, "the importer's report does not match its tiles")

static sward_status shape_layers(call *call, sward_error *error)
{
    size_t index;
    json_t *described;
    json_array_foreach (json_object_get(import_of(call)->report, "layers"), index, described) {
        int channel, width, height, fill;
        const char *type_name;
        unsigned type;
        if (json_unpack(described, "{si si si ss si}", "channel", &channel, "width", &width, "height",
                        &height, "type", &type_name, "fill", &fill) ||
            channel < 0 || channel >= SWARD_CHANNEL_COUNT || min_i32(width, height) < 1 ||
            max_i32(width, height) > LAYER_MAX_SIDE ||
            choice_find(sample_type_names, type_name, "", &type, NULL) != SWARD_OK)
            return importer_misbehaved(error);
        layer_reset(&import_of(call)->layers[channel],
                    (layer_shape){width, height, (sample_type)type, (uint8_t)fill});
    }
    return SWARD_OK;
}

static bool made_pages(const call *call)
{
    return import_of(call)->queue != NULL;
}

static sward_status build_pages(call *call, sward_error *error)
{
    import *import = import_of(call);
    buffer list = {0};
    put_u64(&list, (uint64_t)json_integer_value(json_object_get(import->report, "bytes")));
    size_t count, page = 0;
    bool in_order = true;
    const tile_entry *entries = transfer_tiles(&import->transfer, &count);
    for (const tile_entry *entry = entries; entry < entries + count; entry++) {
        if (entry->channel == PACK_PAGES) {
            in_order &= entry->x == page++ && entry->size == PAGE_BYTES;
            put_hash(&list, entry->hash);
        }
    }
    attachment *pages = NULL;
    const sward_status status = list.failed ? out_of_memory(error)
                                : in_order  ? pages_find(&call->live->pool, buffer_span(&list), &pages, error)
                                            : importer_misbehaved(error);
    buffer_free(&list);
    TRY(status);
    put_bytes(&import->paged, &pages, sizeof(attachment *));
    if (!import->paged.failed)
        return SWARD_OK;
    attachment_release(pages);
    return out_of_memory(error);
}

static sward_status build_layers(call *call, sward_error *error)
{
    import *import = import_of(call);
    if (made_pages(call))
        TRY(build_pages(call, error));
    TRY(shape_layers(call, error));
    size_t count;
    const tile_entry *entries = transfer_tiles(&import->transfer, &count);
    for (const tile_entry *entry = entries; entry < entries + count; entry++) {
        if (entry->channel == PACK_PAGES)
            continue;
        layer *layer = entry->channel < SWARD_CHANNEL_COUNT ? &import->layers[entry->channel] : NULL;
        if (!layer || entry->size != layer_tile_size(layer) ||
            !rect_holds(tiles_under(layer_texels(layer)), entry->x, entry->z))
            return importer_misbehaved(error);
        tile *named = tile_from_hash(&call->live->pool, entry->hash, entry->size);
        const sward_status status =
            named ? layer_set_tile(layer, entry->x, entry->z, named, error) : out_of_memory(error);
        tile_release(named);
        TRY(status);
    }
    return import->next(call, error);
}

static bool made_tiles(const call *call)
{
    return made_pages(call) || json_array_size(json_object_get(import_of(call)->report, "layers")) > 0;
}

static void on_transferred(transfer *transfer, const sward_error *error)
{
    call *call = call_of_transfer(transfer);
    call_continue(call, made_tiles(call) ? build_layers : import_of(call)->next, error);
}

static sward_status store_result(call *call, sward_error *error)
{
    import *import = import_of(call);
    static const char *const remarks[] = {"warnings", "guesses"};
    for (size_t i = 0; i < COUNT_OF(remarks); i++) {
        if (!json_object_get(call->reply, remarks[i]))
            TRY(call_reply(call, remarks[i], json_array(), error));
        json_array_extend(json_object_get(call->reply, remarks[i]),
                          json_object_get(import->report, remarks[i]));
    }
    const char *path = import->pack->path;
    import->transfer.finished = on_transferred;
    if (made_tiles(call))
        transfer_tiles_in(&import->transfer, call->live, path);
    else
        transfer_bytes_in(&import->transfer, call->live, path, ATTACHMENT_MAX_BYTES);
    return SWARD_OK;
}

static void on_child_finished(void *context, json_t *report, const sward_error *error)
{
    call *call = context;
    json_decref(import_of(call)->report);
    import_of(call)->report = json_incref(report);
    call_continue(call, store_result, error);
}

sward_status call_import(call *call, call_step *next, sward_error *error)
{
    import *import = import_of(call);
    spool_discard(import->pack);
    import->pack = NULL;
    TRY(spool_reserve(&call->swardd->spool, 0, &import->pack, error));
    if (json_object_set_new(import->request, "pack", json_string(import->pack->path)) != 0)
        return failure(error, SWARD_IO, "the name of the daemon's data folder must be UTF-8");
    import->next = next;
    return child_start(&call->swardd->importers, import->request, on_child_finished, call, error);
}

sward_status call_enqueue(call *call, sward_error *error)
{
    import *import = import_of(call);
    import->queue = import->queue ? import->queue : json_array();
    return json_array_append(import->queue, import->request) == 0 ? SWARD_OK : out_of_memory(error);
}

static sward_status import_next(call *call, sward_error *error)
{
    import *import = import_of(call);
    json_t *request = json_array_get(import->queue, paged_count(import));
    if (!request)
        return import->after_queue(call, error);
    json_decref(import->request);
    import->request = json_incref(request);
    return call_import(call, import_next, error);
}

sward_status call_import_queue(call *call, call_step *next, sward_error *error)
{
    import_of(call)->after_queue = next;
    return import_next(call, error);
}
