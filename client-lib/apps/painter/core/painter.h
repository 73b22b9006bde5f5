/* The painter's core: all that the page does with a level, a camera and a brush.
 *
 * The page calls the EXPORTED functions, which page/core.d.ts declares for it. They take numbers and text,
 * and give numbers or JSON that lasts until the next call. Places on the screen are CSS pixels from the top
 * left of the view. A failure is not returned but told in the news. */
#ifndef SWARD_PAINTER_PAINTER_H
#define SWARD_PAINTER_PAINTER_H

#include "apps/painter/core/camera.h"
#include "apps/painter/core/handles.h"
#include "apps/painter/core/still.h"
#include "apps/painter/core/tint.h"
#include "apps/painter/core/trail.h"
#include "sward/team.h"

#define EXPORTED __attribute__((used))

typedef enum grass_preview {
    PREVIEW_LIVE,
    PREVIEW_OFF,
    PREVIEW_BAKE
} grass_preview;

typedef struct hand {
    sward_brush brush; /* with a radius of 0 while another tool is in use */
    bool hovers, paints;
    double pointer[2];
    ground_hit under; /* of surface 0 if the pointer is over none */
    trail trail;      /* while it paints */
} hand;

typedef struct walkers {
    bool stomp, show_bounds; /* preferences */
    sward_stomps *stomps;    /* NULL until somebody walks */
    sward_stomp_source bodies[SWARD_MOST_STOMP_SOURCES];
    size_t count;
    double still_for_s;
} walkers;

typedef struct painter {
    sward_replica *replica;
    const sward_scene *scene;
    buffer news, reply, bytes;
    unsigned changes; /* a bit for each type of event since the last news */
    size_t outgoing_size;

    camera camera;
    bool framed;  /* it has been put over a terrain */
    bool seated;  /* it has come down on that, or the artist has moved it */
    bool arrived; /* the ground around it has come, or is coming in a busy level */
    sward_view view;
    hand hand;
    grip grip;
    walkers walkers;

    bool has_context;
    sward_renderer *renderer; /* NULL without one, and until there is something to draw */
    grass_preview preview;
    double beats_per_minute; /* 0 for no beat */
    bool shadows;
    bool stirred; /* the picture is out of date, though the scene is not */
    tint tint;
    still *bake, *sample;
} painter;

/* Since the last news. */
static inline bool painter_has_heard(const painter *painter, sward_event_type type)
{
    return painter->changes & 1U << type;
}

/* painter.c. Puts a failure in the news, and returns whether there was none. */
bool painter_check(painter *painter, sward_status status, const sward_error *error);

/* Empties `reply` for writing; and gives what was written. */
buffer *reply_begin(painter *painter);
const char *reply_end(painter *painter);

EXPORTED painter *painter_create(const char *artist);
EXPORTED const char *painter_news(painter *painter);
EXPORTED const char *painter_state(painter *painter);

/* Room for the bytes that the next painter_receive, painter_upload or painter_load_bake takes. */
EXPORTED void *painter_room(painter *painter, size_t size);
EXPORTED bool painter_receive(painter *painter);
EXPORTED const void *painter_take_outgoing(painter *painter);
EXPORTED size_t painter_outgoing_size(const painter *painter);
EXPORTED void painter_disconnected(painter *painter);

/* Each gives its batch number, or 0. */
EXPORTED double painter_request(painter *painter, const char *command, const char *arguments);
EXPORTED double painter_upload(painter *painter);

/* listing.c */
EXPORTED const char *painter_fields(painter *painter, sward_kind kind);
EXPORTED const char *painter_names(painter *painter, sward_kind kind);
EXPORTED const char *painter_settings(painter *painter, sward_kind kind, uint32_t id);
EXPORTED const char *painter_meshes(painter *painter, uint32_t sector);
EXPORTED const char *painter_team(painter *painter);
EXPORTED const char *painter_content(painter *painter, uint32_t surface);

/* steering.c */
void steering_settle(painter *painter);
EXPORTED void painter_come_down(painter *painter, uint32_t surface);
EXPORTED void painter_resize(painter *painter, double width, double height);
EXPORTED bool painter_set_mode(painter *painter, camera_mode mode);
EXPORTED void painter_steer(painter *painter, camera_gesture gesture, double x, double y);
EXPORTED void painter_travel(painter *painter, double ahead, double right, double up, double seconds);
EXPORTED void painter_frame(painter *painter, sward_kind kind, uint32_t id);
EXPORTED void painter_look_at(painter *painter, double x, double y, double z, double distance_m);
EXPORTED const char *painter_camera(painter *painter);

/* hand.c. The first finds the ground under the pointer again, and shows the artist to the others. */
void hand_update(painter *painter);
EXPORTED void painter_set_brush(painter *painter, sward_channel channel, sward_tool tool, float value,
                                float radius_m, float strength, float hardness, bool pressure_sizes,
                                bool pressure_strengthens);
EXPORTED void painter_hover(painter *painter, bool hovers, double x, double y);
EXPORTED bool painter_begin_stroke(painter *painter, bool one_surface);
EXPORTED void painter_extend_stroke(painter *painter, double x, double y, float pressure);
EXPORTED void painter_end_stroke(painter *painter);
EXPORTED const char *painter_under(painter *painter);

/* handles.c */
EXPORTED bool painter_grip(painter *painter, sward_kind kind, uint32_t id, uint32_t handle, double x,
                           double y);
EXPORTED const char *painter_drag(painter *painter, double x, double y);
EXPORTED void painter_let_go(painter *painter);

/* marks.c */
EXPORTED const char *painter_marks(painter *painter, bool volumes, sward_kind kind, uint32_t selected);
EXPORTED const char *painter_region_mark(painter *painter, double x0, double z0, double x1, double z1);

/* walkers.c. The first returns whether stomps change the picture. */
bool walkers_gather(painter *painter);
sward_status walkers_stomp(painter *painter, double elapsed_s, sward_error *error);
EXPORTED void painter_set_stomping(painter *painter, bool stomp, bool show_bounds);
EXPORTED const char *painter_stomp_counters(painter *painter);

/* drawing.c */
EXPORTED void painter_gain_context(painter *painter, bool shadows);
EXPORTED void painter_lose_context(painter *painter);
EXPORTED void painter_set_looks(painter *painter, grass_preview preview, int tinted_channel,
                                double beats_per_minute);
EXPORTED bool painter_load_bake(painter *painter);

/* Asks for what the camera sees; and returns whether there is anything new to draw. */
EXPORTED void painter_subscribe(painter *painter, double detail);
EXPORTED bool painter_prepare(painter *painter);

/* Whether the middle of any chunk that has come is in the picture. The nearest lie under the eye. */
EXPORTED bool painter_sees_grass(const painter *painter);

/* Gives how many blades it drew, or -1. */
EXPORTED double painter_draw(painter *painter, int width, int height, double detail, double time_s,
                             double elapsed_s);

/* Each gives a square of RGBA, top row first; or NULL. A thumbnail overwrites the view's picture. */
EXPORTED const void *painter_chart(painter *painter, uint32_t surface, sward_channel channel, int side);
EXPORTED const void *painter_atlas(painter *painter, uint32_t sector, int channel, int32_t x, int32_t z,
                                   int32_t texels, int side);
EXPORTED const void *painter_thumbnail(painter *painter, sward_kind kind, uint32_t id, int side);

#endif
