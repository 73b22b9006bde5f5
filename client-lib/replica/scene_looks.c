/* What a renderer reads from a scene beside settings, samples and blades. */
#include "replica/scene.h"
#include "sward/looks.h"

#include "base/exact.h"
#include "base/sized.h"

#include <string.h>

/* Maps and volumes make a plant at most this many times as tall. */
#define MOST_HEIGHT_SCALE 2

_Static_assert((int)SWARD_FORM_MESH == FORM_MESH && sizeof(sward_plant_vertex) == sizeof(plant_vertex),
               "public numbers and vertices are the stored ones");

static sward_plant plant_of(const entity *species)
{
    sward_plant plant = {.revision = hash_pair(entity_attachment_hash(species, SPECIES_MESH),
                                               entity_attachment_hash(species, SPECIES_TEXTURE))
                                         .low};
    reader mesh = reader_of(entity_attachment(species, SPECIES_MESH));
    plant.vertex_count = take_u32(&mesh);
    plant.triangle_count = take_u32(&mesh);
    plant.vertices = (const void *)take_bytes(&mesh, plant.vertex_count * sizeof(plant_vertex)).data;
    plant.indices = (const void *)take_rest(&mesh).data;

    reader texture = reader_of(entity_attachment(species, SPECIES_TEXTURE));
    plant.texture_width = take_u32(&texture);
    plant.texture_height = take_u32(&texture);
    plant.texels = take_rest(&texture).data;
    return plant;
}

void sward_scene_plant(const sward_scene *scene, uint32_t species, sward_plant *plant)
{
    const struct species *found = level_species(scene->level, species);
    const sward_plant whole = found ? plant_of(&found->entity) : (sward_plant){0};
    copy_sized(plant, plant->size, &whole, sizeof whole);
}

double sward_scene_preset_share(const sward_scene *scene, uint32_t preset, uint32_t species)
{
    const struct preset *found = level_preset(scene->level, preset);
    if (!found)
        return 0;
    size_t count;
    const preset_share *shares = preset_shares(found, &count);
    double own = 0, all = 0;
    for (size_t i = 0; i < count; i++) {
        own += shares[i].species == species ? shares[i].weight : 0;
        all += shares[i].weight;
    }
    return own / all;
}

double sward_scene_tallest(const sward_scene *scene, uint32_t surface)
{
    const struct surface *found = level_surface(scene->level, surface);
    if (!found)
        return 0;
    const palette presets = surface_palette(found);
    species_set growing;
    palette_species(&presets, scene->level->catalogs[ENTITY_PRESET], &growing);
    double tallest_m = 0;
    for (size_t i = 0; i < growing.count; i++) {
        const species *species = level_species(scene->level, growing.ids[i]);
        tallest_m = exact_max(tallest_m, species->height_m * (1 + species->height_variation));
    }
    return MOST_HEIGHT_SCALE * tallest_m;
}

void sward_scene_run_tiers(const sward_scene *scene, uint32_t surface, uint32_t chunk, uint32_t species,
                           uint32_t ends[4])
{
    const struct chunk *held = scene_chunk(scene, (chunk_id){surface, chunk});
    const run *run = held ? chunk_run(held, species) : NULL;
    uint32_t end = 0;
    for (int tier = 0; tier < RUN_TIERS - 1; tier++) {
        while (run && end < run->count &&
               run->blades[end].id < held->candidates >> 2 * (RUN_TIERS - 1 - tier))
            end++;
        ends[tier] = end;
    }
    ends[RUN_TIERS - 1] = run ? run->count : 0;
}

static sward_shader_volume shader_volume_of(const volume *volume)
{
    const volume_frame frame = volume_frame_of(volume);
    sward_shader_volume shaded = {.shape = volume->shape,
                                  .mode = volume->mode,
                                  .blend_m = volume->blend_m,
                                  .dryness = volume->dryness,
                                  .wind = volume->wind};
    memcpy(shaded.centre, volume->at, sizeof shaded.centre);
    memcpy(shaded.axes, frame.axes, sizeof shaded.axes);
    memcpy(shaded.half_m, frame.half_m, sizeof shaded.half_m);

    const double *own = volume->wind_direction;
    const double x = own[0] * frame.axes[0][0] + own[1] * frame.axes[2][0];
    const double z = own[0] * frame.axes[0][2] + own[1] * frame.axes[2][2];
    const double length = is_none(own[0]) ? 0 : exact_sqrt(x * x + z * z);
    if (length > 1e-9) {
        shaded.wind_direction[0] = x / length;
        shaded.wind_direction[1] = z / length;
    }
    return shaded;
}

sward_status sward_scene_shader_volumes(const sward_scene *scene, const double low[3], const double high[3],
                                        sward_shader_volume *volumes, size_t *count, sward_error *error)
{
    const uint32_t size = *count > 0 ? volumes->size : sizeof *volumes;
    if (size <= sizeof size)
        return failure(error, SWARD_INVALID, "the first of the volumes needs its size set");
    const volume_index *index = scene->level->volumes;
    const bounds box = {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
    buffer found = {0};
    size_t left = volume_index_find(index, &box, &found);
    const uint32_t *places = (const void *)found.data;
    const bool failed = found.failed;

    char *const room = (char *)volumes;
    size_t first = *count;
    while (!failed && left > 0 && first > 0) {
        const volume *volume = index->ordered[places[--left]].volume;
        if (!volume_renders(volume))
            continue;
        sward_shader_volume whole = shader_volume_of(volume);
        whole.size = size;
        memcpy(room + --first * size, &whole, size < sizeof whole ? size : sizeof whole);
    }
    *count -= first;
    if (*count > 0)
        memmove(room, room + first * size, *count * size);
    buffer_free(&found);
    return failed ? out_of_memory(error) : SWARD_OK;
}
