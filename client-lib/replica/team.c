#include "sward/team.h"

#include "base/sized.h"
#include "replica/replica.h"
#include "wire/team.h"

/* Far more than a daemon has connections. */
#define MOST_COLLEAGUES 65536

/* Each beside the view of it that a host is given. */
typedef struct known_colleague {
    colleague told;
    sward_colleague shown;
} known_colleague;

typedef struct known_lock {
    lock told;
    sward_lock shown;
} known_lock;

sward_presence sward_presence_defaults(void)
{
    return (sward_presence){.size = sizeof(sward_presence)};
}

sward_status sward_replica_show(sward_replica *replica, const sward_presence *presence, sward_error *error)
{
    sward_presence whole = sward_presence_defaults();
    if (!take_sized(&whole, presence))
        return failure(error, SWARD_INVALID, "the presence did not come from sward_presence_defaults");
    TRY(presence_check(&whole, error));
    replica->presence = whole;
    replica->presence_is_due = true;
    return SWARD_OK;
}

static known_colleague *colleagues_of(const sward_replica *replica, size_t *count)
{
    *count = replica->colleagues.size / sizeof(known_colleague);
    return (void *)replica->colleagues.data;
}

static known_lock *locks_of(const sward_replica *replica, size_t *count)
{
    *count = replica->locks.size / sizeof(known_lock);
    return (void *)replica->locks.data;
}

const sward_colleague *sward_replica_colleague(const sward_replica *replica, size_t index)
{
    size_t count;
    const known_colleague *all = colleagues_of(replica, &count);
    return index < count ? &all[index].shown : NULL;
}

const sward_lock *sward_replica_lock(const sward_replica *replica, size_t index)
{
    size_t count;
    const known_lock *all = locks_of(replica, &count);
    return index < count ? &all[index].shown : NULL;
}

static sward_status take_colleagues(sward_replica *replica, reader *in, sward_error *error)
{
    while (in->left > 0) {
        known_colleague next = {0};
        size_t count, at = 0;
        TRY(take_colleague(in, &next.told, error));
        known_colleague *all = colleagues_of(replica, &count);
        while (at < count && all[at].told.id != next.told.id)
            at++;
        if (at < count)
            all[at] = next;
        else if (count < MOST_COLLEAGUES)
            put_bytes(&replica->colleagues, &next, sizeof next);
    }
    return replica->colleagues.failed ? out_of_memory(error) : SWARD_OK;
}

static sward_status take_locks(sward_replica *replica, reader *in, sward_error *error)
{
    while (in->left > 0) {
        known_lock next = {0};
        TRY(take_lock(in, &next.told, error));
        put_bytes(&replica->locks, &next, sizeof next);
    }
    return replica->locks.failed ? out_of_memory(error) : SWARD_OK;
}

/* Whatever came of a message, the lists may have moved. */
static sward_status show_team(sward_replica *replica, sward_status status)
{
    size_t count;
    for (known_colleague *each = colleagues_of(replica, &count); count-- > 0; each++)
        each->shown = (sward_colleague){each->told.id, each->told.name, &each->told.presence};
    for (known_lock *each = locks_of(replica, &count); count-- > 0; each++) {
        const region *place = &each->told.region;
        each->shown = (sward_lock){each->told.id, each->told.author, place->x0,          place->z0,
                                   place->x1,     place->z1,         each->told.until_ms};
    }
    scene_announce(&replica->scene, &(sward_event){.type = SWARD_EVENT_TEAM});
    return status;
}

sward_status receive_colleagues(sward_replica *replica, const message *message, sward_error *error)
{
    reader in = reader_of(message->payload);
    const bool whole = take_u8(&in) != 0;
    if (whole)
        buffer_clear(&replica->colleagues);
    return whole || in.left > 0 ? show_team(replica, take_colleagues(replica, &in, error)) : SWARD_OK;
}

sward_status receive_locks(sward_replica *replica, const message *message, sward_error *error)
{
    reader in = reader_of(message->payload);
    buffer_clear(&replica->locks);
    return show_team(replica, take_locks(replica, &in, error));
}
