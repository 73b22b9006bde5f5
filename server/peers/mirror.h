/* A mirror: the daemon's knowledge of which settings and tiles one client has.
 *
 * Nothing is queued for the client. When its socket has room, the mirror is compared with the level as it is
 * then, and the difference within the view is sent. */
#ifndef SWARD_PEERS_MIRROR_H
#define SWARD_PEERS_MIRROR_H

#include "edit/marks.h"
#include "model/level.h"
#include "peers/shipments.h"
#include "wire/holdings.h"
#include "wire/message.h"

typedef struct mirror {
    level *described;  /* the client has the entities and layer shapes of this */
    catalog *surfaces; /* only their channels are used: the tiles that the client has */
    shipments shipments;
    bounds area;    /* where it wants samples */
    bounds derived; /* where it places chunks itself, and so wants all that they read */
    bool wants_samples, derives;
    bool complete;       /* it has every tile of `described` within the area */
    tile_pool strangers; /* for tiles that the client has and the level has not */
} mirror;

sward_status mirror_init(mirror *mirror, tile_pool *pool, sward_error *error);
void mirror_free(mirror *mirror);

void mirror_look(mirror *mirror, const view *view);

/* claims.c: notes an entity, a layer or pages that a client still holds. Call it only before the first
 * update. */
sward_status mirror_claim(mirror *mirror, const level *current, holding *held, sward_error *error);

static inline bool mirror_is_current(const mirror *mirror, const level *current)
{
    return mirror->complete && mirror->described == current;
}

/* Keeps a mirror current across an edit that brings its client nothing. False if there may be something to
 * send. */
bool mirror_pass_over(mirror *mirror, const level *before, level *after, const marks *touched);

/* Appends steps that take the client toward `current`, with about `budget` bytes of samples at most, and
 * counts them as sent. SWARD_NOT_READY means that some tiles are wanted; the steps that were appended still
 * count. */
sward_status mirror_update(mirror *mirror, level *current, size_t budget, buffer *edit, sward_error *error);

#endif
