#include "unit/testing.h"

#define WIDTH 333
#define HEIGHT 77

static const layer_shape odd_shape = {WIDTH, HEIGHT, SAMPLE_U8, 7};

static void write_one(layer *layer, tile_pool *pool, int32_t x, int32_t z, uint8_t value)
{
    assert_int_equal(layer_write(layer, pool, (texel_rect){x, z, x + 1, z + 1}, &value, NULL), SWARD_OK);
}

TEST(random_rectangles_read_back_as_from_a_plain_array)
{
    static uint8_t expected[HEIGHT][WIDTH], patch[HEIGHT * WIDTH], read[HEIGHT][WIDTH];
    memset(expected, odd_shape.fill, sizeof expected);
    tile_pool pool;
    tile_pool_init(&pool);
    layer layer = {.shape = odd_shape};
    dice dice = {1};
    for (int round = 0; round < 200; round++) {
        texel_rect texels = {(int32_t)roll(&dice, WIDTH), 0, 0, 0};
        texels.z0 = (int32_t)roll(&dice, HEIGHT);
        texels.x1 = texels.x0 + 1 + (int32_t)roll(&dice, (uint32_t)(WIDTH - texels.x0));
        texels.z1 = texels.z0 + 1 + (int32_t)roll(&dice, (uint32_t)(HEIGHT - texels.z0));
        for (int32_t z = texels.z0; z < texels.z1; z++)
            for (int32_t x = texels.x0; x < texels.x1; x++)
                expected[z][x] = patch[rect_index(texels, x, z)] = (uint8_t)roll(&dice, 256);
        assert_int_equal(layer_write(&layer, &pool, texels, patch, NULL), SWARD_OK);
        assert_true(layer_read(&layer, layer_texels(&layer), read));
        assert_memory_equal(read, expected, sizeof read);
    }
    layer_free(&layer);
    assert_int_equal(pool.tiles.count, 0);
    tile_pool_free(&pool);
}

TEST(a_hash_comes_from_content_alone_and_a_copy_is_left_alone)
{
    tile_pool pool;
    tile_pool_init(&pool);
    layer first = {.shape = odd_shape}, second = {.shape = odd_shape};
    write_one(&first, &pool, 332, 76, 1);
    write_one(&first, &pool, 0, 0, 2);
    write_one(&second, &pool, 0, 0, 9);
    layer kept = layer_copy(&second);
    write_one(&second, &pool, 0, 0, 2);
    assert_hash_differs(layer_hash(&first), layer_hash(&second));
    write_one(&second, &pool, 332, 76, 1);
    assert_hash_equal(layer_hash(&first), layer_hash(&second));

    uint8_t texel;
    layer_read(&kept, (texel_rect){0, 0, 1, 1}, &texel);
    assert_int_equal(texel, 9);
    write_one(&kept, &pool, 0, 0, odd_shape.fill);
    assert_true(hash_is_zero(layer_hash(&kept)));
    layer_free(&first);
    layer_free(&second);
    tile_pool_free(&pool);
}

static bool collect(void *changes, const tile_change *change)
{
    put_bytes(changes, change, sizeof *change);
    return true;
}

TEST(comparing_the_largest_layers_visits_only_what_differs)
{
    tile_pool pool;
    tile_pool_init(&pool);
    layer before = {.shape = {LAYER_MAX_SIDE, LAYER_MAX_SIDE, SAMPLE_U8, 0}};
    write_one(&before, &pool, 5, 5, 1);
    layer after = layer_copy(&before);
    write_one(&after, &pool, 16384, 9000, 3);

    buffer changes = {0};
    layer_compare(&before, &after, RECT_EVERYWHERE, collect, &changes);
    assert_int_equal(changes.size, sizeof(tile_change));
    const texel_rect texels = tile_change_texels(&after, (const tile_change *)(void *)changes.data);
    assert_memory_equal(&texels, &((texel_rect){16384, 9000, 16385, 9001}), sizeof texels);
    buffer_free(&changes);
    layer_free(&before);
    layer_free(&after);
    tile_pool_free(&pool);
}

TEST(only_stored_tiles_are_evicted_and_reading_one_asks_for_it)
{
    tile_pool pool;
    tile_pool_init(&pool);
    layer layer = {.shape = odd_shape};
    write_one(&layer, &pool, 1, 1, 1);
    write_one(&layer, &pool, 100, 1, 2);
    tile *stored = layer_tile(&layer, 0, 0);
    uint8_t *samples = memcpy(malloc(TILE_SAMPLES), stored->bytes, TILE_SAMPLES);
    tile_mark_stored(stored);
    tile_pool_trim(&pool, 0);
    assert_int_equal(pool.resident_bytes, TILE_SAMPLES);

    uint8_t texel;
    assert_true(layer_read(&layer, (texel_rect){100, 1, 101, 2}, &texel));
    assert_false(layer_read(&layer, (texel_rect){1, 1, 2, 2}, &texel));
    assert_ptr_equal(tile_pool_take_wanted(&pool), stored);
    tile_fetched(stored, samples);
    assert_true(layer_read(&layer, (texel_rect){1, 1, 2, 2}, &texel));
    assert_int_equal(texel, 1);
    layer_free(&layer);
    tile_pool_free(&pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_rectangles_read_back_as_from_a_plain_array),
        cmocka_unit_test(a_hash_comes_from_content_alone_and_a_copy_is_left_alone),
        cmocka_unit_test(comparing_the_largest_layers_visits_only_what_differs),
        cmocka_unit_test(only_stored_tiles_are_evicted_and_reading_one_asks_for_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
