/* Whole messages, and the small records in them. */
#include "edit/describe.h"
#include "fuzz/targets.h"
#include "replica/replica.h"
#include "wire/holdings.h"
#include "wire/team.h"

/* Each message must survive being written again; and then a replica gets them all. */
static bool run_messages(span input)
{
    sward_error error;
    buffer again = {0};
    bool sound = true;
    for (reader in = reader_of(input); in.left > 0 && sound;) {
        message first, second;
        sound = accepted(take_message(&in, &first, &error), &error);
        if (!sound || first.type == MESSAGE_OPTIONAL)
            continue;
        buffer_clear(&again);
        put_message(&again, &first);
        reader echo = reader_of(buffer_span(&again));
        must(take_message(&echo, &second, &error), &error);
        promise(second.type == first.type && second.payload.size == first.payload.size);
    }
    buffer_free(&again);

    sward_replica *replica;
    const sward_replica_options options = sward_replica_defaults();
    must(sward_replica_create(&options, &replica, &error), &error);
    must(sward_replica_request(replica, "level.show", "{}", &error), &error);
    sward_replica_receive(replica, input.data, input.size, &error);
    sward_replica_destroy(replica);
    return sound;
}

static void sow_messages(shelf *seeds)
{
    scene scene;
    scene_start_tiny(&scene, true);
    level *nothing = level_new(&scene.pool);
    chunk *blades = scene_place(&scene, 1);
    patcher patcher = {0};
    buffer edit = {0}, inputs = {0}, patch = {0};
    describe_structure(&edit, nothing, scene.level);
    put_compressed(&inputs, &patcher.compressor, buffer_span(&edit));
    put_patch(&patch, &patcher, NULL, blades);

    for (message_type type = MESSAGE_HELLO; type <= MESSAGE_LOCKS;
         type = type == MESSAGE_PRESENCE ? MESSAGE_WELCOME : type + 1) {
        buffer *seed = new_seed(seeds);
        put_message(seed, &(message){.type = MESSAGE_WELCOME, .version = PROTOCOL_VERSION});
        put_message(seed, &(message){.type = MESSAGE_INPUTS, .payload = buffer_span(&inputs)});
        message last = {.type = type, .batch = 1, .chunk = {GROUND, 1}, .payload = span_of_text("{}")};
        const size_t size = seed->size;
        put_message(seed, &last);
        if (!run_messages(buffer_span(seed))) {
            seed->size = size;
            last.payload = (span){0};
            put_message(seed, &last);
        }
    }
    buffer_free(&edit);
    buffer_free(&inputs);
    buffer_free(&patch);
    patcher_free(&patcher);
    free(blades);
    level_release(nothing);
    scene_end(&scene);
}

const fuzz_target fuzz_messages = {"messages", run_messages, sow_messages};

/* What the daemon reads from a client's holdings and presence, and a client from news of its team. */
static bool run_team(span input)
{
    reader in = reader_of(input);
    const uint8_t kind = take_u8(&in) % 4;
    sward_error error;
    bool sound = true;
    while (in.left > 0 && sound)
        sound = accepted(kind == 0   ? take_holding(&in, &(holding){0}, &error)
                         : kind == 1 ? take_presence(&in, &(sward_presence){0}, &error)
                         : kind == 2 ? take_colleague(&in, &(colleague){0}, &error)
                                     : take_lock(&in, &(lock){0}, &error),
                         &error);
    return sound;
}

static void sow_team(shelf *seeds)
{
    buffer *by_kind[4];
    for (uint8_t kind = 0; kind < 4; kind++)
        put_u8(by_kind[kind] = new_seed(seeds), kind);
    scene scene;
    scene_start_tiny(&scene, true);
    chunk *blades = scene_place(&scene, 1);
    put_held_entity(by_kind[0], &scene_ground(&scene)->entity);
    put_held_layer(by_kind[0], scene_ground(&scene), SWARD_CHANNEL_DRYNESS);
    put_held_chunk(by_kind[0], (chunk_id){GROUND, 1}, blades);
    const colleague ana = {.id = 1, .name = "ana", .presence = {.size = sizeof(sward_presence)}};
    put_presence(by_kind[1], &ana.presence);
    put_colleague(by_kind[2], &ana);
    put_lock(by_kind[3], &(lock){.id = 1, .author = "ana", .until_ms = 1000});
    free(blades);
    scene_end(&scene);
}

const fuzz_target fuzz_team = {"team", run_team, sow_team};
