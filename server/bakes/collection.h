/* Collection: removing the bakes that need not be kept, and then the pieces that nothing refers to.
 *
 * A bake is kept for certain while it is tagged, pinned, leased, or its level's latest. The others go, oldest
 * first, when there are too many of them or their room is wanted. */
#ifndef SWARD_BAKES_COLLECTION_H
#define SWARD_BAKES_COLLECTION_H

#include "bakes/vault.h"

/* For each level. */
#define KEPT_FOLLOWED_BAKES 3
#define KEPT_ASKED_BAKES 100

/* Collects if that is needed for `bytes` more to fit the budget and the disk. If they cannot fit, it says so
 * and removes nothing. */
sward_status collection_make_room(vault *vault, uint64_t bytes, sward_error *error);

/* These delete bakes within the open transaction, and leave their pieces to the next collection. */
sward_status collection_drop_surplus(vault *vault, int64_t level, sward_error *error);
sward_status collection_drop_level(vault *vault, int64_t level, sward_error *error);

/* Whether enough has been written and dropped to pay for collection_run, which reads the whole index. */
bool collection_is_due(const vault *vault);

/* It does nothing while another process is reading the vault. */
sward_status collection_run(vault *vault, sward_error *error);

#endif
