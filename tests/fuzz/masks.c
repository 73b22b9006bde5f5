/* Saved masks. The size and the hash are made to agree first. With a first byte of 1, the rest is the tiles
 * of one mesh before they are compressed, which changes to a zstd frame would seldom reach. */
#include "fuzz/targets.h"
#include "runtime/saved_mask.h"
#include "scenes/sectors.h"
#include "wire/compression.h"

#define HEADER_BYTES 16

typedef struct yard {
    scene scene;
    uint32_t sector, hut;
} yard;

static void yard_start(yard *yard)
{
    scene_start(&yard->scene, 1, 1);
    yard->sector = scene_add_sector(&yard->scene, "yard");
    yard->hut = scene_add_hut(&yard->scene, yard->sector, "hut", NULL);
    scene_add_hut(&yard->scene, yard->sector, "shed", (const setting[]){{"at", {{4, 0, 0}}}, {0}});
}

static void seal(buffer *saved, span input, const mesh *hut)
{
    reader in = reader_of(input);
    if (take_u8(&in) == 1) {
        put_bytes(saved, SAVED_MASK_MAGIC, strlen(SAVED_MASK_MAGIC));
        put_u64(saved, SAVED_MASK_FORMAT);
        put_text(saved, hut->entity.name);
        put_hash(saved, entity_attachment_hash(&hut->entity, MESH_GEOMETRY));
        compressor compressor = {0};
        const size_t frame = section_open(saved);
        put_compressed(saved, &compressor, take_rest(&in));
        section_close(saved, frame);
        compressor_free(&compressor);
    } else {
        put_bytes(saved, input.data, input.size);
    }
    const uint32_t size = (uint32_t)(saved->size + sizeof(hash128));
    if (saved->size >= HEADER_BYTES)
        memcpy(saved->data + HEADER_BYTES - sizeof size, &size, sizeof size);
    put_hash(saved, hash_bytes(saved->data, saved->size));
}

/* What was accepted saves to a mask that gives the same texels again. */
static void check_round_trip(const yard *yard, const level *painted)
{
    buffer saved = {0};
    uint32_t skipped = 0;
    level *again = level_retain(yard->scene.level);
    must(saved_mask_write(yard->scene.level, painted, &saved, NULL), NULL);
    must(saved_mask_lay(&again, buffer_span(&saved), &skipped, NULL), NULL);
    promise(skipped == 0);
    for (sward_channel channel = 0; channel < SWARD_CHANNEL_COUNT; channel++)
        promise(hash_equal(layer_hash(&level_surface(again, yard->sector)->channels[channel]),
                           layer_hash(&level_surface(painted, yard->sector)->channels[channel])));
    level_release(again);
    buffer_free(&saved);
}

static bool run_saved_mask(span input)
{
    static yard yard;
    if (!yard.sector)
        yard_start(&yard);
    buffer saved = {0};
    seal(&saved, input, level_mesh(yard.scene.level, yard.hut));
    sward_error error;
    level *painted = level_retain(yard.scene.level);
    const bool sound =
        accepted(saved_mask_lay(&painted, buffer_span(&saved), &(uint32_t){0}, &error), &error);
    if (sound)
        check_round_trip(&yard, painted);
    level_release(painted);
    buffer_free(&saved);
    return sound;
}

static void sow_saved_masks(shelf *seeds)
{
    yard yard;
    yard_start(&yard);
    level *baked = level_retain(yard.scene.level);
    scene_sphere(&yard.scene, yard.sector, brush_for(SWARD_CHANNEL_DENSITY, 1, 1), 2, 0, 0);
    scene_sphere(&yard.scene, yard.sector, brush_for(SWARD_CHANNEL_DRYNESS, 1, 0.5F), 0, 2, 2);
    buffer *whole = new_seed(seeds);
    must(saved_mask_write(baked, yard.scene.level, whole, NULL), NULL);
    whole->size -= sizeof(hash128);
    level_release(baked);
    scene_end(&yard.scene);

    const uint8_t one_texel[1 + 3 + TILE_SAMPLES / 8 + 1] = {1, SWARD_CHANNEL_HEIGHT, 1, 0, 0x10};
    put_bytes(new_seed(seeds), one_texel, sizeof one_texel);
}

const fuzz_target fuzz_saved_masks = {"saved-masks", run_saved_mask, sow_saved_masks};
