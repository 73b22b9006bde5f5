/* The commands about bakes, with their flags and help; and those of them that are one request. */
#include "apps/cli/bakes.h"
#include "apps/cli/http.h"
#include "apps/cli/when.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

typedef struct size_text {
    char text[32];
} size_text;

static size_text size_in_words(double bytes)
{
    static const char *const units[] = {"bytes", "kB", "MB", "GB", "TB"};
    size_t unit = 0;
    while (bytes >= 999.5 && unit + 1 < COUNT_OF(units)) {
        bytes /= 1000;
        unit++;
    }
    size_text size;
    snprintf(size.text, sizeof size.text, "%.3g %s", bytes, units[unit]);
    return size;
}

void announce_bake(double blades, double bytes)
{
    fprintf(stderr, "baking about %.0f blades, which will take about %s\n", blades,
            size_in_words(bytes).text);
}

sward_status format_flag(invocation *call, payload_format *format, sward_error *error)
{
    const char *given = flag_value(call, "format");
    *format = given ? FORMAT_PLAIN : FORMAT_FITTING;
    if (given && strcmp(given, "1") != 0)
        return misuse(call, error,
                      "--format can only be 1; without it, the number of species chooses 2 or 3");
    return SWARD_OK;
}

static sward_status announce_estimate(invocation *call, sward_error *error)
{
    json_t *question = json_pack("{sO*}", "format", json_object_get(call->request, "format"));
    json_t *estimate = NULL;
    const sward_status status =
        question ? http_command(call, "bake.estimate", question, &estimate, error) : out_of_memory(error);
    if (status == SWARD_OK)
        announce_bake(number_at(estimate, "blades"), number_at(estimate, "size"));
    json_decref(question);
    json_decref(estimate);
    return status;
}

sward_status run_bake(invocation *call, sward_error *error)
{
    static const char *const local_flags[] = {"out", "shard", "merge"};
    if (flag_value(call, "from"))
        return run_local_bake(call, error);
    if (call->arguments.word_count == 0)
        return misuse(call, error, "name a level, or pass --from DIR to bake an exported one");
    TRY(as_misuse(call,
                  target_parse(call->arguments.words[0], TARGET_LEVEL, call->level, call->surface, error)));
    for (size_t i = 0; i < COUNT_OF(local_flags); i++)
        if (flag_value(call, local_flags[i]))
            return misuse(call, error, "--%s goes with --from DIR; \"sward fetch\" gets a daemon's bake",
                          local_flags[i]);
    if (flag_value(call, "tag") && flag_value(call, "dry-run"))
        return misuse(call, error, "a dry run stores no bake to tag");
    payload_format format;
    TRY(format_flag(call, &format, error));
    TRY(request_flags(call, ENTITY_WORLD, error));
    if (!flag_value(call, "dry-run"))
        TRY(announce_estimate(call, error));
    TRY(request_argument(call, "ticket", json_sprintf("%ld-%ld", (long)getpid(), (long)time(NULL)), error));
    return request_send(call, error);
}

static void print_bake(const invocation *call)
{
    const json_t *reply = call->reply;
    printf("%s: %.0f blades in %.0f chunks; ", *call->level ? call->level : text_at(reply, "folder"),
           number_at(reply, "blades"), number_at(reply, "chunks"));
    if (flag_value(call, "dry-run"))
        puts("nothing was stored");
    else if (flag_value(call, "shard"))
        printf("shard %s was written\n", text_at(reply, "shard"));
    else
        printf("bake %s, for which %.0f chunks were written\n", text_at(reply, "id"),
               number_at(reply, "chunks_written"));
    const char *name;
    json_t *surface;
    json_object_foreach (json_object_get(reply, "surfaces"), name, surface)
        printf("  %-22s %s  %.0f blades\n", name, text_at(surface, "content"), number_at(surface, "blades"));
}

static void print_fetch(const invocation *call)
{
    printf("%s: bake %s is in %s; %s downloaded\n", call->level, text_at(call->reply, "id"),
           text_at(call->reply, "folder"), size_in_words(number_at(call->reply, "bytes_downloaded")).text);
}

static void print_bakes(const invocation *call)
{
    static const char *const marks[] = {"followed", "pinned", "damaged"};
    size_t index, tag_index;
    const json_t *bake, *tag;
    json_array_foreach (json_object_get(call->reply, "bakes"), index, bake) {
        printf("%s  %s  %10.0f blades  %8s", text_at(bake, "id"), time_in_words(number_at(bake, "time")).text,
               number_at(bake, "blades"), size_in_words(number_at(bake, "size")).text);
        for (size_t i = 0; i < COUNT_OF(marks); i++)
            if (json_is_true(json_object_get(bake, marks[i])))
                printf("  %s", marks[i]);
        json_array_foreach (json_object_get(bake, "tags"), tag_index, tag)
            printf("  tag %s", json_is_string(tag) ? json_string_value(tag) : "");
        putchar('\n');
    }
    if (index == 0)
        printf("%s has no bakes\n", call->level);
}

static void print_bake_id(const invocation *call)
{
    printf("%s: bake %s: done\n", call->level, text_at(call->reply, "id"));
}

/* The words are the arguments that `names` lists. */
static sward_status send_words(invocation *call, const char *const *names, sward_error *error)
{
    for (size_t i = 0; i < call->arguments.word_count && names[i]; i++)
        TRY(request_argument(call, names[i], json_from_word(call->arguments.words[i]), error));
    TRY(request_flags(call, ENTITY_WORLD, error));
    return request_send(call, error);
}

static sward_status run_on_bake(invocation *call, sward_error *error)
{
    return send_words(call, (const char *const[]){"bake", "tag", NULL}, error);
}

static sward_status run_untag(invocation *call, sward_error *error)
{
    return send_words(call, (const char *const[]){"tag", NULL}, error);
}

/* clang-format off */
#define FORCE_FLAG {"force", NULL, "move the tag, if another bake has it", 0}

static const flag bake_flags[] = {
    {"full", NULL, "place every chunk anew, and not only those that changed", 0},
    {"dry-run", NULL, "place and hash every chunk, but store nothing", 0},
    {"format", "1", "48-byte records of plain floats, for an older reader", 0},
    {"tag", "NAME", "name the bake, and keep it for good", 0},
    FORCE_FLAG,
    {"from", "DIR", "bake an exported level, with no daemon", 0},
    {"out", "DIR", "where --from writes; beside its folder, with \".bake\" added, by default", 'o'},
    {"shard", "I/N", "with --from: write only the Ith of N shares of the chunks, counting from 1", 0},
    {"merge", "N", "with --from: make the bake out of the N shards that are in --out", 0},
    {0},
};
static const flag fetch_flags[] = {
    {"bake", "ID|TAG", "this bake, whatever has been painted since; the latest by default", 0},
    {"lock", "FILE", "the bake that this file names", 0},
    {"update-lock", NULL, "pin the bake on the daemon, and write it to the --lock file", 0},
    {"wait", "SECONDS", "for an out-of-date level to get a current bake", 0},
    {"inputs-only", NULL, "the level and the hashes of its chunks, but no blades", 0},
    {0},
};
static const flag validate_flags[] = {
    {"against", "L", "compare with this level on the daemon, as well as with the bake's own", 0},
    {"against-dir", "EXPORT", "or with this exported level", 0},
    {"quick", NULL, "check headers and metadata, but not every byte", 0},
    {"gpu-stride", "N", "bytes in the game's GPU record; 24 by default", 0},
    {"inputs-only", NULL, "for a folder from \"fetch --inputs-only\": place the blades, and check their hashes", 0},
    {"junit", "FILE", "also write the result as JUnit XML", 0},
    {0},
};
static const flag inspect_flags[] = {{"blades", NULL, "print every blade as CSV, in local metres and degrees", 0}, {0}};
static const flag tag_flags[] = {FORCE_FLAG, {0}};

const command bake_commands[] = {
    {"bake", "(L | --from DIR)", "Make a bake: every blade of a level, as it is now.", "bake valley --tag alpha",
     TARGET_NONE, 0, 1, bake_flags, run_bake, print_bake, "bake", 0},
    {"fetch", "L DIR", "Download a bake, or what DIR lacks of it. It exits 10 to 17 if the level has moved on.",
     "fetch valley content/valley --lock valley.lock --update-lock",
     TARGET_LEVEL, 1, 1, fetch_flags, run_fetch, print_fetch, NULL, 0},
    {"validate", "DIR", "Prove a fetched bake whole and current, or exit 10 to 17 and say why not.",
     "validate content/valley --against valley --junit grass.xml",
     TARGET_NONE, 1, 1, validate_flags, run_validate, print_validation, NULL, 0},
    {"inspect", "DIR/S.swardbake", "Describe a payload, or print its blades.", "inspect content/valley/ground.swardbake",
     TARGET_NONE, 1, 1, inspect_flags, run_inspect, print_inspection, NULL, 0},
    {"bakes list", "L", "List the bakes that the daemon keeps, newest first.", "bakes list valley",
     TARGET_LEVEL, 0, 0, NULL, request_send, print_bakes, "bake.list", 0},
    {"bakes tag", "L ID|TAG|latest NAME", "Name a bake, and keep it for good.", "bakes tag valley latest beta",
     TARGET_LEVEL, 2, 2, tag_flags, run_on_bake, print_bake_id, "bake.tag", 0},
    {"bakes untag", "L NAME", "Take a name away. The bake may then be collected.", "bakes untag valley beta",
     TARGET_LEVEL, 1, 1, NULL, run_untag, print_bake_id, "bake.untag", 0},
    {"bakes pin", "L ID|TAG|latest", "Keep a bake without naming it, as a lock file does.", "bakes pin valley alpha",
     TARGET_LEVEL, 1, 1, NULL, run_on_bake, print_bake_id, "bake.pin", 0},
    {"bakes unpin", "L ID|TAG|latest", "Let a pinned bake be collected.", "bakes unpin valley alpha",
     TARGET_LEVEL, 1, 1, NULL, run_on_bake, print_bake_id, "bake.unpin", 0},
    {0},
};
/* clang-format on */
