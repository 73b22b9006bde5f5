#include "replica/replica.h"
#include "unit/random_edits.h"
#include "unit/testing.h"

static void assert_chunks_equal(const chunk *a, const chunk *b)
{
    assert_int_equal(a->run_count, b->run_count);
    for (uint32_t i = 0; i < a->run_count; i++) {
        assert_int_equal(a->runs[i].species, b->runs[i].species);
        assert_int_equal(a->runs[i].count, b->runs[i].count);
        assert_memory_equal(a->runs[i].blades, b->runs[i].blades, a->runs[i].count * sizeof(blade));
    }
}

TEST(patches_follow_a_chunk_through_random_edits)
{
    scene scene;
    scene_start_with_everything(&scene);
    patcher patcher = {0};
    buffer patch = {0};
    chunk *held = NULL;
    dice dice = {31};
    for (int round = 0; round < 300; round++) {
        chunk *placed = scene_place(&scene, 1);
        buffer_clear(&patch);
        put_patch(&patch, &patcher, held, placed);
        chunk *patched;
        assert_int_equal(patch_apply(&patcher, buffer_span(&patch), held, &patched, NULL), SWARD_OK);
        assert_chunks_equal(patched, placed);
        free(placed);
        free(held);
        held = patched;

        buffer edit = {0};
        put_random_edit(&edit, scene.level, &dice);
        scene_apply(&scene, &edit);
    }
    free(held);
    buffer_free(&patch);
    patcher_free(&patcher);
    scene_end(&scene);
}

/* A small chunk, another, and the patch between them, which removes, changes and adds. */
typedef struct example {
    chunk *before, *after;
    patcher patcher;
    buffer patch;
} example;

static example example_new(void)
{
    scene scene;
    scene_start(&scene, 16, 16);
    scene_set(&scene, ENTITY_SURFACE, GROUND, "density", VALUE(1));
    scene_dab(&scene, brush_for(SWARD_CHANNEL_DENSITY, 0, 3), 4, 4);
    example made = {.before = scene_place(&scene, 0)};
    scene_dab(&scene, brush_for(SWARD_CHANNEL_DENSITY, 1, 3), 4, 4);
    scene_dab(&scene, brush_for(SWARD_CHANNEL_DRYNESS, 1, 3), 12, 4);
    scene_dab(&scene, brush_for(SWARD_CHANNEL_PRESETS, PRESET_LAWN, 3), 12, 12);
    made.after = scene_place(&scene, 0);
    put_patch(&made.patch, &made.patcher, made.before, made.after);
    scene_end(&scene);
    return made;
}

static void example_free(example *example)
{
    free(example->before);
    free(example->after);
    patcher_free(&example->patcher);
    buffer_free(&example->patch);
}

/* It must fail, or give exactly the right blades. Returns whether it failed. */
static bool fails_or_is_right(example *example, span patch)
{
    chunk *patched;
    if (patch_apply(&example->patcher, patch, example->before, &patched, NULL) != SWARD_OK)
        return true;
    assert_chunks_equal(patched, example->after);
    free(patched);
    return false;
}

TEST(a_patch_that_is_cut_short_or_damaged_never_gives_wrong_blades)
{
    example example = example_new();
    for (size_t size = 0; size < example.patch.size; size++)
        assert_true(fails_or_is_right(&example, (span){example.patch.data, size}));

    const size_t header = 1 + sizeof(hash128);
    buffer body = {0}, patch = {0};
    must(decompress(&example.patcher.compressor,
                    (span){example.patch.data + header, example.patch.size - header}, 1 << 20, &body, NULL),
         NULL);
    size_t failures = 0;
    for (size_t at = 0; at < body.size; at++) {
        for (int cut = 0; cut < 2; cut++) {
            body.data[at] ^= 0x81;
            buffer_clear(&patch);
            put_bytes(&patch, example.patch.data, header);
            put_compressed(&patch, &example.patcher.compressor, (span){body.data, cut ? at : body.size});
            body.data[at] ^= 0x81;
            failures += fails_or_is_right(&example, buffer_span(&patch));
        }
    }
    assert_between(failures, 2.0 * (double)body.size - 20, 2.0 * (double)body.size);
    buffer_free(&body);
    buffer_free(&patch);
    example_free(&example);
}

TEST(a_run_s_first_tiers_check_a_prefix_of_it)
{
    example example = example_new();
    const run whole = example.after->runs[0];
    run *prefix = &example.after->runs[0];
    while (prefix->blades[prefix->count - 1].id >= example.after->candidates / 4)
        prefix->count--;
    chunk_seal(example.after);
    assert_hash_equal(prefix->tiers[2], whole.tiers[2]);
    assert_hash_differs(prefix->tiers[3], whole.tiers[3]);
    example_free(&example);
}

static sward_status tell(sward_replica *replica, const message *message)
{
    buffer bytes = {0};
    put_message(&bytes, message);
    const sward_status status = sward_replica_receive(replica, bytes.data, bytes.size, NULL);
    buffer_free(&bytes);
    return status;
}

static sward_replica *welcomed_replica(void)
{
    sward_replica *replica;
    size_t size;
    const sward_replica_options options = sward_replica_defaults();
    must(sward_replica_create(&options, &replica, NULL), NULL);
    assert_non_null(sward_replica_take_outgoing(replica, &size));
    assert_int_equal(tell(replica, &(message){.type = MESSAGE_WELCOME, .version = PROTOCOL_VERSION}),
                     SWARD_OK);
    return replica;
}

TEST(a_replica_asks_once_for_the_whole_of_a_chunk_that_a_patch_does_not_fit)
{
    example example = example_new();
    sward_replica *replica = welcomed_replica();
    const message misfit = {
        .type = MESSAGE_PATCH, .chunk = {GROUND, 3}, .payload = buffer_span(&example.patch)};
    assert_int_equal(tell(replica, &misfit), SWARD_OK);
    assert_int_equal(tell(replica, &misfit), SWARD_OK);
    assert_int_equal(tell(replica, &(message){.type = MESSAGE_SYNCED}), SWARD_OK);
    assert_false(replica->synced);

    span sent;
    sent.data = sward_replica_take_outgoing(replica, &sent.size);
    reader in = reader_of(sent);
    message request;
    assert_int_equal(take_message(&in, &request, NULL), SWARD_OK);
    assert_true(request.type == MESSAGE_RESEND && request.chunk.number == 3 && reader_finished(&in));

    buffer_clear(&example.patch);
    put_patch(&example.patch, &example.patcher, NULL, example.after);
    assert_int_equal(
        tell(replica,
             &(message){.type = MESSAGE_PATCH, .chunk = {GROUND, 3}, .payload = buffer_span(&example.patch)}),
        SWARD_OK);
    assert_chunks_equal(scene_chunk(&replica->scene, misfit.chunk), example.after);
    sward_replica_destroy(replica);
    example_free(&example);
}

TEST(a_replica_refuses_messages_that_are_cut_short_or_out_of_turn_and_skips_optional_ones)
{
    sward_replica *replica = welcomed_replica();
    for (message_type type = MESSAGE_WELCOME; type <= MESSAGE_REPLY; type++) {
        buffer bytes = {0};
        put_message(&bytes, &(message){.type = type});
        for (size_t size = 1; size < bytes.size; size++)
            assert_int_equal(sward_replica_receive(replica, bytes.data, size, NULL), SWARD_MALFORMED);
        bytes.data[1]--;
        assert_int_equal(sward_replica_receive(replica, bytes.data, bytes.size - 1, NULL), SWARD_MALFORMED);
        buffer_free(&bytes);
    }
    assert_int_equal(tell(replica, &(message){.type = MESSAGE_WELCOME, .version = PROTOCOL_VERSION}),
                     SWARD_MALFORMED);
    assert_int_equal(tell(replica, &(message){.type = MESSAGE_VIEW}), SWARD_MALFORMED);
    assert_int_equal(tell(replica, &(message){.type = MESSAGE_DURABLE, .batch = 1}), SWARD_MALFORMED);
    assert_int_equal(tell(replica, &(message){.type = MESSAGE_INPUTS, .payload = span_of_text("not zstd")}),
                     SWARD_MALFORMED);
    assert_int_equal(sward_replica_receive(replica, "\x63\0\0\0\0", 5, NULL), SWARD_UNSUPPORTED);
    assert_int_equal(sward_replica_receive(replica, "\xc8\2\0\0\0hi", 7, NULL), SWARD_OK);
    sward_replica_destroy(replica);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patches_follow_a_chunk_through_random_edits),
        cmocka_unit_test(a_patch_that_is_cut_short_or_damaged_never_gives_wrong_blades),
        cmocka_unit_test(a_run_s_first_tiers_check_a_prefix_of_it),
        cmocka_unit_test(a_replica_asks_once_for_the_whole_of_a_chunk_that_a_patch_does_not_fit),
        cmocka_unit_test(
            a_replica_refuses_messages_that_are_cut_short_or_out_of_turn_and_skips_optional_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
