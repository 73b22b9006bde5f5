/* Blades as glTF: a mesh for each species, living and dry, drawn by EXT_mesh_gpu_instancing.
 *
 * The file's notes are the document so far. Each function that adds to it gives the index of what it added;
 * after a failure that is -1, and the writer remembers why. */
#include "apps/cli/export.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>

#define INSTANCING "EXT_mesh_gpu_instancing"

/* The format's limit is 4 GB, and this leaves room for the document. */
#define GLB_BODY_MAX_BYTES 4200000000U

enum {
    UNSIGNED_SHORT = 5123,
    FLOAT = 5126,
    ARRAY_BUFFER = 34962,
    ELEMENT_ARRAY_BUFFER = 34963
};

typedef struct writer {
    export_file *file;
    buffer bytes; /* of the next buffer view */
    sward_error failure;
} writer;

/* Takes over `value`. */
static int add(writer *writer, const char *list, json_t *value)
{
    json_t *document = writer->file->notes;
    if (!json_object_get(document, list))
        json_object_set_new(document, list, json_array());
    if (json_array_append_new(json_object_get(document, list), value) == 0)
        return (int)json_array_size(json_object_get(document, list)) - 1;
    error_set(&writer->failure, SWARD_NO_MEMORY, "out of memory");
    return -1;
}

/* `target` may be 0 for none. */
static int add_view(writer *writer, int target)
{
    json_t *view = json_pack("{si sI sI so*}", "buffer", 0, "byteOffset", (json_int_t)writer->file->body.size,
                             "byteLength", (json_int_t)writer->bytes.size, "target",
                             target ? json_integer(target) : NULL);
    put_bytes(&writer->bytes, "\0\0\0", -writer->bytes.size % 4);
    if (writer->failure.status == SWARD_OK)
        export_file_append(writer->file, &writer->bytes, &writer->failure);
    buffer_clear(&writer->bytes);
    return add(writer, "bufferViews", view);
}

static json_t *extremes(const buffer *bytes, size_t width, float (*choose)(float, float))
{
    const float *numbers = (const void *)bytes->data;
    json_t *found = json_array();
    for (size_t axis = 0; axis < width; axis++) {
        float extreme = NAN;
        for (size_t i = axis; i < bytes->size / sizeof *numbers; i += width)
            extreme = choose(extreme, numbers[i]);
        json_array_append_new(found, json_real(extreme));
    }
    return found;
}

/* A member of a struct that is some floats. */
typedef struct attribute {
    const char *name;
    size_t offset, width;
} attribute;

/* Adds an accessor for each attribute of an array of structs, and gives them by name. */
static json_t *add_attributes(writer *writer, const attribute *attributes, span structs, size_t stride,
                              int target)
{
    static const char *const types[] = {[2] = "VEC2", [3] = "VEC3", [4] = "VEC4"};
    json_t *named = json_object();
    for (const attribute *each = attributes; each->name; each++) {
        for (size_t at = each->offset; at < structs.size; at += stride)
            put_bytes(&writer->bytes, structs.data + at, each->width * sizeof(float));
        const bool is_place = each == attributes;
        json_t *low = is_place ? extremes(&writer->bytes, each->width, fminf) : NULL;
        json_t *high = is_place ? extremes(&writer->bytes, each->width, fmaxf) : NULL;
        json_t *accessor = json_pack("{si si sI ss so* so*}", "bufferView", add_view(writer, target),
                                     "componentType", FLOAT, "count", (json_int_t)(structs.size / stride),
                                     "type", types[each->width], "min", low, "max", high);
        if (json_object_set_new(named, each->name, json_integer(add(writer, "accessors", accessor))) != 0)
            error_set(&writer->failure, SWARD_NO_MEMORY, "out of memory");
    }
    return named;
}

static int add_texture(writer *writer, const sward_model *model)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = model->texture_width,
                       .height = model->texture_height,
                       .format = PNG_FORMAT_RGBA};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    uint8_t *room = buffer_extend(&writer->bytes, size);
    writer->bytes.failed =
        !room || !png_image_write_to_memory(&image, room, &size, 0, model->texels, 0, NULL);
    writer->bytes.size = writer->bytes.failed ? 0 : size;
    json_t *source = json_pack("{si ss}", "bufferView", add_view(writer, 0), "mimeType", "image/png");
    return add(writer, "textures", json_pack("{si}", "source", add(writer, "images", source)));
}

static int add_material(writer *writer, const json_t *name, const sward_model *model)
{
    json_t *texture = model->texels ? json_pack("{si}", "index", add_texture(writer, model)) : NULL;
    return add(writer, "materials",
               json_pack("{sO sb ss s{si sf so*}}", "name", name, "doubleSided", true, "alphaMode",
                         model->texels ? "MASK" : "OPAQUE", "pbrMetallicRoughness", "metallicFactor", 0,
                         "roughnessFactor", 0.75, "baseColorTexture", texture));
}

static int add_mesh(writer *writer, const json_t *name, const sward_model *model, bool dry)
{
    const attribute attributes[] = {
        {"POSITION", offsetof(sward_model_vertex, position), 3},
        {"NORMAL", offsetof(sward_model_vertex, normal), 3},
        {"COLOR_0", dry ? offsetof(sward_model_vertex, straw_colour) : offsetof(sward_model_vertex, colour),
         3},
        {"TEXCOORD_0", offsetof(sward_model_vertex, uv), 2},
        {0},
    };
    const span vertices = {(const void *)model->vertices, model->vertex_count * sizeof *model->vertices};
    json_t *named = add_attributes(writer, attributes, vertices, sizeof *model->vertices, ARRAY_BUFFER);
    const json_int_t corners = 3 * (json_int_t)model->triangle_count;
    put_bytes(&writer->bytes, model->indices, (size_t)corners * sizeof *model->indices);
    const int indices = add(writer, "accessors",
                            json_pack("{si si sI ss}", "bufferView", add_view(writer, ELEMENT_ARRAY_BUFFER),
                                      "componentType", UNSIGNED_SHORT, "count", corners, "type", "SCALAR"));
    return add(writer, "meshes",
               json_pack("{sO s[{so si si}]}", "name", name, "primitives", "attributes", named, "indices",
                         indices, "material", add_material(writer, name, model)));
}

/* Made on its first use. No species has a slash in its name. */
static int mesh_for(writer *writer, const export_patch *patch, bool dry)
{
    json_t *name = json_sprintf("%s%s", patch->species->name, dry ? "/dry" : "");
    const json_t *meshes = json_object_get(writer->file->notes, "meshes");
    size_t index = 0;
    while (index < json_array_size(meshes) &&
           !json_equal(json_object_get(json_array_get(meshes, index), "name"), name))
        index++;
    const int mesh = index < json_array_size(meshes) ? (int)index : add_mesh(writer, name, patch->model, dry);
    json_decref(name);
    return mesh;
}

static void add_node(writer *writer, const export_patch *patch, bool dry)
{
    static const attribute attributes[] = {
        {"TRANSLATION", offsetof(sward_instance, position), 3},
        {"ROTATION", offsetof(sward_instance, rotation), 4},
        {"SCALE", offsetof(sward_instance, scale), 3},
        {"_COLOR_0", offsetof(sward_instance, shade), 3},
        {0},
    };
    buffer instances = {0};
    for (size_t i = 0; i < patch->count; i++)
        if ((patch->blades[i].instance.straw > 0.5F) == dry)
            put_bytes(&instances, &patch->blades[i].instance, sizeof(sward_instance));
    if (instances.failed)
        error_set(&writer->failure, SWARD_NO_MEMORY, "out of memory");
    if (instances.size > 0) {
        const int mesh = mesh_for(writer, patch, dry);
        json_t *named =
            add_attributes(writer, attributes, buffer_span(&instances), sizeof(sward_instance), 0);
        add(writer, "nodes",
            json_pack("{so si s[fff] s{s{so}}}", "name",
                      json_sprintf("%s/%s%s", patch->surface->name, patch->species->name, dry ? "/dry" : ""),
                      "mesh", mesh, "translation", patch->origin[0], patch->origin[1], patch->origin[2],
                      "extensions", INSTANCING, "attributes", named));
    }
    buffer_free(&instances);
}

static sward_status add_nodes(export_file *file, const export_patch *patch, sward_error *error)
{
    writer writer = {.file = file};
    add_node(&writer, patch, false);
    add_node(&writer, patch, true);
    buffer_free(&writer.bytes);
    return error_pass_on(&writer.failure, error);
}

/* Takes over `uri`, which is NULL for a GLB's own buffer. */
static sward_status put_document(export_file *file, json_t *uri, buffer *out, sward_error *error)
{
    writer writer = {.file = file};
    json_t *children = json_array();
    for (size_t i = 0; i < json_array_size(json_object_get(file->notes, "nodes")); i++)
        json_array_append_new(children, json_integer((json_int_t)i));

    /* glTF is right-handed, and Unity's importers mirror its X, which gives a left-handed level its numbers
     * back. */
    const int top = add(&writer, "nodes",
                        json_pack("{ss so so*}", "name", "grass", "children", children, "scale",
                                  file->left_handed ? json_pack("[iii]", -1, 1, 1) : NULL));
    json_t *rest = json_pack("{s{ss ss} s[s] s[s] si s[{s[i]}] s[{sI so*}]}", "asset", "version", "2.0",
                             "generator", "sward " SWARD_VERSION, "extensionsUsed", INSTANCING,
                             "extensionsRequired", INSTANCING, "scene", 0, "scenes", "nodes", top, "buffers",
                             "byteLength", (json_int_t)file->body.size, "uri", uri);
    char *text = json_object_update_new(file->notes, rest) == 0
                     ? json_dumps(file->notes, JSON_COMPACT | JSON_SORT_KEYS)
                     : NULL;
    if (!text)
        return out_of_memory(error);
    put_bytes(out, text, strlen(text));
    free(text);
    return error_pass_on(&writer.failure, error);
}

static sward_status put_gltf(export_file *file, buffer *head, sward_error *error)
{
    const file_path body = export_body_path(file);
    const char *slash = strrchr(body.text, '/');
    buffer escaped = {0};
    put_escaped(&escaped, slash ? slash + 1 : body.text);
    json_t *uri = escaped.failed ? NULL : json_stringn((const char *)escaped.data, escaped.size);
    buffer_free(&escaped);
    return uri ? put_document(file, uri, head, error) : out_of_memory(error);
}

static sward_status add_to_glb(export_file *file, const export_patch *patch, sward_error *error)
{
    TRY(add_nodes(file, patch, error));
    return file->body.size <= GLB_BODY_MAX_BYTES
               ? SWARD_OK
               : failure(
                     error, SWARD_TOO_LARGE,
                     "a .glb file holds at most 4 GB; pass a smaller --region or --share, or write a .gltf");
}

static sward_status put_glb_head(export_file *file, buffer *head, sward_error *error)
{
    buffer document = {0};
    const sward_status status = put_document(file, NULL, &document, error);
    put_bytes(&document, "   ", -document.size % 4);
    put_bytes(head, "glTF", 4);
    put_u32(head, 2);
    put_u32(head, (uint32_t)(12 + 8 + document.size + 8 + file->body.size));
    put_u32(head, (uint32_t)document.size);
    put_bytes(head, "JSON", 4);
    put_bytes(head, document.data, document.size);
    put_u32(head, (uint32_t)file->body.size);
    put_bytes(head, "BIN", 4);
    head->failed |= document.failed;
    buffer_free(&document);
    return status;
}

const export_format export_glb = {".glb", add_to_glb, put_glb_head, false};
const export_format export_gltf = {".gltf", add_nodes, put_gltf, true};
