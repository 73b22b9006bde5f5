/* The replica: its bytes, its requests, and the news of its events. */
#include "apps/painter/core/painter.h"

#include "apps/painter/core/json.h"

#include <stdlib.h>
#include <string.h>

buffer *reply_begin(painter *painter)
{
    buffer_clear(&painter->reply);
    return &painter->reply;
}

const char *reply_end(painter *painter)
{
    put_u8(&painter->reply, 0);
    return painter->reply.failed ? "null" : (const char *)painter->reply.data;
}

static void tell_failure(painter *painter, const char *type, uint64_t batch, const sward_error *error)
{
    buffer *out = &painter->news;
    put_json_comma(out);
    put_format(out, "{\"type\":\"%s\",\"batch\":%.0f,\"code\":\"%s\",\"message\":", type, (double)batch,
               sward_status_name(error->status));
    put_json_string(out, error->message);
    put_u8(out, '}');
}

static void tell_reply(painter *painter, const sward_event *event)
{
    buffer *out = &painter->news;
    put_json_comma(out);
    put_format(out, "{\"type\":\"reply\",\"batch\":%.0f,\"reply\":", (double)event->batch);
    put_bytes(out, event->reply, strlen(event->reply));
    put_u8(out, '}');
}

bool painter_check(painter *painter, sward_status status, const sward_error *error)
{
    if (status != SWARD_OK)
        tell_failure(painter, "refused", 0, error);
    return status == SWARD_OK;
}

static void on_event(void *user, const sward_scene *scene, const sward_event *event)
{
    (void)scene;
    painter *painter = user;
    if (painter->renderer)
        sward_renderer_note(painter->renderer, event);
    tint_note(&painter->tint, event);
    painter->changes |= event->type < 32 ? 1U << event->type : 0;
    if (event->type == SWARD_EVENT_REPLY)
        tell_reply(painter, event);
    if (event->type == SWARD_EVENT_REFUSED)
        tell_failure(painter, "refused", event->batch, event->error);
}

painter *painter_create(const char *artist)
{
    painter *made = calloc(1, sizeof *made);
    sward_replica_options options = sward_replica_defaults();
    options.artist = artist;
    options.on_event = on_event;
    options.user = made;
    options.predict = options.pulse = true;
    if (!made || sward_replica_create(&options, &made->replica, NULL) != SWARD_OK) {
        free(made);
        return NULL;
    }
    made->scene = sward_replica_scene(made->replica);
    made->camera = camera_defaults();
    made->tint.channel = NO_TINT;
    hand_update(made);
    return made;
}

const char *painter_news(painter *painter)
{
    static const struct {
        sward_event_type type;
        const char *name;
    } changes[] = {{SWARD_EVENT_ONLINE, "online"}, {SWARD_EVENT_SETTINGS, "settings"},
                   {SWARD_EVENT_TEXELS, "texels"}, {SWARD_EVENT_MESH, "meshes"},
                   {SWARD_EVENT_TEAM, "team"},     {SWARD_EVENT_SYNCED, "synced"}};
    buffer *out = reply_begin(painter);
    put_u8(out, '[');
    put_bytes(out, painter->news.data, painter->news.size);
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        if (painter_has_heard(painter, changes[i].type)) {
            put_json_comma(out);
            put_format(out, "{\"type\":\"%s\"}", changes[i].name);
        }
    }
    put_u8(out, ']');
    buffer_clear(&painter->news);
    painter->changes = 0;
    return reply_end(painter);
}

static sward_replica_state state_of(const painter *painter)
{
    sward_replica_state state = {.size = sizeof state};
    sward_replica_get_state(painter->replica, &state);
    return state;
}

const char *painter_state(painter *painter)
{
    const sward_replica_state state = state_of(painter);
    put_format(reply_begin(painter), "{\"online\":%s,\"synced\":%s,\"unsaved\":%.0f,\"role\":%d}",
               json_switch(state.online), json_switch(state.synced), (double)state.unsaved_edits,
               (int)state.role);
    return reply_end(painter);
}

void *painter_room(painter *painter, size_t size)
{
    buffer_clear(&painter->bytes);
    return buffer_extend(&painter->bytes, size);
}

bool painter_receive(painter *painter)
{
    sward_error error;
    if (sward_replica_receive(painter->replica, painter->bytes.data, painter->bytes.size, &error) !=
        SWARD_OK) {
        tell_failure(painter, "dismissed", 0, &error);
        return false;
    }
    steering_settle(painter);
    return true;
}

const void *painter_take_outgoing(painter *painter)
{
    return sward_replica_take_outgoing(painter->replica, &painter->outgoing_size);
}

size_t painter_outgoing_size(const painter *painter)
{
    return painter->outgoing_size;
}

void painter_disconnected(painter *painter)
{
    const sward_error cause = {SWARD_NETWORK, "the connection was lost"};
    sward_error error;
    painter_check(painter, sward_replica_disconnected(painter->replica, &cause, &error), &error);
}

static double batch_of(painter *painter, sward_status status, const sward_error *error)
{
    return painter_check(painter, status, error) ? (double)state_of(painter).last_batch : 0;
}

double painter_request(painter *painter, const char *command, const char *arguments)
{
    sward_error error;
    return batch_of(painter, sward_replica_request(painter->replica, command, arguments, &error), &error);
}

double painter_upload(painter *painter)
{
    sward_error error;
    const sward_status status =
        sward_replica_upload(painter->replica, painter->bytes.data, painter->bytes.size, &error);
    buffer_free(&painter->bytes);
    return batch_of(painter, status, &error);
}
