/* The commands of `sward` for sectors and their meshes, with their flags and help. */
#include "apps/cli/cli.h"
#include "apps/cli/companions.h"
#include "model/level.h"

#include <string.h>
#include <unistd.h>

static const char *word(const invocation *call, size_t index)
{
    return call->arguments.words[index];
}

static bool is_assignment(const char *word)
{
    return strchr(word, '=') && access(word, F_OK) != 0;
}

/* Appends the uploads of a mesh's file, and of those that it names. */
static sward_status upload_mesh(invocation *call, const char *path, json_t *uploads, sward_error *error)
{
    sward_status status = request_upload(call, path, NULL, uploads, error);
    json_t *companions = json_object();
    companions_find(path, companions);
    const char *name;
    const json_t *found;
    json_object_foreach (companions, name, found)
        if (status == SWARD_OK)
            status = request_upload(call, json_string_value(found), name, uploads, error);
    json_decref(companions);
    return status;
}

/* The words are files, and then settings. */
static sward_status request_meshes(invocation *call, sward_error *error)
{
    size_t count = 0;
    while (count < call->arguments.word_count && !is_assignment(word(call, count)))
        count++;
    if (count == 0 && call->command->least_words > 0)
        return misuse(call, error, "name a mesh's file before the settings");
    TRY(request_settings_from(call, ENTITY_MESH, count, error));
    json_t *meshes = json_array();
    TRY(request_argument(call, "meshes", meshes, error));
    for (size_t i = 0; i < count; i++) {
        if (json_array_append_new(meshes, json_pack("{s[]}", "files")) != 0)
            return out_of_memory(error);
        TRY(upload_mesh(call, word(call, i), json_object_get(json_array_get(meshes, i), "files"), error));
    }
    return SWARD_OK;
}

static sward_status run_mesh_add(invocation *call, sward_error *error)
{
    TRY(request_meshes(call, error));
    return request_send(call, error);
}

/* A setting that only a mesh has is for each of them. */
static sward_status run_sector_add(invocation *call, sward_error *error)
{
    json_t *of_meshes = json_object();
    TRY(request_argument(call, "mesh-settings", of_meshes, error));
    TRY(request_meshes(call, error));
    if (json_object_get(call->request, "origin")) {
        TRY(request_setting(call, "origin", json_incref(json_object_get(call->request, "origin")), error));
        json_object_del(call->request, "origin");
    }
    json_t *settings = json_object_get(call->request, "settings");
    for (const field *field = mesh_class.fields; field->name; field++) {
        json_t *value = json_object_get(settings, field->name);
        if (!value || field_find(surface_class.fields, field->name))
            continue;
        if (json_object_set(of_meshes, field->name, value) != 0)
            return out_of_memory(error);
        json_object_del(settings, field->name);
    }
    return request_send(call, error);
}

static sward_status run_mesh_set(invocation *call, sward_error *error)
{
    static const char *const looks[] = {"barren-texture", "enriched-texture"};
    TRY(request_settings_from(call, ENTITY_MESH, 1, error));
    for (size_t i = 0; i < COUNT_OF(looks); i++)
        TRY(request_texture(call, looks[i], error));
    return run_named(call, error);
}

static sward_status run_mesh_replace(invocation *call, sward_error *error)
{
    json_t *uploads = json_array();
    TRY(request_argument(call, "files", uploads, error));
    TRY(request_settings_from(call, ENTITY_MESH, 2, error));
    TRY(upload_mesh(call, word(call, 1), uploads, error));
    return run_named(call, error);
}

static sward_status run_mesh_copy(invocation *call, sward_error *error)
{
    const bool named = call->arguments.word_count > 1 && !strchr(word(call, 1), '=');
    TRY(request_settings_from(call, ENTITY_MESH, 1 + named, error));
    TRY(request_argument(call, "from", json_from_word(word(call, 0)), error));
    if (named)
        TRY(request_argument(call, "name", json_from_word(word(call, 1)), error));
    return request_send(call, error);
}

static void print_one(const json_t *mesh)
{
    double low[3] = {0}, high[3] = {0};
    json_to_numbers(json_object_get(mesh, "low"), "", 3, low, NULL);
    json_to_numbers(json_object_get(mesh, "high"), "", 3, high, NULL);
    printf("mesh %-4.0f %-16s in %s:", number_at(mesh, "id"), text_at(mesh, "name"), text_at(mesh, "sector"));
    printf(" %.0f triangles, %.1f m2, from %.2f,%.2f,%.2f to %.2f,%.2f,%.2f", number_at(mesh, "triangles"),
           number_at(mesh, "area"), low[0], low[1], low[2], high[0], high[1], high[2]);
    json_t *settings = json_deep_copy(mesh);
    json_object_del(settings, "seed");
    json_object_del(settings, "sector");
    json_object_del(settings, "plot");
    print_settings(settings, ENTITY_MESH, "");
    json_decref(settings);
    putchar('\n');
}

static void print_mesh(const invocation *call)
{
    print_one(call->reply);
}

static void print_meshes(const invocation *call)
{
    size_t index;
    const json_t *mesh;
    json_array_foreach (json_object_get(call->reply, "meshes"), index, mesh)
        print_one(mesh);
    if (index == 0)
        printf("%s has no meshes\n", *call->surface ? call->surface : call->level);
}

static void print_sector(const invocation *call)
{
    print_meshes(call);
    printf("%s/%s is barren until its density is painted\n", call->level, call->surface);
}

/* clang-format off */
#define PLACE_FLAGS \
    {"at", "X,Y,Z", "metres from its sector's origin", 0}, \
    {"rotate", "X,Y,Z", "degrees, applied in the order Z, X, Y", 0}
#define NAME_FLAG {"name", "NAME", "by which commands know the mesh; the file's by default", 0}

static const flag sector_flags[] = {{"origin", "X,Y,Z", "where the sector is in the world", 0}, NAME_FLAG, PLACE_FLAGS, {0}};
static const flag add_flags[] = {NAME_FLAG, PLACE_FLAGS, {0}};
static const flag place_flags[] = {PLACE_FLAGS, {0}};
static const flag set_flags[] = {
    PLACE_FLAGS,
    {"barren-texture", "FILE", "shows where it is not painted, in place of its own look; none removes it", 0},
    {"enriched-texture", "FILE", "shows where it is painted; none removes it", 0},
    {0},
};

const command sector_commands[] = {
    {"sector add", "L/S MESH ... [KEY=VALUE ...]", "Add a sector: meshes, from glTF, GLB, OBJ or FBX, that grass can be painted on.",
     "sector add valley/ruin tower.glb wall.obj origin=120,18,90",
     TARGET_SURFACE, 0, ANY_WORDS, sector_flags, run_sector_add, print_sector, "sector.add", OF_SECTOR | OF(ENTITY_MESH)},
    {"sector remove", "L/S", "Remove a sector, its meshes and its maps.", "sector remove valley/ruin",
     TARGET_SURFACE, 0, 0, NULL, request_send, print_done, "sector.remove", 0},
    {"mesh list", "L[/S]", "List the meshes, and where they lie.", "mesh list valley",
     TARGET_EITHER, 0, 0, NULL, request_send, print_meshes, "mesh.list", 0},
    {"mesh add", "L/S MESH ... [KEY=VALUE ...]", "Put more meshes in a sector.", "mesh add valley/ruin rock.glb at=4,0,-2 scale=1.5",
     TARGET_SURFACE, 1, ANY_WORDS, add_flags, run_mesh_add, print_meshes, "mesh.add", OF(ENTITY_MESH)},
    {"mesh set", "L[/S] NAME [KEY=VALUE ...]", "Move or change a mesh. The painting stays.", "mesh set valley rock at=6,0,-2 rotate=0,40,0",
     TARGET_EITHER, 1, ANY_WORDS, set_flags, run_mesh_set, print_mesh, "mesh.set", OF(ENTITY_MESH)},
    {"mesh copy", "L[/S] NAME [NEW] [KEY=VALUE ...]", "Place a mesh again, barren; with S, in that sector.", "mesh copy valley rock at=9,0,3",
     TARGET_EITHER, 1, ANY_WORDS, place_flags, run_mesh_copy, print_mesh, "mesh.copy", OF(ENTITY_MESH)},
    {"mesh replace", "L[/S] NAME MESH [KEY=VALUE ...]", "Give a mesh another file. The painting stays where it still fits.",
     "mesh replace valley tower tower-v2.glb",
     TARGET_EITHER, 2, ANY_WORDS, place_flags, run_mesh_replace, print_mesh, "mesh.replace", 0},
    {"mesh remove", "L[/S] NAME", "Remove a mesh, and what is painted on it.", "mesh remove valley rock",
     TARGET_EITHER, 1, 1, NULL, run_named, print_done, "mesh.remove", 0},
    {0},
};
/* clang-format on */
