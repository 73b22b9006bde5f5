/* How a replica comes by its blades: from patches, or by placing them itself. */
#include "replica/replica.h"

#include <stdlib.h>
#include <string.h>

/* Finds a record that starts with `id` in a list of them; NULL if there is none. */
static uint8_t *find_listed(const buffer *list, size_t record_size, chunk_id id)
{
    for (size_t at = 0; at < list->size; at += record_size)
        if (memcmp(list->data + at, &id, sizeof id) == 0)
            return list->data + at;
    return NULL;
}

static void unlist(buffer *list, size_t record_size, chunk_id id)
{
    uint8_t *found = find_listed(list, record_size, id);
    if (found) {
        list->size -= record_size;
        memmove(found, list->data + list->size, record_size);
    }
}

static sward_status ask_for_whole(sward_replica *replica, chunk_id id, sward_error *error)
{
    put_bytes(&replica->awaited, &id, sizeof id);
    if (replica->awaited.failed)
        return out_of_memory(error);
    return replica_send(replica, &(message){.type = MESSAGE_RESEND, .chunk = id}, error);
}

/* From the inputs that the daemon has sent. SWARD_NOT_FOUND means that it has no such chunk. */
static sward_status place(sward_replica *replica, chunk_id id, uint32_t cut, chunk **placed,
                          sward_error *error)
{
    const level *level = prediction_confirmed(&replica->prediction, &replica->scene);
    const surface *surface = level_surface(level, id.surface);
    if (!surface || id.number >= surface_chunk_count(surface))
        return failure(error, SWARD_NOT_FOUND, "the daemon named a chunk that the level lacks");
    chunk_inputs *inputs;
    chunk whole;
    TRY(chunk_inputs_gather(level, surface, id.number, &inputs, error));
    const hash128 key = chunk_inputs_key(inputs);
    const sward_status status = placer_place(&replica->placer, inputs, &whole, error);
    free(inputs);
    TRY(status);
    if (cut == 0)
        chunk_seal(&whole);
    chunk prefix = chunk_prefix(&whole, cut);
    prefix.key = key;
    *placed = chunk_copy(&prefix);
    return *placed ? SWARD_OK : out_of_memory(error);
}

/* Under a moving brush the scene's inputs are ahead of the daemon's hash. Its own blades are then the better
 * ones, and are checked when the level comes to rest, which `at_rest` says that it has. */
static sward_status derive(sward_replica *replica, const doubt *told, bool at_rest, size_t bytes,
                           sward_error *error)
{
    chunk *placed;
    const sward_status status = place(replica, told->id, told->cut, &placed, error);
    if (status == SWARD_NOT_FOUND || status == SWARD_NOT_READY)
        return ask_for_whole(replica, told->id, error);
    TRY(status);
    const bool agrees = hash_equal(placed->hash, told->blades);
    if (!agrees && (at_rest || hash_equal(placed->key, told->key))) {
        free(placed);
        return ask_for_whole(replica, told->id, error);
    }
    if (!agrees)
        put_bytes(&replica->doubts, told, sizeof *told);
    TRY(scene_set_chunk(&replica->scene, told->id, placed, bytes, error));
    return replica->doubts.failed ? out_of_memory(error) : SWARD_OK;
}

sward_status replica_resolve_doubts(sward_replica *replica, sward_error *error)
{
    while (replica->doubts.size > 0) {
        doubt last;
        replica->doubts.size -= sizeof last;
        memcpy(&last, replica->doubts.data + replica->doubts.size, sizeof last);
        TRY(derive(replica, &last, true, 0, error));
    }
    return SWARD_OK;
}

sward_status receive_patch(sward_replica *replica, const message *message, sward_error *error)
{
    const chunk_id id = message->chunk;
    const bool whole = patch_is_whole(message->payload);
    if (message->cut >= RUN_TIERS)
        return failure(error, SWARD_MALFORMED, "a patch is for less than the least prefix of a chunk");
    replica->synced = false;
    unlist(&replica->doubts, sizeof(doubt), id);
    if (whole)
        unlist(&replica->awaited, sizeof id, id);
    else if (find_listed(&replica->awaited, sizeof id, id))
        return SWARD_OK;
    if (patch_is_hash_only(message->payload))
        return derive(replica,
                      &(doubt){id, message->cut, message->identity, patch_result_hash(message->payload)},
                      false, message->size, error);

    chunk *patched;
    const sward_status status =
        patch_apply(&replica->patcher, message->payload, scene_chunk(&replica->scene, id), &patched, error);
    if (status == SWARD_CORRUPT && !whole)
        return ask_for_whole(replica, id, error);
    TRY(status);
    patched->cut = message->cut;
    patched->key = message->identity;
    return scene_set_chunk(&replica->scene, id, patched, message->size, error);
}

sward_status receive_drop(sward_replica *replica, const message *message, sward_error *error)
{
    unlist(&replica->awaited, sizeof message->chunk, message->chunk);
    unlist(&replica->doubts, sizeof(doubt), message->chunk);
    return scene_set_chunk(&replica->scene, message->chunk, NULL, 0, error);
}
