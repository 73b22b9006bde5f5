#include "render/roots.h"

#include <string.h>

#define ROOTS_AT_A_TIME 1024

/* In the order of their locations in shaders/pose.glsl. */
#define FIRST_LOCATION 9
static const attribute root_attributes[] = {
    {4, GL_UNSIGNED_SHORT, offsetof(root_place, root)},
    {4, GL_UNSIGNED_SHORT, offsetof(root_place, anchors) + sizeof(map_place)},
    {2, GL_UNSIGNED_SHORT, offsetof(root_place, shares)},
};

bool root_buffer_is_stale(const root_buffer *roots, const land *land, uint64_t blades_revision)
{
    return land_needs_roots(land) &&
           (!roots->buffer || roots->blades_revision != blades_revision ||
            roots->plots_revision != land->plots_revision || (land->sways && !roots->has_anchors));
}

static root_place place_root(const gpu_mesh *mesh, const float texel[2])
{
    root_place place = {.root = map_place_of(texel)};
    if (!mesh->land->sways)
        return place;
    const float in_plot[2] = {texel[0] - mesh->plot[0], texel[1] - mesh->plot[1]};
    const map_place plot = map_place_of(mesh->plot);
    float shares[2] = {0};
    place.anchors[0] = map_place_of(in_plot);
    triangle_finder_find(&mesh->shape->finder, in_plot, place.anchors, shares);
    for (int axis = 0; axis < 2; axis++) {
        place.shares[axis] = (uint16_t)(glm_clamp_zo(shares[axis]) * UINT16_MAX);
        for (int i = 0; i < 3; i++)
            place.anchors[i].at[axis] += plot.at[axis];
    }
    return place;
}

void roots_read(const root_source *source, uint32_t chunk, uint32_t species, uint32_t count,
                root_place *places)
{
    const gpu_mesh *mesh = meshes_find(source->meshes, source->land, chunk);
    memset(places, 0, count * sizeof *places);
    for (uint32_t first = 0; mesh && first < count; first += ROOTS_AT_A_TIME) {
        float texels[ROOTS_AT_A_TIME][2];
        const uint32_t taken = count - first < ROOTS_AT_A_TIME ? count - first : ROOTS_AT_A_TIME;

        /* Blades can outlast the facet that they grew on by a few messages. */
        if (sward_scene_read_roots(source->uploader->scene, source->land->surface, chunk, species, first,
                                   taken, texels[0], NULL) != SWARD_OK)
            return;
        for (uint32_t i = 0; i < taken; i++)
            places[first + i] = place_root(mesh, texels[i]);
    }
}

void root_buffer_fill(root_buffer *roots, const root_source *source, uint64_t blades_revision,
                      const root_place *places, uint32_t count)
{
    if (count >= roots->capacity) {
        roots->capacity = count + count / 4 + 1;
        vertices_reserve(&roots->buffer, roots->capacity * sizeof *places);
    }
    glBindBuffer(GL_ARRAY_BUFFER, roots->buffer);
    if (count > 0)
        upload_range(source->uploader, GL_ARRAY_BUFFER, 0, count * sizeof *places, places);
    roots->blades_revision = blades_revision;
    roots->plots_revision = source->land->plots_revision;
    roots->has_anchors = source->land->sways;
}

void root_buffer_attach(const root_buffer *roots)
{
    glBindBuffer(GL_ARRAY_BUFFER, roots->buffer);
    attributes_enable(root_attributes, COUNT_OF(root_attributes), FIRST_LOCATION, sizeof(root_place), 1);
}

void root_buffer_detach(void)
{
    for (GLuint i = 0; i < COUNT_OF(root_attributes); i++)
        glDisableVertexAttribArray(FIRST_LOCATION + i);
}
