/* Recalling which of a client's batches were applied, so that none is applied twice. Whatever another
 * connection of it had under way is first left to end, one way or the other. */
#ifndef SWARD_PEERS_RECALL_H
#define SWARD_PEERS_RECALL_H

#include "level/live_level.h"

typedef struct recall recall;
struct swardd;

/* `finished` is called once, later, with an error or NULL. NULL if memory ran out. */
recall *recall_start(struct swardd *swardd, live_level *live, hash128 client, uint64_t first_batch,
                     void (*finished)(void *context, const sward_error *error), void *context);

/* At any time; `finished` is not called afterwards. Accepts NULL. */
void recall_free(recall *recall);

/* Once it has finished. Ask for rising batches. */
bool recall_was_applied(recall *recall, uint64_t batch);

#endif
