/* The pointer on the ground, and the strokes that it makes. */
#include "apps/painter/core/json.h"
#include "apps/painter/core/painter.h"
#include "apps/viewer/props.h"

static void show_artist(painter *painter)
{
    const hand *hand = &painter->hand;
    sward_presence presence = sward_presence_defaults();
    if (hand->under.surface && hand->brush.radius_m > 0) {
        vector_store(hand->under.at, presence.brush_at);
        presence.brush_radius_m = hand->brush.radius_m;
        presence.channel = hand->brush.channel;
        presence.painting = hand->paints;
    }
    if (painter->camera.mode == CAMERA_WALK) {
        vector_store(along(painter->camera.pivot, UPWARD, -HEAD_HEIGHT_M), presence.body_at);
        presence.body_radius_m = BODY_RADIUS_M;
        presence.body_height_m = BODY_HEIGHT_M;
    }
    sward_replica_show(painter->replica, &presence, NULL);
}

void hand_update(painter *painter)
{
    hand *hand = &painter->hand;
    const ray ray = camera_ray(&painter->camera, hand->pointer[0], hand->pointer[1]);
    const ground_hit was = hand->under;
    hand->under = hand->hovers ? ray_meets_ground(ray, painter->scene) : (ground_hit){0};
    if (!hand->under.surface && hand->paints && hand->trail.last.lands)
        hand->under = (ground_hit){was.surface, .at = hand->trail.last.at};
    show_artist(painter);
}

void painter_set_brush(painter *painter, sward_channel channel, sward_tool tool, float value, float radius_m,
                       float strength, float hardness, bool pressure_sizes, bool pressure_strengthens)
{
    painter->hand.brush = (sward_brush){.size = sizeof(sward_brush),
                                        .channel = channel,
                                        .tool = tool,
                                        .value = value,
                                        .radius_m = radius_m,
                                        .strength = strength,
                                        .hardness = hardness,
                                        .pressure_scales_radius = pressure_sizes,
                                        .pressure_scales_strength = pressure_strengthens};
    show_artist(painter);
}

void painter_hover(painter *painter, bool hovers, double x, double y)
{
    painter->hand.hovers = hovers;
    painter->hand.pointer[0] = x;
    painter->hand.pointer[1] = y;
    hand_update(painter);
}

bool painter_begin_stroke(painter *painter, bool one_surface)
{
    hand *hand = &painter->hand;
    sward_error error;
    painter->seated = painter->framed;
    if (!hand->under.surface || hand->paints)
        return hand->paints;
    hand->trail = trail_begin(painter->replica, &painter->camera, hand->brush.radius_m,
                              one_surface ? hand->under.surface : 0);
    hand->paints = painter_check(
        painter, sward_replica_begin_stroke(painter->replica, SWARD_EVERY_TERRAIN, &hand->brush, &error),
        &error);
    return hand->paints;
}

void painter_extend_stroke(painter *painter, double x, double y, float pressure)
{
    sward_error error;
    if (painter->hand.paints)
        painter_check(painter, trail_extend(&painter->hand.trail, x, y, pressure, &error), &error);
    painter_hover(painter, true, x, y);
}

void painter_end_stroke(painter *painter)
{
    sward_error error;
    if (painter->hand.paints)
        painter_check(painter, sward_replica_end_stroke(painter->replica, &error), &error);
    painter->hand.paints = false;
    hand_update(painter);
}

/* Whether nothing grows at a place on a mesh, because the mask is empty there. */
static bool is_barren(const sward_scene *scene, const ground_hit *hit)
{
    const int32_t x = (int32_t)hit->texel[0], z = (int32_t)hit->texel[1];
    uint8_t mask = 0;
    sward_scene_read_texels(scene, hit->surface, SWARD_CHANNEL_DENSITY, (sward_rect){x, z, x + 1, z + 1},
                            &mask, NULL);
    return mask == 0;
}

const char *painter_under(painter *painter)
{
    const ground_hit hit = painter->hand.under;
    if (!hit.surface)
        return "null";
    const mesh *mesh = mesh_of(painter->scene, hit.mesh);
    put_format(reply_begin(painter),
               "{\"surface\":%u,\"mesh\":%u,\"at\":[%.3f,%.3f,%.3f],\"preset\":%u,\"paintable\":%s,"
               "\"barren\":%s,\"behind\":%s,\"texel\":[%.1f,%.1f]}",
               hit.surface, hit.mesh, hit.at.x, hit.at.y, hit.at.z, hit.preset,
               json_switch(!mesh || mesh->paintable), json_switch(mesh && is_barren(painter->scene, &hit)),
               json_switch(hit.from_behind), hit.texel[0], hit.texel[1]);
    return reply_end(painter);
}
