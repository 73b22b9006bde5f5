/* Blades as a PLY point cloud: one point at each root. */
#include "apps/cli/export.h"
#include "bake/plain.h"
#include "instances/direction.h"
#include "instances/srgb.h"

#include <inttypes.h>

/* In the order that put_point writes them. */
static const char properties[] =
    "property double x\nproperty double y\nproperty double z\n"
    "property float nx\nproperty float ny\nproperty float nz\n"
    "property uchar red\nproperty uchar green\nproperty uchar blue\n"
    "property uint surface\nproperty uint chunk\nproperty uint id\nproperty uint species\n"
    "property float height\nproperty float width\nproperty float facing\nproperty float lean\n"
    "property float lean_direction\nproperty float dryness\nproperty float tint\n"
    "property float axis_x\nproperty float axis_y\nproperty float axis_z\n";

static void put_point(buffer *out, const export_patch *patch, const exported_blade *blade,
                      const sward_model_vertex *top)
{
    plain_blade plain;
    blades_to_plain(&blade->record, 1, &plain);
    for (int i = 0; i < 3; i++)
        put_f64(out, patch->origin[i] + plain.root[i]);
    const direction normal = direction_unfolded(plain.normal), axis = direction_unfolded(plain.axis);
    put_bytes(out, &normal, sizeof normal);
    for (int i = 0; i < 3; i++) {
        const float colour = top->colour[i] + (top->straw_colour[i] - top->colour[i]) * blade->instance.straw;
        put_u8(out, (uint8_t)lroundf(255 * srgb_from_linear(fminf(colour * blade->instance.shade[i], 1))));
    }
    const uint32_t identity[] = {patch->surface->id, blade->chunk, plain.id, patch->species->id};
    const float shape[] = {
        plain.height_m, plain.width_m, plain.facing_degrees, plain.lean_degrees, plain.lean_direction_degrees,
        plain.dryness,  plain.tint};
    put_bytes(out, identity, sizeof identity);
    put_bytes(out, shape, sizeof shape);
    put_bytes(out, &axis, sizeof axis);
}

static sward_status note_name(export_file *file, const char *noun, const entity *named, sward_error *error)
{
    char key[32];
    snprintf(key, sizeof key, "comment %s %" PRIu32 " ", noun, named->id);
    return json_object_set_new(file->notes, key, json_string(named->name)) == 0 ? SWARD_OK
                                                                                : out_of_memory(error);
}

static sward_status add_points(export_file *file, const export_patch *patch, sward_error *error)
{
    TRY(note_name(file, "surface", patch->surface, error));
    TRY(note_name(file, "species", patch->species, error));
    sward_model_vertex top = {.position[1] = -INFINITY};
    for (uint32_t i = 0; i < patch->model->vertex_count; i++)
        top = patch->model->vertices[i].position[1] > top.position[1] ? patch->model->vertices[i] : top;
    buffer points = {0};
    for (size_t i = 0; i < patch->count; i++)
        put_point(&points, patch, &patch->blades[i], &top);
    const sward_status status = export_file_append(file, &points, error);
    buffer_free(&points);
    return status;
}

static void put_words(buffer *out, const char *words)
{
    put_bytes(out, words, strlen(words));
}

static sward_status put_header(export_file *file, buffer *head, sward_error *error)
{
    (void)error;
    put_words(head, "ply\nformat binary_little_endian 1.0\ncomment sward: metres and degrees, Y up, ");
    put_words(head, file->left_handed ? "left-handed\n" : "right-handed\n");
    const char *key;
    json_t *name;
    json_object_foreach (file->notes, key, name) {
        put_words(head, key);
        put_escaped(head, json_string_value(name));
        put_words(head, "\n");
    }
    char element[64];
    snprintf(element, sizeof element, "element vertex %" PRIu64 "\n", file->blades);
    put_words(head, element);
    put_words(head, properties);
    put_words(head, "end_header\n");
    return SWARD_OK;
}

const export_format export_ply = {".ply", add_points, put_header, false};
