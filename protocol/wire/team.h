/* What artists are told of each other: presences and locks. docs/protocol.md has the layouts. */
#ifndef SWARD_WIRE_TEAM_H
#define SWARD_WIRE_TEAM_H

#include "edit/region.h"
#include "sward/presence.h"

#define MOST_LOCKS 256

sward_status presence_check(const sward_presence *presence, sward_error *error);
void put_presence(buffer *out, const sward_presence *presence);
sward_status take_presence(reader *in, sward_presence *presence, sward_error *error);

typedef struct colleague {
    uint32_t id; /* of a connection */
    char name[NAME_SIZE];
    sward_presence presence;
} colleague;

void put_colleague(buffer *out, const colleague *colleague);
sward_status take_colleague(reader *in, colleague *colleague, sward_error *error);

typedef struct lock {
    uint32_t id;
    char author[NAME_SIZE];
    region region;
    int64_t until_ms; /* since 1970, UTC */
} lock;

void put_lock(buffer *out, const lock *lock);
sward_status take_lock(reader *in, lock *lock, sward_error *error);

#endif
