/* sward publish: a level's bakes as plain files, at the paths of the daemon's routes.
 *
 *     DIR/v1/levels/L/bakes/ID/    the files of a bake, which never change
 *     DIR/v1/levels/L/bakes/NAME   for "latest" and each tag, a copy of its bake's manifest
 *
 * A name is written once its bake is whole, so a reader never finds a part of one. */
#include "apps/cli/fetch_source.h"
#include "apps/cli/http.h"
#include "files/open_file.h"

#define MIRROR_MARK "{\"format\": 1}\n"

typedef struct publishing {
    invocation *call;
    source source;
    file_path bakes;                /* the level's folder of them */
    file_path relative;             /* the bake that is likely to share most with the next */
    json_t *ids, *names, *warnings; /* of the reply */
} publishing;

/* The bytes reach the disk before the name does, or a power cut could leave the name empty. */
static sward_status write_durably(const char *folder, const char *name, span bytes, sward_error *error)
{
    const file_path path = path_in(folder, name), draft = file_draft_path(path.text);
    if (file_holds(path.text, bytes))
        return SWARD_OK;
    TRY(file_write(draft.text, bytes, error));
    sward_status status = path_sync(draft.text, error);
    if (status == SWARD_OK && rename(draft.text, path.text) != 0)
        status = system_failure(error, "write", path.text);
    file_remove(draft.text, NULL);
    return status == SWARD_OK ? path_sync(folder, error) : status;
}

/* False unless the mirror has a manifest of that name. */
static bool read_name(const publishing *work, const char *name, hash128 *id)
{
    buffer text = {0};
    manifest manifest = {0};
    const bool sound =
        file_read(path_in(work->bakes.text, name).text, MANIFEST_MAX_BYTES, &text, NULL) == SWARD_OK &&
        manifest_parse(buffer_span(&text), &manifest, NULL) == SWARD_OK;
    *id = manifest.id;
    manifest_free(&manifest);
    buffer_free(&text);
    return sound;
}

/* This and the next are of the bake that the source has just found. */
static sward_status write_name(publishing *work, const char *name, sward_error *error)
{
    const fetch *fetch = &work->source.fetch;
    TRY(name_check(name, "tag", error));
    TRY(write_durably(work->bakes.text, name, buffer_span(&fetch->manifest_text), error));
    return json_object_set_new(work->names, name, json_from_hash(fetch->manifest.id)) == 0
               ? SWARD_OK
               : out_of_memory(error);
}

static sward_status write_bake(publishing *work, sward_error *error)
{
    fetch *fetch = &work->source.fetch;
    const file_path folder = path_in(work->bakes.text, hash_to_text(fetch->manifest.id).digits);
    if (json_array_size(work->ids) > 0 &&
        strcmp(json_string_value(json_array_get(work->ids, 0)), hash_to_text(fetch->manifest.id).digits) == 0)
        return SWARD_OK;
    TRY(fetch_into_mirror(fetch, folder.text, work->relative.text, error));
    work->relative = folder;
    return json_array_append_new(work->ids, json_from_hash(fetch->manifest.id)) == 0 ? SWARD_OK
                                                                                     : out_of_memory(error);
}

/* `listed` is one of bake.list's. What the mirror has of a damaged bake may be the only sound copy. */
static sward_status publish_if_kept(publishing *work, const json_t *listed, sward_error *error)
{
    const json_t *tags = json_object_get(listed, "tags"), *tag;
    const bool damaged = json_is_true(json_object_get(listed, "damaged"));
    const char *id = text_at(listed, "id");
    if (json_array_size(tags) == 0 && !json_is_true(json_object_get(listed, "pinned")))
        return SWARD_OK;
    if (damaged) {
        json_array_append_new(
            work->warnings,
            json_sprintf("bake %s is damaged on the daemon, and was left as it is in the mirror", id));
        return SWARD_OK;
    }
    TRY(source_find(&work->source, id, 0, error));
    TRY(write_bake(work, error));
    size_t index;
    json_array_foreach (tags, index, tag)
        TRY(write_name(work, json_is_string(tag) ? json_string_value(tag) : "", error));
    return SWARD_OK;
}

static sward_status remove_if_untagged(void *context, const char *name, bool is_folder, sward_error *error)
{
    const publishing *work = context;
    hash128 id;
    if (is_folder || strchr(name, '/') || json_object_get(work->names, name) || !read_name(work, name, &id))
        return SWARD_OK;
    return file_remove(path_in(work->bakes.text, name).text, error);
}

static sward_status publish_kept(publishing *work, sward_error *error)
{
    json_t *reply = NULL;
    sward_status status = http_command(work->call, "bake.list", work->call->request, &reply, error);
    const json_t *bakes = json_object_get(reply, "bakes");
    for (size_t i = 0; status == SWARD_OK && i < json_array_size(bakes); i++)
        status = publish_if_kept(work, json_array_get(bakes, i), error);
    json_decref(reply);
    TRY(status);
    return json_array_size(work->warnings) > 0
               ? SWARD_OK
               : folder_walk(work->bakes.text, remove_if_untagged, work, error);
}

static sward_status publish(publishing *work, const char *folder, sward_error *error)
{
    invocation *call = work->call;
    const char *only = flag_value(call, "bake"), *bake = only ? only : LATEST_NAME;
    hash128 id = {0};
    work->bakes = path_in(path_in(path_in(folder, "v1/levels").text, call->level).text, "bakes");
    read_name(work, LATEST_NAME, &id);
    work->relative = path_in(work->bakes.text, hash_to_text(id).digits);

    TRY(source_await(&work->source, call, bake, error));
    TRY(write_bake(work, error));
    TRY(write_durably(folder, MIRROR_MARK_NAME, (span){(const uint8_t *)MIRROR_MARK, strlen(MIRROR_MARK)},
                      error));
    if (!hash_from_text(bake, &id))
        TRY(write_name(work, bake, error));
    if (!only)
        TRY(publish_kept(work, error));

    call->reply =
        json_pack("{so sO sO sO sO sI}", "folder", json_from_word(folder), "id", json_array_get(work->ids, 0),
                  "bakes", work->ids, "names", work->names, "warnings", work->warnings, "bytes_downloaded",
                  (json_int_t)work->source.fetch.transfer.bytes_downloaded);
    return call->reply ? SWARD_OK : out_of_memory(error);
}

static sward_status run_publish(invocation *call, sward_error *error)
{
    const char *folder = call->arguments.words[0];
    if (!*folder || strstr(folder, "://"))
        return misuse(call, error,
                      "a mirror is written to a folder; a tool such as rclone copies that to a bucket");
    publishing work = {.call = call, .ids = json_array(), .names = json_object(), .warnings = json_array()};
    sward_status status = source_open(call, &work.source, error);
    if (status == SWARD_OK)
        status = publish(&work, folder, error);
    source_close(&work.source);
    json_decref(work.ids);
    json_decref(work.names);
    json_decref(work.warnings);
    return status;
}

static void print_publishing(const invocation *call)
{
    const size_t count = json_array_size(json_object_get(call->reply, "bakes"));
    printf("%s: %zu bake%s published to %s\n", call->level, count, count == 1 ? "" : "s",
           text_at(call->reply, "folder"));
    const char *name;
    json_t *id;
    json_object_foreach (json_object_get(call->reply, "names"), name, id)
        printf("  %-22s %s\n", name, json_string_value(id));
}

/* clang-format off */
static const flag publish_flags[] = {
    {"bake", "ID|TAG|latest", "this bake alone; by default the latest, and all that are tagged or pinned", 0},
    {"wait", "SECONDS", "for an out-of-date level to get a current bake", 0},
    {0},
};

const command publish_commands[] = {
    {"publish", "L DIR", "Write bakes to a static mirror, which \"fetch\" takes as its --server.",
     "publish valley /srv/www/grass",
     TARGET_LEVEL, 1, 1, publish_flags, run_publish, print_publishing, NULL, 0},
    {0},
};
/* clang-format on */
