/* A replica: one client's live copy of a level, and its way to edit it.
 *
 * It knows no sockets. Bytes go in and out through a transport: sward/link.h, or one of your own over the
 * last three functions here. No call waits for the daemon; edits are queued, and events tell what became of
 * them. It keeps each edit until that is durable, so none is lost with a connection, and none is applied
 * twice. */
#ifndef SWARD_REPLICA_H
#define SWARD_REPLICA_H

#include "sward/presence.h"
#include "sward/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sward_replica sward_replica;

typedef struct sward_replica_options {
    uint32_t size;                  /* of this struct */
    const char *artist;             /* who the edits are by; copied */
    sward_event_function *on_event; /* may be NULL */
    void *user;

    /* Own strokes show in the scene's maps at once, with SWARD_EVENT_TEXELS from within the calls that paint,
     * so that colour never waits for the line. Blades follow from the daemon. A stroke that is refused goes
     * again. */
    bool predict;

    /* The daemon sends something every second, so that a transport which cannot ping, such as a browser's,
     * can tell a dead line from a quiet one. */
    bool pulse;
} sward_replica_options;

SWARD_API sward_replica_options sward_replica_defaults(void);
SWARD_API sward_status sward_replica_create(const sward_replica_options *options, sward_replica **replica,
                                            sward_error *error);

/* Close its link first. Accepts NULL. */
SWARD_API void sward_replica_destroy(sward_replica *replica);

/* The same for the replica's life. */
SWARD_API const sward_scene *sward_replica_scene(const sward_replica *replica);

typedef struct sward_replica_state {
    uint32_t size;          /* set this to the size of the struct */
    bool synced;            /* see SWARD_EVENT_SYNCED */
    uint64_t last_batch;    /* the number of the last own edit or request; they count from 1 */
    uint64_t unsaved_edits; /* edits and requests that are neither done nor refused */
    uint64_t bytes_received;
    uint64_t unsaved_bytes;
    bool online;     /* see SWARD_EVENT_ONLINE */
    sward_role role; /* once it has been online */
} sward_replica_state;

SWARD_API void sward_replica_get_state(const sward_replica *replica, sward_replica_state *state);

/* --- Looking --- */

/* A radius may be INFINITY, and a negative one asks for nothing. Settings always arrive. */
typedef struct sward_view {
    uint32_t size;          /* of this struct */
    double x, z;            /* in the world */
    double blades_radius_m; /* chunks within this, nearest first; at most 131,072 of them */
    double ground_radius_m; /* heights and maps within this */

    /* Chunks within this come whole. A quarter of each comes out to three times as far, a sixteenth to nine
     * times, and 1/64 beyond. sward_render_whole_radius says what the renderer needs. */
    double whole_radius_m;

    /* For a thin line: take only maps and hashes, and place the blades here. Each chunk is checked against
     * the daemon's hash. Placing a chunk of 16,000 blades takes about 0.3 ms of the thread that receives. */
    bool derive;
} sward_view;

/* With every chunk whole. */
SWARD_API sward_view sward_view_around(double x, double z, double radius_m);

/* Replaces the view. A new replica looks at nothing. Call it as the camera moves: only the last is sent, and
 * chunks stream in and out around it. */
SWARD_API sward_status sward_replica_subscribe(sward_replica *replica, const sward_view *view,
                                               sward_error *error);

/* --- Painting ---
 *
 * Each of these fails with SWARD_NOT_READY, and does nothing, while 256 MB of edits are unsaved.
 */

/* In place of a surface's id: every terrain under the stroke. */
#define SWARD_EVERY_TERRAIN 0

/* A replica draws one stroke at a time. Add points as the pen gives them; how they are split between calls
 * makes no difference to the result. */
SWARD_API sward_status sward_replica_begin_stroke(sward_replica *replica, uint32_t surface,
                                                  const sward_brush *brush, sward_error *error);
SWARD_API sward_status sward_replica_add_points(sward_replica *replica, const sward_point *points,
                                                size_t count, sward_error *error);
SWARD_API sward_status sward_replica_end_stroke(sward_replica *replica, sward_error *error);

/* Lifts the pen of the open stroke: its next point is not joined to its last, and it goes on over `surface`.
 * It stays one stroke and one undo, across a gap, or from a terrain onto a sector. */
SWARD_API sward_status sward_replica_lift_stroke(sward_replica *replica, uint32_t surface,
                                                 sward_error *error);

/* A whole stroke in one call. One point is a dab. */
SWARD_API sward_status sward_replica_paint(sward_replica *replica, uint32_t surface, const sward_brush *brush,
                                           const sward_point *points, size_t count, sward_error *error);

/* Replaces a rectangle of a control channel, the preset map or the heights, for tools with brushes of their
 * own. `samples` go row by row, in the type that sward_scene_grid gives. Every megabyte is a separate edit.
 */
SWARD_API sward_status sward_replica_write_texels(sward_replica *replica, uint32_t surface,
                                                  sward_channel channel, sward_rect texels,
                                                  const void *samples, sward_error *error);

/* --- Everything else ---
 *
 * Terrains, settings, maps, species, presets and volumes are changed by the commands of docs/http.md, which
 * apply in order with the replica's strokes. Each takes the next batch number, and ends in SWARD_EVENT_REPLY
 * or SWARD_EVENT_REFUSED. To drag a volume, send its position whenever the last has been answered:
 *
 *     const char *moved = "{\"name\": \"yard\", \"settings\": {\"at\": [4, 0, 9]}}";
 *     sward_replica_request(replica, "volume.set", moved, &error);
 */
SWARD_API sward_status sward_replica_request(sward_replica *replica, const char *command,
                                             const char *arguments, sward_error *error);

/* Copies the bytes of a file for a command to import. The reply is {"upload": ID}. Several uploads may be
 * answered in any order. */
SWARD_API sward_status sward_replica_upload(sward_replica *replica, const void *bytes, size_t size,
                                            sward_error *error);

/* --- For transports ---
 *
 * Open a websocket to /v1/levels/LEVEL/live, and carry whole binary messages both ways. */

/* The next message to send, or NULL. It lasts until the next call on the replica. */
SWARD_API const void *sward_replica_take_outgoing(sward_replica *replica, size_t *size);

/* Applies a message from the daemon, calling `on_event` as it goes. After a failure, close the connection.
 * Otherwise send what is outgoing soon: the daemon holds patches back until it hears how far the replica has
 * got. */
SWARD_API sward_status sward_replica_receive(sward_replica *replica, const void *bytes, size_t size,
                                             sward_error *error);

/* The connection has ended, for `cause`. What is taken from now on opens a new one: it says what the scene
 * holds, so that only the rest is sent, and brings again the edits that are not known to be durable. Do not
 * call it from `on_event`. */
SWARD_API sward_status sward_replica_disconnected(sward_replica *replica, const sward_error *cause,
                                                  sward_error *error);

#ifdef __cplusplus
}
#endif

#endif
