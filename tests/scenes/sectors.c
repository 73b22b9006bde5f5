#include "scenes/sectors.h"

#include "edit/meshes.h"
#include "model/axes.h"

#define PADDING 2

static double length_of(const double vector[3])
{
    return exact_sqrt(dot3(vector, vector));
}

static int32_t rounded_up(int32_t count, int32_t step)
{
    return (count + step - 1) / step * step;
}

/* A panel, with the texels along each of its sides. */
typedef struct chart {
    const panel *panel;
    double texels[2];
} chart;

static double chart_at(const chart *chart, double column, double row, int axis)
{
    return chart->panel->corner[axis] + chart->panel->along[axis] * (column - PADDING) / chart->texels[0] +
           chart->panel->across[axis] * (row - PADDING) / chart->texels[1];
}

static facet facet_of(const chart *chart)
{
    const int cuts = chart->panel->cuts;
    facet made = {.area_m2 = (float)(length_of(chart->panel->along) * length_of(chart->panel->across)),
                  .vertex_count = (uint16_t)((cuts + 1) * (cuts + 1)),
                  .triangle_count = (uint16_t)(2 * cuts * cuts),
                  .width = (uint16_t)rounded_up(exact_ceil(chart->texels[0]) + 2 * PADDING, BLOCK_SIDE),
                  .height = (uint16_t)rounded_up(exact_ceil(chart->texels[1]) + 2 * PADDING, BLOCK_SIDE)};
    for (int axis = 0; axis < 3; axis++) {
        double low = UNBOUNDED, high = -UNBOUNDED;
        for (int corner = 0; corner < 4; corner++) {
            const double at =
                chart_at(chart, corner & 1 ? made.width : 0, corner & 2 ? made.height : 0, axis);
            low = exact_min(low, at);
            high = exact_max(high, at);
        }
        made.low[axis] = (float)(low - 0.001);
        made.high[axis] = (float)(high + 0.001);
    }
    return made;
}

static void put_triangles(buffer *out, const chart *chart)
{
    const int cuts = chart->panel->cuts;
    double normal[3];
    cross3(chart->panel->along, chart->panel->across, normal);
    for (int i = 0; i < (cuts + 1) * (cuts + 1); i++) {
        const int column = i % (cuts + 1), row = i / (cuts + 1);
        const double texel[] = {PADDING + chart->texels[0] * column / cuts,
                                PADDING + chart->texels[1] * row / cuts};
        facet_vertex vertex = {.texel = {(uint16_t)exact_round(texel[0] * TEXEL_STEPS),
                                         (uint16_t)exact_round(texel[1] * TEXEL_STEPS)},
                               .uv = {(float)column / (float)cuts, (float)row / (float)cuts},
                               .image = NO_IMAGE,
                               .colour = {160, 150, 140}};
        for (int axis = 0; axis < 3; axis++) {
            vertex.position[axis] = (float)chart_at(chart, texel[0], texel[1], axis);
            vertex.normal[axis] = (int8_t)exact_round(normal[axis] / length_of(normal) * INT8_MAX);
        }
        put_bytes(out, &vertex, sizeof vertex);
    }
    for (int i = 0; i < cuts * cuts; i++) {
        const uint16_t near = (uint16_t)(i + i / cuts), far = (uint16_t)(near + cuts + 1);
        const facet_triangle pair[] = {{{near, near + 1, far + 1}, 0}, {{near, far + 1, far}, 0}};
        put_bytes(out, pair, sizeof pair);
    }
}

static spot spot_of(const chart *chart, const facet *facet, int32_t x, int32_t z)
{
    const double along = exact_clamp(chart->texels[0] + PADDING - x, 0, x >= PADDING);
    const double across = exact_clamp(chart->texels[1] + PADDING - z, 0, z >= PADDING);
    spot made = {.area = (uint16_t)exact_round(along * across * SPOT_AREA_STEPS)};
    if (x > chart->texels[0] + 2 * PADDING || z > chart->texels[1] + 2 * PADDING)
        return (spot){.area = SPOT_UNUSED};
    for (int axis = 0; axis < 3; axis++)
        made.at[axis] = (uint16_t)exact_round((chart_at(chart, x + 0.5, z + 0.5, axis) - facet->low[axis]) /
                                              ((double)facet->high[axis] - facet->low[axis]) * SPOT_STEPS);
    return made;
}

static void put_blocks(buffer *out, const chart *chart, const facet *facet)
{
    buffer spots = {0};
    const int32_t across = facet->width / BLOCK_SIDE;
    for (int32_t block = 0; block < (int32_t)facet_block_count(facet); block++) {
        block_bounds box = {.low = {SPOT_STEPS, SPOT_STEPS, SPOT_STEPS}};
        for (int32_t i = 0; i < (int32_t)BLOCK_TEXELS; i++) {
            const spot each = spot_of(chart, facet, block % across * BLOCK_SIDE + i % BLOCK_SIDE,
                                      block / across * BLOCK_SIDE + i / BLOCK_SIDE);
            for (int axis = 0; axis < 3 && each.area != SPOT_UNUSED; axis++) {
                box.low[axis] = (uint16_t)min_i32(box.low[axis], each.at[axis]);
                box.high[axis] = (uint16_t)max_i32(box.high[axis], each.at[axis]);
            }
            put_bytes(&spots, &each, sizeof each);
        }
        put_bytes(out, &box, sizeof box);
    }
    put_bytes(out, spots.data, spots.size);
    buffer_free(&spots);
}

void put_panel_geometry(buffer *geometry, const panel *panels, size_t count, double texel_m)
{
    geometry_header header = {GEOMETRY_FORMAT, GEOMETRY_HAS_UVS, (uint32_t)count, .texel_m = (float)texel_m};
    buffer_extend(geometry, sizeof header + count * sizeof(facet));
    int32_t width = 0, height = 0;
    for (size_t i = 0; i < count; i++) {
        const chart chart = {&panels[i],
                             {length_of(panels[i].along) / texel_m, length_of(panels[i].across) / texel_m}};
        facet made = facet_of(&chart);
        made.offset = (uint32_t)geometry->size;
        made.x = (uint16_t)width;
        width += made.width;
        height = max_i32(height, made.height);
        put_triangles(geometry, &chart);
        put_blocks(geometry, &chart, &made);
        memcpy(geometry->data + sizeof header + i * sizeof made, &made, sizeof made);
    }
    header.plot_width = (uint32_t)rounded_up(width, TILE_SIDE);
    header.plot_height = (uint32_t)rounded_up(height, TILE_SIDE);
    memcpy(geometry->data, &header, sizeof header);
}

void put_hut_geometry(buffer *geometry)
{
    static const panel panels[] = {
        {{-2, 0, 0}, {0, 0, 3}, {4, 0, 0}, 1},
        {{-2, 0, 0}, {4, 0, 0}, {0, 3, 0}, 3},
        {{-2, 3.1, 0}, {0, -1, 3}, {4, 0, 0}, 7},
        {{-2, 2, 0}, {4, 0, 0}, {0, 0, 3}, 2},
    };
    put_panel_geometry(geometry, panels, COUNT_OF(panels), 0.125);
}

static uint32_t new_id(const scene *scene)
{
    return (uint32_t)level_world(scene->level)->last_id + 1;
}

uint32_t scene_add_sector(scene *scene, const char *name)
{
    const uint32_t id = new_id(scene);
    buffer edit = {0};
    sector_edit sector;
    sector_edit_create(&sector, &edit, id, name);
    scene_apply(scene, &edit);
    return id;
}

uint32_t scene_add_mesh(scene *scene, uint32_t sector, const char *name, buffer *geometry,
                        const setting *settings)
{
    const uint32_t id = new_id(scene);
    sward_error error;
    attachment *pages;
    must(pages_cut(&scene->pool, buffer_span(geometry), &pages, &error), &error);
    buffer_free(geometry);

    buffer edit = {0};
    sector_edit adding;
    texel_rect plot;
    sector_edit_open(&adding, &edit, level_surface(scene->level, sector));
    sector_edit_add_mesh(&adding, id, name);
    must(sector_edit_put_geometry(&adding, id, pages, &plot, &error), &error);
    for (; settings && settings->name; settings++)
        edit_put_set(&edit, ENTITY_MESH, id, settings->name, settings->value);
    scene_apply(scene, &edit);
    attachment_release(pages);
    return id;
}

uint32_t scene_add_hut(scene *scene, uint32_t sector, const char *name, const setting *settings)
{
    buffer geometry = {0};
    put_hut_geometry(&geometry);
    return scene_add_mesh(scene, sector, name, &geometry, settings);
}

void scene_remove_mesh(scene *scene, uint32_t id)
{
    buffer edit = {0};
    sector_edit removing;
    const mesh *gone = level_mesh(scene->level, id);
    sector_edit_open(&removing, &edit, level_surface(scene->level, (uint32_t)gone->sector));
    sector_edit_clear(&removing, mesh_plot(gone));
    edit_put_remove(&edit, ENTITY_MESH, id);
    scene_apply(scene, &edit);
}

void put_spheres(buffer *edit, uint32_t sector, uint64_t stroke, sward_brush brush, const double *points,
                 size_t count, bool ends)
{
    sward_error error;
    stroke_point converted[STROKE_PART_MAX_POINTS];
    stroke_part part = {sector, stroke, .ends = ends, .point_count = count, .points = converted};
    must(brush_from_public(&brush, &part.brush, &error), &error);
    for (size_t i = 0; i < count; i++, points += 3)
        must(stroke_point_from_public((sward_point){points[0], points[1], points[2], 1}, &converted[i],
                                      &error),
             &error);
    edit_put_stroke(edit, &part);
}

void scene_sphere(scene *scene, uint32_t sector, sward_brush brush, double x, double y, double z)
{
    buffer edit = {0};
    put_spheres(&edit, sector, 1, brush, (double[]){x, y, z}, 1, true);
    scene_apply(scene, &edit);
}

uint32_t scene_add_everything_sector(scene *scene)
{
    const uint32_t id = scene_add_sector(scene, "yard");
    scene_set(scene, ENTITY_SURFACE, id, "origin", VALUE(-3.3, 0.7, 5.1));
    scene_set(scene, ENTITY_SURFACE, id, "density", VALUE(91.3));
    scene_add_hut(scene, id, "hut", NULL);
    scene_add_hut(scene, id, "wreck",
                  (const setting[]){{"at", {{-4.2, 1, -2.6}}}, {"rotate", {{17, 131, -48}}}, {0}});
    scene_sphere(scene, id, brush_for(SWARD_CHANNEL_DENSITY, 1, 6), -5, 2, 4);
    scene_sphere(scene, id, brush_for(SWARD_CHANNEL_HEIGHT, 1.7F, 2), -3, 1, 5);
    scene_sphere(scene, id, brush_for(SWARD_CHANNEL_DRYNESS, 0.9F, 3), -7, 2, 3);
    scene_sphere(scene, id, brush_for(SWARD_CHANNEL_PRESETS, PRESET_UNDERGROWTH, 1.5F), -4, 3, 6);
    scene_add_volume(
        scene,
        (const setting[]){
            {"at", {{-2, 1, 7}}}, {"size", {{3, 3, 3}}}, {"blend", {{1}}}, {"density", {{0.2}}}, {0}},
        NULL, 0);
    return id;
}
