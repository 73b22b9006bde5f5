/* libsward: a live copy of a level's grass, and a brush to paint it with.
 *
 *     static void on_event(void *user, const sward_scene *scene, const sward_event *event)
 *     {
 *         if (event->type != SWARD_EVENT_BLADES)
 *             return;
 *         sward_gpu_blade *run =
 *             my_resize_run(user, event->surface, event->chunk, event->species, event->total);
 *         sward_scene_read_blades(scene, event->surface, event->chunk, event->species, event->first,
 *                                 event->count, run + event->first, NULL);
 *     }
 *
 *     sward_error error;
 *     sward_replica *replica;
 *     sward_replica_options options = sward_replica_defaults();
 *     options.artist = "ana";
 *     options.on_event = on_event;
 *     if (sward_replica_create(&options, &replica, &error) != SWARD_OK)
 *         return complain(error.message);
 *
 *     sward_link *link;
 *     sward_link_options where = sward_link_defaults();
 *     where.level = "demo";
 *     if (sward_link_open(replica, &where, &link, &error) != SWARD_OK)
 *         return complain(error.message);
 *
 *     sward_view view = sward_view_around(128, 128, 64);
 *     sward_replica_subscribe(replica, &view, &error);
 *
 *     sward_brush brush = sward_brush_defaults();
 *     brush.value = 0;
 *     sward_point path[] = {{.x = 100, .z = 128}, {.x = 150, .z = 128}};
 *     sward_replica_paint(replica, SWARD_EVERY_TERRAIN, &brush, path, 2, &error);
 *
 *     while (sward_link_poll(link, 0, &error) == SWARD_OK && my_draw_frame())
 *         continue;
 *
 *     sward_link_close(link);
 *     sward_replica_destroy(replica);
 *
 * Once it is installed; or from the top of a checkout that has been built:
 *
 *     cc mine.c $(pkg-config --cflags --libs sward)
 *     cc mine.c -Iclient-lib/include -Iprotocol/include -Lbuild/lib -Wl,-rpath,"$PWD/build/lib" -lsward
 *
 * A replica, its scene and its link belong to one thread at a time. Separate replicas share nothing.
 *
 * Structs that begin with `size` may gain members at their end. Start each from its defaults function. */
#ifndef SWARD_SWARD_H
#define SWARD_SWARD_H

#include "sward/instances.h"
#include "sward/link.h"
#include "sward/looks.h"
#include "sward/replica.h"
#include "sward/runtime.h"
#include "sward/scene.h"
#include "sward/sector.h"
#include "sward/team.h"

#endif
