#include "bake/manifest.h"

#include <stdlib.h>

static int by_name(const void *first, const void *second)
{
    return strcmp(((const manifest_file *)first)->name.text, ((const manifest_file *)second)->name.text);
}

/* Sorts the files on the way. */
static hash128 id_of(manifest *manifest)
{
    qsort(manifest->files, manifest->file_count, sizeof *manifest->files, by_name);
    hash128 id = {0};
    for (const manifest_file *file = manifest->files; file < manifest->files + manifest->file_count; file++) {
        const hash128 parts[] = {
            id, hash_bytes(file->name.text, strlen(file->name.text)), {file->size, 0}, file->checksum};
        id = hash_bytes(parts, sizeof parts);
    }
    return id;
}

static void list_file(manifest *manifest, bake_name name, uint64_t size, hash128 checksum)
{
    manifest->files[manifest->file_count++] =
        (manifest_file){.name = name, .size = size, .checksum = checksum};
}

static json_t *manifest_to_json(const manifest *manifest, const metadata *surfaces, size_t count)
{
    json_t *files = json_object(), *described = json_object();
    uint64_t size = 0, blades = 0, chunks = 0;
    int faults = 0;
    for (const manifest_file *file = manifest->files; file < manifest->files + manifest->file_count; file++) {
        size += file->size;
        faults |= json_object_set_new(
            files, file->name.text,
            json_pack("{sI so}", "size", (json_int_t)file->size, "checksum", json_from_hash(file->checksum)));
    }
    for (size_t i = 0; i < count; i++) {
        const metadata *surface = &surfaces[i];
        blades += surface->blades;
        chunks += surface->chunks;
        faults |= json_object_set_new(described, surface->surface,
                                      json_pack("{so si sI sI}", "content", json_from_hash(surface->content),
                                                "format", (int)surface->format, "blades",
                                                (json_int_t)surface->blades, "chunks",
                                                (json_int_t)surface->chunks));
    }
    return json_pack("{si so sI sI sI so so}", "format", MANIFEST_FORMAT, "id",
                     faults ? NULL : json_from_hash(manifest->id), "size", (json_int_t)size, "blades",
                     (json_int_t)blades, "chunks", (json_int_t)chunks, "files", files, "surfaces", described);
}

sward_status manifest_write(const metadata *surfaces, size_t count, const level_file_header *level,
                            buffer *text, hash128 *id, sward_error *error)
{
    manifest made = {.files = calloc(2 * count + 1, sizeof *made.files)};
    if (!made.files)
        return out_of_memory(error);
    list_file(&made, bake_name_of(LEVEL_FILE_NAME, ""), level->size, level->checksum);
    sward_status status = SWARD_OK;
    for (size_t i = 0; i < count && status == SWARD_OK; i++) {
        status = metadata_write(&surfaces[i], text, error);
        list_file(&made, bake_name_of(surfaces[i].surface, METADATA_SUFFIX), text->size,
                  hash_bytes(text->data, text->size));
        list_file(&made, surfaces[i].payload, surfaces[i].size, surfaces[i].checksum);
    }
    *id = made.id = id_of(&made);
    if (status == SWARD_OK)
        status = json_to_file(manifest_to_json(&made, surfaces, count), text, error);
    manifest_free(&made);
    return status;
}

static bool take_file(const char *name, const json_t *described, manifest_file *file)
{
    if (strcmp(name, LEVEL_FILE_NAME) == 0)
        file->kind = BAKE_FILE_LEVEL;
    else if (bake_name_split(name, PAYLOAD_SUFFIX, file->surface))
        file->kind = BAKE_FILE_PAYLOAD;
    else if (bake_name_split(name, METADATA_SUFFIX, file->surface))
        file->kind = BAKE_FILE_METADATA;
    else
        return false;
    file->name = bake_name_of(name, "");
    return json_count_at(described, "size", &file->size) &&
           json_hash_at(described, "checksum", &file->checksum);
}

static sward_status take_manifest(const json_t *object, manifest *parsed, sward_error *error)
{
    uint64_t format = 0;
    json_t *files = json_object_get(object, "files"), *described;
    if (json_count_at(object, "format", &format) && format > MANIFEST_FORMAT)
        return failure(error, SWARD_UNSUPPORTED, "the manifest is from a newer version; upgrade sward");
    if (format == 0 || !json_is_object(files) || !json_hash_at(object, "id", &parsed->id))
        return failure(error, SWARD_CORRUPT, "the manifest lacks its \"format\", \"id\" or \"files\"");
    parsed->files = calloc(json_object_size(files) + 1, sizeof *parsed->files);
    if (!parsed->files)
        return out_of_memory(error);
    const char *name;
    json_object_foreach (files, name, described)
        if (!take_file(name, described, &parsed->files[parsed->file_count++]))
            return failure(error, SWARD_CORRUPT, "the manifest lists \"%.128s\", which is no file of a bake",
                           name);
    if (!hash_equal(id_of(parsed), parsed->id) || !manifest_find(parsed, LEVEL_FILE_NAME))
        return failure(error, SWARD_CORRUPT,
                       "the files in the manifest are not those that its id stands for");
    return SWARD_OK;
}

sward_status manifest_parse(span text, manifest *parsed, sward_error *error)
{
    *parsed = (manifest){0};
    json_t *object;
    TRY(json_parse(text, "the manifest", &object, error));
    const sward_status status = take_manifest(object, parsed, error);
    json_decref(object);
    return status;
}

void manifest_free(manifest *manifest)
{
    free(manifest->files);
    *manifest = (struct manifest){0};
}

const manifest_file *manifest_find(const manifest *manifest, const char *name)
{
    const manifest_file key = {.name = bake_name_of(name, "")};
    if (manifest->file_count == 0 || strcmp(key.name.text, name) != 0)
        return NULL;
    return bsearch(&key, manifest->files, manifest->file_count, sizeof key, by_name);
}
