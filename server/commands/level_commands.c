#include "commands/level_commands.h"

#define HEIGHTS "surface", "settings", "files", "raw-size", "raw-type", "byte-order", "nodata", "flip-rows"
#define TEXTURES "barren-texture", "enriched-texture"

/* clang-format off */
const command level_commands[] = {
    {"level.list",      level_list,      ROLE_VIEWER,  false, ENTITY_WORLD,   TAKES_NOTHING},
    {"level.create",    level_create,    ROLE_PAINTER, false, ENTITY_WORLD,   TAKES("settings")},
    {"level.import",    level_import,    ROLE_PAINTER, false, ENTITY_WORLD,   TAKES("tiles", "description", "replace")},
    {"level.show",      level_show,      ROLE_VIEWER,  true,  ENTITY_WORLD,   TAKES_NOTHING},
    {"level.delete",    level_delete,    ROLE_ADMIN,   false, ENTITY_WORLD,   TAKES_NOTHING},
    {"set",             level_set,       ROLE_PAINTER, true,  ENTITY_WORLD,   TAKES("surface", "settings", "continues")},
    {"terrain.add",     terrain_add,     ROLE_PAINTER, true,  ENTITY_SURFACE, TAKES(HEIGHTS, "samples")},
    {"terrain.heights", terrain_heights, ROLE_PAINTER, true,  ENTITY_SURFACE, TAKES(HEIGHTS)},
    {"terrain.remove",  terrain_remove,  ROLE_PAINTER, true,  ENTITY_SURFACE, TAKES("surface")},
    {"sector.add",      mesh_add,        ROLE_PAINTER, true,  ENTITY_SURFACE, TAKES("surface", "settings", "meshes", "name", "mesh-settings")},
    {"sector.remove",   sector_remove,   ROLE_PAINTER, true,  ENTITY_SURFACE, TAKES("surface")},
    {"mesh.list",       mesh_list,       ROLE_VIEWER,  true,  ENTITY_MESH,    TAKES("surface")},
    {"mesh.add",        mesh_add,        ROLE_PAINTER, true,  ENTITY_MESH,    TAKES("surface", "meshes", "name", "settings")},
    {"mesh.set",        mesh_set,        ROLE_PAINTER, true,  ENTITY_MESH,    TAKES("name", "surface", "settings", TEXTURES, "continues")},
    {"mesh.replace",    mesh_replace,    ROLE_PAINTER, true,  ENTITY_MESH,    TAKES("name", "surface", "settings", "files")},
    {"mesh.copy",       mesh_copy,       ROLE_PAINTER, true,  ENTITY_MESH,    TAKES("from", "name", "surface", "settings")},
    {"mesh.remove",     mesh_remove,     ROLE_PAINTER, true,  ENTITY_MESH,    TAKES("name", "surface")},
    {"map.import",      map_import,      ROLE_PAINTER, true,  ENTITY_SURFACE, TAKES("surface", "files", "layer", "channel", "from",
                                                                                    "invert", "linked", "living", "dead", "flip-rows")},
    {"map.resize",      map_resize,      ROLE_PAINTER, true,  ENTITY_SURFACE, TAKES("surface", "layer", "size")},
    {"map.copy",        map_copy,        ROLE_PAINTER, true,  ENTITY_SURFACE, TAKES("surface", "to")},
    {"map.remove",      map_remove,      ROLE_PAINTER, true,  ENTITY_SURFACE, TAKES("surface", "layer")},
    {"species.list",    entity_list,     ROLE_VIEWER,  true,  ENTITY_SPECIES, TAKES_NOTHING},
    {"species.add",     entity_add,      ROLE_PAINTER, true,  ENTITY_SPECIES, TAKES("name", "settings", "mesh", "texture")},
    {"species.set",     entity_set,      ROLE_PAINTER, true,  ENTITY_SPECIES, TAKES("name", "settings", "mesh", "texture", "continues")},
    {"species.remove",  entity_remove,   ROLE_PAINTER, true,  ENTITY_SPECIES, TAKES("name")},
    {"preset.list",     entity_list,     ROLE_VIEWER,  true,  ENTITY_PRESET,  TAKES_NOTHING},
    {"preset.add",      entity_add,      ROLE_PAINTER, true,  ENTITY_PRESET,  TAKES("name", "settings")},
    {"preset.set",      entity_set,      ROLE_PAINTER, true,  ENTITY_PRESET,  TAKES("name", "settings", "continues")},
    {"preset.remove",   entity_remove,   ROLE_PAINTER, true,  ENTITY_PRESET,  TAKES("name")},
    {"volume.list",     entity_list,     ROLE_VIEWER,  true,  ENTITY_VOLUME,  TAKES_NOTHING},
    {"volume.add",      entity_add,      ROLE_PAINTER, true,  ENTITY_VOLUME,  TAKES("name", "settings")},
    {"volume.set",      entity_set,      ROLE_PAINTER, true,  ENTITY_VOLUME,  TAKES("name", "settings", "continues")},
    {"volume.remove",   entity_remove,   ROLE_PAINTER, true,  ENTITY_VOLUME,  TAKES("name")},
    {"volume.copy",     volume_copy,     ROLE_PAINTER, true,  ENTITY_VOLUME,  TAKES("from", "name", "settings")},
    {"volume.import",   volume_import,   ROLE_PAINTER, true,  ENTITY_VOLUME,  TAKES("volumes")},
    {0},
};
/* clang-format on */
