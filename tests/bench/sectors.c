/* Sectors: what a dab costs, how soon a large mesh can be painted, and how evenly a mesh is sown. */
#include "scenes/sectors.h"
#include "bench/rig.h"
#include "importer/atlas/atlas.h"
#include "importer/atlas/space.h"
#include "model/world_map.h"

#include <stdlib.h>

#define RADIUS_M 4
#define MOST_DABS 400
#define YARD_M 16
#define YARD_PITCH_M 24 /* so that a dab on one yard reaches no other */
#define MAP_SIDE 2048
#define MAP_YARD_M 104 /* fills a plot of that side */

/* A square around the origin, of `cuts` x `cuts` quads, that rolls up and down by `relief_m`. */
static buffer yard_geometry(double size_m, uint32_t cuts, double relief_m)
{
    buffer vertices = {0}, indices = {0}, geometry = {0};
    const uint32_t side = cuts + 1;
    for (uint32_t i = 0; i < side * side; i++) {
        const uint32_t column = i % side, row = i / side;
        const double x = ((double)column / cuts - 0.5) * size_m, z = ((double)row / cuts - 0.5) * size_m;
        soup_vertex vertex = {.image = NO_IMAGE};
        xyz_store((xyz){x, relief_m * sin(x / 2) * sin(z / 3), z}, vertex.position);
        put_bytes(&vertices, &vertex, sizeof vertex);
        if (column < cuts && row < cuts)
            put_bytes(&indices, (uint32_t[]){i, i + side, i + 1, i + 1, i + side, i + side + 1},
                      6 * sizeof i);
    }
    if (vertices.failed || indices.failed)
        bench_fail("out of memory");
    const soup soup = {(const void *)vertices.data, (size_t)side * side, (const void *)indices.data,
                       .triangle_count = (size_t)2 * cuts * cuts};
    sward_error error;
    must(geometry_build(&soup, (atlas_wish){0}, &geometry, NULL, &error), &error);
    buffer_free(&vertices);
    buffer_free(&indices);
    return geometry;
}

/* A level with one sector, and the times of the dabs on it. */
typedef struct town {
    scene scene;
    uint32_t sector;
    dice dice;
    size_t count;
    double us[MOST_DABS];
} town;

/* With `across` x `across` yards, one of which is at the origin. */
static void town_start(town *town, int across, double size_m, uint32_t cuts, double relief_m)
{
    *town = (struct town){0};
    scene_start(&town->scene, 1, 1);
    town->sector = scene_add_sector(&town->scene, "town");
    buffer geometry = yard_geometry(size_m, cuts, relief_m);
    for (int i = 0; i < across * across; i++) {
        const int column = i % across - across / 2, row = i / across - across / 2;
        const setting place[] = {
            {"at", {{column * YARD_PITCH_M, 0, row * YARD_PITCH_M}}}, {"seed", {{1}}}, {0}};
        char name[32];
        snprintf(name, sizeof name, "yard-%d", i);
        buffer copy = {0};
        put_bytes(&copy, geometry.data, geometry.size);
        scene_add_mesh(&town->scene, town->sector, name, &copy, place);
    }
    buffer_free(&geometry);
}

static const surface *sector_of(const town *town)
{
    return level_surface(town->scene.level, town->sector);
}

static xyz roll_place(dice *dice, double size_m)
{
    const double reach_m = size_m / 2 - RADIUS_M, x = roll_between(dice, -reach_m, reach_m);
    return (xyz){x, 0, roll_between(dice, -reach_m, reach_m)};
}

/* The whole edit: finding the texels, blending them, and the level's next state with its new tiles. */
static void time_dab(town *town, xyz at)
{
    const sward_brush brush =
        brush_for(SWARD_CHANNEL_DENSITY, (float)roll_between(&town->dice, 0.1, 1), RADIUS_M);
    const double start = cpu_seconds();
    scene_sphere(&town->scene, town->sector, brush, at.x, at.y, at.z);
    town->us[town->count++] = (cpu_seconds() - start) * 1e6;
}

static double report_median(const char *what, double *us, size_t count)
{
    const double median = percentile(us, count, 0.5);
    report_figure(what, median, "us");
    return median;
}

static void compare_mesh_counts(bench *bench)
{
    town one, many;
    town_start(&one, 1, YARD_M, 32, 0.5);
    town_start(&many, bench->quick ? 2 : 10, YARD_M, 32, 0.5);
    while (one.count < (bench->quick ? 3 : MOST_DABS)) {
        time_dab(&one, roll_place(&one.dice, YARD_M));
        time_dab(&many, roll_place(&many.dice, YARD_M));
    }
    const double one_us = report_median("a dab with one mesh, median", one.us, one.count);
    const double many_us = report_median("the same dab with 100 meshes, median", many.us, many.count);
    report_target(bench, "100 meshes against one", many_us / one_us, "x", AT_MOST, 1.5);
    scene_end(&one.scene);
    scene_end(&many.scene);
}

/* The baseline: a world-space map as a texture would hold it, and the mask that is painted through it. */
typedef struct plain_map {
    float places[MAP_SIDE * MAP_SIDE][3]; /* NaN on no mesh */
    uint8_t mask[MAP_SIDE * MAP_SIDE];
} plain_map;

static sward_status copy_block(void *context, const map_block *block, sward_error *error)
{
    (void)error;
    plain_map *map = context;
    for (int32_t i = 0; i < (int32_t)BLOCK_TEXELS; i++) {
        const int32_t x = block->texels.x0 + i % BLOCK_SIDE, z = block->texels.z0 + i / BLOCK_SIDE;
        double at[3];
        if (block_position(block, (size_t)i, at))
            xyz_store((xyz){at[0], at[1], at[2]}, map->places[z * MAP_SIDE + x]);
    }
    return SWARD_OK;
}

static plain_map *plain_map_of(const surface *sector)
{
    plain_map *map = calloc(1, sizeof *map);
    if (!map)
        bench_fail("out of memory");
    for (size_t i = 0; i < COUNT_OF(map->places); i++)
        map->places[i][0] = NAN;
    const block_search search = {
        surface_bounds(sector), {0, 0, MAP_SIDE, MAP_SIDE}, .visit = copy_block, .context = map};
    must(world_map_search(sector, &search, NULL), NULL);
    return map;
}

/* No more than a distance and a hard edge, so it does less than a dab. Returns the microseconds. */
static double time_plain_dab(plain_map *map, xyz at)
{
    const float x = (float)at.x, y = (float)at.y, z = (float)at.z;
    size_t painted = 0;
    const double start = cpu_seconds();
    for (size_t i = 0; i < COUNT_OF(map->places); i++) {
        const float dx = map->places[i][0] - x, dy = map->places[i][1] - y, dz = map->places[i][2] - z;
        if (dx * dx + dy * dy + dz * dz < RADIUS_M * RADIUS_M) {
            map->mask[i] = UINT8_MAX;
            painted++;
        }
    }
    if (painted == 0)
        bench_fail("the baseline's dab missed the mesh");
    return (cpu_seconds() - start) * 1e6;
}

static void compare_with_every_texel(bench *bench)
{
    const double size_m = bench->quick ? YARD_M : MAP_YARD_M;
    town town;
    town_start(&town, 1, size_m, 2 * (uint32_t)size_m, 0.5);
    plain_map *map = plain_map_of(sector_of(&town));
    double plain_us[MOST_DABS];
    while (town.count < (bench->quick ? 3 : MOST_DABS)) {
        const xyz at = roll_place(&town.dice, size_m);
        plain_us[town.count] = time_plain_dab(map, at);
        time_dab(&town, at);
    }
    report_figure("texels in the large mesh's plot", (double)rect_area(sector_of(&town)->sector->used) / 1e6,
                  "million");
    const double every_us = report_median("testing each of 2048 x 2048 texels, median", plain_us, town.count);
    const double dab_us = report_median("a dab on the same mesh, median", town.us, town.count);
    report_target(bench, "testing every texel against a dab", every_us / dab_us, "x", AT_LEAST, 20);
    free(map);
    scene_end(&town.scene);
}

/* On a flat quad that is small enough for none of its edges to be halved. */
static double blades_per_m2(const char *what, uint32_t cuts)
{
    const double size_m = 4;
    town town;
    town_start(&town, 1, size_m, cuts, 0);
    scene_sphere(&town.scene, town.sector, brush_for(SWARD_CHANNEL_DENSITY, 1, 100), 0, 0, 0);
    double blades = 0;
    for (uint32_t number = 0; number < surface_chunk_count(sector_of(&town)); number++) {
        chunk placed;
        must(
            placer_place_chunk(&town.scene.placer, town.scene.level, sector_of(&town), number, &placed, NULL),
            NULL);
        for (uint32_t i = 0; i < placed.run_count; i++)
            blades += placed.runs[i].count;
    }
    scene_end(&town.scene);
    report_figure(what, blades / (size_m * size_m), "per m2");
    return blades / (size_m * size_m);
}

static void compare_triangulations(bench *bench)
{
    const double coarse = blades_per_m2("blades on a quad of 2 triangles", 1);
    const double fine = blades_per_m2("blades on the same in 20,000 triangles", 100);
    report_target(bench, "their difference", fabs(fine / coarse - 1) * 100, "%", AT_MOST, 5);
}

static void time_large_import(bench *bench)
{
    const scratch_file file = write_boulders(bench, bench->quick ? 1 : 1000000);
    rig rig;
    rig_start(&rig, bench, NULL);
    const double start = wall_seconds();
    rig_command(&rig, WORDS("sector", "add", "bench/boulders", file.path));
    rig_command(&rig, WORDS("paint", "bench/boulders", "--channel", "density", "--value", "1", "--radius",
                            "4", "0,2,0"));
    report_target(bench, "a million triangles, from a GLB to the first dab", wall_seconds() - start, "s",
                  AT_MOST, 10);
    rig_stop(&rig);
    remove(file.path);
}

void bench_sectors(bench *bench)
{
    compare_mesh_counts(bench);
    compare_with_every_texel(bench);
    compare_triangulations(bench);
    time_large_import(bench);
}
