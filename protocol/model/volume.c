#include "model/volume.h"

#include "base/exact.h"
#include "model/axes.h"
#include "model/world.h"

#define AT(member) offsetof(volume, member)
#define BOTH (FIELD_PLACES | FIELD_RENDERS)

static const char *const shape_names[] = {"box", "sphere", "capsule", "path", "polygon", NULL};
static const char *const mode_names[] = {"multiply", "add", "override", NULL};

/* Position and priority carry no fingerprint flag: what counts is where a volume lies on each surface, and
 * the order that the priorities give. */
/* clang-format off */
static const field fields[] = {
    {"shape", AT(shape), FIELD_CHOICE, 1, BOTH, 0, SHAPE_POLYGON, {{SHAPE_BOX}},
     "a capsule stands along its own Y", shape_names},
    {"at", AT(at), FIELD_NUMBER, 3, 0, -WORLD_REACH_M, WORLD_REACH_M, {{0}},
     "the centre, or where an outline's points count from", NULL},
    {"size", AT(size_m), FIELD_NUMBER, 3, BOTH, 0.001, WORLD_REACH_M, {{1, 1, 1}},
     "full extents of a box, sphere or capsule", NULL},
    {"rotate", AT(rotate_degrees), FIELD_NUMBER, 3, BOTH, -3600, 3600, {{0}},
     "degrees about X, Y and Z, applied in the order Z, X, Y", NULL},
    {"scale", AT(scale), FIELD_NUMBER, 3, BOTH, 0.001, 1000, {{1, 1, 1}},
     "multiplies the size, or an outline's points", NULL},
    {"width", AT(width_m), FIELD_NUMBER, 1, BOTH, 0.001, 10000, {{2}},
     "metres across a path", NULL},
    {"thickness", AT(thickness_m), FIELD_NUMBER, 1, BOTH | FIELD_OPTIONAL, 0.001, WORLD_REACH_M, {{FIELD_NONE}},
     "metres from an outline's bottom to its top; none reaches every height", NULL},
    {"blend", AT(blend_m), FIELD_NUMBER, 1, BOTH, 0, 10000, {{0}},
     "metres over which it takes effect, inward from its boundary", NULL},
    {"mode", AT(mode), FIELD_CHOICE, 1, BOTH, 0, MODE_OVERRIDE, {{MODE_MULTIPLY}},
     "how its values meet what is there", mode_names},
    {"priority", AT(priority), FIELD_INTEGER, 1, 0, -1e9, 1e9, {{0}},
     "higher ones apply later", NULL},
    {"density", AT(density), FIELD_NUMBER, 1, FIELD_PLACES | FIELD_OPTIONAL, 0, 16, {{FIELD_NONE}},
     "1 is neutral", NULL},
    {"height", AT(height), FIELD_NUMBER, 1, FIELD_PLACES | FIELD_OPTIONAL, 0, 16, {{FIELD_NONE}},
     "1 is neutral", NULL},
    {"dryness", AT(dryness), FIELD_NUMBER, 1, BOTH | FIELD_OPTIONAL, -1, 16, {{FIELD_NONE}},
     "0 is neutral", NULL},
    {"wind", AT(wind), FIELD_NUMBER, 1, FIELD_RENDERS | FIELD_OPTIONAL, 0, 16, {{FIELD_NONE}},
     "response to wind; 1 is neutral", NULL},
    {"wind-direction", AT(wind_direction), FIELD_NUMBER, 2, FIELD_RENDERS | FIELD_OPTIONAL, -1e3, 1e3,
     {{FIELD_NONE}}, "X,Z that the wind turns toward, before the volume's rotation", NULL},
    {0},
};
/* clang-format on */

bool volume_places(const volume *volume)
{
    return !is_none(volume->density) || !is_none(volume->height) || !is_none(volume->dryness);
}

bool volume_renders(const volume *volume)
{
    return !is_none(volume->dryness) || !is_none(volume->wind) || !is_none(volume->wind_direction[0]);
}

volume_frame volume_frame_of(const volume *volume)
{
    volume_frame frame;
    axes_turned_by(volume->rotate_degrees, frame.axes);
    double *half_m = frame.half_m;
    for (int i = 0; i < 3; i++)
        half_m[i] = volume->size_m[i] * volume->scale[i] / 2;

    if (volume->shape == SHAPE_CAPSULE) {
        half_m[0] = half_m[2] = exact_max(half_m[0], half_m[2]);
        half_m[1] = exact_max(half_m[1], half_m[0]);
    } else if (volume_is_outline(volume)) {
        half_m[0] = half_m[2] = volume->shape == SHAPE_PATH ? volume->width_m / 2 : 0;
        half_m[1] = is_none(volume->thickness_m) ? UNBOUNDED : volume->thickness_m * volume->scale[1] / 2;
    }
    return frame;
}

size_t volume_point_count(const volume *volume)
{
    return entity_attachment(&volume->entity, VOLUME_POINTS).size / sizeof(ground_point);
}

static const ground_point *authored_points(const volume *volume)
{
    return (const void *)entity_attachment(&volume->entity, VOLUME_POINTS).data;
}

ground_point volume_point(const volume *volume, const volume_frame *frame, size_t index)
{
    const double x = authored_points(volume)[index].x * volume->scale[0];
    const double z = authored_points(volume)[index].z * volume->scale[2];
    return (ground_point){x * frame->axes[0][0] + z * frame->axes[2][0],
                          x * frame->axes[0][2] + z * frame->axes[2][2]};
}

static bounds outline_bounds(const volume *volume, const volume_frame *frame)
{
    bounds box = {{UNBOUNDED, 0, UNBOUNDED}, {-UNBOUNDED, 0, -UNBOUNDED}};
    for (size_t i = 0; i < volume_point_count(volume); i++) {
        const ground_point point = volume_point(volume, frame, i);
        box = (bounds){{exact_min(box.low[0], point.x), 0, exact_min(box.low[2], point.z)},
                       {exact_max(box.high[0], point.x), 0, exact_max(box.high[2], point.z)}};
    }
    return box;
}

bounds volume_bounds(const volume *volume)
{
    const volume_frame frame = volume_frame_of(volume);
    const bool outline = volume_is_outline(volume);
    bounds box = outline ? outline_bounds(volume, &frame) : (bounds){0};
    for (int axis = 0; axis < 3; axis++) {
        double reach_m = outline ? frame.half_m[axis] : 0;
        for (int own = 0; own < 3 && !outline; own++)
            reach_m += __builtin_fabs(frame.axes[own][axis]) * frame.half_m[own];
        box.low[axis] += volume->at[axis] - reach_m;
        box.high[axis] += volume->at[axis] + reach_m;
    }
    return box;
}

static sward_status check_outline(const volume *volume, sward_error *error)
{
    const char *shape = shape_names[volume->shape];
    const size_t count = volume_point_count(volume);
    const size_t least = volume->shape == SHAPE_PATH ? 2 : 3;
    if (count < least || count > VOLUME_MAX_POINTS)
        return failure(error, count < least ? SWARD_INVALID : SWARD_TOO_LARGE,
                       "a %s needs from %zu to %d points, not %zu", shape, least, VOLUME_MAX_POINTS, count);
    for (size_t i = 0; i < count; i++) {
        const ground_point point = authored_points(volume)[i];
        if (!(__builtin_fabs(point.x) <= WORLD_REACH_M && __builtin_fabs(point.z) <= WORLD_REACH_M))
            return failure(error, SWARD_INVALID, "point %zu of the %s is not within %g m of its position",
                           i + 1, shape, WORLD_REACH_M);
    }
    if (volume->rotate_degrees[0] != 0 || volume->rotate_degrees[2] != 0)
        return failure(error, SWARD_INVALID, "a %s lies on the ground and turns about Y only", shape);
    if (volume_renders(volume))
        return failure(
            error, SWARD_INVALID,
            "a %s acts on density and height only; use a box, sphere or capsule for dryness and wind", shape);
    return SWARD_OK;
}

static sward_status check_shape(const volume *volume, sward_error *error)
{
    if (!volume_places(volume) && !volume_renders(volume))
        return failure(
            error, SWARD_INVALID,
            "the volume would do nothing; give it density, height, dryness, wind or wind-direction");
    if (volume->wind_direction[0] == 0 && volume->wind_direction[1] == 0)
        return failure(error, SWARD_INVALID, "wind-direction 0,0 points nowhere");
    if (volume_is_outline(volume))
        return check_outline(volume, error);
    if (volume_point_count(volume) > 0)
        return failure(error, SWARD_INVALID, "a %s has no points; only a path or a polygon has",
                       shape_names[volume->shape]);
    return SWARD_OK;
}

static sward_status check_volume(const entity *entity, const struct level *level, sward_error *error)
{
    (void)level;
    sward_error cause;
    if (check_shape((const volume *)entity, &cause) == SWARD_OK)
        return SWARD_OK;
    return failure(error, cause.status, "%s%s%s", entity->name, *entity->name ? ": " : "", cause.message);
}

const entity_class volume_class = {
    .noun = "volume",
    .plural = "volumes",
    .size = sizeof(volume),
    .fields = fields,
    .most = 16384,
    .most_id = UINT32_MAX,
    .name_optional = true,
    .check = check_volume,
};
