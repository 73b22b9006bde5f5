/* Commands that make a bake, or say how the latest stands. */
#include "bake/estimate.h"
#include "bake/metadata.h"
#include "bakes/standing.h"
#include "commands/bake_names.h"

#include <stdlib.h>

static sward_status read_format(const call *call, payload_format *format, sward_error *error)
{
    double number = FORMAT_FITTING;
    if (call_argument(call, "format"))
        TRY(json_to_numbers(call_argument(call, "format"), "format", 1, &number, error));
    *format = number == FORMAT_PLAIN ? FORMAT_PLAIN : FORMAT_FITTING;
    if (number == FORMAT_PLAIN || !call_argument(call, "format"))
        return SWARD_OK;
    return failure(
        error, SWARD_INVALID,
        "only format 1 can be asked for; otherwise a surface gets 2 with one species, and 3 with more");
}

static sward_status read_order(const call *call, bake_order *order, sward_error *error)
{
    TRY(call_switch(call, "full", &order->full, error));
    TRY(call_switch(call, "dry-run", &order->dry_run, error));
    TRY(call_switch(call, "force", &order->force, error));
    TRY(read_format(call, &order->format, error));
    memcpy(order->author, call->provenance.author, sizeof order->author);
    if (!call_argument(call, "tag"))
        return SWARD_OK;
    if (order->dry_run)
        return failure(error, SWARD_INVALID, "a dry run stores nothing to tag; leave out --tag or --dry-run");
    return call_name(call, "tag", order->tag, error);
}

static sward_status reply_with_outcome(call *call, const bake_outcome *outcome, sward_error *error)
{
    const bake_order *order = &((bake_request *)call->state)->order;
    json_t *manifest;
    TRY(json_parse(outcome->manifest, "the manifest", &manifest, error));
    json_object_del(manifest, "format");
    json_object_del(manifest, "files");
    if (json_object_update_new(call->reply, manifest) != 0)
        return out_of_memory(error);
    TRY(call_reply(call, "chunks_written", json_integer((json_int_t)outcome->chunks_written), error));
    TRY(call_reply(call, "bytes_written", json_integer((json_int_t)outcome->bytes_written), error));
    TRY(call_reply(call, "sequence", json_integer((json_int_t)outcome->sequence), error));
    TRY(call_reply(call, "stored", json_boolean(!order->dry_run), error));
    return *order->tag ? call_reply(call, "tag", json_string(order->tag), error) : SWARD_OK;
}

static void on_baked(void *call, const bake_outcome *outcome, const sward_error *error)
{
    sward_error own;
    call_end(call, error || reply_with_outcome(call, outcome, &own) == SWARD_OK ? error : &own);
}

static void abandon_bake(void *request)
{
    baker_cancel(request, &(sward_error){SWARD_NETWORK, "the client went away"});
}

static sward_status bake_start(call *call, sward_error *error)
{
    room *room;
    TRY(rooms_find(&call->swardd->rooms, call->level_name, &room, error));
    bake_request *request = call->state = malloc(sizeof *request);
    call->free_state = free;
    if (!request)
        return out_of_memory(error);
    *request = (bake_request){.order = {.finished = on_baked, .context = call}};
    TRY(read_order(call, &request->order, error));
    call->abandon_state = abandon_bake;
    return baker_submit(room->baker, request, error);
}

static sward_status bake_progress_show(call *call, sward_error *error)
{
    list_for_each (link, &call->swardd->calls) {
        const struct call *other = CONTAINER_OF(link, struct call, link);
        const bake_request *request = other->abandon_state == abandon_bake ? other->state : NULL;
        const json_t *ticket = call_argument(call, "ticket");
        if (!request || !request->baking || other->live != call->live ||
            (ticket && !json_equal(call_argument(other, "ticket"), ticket)))
            continue;
        const bake_progress progress = baking_progress(request->baking);
        TRY(call_reply(call, "done", json_integer((json_int_t)progress.done), error));
        TRY(call_reply(call, "total", json_integer((json_int_t)progress.total), error));
        TRY(call_reply(call, "bytes", json_integer((json_int_t)progress.bytes), error));
    }
    call_end(call, NULL);
    return SWARD_OK;
}

/* --- The estimate, which may have to wait for tiles --- */

typedef struct tile_wait {
    level_observer observer;
    call *call;
} tile_wait;

static sward_status estimate(call *call, sward_error *error)
{
    payload_format format;
    bake_estimate guess;
    TRY(read_format(call, &format, error));
    const sward_status status = bake_estimate_of(
        call->live->current, call->swardd->bakery.benches->placer.kernel, format, &guess, error);
    if (status != SWARD_OK)
        return status == SWARD_NOT_READY ? live_level_fetch_tiles(call->live, error) : status;
    TRY(call_reply(call, "blades", json_integer((json_int_t)guess.blades), error));
    TRY(call_reply(call, "chunks", json_integer((json_int_t)guess.chunks), error));
    TRY(call_reply(call, "size", json_integer((json_int_t)(guess.bytes + guess.level_bytes)), error));
    call_end(call, NULL);
    return SWARD_OK;
}

static void on_tiles_arrived(level_observer *observer)
{
    call_continue(CONTAINER_OF(observer, tile_wait, observer)->call, estimate, NULL);
}

static void on_closed(level_observer *observer, const sward_error *reason)
{
    call_end(CONTAINER_OF(observer, tile_wait, observer)->call, reason);
}

static void free_tile_wait(void *wait)
{
    list_remove(&((tile_wait *)wait)->observer.link);
    free(wait);
}

static sward_status bake_estimate_show(call *call, sward_error *error)
{
    tile_wait *wait = malloc(sizeof *wait);
    if (!wait)
        return out_of_memory(error);
    *wait = (tile_wait){{.tiles_arrived = on_tiles_arrived, .closed = on_closed}, call};
    live_level_observe(call->live, &wait->observer);
    call->state = wait;
    call->free_state = free_tile_wait;
    return estimate(call, error);
}

/* --- The state --- */

static sward_status reply_with_standing(call *call, const standing *standing, sward_error *error)
{
    json_t *surfaces;
    const sward_status status = level_prints_to_json(call->live->current, &surfaces, error);
    TRY(call_reply(call, "surfaces", surfaces, error));
    TRY(status);
    TRY(call_reply(call, "id", hash_is_zero(standing->id) ? json_null() : json_from_hash(standing->id),
                   error));
    TRY(call_reply(call, "state", json_string(sward_bake_state_name(standing->verdict.state)), error));
    TRY(call_reply(call, "rendering_behind", json_boolean(standing->verdict.rendering_behind), error));
    return call_reply(call, "message", json_string(verdict_message(&standing->verdict)), error);
}

static void on_standing(void *call, const standing *standing, const sward_error *error)
{
    sward_error own;
    call_end(call, error || reply_with_standing(call, standing, &own) == SWARD_OK ? error : &own);
}

static sward_status bake_state_show(call *call, sward_error *error)
{
    standing_query *query;
    return standing_ask(&call->swardd->keeper, call->live, on_standing, call, &query, error);
}

/* clang-format off */
const command bake_commands[] = {
    {"bake",          bake_start,         ROLE_BUILDER, true, ENTITY_WORLD, TAKES("dry-run", "full", "format", "tag", "force")},
    {"progress",      bake_progress_show, ROLE_VIEWER,  true, ENTITY_WORLD, TAKES_NOTHING},
    {"bake.estimate", bake_estimate_show, ROLE_VIEWER,  true, ENTITY_WORLD, TAKES("format")},
    {"bake.state",    bake_state_show,    ROLE_VIEWER,  true, ENTITY_WORLD, TAKES_NOTHING},
    {"bake.list",     bake_list,          ROLE_VIEWER,  true, ENTITY_WORLD, TAKES_NOTHING},
    {"bake.tag",      bake_tag,           ROLE_BUILDER, true, ENTITY_WORLD, TAKES("bake", "tag", "force")},
    {"bake.untag",    bake_untag,         ROLE_BUILDER, true, ENTITY_WORLD, TAKES("tag")},
    {"bake.pin",      bake_pin,           ROLE_BUILDER, true, ENTITY_WORLD, TAKES("bake")},
    {"bake.unpin",    bake_unpin,         ROLE_BUILDER, true, ENTITY_WORLD, TAKES("bake")},
    {0},
};
/* clang-format on */
