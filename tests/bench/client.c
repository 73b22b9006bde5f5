#include "bench/client.h"

#include "placement/chunk.h"
#include "scenes/scenes.h"

#include <stdlib.h>

static void on_event(void *user, const sward_scene *scene, const sward_event *event)
{
    client *client = user;
    if (event->type == SWARD_EVENT_BLADES)
        sward_scene_read_blades(scene, event->surface, event->chunk, event->species, event->first,
                                event->count, client->records + event->first, NULL);
    if (event->type == SWARD_EVENT_CHUNK)
        client->patch_bytes += event->bytes;
    if (event->type == SWARD_EVENT_APPLIED)
        client->applied = event->sequence;
    if (event->type == SWARD_EVENT_SYNCED)
        client->synced = event->sequence;
    if (event->type == SWARD_EVENT_REFUSED)
        bench_fail("an edit was refused: %s", event->error->message);
    if (client->on_event)
        client->on_event(client, event);
}

void client_link(client *client, const rig *rig)
{
    sward_error error;
    sward_link_options where = sward_link_defaults();
    where.server = rig->url;
    where.level = "bench";
    where.patience_s = 0;
    must(sward_link_open(client->replica, &where, &client->link, &error), &error);
}

void client_connect(client *client, const rig *rig, const char *artist)
{
    sward_error error;
    *client = (struct client){.records = malloc(CHUNK_MAX_CANDIDATES * sizeof(sward_gpu_blade))};
    sward_replica_options options = sward_replica_defaults();
    options.artist = artist;
    options.on_event = on_event;
    options.user = client;
    must(sward_replica_create(&options, &client->replica, &error), &error);
    client_link(client, rig);
}

void client_close(client *client)
{
    sward_link_close(client->link);
    sward_replica_destroy(client->replica);
    free(client->records);
}

sward_replica_state client_state(const client *client)
{
    sward_replica_state state = {.size = sizeof state};
    sward_replica_get_state(client->replica, &state);
    return state;
}

void client_settle(client *client)
{
    sward_error error;
    while (!client_state(client).synced || client_state(client).unsaved_edits > 0)
        must(sward_link_poll(client->link, 1000, &error), &error);
}
