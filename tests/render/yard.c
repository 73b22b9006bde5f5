#include "yard.h"

#include "edit/meshes.h"

#include <stdio.h>

int yard_set_up(void **state)
{
    if (studio_set_up(state) != 0)
        return -1;
    studio *studio = *state;
    sector_edit sector;
    edit_put_remove(&studio->edit, ENTITY_SURFACE, FIELD);
    sector_edit_create(&sector, &studio->edit, YARD, "yard");
    studio_set(studio, ENTITY_WORLD, WORLD_ID, "sun-azimuth", 70);

    static const panel halves[] = {{{-2, 0, 0}, {2, 0, 0}, {0, 3, 0}, 1},
                                   {{0, 3, 0}, {0, -3, 0}, {2, 0, 0}, 1}};
    buffer geometry = {0};
    put_panel_geometry(&geometry, halves, COUNT_OF(halves), 0.11);
    yard_put_mesh(studio, WALL, &geometry);
    studio_look(studio, (double[]){0, 1.5, 5}, (double[]){0, 1.5, 0});
    return 0;
}

void yard_put_mesh(studio *studio, uint32_t id, buffer *geometry)
{
    studio_apply(studio);
    attachment *pages;
    MUST(pages_cut(&studio->scene.pool, buffer_span(geometry), &pages, &error));
    buffer_free(geometry);

    sector_edit sector;
    texel_rect plot;
    char name[16];
    snprintf(name, sizeof name, "mesh-%u", id);
    sector_edit_open(&sector, &studio->edit, level_surface(studio->scene.level, YARD));
    if (!level_mesh(studio->scene.level, id))
        sector_edit_add_mesh(&sector, id, name);
    MUST(sector_edit_put_geometry(&sector, id, pages, &plot, &error));
    studio_apply(studio);
    attachment_release(pages);
}

void yard_put_hut(studio *studio, uint32_t id)
{
    buffer geometry = {0};
    put_hut_geometry(&geometry);
    yard_put_mesh(studio, id, &geometry);
}

void yard_put_image(studio *studio, uint32_t id, unsigned slot, const uint8_t (*texels)[4], uint32_t width)
{
    buffer image = {0};
    put_bytes(&image, &(image_header){width, 1}, sizeof(image_header));
    put_bytes(&image, texels, width * sizeof *texels);
    attachment *pages;
    MUST(pages_cut(&studio->scene.pool, buffer_span(&image), &pages, &error));
    edit_put_attach(&studio->edit, ENTITY_MESH, id, slot, attachment_span(pages));
    studio_apply(studio);
    attachment_release(pages);
    buffer_free(&image);
}

void yard_paint(studio *studio, sward_channel channel, float value, const double at[3], float radius_m)
{
    sward_brush brush = brush_for(channel, value, radius_m);
    brush.strength = brush.hardness = 1;
    put_spheres(&studio->edit, YARD, 1, brush, at, 1, true);
}

void yard_fill(studio *studio, sward_channel channel, float value)
{
    yard_paint(studio, channel, value, (double[]){0, 0, 0}, 100);
}
