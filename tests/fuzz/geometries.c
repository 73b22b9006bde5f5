/* A mesh's geometry, as an exported level or a daemon may give it. Only its index is checked when it arrives,
 * so all that reads the rest must be safe with any bytes. */
#include "edit/meshes.h"
#include "fuzz/targets.h"
#include "replica/scene.h"
#include "scenes/sectors.h"
#include "sward/sector.h"

#define CHEAP_TEXELS (256 * 256)
#define CHEAP_CHUNKS 4

static bool add_mesh(scene *scene, uint32_t sector, uint32_t id, span geometry)
{
    sward_error error;
    attachment *pages;
    must(pages_cut(&scene->pool, geometry, &pages, &error), &error);
    buffer edit = {0};
    sector_edit adding;
    texel_rect plot;
    sector_edit_open(&adding, &edit, level_surface(scene->level, sector));
    sector_edit_add_mesh(&adding, id, "mesh");
    const bool added =
        accepted(sector_edit_put_geometry(&adding, id, pages, &plot, &error), &error) &&
        accepted(edit_advance(&scene->level, buffer_span(&edit), EDIT_FROM_UPLOAD, &error), &error);
    buffer_free(&edit);
    attachment_release(pages);
    return added;
}

static void grow_grass(scene *scene, uint32_t sector)
{
    scene_sphere(scene, sector, brush_for(SWARD_CHANNEL_DENSITY, 1, 3), 0, 0, 0);
    const surface *surface = level_surface(scene->level, sector);
    for (uint32_t number = 0; number < surface_chunk_count(surface) && number < CHEAP_CHUNKS; number++) {
        chunk placed;
        sward_error error;
        must(placer_place_chunk(&scene->placer, scene->level, surface, number, &placed, &error), &error);
    }
}

static void read_triangles(const sward_scene *scene, uint32_t id, const sward_mesh *mesh)
{
    sward_mesh_vertex *vertices = calloc(mesh->vertex_count, sizeof *vertices);
    uint32_t *indices = calloc(mesh->triangle_count, 3 * sizeof *indices);
    must(sward_scene_read_mesh(scene, id, vertices, indices, NULL), NULL);
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++)
        promise(indices[i] < mesh->vertex_count);
    free(vertices);
    free(indices);
}

static void read_images(const sward_scene *scene, uint32_t id, const sward_mesh *mesh)
{
    for (uint32_t image = 0; image < mesh->image_count; image++) {
        sward_error error;
        sward_grid grid;
        if (!accepted(sward_scene_read_image(scene, id, image, &grid, NULL, &error), &error))
            continue;
        uint8_t *texels = calloc((size_t)grid.width * (size_t)grid.height, 4);
        must(sward_scene_read_image(scene, id, image, &grid, texels, &error), &error);
        free(texels);
    }
}

static void read_as_a_client(level *level, uint32_t sector, uint32_t id)
{
    sward_scene scene;
    must(scene_init(&scene, NULL, NULL, NULL), NULL);
    scene_show(&scene, level_retain(level));
    sward_mesh mesh = {.size = sizeof mesh};
    promise(sward_scene_mesh(&scene, id, &mesh));
    read_triangles(&scene, id, &mesh);
    read_images(&scene, id, &mesh);

    float places[TILE_SAMPLES][3];
    must(sward_scene_read_positions(&scene, sector, (sward_rect){0, 0, TILE_SIDE, TILE_SIDE}, *places, NULL),
         NULL);
    const double enrichment = sward_scene_enrichment(&scene, sector, (double[]){0, 0, 0}, 2);
    promise(enrichment >= 0 && enrichment <= 1);
    sward_hit hit = {.size = sizeof hit};
    if (sward_scene_cast(&scene, sector, (double[]){0.3, 5, 0.4}, (double[]){0, -1, 0}, 10, &hit))
        promise(hit.mesh == id && hit.distance_m <= 10);
    scene_free(&scene);
}

static bool run_geometry(span input)
{
    scene scene;
    scene_start(&scene, 1, 1);
    const uint32_t sector = scene_add_sector(&scene, "yard"), id = sector + 100;
    scene_set(&scene, ENTITY_SURFACE, sector, "density", VALUE(8));
    const bool added = input.size > 0 && add_mesh(&scene, sector, id, input);
    if (added && rect_area(mesh_plot(level_mesh(scene.level, id))) <= CHEAP_TEXELS) {
        grow_grass(&scene, sector);
        read_as_a_client(scene.level, sector, id);
    }
    scene_end(&scene);
    return added;
}

static void sow_geometries(shelf *seeds)
{
    static const panel corner[] = {{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, 2},
                                   {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, 1}};
    put_panel_geometry(new_seed(seeds), corner, COUNT_OF(corner), 0.125);

    buffer *textured = new_seed(seeds);
    put_panel_geometry(textured, corner, 1, 0.125);
    geometry_header *header = (void *)textured->data;
    header->image_offsets[header->image_count++] = (uint32_t)textured->size;
    put_bytes(textured, &(image_header){1, 1}, sizeof(image_header));
    put_u32(textured, UINT32_MAX);
}

const fuzz_target fuzz_geometries = {"geometries", run_geometry, sow_geometries};
