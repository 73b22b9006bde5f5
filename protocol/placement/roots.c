#include "placement/roots.h"

#define LANES 1
#include "placement/kernel/facets.h"

#include <stdlib.h>

sward_status sector_locate_roots(const level *level, const surface *sector, uint32_t chunk_number,
                                 const blade *blades, size_t count, float *texels, sward_error *error)
{
    chunk_inputs *inputs;
    TRY(chunk_inputs_gather(level, sector, chunk_number, &inputs, error));
    const placed_mesh *placed = sector_mesh_of(sector->sector, chunk_number);
    const texel_rect all = facet_texels(placed->mesh, &mesh_facets(placed->mesh)[inputs->chunk_z]);
    const seeds seeds = seeds_for(inputs);

    /* Blades on a chunk that has become barren are about to go, and may be anywhere on it. */
    buffer memory = {0};
    triangle_table table = {0};
    const bool made = inputs->facet.count == 0 || triangle_table_make(inputs, &memory, &table);
    for (size_t i = 0; made && i < count; i++) {
        sites site;
        perch perch = {0};
        if (table.span > 0)
            perch_on(inputs, &table, &seeds, (words){blades[i].id}, &site, &perch);
        texels[2 * i] = (float)all.x0 + perch.texel[0][0];
        texels[2 * i + 1] = (float)all.z0 + perch.texel[1][0];
    }
    buffer_free(&memory);
    free(inputs);
    return made ? SWARD_OK : out_of_memory(error);
}
