/* The daemon's levels, by name. A room is one of them with its feed and its baker. */
#ifndef SWARD_ROOMS_H
#define SWARD_ROOMS_H

#include "access/roster.h"
#include "bakery/feed.h"
#include "bakes/baker.h"

#define MOST_LEVELS 4096

typedef struct room {
    list link;
    live_level *live;
    feed *feed;
    baker *baker; /* NULL if the level is damaged, or the rooms have no keeper */
} room;

typedef struct rooms {
    level_services services;
    bakery *bakery;
    keeper *keeper;
    const roster *roster; /* NULL where there are no tokens */
    list all;             /* by name */
    int64_t last_id;
    sward_error ending; /* SWARD_OK until they are closed */
} rooms;

/* Reads every stored level, blocking. Whatever the outcome, end with rooms_close. */
sward_status rooms_load(rooms *rooms, level_services services, bakery *bakery, sward_error *error);

/* Gives every level a baker from now on, and has its bakes deleted with it. Blocks. */
sward_status rooms_start_baking(rooms *rooms, keeper *keeper, sward_error *error);
void rooms_close(rooms *rooms, const sward_error *reason);

/* A level exists from its first edit. Until then it only holds its name, and a crash removes it. */
static inline bool room_exists(const room *room)
{
    return room->live->sequence > 0 || room->live->ending.status != SWARD_OK;
}

/* Borrowed. The first also finds a level that is damaged, which can only be deleted. */
sward_status rooms_find_any(const rooms *rooms, const char *name, room **found, sward_error *error);
sward_status rooms_find(const rooms *rooms, const char *name, room **found, sward_error *error);

sward_status rooms_add(rooms *rooms, const char *name, room **added, sward_error *error);

typedef void room_deleted(void *context, const sward_error *error);

/* `deleted`, which may be NULL, is called on the loop once that is durable. */
sward_status rooms_delete(rooms *rooms, live_level *live, room_deleted *deleted, void *context,
                          sward_error *error);

#endif
