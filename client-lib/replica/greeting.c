/* How a replica opens a connection: who it is, and what it still holds from the last. */
#include "replica/replica.h"
#include "wire/holdings.h"

#define HOLDINGS_PER_MESSAGE_BYTES (64 << 10)

typedef struct greeting {
    list letters;
    buffer holdings;
    sward_status status;
} greeting;

static void flush(greeting *greeting, size_t least_bytes)
{
    if (greeting->holdings.failed)
        greeting->status = SWARD_NO_MEMORY;
    if (greeting->status != SWARD_OK || greeting->holdings.size < least_bytes)
        return;
    greeting->status =
        letters_add(&greeting->letters,
                    &(message){.type = MESSAGE_HOLDINGS, .payload = buffer_span(&greeting->holdings)}, NULL);
    buffer_clear(&greeting->holdings);
}

static void put_level(greeting *greeting, const level *level)
{
    for (entity_kind kind = 0; kind < ENTITY_KIND_COUNT; kind++) {
        for (size_t i = 0; i < level_count(level, kind); i++) {
            const entity *held = level->catalogs[kind]->entities[i];
            put_held_entity(&greeting->holdings, held);
            for (unsigned slot = 0; slot < ENTITY_ATTACHMENTS; slot++)
                if (attachment_is_paged(kind, slot) && held->attachments[slot] &&
                    pages_are_resident(held->attachments[slot]))
                    put_held_pages(&greeting->holdings, held, slot);
            flush(greeting, HOLDINGS_PER_MESSAGE_BYTES);
        }
    }
    for (size_t i = 0; i < level_count(level, ENTITY_SURFACE); i++) {
        for (sward_channel channel = 0; channel < SWARD_CHANNEL_COUNT; channel++) {
            if (layer_exists(&level_surface_at(level, i)->channels[channel]))
                put_held_layer(&greeting->holdings, level_surface_at(level, i), channel);
            flush(greeting, HOLDINGS_PER_MESSAGE_BYTES);
        }
    }
}

static void put_holdings(greeting *greeting, const sward_replica *replica)
{
    const sward_scene *scene = &replica->scene;
    put_level(greeting, prediction_confirmed(&replica->prediction, scene));
    for (const table_entry *entry = table_next(&scene->chunks, NULL); entry;
         entry = table_next(&scene->chunks, entry)) {
        const held_chunk *held = CONTAINER_OF(entry, held_chunk, entry);
        put_held_chunk(&greeting->holdings, held->id, held->blades);
        flush(greeting, HOLDINGS_PER_MESSAGE_BYTES);
    }
    flush(greeting, 1);
}

sward_status replica_greet(sward_replica *replica, bool resumes, sward_error *error)
{
    const message hello = {.type = MESSAGE_HELLO,
                           .version = PROTOCOL_VERSION,
                           .capabilities =
                               CAPABILITY_RECEIPTS | (replica->wants_pulse ? CAPABILITY_PULSE : 0),
                           .identity = replica->identity,
                           .attempt = replica->attempt + resumes,
                           .payload = span_of_text(replica->artist)};
    const message view = {.type = MESSAGE_VIEW, .view_number = replica->view_number, .view = replica->view};
    greeting greeting = {0};
    list_init(&greeting.letters);
    greeting.status = letters_add(&greeting.letters, &hello, NULL);
    if (resumes)
        put_holdings(&greeting, replica);
    if (resumes && greeting.status == SWARD_OK)
        greeting.status = letters_add(&greeting.letters, &view, NULL);
    if (greeting.status == SWARD_OK) {
        outbox_start_over(&replica->outbox, &greeting.letters);
        replica->attempt = hello.attempt;
    }
    letters_discard(&greeting.letters);
    buffer_free(&greeting.holdings);
    return greeting.status == SWARD_OK ? SWARD_OK : out_of_memory(error);
}
