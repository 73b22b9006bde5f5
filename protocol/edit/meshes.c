#include "edit/meshes.h"

#include <string.h>

void sector_edit_create(sector_edit *sector, buffer *edit, uint32_t id, const char *name)
{
    *sector = (sector_edit){.edit = edit, .id = id, .name = name};
    edit_put_create(edit, ENTITY_SURFACE, id, name);
    edit_put_set(edit, ENTITY_SURFACE, id, "kind", (field_value){{SURFACE_SECTOR}});
    edit_put_set(edit, ENTITY_SURFACE, id, "seed", (field_value){{surface_seed_for(name)}});
}

void sector_edit_open(sector_edit *sector, buffer *edit, const surface *surface)
{
    *sector = (sector_edit){.edit = edit, .id = surface->entity.id, .name = surface->entity.name};
    for (sward_channel channel = 0; channel < PAINTED_CHANNELS; channel++)
        sector->has_map[channel] = layer_exists(&surface->channels[channel]);
    plot_ledger_open(&sector->plots, surface);
}

void sector_edit_add_mesh(sector_edit *sector, uint32_t id, const char *name)
{
    edit_put_create(sector->edit, ENTITY_MESH, id, name);
    edit_put_set(sector->edit, ENTITY_MESH, id, "sector", (field_value){{sector->id}});
    edit_put_set(sector->edit, ENTITY_MESH, id, "seed", (field_value){{surface_seed_for(name)}});
}

static sward_status put_indexed(sector_edit *sector, uint32_t id, const attachment *geometry, span index,
                                texel_rect *plot, sward_error *error)
{
    geometry_header header;
    memcpy(&header, index.data, sizeof header);
    if (!plot_ledger_take(&sector->plots, (int32_t)header.plot_width, (int32_t)header.plot_height, plot))
        return failure(
            error, SWARD_TOO_LARGE,
            "the atlas of \"%s\" has no room for %u x %u more texels; set a larger texel-size, or use "
            "another sector",
            sector->name, header.plot_width, header.plot_height);
    edit_put_attach(sector->edit, ENTITY_SURFACE, sector->id, SURFACE_PLOTS,
                    (span){(const uint8_t *)&sector->plots.ever_used, sizeof sector->plots.ever_used});
    edit_put_set(sector->edit, ENTITY_MESH, id, "plot", (field_value){{plot->x0, plot->z0}});
    edit_put_attach(sector->edit, ENTITY_MESH, id, MESH_INDEX, index);
    edit_put_attach(sector->edit, ENTITY_MESH, id, MESH_GEOMETRY, attachment_span(geometry));
    sector_edit_clear(sector, *plot);
    return SWARD_OK;
}

sward_status sector_edit_put_geometry(sector_edit *sector, uint32_t id, const attachment *geometry,
                                      texel_rect *plot, sward_error *error)
{
    buffer index = {0};
    sward_status status = geometry_read_index(geometry, &index, error);
    if (status == SWARD_OK)
        status = put_indexed(sector, id, geometry, buffer_span(&index), plot, error);
    buffer_free(&index);
    return status;
}

/* `corner` is where the layer starts in the atlas. */
static void put_tile_names(buffer *edit, texel_rect plot, const layer *layer, tile_rect corner)
{
    const tile_rect tiles = tiles_under(plot);
    for (int32_t z = tiles.z0; z < tiles.z1; z++)
        for (int32_t x = tiles.x0; x < tiles.x1; x++)
            put_tile_name(edit, x, z,
                          tile_hash(layer ? layer_tile(layer, x - corner.x0, z - corner.z0) : NULL));
}

void sector_edit_put_layer(sector_edit *sector, texel_rect plot, sward_channel channel, const layer *layer)
{
    const size_t step = edit_open_tiles(sector->edit, sector->id, channel);
    put_tile_names(sector->edit, plot, layer, tiles_under(plot));
    section_close(sector->edit, step);
}

void edit_put_atlas(buffer *edit, const surface *surface, sward_channel channel, const layer *atlas)
{
    const size_t step = edit_open_tiles(edit, surface->entity.id, channel);
    sector_for_each (each, surface->sector)
        put_tile_names(edit, each->plot, atlas, (tile_rect){0});
    section_close(edit, step);
}

void sector_edit_clear(sector_edit *sector, texel_rect plot)
{
    for (sward_channel channel = 0; channel < PAINTED_CHANNELS; channel++)
        if (sector->has_map[channel])
            sector_edit_put_layer(sector, plot, channel, NULL);
}
