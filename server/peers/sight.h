/* Which chunks a view takes in. */
#ifndef SWARD_PEERS_SIGHT_H
#define SWARD_PEERS_SIGHT_H

#include "bakery/feed.h"
#include "wire/message.h"

#define VIEW_MAX_CHUNKS 131072

/* Appends to `chunks` the wanted_chunk of every chunk that comes within the view's radius for blades, nearest
 * first. Refuses a view of more than VIEW_MAX_CHUNKS. */
sward_status chunks_in_sight(const level *level, const view *view, buffer *chunks, sward_error *error);

#endif
