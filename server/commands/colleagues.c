/* Locks, and who is there. */
#include "commands/team_commands.h"
#include "level/locks.h"
#include "loop/log.h"
#include "peers/company.h"

#include <string.h>

#define USUAL_MINUTES 30
#define EVERYWHERE ((region){-WORLD_REACH_M * 2, -WORLD_REACH_M * 2, WORLD_REACH_M * 2, WORLD_REACH_M * 2})

static json_t *lock_to_json(const lock *lock)
{
    return json_pack("{sI ss so sI}", "id", (json_int_t)lock->id, "artist", lock->author, "region",
                     region_to_json(lock->region), "until", (json_int_t)((lock->until_ms + 999) / 1000));
}

sward_status lock_add(call *call, sward_error *error)
{
    region place;
    double minutes = USUAL_MINUTES;
    lock added;
    TRY(call_region(call, &place, error));
    if (call_argument(call, "minutes"))
        TRY(json_to_numbers(call_argument(call, "minutes"), "minutes", 1, &minutes, error));
    TRY(live_level_lock(call->live, call->provenance.author, region_is_empty(place) ? EVERYWHERE : place,
                        minutes, &added, error));
    json_object_update_new(call->reply, lock_to_json(&added));
    return call_after_saving(call, call_answer, error);
}

sward_status lock_list(call *call, sward_error *error)
{
    size_t count;
    const lock *locks = live_level_locks(call->live, &count);
    json_t *listed = json_array();
    TRY(call_reply(call, "locks", listed, error));
    for (size_t i = 0; i < count; i++)
        if (json_array_append_new(listed, lock_to_json(&locks[i])) != 0)
            return out_of_memory(error);
    return call_answer(call, error);
}

/* The locks that a removal means. Another artist's is meant only if it is named, or if the asker has none in
 * the region that is. */
static size_t choose_locks(const call *call, uint64_t id, region place, lock chosen[MOST_LOCKS])
{
    size_t count, own = 0, any = 0;
    const lock *locks = live_level_locks(call->live, &count);
    for (size_t i = 0; i < count; i++) {
        if ((id && locks[i].id != id) || !(region_is_empty(place) || region_overlaps(place, locks[i].region)))
            continue;
        if (strcmp(locks[i].author, call->provenance.author) == 0)
            chosen[own++] = locks[i];
        else if (own == 0 && (id || !region_is_empty(place)))
            chosen[any++] = locks[i];
    }
    return own ? own : any;
}

sward_status lock_remove(call *call, sward_error *error)
{
    const char *author = call->provenance.author;
    uint64_t id = 0;
    region place;
    lock chosen[MOST_LOCKS];
    TRY(call_whole_number(call, "id", UINT32_MAX, &id, error));
    TRY(call_region(call, &place, error));
    const size_t count = choose_locks(call, id, place, chosen);
    if (count == 0 && !id && region_is_empty(place))
        return failure(error, SWARD_NOT_FOUND,
                       "%s has no lock here; to break another's, an admin names its id or region", author);
    if (count == 0)
        return failure(error, SWARD_NOT_FOUND, "there is no such lock; it may have run out");
    const bool breaks = strcmp(chosen[0].author, author) != 0;
    if (breaks)
        TRY(caller_require(&call->caller, ROLE_ADMIN, "break another artist's lock", error));

    json_t *removed = json_array();
    TRY(call_reply(call, "locks", removed, error));
    for (size_t i = 0; i < count; i++) {
        TRY(live_level_unlock(call->live, chosen[i].id, error));
        json_array_append_new(removed, lock_to_json(&chosen[i]));
        if (breaks)
            log_info("%s breaks the lock of %s on level \"%s\"", author, chosen[i].author, call->level_name);
    }
    return call_after_saving(call, call_answer, error);
}

static json_t *place_to_json(const double at[3], double radius_m)
{
    return radius_m > 0 ? json_pack("{s[fff] sf}", "at", at[0], at[1], at[2], "radius", radius_m)
                        : json_null();
}

sward_status presence_list(call *call, sward_error *error)
{
    const table *companies = &call->swardd->peers.companies;
    json_t *listed = json_array();
    TRY(call_reply(call, "artists", listed, error));
    for (const member *each = company_next(companies, call->live, NULL); each;
         each = company_next(companies, call->live, each)) {
        const sward_presence *shown = &each->colleague.presence;
        if (json_array_append_new(
                listed,
                json_pack("{ss ss so sb so}", "name", each->colleague.name, "role", role_names[each->role],
                          "brush", place_to_json(shown->brush_at, shown->brush_radius_m), "painting",
                          shown->painting, "body", place_to_json(shown->body_at, shown->body_radius_m))) != 0)
            return out_of_memory(error);
    }
    return call_answer(call, error);
}
