/* The public calls of stomping, and the order of an update. */
#include "render/stomp/stomps.h"

#include "base/sized.h"
#include "render/guest.h"
#include "render/shaders.h"
#include "render/stomp/press.h"
#include "sward/sector.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Everything is at rest long before a clock has run this far. */
#define LONGEST_TICK 1000.0

struct sward_stomps {
    const sward_scene *scene;
    sward_stomp_options options;
    char *host_shader; /* NULL for the built-in one */
    buffer terrains;   /* footprints */
    buffer stamps, stamps_before;
    recovery recovery;
    sward_stomp_counters counters;
    press press;
    stomp_atlas atlas;
};

sward_stomp_options sward_stomp_defaults(void)
{
    return (sward_stomp_options){.size = sizeof(sward_stomp_options),
                                 .bend_rate = 0.55F,
                                 .flatten_rate = 0.55F,
                                 .clear_threshold = 0.02F,
                                 .teleport_m = 8,
                                 .most_sources = SWARD_MOST_STOMP_SOURCES,
                                 .texel_m = 0.125F,
                                 .restores_state = true};
}

sward_status sward_stomps_configure(sward_stomps *stomps, const sward_stomp_options *options,
                                    sward_error *error)
{
    sward_stomp_options known = sward_stomp_defaults();
    if (!take_sized(&known, options))
        return failure(error, SWARD_INVALID, "the options must start from sward_stomp_defaults");
    const struct {
        const char *name;
        float value, least, most;
    } limits[] = {
        {"bend_rate", known.bend_rate, 0, 1000},
        {"flatten_rate", known.flatten_rate, 0, 1000},
        {"clear_threshold", known.clear_threshold, 0.001F, 0.5F},
        {"teleport_m", known.teleport_m, 0, 64},
        {"most_sources", (float)known.most_sources, 0, SWARD_MOST_STOMP_SOURCES},
        {"texel_m", known.texel_m, 0.01F, 16},
    };
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        if (!(limits[i].value >= limits[i].least && limits[i].value <= limits[i].most))
            return failure(error, SWARD_INVALID, "%s is from %g to %g, not %g", limits[i].name,
                           limits[i].least, limits[i].most, limits[i].value);
    if (known.texel_m != stomps->options.texel_m)
        sward_stomps_clear(stomps);
    stomps->options = known;
    return SWARD_OK;
}

sward_status sward_stomps_set_shader(sward_stomps *stomps, const char *source, sward_error *error)
{
    char *copy = source ? strdup(source) : NULL;
    if (source && !copy)
        return out_of_memory(error);
    guest guest;
    guest_arrive(&guest, stomps->options.restores_state);
    const sward_status status =
        press_use_shader(&stomps->press, copy ? copy : shader_file("stamp.glsl"), error);
    guest_leave(&guest);
    free(status == SWARD_OK ? stomps->host_shader : copy);
    if (status == SWARD_OK)
        stomps->host_shader = copy;
    return status;
}

const char *sward_stomps_shader(const sward_stomps *stomps, bool *is_built_in)
{
    if (is_built_in)
        *is_built_in = !stomps->host_shader;
    return stomps->host_shader ? stomps->host_shader : shader_file("stamp.glsl");
}

sward_status sward_stomps_create(const sward_scene *scene, const sward_stomp_options *options,
                                 sward_stomps **stomps, sward_error *error)
{
    *stomps = NULL;
    TRY(gpu_check_context(error));
    if (!gpu_has_float_targets())
        return failure(error, SWARD_UNSUPPORTED, "stomping needs a context with EXT_color_buffer_float");
    sward_stomps *made = calloc(1, sizeof *made);
    if (!made)
        return out_of_memory(error);
    made->scene = scene;
    stomp_atlas_init(&made->atlas);
    sward_status status = sward_stomps_configure(made, options, error);
    if (status == SWARD_OK)
        status = sward_stomps_set_shader(made, NULL, error);
    if (status == SWARD_OK)
        *stomps = made;
    else
        sward_stomps_destroy(made);
    return status;
}

void sward_stomps_clear(sward_stomps *stomps)
{
    stomp_atlas_clear(&stomps->atlas);
    buffer_clear(&stomps->stamps);
}

void sward_stomps_destroy(sward_stomps *stomps)
{
    if (!stomps)
        return;
    stomp_atlas_clear(&stomps->atlas);
    press_free(&stomps->press);
    buffer_free(&stomps->terrains);
    buffer_free(&stomps->stamps);
    buffer_free(&stomps->stamps_before);
    free(stomps->host_shader);
    free(stomps);
}

/* The same source on the same terrain in the last update, unless it has jumped since. */
static const stamp *trail_behind(const sward_stomps *stomps, const stamp *next)
{
    const stamp *before = (const void *)stomps->stamps_before.data;
    for (size_t i = 0; i < stomps->stamps_before.size / sizeof *before; i++) {
        if (before[i].source != next->source || before[i].surface != next->surface)
            continue;
        const double *from = before[i].contact.centre, *to = next->contact.centre;
        const double step_m = hypot(hypot(to[0] - from[0], to[1] - from[1]), to[2] - from[2]);
        return step_m <= stomps->options.teleport_m ? &before[i] : NULL;
    }
    return NULL;
}

static void add_stamp(sward_stomps *stomps, const sward_stomp_source *source, const contact *contact,
                      uint32_t surface)
{
    stamp next = {.surface = surface,
                  .source = source->id,
                  .contact = *contact,
                  .radii_m = {source->radii_m[0], source->radii_m[1]},
                  .bend = source->bend,
                  .flatten = source->flatten};
    const stamp *last = source->teleported ? NULL : trail_behind(stomps, &next);
    next.stayed = last != NULL;
    memcpy(next.from, last && source->sweep ? last->contact.centre : contact->centre, sizeof next.from);
    put_bytes(&stomps->stamps, &next, sizeof next);
}

/* Adds the source's stamps, and returns the counter that it belongs to. */
static uint32_t *consider(sward_stomps *stomps, const sward_stomp_source *source)
{
    sward_stomp_counters *counters = &stomps->counters;
    contact contact;
    if (!source->active)
        return &counters->inactive;
    if (!contact_of(source, &contact))
        return &counters->invalid;

    const footprint *terrains = (const void *)stomps->terrains.data;
    verdict best = VERDICT_OUTSIDE;
    for (size_t i = 0; i < stomps->terrains.size / sizeof *terrains; i++) {
        const verdict verdict = terrain_verdict(stomps->scene, &terrains[i], &contact);
        if (verdict == VERDICT_ACCEPTED && counters->accepted == stomps->options.most_sources)
            return &counters->over_cap;
        if (verdict == VERDICT_ACCEPTED)
            add_stamp(stomps, source, &contact, terrains[i].surface);
        best = verdict > best ? verdict : best;
    }
    return (uint32_t *[]){&counters->outside, &counters->below, &counters->above, &counters->accepted}[best];
}

static sward_status gather_stamps(sward_stomps *stomps, const sward_stomp_source *sources, size_t count,
                                  sward_error *error)
{
    buffer_clear(&stomps->terrains);
    uint32_t surface;
    for (size_t i = 0; count > 0 && (surface = sward_scene_id(stomps->scene, SWARD_KIND_SURFACE, i)); i++) {
        if (sward_scene_is_sector(stomps->scene, surface))
            continue;
        const footprint terrain = footprint_of(stomps->scene, surface);
        put_bytes(&stomps->terrains, &terrain, sizeof terrain);
    }
    const buffer spare = stomps->stamps_before;
    stomps->stamps_before = stomps->stamps;
    stomps->stamps = spare;
    buffer_clear(&stomps->stamps);
    stomps->counters = (sward_stomp_counters){0};

    /* The host's sources are as far apart as its own struct is large. */
    for (size_t i = 0; i < count; i++) {
        sward_stomp_source known = sward_stomp_source_defaults();
        copy_sized(&known, sizeof known, (const char *)sources + i * sources->size, sources->size);
        ++*consider(stomps, &known);
    }
    return stomps->terrains.failed || stomps->stamps.failed ? out_of_memory(error) : SWARD_OK;
}

/* Marks move with their terrain. One that is gone or has another size loses them. */
static sward_status follow_terrains(sward_stomps *stomps, const stamp *stamps, size_t count,
                                    sward_error *error)
{
    stomp_atlas *atlas = &stomps->atlas;
    list_for_each (link, &atlas->terrains) {
        stomp_pages *pages = CONTAINER_OF(link, stomp_pages, link);
        const footprint terrain = footprint_of(stomps->scene, pages->terrain.surface);
        if (memcmp(terrain.size_m, pages->terrain.size_m, sizeof terrain.size_m) == 0)
            pages->terrain = terrain;
        else
            stomp_pages_remove(atlas, pages);
    }
    for (size_t i = 0; i < count; i++) {
        if (stomp_pages_find(atlas, stamps[i].surface))
            continue;
        const footprint terrain = footprint_of(stomps->scene, stamps[i].surface);
        if (!stomp_pages_add(atlas, &terrain, stomps->options.texel_m))
            return out_of_memory(error);
    }
    return SWARD_OK;
}

static sward_status press_stamps(sward_stomps *stomps, sward_error *error)
{
    stomp_atlas *atlas = &stomps->atlas;
    const stamp *stamps = (const void *)stomps->stamps.data;
    const size_t count = stomps->stamps.size / sizeof *stamps;
    glDisable(GL_SCISSOR_TEST);
    TRY(follow_terrains(stomps, stamps, count, error));
    list_for_each (link, &atlas->terrains)
        TRY(press_mark(atlas, CONTAINER_OF(link, stomp_pages, link), stamps, count, &stomps->recovery,
                       error));

    const atlas_side written = atlas->now;
    atlas->now = atlas->before;
    atlas->before = written;
    list_for_each (link, &atlas->terrains)
        press_draw(&stomps->press, atlas, CONTAINER_OF(link, stomp_pages, link), stamps, count,
                   &stomps->recovery);
    return SWARD_OK;
}

sward_status sward_stomps_update(sward_stomps *stomps, const sward_stomp_source *sources, size_t count,
                                 double elapsed_s, sward_error *error)
{
    if (!(elapsed_s >= 0 && isfinite(elapsed_s)))
        return failure(error, SWARD_INVALID, "the time since the last update cannot be %g s", elapsed_s);
    if (count > 0 && sources->size < offsetof(sward_stomp_source, teleported))
        return failure(error, SWARD_INVALID, "a source must start from sward_stomp_source_defaults");
    recovery *recovery = &stomps->recovery;
    recovery->update++;
    recovery->threshold = stomps->options.clear_threshold;
    for (int i = 0; i < 2; i++) {
        const double rate = i == 0 ? stomps->options.bend_rate : stomps->options.flatten_rate;
        recovery->clocks[i] += fmin(rate * elapsed_s, LONGEST_TICK);
    }
    stomps->atlas.evicted = 0;
    TRY(gather_stamps(stomps, sources, count, error));
    if (stomps->stamps.size == 0 && stomps->atlas.awake == 0)
        return SWARD_OK;

    guest guest;
    guest_arrive(&guest, stomps->options.restores_state);
    const sward_status status = press_stamps(stomps, error);
    guest_leave(&guest);
    return status;
}

void sward_stomps_get_counters(const sward_stomps *stomps, sward_stomp_counters *counters)
{
    sward_stomp_counters known = stomps->counters;
    known.tiles_awake = stomps->atlas.awake;
    known.tiles_evicted = stomps->atlas.evicted;
    copy_sized(counters, counters->size, &known, sizeof known);
}

bool sward_stomps_map(const sward_stomps *stomps, uint32_t surface, const float within_m[4],
                      sward_stomp_map *map)
{
    const stomp_atlas *atlas = &stomps->atlas;
    const stomp_pages *pages = stomp_pages_find(atlas, surface);
    if (!pages || list_is_empty(&pages->awake) || (within_m && !stomp_pages_any(pages, within_m)))
        return false;
    const sward_stomp_map known = {0, pages->texel_m, pages->texture, atlas->now.map, atlas->before.map};
    copy_sized(map, map->size, &known, sizeof known);
    return true;
}

void stomps_read(const sward_stomps *stomps, uint32_t surface, double x, double z, float rgba[4])
{
    memset(rgba, 0, 4 * sizeof *rgba);
    const stomp_pages *pages = stomp_pages_find(&stomps->atlas, surface);
    if (!pages)
        return;
    guest guest;
    guest_arrive(&guest, stomps->options.restores_state);
    stomp_atlas_read(&stomps->atlas, pages, x - pages->terrain.origin[0], z - pages->terrain.origin[2], rgba);
    guest_leave(&guest);
}
