/* The commands of `sward` that edit and show levels, with their flags and help. */
#include "apps/cli/cli.h"

/* clang-format off */
#define HEIGHTS_FLAGS \
    {"height-range", "LOW,HIGH", "metres at the two ends of the samples' span", 0}, \
    {"raw-size", "W,H", "samples in a RAW file", 0}, \
    {"raw-type", "u8|u16|f32", "what a RAW file's samples are", 0}, \
    {"byte-order", "little|big", "of a RAW file", 0}, \
    {"nodata", "V", "the sample that means a hole", 0}, \
    {"flip-rows", NULL, "the file's last row is z = 0", 0}
#define LAYER_FLAG {"layer", "LAYER", "control, presets or ground; control by default", 0}

static const flag create_flags[] = {{"left-handed", NULL, "for Unity: keep its numbers, and view the level mirrored", 0}, {0}};
static const flag replace_flags[] = {{"replace", NULL, "replace the level if it exists", 0}, {0}};
static const flag copy_flags[] = {
    {"at", "SNAPSHOT|BAKE", "as the level was then; a bake goes by its id or tag", 0},
    {"replace", NULL, "replace the new level if it exists", 0},
    {0},
};
static const flag overwrite_flags[] = {{"replace", NULL, "even if the folder seems to hold another level", 0}, {0}};
static const flag heights_flags[] = {HEIGHTS_FLAGS, {0}};
static const flag terrain_flags[] = {
    {"heights", "FILE", "PNG, TIFF, OpenEXR, TGA, RAW, HGT or ASCII grid", 0},
    {"flat", NULL, "no heights", 0},
    {"samples", "W,H", "heights of a flat terrain, for a sculpting tool to write to; 2,2 by default", 0},
    {"size", "X,Z", "metres", 0},
    {"origin", "X,Y,Z", "where its corner is in the world", 0},
    {"rotate", "X,Y,Z", "refused, with the reason: a terrain lies along the world's axes", 0},
    {"map-size", "W,H", "texels of the map that the first stroke makes", 0},
    HEIGHTS_FLAGS,
    {0},
};
static const flag map_import_flags[] = {
    LAYER_FLAG,
    {"channel", "CHANNEL", "only density, height, dryness or wind; the others stay", 0},
    {"from", "r|g|b|a", "which of the file's channels to take", 0},
    {"invert", NULL, "black for white", 0},
    {"linked", NULL, "the map mirrors the file, and refuses brushes", 0},
    {"living", "r[,g...]", "ground: the channels that are living grass; 2r is the second file's red", 0},
    {"dead", "b", "ground: the channels that are dead grass", 0},
    {"flip-rows", NULL, "the file's last row is z = 0", 0},
    {0},
};
static const flag map_export_flags[] = {
    {"layer", "LAYER", "control, presets, ground or world; control by default, and world is where each texel of a sector is", 0},
    {"flip-rows", NULL, "write z = 0 as the last row", 0},
    {0},
};
static const flag map_resize_flags[] = {
    {"layer", "control|presets", "control by default", 0},
    {"size", "W,H", "the same as giving W,H alone", 0},
    {0},
};
static const flag layer_flags[] = {LAYER_FLAG, {0}};
static const flag paint_flags[] = {
    {"channel", "CHANNEL", "density, height, dryness or wind", 0},
    {"value", "V", "0..1; 0..2 for height and wind", 0},
    {"restore", NULL, "paint toward neutral", 0},
    {"radius", "METRES", "of the brush", 0},
    {"strength", "0..1", "1 by default", 0},
    {"hardness", "0..1", "the share of the radius at full strength; 0.5 by default", 0},
    {"preset", "NAME", "paint the preset map instead of a channel", 0},
    {"tool", "TOOL", "for presets: paint, empty-only, erase, erase-selected or pick", 0},
    {"points", "FILE", "read the points from a file, one X,Z or X,Y,Z to a line; - is standard input", 0},
    {0},
};
static const flag species_flags[] = {
    {"mesh", "FILE", "a small glTF, GLB, OBJ or FBX mesh, drawn for each plant", 0},
    {"texture", "FILE", "its PNG, TGA or TIFF; alpha cuts it out; none removes it", 0},
    {0},
};
static const flag volume_flags[] = {
    {"name", "NAME", "by which commands and imports know it", 0},
    {"shape", "SHAPE", "box, sphere, capsule, path or polygon", 0},
    {"at", "X,Y,Z", "its centre; for a path or polygon, where its points count from", 0},
    {"size", "X,Y,Z", "full extents", 0},
    {"rotate", "X,Y,Z", "degrees, applied in the order Z, X, Y", 0},
    {"scale", "X,Y,Z", "multiplies the size or the points", 0},
    {"width", "METRES", "of a path; 2 by default", 0},
    {"thickness", "METRES", "of a path or polygon, about the Y of --at; every height by default", 0},
    {"blend", "METRES", "over which it takes effect, inward from the boundary", 0},
    {"mode", "MODE", "multiply (the default), add or override", 0},
    {"priority", "N", "higher ones apply later", 0},
    {"density", "V", "1 is neutral; none leaves it alone", 0},
    {"height", "V", "1 is neutral", 0},
    {"dryness", "V", "0 is neutral", 0},
    {"wind", "V", "1 is neutral", 0},
    {"wind-direction", "X,Z", "what the wind turns toward", 0},
    {0},
};
static const flag watch_flags[] = {
    {"near", "X,Z", "watch this place instead of the whole level", 0},
    {"radius", "METRES", "how far around it", 0},
    {"whole", "METRES", "chunks beyond this come as thinner prefixes", 0},
    {"derive", NULL, "take only the inputs, and place the blades here; for a thin line", 0},
    {"until-idle", "SECONDS", "stop once nothing has arrived for this long", 0},
    {0},
};

static const command level_commands[] = {
    {"level create", "L [KEY=VALUE ...]", "Make a level, with the starting species and presets.", "level create valley",
     TARGET_LEVEL, 0, ANY_WORDS, create_flags, run_with_settings, print_done, "level.create", OF(ENTITY_WORLD)},
    {"level list", "", "List the levels and their surfaces.", "level list",
     TARGET_NONE, 0, 0, NULL, request_send, print_levels, "level.list", 0},
    {"level show", "L", "Describe a level. --json has every setting.", "level show valley",
     TARGET_LEVEL, 0, 0, NULL, request_send, print_level, "level.show", 0},
    {"level delete", "L", "Delete a level and its history, for good.", "level delete valley",
     TARGET_LEVEL, 0, 0, NULL, request_send, print_done, "level.delete", 0},
    {"level export", "L DIR", "Write a level as a folder of JSON and tiles, fit for git.", "level export valley levels/valley",
     TARGET_LEVEL, 1, 1, overwrite_flags, run_level_export, print_files, NULL, 0},
    {"level import", "L DIR", "Make a level from an exported folder.", "level import valley levels/valley --replace",
     TARGET_LEVEL, 1, 1, replace_flags, run_level_import, print_done, "level.import", 0},
    {"level copy", "L NEW", "Make a new level that is the same as another is, or was.", "level copy valley valley-winter",
     TARGET_LEVEL, 1, 1, copy_flags, run_level_copy, print_done, "level.import", 0},

    {"terrain add", "L/S (--heights FILE | --flat) --size X,Z [KEY=VALUE ...]", "Add a terrain.",
     "terrain add valley/ground --heights hills.png --size 512,512 --height-range 0,60",
     TARGET_SURFACE, 0, ANY_WORDS, terrain_flags, run_terrain_add, print_heights, "terrain.add", OF_TERRAIN},
    {"terrain heights", "L/S FILE", "Replace a terrain's heights. The painting stays.", "terrain heights valley/ground hills-v2.png",
     TARGET_SURFACE, 1, 1, heights_flags, run_terrain_heights, print_heights, "terrain.heights", 0},
    {"terrain remove", "L/S", "Remove a terrain and its maps.", "terrain remove valley/ground",
     TARGET_SURFACE, 0, 0, NULL, request_send, print_done, "terrain.remove", 0},
    {"set", "L[/S] KEY=VALUE ...", "Change settings of a surface, or of a level.", "set valley/ground density=96 max-slope=40",
     TARGET_EITHER, 1, ANY_WORDS, NULL, run_with_settings, print_done, "set", OF_TERRAIN | OF_SECTOR | OF(ENTITY_WORLD)},

    {"paint", "L[/S] (--channel CHANNEL (--value V | --restore) | --preset NAME) --radius METRES X,Z [X,Z ...]",
     "Paint one stroke; with L alone, on every terrain under it. On a sector, points are X,Y,Z.",
     "paint valley/ground --channel density --value 0 --radius 1.5 10,10 40,25 80,30",
     TARGET_EITHER, 0, ANY_WORDS, paint_flags, run_paint, print_paint, NULL, 0},
    {"map import", "L/S FILE ...", "Import a control map, one channel of it, a preset map or splat maps.",
     "map import valley/ground mask.png --channel density",
     TARGET_SURFACE, 1, 4, map_import_flags, run_map_import, print_map, "map.import", 0},
    {"map export", "L/S FILE.png ...", "Export a map. A ground map goes to as many files as it came from.", "map export valley/ground control.png",
     TARGET_SURFACE, 1, 4, map_export_flags, run_map_export, print_files, NULL, 0},
    {"map resize", "L/S W,H", "Resample a control or preset map. The painting stays.", "map resize valley/ground 2048,2048",
     TARGET_SURFACE, 0, 1, map_resize_flags, run_map_resize, print_map, "map.resize", 0},
    {"map copy", "L/S [L/OTHER]", "Copy a control map to another surface; or, with none, unlink it.", "map copy valley/ground",
     TARGET_SURFACE, 0, 1, NULL, run_map_copy, print_map, "map.copy", 0},
    {"map remove", "L/S", "Remove a map, which makes it neutral.", "map remove valley/ground --layer presets",
     TARGET_SURFACE, 0, 0, layer_flags, run_with_settings, print_done, "map.remove", 0},

    {"species list", "L", "List the kinds of plant.", "species list valley",
     TARGET_LEVEL, 0, 0, NULL, request_send, print_entities, "species.list", 0},
    {"species add", "L NAME [KEY=VALUE ...]", "Add a kind of plant. It grows once a preset has it.",
     "species add valley poppy form=flower bloom-colour=0.9,0.1,0.05 width=0.09",
     TARGET_LEVEL, 1, ANY_WORDS, species_flags, run_species, print_entity, "species.add", OF(ENTITY_SPECIES)},
    {"species set", "L NAME [KEY=VALUE ...]", "Change a kind of plant.", "species set valley meadow-grass height=0.8",
     TARGET_LEVEL, 1, ANY_WORDS, species_flags, run_species, print_entity, "species.set", OF(ENTITY_SPECIES)},
    {"species remove", "L NAME", "Remove a kind of plant that no preset has.", "species remove valley poppy",
     TARGET_LEVEL, 1, 1, NULL, run_named, print_done, "species.remove", 0},
    {"preset list", "L", "List the mixes of species. An id is its byte in preset maps.", "preset list valley",
     TARGET_LEVEL, 0, 0, NULL, request_send, print_entities, "preset.list", 0},
    {"preset add", "L NAME SPECIES=WEIGHT ...", "Add a mix of species.", "preset add valley poppies meadow-grass=9 poppy=1",
     TARGET_LEVEL, 2, ANY_WORDS, NULL, run_preset, print_entity, "preset.add", 0},
    {"preset set", "L NAME SPECIES=WEIGHT ...", "Change weights in a mix; 0 takes a species out.", "preset set valley poppies poppy=2",
     TARGET_LEVEL, 2, ANY_WORDS, NULL, run_preset, print_entity, "preset.set", 0},
    {"preset remove", "L NAME", "Remove a mix that nothing is painted with.", "preset remove valley poppies",
     TARGET_LEVEL, 1, 1, NULL, run_named, print_done, "preset.remove", 0},

    {"volume list", "L", "List the volumes. With --json, as \"volume import\" reads them.", "volume list valley",
     TARGET_LEVEL, 0, 0, NULL, request_send, print_entities, "volume.list", 0},
    {"volume add", "L --shape SHAPE (--at X,Y,Z --size X,Y,Z | X,Z X,Z ...)", "Add a shape that alters the grass in it.",
     "volume add valley --name road --shape path --width 5 --blend 1 --density 0 0,40 90,55 200,50",
     TARGET_LEVEL, 0, ANY_WORDS, volume_flags, run_volume_add, print_entity, "volume.add", 0},
    {"volume set", "L ID|NAME [KEY=VALUE ...] [X,Z ...]", "Move or change a volume.", "volume set valley road --width 7",
     TARGET_LEVEL, 1, ANY_WORDS, volume_flags, run_volume_set, print_entity, "volume.set", 0},
    {"volume copy", "L ID|NAME [KEY=VALUE ...]", "Copy a volume, with changes.", "volume copy valley road --name lane --at 0,0,30",
     TARGET_LEVEL, 1, ANY_WORDS, volume_flags, run_volume_copy, print_entity, "volume.copy", 0},
    {"volume remove", "L ID|NAME", "Remove a volume.", "volume remove valley lane",
     TARGET_LEVEL, 1, 1, NULL, run_named, print_done, "volume.remove", 0},
    {"volume import", "L FILE.json", "Add volumes from a file, or update them by name.", "volume import valley roads.json",
     TARGET_LEVEL, 1, 1, NULL, run_volume_import, print_volume_import, "volume.import", 0},

    {"watch", "L", "Subscribe to blades, and print each patch as a line of JSON.", "watch valley --near 40,25 --radius 64",
     TARGET_LEVEL, 0, 0, watch_flags, run_watch, NULL, NULL, 0},
    {"render", "(L | DIR) -o FILE.png", "Draw a picture of a level or a bake. It needs no display.", NULL,
     TARGET_LEVEL, 0, 0, NULL, NULL, NULL, NULL, 0},
    {"view", "(L | DIR)", "Walk through a level or a bake in a window.", NULL,
     TARGET_LEVEL, 0, 0, NULL, NULL, NULL, NULL, 0},
    {0},
};
/* clang-format on */

const command *command_at(size_t index)
{
    static const command *const tables[] = {level_commands,  sector_commands,  bake_commands,
                                            export_commands, publish_commands, team_commands};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const command *each = tables[i]; each->name; each++)
            if (index-- == 0)
                return each;
    return NULL;
}
