#include "commands/pending.h"

#include "commands/call.h"

bool commands_pending_for(const swardd *swardd, hash128 client)
{
    list_for_each (link, &swardd->calls)
        if (hash_equal(CONTAINER_OF(link, call, link)->provenance.client, client))
            return true;
    return false;
}
