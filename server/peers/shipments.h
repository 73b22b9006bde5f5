/* Which pages of a level's meshes one client has. They go by content, so a mesh that is placed a hundred
 * times is sent once. A client keeps pages for as long as any of its meshes names them. */
#ifndef SWARD_PEERS_SHIPMENTS_H
#define SWARD_PEERS_SHIPMENTS_H

#include "model/level.h"

/* Zeroed is none. */
typedef struct shipments {
    table by_list;
} shipments;

void shipments_free(shipments *shipments);

/* Notes that the client has every page of a list. */
sward_status shipments_claim(shipments *shipments, hash128 list, sward_error *error);

/* Forgets the lists that the client drops on becoming `level`. */
void shipments_follow(shipments *shipments, const level *level);

/* Appends the pages of a mesh that the client lacks, and takes their size off `*budget` until that is used
 * up. SWARD_NOT_READY means that the next ones are wanted. */
sward_status shipments_send(shipments *shipments, const mesh *mesh, size_t *budget, buffer *edit,
                            sward_error *error);

#endif
