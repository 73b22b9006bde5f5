/* The part of sward/sector.h that casts rays. Facets are small and have bounds, so it needs no tree. */
#include "base/sized.h"
#include "model/axes.h"
#include "model/sector.h"
#include "replica/scene.h"
#include "sward/sector.h"

#include <math.h>
#include <stdlib.h>

/* A ray down an edge must not slip between the two triangles. */
#define EDGE_SLACK 1e-6
#define BOX_SLACK_M 1e-4

typedef struct ray {
    double from[3], way[3];
} ray;

typedef struct casting {
    ray world, own; /* the second along the axes of the mesh in hand */
    const surface *sector;
    const placed_mesh *placed;
    facet_body *body;
    sward_hit hit; /* `distance_m` is the reach until there is a `mesh` */
} casting;

static bool meets_box(const ray *ray, const bounds *box, double reach_m)
{
    double enters = 0, leaves = reach_m;
    for (int axis = 0; axis < 3; axis++) {
        const double low = box->low[axis] - BOX_SLACK_M - ray->from[axis];
        const double high = box->high[axis] + BOX_SLACK_M - ray->from[axis];
        if (ray->way[axis] == 0 && (low > 0 || high < 0))
            return false;
        if (ray->way[axis] != 0) {
            enters = exact_max(enters, exact_min(low / ray->way[axis], high / ray->way[axis]));
            leaves = exact_min(leaves, exact_max(low / ray->way[axis], high / ray->way[axis]));
        }
    }
    return enters <= leaves;
}

static void cast_at_triangle(casting *casting, const facet *facet, const facet_triangle *triangle)
{
    const facet_vertex *vertices = casting->body->vertices;
    const facet_vertex *a = &vertices[triangle->corners[0]], *b = &vertices[triangle->corners[1]],
                       *c = &vertices[triangle->corners[2]];
    double to_b[3], to_c[3], to_ray[3], normal[3], swept[3];
    for (int axis = 0; axis < 3; axis++) {
        to_b[axis] = (double)b->position[axis] - a->position[axis];
        to_c[axis] = (double)c->position[axis] - a->position[axis];
        to_ray[axis] = casting->own.from[axis] - a->position[axis];
    }
    cross3(to_b, to_c, normal);
    const double facing = -dot3(casting->own.way, normal);
    const double distance_m = dot3(to_ray, normal) / facing;
    if (!(distance_m >= 0 && distance_m <= casting->hit.distance_m) || facing == 0)
        return;
    cross3(to_ray, casting->own.way, swept);
    const double u = dot3(to_c, swept) / facing, v = -dot3(to_b, swept) / facing;
    if (!(u >= -EDGE_SLACK && v >= -EDGE_SLACK && u + v <= 1 + EDGE_SLACK))
        return;

    const texel_rect texels = facet_texels(casting->placed->mesh, facet);
    sward_hit *hit = &casting->hit;
    *hit = (sward_hit){.sector = casting->sector->entity.id,
                       .mesh = casting->placed->mesh->entity.id,
                       .distance_m = distance_m};
    for (int axis = 0; axis < 3; axis++) {
        hit->position[axis] = casting->world.from[axis] + casting->world.way[axis] * distance_m;
        hit->normal[axis] = axes_to_world(casting->placed->axes, normal, axis) / sqrt(dot3(normal, normal));
    }
    for (int axis = 0; axis < 2; axis++)
        hit->texel[axis] =
            (axis == 0 ? texels.x0 : texels.z0) +
            (a->texel[axis] * (1 - u - v) + b->texel[axis] * u + c->texel[axis] * v) / TEXEL_STEPS;
}

static void cast_at_mesh(casting *casting, const placed_mesh *placed)
{
    double from[3];
    for (int axis = 0; axis < 3; axis++)
        from[axis] = casting->world.from[axis] - casting->sector->origin[axis] - placed->mesh->at[axis];
    for (int own = 0; own < 3; own++) {
        casting->own.from[own] = dot3(from, placed->axes[own]);
        casting->own.way[own] = dot3(casting->world.way, placed->axes[own]);
    }
    casting->placed = placed;
    if (!meets_box(&casting->own, &placed->own, casting->hit.distance_m))
        return;
    for (const facet *each = mesh_facets(placed->mesh);
         each < mesh_facets(placed->mesh) + placed->chunk_count; each++) {
        const bounds box = facet_bounds(each);
        if (!meets_box(&casting->own, &box, casting->hit.distance_m) ||
            !mesh_read_facet(placed->mesh, each, casting->body->vertices))
            continue;
        for (size_t i = 0; i < each->triangle_count; i++)
            cast_at_triangle(casting, each, &facet_triangles(each, casting->body->vertices)[i]);
    }
}

static uint32_t preset_under(const level *level, const sward_hit *hit)
{
    const surface *sector = level_surface(level, hit->sector);
    const layer *map = &sector->channels[SWARD_CHANNEL_PRESETS];
    const int32_t x = exact_floor(exact_clamp(hit->texel[0], 0, ATLAS_SIDE - 1));
    const int32_t z = exact_floor(exact_clamp(hit->texel[1], 0, ATLAS_SIDE - 1));
    uint8_t byte = surface_neutral(sector, SWARD_CHANNEL_PRESETS);
    if (layer_exists(map))
        layer_read(map, (texel_rect){x, z, x + 1, z + 1}, &byte);
    return byte;
}

bool sward_scene_cast(const sward_scene *scene, uint32_t sector, const double from[3],
                      const double direction[3], double reach_m, sward_hit *hit)
{
    const double length = sqrt(dot3(direction, direction));
    if (!(length > 0) || !isfinite(length + dot3(from, from)) || level_count(scene->level, ENTITY_MESH) == 0)
        return false;
    casting casting = {.world = {{from[0], from[1], from[2]},
                                 {direction[0] / length, direction[1] / length, direction[2] / length}},
                       .body = malloc(sizeof(facet_body)),
                       .hit.distance_m = reach_m};
    for (size_t i = 0; casting.body && i < level_count(scene->level, ENTITY_SURFACE); i++) {
        casting.sector = level_surface_at(scene->level, i);
        if (surface_is_sector(casting.sector) && (sector == 0 || sector == casting.sector->entity.id))
            sector_for_each (each, casting.sector->sector)
                cast_at_mesh(&casting, each);
    }
    free(casting.body);
    if (casting.hit.mesh == 0)
        return false;
    casting.hit.preset = preset_under(scene->level, &casting.hit);
    copy_sized(hit, hit->size, &casting.hit, sizeof casting.hit);
    return true;
}
