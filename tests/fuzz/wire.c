/* What messages and uploads carry. */
#include "document/tile_pack.h"
#include "edit/describe.h"
#include "fuzz/targets.h"
#include "unit/random_edits.h"
#include "wire/patch.h"

#define CHEAP_CANDIDATES 1024

void exercise_level(const level *level)
{
    placer placer = {.kernel = kernel_at(1) ? kernel_at(1) : kernel_at(0)};
    struct level *copy = level_new(level->pool);
    buffer description = {0};
    describe_level(&description, copy, level, NULL);
    sward_error error;
    must(edit_advance(&copy, buffer_span(&description), EDIT_FROM_DAEMON, &error), &error);
    for (size_t i = 0; i < level_count(level, ENTITY_SURFACE) && i < 2; i++) {
        const surface *surface = level_surface_at(level, i);
        fingerprints prints, copied;
        must(surface_fingerprints(level, surface, PLACEMENT_ALGORITHM, &prints, NULL), NULL);
        must(surface_fingerprints(copy, level_surface_at(copy, i), PLACEMENT_ALGORITHM, &copied, NULL), NULL);
        promise(memcmp(&prints, &copied, sizeof prints) == 0);
        chunk placed;
        const uint32_t chunks = surface_chunk_count(surface);
        if (chunks > 0 && surface_candidates(surface) <= CHEAP_CANDIDATES)
            accepted(placer_place_chunk(&placer, level, surface, chunks - 1, &placed, &error), &error);
    }
    buffer_free(&description);
    level_release(copy);
    placer_free(&placer);
}

/* The first byte says whose edit it is. */
static bool run_edit(span input)
{
    reader in = reader_of(input);
    const edit_source source = take_u8(&in) % 2 ? EDIT_FROM_ARTIST : EDIT_FROM_UPLOAD;
    const span edit = take_rest(&in);
    scene scene;
    scene_start_tiny(&scene, true);
    sward_error error;
    const bool applied = accepted(edit_advance(&scene.level, edit, source, &error), &error);
    if (applied)
        exercise_level(scene.level);
    scene_end(&scene);
    return applied;
}

static void sow_edits(shelf *seeds)
{
    scene scene;
    scene_start_tiny(&scene, true);
    dice dice = {7};
    for (int i = 0; i < 48; i++) {
        buffer edit = {0};
        put_random_edit(&edit, scene.level, &dice);
        buffer *seed = new_seed(seeds);
        put_u8(seed, edit.size > 0 && edit.data[0] <= STEP_TEXELS);
        put_bytes(seed, edit.data, edit.size);
        buffer_free(&edit);
    }
    buffer *seed = new_seed(seeds);
    put_u8(seed, 0);
    edit_put_flat_terrain(seed, GROUND + 10, "another", 3, 5);
    describe_layer(seed, GROUND + 10, SWARD_CHANNEL_PRESETS,
                   &scene_ground(&scene)->channels[SWARD_CHANNEL_PRESETS]);
    scene_end(&scene);
}

const fuzz_target fuzz_edits = {"edits", run_edit, sow_edits};

/* A chunk before and after strokes that remove, change and add blades. */
static void make_chunks(chunk **before, chunk **after)
{
    scene scene;
    scene_start_tiny(&scene, true);
    scene_set(&scene, ENTITY_SURFACE, GROUND, "density", VALUE(8));
    *before = scene_place(&scene, 1);
    if (after) {
        scene_dab(&scene, brush_for(SWARD_CHANNEL_DENSITY, 0, 0.7F), 2, 0);
        scene_dab(&scene, brush_for(SWARD_CHANNEL_HEIGHT, 2, 0.7F), 2, 2);
        scene_dab(&scene, brush_for(SWARD_CHANNEL_PRESETS, PRESET_MARSH, 0.8F), 4, 1);
        *after = scene_place(&scene, 1);
    }
    scene_end(&scene);
}

/* Mutations would never get through zstd, so an input is a count of plain bytes, those, and what to compress
 * after them. */
static void put_framed(buffer *out, span input, compressor *compressor)
{
    reader in = reader_of(input);
    const span plain = take_bytes(&in, take_u8(&in));
    put_bytes(out, plain.data, plain.size);
    if (in.left > 0)
        put_compressed(out, compressor, take_rest(&in));
}

static void put_unframed(buffer *out, span bytes, compressor *compressor)
{
    buffer inside = {0};
    size_t plain = 0;
    while (plain < bytes.size && decompress(compressor, (span){bytes.data + plain, bytes.size - plain},
                                            1 << 20, &inside, NULL) != SWARD_OK)
        plain++;
    put_u8(out, (uint8_t)plain);
    put_bytes(out, bytes.data, plain);
    put_bytes(out, inside.data, plain < bytes.size ? inside.size : 0);
    buffer_free(&inside);
}

static bool run_patch(span input)
{
    chunk *before, *after = NULL;
    make_chunks(&before, NULL);
    patcher patcher = {0};
    buffer patch = {0};
    put_framed(&patch, input, &patcher.compressor);
    sward_error error;
    const bool applied = accepted(patch_apply(&patcher, buffer_span(&patch), before, &after, &error), &error);
    promise(!applied || hash_equal(after->hash, patch_result_hash(buffer_span(&patch))));
    free(before);
    free(after);
    buffer_free(&patch);
    patcher_free(&patcher);
    return applied;
}

static void sow_patches(shelf *seeds)
{
    chunk *before, *after;
    make_chunks(&before, &after);
    patcher patcher = {0};
    for (int whole = 0; whole < 2; whole++) {
        buffer patch = {0};
        put_patch(&patch, &patcher, whole ? NULL : before, after);
        put_unframed(new_seed(seeds), buffer_span(&patch), &patcher.compressor);
        buffer_free(&patch);
    }
    free(before);
    free(after);
    patcher_free(&patcher);
}

const fuzz_target fuzz_patches = {"patches", run_patch, sow_patches};

static bool run_tile_pack(span input)
{
    packed_tile tile;
    compressor compressor = {0};
    buffer samples = {0};
    sward_error error;
    const bool unpacked = accepted(tile_pack_parse(input, &tile, &error), &error) &&
                          accepted(tile_unpack(&compressor, tile.frame, tile.hash, &samples, &error), &error);
    promise(!unpacked || samples.size <= TILE_MAX_BYTES);
    buffer_free(&samples);
    compressor_free(&compressor);
    return unpacked;
}

static void sow_tile_packs(shelf *seeds)
{
    const uint8_t samples[TILE_SAMPLES] = {1, 2, 3};
    compressor compressor = {0};
    buffer pack = {0};
    tile_pack_put(&pack, &compressor, SWARD_CHANNEL_WIND, 3, 4, samples, sizeof samples);
    put_bytes(new_seed(seeds), pack.data + sizeof(uint32_t), pack.size - sizeof(uint32_t));
    buffer_free(&pack);
    compressor_free(&compressor);
}

const fuzz_target fuzz_tile_packs = {"tile-packs", run_tile_pack, sow_tile_packs};
