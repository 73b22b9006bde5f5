/* sward inspect */
#include "apps/cli/bakes.h"
#include "bake/plain.h"
#include "bake/validation.h"
#include "files/stage.h"

#include <inttypes.h>
#include <math.h>

#define LINE_MAX_BYTES 320
#define PRINTED_MAX 1e12

/* printf would take ten times as long over the millions of lines. */
static char *put_whole(char *at, uint64_t number, int least_digits)
{
    char digits[20];
    int count = 0;
    for (; number > 0 || count < least_digits; number /= 10)
        digits[count++] = (char)('0' + number % 10);
    while (count > 0)
        *at++ = digits[--count];
    return at;
}

static char *put_millionths(char *at, double number)
{
    const uint64_t millionths = (uint64_t)(fmin(fabs(number), PRINTED_MAX) * 1e6 + 0.5);
    if (number < 0 && millionths > 0)
        *at++ = '-';
    at = put_whole(at, millionths / 1000000, 1);
    *at++ = '.';
    return put_whole(at, millionths % 1000000, 6);
}

static void print_blade(uint32_t chunk, uint32_t species, const blade *blade)
{
    plain_blade plain;
    blades_to_plain(blade, 1, &plain);
    const uint32_t wholes[] = {chunk, plain.id, species};
    const float numbers[] = {
        plain.root[0], plain.root[1],        plain.root[2],      plain.height_m,
        plain.width_m, plain.facing_degrees, plain.lean_degrees, plain.lean_direction_degrees,
        plain.dryness};
    char line[LINE_MAX_BYTES], *end = line;
    for (size_t i = 0; i < COUNT_OF(wholes); i++, *end++ = ',')
        end = put_whole(end, wholes[i], 1);
    for (size_t i = 0; i < COUNT_OF(numbers); i++, *end++ = ',')
        end = put_millionths(end, numbers[i]);
    end[-1] = '\n';
    fwrite(line, 1, (size_t)(end - line), stdout);
}

typedef struct printing {
    const payload_reader *payload;
    buffer room;
} printing;

static sward_status print_chunk(void *context, const stored_chunk *stored, sward_error *error)
{
    printing *printing = context;
    chunk read;
    TRY(payload_read_chunk(printing->payload, stored, &printing->room, &read, error));
    for (const run *run = read.runs; run < read.runs + read.run_count; run++)
        for (uint32_t i = 0; i < run->count; i++)
            print_blade(stored->number, run->species, &run->blades[i]);
    return ferror(stdout) ? system_failure(error, "write", "the blades") : SWARD_OK;
}

static sward_status print_blades(const payload_reader *payload, sward_error *error)
{
    puts("chunk,id,species,x,y,z,height,width,facing,lean,lean_direction,dryness");
    printing printing = {.payload = payload};
    const sward_status status = payload_each_chunk(payload, print_chunk, &printing, error);
    buffer_free(&printing.room);
    return status;
}

static json_t *describe(const payload_reader *payload)
{
    const payload_header *header = &payload->header;
    json_t *species = json_array();
    for (const species_header *each = payload->sections; each < payload->sections + payload->section_count;
         each++)
        json_array_append_new(
            species, json_pack("{sI so so sI sI sI sI}", "id", (json_int_t)each->id, "profile",
                               json_sprintf("%016" PRIx64, each->profile), "material",
                               json_sprintf("%08" PRIx32, each->material), "first_run",
                               (json_int_t)each->first_run, "runs", (json_int_t)each->run_count, "blades",
                               (json_int_t)each->blades, "capacity", (json_int_t)each->capacity));
    return json_pack("{sI sI sI sI sI sI sI sI so so s{so so so so} so}", "format",
                     (json_int_t)header->format, "record_size", (json_int_t)header->record_size, "gpu_stride",
                     (json_int_t)header->gpu_stride, "algorithm", (json_int_t)header->algorithm, "size",
                     (json_int_t)header->size, "blades", (json_int_t)header->blades, "chunks",
                     (json_int_t)header->chunk_count, "runs", (json_int_t)header->run_count, "content",
                     json_from_hash(header->content), "checksum", json_from_hash(header->checksum),
                     "fingerprints", "terrain", json_from_hash(header->terrain), "settings",
                     json_from_hash(header->settings), "painting", json_from_hash(header->painting),
                     "placement", json_from_hash(header->placement), "species", species);
}

static sward_status inspect(invocation *call, const char *path, payload_reader *payload, sward_error *error)
{
    const char *suffix = strrchr(path, '.');
    const bool head_only = suffix && strcmp(suffix, HEAD_SUFFIX) == 0;
    TRY(payload_open(payload, error));
    TRY(bake_file_check_size(&payload->file, head_only ? payload->header.head_size : payload->header.size,
                             error));
    if (flag_value(call, "blades"))
        return head_only ? failure(error, SWARD_INVALID, "%s has hashes but no blades", path)
                         : print_blades(payload, error);
    call->reply = describe(payload);
    return call->reply ? SWARD_OK : out_of_memory(error);
}

sward_status run_inspect(invocation *call, sward_error *error)
{
    if (call->json && flag_value(call, "blades"))
        return misuse(call, error, "--blades prints CSV, so it does not go with --json");
    const char *path = call->arguments.words[0], *slash = strrchr(path, '/');
    file_path folder = {"."};
    if (slash)
        snprintf(folder.text, sizeof folder.text, "%.*s", (int)(slash - path), path);
    folder_reader reader;
    const sward_files files = folder_files(folder.text, &reader);
    payload_reader payload;
    sward_status status = bake_file_open(&files, slash ? slash + 1 : path, &payload.file, error);
    if (status == SWARD_OK)
        status = inspect(call, path, &payload, error);
    bake_file_close(&payload.file);
    call->state = status == SWARD_CORRUPT       ? SWARD_BAKE_CORRUPT
                  : status == SWARD_UNSUPPORTED ? SWARD_BAKE_UNSUPPORTED_FORMAT
                                                : SWARD_BAKE_VALID;
    return status;
}

void print_inspection(const invocation *call)
{
    const json_t *reply = call->reply, *species;
    printf("format %.0f: %.0f blades of %.0f bytes, in %.0f runs over %.0f chunks; %.0f bytes in all\n",
           number_at(reply, "format"), number_at(reply, "blades"), number_at(reply, "record_size"),
           number_at(reply, "runs"), number_at(reply, "chunks"), number_at(reply, "size"));
    printf("  placed by algorithm %.0f, for GPU records of %.0f bytes\n", number_at(reply, "algorithm"),
           number_at(reply, "gpu_stride"));
    printf("  %-10s %s\n  %-10s %s\n", "content", text_at(reply, "content"), "checksum",
           text_at(reply, "checksum"));
    const char *name;
    json_t *print;
    json_object_foreach (json_object_get(reply, "fingerprints"), name, print)
        printf("  %-10s %s\n", name, json_string_value(print));
    size_t index;
    json_array_foreach (json_object_get(reply, "species"), index, species)
        printf("  species %.0f: %.0f blades in %.0f runs; capacity %.0f, profile %s, material %s\n",
               number_at(species, "id"), number_at(species, "blades"), number_at(species, "runs"),
               number_at(species, "capacity"), text_at(species, "profile"), text_at(species, "material"));
}
