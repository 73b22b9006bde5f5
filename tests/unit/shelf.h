/* A shelf: files in memory, and a bake made on it. For unit tests and fuzzers. */
#ifndef SWARD_TESTS_SHELF_H
#define SWARD_TESTS_SHELF_H

#include "bake/manifest.h"
#include "bake/payload_writer.h"
#include "scenes/scenes.h"
#include "sward/bake.h"

#include <stdlib.h>

typedef struct shelved {
    char name[160];
    buffer bytes;
} shelved;

/* Zeroed is empty. */
typedef struct shelf {
    shelved files[64];
    size_t count;
    int open_files;
    size_t largest_read, bytes_read;
    long reads_left; /* if above 0, the read that takes it to 0 fails */
} shelf;

static inline void shelf_free(shelf *shelf)
{
    while (shelf->count > 0)
        buffer_free(&shelf->files[--shelf->count].bytes);
}

static inline buffer *shelf_find(shelf *shelf, const char *name)
{
    for (size_t i = 0; i < shelf->count; i++)
        if (strcmp(shelf->files[i].name, name) == 0)
            return &shelf->files[i].bytes;
    return NULL;
}

/* An empty file of that name. */
static inline buffer *shelf_make(shelf *shelf, const char *name)
{
    if (!shelf_find(shelf, name)) {
        must(shelf->count < COUNT_OF(shelf->files) ? SWARD_OK : SWARD_TOO_LARGE, NULL);
        snprintf(shelf->files[shelf->count++].name, sizeof shelf->files->name, "%s", name);
    }
    buffer_clear(shelf_find(shelf, name));
    return shelf_find(shelf, name);
}

static inline sward_status shelf_put(void *shelf, const char *name, span bytes, sward_error *error)
{
    (void)error;
    put_bytes(shelf_make(shelf, name), bytes.data, bytes.size);
    return SWARD_OK;
}

static inline sward_status shelf_open(void *user, const char *name, void **file, uint64_t *size,
                                      sward_error *error)
{
    (void)error;
    buffer *found = *file = shelf_find(user, name);
    *size = found ? found->size : 0;
    ((shelf *)user)->open_files += found != NULL;
    return found ? SWARD_OK : SWARD_NOT_FOUND;
}

static inline sward_status shelf_read(void *user, void *file, uint64_t offset, void *bytes, size_t size,
                                      sward_error *error)
{
    shelf *shelf = user;
    if (shelf->reads_left > 0 && --shelf->reads_left == 0)
        return failure(error, SWARD_IO, "the disc is scratched");
    must(offset + size <= ((buffer *)file)->size ? SWARD_OK : SWARD_INVALID, NULL);
    memcpy(bytes, ((buffer *)file)->data + offset, size);
    shelf->bytes_read += size;
    shelf->largest_read = size > shelf->largest_read ? size : shelf->largest_read;
    return SWARD_OK;
}

static inline void shelf_close(void *user, void *file)
{
    (void)file;
    ((shelf *)user)->open_files--;
}

static inline sward_files shelf_files(shelf *shelf)
{
    return (sward_files){shelf, shelf_open, shelf_read, shelf_close};
}

typedef struct shelved_surface {
    scene *scene;
    const surface *surface;
} shelved_surface;

static inline sward_status provide_placed(void *context, uint32_t number, chunk *provided, sward_error *error)
{
    const shelved_surface *of = context;
    return placer_place_chunk(&of->scene->placer, of->scene->level, of->surface, number, provided, error);
}

static inline sward_status write_within(void *file, uint64_t offset, span bytes, sward_error *error)
{
    (void)error;
    memcpy(((buffer *)file)->data + offset, bytes.data, bytes.size);
    return SWARD_OK;
}

static inline level_file_header shelf_put_level(shelf *shelf, const level *level)
{
    level_file file;
    must(level_file_build(level, &file, NULL), NULL);
    buffer *out = shelf_make(shelf, LEVEL_FILE_NAME);
    put_bytes(out, file.head.data, file.head.size);
    put_bytes(out, file.description.data, file.description.size);
    for (uint32_t i = 1; i < file.header.piece_count; i++) {
        const tile *each =
            CONTAINER_OF(table_find(&level->pool->tiles, level_file_pieces(&file)[i].hash), tile, entry);
        put_bytes(out, each->bytes, each->size);
    }
    level_file_free(&file);
    return file.header;
}

static inline metadata shelf_put_surface(shelf *shelf, shelved_surface of, payload_format format)
{
    payload_basis basis;
    payload_header header;
    buffer head = {0};
    const chunk_provider chunks = {provide_placed, &of};
    must(payload_basis_of(of.scene->level, of.surface, &basis, NULL), NULL);
    must(payload_head_survey(&basis, format, chunks, &header, &head, NULL), NULL);
    const metadata baked = metadata_of(&basis, &header);
    buffer *payload = shelf_make(shelf, baked.payload.text);
    buffer_extend(payload, header.size);
    must(payload_write(buffer_span(&head), chunks, (byte_sink){write_within, payload}, NULL), NULL);
    buffer_free(&head);

    char name[sizeof shelf->files->name];
    snprintf(name, sizeof name, "%s" METADATA_SUFFIX, of.surface->entity.name);
    must(metadata_write(&baked, shelf_make(shelf, name), NULL), NULL);
    return baked;
}

/* Bakes a scene of up to four surfaces. Returns the payload of its ground. */
static inline buffer *shelf_bake(shelf *shelf, scene *scene, payload_format format)
{
    metadata baked[4];
    size_t count = 0;
    for (; count < level_count(scene->level, ENTITY_SURFACE) && count < COUNT_OF(baked); count++)
        baked[count] =
            shelf_put_surface(shelf, (shelved_surface){scene, level_surface_at(scene->level, count)}, format);
    hash128 id;
    const level_file_header level = shelf_put_level(shelf, scene->level);
    must(manifest_write(baked, count, &level, shelf_make(shelf, MANIFEST_NAME), &id, NULL), NULL);
    return shelf_find(shelf, "ground" PAYLOAD_SUFFIX);
}

/* Six chunks of a few blades each, with a painted map; of three species or of one. */
static inline void scene_start_tiny(scene *scene, bool mixed)
{
    scene_start(scene, 6, 4);
    scene_set(scene, ENTITY_SURFACE, GROUND, "chunk-size", VALUE(2));
    scene_set(scene, ENTITY_SURFACE, GROUND, "density", VALUE(2));
    scene_set(scene, ENTITY_SURFACE, GROUND, "map-size", VALUE(12, 8));
    scene_dab(scene, brush_for(SWARD_CHANNEL_DRYNESS, 0.7F, 2), 1, 1);
    if (mixed)
        scene_dab(scene, brush_for(SWARD_CHANNEL_PRESETS, PRESET_UNDERGROWTH, 2.5F), 5, 2);
}

/* Makes a head's hashes agree with whatever it holds, so that a reader gets past them to its structure. */
static inline void payload_reseal(buffer *payload)
{
    if (payload->size < sizeof(payload_header))
        return;
    payload_header *header = (void *)payload->data;
    reader in = reader_of((span){payload->data + sizeof *header, payload->size - sizeof *header});
    const span species = take_bytes(&in, header->species_count * sizeof(species_header));
    const span table = take_bytes(&in, header->run_count * sizeof(run_entry));
    if (!in.failed) {
        header->species = hash_bytes(species.data, species.size);
        header->table = table_hash(table);
    }
    header->checksum = hash_bytes(header, offsetof(payload_header, checksum));
}

#endif
