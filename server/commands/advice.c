/* Warnings about edits that are valid, but will not do what was probably meant. */
#include "commands/call.h"
#include "model/layout.h"

#define VAST_CHUNKS 1000000

static void advise_on_volume(call *call, const level *level, const volume *volume)
{
    const bounds box = volume_bounds(volume);
    bool reaches = false;
    for (size_t i = 0; i < level_count(level, ENTITY_SURFACE); i++) {
        const bounds ground = surface_bounds(level_surface_at(level, i));
        reaches |= bounds_overlap(&box, &ground);
    }
    if (!reaches)
        call_remark(
            call, "warnings",
            "the volume reaches no terrain or mesh; it acts only on the roots inside it, so check its Y too");
    if (volume->mode == MODE_MULTIPLY && volume->dryness > 0 && call_setting(call, "dryness") &&
        !call_setting(call, "mode"))
        call_remark(
            call, "warnings",
            "multiplying dries only grass that is a little dry already; pass --mode add or --mode override");
}

static void advise_on_surface(call *call, const surface *surface)
{
    if (call_setting(call, "default-preset") && layer_exists(&surface->channels[SWARD_CHANNEL_PRESETS]))
        call_remark(call, "warnings",
                    "the preset map decides what grows; \"sward map remove --layer presets\" lets the "
                    "default grow everywhere");
    if (call_setting(call, "map-size") && layer_exists(&surface->channels[SWARD_CHANNEL_DENSITY]))
        call_remark(
            call, "warnings",
            "map-size is for maps yet to be made; \"sward map resize\" changes the one that there is");
    const size_t chunks = surface_chunk_count(surface);
    if (call_setting(call, "size") && chunks > VAST_CHUNKS)
        call_remark(
            call, "warnings",
            "the terrain has %zu chunks; painting is as quick as ever, but placing all of it will take long",
            chunks);
}

void advise(call *call, const level *level, const entity *subject)
{
    if (subject->kind == ENTITY_VOLUME)
        advise_on_volume(call, level, (const volume *)subject);
    if (subject->kind == ENTITY_SURFACE)
        advise_on_surface(call, (const surface *)subject);
}
