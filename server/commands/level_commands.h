/* The commands that make and change a level, by file. Private to commands/. */
#ifndef SWARD_COMMANDS_LEVEL_COMMANDS_H
#define SWARD_COMMANDS_LEVEL_COMMANDS_H

#include "commands/call.h"

call_step level_list, level_create, level_show, level_delete, level_set, level_import;
call_step terrain_add, terrain_heights, terrain_remove;
call_step mesh_add, mesh_list, mesh_remove, sector_remove;
call_step mesh_set, mesh_replace, mesh_copy;
call_step map_import, map_resize, map_copy, map_remove;
call_step entity_list, entity_add, entity_set, entity_remove, volume_copy, volume_import;

/* levels.c: makes `call->level_name` the call's level: a new one, or with `replace` one that is there. */
sward_status call_enter_level(call *call, bool replace, sward_error *error);

#endif
