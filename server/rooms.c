#include "rooms.h"

#include "bakes/collection.h"
#include "loop/log.h"

#include <stdlib.h>
#include <string.h>

static room *room_at(list *link)
{
    return CONTAINER_OF(link, room, link);
}

/* Takes over `live`, which may be NULL for want of memory. */
static sward_status add_room(rooms *rooms, live_level *live, room **added, sward_error *error)
{
    room *made = live ? malloc(sizeof *made) : NULL;
    feed *feed = made ? feed_new(rooms->bakery, live) : NULL;
    baker *baker = feed && rooms->keeper ? baker_new(rooms->keeper, rooms->bakery, live) : NULL;
    if (!feed || (rooms->keeper && !baker)) {
        if (feed)
            feed_release(feed);
        free(made);
        live_level_release(live);
        return out_of_memory(error);
    }
    *made = (room){.live = live, .feed = feed, .baker = baker};
    list *later = rooms->all.next;
    while (later != &rooms->all && strcmp(room_at(later)->live->name, live->name) < 0)
        later = later->next;
    list_init(&made->link);
    list_append(later, &made->link);
    *added = made;
    return SWARD_OK;
}

static void close_room(room *room, const sward_error *reason, bool keep)
{
    list_remove(&room->link);
    live_level_close(room->live, reason, keep);
    feed_release(room->feed);
    live_level_release(room->live);
    free(room);
}

typedef struct deletion {
    store_task task;
    vault_task bakes_task;
    keeper *keeper;
    int64_t id;
    room_deleted *deleted;
    void *context;
} deletion;

static sward_status run_deletion(store_task *task, database *database, sward_error *error)
{
    return database_delete_level(database, CONTAINER_OF(task, deletion, task)->id, error);
}

static void end_deletion(deletion *done, const sward_error *error)
{
    if (done->deleted)
        done->deleted(done->context, error);
    free(done);
}

static sward_status run_bakes_deletion(vault_task *task, vault *vault, sward_error *error)
{
    TRY(collection_drop_level(vault, CONTAINER_OF(task, deletion, bakes_task)->id, error));
    TRY(vault_commit(vault, error));
    return vault->littered ? collection_run(vault, error) : SWARD_OK;
}

static void on_bakes_deleted(vault_task *task, const sward_error *error)
{
    if (error)
        log_error("the bakes of a deleted level stay until the next start: %s", error->message);
    end_deletion(CONTAINER_OF(task, deletion, bakes_task), NULL);
}

/* The bakes go second, so that a crash cannot leave a level without its tagged ones. */
static void on_deleted(store_task *task, const sward_error *error)
{
    deletion *done = CONTAINER_OF(task, deletion, task);
    if (error || !done->keeper)
        end_deletion(done, error);
    else
        keeper_submit(done->keeper, &done->bakes_task);
}

static sward_status delete_room(rooms *rooms, room *room, room_deleted *deleted, void *context,
                                sward_error *error)
{
    deletion *write = malloc(sizeof *write);
    if (!write)
        return out_of_memory(error);
    *write = (deletion){.task = {.run = run_deletion, .done = on_deleted},
                        .bakes_task = {.run = run_bakes_deletion, .done = on_bakes_deleted},
                        .keeper = rooms->keeper,
                        .id = room->live->id,
                        .deleted = deleted,
                        .context = context};

    sward_error reason;
    error_set(&reason, SWARD_NOT_FOUND, "level \"%s\" was deleted", room->live->name);
    close_room(room, &reason, false);
    store_write(rooms->services.store, &write->task);
    return SWARD_OK;
}

static sward_status load_level(void *context, int64_t id, const char *name, sward_error *error)
{
    rooms *rooms = context;
    live_level *live;
    room *added;
    rooms->last_id = id;
    TRY(live_level_load(&rooms->services, id, name, &live, error));
    if (live->ending.status != SWARD_OK)
        log_error("%s", live->ending.message);
    return add_room(rooms, live, &added, error);
}

sward_status rooms_load(rooms *rooms, level_services services, bakery *bakery, sward_error *error)
{
    *rooms = (struct rooms){.services = services, .bakery = bakery};
    list_init(&rooms->all);
    TRY(database_list_levels(store_startup_database(services.store), load_level, rooms, error));
    list_for_each (link, &rooms->all)
        if (!room_exists(room_at(link)))
            TRY(delete_room(rooms, room_at(link), NULL, NULL, error));
    return SWARD_OK;
}

static bool has_level(void *context, int64_t id)
{
    const rooms *rooms = context;
    list_for_each (link, &rooms->all)
        if (room_at(link)->live->id == id)
            return true;
    return false;
}

sward_status rooms_start_baking(rooms *rooms, keeper *keeper, sward_error *error)
{
    TRY(keeper_forget_levels(keeper, has_level, rooms, error));
    keeper_collect(keeper);
    rooms->keeper = keeper;
    list_for_each (link, &rooms->all) {
        room *room = room_at(link);
        if (room->live->ending.status != SWARD_OK)
            continue;
        room->baker = baker_new(keeper, rooms->bakery, room->live);
        if (!room->baker)
            return out_of_memory(error);
    }
    return SWARD_OK;
}

void rooms_close(rooms *rooms, const sward_error *reason)
{
    rooms->ending = *reason;
    while (!list_is_empty(&rooms->all))
        close_room(room_at(list_pop(&rooms->all)), reason, true);
}

sward_status rooms_find_any(const rooms *rooms, const char *name, room **found, sward_error *error)
{
    TRY(error_pass_on(&rooms->ending, error));
    suggestion nearest = {.word = name};
    list_for_each (link, &rooms->all) {
        *found = room_at(link);
        if (room_exists(*found) && strcmp((*found)->live->name, name) == 0)
            return SWARD_OK;
    }
    /* A token that is for some levels gets here only with one of their names, and must learn no other. */
    const bool discreet = rooms->roster && roster_confines_to(rooms->roster, name);
    list_for_each (link, &rooms->all)
        if (!discreet && room_exists(room_at(link)))
            suggestion_offer(&nearest, room_at(link)->live->name);
    return failure(error, SWARD_NOT_FOUND, "there is no level \"%.100s\"%s", name,
                   nearest.best ? suggestion_phrase(&nearest)
                                : "; \"sward level list\" shows those that there are");
}

sward_status rooms_find(const rooms *rooms, const char *name, room **found, sward_error *error)
{
    TRY(rooms_find_any(rooms, name, found, error));
    return error_pass_on(&(*found)->live->ending, error);
}

sward_status rooms_add(rooms *rooms, const char *name, room **added, sward_error *error)
{
    TRY(error_pass_on(&rooms->ending, error));
    TRY(name_check(name, "level", error));
    size_t count = 0;
    list_for_each (link, &rooms->all) {
        if (strcmp(room_at(link)->live->name, name) == 0)
            return failure(error, SWARD_CONFLICT, "there is already a level \"%s\"", name);
        count++;
    }
    if (count >= MOST_LEVELS)
        return failure(error, SWARD_TOO_LARGE, "a daemon can have at most %d levels", MOST_LEVELS);
    return add_room(rooms, live_level_create(&rooms->services, ++rooms->last_id, name), added, error);
}

sward_status rooms_delete(rooms *rooms, live_level *live, room_deleted *deleted, void *context,
                          sward_error *error)
{
    list_for_each (link, &rooms->all)
        if (room_at(link)->live == live)
            return delete_room(rooms, room_at(link), deleted, context, error);
    return error_pass_on(&live->ending, error);
}
