/* The volumes that shade one run of blades or one patch of ground. */
#ifndef SWARD_RENDER_VOLUMES_H
#define SWARD_RENDER_VOLUMES_H

#include "render/programs.h"

/* Zeroed is none. */
typedef struct volume_list {
    size_t count;
    struct packed_volume *volumes;
} volume_list;

/* Replaces the list with the volumes that meet `local`, a box on the surface whose origin is `origin`. */
sward_status volume_list_gather(volume_list *list, const sward_scene *scene, const double origin[3],
                                const box *local, sward_error *error);
void volume_list_free(volume_list *list);

/* drawing_use, in a variant that reads the list if there is anything in it. */
sward_status drawing_use_with(drawing *drawing, subject subject, unsigned features, const volume_list *list,
                              sward_error *error);

#endif
