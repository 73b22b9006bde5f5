#include "bake/estimate.h"
#include "bake/level_reader.h"
#include "bake/validation.h"
#include "document/level_document.h"
#include "unit/random_edits.h"
#include "unit/shelf.h"
#include "unit/testing.h"

static verdict validate(shelf *shelf, const level *level, bool quick)
{
    const sward_files files = shelf_files(shelf);
    const validation validation = {.files = &files, .quick = quick, .gpu_stride = sizeof(sward_gpu_blade)};
    verdict found = {0};
    baked_surface baked;
    fingerprints present;
    must(surface_fingerprints(level, level_surface(level, GROUND), PLACEMENT_ALGORITHM, &present, NULL),
         NULL);
    must(baked_surface_open(&validation, "ground", &baked, &found, NULL), NULL);
    baked_surface_compare(&baked, "ground", &present, &found);
    bake_file_close(&baked.payload.file);
    assert_int_equal(shelf->open_files, 0);
    return found;
}

/* A tiny scene, baked in format 1, 2 or 3. */
typedef struct example {
    scene scene;
    shelf shelf;
    buffer *payload;
} example;

static void example_start(example *example, payload_format format)
{
    example->shelf = (shelf){0};
    scene_start_tiny(&example->scene, format == FORMAT_MANY_SPECIES);
    example->payload =
        shelf_bake(&example->shelf, &example->scene, format == FORMAT_PLAIN ? format : FORMAT_FITTING);
    assert_int_equal(((const payload_header *)(void *)example->payload->data)->format, format);
}

static void example_end(example *example)
{
    shelf_free(&example->shelf);
    scene_end(&example->scene);
}

static sward_bake_state example_state(example *example)
{
    return validate(&example->shelf, example->scene.level, false).state;
}

static void assert_reads_back(scene *scene, payload_format format)
{
    shelf shelf = {0};
    payload_reader payload = {.file =
                                  bake_file_in_memory("", buffer_span(shelf_bake(&shelf, scene, format)))};
    buffer index = {0}, room = {0};
    assert_int_equal(payload_open(&payload, NULL), SWARD_OK);
    assert_int_equal(payload_index_read(&payload, &index, NULL), SWARD_OK);
    assert_hash_equal(payload.header.content, ground_content(scene));
    for (uint32_t number = 0; number < payload.header.chunk_count; number++) {
        stored_chunk stored;
        chunk read, *placed = scene_place(scene, number);
        payload_index_find(&index, number, &stored);
        assert_int_equal(payload_read_chunk(&payload, &stored, &room, &read, NULL), SWARD_OK);
        assert_int_equal(read.run_count, placed->run_count);
        for (uint32_t i = 0; i < read.run_count; i++)
            assert_memory_equal(read.runs[i].blades, placed->runs[i].blades,
                                placed->runs[i].count * sizeof(blade));
        free(placed);
    }
    buffer_free(&index);
    buffer_free(&room);
    shelf_free(&shelf);
}

TEST(every_format_reads_back_the_blades_that_were_placed)
{
    scene scene;
    scene_start_with_everything(&scene);
    assert_reads_back(&scene, FORMAT_FITTING);
    scene_end(&scene);

    scene_start(&scene, 40, 30);
    scene_raise_hills(&scene, 33, 33);
    scene_paint_all_over(&scene, 50, 50);
    assert_reads_back(&scene, FORMAT_PLAIN);
    assert_reads_back(&scene, FORMAT_FITTING);
    scene_flood(&scene, SWARD_CHANNEL_DENSITY, 0);
    assert_reads_back(&scene, FORMAT_PLAIN);
    assert_reads_back(&scene, FORMAT_FITTING);
    scene_end(&scene);
}

TEST(no_flipped_bit_and_no_other_length_is_valid)
{
    for (payload_format format = FORMAT_PLAIN; format <= FORMAT_MANY_SPECIES; format++) {
        example example;
        example_start(&example, format);
        buffer *payload = example.payload;
        const size_t size = payload->size;
        for (size_t bit = 0; bit < size * 8; bit++) {
            payload->data[bit / 8] ^= (uint8_t)(1 << bit % 8);
            const sward_bake_state found = example_state(&example);
            const bool in_format = bit / 32 == offsetof(payload_header, format) / 4;
            assert_true(found == SWARD_BAKE_CORRUPT || (in_format && found == SWARD_BAKE_UNSUPPORTED_FORMAT));
            payload->data[bit / 8] ^= (uint8_t)(1 << bit % 8);
        }
        put_u8(payload, 0);
        for (payload->size = 0; payload->size <= size + 1; payload->size++)
            assert_int_equal(validate(&example.shelf, example.scene.level, true).state,
                             payload->size == size ? SWARD_BAKE_VALID : SWARD_BAKE_CORRUPT);
        example_end(&example);
    }
}

#define HEADER(member) offsetof(payload_header, member)
#define SECTION(index, member) \
    (sizeof(payload_header) + (index) * sizeof(species_header) + offsetof(species_header, member))
#define RUN(index, member) (SECTION(3, id) + (index) * sizeof(run_entry) + offsetof(run_entry, member))

TEST(a_broken_structure_is_refused_even_if_its_hashes_agree)
{
    static const struct {
        size_t offset;
        int32_t added;
        const char *complaint;
    } faults[] = {
        {SECTION(0, id), -1, "zero, repeated"},
        {SECTION(1, id), -1, "zero, repeated"},
        {SECTION(1, first_run), 1, "overlap or leave a gap"},
        {SECTION(1, first_run), -1, "overlap or leave a gap"},
        {SECTION(2, run_count), 1, "out of bounds"},
        {SECTION(2, run_count), -1, "totals"},
        {SECTION(1, blades), 1, "totals"},
        {SECTION(0, capacity), -6 * CAPACITY_BLOCK, "capacity"},
        {HEADER(blades), 1, "sizes in its header"},
        {HEADER(format), -1, "number of species"},
        {HEADER(record_size), 16, "record size"},
        {HEADER(chunk_count), -1, "out of bounds"},
        {HEADER(settings), 1, "placement fingerprint"},
        {HEADER(content), 1, "content hash"},
        {RUN(0, count), -1, "totals"},
        {RUN(0, species), 1, "out of order"},
        {RUN(1, chunk), -1, "out of order"},
        {RUN(0, candidates), 1 << 20, "out of bounds"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        example example;
        example_start(&example, FORMAT_MANY_SPECIES);
        assert_int_equal(((const payload_header *)(void *)example.payload->data)->species_count, 3);
        uint32_t *field = (void *)(example.payload->data + faults[i].offset);
        *field += (uint32_t)faults[i].added;
        payload_reseal(example.payload);
        const verdict found = validate(&example.shelf, example.scene.level, true);
        assert_int_equal(found.state, SWARD_BAKE_CORRUPT);
        assert_mentions(found.reason, faults[i].complaint);
        example_end(&example);
    }
}

TEST(a_profile_or_material_must_agree_with_the_payloads_own_fingerprint)
{
    const size_t offsets[] = {SECTION(1, profile), SECTION(1, material)};
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        example example;
        example_start(&example, FORMAT_MANY_SPECIES);
        example.payload->data[offsets[i]]++;
        assert_mentions(validate(&example.shelf, example.scene.level, true).reason,
                        "disagree with its fingerprint");
        example_end(&example);
    }
}

TEST(a_change_of_looks_changes_no_byte_of_a_payload)
{
    example example;
    example_start(&example, FORMAT_MANY_SPECIES);
    const hash128 before = hash_bytes(example.payload->data, example.payload->size);
    scene_set(&example.scene, ENTITY_SPECIES, 1, "tip-colour", VALUE(1, 0, 0));
    scene_dab(&example.scene, brush_for(SWARD_CHANNEL_WIND, 2, 2), 3, 2);
    const verdict found = validate(&example.shelf, example.scene.level, false);
    assert_true(found.state == SWARD_BAKE_VALID && found.rendering_behind);
    shelf_bake(&example.shelf, &example.scene, FORMAT_FITTING);
    assert_hash_equal(hash_bytes(example.payload->data, example.payload->size), before);
    example_end(&example);
}

TEST(a_later_algorithm_makes_a_bake_stale)
{
    scene scene;
    scene_start_tiny(&scene, false);
    fingerprints baked, later;
    must(surface_fingerprints(scene.level, scene_ground(&scene), PLACEMENT_ALGORITHM, &baked, NULL), NULL);
    must(surface_fingerprints(scene.level, scene_ground(&scene), PLACEMENT_ALGORITHM + 1, &later, NULL),
         NULL);
    assert_int_equal(verdict_from_prints("ground", &baked, &later).state, SWARD_BAKE_STALE);
    scene_end(&scene);
}

TEST(checking_reads_a_page_or_a_run_at_a_time_and_a_quick_check_no_records)
{
    scene scene;
    shelf shelf = {0};
    scene_start(&scene, 128, 128);
    scene_set(&scene, ENTITY_SURFACE, GROUND, "chunk-size", VALUE(2));
    scene_set(&scene, ENTITY_SURFACE, GROUND, "density", VALUE(16));
    const size_t size = shelf_bake(&shelf, &scene, FORMAT_FITTING)->size;
    assert_int_equal(validate(&shelf, scene.level, true).state, SWARD_BAKE_VALID);
    assert_in_range(shelf.bytes_read, 1, size / 10);
    assert_int_equal(validate(&shelf, scene.level, false).state, SWARD_BAKE_VALID);
    assert_in_range(shelf.bytes_read, size, size * 2);
    assert_int_equal(shelf.largest_read, TABLE_PAGE_BYTES);
    shelf_free(&shelf);
    scene_end(&scene);
}

static sward_status read_level_file(const buffer *bytes, sample_care care, hash128 *checksum)
{
    tile_pool pool;
    tile_pool_init(&pool);
    level *level = NULL;
    level_file again = {0};
    const bake_file file = bake_file_in_memory("", buffer_span(bytes));
    const sward_status status = level_file_read(&file, &pool, care, &level, NULL);
    if (status == SWARD_OK)
        must(level_file_build(level, &again, NULL), NULL);
    *checksum = again.header.checksum;
    level_file_free(&again);
    level_release(level);
    tile_pool_free(&pool);
    return status;
}

TEST(a_level_file_is_the_same_after_an_export_whatever_strokes_are_open)
{
    scene scene;
    scene_start_with_everything(&scene);
    dice dice = {5};
    for (int round = 0; round < 30; round++) {
        buffer edit = {0};
        put_random_edit(&edit, scene.level, &dice);
        scene_apply(&scene, &edit);
        shelf bake = {0}, folder = {0};
        const hash128 expected = shelf_put_level(&bake, scene.level).checksum;
        must(level_to_document(scene.level, shelf_put, &folder, NULL), NULL);
        const sward_files files = shelf_files(&folder);
        for (sample_care care = SAMPLES_KEPT; care <= SAMPLES_NAMED; care++) {
            hash128 checksum;
            assert_int_equal(read_level_file(shelf_find(&bake, LEVEL_FILE_NAME), care, &checksum), SWARD_OK);
            assert_hash_equal(checksum, expected);

            tile_pool pool;
            tile_pool_init(&pool);
            level *imported;
            level_file file;
            must(exported_level_read(&files, "", &pool, care, &imported, NULL), NULL);
            must(level_file_build(imported, &file, NULL), NULL);
            assert_hash_equal(file.header.checksum, expected);
            assert_int_equal(pool.resident_bytes > 0, care == SAMPLES_KEPT);
            level_file_free(&file);
            level_release(imported);
            tile_pool_free(&pool);
        }
        shelf_free(&bake);
        shelf_free(&folder);
    }
    scene_end(&scene);
}

TEST(no_damaged_byte_and_no_other_length_of_a_level_file_is_read)
{
    example example;
    example_start(&example, FORMAT_ONE_SPECIES);
    buffer *file = shelf_find(&example.shelf, LEVEL_FILE_NAME);
    const size_t size = file->size;
    hash128 checksum;
    for (size_t at = 0; at < size; at++) {
        file->data[at] ^= (uint8_t)(1 << at % 8);
        assert_int_not_equal(read_level_file(file, SAMPLES_CHECKED, &checksum), SWARD_OK);
        file->data[at] ^= (uint8_t)(1 << at % 8);
    }
    put_u8(file, 0);
    for (file->size = 0; file->size <= size + 1; file->size++)
        assert_int_equal(read_level_file(file, SAMPLES_NAMED, &checksum),
                         file->size == size ? SWARD_OK : SWARD_CORRUPT);
    example_end(&example);
}

TEST(a_manifest_cannot_name_a_path_outside_its_folder)
{
    static const char *const names[] = {"../up.swardbake", "/root.swardbake", "a\\b.swardbake", ".swardbake",
                                        "a.sh"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const metadata listed = {.surface = "a", .payload = bake_name_of(names[i], "")};
        buffer text = {0};
        hash128 id;
        manifest parsed;
        sward_error error;
        must(manifest_write(&listed, 1, &(level_file_header){0}, &text, &id, NULL), NULL);
        assert_int_equal(manifest_parse(buffer_span(&text), &parsed, &error), SWARD_CORRUPT);
        assert_mentions(error, "no file of a bake");
        manifest_free(&parsed);
        buffer_free(&text);
    }
}

TEST(the_estimate_is_near_the_size_of_the_bake)
{
    scene scene;
    shelf shelf = {0};
    scene_start(&scene, 300, 200);
    scene_set(&scene, ENTITY_SURFACE, GROUND, "chunk-size", VALUE(8));
    scene_set(&scene, ENTITY_SURFACE, GROUND, "density", VALUE(8));
    scene_paint_all_over(&scene, 300, 200);
    scene_dab(&scene, brush_for(SWARD_CHANNEL_DENSITY, 0, 100), 100, 100);
    bake_estimate estimate;
    must(bake_estimate_of(scene.level, scene.placer.kernel, FORMAT_FITTING, &estimate, NULL), NULL);
    assert_near((double)estimate.bytes / (double)shelf_bake(&shelf, &scene, FORMAT_FITTING)->size, 1, 0.05);
    shelf_free(&shelf);
    scene_end(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_reads_back_the_blades_that_were_placed),
        cmocka_unit_test(no_flipped_bit_and_no_other_length_is_valid),
        cmocka_unit_test(a_broken_structure_is_refused_even_if_its_hashes_agree),
        cmocka_unit_test(a_profile_or_material_must_agree_with_the_payloads_own_fingerprint),
        cmocka_unit_test(a_change_of_looks_changes_no_byte_of_a_payload),
        cmocka_unit_test(a_later_algorithm_makes_a_bake_stale),
        cmocka_unit_test(checking_reads_a_page_or_a_run_at_a_time_and_a_quick_check_no_records),
        cmocka_unit_test(a_level_file_is_the_same_after_an_export_whatever_strokes_are_open),
        cmocka_unit_test(no_damaged_byte_and_no_other_length_of_a_level_file_is_read),
        cmocka_unit_test(a_manifest_cannot_name_a_path_outside_its_folder),
        cmocka_unit_test(the_estimate_is_near_the_size_of_the_bake),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
