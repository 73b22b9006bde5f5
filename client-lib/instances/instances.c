/* From a blade's record to the transform and colour of a rigid model. */
#include "sward/instances.h"

#include "instances/direction.h"
#include "replica/scene.h"

#include <string.h>

#define RADIANS_PER_STEP (360 * RADIANS_PER_DEGREE / 65536)

/* The least that a tip rises over the plane of the ground, as a share of what the growth axis does. */
#define LEAST_RISE 0.22F

/* Works from the largest of the four members, so that none comes of a small divisor. */
static void quaternion_of(direction x, direction y, direction z, float rotation[4])
{
    const float products[4][4] = {
        {1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
        {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
        {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
        {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z},
    };
    int largest = 0;
    for (int i = 1; i < 4; i++)
        largest = products[i][i] > products[largest][largest] ? i : largest;
    const float per_length = 0.5F / sqrtf(products[largest][largest]);
    for (int i = 0; i < 4; i++)
        rotation[i] = products[largest][i] * per_length;
}

/* Turns a model whose own tip is at `usual_tip` so that the tip is the blade's. */
static void rotation_of(const blade *blade, direction usual_tip, float rotation[4])
{
    const direction axis = direction_unfolded(blade->axis), ground = direction_unfolded(blade->normal);
    const direction toward = direction_around(axis, RADIANS_PER_STEP * (float)blade->lean_direction);
    const float lean = RADIANS_PER_DEGREE / SWARD_LEAN_STEPS_PER_DEGREE * (float)blade->lean;
    direction tip = direction_sum(axis, cosf(lean), toward, sinf(lean));
    const float buried = LEAST_RISE * direction_dot(axis, ground) - direction_dot(tip, ground);
    tip = direction_unit(direction_sum(tip, 1, ground, fmaxf(buried, 0)));

    const direction ahead = direction_unit(direction_cross(direction_cross(axis, toward), tip));
    quaternion_of(direction_cross(tip, ahead), direction_sum(tip, usual_tip.y, ahead, -usual_tip.z),
                  direction_sum(tip, usual_tip.z, ahead, usual_tip.y), rotation);
}

/* A clump shares a tint, and each plant is a little lighter or darker by itself. Straw is so much lighter
 * than green that an even mix would look all dry. */
static void colour_instance(const blade *blade, sward_instance *instance)
{
    static const float per_tint[] = {0.55F, 0.36F, 0.15F};
    const float lot = (float)(blade->id * 0x9e3779b1U >> 16) / 65535, dryness = (float)blade->dryness / 255;
    const float own_dryness = dryness + 0.8F * (lot - 0.5F) * dryness * (1 - dryness);
    instance->straw = own_dryness * own_dryness * (3 - 2 * own_dryness);
    const float tint = (float)blade->tint / 127.5F - 1;
    for (int i = 0; i < 3; i++)
        instance->shade[i] =
            1 + (per_tint[i] + (0.3F - per_tint[i]) * instance->straw) * tint + 0.28F * (lot - 0.5F);
}

static sward_instance instance_of(const blade *blade, const species *species, direction usual_tip)
{
    const float taller = (float)(blade->height / (SWARD_HEIGHT_STEPS_PER_M * species->height_m));
    const float wider = (float)(blade->width / (SWARD_WIDTH_STEPS_PER_M * species->width_m));

    /* Only a flat leaf can be made wider without being put out of shape. */
    const bool is_flat = species->form == FORM_BLADE || species->form == FORM_FERN;
    sward_instance instance = {.scale = {is_flat ? wider : taller, taller, taller}};
    memcpy(instance.position, blade->root, sizeof instance.position);
    rotation_of(blade, usual_tip, instance.rotation);
    colour_instance(blade, &instance);
    return instance;
}

sward_status sward_scene_read_instances(const sward_scene *scene, uint32_t surface, uint32_t chunk,
                                        uint32_t species, uint32_t first, uint32_t count,
                                        sward_instance *instances, sward_error *error)
{
    const struct chunk *held = scene_chunk(scene, (chunk_id){surface, chunk});
    const run *run = held ? chunk_run(held, species) : NULL;
    const struct species *kind = level_species(scene->level, species);
    if (count == 0)
        return SWARD_OK;
    if (!run || !kind || (uint64_t)first + count > run->count)
        return failure(error, SWARD_NOT_FOUND,
                       "the scene lacks %u blades from number %u of species %u in chunk %u of surface %u",
                       count, first, species, chunk, surface);
    const float lean = RADIANS_PER_DEGREE * (float)kind->lean_degrees;
    const direction usual_tip = {0, cosf(lean), sinf(lean)};
    for (uint32_t i = 0; i < count; i++)
        instances[i] = instance_of(&run->blades[first + i], kind, usual_tip);
    return SWARD_OK;
}
