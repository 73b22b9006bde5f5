/* The files of bakes and of exported levels. Hashes are made to agree first, or little else would be tried.
 */
#include "bake/level_reader.h"
#include "bake/validation.h"
#include "document/level_document.h"
#include "fuzz/targets.h"
#include "scenes/sectors.h"

static void sow_file(shelf *seeds, const char *name, bool mixed, payload_format format)
{
    scene scene;
    shelf bake = {0};
    scene_start_tiny(&scene, mixed);
    shelf_bake(&bake, &scene, format);
    put_bytes(new_seed(seeds), shelf_find(&bake, name)->data, shelf_find(&bake, name)->size);
    shelf_free(&bake);
    scene_end(&scene);
}

static sward_status count_blades(void *blades, const stored_chunk *stored, sward_error *error)
{
    (void)error;
    for (uint32_t i = 0; i < stored->run_count; i++)
        *(uint64_t *)blades += stored->runs[i].entry.count;
    return SWARD_OK;
}

static bool run_payload(span input)
{
    buffer bytes = {0};
    put_bytes(&bytes, input.data, input.size);
    payload_reseal(&bytes);
    payload_reader payload = {.file = bake_file_in_memory("payload", buffer_span(&bytes))};
    sward_error error;
    bool sound = accepted(payload_open(&payload, &error), &error);
    if (sound) {
        uint64_t blades = 0;
        must(payload_each_chunk(&payload, count_blades, &blades, &error), &error);
        promise(blades == payload.header.blades);
        sound = accepted(payload_check_runs(&payload, &error), &error);
    }
    buffer_free(&bytes);
    return sound;
}

static void sow_payloads(shelf *seeds)
{
    sow_file(seeds, "ground" PAYLOAD_SUFFIX, false, FORMAT_PLAIN);
    sow_file(seeds, "ground" PAYLOAD_SUFFIX, false, FORMAT_FITTING);
    sow_file(seeds, "ground" PAYLOAD_SUFFIX, true, FORMAT_FITTING);
}

const fuzz_target fuzz_payloads = {"payloads", run_payload, sow_payloads};

static void level_file_reseal(buffer *file)
{
    level_file_header *header = (void *)file->data;
    if (file->size < sizeof *header || header->piece_count == 0 ||
        header->piece_count > (file->size - sizeof *header) / sizeof(level_piece))
        return;
    level_piece *description = (void *)(header + 1);
    if (description->offset <= file->size && description->size <= file->size - description->offset)
        description->hash = hash_bytes(file->data + description->offset, description->size);
    header->table =
        table_hash((span){(const uint8_t *)description, header->piece_count * sizeof(level_piece)});
    header->checksum = hash_bytes(header, offsetof(level_file_header, checksum));
}

static bool finish_level(sward_status status, const sward_error *error, level *const *level, tile_pool *pool)
{
    if (accepted(status, error))
        exercise_level(*level);
    level_release(*level);
    promise(pool->tiles.count == 0);
    tile_pool_free(pool);
    return status == SWARD_OK;
}

static bool run_level_file(span input)
{
    buffer bytes = {0};
    put_bytes(&bytes, input.data, input.size);
    level_file_reseal(&bytes);
    const bake_file file = bake_file_in_memory("level", buffer_span(&bytes));
    tile_pool pool;
    tile_pool_init(&pool);
    level *level = NULL;
    sward_error error;
    const sward_status status = level_file_read(&file, &pool, SAMPLES_KEPT, &level, &error);
    buffer_free(&bytes);
    return finish_level(status, &error, &level, &pool);
}

static void sow_level_files(shelf *seeds)
{
    sow_file(seeds, LEVEL_FILE_NAME, true, FORMAT_FITTING);
}

const fuzz_target fuzz_level_files = {"level-files", run_level_file, sow_level_files};

static bool run_bake_json(span input)
{
    sward_error error;
    metadata described;
    manifest listed;
    const bool is_metadata = accepted(metadata_parse(input, "metadata", &described, &error), &error);
    const bool is_manifest = accepted(manifest_parse(input, &listed, &error), &error);
    promise(!is_metadata || !strpbrk(described.payload.text, "/\\"));
    for (size_t i = 0; is_manifest && i < listed.file_count; i++)
        promise(!strpbrk(listed.files[i].name.text, "/\\") && *listed.files[i].name.text != '.');
    manifest_free(&listed);
    return is_metadata || is_manifest;
}

static void sow_bake_json(shelf *seeds)
{
    sow_file(seeds, "ground" METADATA_SUFFIX, true, FORMAT_FITTING);
    sow_file(seeds, MANIFEST_NAME, true, FORMAT_FITTING);
}

const fuzz_target fuzz_bake_json = {"bake-json", run_bake_json, sow_bake_json};

static void export_level(shelf *folder)
{
    scene scene;
    scene_start_tiny(&scene, true);
    const ground_point road[] = {{0, 0}, {3, 1}, {6, 4}};
    scene_add_volume(&scene, (const setting[]){{"shape", {{SHAPE_PATH}}}, {"density", {{0}}}, {0}}, road,
                     COUNT_OF(road));
    scene_add_volume(&scene, (const setting[]){{"shape", {{SHAPE_CAPSULE}}}, {"dryness", {{1}}}, {0}}, NULL,
                     0);
    buffer slab = {0};
    put_panel_geometry(&slab, &(panel){{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, 1}, 1, 0.125);
    scene_add_mesh(&scene, scene_add_sector(&scene, "yard"), "slab", &slab,
                   (const setting[]){{"at", {{1, 2, 3}}}, {0}});
    must(level_to_document(scene.level, shelf_put, folder, NULL), NULL);
    scene_end(&scene);
}

/* The first byte chooses the file of an export that the rest replaces. */
static bool run_level_json(span input)
{
    static shelf exported; /* making it takes ten times as long as reading it */
    if (exported.count == 0)
        export_level(&exported);
    reader in = reader_of(input);
    const size_t replaced = take_u8(&in) % exported.count;
    shelf folder = {0};
    for (size_t i = 0; i < exported.count; i++)
        shelf_put(&folder, exported.files[i].name,
                  i == replaced ? take_rest(&in) : buffer_span(&exported.files[i].bytes), NULL);
    const sward_files files = shelf_files(&folder);
    tile_pool pool;
    tile_pool_init(&pool);
    level *level = NULL;
    sward_error error;
    const sward_status status = exported_level_read(&files, "", &pool, SAMPLES_KEPT, &level, &error);
    shelf_free(&folder);
    return finish_level(status, &error, &level, &pool);
}

static void sow_level_json(shelf *seeds)
{
    shelf folder = {0};
    export_level(&folder);
    for (size_t i = 0; i < folder.count; i++) {
        if (!strstr(folder.files[i].name, ".json"))
            continue;
        buffer *seed = new_seed(seeds);
        put_u8(seed, (uint8_t)i);
        put_bytes(seed, folder.files[i].bytes.data, folder.files[i].bytes.size);
    }
    shelf_free(&folder);
}

const fuzz_target fuzz_level_json = {"level-json", run_level_json, sow_level_json};
