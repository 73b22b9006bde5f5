#include "bake/metadata.h"

#include "base/array.h"

static const struct {
    const char *key;
    size_t offset;
} print_keys[] = {
    {"terrain", offsetof(fingerprints, terrain)},     {"settings", offsetof(fingerprints, settings)},
    {"painting", offsetof(fingerprints, painting)},   {"placement", offsetof(fingerprints, placement)},
    {"rendering", offsetof(fingerprints, rendering)}, {"flora", offsetof(fingerprints, flora)},
};

json_t *fingerprints_to_json(const fingerprints *prints)
{
    json_t *object = json_object();
    for (size_t i = 0; i < COUNT_OF(print_keys); i++) {
        const hash128 *print = (const void *)((const char *)prints + print_keys[i].offset);
        if (json_object_set_new(object, print_keys[i].key, json_from_hash(*print)) != 0) {
            json_decref(object);
            return NULL;
        }
    }
    return object;
}

bool fingerprints_from_json(const json_t *object, fingerprints *prints)
{
    for (size_t i = 0; i < COUNT_OF(print_keys); i++)
        if (!json_hash_at(object, print_keys[i].key, (void *)((char *)prints + print_keys[i].offset)))
            return false;
    return true;
}

sward_status level_prints_to_json(const level *level, json_t **described, sward_error *error)
{
    *described = json_object();
    for (size_t i = 0; i < level_count(level, ENTITY_SURFACE); i++) {
        const surface *surface = level_surface_at(level, i);
        fingerprints prints;
        TRY(surface_fingerprints(level, surface, PLACEMENT_ALGORITHM, &prints, error));
        if (json_object_set_new(*described, surface->entity.name,
                                json_pack("{sb so}", "needs_bake", surface->needs_bake, "fingerprints",
                                          fingerprints_to_json(&prints))) != 0)
            return out_of_memory(error);
    }
    return *described ? SWARD_OK : out_of_memory(error);
}

metadata metadata_of(const payload_basis *basis, const payload_header *header)
{
    metadata made = {.payload = bake_name_of(basis->surface, PAYLOAD_SUFFIX),
                     .format = header->format,
                     .gpu_stride = header->gpu_stride,
                     .algorithm = header->algorithm,
                     .size = header->size,
                     .blades = header->blades,
                     .chunks = header->chunk_count,
                     .checksum = header->checksum,
                     .content = header->content,
                     .prints = basis->prints};
    memcpy(made.surface, basis->surface, sizeof made.surface);
    return made;
}

sward_status metadata_write(const metadata *metadata, buffer *text, sward_error *error)
{
    return json_to_file(
        json_pack("{ss ss si si si sI sI sI so so so}", "surface", metadata->surface, "payload",
                  metadata->payload.text, "format", (int)metadata->format, "gpu_stride",
                  (int)metadata->gpu_stride, "algorithm", (int)metadata->algorithm, "size",
                  (json_int_t)metadata->size, "blades", (json_int_t)metadata->blades, "chunks",
                  (json_int_t)metadata->chunks, "checksum", json_from_hash(metadata->checksum), "content",
                  json_from_hash(metadata->content), "fingerprints", fingerprints_to_json(&metadata->prints)),
        text, error);
}

static bool take_small(const json_t *object, const char *key, uint32_t *number)
{
    uint64_t wide = 0;
    const bool found = json_count_at(object, key, &wide) && wide <= UINT32_MAX;
    *number = (uint32_t)wide;
    return found;
}

static bool take_names(const json_t *object, metadata *parsed)
{
    const char *surface = json_string_value(json_object_get(object, "surface"));
    const char *payload = json_string_value(json_object_get(object, "payload"));
    char stem[NAME_SIZE];
    if (!surface || !payload || name_check(surface, "surface", NULL) != SWARD_OK ||
        !bake_name_split(payload, PAYLOAD_SUFFIX, stem))
        return false;
    snprintf(parsed->surface, sizeof parsed->surface, "%s", surface);
    parsed->payload = bake_name_of(stem, PAYLOAD_SUFFIX);
    return true;
}

sward_status metadata_parse(span text, const char *name, metadata *parsed, sward_error *error)
{
    *parsed = (metadata){0};
    json_t *object;
    sward_error cause;
    if (json_parse(text, name, &object, &cause) != SWARD_OK)
        return failure(error, SWARD_CORRUPT, "%s", cause.message);
    const bool whole = take_small(object, "format", &parsed->format) && take_names(object, parsed) &&
                       take_small(object, "gpu_stride", &parsed->gpu_stride) &&
                       take_small(object, "algorithm", &parsed->algorithm) &&
                       json_count_at(object, "size", &parsed->size) &&
                       json_count_at(object, "blades", &parsed->blades) &&
                       json_count_at(object, "chunks", &parsed->chunks) &&
                       json_hash_at(object, "checksum", &parsed->checksum) &&
                       json_hash_at(object, "content", &parsed->content) &&
                       fingerprints_from_json(json_object_get(object, "fingerprints"), &parsed->prints);
    json_decref(object);
    if (parsed->format > FORMAT_MANY_SPECIES)
        return failure(error, SWARD_UNSUPPORTED, "%s is of format %u, and this version reads formats 1 to %d",
                       name, parsed->format, FORMAT_MANY_SPECIES);
    return whole ? SWARD_OK : failure(error, SWARD_CORRUPT, "%s lacks keys of a surface's metadata", name);
}
