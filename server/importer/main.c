/* swardd-import turns artists' files into tiles. It is a process apart from the daemon, so that a file which
 * is huge, slow or hostile can cost no more than its own import. */
#include "document/json.h"
#include "importer/caps.h"
#include "importer/kinds.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define EXIT_USAGE 2

static const char usage[] =
    "swardd-import is run by swardd, to turn heightmaps, maps and meshes into tiles.\n"
    "To import a file, use `sward terrain add`, `sward map import` or `sward sector add`.\n"
    "\n"
    "It reads one JSON request from standard input, writes a tile pack, and prints one JSON report:\n"
    "  echo '{\"kind\": \"heights\", \"files\": [{\"path\": \"hills.png\"}], \"pack\": \"hills.pack\"}' |"
    " swardd-import\n"
    "docs/importing.md describes both.\n";

static sward_status import(const import_request *request, report *report, sward_error *error)
{
    static importer *const importers[] = {
        [IMPORT_HEIGHTS] = import_heights,
        [IMPORT_CONTROL] = import_control,
        [IMPORT_PRESETS] = import_presets,
        [IMPORT_GROUND] = import_ground,
        [IMPORT_RESAMPLE] = import_resized,
        [IMPORT_PLANT_MESH] = import_plant_mesh,
        [IMPORT_PLANT_TEXTURE] = import_plant_texture,
        [IMPORT_MESH] = import_mesh,
        [IMPORT_MESH_TEXTURE] = import_mesh_texture,
    };
    pack_writer pack;
    TRY(pack_open(&pack, request->pack, report, error));
    sward_status status = importers[request->kind](request, &pack, report, error);
    if (status == SWARD_OK && report->failed)
        status = out_of_memory(error);
    return pack_close(&pack, status, error);
}

static sward_status serve(json_t *json, report *report, sward_error *error)
{
    import_request request;
    TRY(import_request_parse(json, &request, error));
    TRY(caps_apply(&request, error));

    const sward_status status = import(&request, report, error);
    if (status == SWARD_NO_MEMORY && request.memory_limit > 0)
        error_set(error, status,
                  "importing needs more than the %" PRIu64 " MiB of memory that the daemon allows; %s",
                  request.memory_limit >> 20, import_request_advice(&request));
    if (status != SWARD_OK && report->subject)
        error_set(error, status, "%.160s: %s", report->subject, error->message);
    return status;
}

static bool print(const json_t *answer)
{
    return json_dumpf(answer, stdout, 0) == 0 && putchar('\n') != EOF && fflush(stdout) == 0;
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        const bool asked = strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0;
        fputs(usage, asked ? stdout : stderr);
        return asked ? EXIT_SUCCESS : EXIT_USAGE;
    }

    sward_error error;
    json_error_t syntax;
    report report = report_create();
    json_t *json = json_loadf(stdin, JSON_REJECT_DUPLICATES, &syntax);
    sward_status status = SWARD_MALFORMED;
    if (json)
        status = serve(json, &report, &error);
    else
        error_set(&error, status, "the request is not JSON: %s", syntax.text);

    json_t *answer = status == SWARD_OK ? json_incref(report.json) : error_to_json(&error);
    const bool printed = print(answer);
    json_decref(answer);
    json_decref(json);
    report_free(&report);
    return status == SWARD_OK && printed ? EXIT_SUCCESS : EXIT_FAILURE;
}
