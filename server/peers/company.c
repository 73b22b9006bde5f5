#include "peers/company.h"

#include <stdlib.h>

/* However fast brushes move, members hear of them this often. */
#define CADENCE_MS 50

struct company {
    table_entry entry;
    table *companies;
    list members;
    uint32_t last_id;

    /* Changes are counted. */
    uint64_t changes, published;
    uint64_t last_parting;
    alarm_call publishing;
};

static company *find_company(const table *companies, const live_level *live)
{
    table_entry *entry = table_find(companies, (hash128){(uint64_t)live->id, 0});
    return entry ? CONTAINER_OF(entry, company, entry) : NULL;
}

static void publish(alarm_call *alarm)
{
    company *company = CONTAINER_OF(alarm, struct company, publishing);
    company->published = company->changes;
    list_for_each (link, &company->members)
        CONTAINER_OF(link, member, link)->wake(CONTAINER_OF(link, member, link));
}

static uint64_t count_change(company *company)
{
    alarm_set(&company->publishing, CADENCE_MS);
    return ++company->changes;
}

sward_status member_join(member *member, table *companies, const live_level *live, sward_error *error)
{
    company *company = find_company(companies, live);
    if (!company) {
        company = malloc(sizeof *company);
        if (!company)
            return out_of_memory(error);
        *company = (struct company){.entry.key = {(uint64_t)live->id, 0}, .companies = companies};
        list_init(&company->members);
        alarm_init(&company->publishing, live->services->clock, publish);
        table_add(companies, &company->entry);
    }
    member->company = company;
    member->colleague.id = ++company->last_id;
    list_init(&member->link);
    list_append(&company->members, &member->link);
    return SWARD_OK;
}

void member_leave(member *member)
{
    company *company = member->company;
    if (!company)
        return;
    member->company = NULL;
    list_remove(&member->link);
    if (member->shown)
        company->last_parting = count_change(company);
    if (list_is_empty(&company->members)) {
        alarm_cancel(&company->publishing);
        table_remove(company->companies, &company->entry);
        free(company);
    }
}

void member_show(member *member, const sward_presence *presence)
{
    member->shown = true;
    member->colleague.presence = *presence;
    member->changed_at = count_change(member->company);
}

bool member_has_news(const member *member)
{
    return member->company && member->told_at < member->company->published;
}

void member_put_news(member *member, buffer *out)
{
    const company *company = member->company;
    const bool whole = member->told_at < company->last_parting;
    put_u8(out, whole);
    list_for_each (link, &company->members) {
        const struct member *other = CONTAINER_OF(link, struct member, link);
        if (other != member && other->shown && (whole || other->changed_at > member->told_at))
            put_colleague(out, &other->colleague);
    }
    member->told_at = company->changes;
}

member *company_next(const table *companies, const live_level *live, const member *previous)
{
    const company *company = find_company(companies, live);
    list *next = !company ? NULL : previous ? previous->link.next : company->members.next;
    return next && next != &company->members ? CONTAINER_OF(next, member, link) : NULL;
}
