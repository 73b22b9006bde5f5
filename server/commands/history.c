/* Undo, redo and history. */
#include "commands/team_commands.h"
#include "level/undo.h"

#include <math.h>

#define USUAL_ACTIONS 50
#define MOST_ACTIONS 10000
#define MOST_SEQUENCE (UINT64_C(1) << 53)

static json_t *action_to_json(const action *action)
{
    /* Outward, to decimetres. */
    const region place = {floor(action->region.x0 * 10) / 10, floor(action->region.z0 * 10) / 10,
                          ceil(action->region.x1 * 10) / 10, ceil(action->region.z1 * 10) / 10};
    return json_pack("{sI sI ss ss ss so sb sb so}", "action", (json_int_t)action->sequence, "time",
                     (json_int_t)(action->time_ms / 1000), "artist", action->author, "what", action->what,
                     "subject", action->subject, "region", region_to_json(place), "open", action->open,
                     "undone", action->undone, "target",
                     action->target ? json_integer((json_int_t)action->target) : json_null());
}

/* --- Undo and redo --- */

static void on_toggled(void *context, const action *toggled, uint64_t sequence, const sward_error *error)
{
    call *call = context;
    if (!error) {
        action now = *toggled;
        now.undone = !now.undone;
        json_object_update_new(call->reply, action_to_json(&now));
        json_object_set_new(call->reply, "sequence", json_integer((json_int_t)sequence));
    }
    call_end(call, error);
}

static sward_status toggle(call *call, bool redo, sward_error *error)
{
    undo_request request = {
        .provenance = call->provenance, .redo = redo, .finished = on_toggled, .context = call};
    TRY(call_whole_number(call, "action", MOST_SEQUENCE, &request.action, error));
    live_level_undo(call->live, &request);
    return SWARD_OK;
}

sward_status history_undo(call *call, sward_error *error)
{
    return toggle(call, false, error);
}

sward_status history_redo(call *call, sward_error *error)
{
    return toggle(call, true, error);
}

/* --- Listing --- */

typedef struct listing {
    deferral deferral;
    action_filter filter;
    uint64_t horizon;
} listing;

static sward_status run_listing(store_task *task, database *database, sward_error *error)
{
    listing *listing = deferral_of(task);
    const int64_t level = listing->deferral.call->live->id;
    TRY(database_read_horizon(database, level, &listing->horizon, error));
    return database_list_actions(database, level, &listing->filter, &listing->deferral.read, error);
}

static sward_status reply_with_actions(call *call, sward_error *error)
{
    const listing *listing = call->state;
    const buffer *read = &listing->deferral.read;
    json_t *actions = json_array();
    TRY(call_reply(call, "actions", actions, error));
    TRY(call_reply(call, "horizon", json_integer((json_int_t)listing->horizon), error));
    for (size_t at = 0; at < read->size; at += sizeof(action))
        if (json_array_append_new(actions, action_to_json((const void *)(read->data + at))) != 0)
            return out_of_memory(error);
    return call_answer(call, error);
}

static sward_status read_actions(call *call, sward_error *error)
{
    (void)error;
    return call_store(call, store_study, run_listing, reply_with_actions);
}

sward_status history_list(call *call, sward_error *error)
{
    listing *listing = call_defer(call, sizeof *listing);
    if (!listing)
        return out_of_memory(error);
    action_filter *filter = &listing->filter;
    uint64_t limit = USUAL_ACTIONS;
    filter->before = LATEST;
    TRY(call_whole_number(call, "limit", MOST_ACTIONS, &limit, error));
    TRY(call_whole_number(call, "before", MOST_SEQUENCE, &filter->before, error));
    TRY(call_region(call, &filter->region, error));
    if (call_argument(call, "artist"))
        TRY(call_name(call, "artist", filter->author, error));
    filter->limit = (size_t)limit;
    return call_after_saving(call, read_actions, error);
}
