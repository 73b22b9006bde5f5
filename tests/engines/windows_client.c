/* A user of sward-runtime.dll, which test_windows.py drives. It prints the content of each surface that it
 * holds.
 *
 *     windows-client bake    reads a folder's name in UTF-8 from standard input, and loads all of that bake
 *     windows-client live    paints, with lines of hex on standard input and output in place of a websocket
 */
#include "sward/replica.h"
#include "sward/runtime.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LINE_MAX_BYTES (1 << 22)

static void must(sward_status status, const sward_error *error)
{
    if (status == SWARD_OK)
        return;
    printf("failed %s\n", error->message);
    exit(EXIT_FAILURE);
}

static void read_line(char *line)
{
    if (!fgets(line, LINE_MAX_BYTES, stdin))
        exit(EXIT_FAILURE);
    line[strcspn(line, "\r\n")] = '\0';
}

static void print_contents(const sward_scene *scene)
{
    char digits[33];
    for (uint32_t i = 0, id; (id = sward_scene_id(scene, SWARD_KIND_SURFACE, i)); i++) {
        sward_scene_content(scene, id, digits);
        printf("content %s\n", digits);
    }
}

static void load_bake(char *line, sward_error *error)
{
    read_line(line);
    sward_runtime *runtime;
    sward_runtime_options options = sward_runtime_defaults();
    options.folder = line;
    must(sward_runtime_open(&options, &runtime, error), error);
    must(sward_runtime_load(runtime, NULL, error), error);
    print_contents(sward_runtime_scene(runtime));
    sward_runtime_close(runtime);
}

static void exchange(sward_replica *replica, char *line, sward_error *error)
{
    size_t size;
    for (const uint8_t *bytes; (bytes = sward_replica_take_outgoing(replica, &size)); puts("")) {
        fputs("send ", stdout);
        for (size_t i = 0; i < size; i++)
            printf("%02x", bytes[i]);
    }
    puts("receive");
    fflush(stdout);
    read_line(line);
    size = strlen(line) / 2;
    for (size_t i = 0; i < size; i++)
        line[i] = (char)strtol((char[]){line[2 * i], line[2 * i + 1], '\0'}, NULL, 16);
    must(sward_replica_receive(replica, line, size, error), error);
}

static void paint_live(char *line, sward_error *error)
{
    sward_replica *replica;
    const sward_replica_options options = sward_replica_defaults();
    must(sward_replica_create(&options, &replica, error), error);
    const sward_view view = sward_view_around(0, 0, INFINITY);
    must(sward_replica_subscribe(replica, &view, error), error);
    sward_brush brush = sward_brush_defaults();
    brush.value = 0;
    must(sward_replica_paint(replica, SWARD_EVERY_TERRAIN, &brush, &(sward_point){.x = 116, .z = -28}, 1,
                             error),
         error);
    for (sward_replica_state state = {.size = sizeof state}; !state.synced || state.unsaved_edits > 0;) {
        exchange(replica, line, error);
        sward_replica_get_state(replica, &state);
    }
    print_contents(sward_replica_scene(replica));
    sward_replica_destroy(replica);
}

int main(int argc, char **argv)
{
    static char line[LINE_MAX_BYTES];
    sward_error error;
    (argc > 1 && strcmp(argv[1], "live") == 0 ? paint_live : load_bake)(line, &error);
    return EXIT_SUCCESS;
}
