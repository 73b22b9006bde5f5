/* A level's company: the clients that are on it, and what each shows of itself. Like everything else,
 * presences are not queued: a member is told the newest when its socket has room. */
#ifndef SWARD_PEERS_COMPANY_H
#define SWARD_PEERS_COMPANY_H

#include "access/caller.h"
#include "level/live_level.h"
#include "wire/team.h"

typedef struct company company;

typedef struct member {
    void (*wake)(struct member *member); /* it has news; this must not call back */
    colleague colleague;                 /* set its name */
    role role;
    hash128 client;
    bool shown; /* it has said where it is, so others see it */

    /* The company's own. */
    list link;
    company *company;
    uint64_t changed_at, told_at;
} member;

/* `companies` is a table that all levels share. */
sward_status member_join(member *member, table *companies, const live_level *live, sward_error *error);

/* Harmless on one that never joined. */
void member_leave(member *member);

void member_show(member *member, const sward_presence *presence);

bool member_has_news(const member *member);

/* Appends the payload of a MESSAGE_COLLEAGUES, and counts it as sent. */
void member_put_news(member *member, buffer *out);

/* The one after `previous`, or the first if that is NULL, in the order they came; NULL past the last. */
member *company_next(const table *companies, const live_level *live, const member *previous);

#endif
